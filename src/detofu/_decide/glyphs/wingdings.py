"""Check boxes and ticks in Wingdings, whose codes other readers give as letters or private use."""

import re

from detofu._values import Decision, FontInfo, GlyphUse, MappingSource
from detofu.values import Reason

_NAME = re.compile(r"(?i)wingdings\W?(\d?)")
# By the number in the font's name, and then by the code in its built-in encoding.
_SIGNS = {
    "": {0x6F: "☐", 0x70: "☐", 0xA8: "☐", 0xFE: "☑", 0x78: "☒", 0xFD: "☒"}
    | {0x71: "❑", 0x72: "❒", 0xFB: "✗", 0xFC: "✓"},
    "2": {0xA3: "☐", 0x52: "☑", 0x51: "☒", 0x53: "☒", 0x54: "☒", 0x4F: "✗", 0x50: "✓"},
}
_SYMBOL_AREA = range(0xF000, 0xF100)  # where a symbol font's cmap has them (ISO 32000-1, 9.6.6.4)
_CONFIDENCE = 0.99


def decide(fonts: list[FontInfo], glyphs: list[GlyphUse]) -> dict[int, Decision]:
    names = (_NAME.search(font.name) for font in fonts)
    signs = [_SIGNS.get(name[1]) if name else None for name in names]
    return {
        number: Decision(text, _CONFIDENCE, Reason.FONT)
        for number, glyph in enumerate(glyphs)
        if (own := signs[glyph.font])
        and (text := own.get(_built_in_code(glyph, fonts[glyph.font])))
    }


def _built_in_code(glyph: GlyphUse, font: FontInfo) -> int:
    """Or -1. An embedded subset may have codes of its own, and then only its claim tells."""
    claim, is_simple = glyph.given, len(glyph.code) == 1
    is_mapped = claim is not None and claim.source is MappingSource.MAP
    if is_simple and not font.embedded and not is_mapped:
        return glyph.code[0]
    if claim is None or len(claim.text) != 1 or not (is_simple or is_mapped):
        return -1
    point = ord(claim.text)
    return point - _SYMBOL_AREA.start if point in _SYMBOL_AREA else point
