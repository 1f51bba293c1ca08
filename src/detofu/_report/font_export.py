"""Rebuild a font as an OpenType file that has the recovered characters as its cmap."""

import io
import re

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.svgLib.path import parse_path

from detofu._decide.decided_fonts import DecidedFont
from detofu._render.outlines import UNITS
from detofu.values import UNREAD

NO_FONT_TO_WRITE = "there is no embedded font to write"
_ASCENT, _DESCENT = 880, 120
_LARGEST_ADVANCE = 32_000  # OpenType stores an advance in 16 bits


def file_stem(number: int, font: DecidedFont) -> str:
    """A safe, unique file name for a font. The number also avoids reserved names like CON."""
    return f"{number:02}-{_plain_name(font)}"


def _plain_name(font: DecidedFont) -> str:
    return re.sub(r"[^A-Za-z0-9_+-]+", "_", font.name).strip("_")[:60] or "font"


def opentype(font: DecidedFont) -> bytes:
    """Build the font from its outlines, which works for every kind of PDF font."""
    drawn = {".notdef": ("", 0)}
    cmap: dict[int, str] = {}
    for glyph in sorted(font.glyphs.values(), key=lambda glyph: -glyph.count):
        name = f"code{glyph.code:04X}"
        drawn[name] = glyph.outline, min(round(glyph.use.advance * UNITS), _LARGEST_ADVANCE)
        if len(glyph.text) == 1 and glyph.text != UNREAD:
            cmap.setdefault(ord(glyph.text), name)
    drawn = dict(sorted(drawn.items()))
    programs = {}
    for name, (outline, advance) in drawn.items():
        pen = T2CharStringPen(advance, None)
        parse_path(outline, pen)
        programs[name] = pen.getCharString()

    builder, family = FontBuilder(UNITS, isTTF=False), _plain_name(font)
    builder.setupGlyphOrder(list(drawn))
    builder.setupCharacterMap(cmap)
    builder.setupCFF(family, {"FullName": family}, programs, {})
    bearings = {name: (program.calcBounds(None) or (0,))[0] for name, program in programs.items()}
    builder.setupHorizontalMetrics(
        {n: (advance, round(bearings[n])) for n, (_, advance) in drawn.items()}
    )
    builder.setupHorizontalHeader(ascent=_ASCENT, descent=-_DESCENT)
    builder.setupNameTable({"familyName": family, "styleName": "Regular", "psName": family})
    builder.setupOS2(sTypoAscender=_ASCENT, usWinAscent=_ASCENT, usWinDescent=_DESCENT)
    builder.setupPost()
    file = io.BytesIO()
    builder.save(file)
    return file.getvalue()
