"""Spell the words of one script together, by their pictures, their language and the glyphs' vote.

The reader's errors differ from word to word, and a glyph does not. So each word's rival spellings
are weighed under the others' vote, again and again (expectation maximisation).
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from detofu._decide.words import ctc
from detofu._decide.words.alignment import Aligner
from detofu._decide.words.language import Language
from detofu._decide.words.votes import Parts, Poll, Tally, Votes
from detofu._spelling import Script
from detofu._values import Floats
from detofu._word_values import WordSight

_FLOOR = 1e-5  # the reader is never surer than this against a label
_RIVAL_LABEL, _RIVAL_PART = 0.004, 0.03  # the chances from which they are tried
_PICTURE_WEIGHT, _LANGUAGE_WEIGHT = 0.8, 0.55
_LABEL_BONUS = 1.0  # nats: else the language would favour leaving letters out
_ALIGNMENTS = 2
_VOTE_WEIGHTS = (
    0.35,
    0.8,
    1.0,
)  # by round: at first the language may outvote a habit of the reader
_FAINT = 0.01  # of a vote


class Entry:
    """One word, turned so that it runs from its first letter."""

    def __init__(
        self, glyphs: tuple[int, ...], order: list[int], sight: WordSight, script: Script
    ) -> None:
        self.glyphs = tuple(glyphs[at] for at in order)
        chances = sight.chances[:, _columns(sight.labels, script)]
        self.chances = chances / (chances.sum(axis=1, keepdims=True) + 1e-20) + _FLOOR
        self._extents = [sight.extents[at] for at in order]
        if script.right_to_left:
            self.chances, end = self.chances[::-1], len(chances)
            self._extents = [(end - right, end - left) for left, right in self._extents]
        self._alphabet = "\0" + script.alphabet
        labels, slots = ctc.best_path(self.chances)
        self.seen = "".join(self._alphabet[label] for label in labels)
        self._slots: list[int] = slots.tolist()
        self.parts: Parts = ()
        self.ballots: list[Tally] = []
        self.rivals: set[Parts] = set()
        self.pictures: dict[str, float] = {}  # by labels, their log likelihood
        self.languages: dict[str, float] = {}

    def aligner(self) -> Aligner:
        return Aligner(self.seen, [slot + 0.5 for slot in self._slots], self._extents)

    def evidence(self, parts: Parts) -> float:
        """What the picture and the language say for a spelling, in nats."""
        labels = "".join(parts)
        return _PICTURE_WEIGHT * self.pictures[labels] + _LANGUAGE_WEIGHT * self.languages[labels]

    def within_letters(self, script: Script) -> Iterator[int]:
        """The glyphs that stand between letters, or whose ink meets a letter's."""
        letters = [at for at, part in enumerate(self.parts) if not script.own.isdisjoint(part)]
        inks = [self._extents[at] for at in letters]
        for at, (left, right) in enumerate(self._extents if letters else []):
            if letters[0] < at < letters[-1] or any(left < b and a < right for a, b in inks):
                yield at

    def second_thoughts(self) -> Iterator[tuple[int, str]]:
        """Other parts that the reader weighed for each glyph, given that `parts` cuts `seen`."""
        owners = [at for at, part in enumerate(self.parts) for _ in part]
        starts = list(accumulate(map(len, self.parts), initial=0))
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


_COLUMNS: dict[Script, list[int]] = {}


def _columns(labels: str, script: Script) -> list[int]:
    if script not in _COLUMNS:
        _COLUMNS[script] = [0, *map(labels.index, script.alphabet)]
    return _COLUMNS[script]


def solve(entries: list[Entry], language: Language, hints: dict[int, Tally]) -> Votes:
    """Give each entry its parts and ballots."""
    votes, aligners = Votes(hints), [entry.aligner() for entry in entries]
    for _ in range(_ALIGNMENTS):
        for entry, aligner in zip(entries, aligners, strict=True):
            entry.parts = aligner.best(votes.polls(entry.glyphs, entry.ballots or None))
            entry.ballots = [{part: 1} for part in entry.parts]
        votes = _counted(entries, hints)
    thoughts = [set(entry.second_thoughts()) for entry in entries]
    for weight in _VOTE_WEIGHTS:
        polls = [votes.polls(entry.glyphs, entry.ballots) for entry in entries]
        for entry, own_polls, own_thoughts in zip(entries, polls, thoughts, strict=True):
            entry.rivals |= _rivals(entry.parts, own_polls, own_thoughts)
        weigh(entries, language)
        for entry, own_polls in zip(entries, polls, strict=True):
            _elect(entry, own_polls, weight)
        votes = _counted(entries, hints)
    return votes


def weigh(entries: list[Entry], language: Language) -> None:
    """Score, all at once, the rivals that are new."""
    new = [
        (entry, labels)
        for entry in entries
        for labels in set(map("".join, entry.rivals)) - entry.pictures.keys()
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


def _counted(entries: list[Entry], hints: dict[int, Tally]) -> Votes:
    votes = Votes(hints)
    for entry in entries:
        votes.add(entry.glyphs, entry.ballots)
    return votes


def _rivals(parts: Parts, polls: list[Poll], thoughts: set[tuple[int, str]]) -> set[Parts]:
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
