"""Evidence that a font has only one glyph for a character in each form and width.

Glyphs that compete for a character exchange their odds for it, as in belief propagation. The glyph
that has a good alternative gives the character up.
"""

import math
from collections import Counter, defaultdict

from detofu._decide.glyphs.candidates import Candidate, plain_traits
from detofu._values import FontInfo, GlyphUse
from detofu.values import UNREAD

_Slot = tuple[int, str, str]  # a font, a text and its form

_PASSES = 3
_NEGLIGIBLE, _CERTAIN = 1e-3, 1e12  # odds
_SAME_WIDTH, _ANOTHER_WIDTH = 0.004, 0.3  # ems between two advances
_OVALS_AND_BARS = frozenset("O0Il1")


class Duplicates:
    def __init__(
        self,
        fonts: list[FontInfo],
        glyphs: list[GlyphUse],
        candidates: dict[int, list[Candidate]],
        weight: float,
    ) -> None:
        """`candidates` has every glyph. A settled one has a single candidate."""
        self._glyphs, self._second = glyphs, math.exp(-weight)
        # A font that gathers bitmaps of several sizes has each character several times.
        self._slots = {
            glyph: [self._slot(glyph, candidate) for candidate in own]
            for glyph, own in candidates.items()
            if not fonts[glyphs[glyph].font].mixed_bitmaps
        }
        plain = plain_traits(candidates, _letter_or_digit)
        taken = Counter((glyphs[n].font, text, glyphs[n].advance) for n, text in plain.items())
        self._repeating = {font for (font, *_), count in taken.items() if count > 1}

    def penalties(self, shares: dict[int, list[float]]) -> dict[int, list[float]]:
        """Penalise the candidates that other glyphs want too. A glyph without shares is settled."""
        wanted: dict[_Slot, dict[int, float]] = defaultdict(dict)
        for glyph, slots in self._slots.items():
            for slot, odds in zip(slots, _odds(shares.get(glyph, [1])), strict=True):
                if odds > _NEGLIGIBLE:
                    wanted[slot][glyph] = odds
        rivals = [
            glyph
            for glyph, slots in self._slots.items()
            if len(slots) > 1 and any(wanted.get(slot, {}).keys() - {glyph} for slot in slots)
        ]
        factors = {}
        for _ in range(_PASSES):
            for glyph in rivals:
                slots = self._slots[glyph]
                own = factors[glyph] = [
                    self._availability(slot, glyph, wanted[slot]) for slot in slots
                ]
                weighed = [share * factor for share, factor in zip(shares[glyph], own, strict=True)]
                for slot, odds, factor in zip(slots, _odds(weighed), own, strict=True):
                    wanted[slot][glyph] = odds / factor
        return {glyph: [math.log(factor) for factor in own] for glyph, own in factors.items()}

    def _availability(self, slot: _Slot, glyph: int, wanted: dict[int, float]) -> float:
        """The factor by which competing glyphs make this reading less likely."""
        font, text, _ = slot
        advance = self._glyphs[glyph].advance
        alike = same = 0.0
        for other, odds in wanted.items():
            if other != glyph and text != UNREAD:
                difference = abs(self._glyphs[other].advance - advance)
                alike += odds if difference < _ANOTHER_WIDTH else 0
                same += odds if difference < _SAME_WIDTH else 0
        # Fonts often repeat punctuation and kana for vertical text, but seldom letters or digits.
        strict = text.isascii() and text.isalnum() and font not in self._repeating
        second = self._second
        return (1 + second * (alike - same) + second ** (2 if strict else 1) * same) / (1 + alike)

    def _slot(self, glyph: int, candidate: Candidate) -> _Slot:
        return self._glyphs[glyph].font, candidate.text, candidate.form


def _odds(shares: list[float]) -> list[float]:
    total = sum(shares) or 1
    return [share / max(total - share, total / _CERTAIN) for share in shares]


def _letter_or_digit(candidate: Candidate) -> str | None:
    """The candidate's text, if it is an ASCII letter or digit that has no look-alike."""
    text = candidate.text
    distinct = text.isascii() and text.isalnum() and text not in _OVALS_AND_BARS
    return text if distinct and not candidate.form else None
