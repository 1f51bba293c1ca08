"""How likely a string of labels is as a word of a language: interpolated 5-grams."""

import re
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from detofu._scripts.registry import Script, substituted
from detofu._values import Floats

FOLDER = Path(__file__).with_name("word_model")
ORDER = 5
STEPS_PER_NAT = 16
# An n-gram's key, its own share of its context, and the share that it leaves to shorter contexts.
ROW = np.dtype([("key", "<u4"), ("share", "u1"), ("leftover", "u1")])
NO_LANGUAGE = -0.9  # a gain from context that even lists of names and abbreviations exceed
_UNSEEN = 1e-2  # the chance of a label, before any count
_NON_LETTER, _POINT = 4.5, 3.5  # nats
_RARE = 3e-4  # a share of all labels, with the 1e-4 that smoothing gives to each


def keys_by_order(text: str) -> list[NDArray[np.uint32]]:
    """For each length up to ORDER, the key of the n-gram that ends at each character."""
    points = np.frombuffer(text.encode("utf-32-le"), "<u4")
    keys = [points * np.uint32(0x9E3779B1)]
    for _ in range(ORDER - 1):
        before = np.roll(keys[-1], 1)
        keys.append((before ^ before >> 15) * np.uint32(0x85EBCA6B) + keys[0])
    return keys


def padded(labels: str) -> str:
    """Words are modelled one by one: the opening spaces hide the word before."""
    return f"{' ' * (ORDER - 1)}{labels} "


class Language:
    def __init__(self, tag: str, script: Script) -> None:
        self.tag, self.script = tag, script
        table = np.load(FOLDER / f"{tag}.npy")
        self._keys = np.ascontiguousarray(table["key"])
        self._shares, self._leftovers = (
            np.exp(table[column] / -STEPS_PER_NAT) for column in ("share", "leftover")
        )
        self._without_points = dict.fromkeys(map(ord, script.points))
        self._non_letters = re.compile(f"[^{script.letters}]+")

    def spelt(self, text: str) -> str:
        """With its own letters for those that look the same, as Persian has its own yeh."""
        return substituted(text, self.script.languages[self.tag])

    def log_chances(self, words: list[str]) -> Floats:
        texts, extras = zip(*map(self._letters, words), strict=True)
        starts = np.cumsum([0, *map(len, texts[:-1])])
        return np.add.reduceat(self._logs("".join(texts), ORDER), starts) - extras

    def gain_from_context(self, words: list[str]) -> float:
        """Nats for each label by which its context helps to predict it. Gibberish has a loss."""
        text = "".join(self._letters(word)[0] for word in words)
        in_context, alone = self._logs(text, ORDER), self._logs(text, 1)
        return float((in_context - alone).sum() / max(np.count_nonzero(alone), 1))

    def frequencies(self, labels: str) -> Floats:
        return np.exp(self._logs(labels, 1))

    def _logs(self, text: str, order: int) -> Floats:
        """The log chance of each character, after the `order` - 1 before it. Padding costs none."""
        chances, leftover = np.full(len(text), _UNSEEN), np.full(len(text), _UNSEEN)
        for keys in keys_by_order(text)[:order]:
            rows = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
            is_known = self._keys[rows] == keys
            chances = chances * leftover + self._shares[rows] * is_known
            leftover = np.roll(np.where(is_known, self._leftovers[rows], 1), 1)
        is_space = np.frombuffer(text.encode("utf-32-le"), "<u4") == ord(" ")
        return np.where(is_space & np.roll(is_space, 1), 0, np.log(chances.clip(max=1)))

    def _letters(self, word: str) -> tuple[str, float]:
        """The word's runs of letters, and the flat cost of the rest."""
        word = substituted(word, self.script.from_variant)
        bare = word.translate(self._without_points)
        runs = self._non_letters.split(bare)
        others = len(bare) - sum(map(len, runs))
        return "".join(map(padded, runs)), others * _NON_LETTER + (len(word) - len(bare)) * _POINT


@cache
def language(tag: str, script: Script) -> Language:
    return Language(tag, script)


@cache
def rare_letters(script: Script) -> frozenset[str]:
    """Those that the reader hardly knows, since it learnt from the words of these languages."""
    tables = [language(tag, script).frequencies(script.letters) for tag in script.languages]
    letters = zip(script.letters, np.max(tables, axis=0), strict=True)
    return frozenset(letter for letter, frequency in letters if frequency < _RARE)


def likeliest_language(script: Script, words: list[str], hints: tuple[str, ...]) -> Language:
    tags = [tag for tag in script.languages if tag in hints] or script.languages
    return max((language(tag, script) for tag in tags), key=lambda c: c.log_chances(words).sum())
