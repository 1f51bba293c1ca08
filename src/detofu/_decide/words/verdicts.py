"""For each glyph of a script's words, who has the say: its claim, its own shape, or the words."""

import unicodedata
from collections import Counter
from dataclasses import replace

from detofu._decide.texts import is_meaningful
from detofu._decide.words import maps
from detofu._decide.words.evidence import CLEAR_SHAPE, Evidence
from detofu._decide.words.lexicon import Lexicon, Piece
from detofu._values import NO_TEXT, Decision, MappingSource
from detofu.values import DOUBTFUL, UNREAD, Reason

_RUNNERS_UP = 3
_FEW_LETTERS = 3
_OVERLOOKED_SIGN = 0.6  # the confidence in one that the word reader did not see
_NARROWEST_SPACE = 0.12  # ems
_USUAL = 0.9  # the share of a glyph's words from which its text is owed to its shape alone


class Verdicts:
    def __init__(self, lexicon: Lexicon, evidence: Evidence) -> None:
        self.lexicon, self._evidence, self._script = lexicon, evidence, lexicon.script
        glyphs, claims, usual, font = lexicon.glyphs, lexicon.claims, lexicon.usual, evidence.font

        # A repair can give a glyph only its usual text, and marks the pieces that have none.
        self._repaired_fonts = {font(g) for g in glyphs if evidence.given(g) == NO_TEXT}
        self._varying = {
            glyph
            for glyph, ways in claims.ways.items()
            if font(glyph) in self._repaired_fonts and usual[glyph] in ways
        } - evidence.trusted
        self._refuted = lexicon.refuted - self._varying

        letters = Counter(font(g) for g in lexicon.bare_glyphs if self._has_letters(usual[g]))
        # A font of signs or digits may pass for a letter or two, and is not refuted by that.
        unclaimed = evidence.kept_fonts - claims.fonts
        self._sound_fonts = {each for each in unclaimed if letters[each] < _FEW_LETTERS}
        self._lettered_fonts = letters.keys() - self._sound_fonts
        believed = claims.fonts | set(map(font, evidence.trusted))
        self.false_fonts = set(map(font, self._refuted)) | (self._lettered_fonts - believed)

        self._left_alone = set(filter(self._is_left_alone, glyphs))
        self._standing = set(filter(self._claim_stands, glyphs))
        self.decisions = {glyph: self._decision(glyph) for glyph in sorted(glyphs)}

    @property
    def constant_glyphs(self) -> set[int]:
        """Those that have one text in all their words."""
        if self._script.whole_glyphs:
            return self.lexicon.glyphs
        return self._left_alone | (self._standing - self._varying)

    def spacers(self) -> list[int]:
        """Legacy fonts put narrow or covered blanks between letters, which are no spaces."""
        if self._script.right_to_left:  # where a true space may be as narrow
            return []
        return [
            glyph
            for glyph, use in enumerate(self._evidence.glyphs)
            if use.font in self.false_fonts
            and (0 < use.advance < _NARROWEST_SPACE or glyph in self._evidence.fillers)
            and glyph not in self._evidence.ink_middles
            and self._evidence.decisions[glyph].text.isspace()
        ]

    def is_recovered(self, glyph: int) -> bool:
        """Is its font's text ours, and not the producer's?"""
        font = self._evidence.font(glyph)
        return font in self.false_fonts or font in self._repaired_fonts

    def settled(self, piece: Piece, decision: Decision) -> Piece:
        """A true map and the user's corrections hold over what the word's picture says."""
        glyph, is_whole = piece.glyph, self._script.whole_glyphs
        may_vary = not is_whole and not self._is_common(piece.part)
        if decision.text == UNREAD or glyph not in self.decisions:
            part = decision.text
        elif decision.text != self.decisions[glyph].text:
            part = self._corrected_part(piece.part, decision.text)
        elif glyph in self._left_alone:
            font = self._evidence.font(glyph)
            is_believed = font in self.lexicon.claims.fonts | self._sound_fonts
            if may_vary and not is_believed and glyph not in self._evidence.trusted:
                return piece  # as a colon serves for a visarga
            part = decision.text
        elif glyph in self._varying and (may_vary or not (is_whole or piece.part)):
            return piece
        elif glyph in self._standing:
            part = self._claimed_part(glyph, decision.text)
            if part and self._is_common(part):
                part = decision.text
        elif is_whole or self._are_signs(self.lexicon.usual[glyph], piece.part):
            part = self.lexicon.usual[glyph]
        elif decision.confidence == 1:
            part = piece.part
        else:
            return piece
        return replace(piece, part=part, confidence=decision.confidence)

    def _decision(self, glyph: int) -> Decision:
        given = self._evidence.given(glyph)
        if given == NO_TEXT:
            return Decision(NO_TEXT, 1, Reason.KEPT)
        if glyph in self._evidence.trusted:
            return self._evidence.decisions[glyph]
        if glyph in self._left_alone:
            return self._as_alone(glyph)
        if given and glyph in self._standing:
            return self._as_claimed(glyph, given)
        return self._as_read(glyph)

    def _as_alone(self, glyph: int) -> Decision:
        """Among foreign letters, a stop or a quotation mark was suspected of being one of them."""
        alone, best = self._evidence.decisions[glyph], self._evidence.seen.best(glyph)
        if alone.reason is Reason.UNKNOWN_SHAPE and self._script.whole_glyphs and best:
            is_clear = best.likelihood > CLEAR_SHAPE
            is_sign = len(best.text) == 1 and unicodedata.category(best.text).startswith("P")
            if is_clear and is_sign and self._evidence.settings.min_confidence <= _OVERLOOKED_SIGN:
                return Decision(best.text, _OVERLOOKED_SIGN, Reason.SHAPE)
        return alone

    def _as_claimed(self, glyph: int, text: str) -> Decision:
        """Recovered text is spelt one way throughout, with the true entries of its false map."""
        font, part = self._evidence.font(glyph), self._claimed_part(glyph, text)
        goes_with_false = font not in self.lexicon.claims.fonts and self.false_fonts
        is_recovered = font in self.false_fonts or goes_with_false
        if is_recovered and part != text and not (part and self._is_common(part)):
            spelt = self.lexicon.text(part)
            if spelt != unicodedata.normalize("NFC", text):
                return Decision(spelt, 1, Reason.FONT)
        return Decision(text, 1, Reason.KEPT)

    def _as_read(self, glyph: int) -> Decision:
        lexicon = self.lexicon
        part, sureness, tally = lexicon.usual[glyph], lexicon.sureness[glyph], lexicon.tally(glyph)
        text, confidence = lexicon.text(part), sum(sureness) / len(sureness)
        if self._script.whole_glyphs and len(sureness) > 1:
            # Only one side can be right, and a majority of several words counts for more.
            confidence = tally[part] ** 2 / sum(votes**2 for votes in tally.values())
        others = sorted(tally.keys() - {part}, key=lambda other: (-tally[other], other))
        total = sum(tally.values())
        runners_up = tuple((lexicon.text(o), tally[o] / total) for o in others[:_RUNNERS_UP])
        if confidence < self._evidence.settings.min_confidence:
            return Decision(UNREAD, 0, Reason.UNSURE, ((text, confidence), *runners_up))
        is_usual = lexicon.elected[glyph][part] >= _USUAL * len(sureness)
        return Decision(text, confidence, Reason.SHAPE if is_usual else Reason.CONTEXT, runners_up)

    def _is_left_alone(self, glyph: int) -> bool:
        """Is it a digit, a sign or a Latin letter, which the glyph recogniser knows better?"""
        part, font = self.lexicon.usual[glyph], self._evidence.font(glyph)
        if font in self._sound_fonts:
            return True
        if not self._is_common(part) or self._evidence.given(glyph) == NO_TEXT:
            return False
        if not part:
            return self._script.whole_glyphs or not self._joins_letters(glyph)
        alone = self._evidence.decisions[glyph]
        has_no_label = alone.confidence >= DOUBTFUL and not maps.ways_of(alone.text, self._script)
        return has_no_label or font not in self._lettered_fonts or self._evidence.is_familiar(glyph)

    def _joins_letters(self, glyph: int) -> bool:
        """A glyph that spells nothing may be a piece of a letter, or a kashida."""
        return self.lexicon.within_letters[glyph] > len(self.lexicon.sureness[glyph]) / 2

    def _claim_stands(self, glyph: int) -> bool:
        given = self._evidence.given(glyph)
        if not given or given == NO_TEXT or not is_meaningful(given) or glyph in self._refuted:
            return False
        if glyph in self._evidence.trusted:
            return True
        is_vouched_for = self._evidence.font(glyph) in self.lexicon.claims.fonts
        if not is_vouched_for or self._is_stray_code(glyph):
            return self.lexicon.usual[glyph] in maps.ways_of(given, self._script)
        return not given.isspace()

    def _is_stray_code(self, glyph: int) -> bool:
        """Where a map has a gap, extractors give the bare code, which is no word of that map."""
        given = self._evidence.glyphs[glyph].given
        return (
            given is not None and given.source is MappingSource.CODE and self._is_common(given.text)
        )

    def _claimed_part(self, glyph: int, text: str) -> str:
        ways = self.lexicon.claims.ways.get(glyph) or maps.ways_of(text, self._script)
        return max(ways, key=self.lexicon.elected[glyph].__getitem__, default=text)

    def _corrected_part(self, read: str, text: str) -> str:
        """The labels of a correction: a reph if the glyph was read as a sign, else a half form."""
        ways = maps.ways_of(text, self._script) or [text]
        return ways[0] if read[:1].isalpha() else ways[-1]

    def _are_signs(self, usual: str, read: str) -> bool:
        """A digit or a stop is the same in every word, and the reader often overlooks one."""
        return bool(usual) and not self._has_letters(usual + read)

    def _has_letters(self, labels: str) -> bool:
        return any(label in self._script.letters for label in labels)

    def _is_common(self, labels: str) -> bool:
        """Does Latin text have them too?"""
        return self._script.own.isdisjoint(labels)
