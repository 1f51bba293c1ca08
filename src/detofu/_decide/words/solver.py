"""Spell the words of one script together, by their pictures, their language and the glyphs' vote.

The reader's errors differ from word to word, and a glyph does not. So each word's rival spellings
are weighed under the others' vote, again and again (expectation maximisation).
"""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

import numpy as np

from detofu._decide.words import ctc
from detofu._decide.words.alignment import Aligner
from detofu._decide.words.votes import Parts, Poll, Tally, Votes
from detofu._language.word_ngrams import Language
from detofu._scripts.registry import Script
from detofu._values import Floats
from detofu._values.words import WordPrediction

_FLOOR = 1e-4  # the reader is never surer than this against a label
_RIVAL_LABEL, _RIVAL_PART = 0.004, 0.03  # the chances from which they are tried
_PICTURE_WEIGHT, _LANGUAGE_WEIGHT = 0.8, 0.55
_LABEL_BONUS = 1.0  # nats: else the language would favour leaving letters out
_FEWEST_STEMS = 2
_STEM_VOTES, _IDLE_VOTES = 1000, 2  # that a stem is its sign, and that it spells nothing
# By round: at first the language may outvote a habit of the reader.
_VOTE_WEIGHTS = (0.35, 0.8, 1.0)
_FAINT = 0.01  # of a vote

Thoughts = set[tuple[int, str]]  # other parts, each with its place in the word


class Entry:
    """One word, turned so that it runs from its first letter."""

    def __init__(
        self, glyphs: tuple[int, ...], order: list[int], prediction: WordPrediction, script: Script
    ) -> None:
        self.glyphs = tuple(glyphs[at] for at in order)
        chances = prediction.chances[:, columns_of(prediction.labels, script)]
        self.chances = chances / (chances.sum(axis=1, keepdims=True) + 1e-20) + _FLOOR
        self._extents = [prediction.extents[at] for at in order]
        if script.right_to_left:
            self.chances, end = self.chances[::-1], len(chances)
            self._extents = [(end - right, end - left) for left, right in self._extents]
        self._alphabet = "\0" + script.alphabet
        labels, slots = ctc.best_path(self.chances)
        self.seen = "".join(self._alphabet[label] for label in labels)
        self._slots: list[int] = slots.tolist()
        self.script = script
        self.parts: Parts = ()
        self.cut: Parts = ()  # of `seen`
        self.ballots: list[Tally] = []
        self.rivals: set[Parts] = set()
        self.pictures: dict[str, float] = {}  # by labels, their log likelihood
        self.languages: dict[str, float] = {}

    def aligner(self) -> Aligner:
        return Aligner(self.seen, [slot + 0.5 for slot in self._slots], self._extents)

    def evidence(self, parts: Parts) -> float:
        """What the picture and the language say for a spelling, in nats."""
        labels = self.script.joined(parts)
        return _PICTURE_WEIGHT * self.pictures[labels] + _LANGUAGE_WEIGHT * self.languages[labels]

    def within_letters(self) -> Iterator[int]:
        """The glyphs that stand between letters, or whose ink meets a letter's."""
        letters = [at for at, part in enumerate(self.parts) if not self.script.own.isdisjoint(part)]
        inks = [self._extents[at] for at in letters]
        for at, (left, right) in enumerate(self._extents if letters else []):
            if letters[0] < at < letters[-1] or any(left < b and a < right for a, b in inks):
                yield at

    def alternative_labels(self) -> Iterator[tuple[int, str]]:
        """Other parts that the reader weighed for each glyph."""
        owners = [at for at, part in enumerate(self.cut) for _ in part]
        starts = list(accumulate(map(len, self.cut), initial=0))
        for slot, label in np.argwhere(self.chances > _RIVAL_LABEL).tolist():
            at = bisect_left(self._slots, slot)
            rival = self._alphabet[label] if label else ""
            if self._slots[at : at + 1] == [slot]:
                edits = [(at, at, at + 1)]
            elif rival and rival not in self.seen[max(at - 1, 0) : at + 1]:
                beside = [n for n in (at - 1, at) if 0 <= n < len(owners)]
                edits = [(n, at, at) for n in beside]
                edits += [(n, n, n + 1) for n in beside if abs(self._slots[n] - slot) <= 2]
                for glyph, part in enumerate(self.parts):
                    if not part and starts[glyph] == at:
                        yield glyph, rival
            else:
                continue
            for neighbour, start, end in edits:
                glyph = owners[neighbour]
                part, offset = self.parts[glyph], starts[glyph]
                yield glyph, part[: start - offset] + rival + part[end - offset :]


def with_part(parts: Parts, at: int, part: str) -> Parts:
    return (*parts[:at], part, *parts[at + 1 :])


@cache
def columns_of(labels: str, script: Script) -> list[int]:
    """Where the blank and the script's alphabet are among the reader's labels."""
    return [0, *map(labels.index, script.alphabet)]


class Solver:
    """Gives each entry its parts and ballots. `hints` are the votes of other witnesses."""

    def __init__(self, entries: list[Entry], language: Language, hints: dict[int, Tally]) -> None:
        self._language, self._hints, self._stems = language, hints, set[int]()
        self.votes = Votes(hints)
        aligners = [entry.aligner() for entry in entries]
        self._align(entries, aligners)
        if (stem := language.script.stem) and (stems := _stems(entries, stem.sign)):
            self._hints = hints | {
                glyph: {stem.sign: _STEM_VOTES, "": _IDLE_VOTES} for glyph in stems
            }
            self._stems, self.votes = stems, Votes(self._hints)
            self._mark_stems(entries, aligners)
            self._align(entries, aligners)
        self._count(entries)
        self._align(entries, aligners)
        thoughts = [set(entry.alternative_labels()) for entry in entries]
        for weight in _VOTE_WEIGHTS:
            self._count(entries)
            polls = [self.votes.polls(entry.glyphs, entry.ballots) for entry in entries]
            self._elect(entries, polls, thoughts, weight)
        self._count(entries)

    def reconsider(self, entries: list[Entry], hints: dict[int, Tally]) -> None:
        """Spell again the words that hold the glyphs for which there are more hints."""
        self._hints = self._hints | {g: self._hints[g] | tally for g, tally in hints.items()}
        self._count(entries)
        touched = [entry for entry in entries if not hints.keys().isdisjoint(entry.glyphs)]
        polls = [self.votes.polls(entry.glyphs, entry.ballots) for entry in touched]
        self._elect(touched, polls, [set() for _ in touched], _VOTE_WEIGHTS[0])
        self._count(entries)

    def spell(self, entries: list[Entry]) -> None:
        """Further words, which have no vote."""
        aligners = [entry.aligner() for entry in entries]
        self._mark_stems(entries, aligners)
        self._align(entries, aligners)
        polls = [self.votes.polls(entry.glyphs) for entry in entries]
        self._elect(entries, polls, [set(entry.alternative_labels()) for entry in entries], 1)

    def _mark_stems(self, entries: list[Entry], aligners: list[Aligner]) -> None:
        if stem := self._language.script.stem:
            for entry, aligner in zip(entries, aligners, strict=True):
                aligner.with_stems(stem, [glyph in self._stems for glyph in entry.glyphs])
                entry.ballots = []

    def _align(self, entries: list[Entry], aligners: list[Aligner]) -> None:
        for entry, aligner in zip(entries, aligners, strict=True):
            polls = self.votes.polls(entry.glyphs, entry.ballots or None)
            entry.parts, entry.cut = aligner.best(polls)
            entry.ballots = [{part: 1} for part in entry.parts]

    def _count(self, entries: list[Entry]) -> None:
        self.votes = Votes(self._hints)
        for entry in entries:
            self.votes.add(entry.glyphs, entry.ballots)

    def _elect(
        self, entries: list[Entry], polls: list[list[Poll]], thoughts: list[Thoughts], weight: float
    ) -> None:
        for entry, own_polls, own_thoughts in zip(entries, polls, thoughts, strict=True):
            entry.rivals |= _rivals(entry.parts, own_polls, own_thoughts)
        weigh(entries, self._language)
        for entry, own_polls in zip(entries, polls, strict=True):
            _elect(entry, own_polls, weight)


def _stems(entries: list[Entry], sign: str) -> set[int]:
    """The glyphs that are mostly the sign, where they and their neighbours all spell something."""
    tallies: dict[int, Counter[str]] = defaultdict(Counter)
    for entry in entries:
        for at, glyph in enumerate(entry.glyphs):
            if all(entry.parts[max(at - 1, 0) : at + 2]):
                tallies[glyph][entry.parts[at]] += 1
    return {
        glyph
        for glyph, tally in tallies.items()
        if tally[sign] >= max(_FEWEST_STEMS, *tally.values())
    }


def weigh(entries: list[Entry], language: Language) -> None:
    """Score, all at once, the rivals that are new."""
    new = [
        (entry, labels)
        for entry in entries
        for labels in set(map(entry.script.joined, entry.rivals)) - entry.pictures.keys()
    ]
    if not new:
        return
    numbers = {label: number for number, label in enumerate(language.script.alphabet, 1)}
    pictures: Floats = ctc.log_likelihoods(
        [entry.chances for entry, _ in new], [[numbers[c] for c in labels] for _, labels in new]
    )
    languages = language.log_chances([labels for _, labels in new])
    for (entry, labels), picture, chance in zip(
        new, pictures.tolist(), languages.tolist(), strict=True
    ):
        entry.pictures[labels] = picture
        entry.languages[labels] = chance + _LABEL_BONUS * len(labels)


def _rivals(parts: Parts, polls: list[Poll], thoughts: Thoughts) -> set[Parts]:
    """The spelling, the vote's own, and those that differ from either in a glyph or two."""
    ranked = [poll.ranked(_RIVAL_PART) or [part] for poll, part in zip(polls, parts, strict=True)]
    voted = tuple(options[0] for options in ranked)
    rivals = {parts, voted, *(with_part(parts, at, part) for at, part in thoughts)}
    for at, options in enumerate(ranked):
        rivals.update(with_part(parts, at, part) for part in options if part != parts[at])
        if voted[at] != parts[at]:
            rivals.add(with_part(voted, at, parts[at]))
            rivals.add((*parts[:at], *voted[at : at + 2], *parts[at + 2 :]))
    return rivals


def _elect(entry: Entry, polls: list[Poll], weight: float) -> None:
    scores = {
        parts: entry.evidence(parts)
        + weight * math.log(math.prod(map(Poll.__getitem__, polls, parts)) + 1e-300)
        for parts in sorted(entry.rivals)
    }
    entry.parts = max(scores, key=scores.__getitem__)
    odds = {parts: math.exp(score - scores[entry.parts]) for parts, score in scores.items()}
    total = sum(odds.values())
    entry.ballots = [defaultdict(float) for _ in polls]
    for parts, share in odds.items():
        if share > _FAINT:
            for ballot, part in zip(entry.ballots, parts, strict=True):
                ballot[part] += share / total
