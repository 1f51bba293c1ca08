"""Interpolated 5-gram models of the word reader's labels, one for each language."""

import re
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from detofu._language.ngrams import HashedText, NgramTable
from detofu._scripts.registry import Script, substituted
from detofu._values import Floats

FOLDER = Path(__file__).with_name("word_model")
ORDER = 5
STEPS_PER_NAT = 16
# A row of a model file: an n-gram's key, and the costs of its probability and its backoff weight.
ROW = np.dtype([("key", "<u4"), ("share", "u1"), ("leftover", "u1")])
_UNSEEN = np.log(1e-4)  # smoothing adds this probability to every label
_NON_LETTER_COST, _POINT_COST = 4.5, 3.5  # nats; points are optional marks, such as Hebrew vowels
_RARE = 3e-4  # the highest frequency of a rare letter, smoothing included
# Even lists of names and abbreviations have a higher `gain_from_context` than this.
NO_LANGUAGE = -0.9


def keys_by_order(text: str) -> list[NDArray[np.uint32]]:
    """Hash the n-gram that ends at each character, for each n up to ORDER."""
    points = np.frombuffer(text.encode("utf-32-le"), "<u4")
    keys = [points * np.uint32(0x9E3779B1)]
    for _ in range(ORDER - 1):
        before = np.roll(keys[-1], 1)
        keys.append((before ^ before >> 15) * np.uint32(0x85EBCA6B) + keys[0])
    return keys


def padded(labels: str) -> str:
    """Put spaces around a word, so that no n-gram reaches back to the word before it."""
    return f"{' ' * (ORDER - 1)}{labels} "


class Language:
    def __init__(self, tag: str, script: Script) -> None:
        self.tag, self.script = tag, script
        self._primary_tag = tag.partition("-")[0]
        rows = np.load(FOLDER / f"{tag}.npy")
        keys, costs = rows["key"].copy(), np.column_stack([rows["share"], rows["leftover"]])
        step = np.float64(1 / STEPS_PER_NAT)
        self._table = NgramTable(keys, costs, step, _UNSEEN, interpolated=True)
        self._without_points = dict.fromkeys(map(ord, script.points))
        self._non_letters = re.compile(f"[^{script.letters}]+")

    @property
    def spaced(self) -> "Language":
        """The model of single words, where this one is of text that runs them together."""
        return language(self._primary_tag, self.script)

    def spelt(self, text: str) -> str:
        """Use this language's variant of each look-alike letter, such as the Persian yeh."""
        return substituted(text, self.script.languages[self._primary_tag])

    def log_chances(self, words: list[str]) -> Floats:
        texts, extras = zip(*map(self._letters, words), strict=True)
        starts = np.cumsum([0, *map(len, texts[:-1])])
        return np.add.reduceat(self._logs("".join(texts), ORDER), starts) - extras

    def gain_from_context(self, words: list[str]) -> float:
        """How many nats the context adds to a label's score on average. Gibberish is negative."""
        text = "".join(self._letters(word)[0] for word in words)
        in_context, alone = self._logs(text, ORDER), self._logs(text, 1)
        return float((in_context - alone).sum() / max(np.count_nonzero(alone), 1))

    def gains_by_word(self, words: list[str]) -> Floats:
        """`gain_from_context` for each word on its own."""
        texts = [self._letters(word)[0] for word in words]
        text, starts = "".join(texts), np.cumsum([0, *map(len, texts[:-1])])
        in_context, alone = self._logs(text, ORDER), self._logs(text, 1)
        counts = np.add.reduceat(alone != 0, starts, dtype=int)
        return np.add.reduceat(in_context - alone, starts) / counts.clip(min=1)

    def frequencies(self, labels: str) -> Floats:
        return np.exp(self._logs(labels, 1))

    @cached_property
    def rare_letters(self) -> frozenset[str]:
        """The reader hardly knows these letters, and the table counts against any word with one."""
        letters = zip(self.script.letters, self.frequencies(self.script.letters), strict=True)
        return frozenset(letter for letter, frequency in letters if frequency < _RARE)

    def _logs(self, text: str, order: int) -> Floats:
        """Score each character given the `order` - 1 before it. Padding scores zero."""
        scores = self._table.log_probabilities(HashedText(keys_by_order(text)[:order]))
        is_space = np.frombuffer(text.encode("utf-32-le"), "<u4") == ord(" ")
        return np.where(is_space & np.roll(is_space, 1), 0, scores.clip(max=0))

    def _letters(self, word: str) -> tuple[str, float]:
        """A word's runs of letters, padded and joined, and the total cost of all else in it."""
        word = substituted(word, self.script.from_variant)
        bare = word.translate(self._without_points)
        runs = self._non_letters.split(bare)
        others = len(bare) - sum(map(len, runs))
        flat_cost = others * _NON_LETTER_COST + (len(word) - len(bare)) * _POINT_COST
        return "".join(map(padded, runs)), flat_cost


@cache
def language(tag: str, script: Script) -> Language:
    return Language(tag, script)


def likeliest_language(script: Script, words: list[str], hints: tuple[str, ...]) -> Language:
    tags = [tag for tag in script.languages if tag.partition("-")[0] in hints] or script.languages
    return max((language(tag, script) for tag in tags), key=lambda c: c.log_chances(words).sum())
