"""A document's distinct words in one script, and what each glyph spells in each of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean

from detofu._decide.words import maps
from detofu._decide.words.alignment import glyph_order
from detofu._decide.words.confidence import PartEvidence, PartEvidenceTable
from detofu._decide.words.evidence import WordEvidence
from detofu._decide.words.rivals import trials
from detofu._decide.words.solver import WordReading, WordSolver, weigh
from detofu._decide.words.votes import Poll, Tally
from detofu._language.word_ngrams import likeliest_language
from detofu._scripts.registry import Script
from detofu._values.words import WordPrediction
from detofu.values import UNREAD

_SHAPE_VOTES = 1.5  # for the text that the glyph classifier clearly saw
_SPLIT_VOTE = 0.05  # a word is shown to the reader if other parts have more of a glyph's votes
# The weight of an empty part where glyphs are whole, since the reader may overlook one.
_OVERLOOKED = 0.3
_FLUENT = 0.0  # nats for each letter that the context must add, for the language to be believed
_NASTALIQ = -1  # stands for all its fonts, since InPage spreads one typeface over dozens


@dataclass(frozen=True)
class GlyphPart:
    """The labels that one glyph spells in one word."""

    place: int  # its index in the word, in drawing order
    glyph: int
    part: str
    evidence: PartEvidence
    confidence: float


class Lexicon:
    """The words in `predictions` are solved together. Their vote then spells all other words."""

    def __init__(
        self, script: Script, predictions: dict[int, WordPrediction], evidence: WordEvidence
    ) -> None:
        self.script, self._evidence = script, evidence
        self._readings = self._readings_of(predictions)
        self._pieces: dict[int, list[GlyphPart]] = {}
        readings = list(self._readings.values())
        seen = [reading.seen for reading in readings]
        self.language = likeliest_language(script, seen, evidence.settings.languages)
        self.glyphs = {glyph for reading in readings for glyph in reading.glyphs}
        self.claims = maps.claims_of(self.glyphs, evidence.glyphs, script)
        self._solver = WordSolver(readings, self.language, self._hints())
        rivals = self._try_rivals(readings)

        bare = [
            reading for number, reading in self._readings.items() if number in evidence.bare_words
        ]
        self.bare_glyphs = {glyph for reading in bare for glyph in reading.glyphs}
        self.refuted = set() if evidence.settings.trust_maps else self._try_claims(bare, readings)

        weigh(readings, self.language)
        self._table = PartEvidenceTable(readings, self._solver.votes, rivals, self.language)
        self.elected = _elected(readings)
        self.usual = self._usual_parts(self.elected)
        self.within_letters = Counter(r.glyphs[at] for r in readings for at in r.within_letters())
        self.beside_letters = Counter(r.glyphs[at] for r in readings for at in r.beside_letters())
        by_glyph: dict[int, list[PartEvidence]] = defaultdict(list)
        for word in self._readings:
            for piece in self.pieces(word):
                by_glyph[piece.glyph].append(piece.evidence)
        # The mean over each glyph's words.
        self.glyph_evidence = {
            glyph: PartEvidence(*map(fmean, zip(*own, strict=True)))
            for glyph, own in by_glyph.items()
        }

    @property
    def read_words(self) -> list[int]:
        """The words whose pictures were read."""
        return list(self._readings)

    def tally(self, glyph: int) -> Tally:
        return self._solver.votes.tally(glyph)

    def text(self, labels: str) -> str:
        """The text of some labels, in the letters of the document's language."""
        return self.language.spelt(self.script.text(labels))

    def pieces(self, word: int) -> list[GlyphPart]:
        """The word's glyphs with their parts, in the direction in which the script runs."""
        if word not in self._pieces:
            order = self._order(word)
            glyphs = tuple(self._evidence.words[word].glyphs[at] for at in order)
            if reading := self._readings.get(word):
                parts, evidence = reading.parts, self._table.of_reading(reading)
            else:
                polls = self._solver.votes.polls(glyphs)
                parts = tuple(next(iter(poll.ranked(0)), UNREAD) for poll in polls)
                evidence = list(map(self._table.of_vote, glyphs, map(Poll.share, polls, parts)))
            confidences = (each.confidence for each in evidence)
            self._pieces[word] = list(map(GlyphPart, order, glyphs, parts, evidence, confidences))
        return self._pieces[word]

    def unsure(self, words: Iterable[int], settled: set[int]) -> Iterator[int]:
        """The words that the vote alone cannot spell, since a glyph serves several letters."""
        for word in words:
            is_open = not settled.issuperset(self._evidence.words[word].glyphs)
            pieces = self.pieces(word) if is_open and word not in self._readings else []
            if any(p.evidence.outvoted > _SPLIT_VOTE and p.glyph not in settled for p in pieces):
                yield word

    def add(self, predictions: dict[int, WordPrediction]) -> None:
        readings = self._readings_of(predictions)
        self._solver.spell(list(readings.values()))
        self._table.add(list(readings.values()))
        self._readings |= readings
        for word in readings:
            self._pieces.pop(word, None)

    def _hints(self) -> dict[int, Tally]:
        hints = dict(self.claims.hints)
        for glyph in filter(self._evidence.is_familiar, self.glyphs):
            ways = maps.ways_of(self._evidence.decisions[glyph].text, self.script)
            hints[glyph] = dict.fromkeys(ways[:1], _SHAPE_VOTES) | hints[glyph]
        return hints

    def _try_rivals(self, readings: list[WordReading]) -> dict[int, float]:
        """Let each likelier rival win. For each glyph, return the log odds of the runner-up."""
        evidence, usual = self._evidence, self._usual_parts(_elected(readings))
        typefaces = {
            glyph: _NASTALIQ if evidence.font(glyph) in evidence.nastaliq else evidence.font(glyph)
            for glyph, part in usual.items()
            if part not in self.claims.ways.get(glyph, ())
        }
        self.trials = trials(readings, usual, typefaces, self.language)
        # The model of one language would respell a text in another, or a list of codes.
        is_fluent = self.language.gain_from_context([each.seen for each in readings]) > _FLUENT
        winners, margins = {}, {}
        for glyph, own in self.trials.items():
            odds = {rival: trial.log_odds for rival, trial in own.items()} | {usual[glyph]: 0}
            winner = max(odds, key=odds.__getitem__) if is_fluent else usual[glyph]
            if winner != usual[glyph]:
                winners[glyph] = usual[glyph], winner
            if others := [each for part, each in odds.items() if part != winner]:
                margins[glyph] = max(others) - odds[winner]
        self._solver.overturn(readings, winners)
        return margins

    def _try_claims(self, tried: list[WordReading], readings: list[WordReading]) -> set[int]:
        """The glyphs whose claims are false. A font with one such glyph is tested again."""
        glyphs = self._evidence.glyphs
        claims, refuted = maps.without_false_letters(self.claims, tried, glyphs, self.language)
        refuted |= maps.refuted(tried, claims, glyphs, self.language)
        false_maps = {glyphs[glyph].font for glyph in refuted}
        suspects = {glyph for glyph in claims.ways if glyphs[glyph].font in false_maps} - refuted
        fuller = maps.fuller_readings(tried, claims, suspects)
        if fuller:
            self._solver.reconsider(readings, fuller)
        # Such a font may lose its /ActualText too, so the words under it are now tested as well.
        bare = set(tried)
        covered = [e for e in readings if e not in bare and glyphs[e.glyphs[0]].font in false_maps]
        if fuller or covered:
            refuted |= maps.refuted(tried + covered, claims, glyphs, self.language)
        return refuted

    def _usual_parts(self, elected: dict[int, Counter[str]]) -> dict[int, str]:
        weights = {"": _OVERLOOKED if self.script.whole_glyphs else 1}
        return {
            glyph: max(own.items(), key=lambda item: item[1] * weights.get(item[0], 1))[0]
            for glyph, own in elected.items()
        }

    def _readings_of(self, predictions: dict[int, WordPrediction]) -> dict[int, WordReading]:
        return {
            word: WordReading(
                self._evidence.words[word].glyphs, self._order(word), prediction, self.script
            )
            for word, prediction in predictions.items()
        }

    def _order(self, number: int) -> list[int]:
        word, middles = self._evidence.words[number], self._evidence.ink_middles
        if self._evidence.is_nastaliq(number) and word.origins[0].real < word.origins[-1].real:
            return list(reversed(range(len(word.glyphs))))  # its letters overlap too much to sort
        placed = zip(word.glyphs, word.origins, word.scales, strict=True)
        inked = [at.real + middles[glyph] * scale.real for glyph, at, scale in placed]
        boxes = self._evidence.seen.geometry[list(word.glyphs)]
        heights = (boxes[:, 3] - boxes[:, 1]).tolist()
        return glyph_order(word, inked, heights, self.script.right_to_left)


def _elected(readings: list[WordReading]) -> dict[int, Counter[str]]:
    """For each glyph, in how many words it has each part."""
    elected: dict[int, Counter[str]] = defaultdict(Counter)
    for reading in readings:
        for glyph, part in zip(reading.glyphs, reading.parts, strict=True):
            elected[glyph][part] += 1
    return elected
