"""A font has one glyph for a character in each form and width."""

import math
from collections import Counter

from detofu._decide.candidates import Candidate
from detofu._scripts import is_full_width
from detofu._values import FontFacts, GlyphUse

_Slot = tuple[object, ...]


class Slots:
    """How far each character of each font is taken by the glyphs that may be it."""

    def __init__(self, fonts: list[FontFacts], glyphs: list[GlyphUse], weight: float) -> None:
        self._fonts, self._glyphs = fonts, glyphs
        self._deterrent = math.expm1(-weight)
        self._taken: Counter[_Slot] = Counter()
        self._held: dict[int, dict[_Slot, float]] = {}

    def hold(self, glyph: int, candidates: list[Candidate], shares: list[float]) -> None:
        slots = (self._slot(glyph, candidate) for candidate in candidates)
        self._held[glyph] = dict(zip(slots, shares, strict=True))
        self._taken.update(self._held[glyph])

    def release(self, glyph: int) -> None:
        self._taken.subtract(self._held.pop(glyph))

    def objections(self, glyph: int, candidates: list[Candidate]) -> list[float]:
        """For a glyph that holds nothing."""
        taken = (self._taken[self._slot(glyph, candidate)] for candidate in candidates)
        return [math.log1p(self._deterrent * min(share, 1)) for share in taken]

    def _slot(self, glyph: int, candidate: Candidate) -> _Slot:
        use = self._glyphs[glyph]
        if self._fonts[use.font].mixed_bitmaps:  # it has a character once for each size
            return glyph, candidate.text, candidate.form
        return use.font, candidate.text, candidate.form, is_full_width(use.advance)
