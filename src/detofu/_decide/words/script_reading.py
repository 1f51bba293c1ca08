"""The words of one script in a document: each glyph's decision, and each syllable's text."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from detofu._decide.texts import is_meaningful
from detofu._decide.words import maps
from detofu._decide.words.alignment import glyph_order
from detofu._decide.words.language import likeliest_language
from detofu._decide.words.solver import Entry, Solver
from detofu._decide.words.syllables import syllable_starts
from detofu._decide.words.votes import Parts, Poll
from detofu._scripts import is_combining
from detofu._spelling import Script, substituted
from detofu._values import NO_TEXT, Decision, GlyphUse, PageMarks, Sightings
from detofu._word_values import Showing, Word, WordSight
from detofu.settings import Settings
from detofu.values import UNREAD, Reason

_CLEAR_SHAPE = 4.5  # the glyph recogniser's log likelihood, from which it knows a sign or a digit
_NEAR_BEST = 1.5
_SHAPE_VOTES = 1.5
_RUNNERS_UP = 3
_SURE_VOTE = 0.95
_FEW_LETTERS = 3
_OVERLOOKED = 0.3  # of a vote: a word in which a whole glyph was given no label
_USUAL = 0.9  # the share of a glyph's words from which its text is owed to its shape alone


@dataclass(frozen=True)
class Evidence:
    """What is known of the document before its words are spelt."""

    glyphs: list[GlyphUse]
    pages: list[PageMarks]
    seen: Sightings
    decisions: list[Decision]  # as each glyph was decided alone
    words: list[Word]
    showings: list[Showing]
    ink_middles: dict[int, float]
    settings: Settings

    @cached_property
    def kept_fonts(self) -> set[int]:
        """Those whose every glyph kept its given text, when it was decided alone."""
        pairs = zip(self.glyphs, self.decisions, strict=True)
        changed = {glyph.font for glyph, decision in pairs if decision.reason is not Reason.KEPT}
        return {glyph.font for glyph in self.glyphs} - changed

    @cached_property
    def bare_words(self) -> set[int]:
        """Those that are shown somewhere with no /ActualText over any of their marks."""
        covered = [
            {row for span in page.replacements for row in range(span.start, span.end)}
            for page in self.pages
        ]
        bare = (shown for shown in self.showings if covered[shown.page].isdisjoint(shown.marks))
        return {word for shown in bare for word in shown.words}


@dataclass(frozen=True)
class Syllable:
    places: tuple[int, ...]  # among the glyphs of its showing
    text: str
    confidence: float


@dataclass(frozen=True)
class _Piece:
    """One glyph in one word."""

    place: int
    glyph: int
    part: str
    confidence: float


class ScriptReading:
    def __init__(self, script: Script, sights: dict[int, WordSight], evidence: Evidence) -> None:
        self.script, self._evidence = script, evidence
        self._entries = self._entries_of(sights)
        self._voted: dict[int, tuple[tuple[int, ...], Parts, list[float]]] = {}
        entries = list(self._entries.values())
        self.language = likeliest_language(
            script, [entry.seen for entry in entries], evidence.settings.languages
        )
        numbers = {glyph for entry in entries for glyph in entry.glyphs}
        self._claims = maps.claims_of(numbers, evidence.glyphs, script)
        self._familiar = set(filter(self._is_familiar, numbers))
        hints = self._claims.hints
        for glyph in self._familiar:
            ways = maps.ways_of(evidence.decisions[glyph].text, script)
            hints[glyph] = dict.fromkeys(ways[:1], _SHAPE_VOTES) | hints[glyph]
        self._solver = Solver(entries, self.language, hints)

        heard = [entry for n, entry in self._entries.items() if n in evidence.bare_words]
        tried = [] if evidence.settings.trust_maps else heard
        self._refuted = self._try_claims(tried, entries)
        self._elected: dict[int, Counter[str]] = defaultdict(Counter)
        self._sureness: dict[int, list[float]] = defaultdict(list)
        self._within_letters: Counter[int] = Counter()
        for entry in entries:
            for glyph, part, ballot in zip(entry.glyphs, entry.parts, entry.ballots, strict=True):
                self._elected[glyph][part] += 1
                self._sureness[glyph].append(ballot[part])
            self._within_letters.update(entry.glyphs[at] for at in entry.within_letters())
        self._usual = {glyph: self._usual_part(tally) for glyph, tally in self._elected.items()}
        # A repair can give a glyph only its usual text, and marks the pieces that have none.
        uses = [evidence.glyphs[glyph] for glyph in numbers]
        self._repaired_fonts = {u.font for u in uses if u.given and u.given.text == NO_TEXT}
        self._varying = {
            glyph
            for glyph, ways in self._claims.ways.items()
            if evidence.glyphs[glyph].font in self._repaired_fonts
            and self._usual[glyph] in ways
            and not script.whole_glyphs
        }
        self._refuted -= self._varying
        heard_glyphs = {glyph for entry in heard for glyph in entry.glyphs}
        lettered = {g for g in heard_glyphs if set(self._usual[g]) & set(script.letters)}
        letters = Counter(evidence.glyphs[glyph].font for glyph in lettered)
        # A font of signs or digits may pass for a letter or two, and is not refuted by that.
        self._sound_fonts = {
            font
            for font in evidence.kept_fonts - self._claims.fonts
            if letters[font] < _FEW_LETTERS
        }
        self._lettered_fonts = letters.keys() - self._sound_fonts
        self.false_fonts = {evidence.glyphs[glyph].font for glyph in self._refuted}
        self.false_fonts |= self._lettered_fonts - self._claims.fonts
        self._left_alone = set(filter(self._is_left_alone, numbers))
        self._standing = set(filter(self._claim_stands, numbers))
        self.decisions = {glyph: self._decision(glyph) for glyph in sorted(numbers)}

    def _try_claims(self, tried: list[Entry], entries: list[Entry]) -> set[int]:
        """The glyphs whose claims are false. A font that has one gets a second, closer look."""
        glyphs, claims = self._evidence.glyphs, self._claims
        refuted = maps.refuted(tried, claims, glyphs, self.language)
        lying = {glyphs[glyph].font for glyph in refuted}
        suspects = {glyph for glyph in claims.ways if glyphs[glyph].font in lying} - refuted
        if fuller := maps.fuller_readings(tried, claims, suspects):
            self._solver.reconsider(entries, fuller)
            refuted |= maps.refuted(tried, claims, glyphs, self.language)
        return refuted

    def unsure(self, numbers: Iterable[int]) -> Iterator[int]:
        """Those words that the vote alone cannot spell: a piece may serve several letters."""
        if self.script.whole_glyphs:
            return
        settled = self._left_alone | (self._standing - self._varying)
        for number in numbers:
            if number not in self._entries and not settled.issuperset(self._glyphs(number)):
                glyphs, _, sureness = self._by_vote(number)
                pairs = zip(glyphs, sureness, strict=True)
                if any(share < _SURE_VOTE and glyph not in settled for glyph, share in pairs):
                    yield number

    def add(self, sights: dict[int, WordSight]) -> None:
        entries = self._entries_of(sights)
        self._solver.spell(list(entries.values()))
        self._entries |= entries

    def _entries_of(self, sights: dict[int, WordSight]) -> dict[int, Entry]:
        return {
            number: Entry(self._glyphs(number), self._order(number), sight, self.script)
            for number, sight in sights.items()
        }

    def _glyphs(self, number: int) -> tuple[int, ...]:
        return self._evidence.words[number].glyphs

    def _order(self, number: int) -> list[int]:
        word, middles = self._evidence.words[number], self._evidence.ink_middles
        placed = zip(word.glyphs, word.origins, word.scales, strict=True)
        inked = [at.real + middles[glyph] * scale.real for glyph, at, scale in placed]
        return glyph_order(word, inked, self.script.right_to_left)

    def _usual_part(self, elected: Counter[str]) -> str:
        weights = {"": _OVERLOOKED if self.script.whole_glyphs else 1}
        return max(elected, key=lambda part: elected[part] * weights.get(part, 1))

    def _is_familiar(self, glyph: int) -> bool:
        """Did the glyph recogniser clearly see the text that it was given alone?"""
        seen, text = self._evidence.seen, self._evidence.decisions[glyph].text
        best, likelihood = seen.best(glyph), seen.likelihood(glyph, text)
        if best is None or not best.text or likelihood is None:
            return False
        return likelihood > max(_CLEAR_SHAPE, best.likelihood - _NEAR_BEST)

    def _is_left_alone(self, glyph: int) -> bool:
        """Is it a digit, a sign or a Latin letter, which the glyph recogniser knows better?"""
        part, given = self._usual[glyph], self._evidence.glyphs[glyph].given
        if self._evidence.glyphs[glyph].font in self._sound_fonts:
            return True
        if not self._is_common(part) or (given and given.text == NO_TEXT):
            return False
        if not part:
            return self.script.whole_glyphs or not self._joins_letters(glyph)
        is_foreign_font = self._evidence.glyphs[glyph].font not in self._lettered_fonts
        return glyph in self._familiar or is_foreign_font

    def _joins_letters(self, glyph: int) -> bool:
        """A glyph that spells nothing may be a piece of a letter, or a kashida."""
        return self._within_letters[glyph] > len(self._sureness[glyph]) / 2

    def _is_common(self, labels: str) -> bool:
        return self.script.own.isdisjoint(labels)

    def _claim_stands(self, glyph: int) -> bool:
        use = self._evidence.glyphs[glyph]
        if use.given is None or not is_meaningful(use.given.text) or glyph in self._refuted:
            return False
        if use.given.text == NO_TEXT:
            return False  # it only says that the glyph has no text of its own
        if use.font not in self._claims.fonts:
            return self._usual[glyph] in maps.ways_of(use.given.text, self.script)
        return not use.given.text.isspace()

    def _decision(self, glyph: int) -> Decision:
        use, alone = self._evidence.glyphs[glyph], self._evidence.decisions[glyph]
        if use.given and use.given.text == NO_TEXT:
            return Decision(NO_TEXT, 1, Reason.KEPT)
        if glyph in self._left_alone:
            return alone
        if use.given and glyph in self._standing:
            return self._as_claimed(glyph, use.given.text)
        part, sureness = self._usual[glyph], self._sureness[glyph]
        text, confidence = self._spelt(part), sum(sureness) / len(sureness)
        tally = self._solver.votes.tally(glyph)
        if self.script.whole_glyphs and len(sureness) > 1:
            confidence = tally[part] ** 2 / sum(votes**2 for votes in tally.values())
        others = sorted(tally.keys() - {part}, key=lambda other: (-tally[other], other))
        total = sum(tally.values())
        runners_up = tuple((self._spelt(o), tally[o] / total) for o in others[:_RUNNERS_UP])
        if confidence < self._evidence.settings.min_confidence:
            return Decision(UNREAD, 0, Reason.UNSURE, ((text, confidence), *runners_up))
        is_usual = self._elected[glyph][part] >= _USUAL * len(sureness)
        return Decision(text, confidence, Reason.SHAPE if is_usual else Reason.CONTEXT, runners_up)

    def _as_claimed(self, glyph: int, text: str) -> Decision:
        """Recovered text is spelt one way throughout, with the true entries of its false map."""
        font, part = self._evidence.glyphs[glyph].font, self._claimed_part(glyph, text)
        goes_with_false = font not in self._claims.fonts and self.false_fonts
        is_recovered = font in self.false_fonts or goes_with_false
        if is_recovered and part != text and not (part and self._is_common(part)):
            spelt = self._spelt(part)
            if spelt != unicodedata.normalize("NFC", text):
                return Decision(spelt, 1, Reason.FONT)
        return Decision(text, 1, Reason.KEPT)

    def _claimed_part(self, glyph: int, text: str) -> str:
        ways = self._claims.ways.get(glyph) or maps.ways_of(text, self.script)
        return max(ways, key=self._elected[glyph].__getitem__, default=text)

    def _spelt(self, labels: str) -> str:
        return substituted(self.script.text(labels), self.script.languages[self.language.tag])

    def syllables(self, words: tuple[int, ...], decisions: list[Decision]) -> Iterator[Syllable]:
        """Those of a showing that its glyphs' final `decisions` do not spell one by one."""
        pieces: list[_Piece] = []
        for number in words:
            own = [self._settled(p, decisions) for p in self._pieces(number, len(pieces))]
            pieces = own + pieces if self.script.right_to_left else pieces + own
        starts = syllable_starts([piece.part for piece in pieces], self.script)
        for start, end in pairwise([*starts, len(pieces)]):
            if syllable := self._syllable(pieces[start:end], decisions):
                yield syllable

    def _pieces(self, number: int, offset: int) -> Iterator[_Piece]:
        order = self._order(number)
        if entry := self._entries.get(number):
            glyphs, parts, ballots = entry.glyphs, entry.parts, entry.ballots
            sureness = [ballot[part] for ballot, part in zip(ballots, parts, strict=True)]
        else:
            glyphs, parts, sureness = self._by_vote(number)
        return map(_Piece, (offset + at for at in order), glyphs, parts, sureness)

    def _by_vote(self, number: int) -> tuple[tuple[int, ...], Parts, list[float]]:
        """The glyphs of a word that was not looked at, their parts, and how sure each is."""
        if number not in self._voted:
            glyphs = tuple(self._glyphs(number)[at] for at in self._order(number))
            polls = self._solver.votes.polls(glyphs)
            parts = tuple(next(iter(poll.ranked(0)), UNREAD) for poll in polls)
            self._voted[number] = glyphs, parts, list(map(Poll.share, polls, parts))
        return self._voted[number]

    def _settled(self, piece: _Piece, decisions: list[Decision]) -> _Piece:
        """A true map and the user's corrections hold over what the word's picture says."""
        glyph, decision = piece.glyph, decisions[piece.glyph]
        if decision.text == UNREAD or glyph not in self.decisions:
            part = decision.text
        elif decision.text != self.decisions[glyph].text:
            part = self._corrected_part(piece.part, decision.text)
        elif glyph in self._left_alone:
            font = self._evidence.glyphs[glyph].font
            is_kept = font in self._claims.fonts or font in self._sound_fonts
            if not is_kept and not self.script.whole_glyphs and not self._is_common(piece.part):
                return piece  # as a colon serves for a visarga
            part = decision.text
        elif glyph in self._varying and not self._is_common(piece.part):
            return piece
        elif glyph in self._standing:
            part = self._claimed_part(glyph, decision.text)
            if part and self._is_common(part):
                part = decision.text
        elif self.script.whole_glyphs or self._are_signs(self._usual[glyph], piece.part):
            part = self._usual[glyph]
        elif decision.confidence == 1:
            part = piece.part
        else:
            return piece
        return replace(piece, part=part, confidence=decision.confidence)

    def _are_signs(self, usual: str, read: str) -> bool:
        """A digit or a stop is the same in every word, and the reader often overlooks one."""
        return bool(usual) and set(usual + read).isdisjoint(self.script.letters)

    def _corrected_part(self, read: str, text: str) -> str:
        """The labels of a correction: a reph if the glyph was read as a sign, else a half form."""
        ways = maps.ways_of(text, self.script) or [text]
        return ways[0] if read[:1].isalpha() else ways[-1]

    def _syllable(self, pieces: list[_Piece], decisions: list[Decision]) -> Syllable | None:
        labels = "".join(piece.part for piece in pieces)
        drawn = sorted(pieces, key=lambda piece: piece.place)
        places = tuple(piece.place for piece in drawn)
        alone = [decisions[piece.glyph] for piece in drawn]
        one_by_one = "".join(decision.text for decision in alone).replace(NO_TEXT, "")
        confidence = min(piece.confidence for piece in pieces)
        fonts = {self._evidence.glyphs[piece.glyph].font for piece in pieces}
        recovered = self.false_fonts | self._repaired_fonts
        if all(d.reason is Reason.KEPT for d in alone) and fonts.isdisjoint(recovered):
            if not self.script.to_text:  # then only a vowel point can be out of its place
                texts = [decisions[piece.glyph].text for piece in pieces]
                is_pointed = len(texts) > 1 and any(map(is_combining, texts))
                return Syllable(places, "".join(texts), confidence) if is_pointed else None
            text = self.script.text(labels)
            if text == unicodedata.normalize("NFC", one_by_one):
                return None
        else:
            text = self._spelt(labels)
        if (
            len(pieces) == 1
            and (labels == one_by_one or text == one_by_one)
            and confidence >= min(alone[0].confidence, _USUAL)
        ):
            return None
        return Syllable(places, text, confidence)
