"""Spell the words of one script together, from their pictures, the language and the vote.

The reader's errors differ from word to word, but a glyph spells the same everywhere. So each word's
candidate spellings are scored under the votes of the other words, in several rounds (expectation
maximisation).
"""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate

import numpy as np

from detofu._decide.words import ctc
from detofu._decide.words.alignment import Aligner
from detofu._decide.words.votes import Parts, Poll, Tally, Votes
from detofu._language.word_ngrams import Language
from detofu._scripts.registry import Script
from detofu._values import Floats, Ints
from detofu._values.words import WordPrediction

_FLOOR = 1e-4  # added to every label's probability, so that none is impossible
_LEAST_LABEL, _LEAST_PART = 0.01, 0.03  # probabilities from which an alternative is tried
_CLEAR_LABEL, _CLEAR_VOTE = 0.9, 0.6  # a word that reaches both everywhere needs no election
_PICTURE_WEIGHT, _LANGUAGE_WEIGHT = 0.8, 0.55
_LABEL_BONUS = 1.0  # nats for each label; without it the language model favours short words
_FEWEST_STEMS = 2  # words in which a glyph must spell the stem's sign
_STEM_VOTES, _EMPTY_STEM_VOTES = 1000, 2  # for a stem glyph's sign, and for an empty part
_VOTE_WEIGHTS = (0.5, 1.0)  # in each round; the first votes are only those of the pictures
_LEAST_ODDS = 0.01  # against the best spelling; a less likely one casts no vote


class WordReading:
    """One word while it is being solved. Its slots and glyphs run from its first letter."""

    def __init__(
        self, glyphs: tuple[int, ...], order: list[int], prediction: WordPrediction, script: Script
    ) -> None:
        self.glyphs = tuple(glyphs[at] for at in order)
        chances = prediction.chances(script.code)
        self.chances = chances / (chances.sum(axis=1, keepdims=True) + 1e-20) + _FLOOR
        self._extents = [prediction.extents[at] for at in order]
        if script.right_to_left:
            self.chances, end = self.chances[::-1], len(chances)
            self._extents = [(end - right, end - left) for left, right in self._extents]
        self._alphabet = "\0" + script.alphabet
        labels, slots = ctc.best_path(self.chances)
        self.seen = "".join(self._alphabet[label] for label in labels)
        self._slots: list[int] = slots.tolist()
        self._clarities = _clarities(self.chances, slots)
        self.script = script
        self.parts: Parts = ()
        self.cut: Parts = ()  # `seen`, divided among the glyphs
        self.ballots: list[Tally] = []
        self.candidates: set[Parts] = set()
        self.pictures: dict[str, float] = {}  # the log likelihood of each spelling
        self.languages: dict[str, float] = {}

    def aligner(self) -> Aligner:
        return Aligner(self.seen, [slot + 0.5 for slot in self._slots], self._extents)

    def evidence(self, parts: Parts) -> float:
        """The score of a spelling by its picture and its language, in nats."""
        labels = self.script.joined(parts)
        return _PICTURE_WEIGHT * self.pictures[labels] + _LANGUAGE_WEIGHT * self.languages[labels]

    def within_letters(self) -> Iterator[int]:
        """The glyphs that stand between letters, or whose ink meets a letter's."""
        letters = [at for at, part in enumerate(self.parts) if not self.script.own.isdisjoint(part)]
        inks = [self._extents[at] for at in letters]
        for at, (left, right) in enumerate(self._extents if letters else []):
            if letters[0] < at < letters[-1] or any(left < b and a < right for a, b in inks):
                yield at

    def beside_letters(self) -> Iterator[int]:
        """The glyphs that stand next to one that spells a letter."""
        letters = {at for at, part in enumerate(self.parts) if self.script.has_letters(part)}
        return (at for at in range(len(self.parts)) if at - 1 in letters or at + 1 in letters)

    def is_clear(self, polls: list[Poll]) -> bool:
        """Do the reader and the vote agree, and are both sure?"""
        votes = map(Poll.__getitem__, polls, self.parts)
        is_sure = min(self._clarities) > _CLEAR_LABEL and min(votes) > _CLEAR_VOTE
        return is_sure and self.parts == self.cut

    def clarities(self) -> list[float]:
        """For each glyph, the reader's probability for its least sure output over that ink."""
        spans = ((max(int(left), 0), math.ceil(right)) for left, right in self._extents)
        return [min(self._clarities[start:end], default=1) for start, end in spans]

    def alternative_labels(self, least: float) -> Iterator[tuple[int, str, float]]:
        """The parts that result if one label is replaced, inserted or deleted.

        Only changes to which the reader gave at least this probability are made. Each comes with
        its glyph's index and that probability.
        """
        owners = [at for at, part in enumerate(self.cut) for _ in part]
        starts = list(accumulate(map(len, self.cut), initial=0))
        is_tried = self.chances > least + _FLOOR
        is_tried[:, 0] = False  # a blank changes nothing, except in place of a label
        is_tried[self._slots, 0] = self.chances[self._slots, 0] > least + _FLOOR
        is_tried[range(len(is_tried)), self.chances.argmax(axis=1)] = False
        chances = self.chances[is_tried].tolist()
        for (slot, label), chance in zip(np.argwhere(is_tried).tolist(), chances, strict=True):
            at = bisect_left(self._slots, slot)
            other = self._alphabet[label] if label else ""
            if self._slots[at : at + 1] == [slot]:
                edits = [(at, at, at + 1)]  # a label that names the glyph, and a slice to replace
            elif other and other not in self.seen[max(at - 1, 0) : at + 1]:
                beside = [n for n in (at - 1, at) if 0 <= n < len(owners)]
                edits = [(n, at, at) for n in beside]
                edits += [(n, n, n + 1) for n in beside if abs(self._slots[n] - slot) <= 2]
                for glyph, part in enumerate(self.parts):
                    if not part and starts[glyph] == at:
                        yield glyph, other, chance
            else:
                continue
            for neighbour, start, end in edits:
                glyph = owners[neighbour]
                part, offset = self.parts[glyph], starts[glyph]
                yield glyph, part[: start - offset] + other + part[end - offset :], chance


def with_part(parts: Parts, at: int, part: str) -> Parts:
    return (*parts[:at], part, *parts[at + 1 :])


class WordSolver:
    """Sets the parts and ballots of each word. `hints` are votes from maps and glyph shapes."""

    def __init__(
        self, readings: list[WordReading], language: Language, hints: dict[int, Tally]
    ) -> None:
        self._language, self._hints, self._stems = language, hints, set[int]()
        self.votes = Votes(hints)
        aligners = [reading.aligner() for reading in readings]
        self._align(readings, aligners)
        if (stem := language.script.stem) and (stems := _stems(readings, stem.sign)):
            self._hints = hints | {
                glyph: {stem.sign: _STEM_VOTES, "": _EMPTY_STEM_VOTES} for glyph in stems
            }
            self._stems, self.votes = stems, Votes(self._hints)
            self._mark_stems(readings, aligners)
            self._align(readings, aligners)
        self._count(readings)
        self._align(readings, aligners)
        for weight in _VOTE_WEIGHTS:
            self._count(readings)
            polls = {each: self.votes.polls(each.glyphs, each.ballots) for each in readings}
            self._elect(
                {each: own for each, own in polls.items() if not each.is_clear(own)}, weight
            )
        self._count(readings)

    def reconsider(self, readings: list[WordReading], hints: dict[int, Tally]) -> None:
        """Spell again the words that hold the glyphs for which there are more hints."""
        self._hints = self._hints | {g: self._hints[g] | tally for g, tally in hints.items()}
        self._count(readings)
        touched = [reading for reading in readings if not hints.keys().isdisjoint(reading.glyphs)]
        polls = {each: self.votes.polls(each.glyphs, each.ballots) for each in touched}
        self._elect(polls, _VOTE_WEIGHTS[0])
        self._count(readings)

    def spell(self, readings: list[WordReading]) -> None:
        """Spell further words by the existing vote. They cast no votes themselves."""
        aligners = [reading.aligner() for reading in readings]
        self._mark_stems(readings, aligners)
        self._align(readings, aligners)
        self._elect({reading: self.votes.polls(reading.glyphs) for reading in readings}, 1)

    def overturn(self, readings: list[WordReading], changes: dict[int, tuple[str, str]]) -> None:
        """For some glyphs, put the second part in the place of the first in every word."""
        for reading in readings:
            for at, glyph in enumerate(reading.glyphs):
                if glyph in changes and reading.parts[at] == changes[glyph][0]:
                    reading.parts = with_part(reading.parts, at, changes[glyph][1])
                    reading.ballots[at] = {changes[glyph][1]: 1}
        self._count(readings)

    def _mark_stems(self, readings: list[WordReading], aligners: list[Aligner]) -> None:
        if stem := self._language.script.stem:
            for reading, aligner in zip(readings, aligners, strict=True):
                aligner.with_stems(stem, [glyph in self._stems for glyph in reading.glyphs])
                reading.ballots = []

    def _align(self, readings: list[WordReading], aligners: list[Aligner]) -> None:
        for reading, aligner in zip(readings, aligners, strict=True):
            polls = self.votes.polls(reading.glyphs, reading.ballots or None)
            reading.parts, reading.cut = aligner.best(polls)
            reading.ballots = [{part: 1} for part in reading.parts]

    def _count(self, readings: list[WordReading]) -> None:
        self.votes = Votes(self._hints)
        for reading in readings:
            self.votes.add(reading.glyphs, reading.ballots)

    def _elect(self, polls: dict[WordReading, list[Poll]], weight: float) -> None:
        for reading, own in polls.items():
            if not reading.candidates:
                alternatives = reading.alternative_labels(_LEAST_LABEL)
                reading.candidates = {with_part(reading.parts, *each[:2]) for each in alternatives}
            reading.candidates |= _candidates(reading.parts, own)
        weigh(polls, self._language)
        for reading, own in polls.items():
            _elect(reading, own, weight)


def _clarities(chances: Floats, slots: Ints) -> list[float]:
    """The probability of each slot's label or blank. A label may spill into the next slot."""
    best = chances.max(axis=1)
    for beside in (slots[slots > 0] - 1, slots[slots < len(best) - 1] + 1):
        best[beside] = 1
    best[slots] = chances[slots, 1:].max(axis=1)
    return list(best.tolist())


def _stems(readings: list[WordReading], sign: str) -> set[int]:
    """The glyphs that usually spell the stem's sign. Places beside an empty part do not count."""
    tallies: dict[int, Counter[str]] = defaultdict(Counter)
    for reading in readings:
        for at, glyph in enumerate(reading.glyphs):
            if all(reading.parts[max(at - 1, 0) : at + 2]):
                tallies[glyph][reading.parts[at]] += 1
    return {
        glyph
        for glyph, tally in tallies.items()
        if tally[sign] >= max(_FEWEST_STEMS, *tally.values())
    }


def weigh(readings: Iterable[WordReading], language: Language) -> None:
    """Score all the new spellings in one batch: each word's own, and its candidates."""
    new = [
        (reading, labels)
        for reading in readings
        for labels in {*map(reading.script.joined, (reading.parts, *reading.candidates))}
        - reading.pictures.keys()
    ]
    if not new:
        return
    numbers = {label: number for number, label in enumerate(language.script.alphabet, 1)}
    pictures: Floats = ctc.log_likelihoods(
        [reading.chances for reading, _ in new], [[numbers[c] for c in labels] for _, labels in new]
    )
    languages = language.log_chances([labels for _, labels in new])
    for (reading, labels), picture, chance in zip(
        new, pictures.tolist(), languages.tolist(), strict=True
    ):
        reading.pictures[labels] = picture
        reading.languages[labels] = chance + _LABEL_BONUS * len(labels)


def _candidates(parts: Parts, polls: list[Poll]) -> set[Parts]:
    """The current spelling, the vote's favourite, and small variations of both."""
    ranked = [poll.ranked(_LEAST_PART) or [part] for poll, part in zip(polls, parts, strict=True)]
    voted = tuple(options[0] for options in ranked)
    candidates = {parts, voted}
    for at, options in enumerate(ranked):
        candidates.update(with_part(parts, at, part) for part in options if part != parts[at])
        if voted[at] != parts[at]:
            candidates.add(with_part(voted, at, parts[at]))
            candidates.add((*parts[:at], *voted[at : at + 2], *parts[at + 2 :]))
    return candidates


def _elect(reading: WordReading, polls: list[Poll], weight: float) -> None:
    """Choose the word's best spelling, and split its votes among the likely ones."""
    scores = {
        parts: reading.evidence(parts)
        + weight * math.log(math.prod(map(Poll.__getitem__, polls, parts)) + 1e-300)
        for parts in sorted(reading.candidates)
    }
    reading.parts = max(scores, key=scores.__getitem__)
    odds = {parts: math.exp(score - scores[reading.parts]) for parts, score in scores.items()}
    total = sum(odds.values())
    reading.ballots = [defaultdict(float) for _ in polls]
    for parts, share in odds.items():
        if share > _LEAST_ODDS:
            for ballot, part in zip(reading.ballots, parts, strict=True):
                ballot[part] += share / total
