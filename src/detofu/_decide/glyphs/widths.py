"""Spell a recognised glyph at the width that it is set at."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from detofu._scripts.properties import is_full_width, is_half_width

_FULL = {chr(point - 0xFEE0): chr(point) for point in range(0xFF01, 0xFF5F)}
_FULL |= dict(zip(" ¢£¬¯¦¥₩", "\u3000￠￡￢￣￤￥￦", strict=True))
_HALF = {unicodedata.normalize("NFKC", chr(point)): chr(point) for point in range(0xFF61, 0xFF9E)}
_VOICING_MARKS, _WIDEST_HALF_MARK = {"゛": "ﾞ", "゜": "ﾟ"}, 0.4  # ems, in a proportional font
_HALF |= _VOICING_MARKS


class Pitch(NamedTuple):
    """How a font's glyphs are spaced."""

    square: bool  # an advance of one em means full width, and is not just a wide W
    half_kana: bool  # an advance of half an em means half width, and is not just a narrow ト

    @classmethod
    def of(cls, glyphs: Iterable[tuple[str, float]], document_is_cjk: bool) -> "Pitch":
        inked = [(text, advance) for text, advance in glyphs if text.strip()]
        square = any(is_cjk(text) for text, _ in inked) or (
            document_is_cjk and all(_is_on_the_grid(advance) for _, advance in inked)
        )
        kana = [advance for text, advance in inked if "ァ" <= text <= "ヶ"]
        fixed = all(_is_on_the_grid(advance) for advance in kana)
        return cls(square, fixed and any(is_half_width(advance) for advance in kana))

    def spell(self, text: str, advance: float) -> str:
        if self.square and is_full_width(advance):
            return _FULL.get(text, text)
        if text in _VOICING_MARKS and advance < _WIDEST_HALF_MARK:
            return _HALF[text]
        if self.half_kana and is_half_width(advance):
            return _HALF.get(text, text)
        return text


def is_cjk(text: str) -> bool:
    return text.isalpha() and unicodedata.east_asian_width(text[0]) == "W"


def _is_on_the_grid(advance: float) -> bool:
    return is_full_width(advance) or is_half_width(advance)
