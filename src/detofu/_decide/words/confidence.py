"""How likely each glyph's part is to be right, by a logistic model.

The vote shows only that a glyph's words agree, and they also agree on an error that the reader
makes in all of them. So the language and the trials of rivals count too. `training/words` fits the
weights on families that the reader never learnt from.
"""

import math
from collections import defaultdict
from statistics import fmean
from typing import NamedTuple

import numpy as np

from detofu._classify.words import word_reader
from detofu._decide.words.solver import WordReading
from detofu._decide.words.votes import Poll, Votes
from detofu._language.word_ngrams import Language

_LEAST_DOUBT = 0.01  # keeps a logarithm finite
_WORST_PICTURE = -6.0  # a lower log likelihood tells nothing more
_NO_RIVAL = -10.0  # the log odds of a rival that can be ignored
_UNPROVEN_RIVAL = 0.0  # the most for one that the language favours but may not choose


class PartEvidence(NamedTuple):
    """The model's inputs for one glyph in one word. Fluency is in nats for each letter."""

    outvoted: float  # the share of the other words' votes that other parts got
    unusual: float  # the same, times how constant the glyph is; a piece of a letter often varies
    word_fluency: float
    glyph_fluency: float  # of all the glyph's words, less that of the document's
    blur: float  # the log of the reader's doubt over the glyph in this word
    glyph_blur: float  # the same, in all its words
    misfit: float  # the log of how badly the glyph's words fit their pictures
    rival: float  # the log odds of its best rival

    @property
    def confidence(self) -> float:
        return 1 / (1 + math.exp(max(word_reader().log_odds("error", self), self.rival)))


_NOTHING_KNOWN = PartEvidence._make([0.0] * len(PartEvidence._fields))


class PartEvidenceTable:
    """The evidence in the words that were solved together. Their spellings must be weighed."""

    def __init__(
        self,
        readings: list[WordReading],
        votes: Votes,
        rivals: dict[int, float],
        language: Language,
    ) -> None:
        self._votes, self._language = votes, language
        self._fluencies = self._fluencies_of(readings)
        self._voters, usual = set(readings), fmean(self._fluencies.values())
        by_glyph: dict[int, list[tuple[float, float, float]]] = defaultdict(list)
        for reading, fluency in self._fluencies.items():
            picture = reading.pictures[reading.script.joined(reading.parts)]
            for glyph, clarity in zip(reading.glyphs, reading.clarities(), strict=True):
                by_glyph[glyph].append((fluency, clarity, max(picture, _WORST_PICTURE)))
        # The evidence for a glyph in a word that was not read. Nothing is known of an unmet glyph.
        self._usual: dict[int, PartEvidence] = defaultdict(lambda: _NOTHING_KNOWN)
        for glyph, own in by_glyph.items():
            fluency, clarity, picture = map(fmean, zip(*own, strict=True))
            blur, misfit = _log_doubt(1 - clarity), _log_doubt(-picture)
            rival = min(max(rivals.get(glyph, _NO_RIVAL), _NO_RIVAL), _UNPROVEN_RIVAL)
            facts = fluency, fluency - usual, blur, blur, misfit, rival
            self._usual[glyph] = PartEvidence(0, 0, *facts)

    def add(self, readings: list[WordReading]) -> None:
        """Take in words that were spelt later."""
        self._fluencies |= self._fluencies_of(readings)

    def of_reading(self, reading: WordReading) -> list[PartEvidence]:
        own = reading.ballots if reading in self._voters else None
        shares = map(Poll.share, self._votes.polls(reading.glyphs, own), reading.parts)
        return [
            self.of_vote(glyph, share)._replace(
                word_fluency=self._fluencies[reading], blur=_log_doubt(1 - clarity)
            )
            for glyph, share, clarity in zip(
                reading.glyphs, shares, reading.clarities(), strict=True
            )
        ]

    def of_vote(self, glyph: int, share: float) -> PartEvidence:
        """For a word that was not read, in which the glyph's part has this share of the votes."""
        tally = self._votes.tally(glyph).values()
        constancy = (max(tally, default=0) / (sum(tally) or 1)) ** 2
        return self._usual[glyph]._replace(outvoted=1 - share, unusual=(1 - share) * constancy)

    def _fluencies_of(self, readings: list[WordReading]) -> dict[WordReading, float]:
        """A word without letters, such as a number, counts as ordinary."""
        script = self._language.script
        spelt = {reading: script.joined(reading.parts) for reading in readings}
        words = {each: labels for each, labels in spelt.items() if script.has_letters(labels)}
        gains = self._language.gains_by_word(list(words.values())) if words else np.zeros(0)
        ordinary = float(np.median(gains)) if words else 0
        return dict.fromkeys(readings, ordinary) | dict(zip(words, gains.tolist(), strict=True))


def _log_doubt(doubt: float) -> float:
    return math.log(max(doubt, 0) + _LEAST_DOUBT)
