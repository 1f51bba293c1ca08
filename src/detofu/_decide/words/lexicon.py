"""A document's distinct words in one script, and what each glyph spells in each of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean

from detofu._decide.words import maps
from detofu._decide.words.alignment import glyph_order
from detofu._decide.words.evidence import WordEvidence
from detofu._decide.words.solver import WordReading, WordSolver
from detofu._decide.words.votes import Poll, Tally
from detofu._language.word_ngrams import likeliest_language
from detofu._scripts.registry import Script
from detofu._values.words import WordPrediction
from detofu.values import UNREAD

_SHAPE_VOTES = 1.5  # for the text that the glyph classifier clearly saw
_SURE_VOTE = 0.95  # a word with a less certain glyph is shown to the reader
# The weight of an empty part where glyphs are whole, since the reader may overlook one.
_OVERLOOKED = 0.3
# A glyph is implausible if its words gain this many fewer nats a letter than all the words do.
_SHORTFALL = 0.65
_IMPLAUSIBLE = 0.8  # the highest confidence in such a glyph


@dataclass(frozen=True)
class GlyphPart:
    """The labels that one glyph spells in one word."""

    place: int  # its index in the word, in drawing order
    glyph: int
    part: str
    confidence: float


class Lexicon:
    """The words in `predictions` are solved together. Their vote then spells all other words."""

    def __init__(
        self, script: Script, predictions: dict[int, WordPrediction], evidence: WordEvidence
    ) -> None:
        self.script, self._evidence = script, evidence
        self._readings = self._readings_of(predictions)
        self._voted: dict[int, list[GlyphPart]] = {}
        readings = list(self._readings.values())
        seen = [reading.seen for reading in readings]
        self._language = likeliest_language(script, seen, evidence.settings.languages)
        self.glyphs = {glyph for reading in readings for glyph in reading.glyphs}
        self.claims = maps.claims_of(self.glyphs, evidence.glyphs, script)
        self._solver = WordSolver(readings, self._language, self._hints())

        bare = [
            reading for number, reading in self._readings.items() if number in evidence.bare_words
        ]
        self.bare_glyphs = {glyph for reading in bare for glyph in reading.glyphs}
        self.refuted = set() if evidence.settings.trust_maps else self._try_claims(bare, readings)

        self._implausible = self._implausible_glyphs(readings)
        self.elected: dict[int, Counter[str]] = defaultdict(Counter)
        self.confidences: dict[int, list[float]] = defaultdict(list)  # in each of the glyph's words
        self.within_letters: Counter[int] = Counter()
        for reading in readings:
            for glyph, part, ballot in zip(
                reading.glyphs, reading.parts, reading.ballots, strict=True
            ):
                self.elected[glyph][part] += 1
                self.confidences[glyph].append(self.capped(glyph, ballot[part]))
            self.within_letters.update(reading.glyphs[at] for at in reading.within_letters())
        self.usual = {glyph: self._usual_part(tally) for glyph, tally in self.elected.items()}

    def tally(self, glyph: int) -> Tally:
        return self._solver.votes.tally(glyph)

    def text(self, labels: str) -> str:
        """The text of some labels, in the letters of the document's language."""
        return self._language.spelt(self.script.text(labels))

    def pieces(self, word: int) -> list[GlyphPart]:
        """The word's glyphs with their parts, in the direction in which the script runs."""
        if reading := self._readings.get(word):
            shares = map(dict.__getitem__, reading.ballots, reading.parts)
            confidences = map(self.capped, reading.glyphs, shares)
            return list(
                map(GlyphPart, self._order(word), reading.glyphs, reading.parts, confidences)
            )
        if word not in self._voted:
            order = self._order(word)
            glyphs = tuple(self._evidence.words[word].glyphs[at] for at in order)
            polls = self._solver.votes.polls(glyphs)
            parts = [next(iter(poll.ranked(0)), UNREAD) for poll in polls]
            confidences = map(self.capped, glyphs, map(Poll.share, polls, parts))
            self._voted[word] = list(map(GlyphPart, order, glyphs, parts, confidences))
        return self._voted[word]

    def unsure(self, words: Iterable[int], settled: set[int]) -> Iterator[int]:
        """The words that the vote alone cannot spell, since a glyph serves several letters."""
        for word in words:
            is_open = not settled.issuperset(self._evidence.words[word].glyphs)
            pieces = self.pieces(word) if is_open and word not in self._readings else []
            if any(p.confidence < _SURE_VOTE and p.glyph not in settled for p in pieces):
                yield word

    def add(self, predictions: dict[int, WordPrediction]) -> None:
        readings = self._readings_of(predictions)
        self._solver.spell(list(readings.values()))
        self._readings |= readings

    def _hints(self) -> dict[int, Tally]:
        hints = dict(self.claims.hints)
        for glyph in filter(self._evidence.is_familiar, self.glyphs):
            ways = maps.ways_of(self._evidence.decisions[glyph].text, self.script)
            hints[glyph] = dict.fromkeys(ways[:1], _SHAPE_VOTES) | hints[glyph]
        return hints

    def _try_claims(self, tried: list[WordReading], readings: list[WordReading]) -> set[int]:
        """The glyphs whose claims are false. A font with one such glyph is tested again."""
        glyphs = self._evidence.glyphs
        claims, refuted = maps.without_false_letters(self.claims, tried, glyphs, self._language)
        refuted |= maps.refuted(tried, claims, glyphs, self._language)
        false_maps = {glyphs[glyph].font for glyph in refuted}
        suspects = {glyph for glyph in claims.ways if glyphs[glyph].font in false_maps} - refuted
        fuller = maps.fuller_readings(tried, claims, suspects)
        if fuller:
            self._solver.reconsider(readings, fuller)
        # Such a font may lose its /ActualText too, so the words under it are now tested as well.
        bare = set(tried)
        covered = [e for e in readings if e not in bare and glyphs[e.glyphs[0]].font in false_maps]
        if fuller or covered:
            refuted |= maps.refuted(tried + covered, claims, glyphs, self._language)
        return refuted

    def _implausible_glyphs(self, readings: list[WordReading]) -> set[int]:
        """The glyphs whose words are unlike the language.

        The vote cannot reveal an error that the reader makes in all of a glyph's words, but the
        language often can.
        """
        letters = frozenset(self.script.letters)
        spelt = {reading: self.script.joined(reading.parts) for reading in readings}
        words = {each: labels for each, labels in spelt.items() if letters & set(labels)}
        if not words:
            return set()
        scores = self._language.gains_by_word(list(words.values())).tolist()
        gains: dict[int, list[float]] = defaultdict(list)
        for reading, gain in zip(words, scores, strict=True):
            for glyph, part in zip(reading.glyphs, reading.parts, strict=True):
                if not part or letters & set(part):
                    gains[glyph].append(gain)
        least = fmean(scores) - _SHORTFALL
        return {glyph for glyph, own in gains.items() if fmean(own) < least}

    def capped(self, glyph: int, confidence: float) -> float:
        """A confidence from the vote, lowered if the language speaks against the glyph."""
        return min(confidence, _IMPLAUSIBLE) if glyph in self._implausible else confidence

    def _usual_part(self, elected: Counter[str]) -> str:
        weights = {"": _OVERLOOKED if self.script.whole_glyphs else 1}
        return max(elected, key=lambda part: elected[part] * weights.get(part, 1))

    def _readings_of(self, predictions: dict[int, WordPrediction]) -> dict[int, WordReading]:
        return {
            word: WordReading(
                self._evidence.words[word].glyphs, self._order(word), prediction, self.script
            )
            for word, prediction in predictions.items()
        }

    def _order(self, number: int) -> list[int]:
        word, middles = self._evidence.words[number], self._evidence.ink_middles
        placed = zip(word.glyphs, word.origins, word.scales, strict=True)
        inked = [at.real + middles[glyph] * scale.real for glyph, at, scale in placed]
        boxes = self._evidence.seen.geometry[list(word.glyphs)]
        heights = (boxes[:, 3] - boxes[:, 1]).tolist()
        return glyph_order(word, inked, heights, self.script.right_to_left)
