"""Spell the words of one script together, from their pictures, the language and the vote.

The reader's errors differ from word to word, but a glyph spells the same everywhere. So each word's
candidate spellings are scored under the votes of the other words, in several rounds (expectation
maximisation).
"""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from detofu._decide.words import ctc
from detofu._decide.words.alignment import Aligner
from detofu._decide.words.votes import Parts, Poll, Tally, Votes
from detofu._language.word_ngrams import Language
from detofu._scripts.registry import Script
from detofu._values import Floats
from detofu._values.words import WordPrediction

_FLOOR = 1e-4  # added to every label's probability, so that none is impossible
_LEAST_LABEL, _LEAST_PART = 0.004, 0.03  # probabilities from which an alternative is tried
_PICTURE_WEIGHT, _LANGUAGE_WEIGHT = 0.8, 0.55
_LABEL_BONUS = 1.0  # nats for each label; without it the language model favours short words
_FEWEST_STEMS = 2  # words in which a glyph must spell the stem's sign
_STEM_VOTES, _EMPTY_STEM_VOTES = 1000, 2  # for a stem glyph's sign, and for an empty part
# The vote's weight in each round. It starts low, so that the language model can correct an error
# that the reader makes in every word.
_VOTE_WEIGHTS = (0.35, 0.8, 1.0)
_LEAST_ODDS = 0.01  # against the best spelling; a less likely one casts no vote

Alternatives = set[tuple[int, str]]  # a glyph's index in the word, and another part for it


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

    def alternative_labels(self) -> Iterator[tuple[int, str]]:
        """The parts that result if one label is replaced, inserted or deleted.

        Only changes to which the reader gave some probability are made.
        """
        owners = [at for at, part in enumerate(self.cut) for _ in part]
        starts = list(accumulate(map(len, self.cut), initial=0))
        for slot, label in np.argwhere(self.chances > _LEAST_LABEL).tolist():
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
                        yield glyph, other
            else:
                continue
            for neighbour, start, end in edits:
                glyph = owners[neighbour]
                part, offset = self.parts[glyph], starts[glyph]
                yield glyph, part[: start - offset] + other + part[end - offset :]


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
        alternatives = [set(reading.alternative_labels()) for reading in readings]
        for weight in _VOTE_WEIGHTS:
            self._count(readings)
            polls = [self.votes.polls(reading.glyphs, reading.ballots) for reading in readings]
            self._elect(readings, polls, alternatives, weight)
        self._count(readings)

    def reconsider(self, readings: list[WordReading], hints: dict[int, Tally]) -> None:
        """Spell again the words that hold the glyphs for which there are more hints."""
        self._hints = self._hints | {g: self._hints[g] | tally for g, tally in hints.items()}
        self._count(readings)
        touched = [reading for reading in readings if not hints.keys().isdisjoint(reading.glyphs)]
        polls = [self.votes.polls(reading.glyphs, reading.ballots) for reading in touched]
        self._elect(touched, polls, [set() for _ in touched], _VOTE_WEIGHTS[0])
        self._count(readings)

    def spell(self, readings: list[WordReading]) -> None:
        """Spell further words by the existing vote. They cast no votes themselves."""
        aligners = [reading.aligner() for reading in readings]
        self._mark_stems(readings, aligners)
        self._align(readings, aligners)
        polls = [self.votes.polls(reading.glyphs) for reading in readings]
        self._elect(readings, polls, [set(reading.alternative_labels()) for reading in readings], 1)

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

    def _elect(
        self,
        readings: list[WordReading],
        polls: list[list[Poll]],
        alternatives: list[Alternatives],
        weight: float,
    ) -> None:
        for reading, own_polls, own_alternatives in zip(readings, polls, alternatives, strict=True):
            reading.candidates |= _candidates(reading.parts, own_polls, own_alternatives)
        weigh(readings, self._language)
        for reading, own_polls in zip(readings, polls, strict=True):
            _elect(reading, own_polls, weight)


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


def weigh(readings: list[WordReading], language: Language) -> None:
    """Score all the new candidate spellings in one batch."""
    new = [
        (reading, labels)
        for reading in readings
        for labels in set(map(reading.script.joined, reading.candidates)) - reading.pictures.keys()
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


def _candidates(parts: Parts, polls: list[Poll], alternatives: Alternatives) -> set[Parts]:
    """The current spelling, the vote's favourite, and small variations of both."""
    ranked = [poll.ranked(_LEAST_PART) or [part] for poll, part in zip(polls, parts, strict=True)]
    voted = tuple(options[0] for options in ranked)
    candidates = {parts, voted, *(with_part(parts, at, part) for at, part in alternatives)}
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
