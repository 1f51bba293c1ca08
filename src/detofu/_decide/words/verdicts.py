"""Decide each glyph's text: from the PDF's claim, from its own shape, or from its words.

Syllables are then put into logical order, each with its own confidence.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from detofu._decide.status import has_text
from detofu._decide.texts import is_meaningful
from detofu._decide.words import maps
from detofu._decide.words.evidence import CLEAR_SHAPE, WordEvidence
from detofu._decide.words.lexicon import GlyphPart, Lexicon
from detofu._scripts.properties import is_combining
from detofu._scripts.registry import Script
from detofu._values import NO_TEXT, Decision, MappingSource
from detofu.values import DOUBTFUL, UNREAD, Reason

_RUNNERS_UP = 3
_FEW_LETTERS = 3  # a font with fewer letters of the script may be one of symbols
_FEW_WORDS = 4
_OVERLOOKED_SIGN = 0.6  # the confidence in punctuation that only the glyph classifier saw
_NARROWEST_SPACE = 0.12  # ems
_USUAL = 0.9  # a glyph with one part in this share of its words is decided by shape, not context

_REACH = 6  # glyphs; the furthest that a sign is drawn from where it is typed


class ScriptDecisions:
    """The decisions for the glyphs of one script's words."""

    def __init__(self, lexicon: Lexicon, evidence: WordEvidence) -> None:
        self.lexicon, self._evidence, self._script = lexicon, evidence, lexicon.script
        glyphs, claims, usual, font = lexicon.glyphs, lexicon.claims, lexicon.usual, evidence.font

        # In a repaired file, the map has only each glyph's usual text, so the words may vary it.
        # Such a font is known by the NO_TEXT that a repair gives to the pieces of letters.
        self._repaired_fonts = {font(g) for g in glyphs if evidence.given(g) == NO_TEXT}
        self._varying = {
            glyph
            for glyph, ways in claims.ways.items()
            if font(glyph) in self._repaired_fonts and usual[glyph] in ways
        } - evidence.trusted
        self._refuted = lexicon.refuted - self._varying

        letters = Counter(
            font(g) for g in lexicon.bare_glyphs if self._script.has_letters(usual[g])
        )
        # A few symbols may be misread as letters. That does not make their font's map false.
        unclaimed = evidence.kept_fonts - claims.fonts
        unclaimed -= {font(g) for g in lexicon.bare_glyphs if self._is_letter_in_disguise(g)}
        self._sound_fonts = {each for each in unclaimed if letters[each] < _FEW_LETTERS}
        self._lettered_fonts = letters.keys() - self._sound_fonts
        unmapped = Counter(font(g) for g in lexicon.bare_glyphs if self._lacks_letters(g))
        believed = {each for each in claims.fonts if unmapped[each] <= letters[each] / 2}
        believed |= set(map(font, evidence.trusted))
        self._partial_fonts = unmapped.keys() - set(map(font, evidence.trusted))
        self.false_fonts = set(map(font, self._refuted)) | (self._lettered_fonts - believed)

        self._left_alone = set(filter(self._is_left_alone, glyphs))
        self._standing = set(filter(self._claim_stands, glyphs))
        self.decisions = {glyph: self._decision(glyph) for glyph in sorted(glyphs)}

    @property
    def invariant_glyphs(self) -> set[int]:
        """The glyphs that have the same text in all their words."""
        if self._script.whole_glyphs:
            return self.lexicon.glyphs
        return self._left_alone | (self._standing - self._varying)

    def spacers(self) -> list[int]:
        """The blanks that spell nothing, though a false map may give them a space or letters.

        Legacy fonts put narrow or covered ones between the letters of a word. In right-to-left
        scripts a real space may be just as narrow.
        """
        evidence, found = self._evidence, []
        for glyph, use in enumerate(evidence.glyphs):
            is_false, text = use.font in self.false_fonts, evidence.decisions[glyph].text
            if glyph in evidence.ink_middles or not (is_false or use.font in self._partial_fonts):
                continue
            is_narrow = 0 < use.advance < _NARROWEST_SPACE or glyph in evidence.fillers
            is_spacer = is_narrow and is_false and not self._script.right_to_left
            is_idle = is_spacer or not use.advance  # its letter is read from the ink beside it
            if (is_idle and self._script.has_letters(text)) or (is_spacer and text.isspace()):
                found.append(glyph)
        return found

    def is_recovered(self, glyph: int) -> bool:
        """Does the text of the glyph's font come from reading, not from the producer?"""
        font = self._evidence.font(glyph)
        return font in self.false_fonts or font in self._repaired_fonts

    def settled(self, piece: GlyphPart, decision: Decision) -> GlyphPart:
        """The glyph's final part in one word. A true map or a correction overrides the reader."""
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
                return piece  # for example, a colon that is used as a visarga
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
        """The glyph classifier's decision, but a clear sign is never left unread."""
        alone, best = self._evidence.decisions[glyph], self._evidence.seen.best(glyph)
        if alone.reason is Reason.UNKNOWN_SHAPE and best:
            is_clear = self._script.whole_glyphs and best.likelihood > CLEAR_SHAPE
            is_stop = len(best.text) == 1 and unicodedata.category(best.text).startswith("P")
            is_sign = (is_clear and is_stop) or self._is_sign_in_disguise(glyph)
            if is_sign and self._evidence.settings.min_confidence <= _OVERLOOKED_SIGN:
                return Decision(best.text, _OVERLOOKED_SIGN, Reason.SHAPE)
        return alone

    def _as_claimed(self, glyph: int, text: str) -> Decision:
        """A true entry of a false map is respelt, so that all recovered text is consistent."""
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
        part, elected, tally = lexicon.usual[glyph], lexicon.elected[glyph], lexicon.tally(glyph)
        text, confidence = lexicon.text(part), lexicon.glyph_evidence[glyph].confidence
        others = sorted(tally.keys() - {part}, key=lambda other: (-tally[other], other))
        total = sum(tally.values())
        runners_up = tuple((lexicon.text(o), tally[o] / total) for o in others[:_RUNNERS_UP])
        if confidence < self._evidence.settings.min_confidence:
            return Decision(UNREAD, 0, Reason.UNSURE, ((text, confidence), *runners_up))
        is_usual = elected[part] >= _USUAL * elected.total()
        return Decision(text, confidence, Reason.SHAPE if is_usual else Reason.CONTEXT, runners_up)

    def _is_left_alone(self, glyph: int) -> bool:
        """Is it a digit, a sign or a Latin letter? The glyph classifier reads those better."""
        part, font = self.lexicon.usual[glyph], self._evidence.font(glyph)
        if font in self._sound_fonts:
            return True
        if self._is_sign_in_disguise(glyph):
            return True
        if not self._is_common(part) or self._evidence.given(glyph) == NO_TEXT:
            return False
        if not part:
            return self._script.whole_glyphs or not self._joins_letters(glyph)
        alone = self._evidence.decisions[glyph]
        has_no_label = alone.confidence >= DOUBTFUL and not maps.ways_of(alone.text, self._script)
        return has_no_label or font not in self._lettered_fonts or self._evidence.is_familiar(glyph)

    def _is_sign_in_disguise(self, glyph: int) -> bool:
        """Is a clear sign that has no label, such as §, read as a letter that stands alone?"""
        lexicon, best = self.lexicon, self._evidence.seen.best(glyph)
        part = lexicon.usual[glyph]
        if not best or not part.isalpha() or lexicon.beside_letters[glyph]:
            return False
        is_clear = best.likelihood > CLEAR_SHAPE and len(best.text) == 1
        is_sign = is_clear and not best.text.isalnum() and not maps.ways_of(best.text, self._script)
        is_doubtful = lexicon.glyph_evidence[glyph].confidence < DOUBTFUL
        return is_sign and (is_doubtful or self._is_common(part))

    def _is_letter_in_disguise(self, glyph: int) -> bool:
        """Is a letter of another script read as one of this script's, inside many of its words?"""
        is_letter = self._evidence.decisions[glyph].text.isalpha()
        is_inside = self.lexicon.beside_letters[glyph] >= _FEW_WORDS
        return is_letter and is_inside and self._script.has_letters(self.lexicon.usual[glyph])

    def _lacks_letters(self, glyph: int) -> bool:
        """Does it spell letters for which the PDF gives no text?"""
        is_mapped = has_text(self._evidence.glyphs[glyph])
        return not is_mapped and self._script.has_letters(self.lexicon.usual[glyph])

    def _joins_letters(self, glyph: int) -> bool:
        """Does the glyph usually lie among letters, as a kashida or a piece of a letter does?"""
        if self._evidence.font(glyph) in self._evidence.nastaliq:  # its labels often go astray
            return self.lexicon.beside_letters[glyph] > 0
        return self.lexicon.within_letters[glyph] > self.lexicon.elected[glyph].total() / 2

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
        """Is the given text only the character code, for which the map has no entry?"""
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
        """Are both parts digits or punctuation? These never vary, and are often overlooked."""
        return bool(usual) and not self._script.has_letters(usual + read)

    def _is_common(self, labels: str) -> bool:
        """Are all the labels shared with Latin text?"""
        return self._script.own.isdisjoint(labels)


@dataclass(frozen=True)
class Syllable:
    """The smallest run of glyphs that can be put into logical order on its own."""

    places: tuple[int, ...]  # the indices of its glyphs in the occurrence
    text: str
    confidence: float


def syllables(
    words: tuple[int, ...],
    groups: tuple[int | None, ...],
    decided: ScriptDecisions,
    decisions: list[Decision],
) -> Iterator[Syllable]:
    """The syllables of an occurrence whose text is more than their glyphs' texts in a row.

    The letters of a word of Nastaliq overlap, so they make one syllable. `groups` has the number of
    each glyph's word there, and is empty in other text.
    """
    script, pieces = decided.lexicon.script, list[GlyphPart]()
    for word in words:
        own = [decided.settled(p, decisions[p.glyph]) for p in decided.lexicon.pieces(word)]
        if pieces:
            own = [replace(piece, place=len(pieces) + piece.place) for piece in own]
        pieces = own + pieces if script.right_to_left else pieces + own
    starts = _syllable_starts([piece.part for piece in pieces], script)
    if groups:
        signs = {at for at, piece in enumerate(pieces) if piece.part.strip(script.letters)}
        numbers = [groups[piece.place] for piece in pieces]
        ends = {at for at in range(len(pieces)) if not at or numbers[at] != numbers[at - 1]}
        starts = sorted(ends | {at for at in starts if {at - 1, at} & signs})
    for start, end in pairwise([*starts, len(pieces)]):
        if syllable := _syllable(pieces[start:end], decided, decisions):
            yield syllable


def _syllable(
    pieces: list[GlyphPart], decided: ScriptDecisions, decisions: list[Decision]
) -> Syllable | None:
    script, labels = decided.lexicon.script, "".join(piece.part for piece in pieces)
    drawn = sorted(pieces, key=lambda piece: piece.place)
    alone = [decisions[piece.glyph] for piece in drawn]
    one_by_one = "".join(decision.text for decision in alone).replace(NO_TEXT, "")
    confidence = min(piece.confidence for piece in pieces)
    is_kept = all(decision.reason is Reason.KEPT for decision in alone)
    if not is_kept or any(decided.is_recovered(piece.glyph) for piece in pieces):
        text = decided.lexicon.text(labels)
    elif script.to_text:
        text = script.spelt_as(script.text(labels), one_by_one)
        has_marks = any(map(is_combining, unicodedata.normalize("NFKD", one_by_one)))
        if len(pieces) == 1 or not has_marks or text == unicodedata.normalize("NFC", one_by_one):
            return None  # the map is true, and nothing is drawn out of its typed order
    else:  # the map is true, and only a vowel point can be out of its place
        texts = [decisions[piece.glyph].text for piece in pieces]
        if not any(map(is_combining, texts)):
            return None
        text = "".join(texts)
    is_as_sure = confidence >= min(alone[0].confidence, DOUBTFUL)
    if len(pieces) == 1 and one_by_one in (labels, text) and is_as_sure:
        return None
    return Syllable(tuple(piece.place for piece in drawn), text, confidence)


def _syllable_starts(parts: Sequence[str], script: Script) -> list[int]:
    """A syllable ends where the text on each side does not depend on the other side."""
    starts = [0]
    for at in range(1, len(parts)):
        before, after = "".join(parts[starts[-1] : at]), "".join(parts[at : at + _REACH])
        if before and parts[at] and _stand_apart(before, after, script):
            starts.append(at)
    return starts


@lru_cache(maxsize=1 << 14)
def _stand_apart(before: str, after: str, script: Script) -> bool:
    rest = script.text(after)
    return not is_combining(rest) and script.text(before) + rest == script.text(before + after)
