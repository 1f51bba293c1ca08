"""Spell a recognised glyph at the width that it is set at."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

_FULL = {chr(point - 0xFEE0): chr(point) for point in range(0xFF01, 0xFF5F)}
_FULL |= dict(zip(" ¢£¬¯¦¥₩", "\u3000￠￡￢￣￤￥￦", strict=True))
_HALF = {unicodedata.normalize("NFKC", chr(point)): chr(point) for point in range(0xFF61, 0xFF9E)}
_HALF |= {"゛": "ﾞ", "゜": "ﾟ"}


@dataclass(frozen=True)
class Pitch:
    """How a font's glyphs are spaced."""

    square: bool  # an advance of one em means full width, and is not just a wide W
    half_kana: bool  # an advance of half an em means half width, and is not just a narrow ト

    @classmethod
    def of(cls, glyphs: Iterable[tuple[str, float]], document_is_cjk: bool) -> "Pitch":
        inked = [(text, advance) for text, advance in glyphs if text.strip()]
        square = any(is_cjk(text) for text, _ in inked) or (
            document_is_cjk
            and all(_near(advance, 1) or _near(advance, 0.5) for _, advance in inked)
        )
        kana = [advance for text, advance in inked if "ァ" <= text <= "ヶ"]
        fixed = all(_near(advance, 1) or _near(advance, 0.5) for advance in kana)
        return cls(square, fixed and any(_near(advance, 0.5) for advance in kana))

    def spell(self, text: str, advance: float) -> str:
        if self.square and _near(advance, 1):
            return _FULL.get(text, text)
        if self.half_kana and _near(advance, 0.5):
            return _HALF.get(text, text)
        return text


def is_cjk(text: str) -> bool:
    return text.isalpha() and unicodedata.east_asian_width(text[0]) == "W"


def _near(advance: float, ems: float) -> bool:
    return abs(advance - ems) < 0.025
