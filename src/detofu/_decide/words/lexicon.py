"""A document's distinct words in one script, and the part that each glyph has in each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from detofu._decide.words import maps
from detofu._decide.words.alignment import glyph_order
from detofu._decide.words.evidence import Evidence
from detofu._decide.words.solver import Entry, Solver
from detofu._decide.words.votes import Tally
from detofu._language.word_ngrams import likeliest_language
from detofu._scripts.registry import Script
from detofu._values.words import WordPrediction
from detofu.values import UNREAD

_SHAPE_VOTES = 1.5
_SURE_VOTE = 0.95
_OVERLOOKED = 0.3  # of a vote: a word in which a whole glyph was given no label


@dataclass(frozen=True)
class Piece:
    """One glyph in one word."""

    place: int  # in drawing order
    glyph: int
    part: str
    confidence: float


class Lexicon:
    """The words in `predictions` are spelt together. Their vote then spells the rest."""

    def __init__(
        self, script: Script, predictions: dict[int, WordPrediction], evidence: Evidence
    ) -> None:
        self.script, self._evidence = script, evidence
        self._entries = self._entries_of(predictions)
        self._voted: dict[int, list[Piece]] = {}
        entries = list(self._entries.values())
        seen = [entry.seen for entry in entries]
        self._language = likeliest_language(script, seen, evidence.settings.languages)
        self.glyphs = {glyph for entry in entries for glyph in entry.glyphs}
        self.claims = maps.claims_of(self.glyphs, evidence.glyphs, script)
        self._solver = Solver(entries, self._language, self._hints())

        bare = [entry for number, entry in self._entries.items() if number in evidence.bare_words]
        self.bare_glyphs = {glyph for entry in bare for glyph in entry.glyphs}
        self.refuted = set() if evidence.settings.trust_maps else self._try_claims(bare, entries)

        self.elected: dict[int, Counter[str]] = defaultdict(Counter)
        self.sureness: dict[int, list[float]] = defaultdict(list)  # in each of the glyph's words
        self.within_letters: Counter[int] = Counter()
        for entry in entries:
            for glyph, part, ballot in zip(entry.glyphs, entry.parts, entry.ballots, strict=True):
                self.elected[glyph][part] += 1
                self.sureness[glyph].append(ballot[part])
            self.within_letters.update(entry.glyphs[at] for at in entry.within_letters())
        self.usual = {glyph: self._usual_part(tally) for glyph, tally in self.elected.items()}

    def tally(self, glyph: int) -> Tally:
        return self._solver.votes.tally(glyph)

    def text(self, labels: str) -> str:
        """In the letters of the document's language."""
        return self._language.spelt(self.script.text(labels))

    def pieces(self, word: int) -> list[Piece]:
        """As the script runs."""
        if entry := self._entries.get(word):
            sureness = map(dict.__getitem__, entry.ballots, entry.parts)
            return list(map(Piece, self._order(word), entry.glyphs, entry.parts, sureness))
        if word not in self._voted:
            order = self._order(word)
            glyphs = tuple(self._evidence.words[word].glyphs[at] for at in order)
            polls = self._solver.votes.polls(glyphs)
            parts = [next(iter(poll.ranked(0)), UNREAD) for poll in polls]
            shares = (poll.share(part) for poll, part in zip(polls, parts, strict=True))
            self._voted[word] = list(map(Piece, order, glyphs, parts, shares))
        return self._voted[word]

    def unsure(self, words: Iterable[int], settled: set[int]) -> Iterator[int]:
        """Those that the vote alone cannot spell, since a piece may serve several letters."""
        for word in words:
            is_open = not settled.issuperset(self._evidence.words[word].glyphs)
            pieces = self.pieces(word) if is_open and word not in self._entries else []
            if any(p.confidence < _SURE_VOTE and p.glyph not in settled for p in pieces):
                yield word

    def add(self, predictions: dict[int, WordPrediction]) -> None:
        entries = self._entries_of(predictions)
        self._solver.spell(list(entries.values()))
        self._entries |= entries

    def _hints(self) -> dict[int, Tally]:
        hints = dict(self.claims.hints)
        for glyph in filter(self._evidence.is_familiar, self.glyphs):
            ways = maps.ways_of(self._evidence.decisions[glyph].text, self.script)
            hints[glyph] = dict.fromkeys(ways[:1], _SHAPE_VOTES) | hints[glyph]
        return hints

    def _try_claims(self, tried: list[Entry], entries: list[Entry]) -> set[int]:
        """The glyphs whose claims are false. A font that has one gets a second, closer look."""
        glyphs, claims = self._evidence.glyphs, self.claims
        refuted = maps.refuted(tried, claims, glyphs, self._language)
        lying = {glyphs[glyph].font for glyph in refuted}
        suspects = {glyph for glyph in claims.ways if glyphs[glyph].font in lying} - refuted
        fuller = maps.fuller_readings(tried, claims, suspects)
        if fuller:
            self._solver.reconsider(entries, fuller)
        # Its /ActualText may be set aside too, and then the claims beneath that matter.
        bare = set(tried)
        covered = [e for e in entries if e not in bare and glyphs[e.glyphs[0]].font in lying]
        if fuller or covered:
            refuted |= maps.refuted(tried + covered, claims, glyphs, self._language)
        return refuted

    def _usual_part(self, elected: Counter[str]) -> str:
        weights = {"": _OVERLOOKED if self.script.whole_glyphs else 1}
        return max(elected, key=lambda part: elected[part] * weights.get(part, 1))

    def _entries_of(self, predictions: dict[int, WordPrediction]) -> dict[int, Entry]:
        return {
            word: Entry(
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
