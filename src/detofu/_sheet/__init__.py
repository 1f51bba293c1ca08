"""A sheet of fonts' glyphs, each labelled with its code, its text and its confidence."""

import io
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from detofu._io.messages import counted, printable
from detofu._read_fonts import ReadFont, ReadGlyph
from detofu.values import DOUBTFUL, UNREAD

_LABEL_FONT = Path(__file__).with_name("unifont.otf")  # has every script, and is crisp at 16 pixels
_LINE, _PICTURE, _MARGIN = 18, 84, 12
_CELL_WIDTH, _CELL_HEIGHT, _HEADING = 96, 132, 40
_FEWEST_COLUMNS = 12
_INK, _FAINT, _RULE, _DOUBT, _LOST = "#111111", "#666666", "#dddddd", "#ffe3a3", "#ffc4bd"


def sheet(fonts: Sequence[ReadFont]) -> bytes:
    """As a PNG file."""
    total = sum(len(font.glyphs) for font in fonts)
    columns = max(_FEWEST_COLUMNS, round(total**0.5 / 1.5))
    heights = [_HEADING + -(-len(font.glyphs) // columns) * _CELL_HEIGHT for font in fonts]
    size = columns * _CELL_WIDTH + 2 * _MARGIN, sum(heights) + _MARGIN
    paper = Image.new("RGB", size, "white")
    pen, top = ImageDraw.Draw(paper), 0
    pen.font = ImageFont.truetype(_LABEL_FONT, 16, layout_engine=ImageFont.Layout.BASIC)
    for font, height in zip(fonts, heights, strict=True):
        pen.text((_MARGIN, top + 16), printable(_heading(font)), _INK)
        glyphs = list(font.glyphs.values())
        pictures = font.images(glyphs, _PICTURE)
        for index, (glyph, picture) in enumerate(zip(glyphs, pictures, strict=True)):
            row, column = divmod(index, columns)
            corner = _MARGIN + column * _CELL_WIDTH, top + _HEADING + row * _CELL_HEIGHT
            _cell(pen, corner, glyph, picture)
        top += height
    file = io.BytesIO()
    paper.save(file, "PNG")
    return file.getvalue()


def _heading(font: ReadFont) -> str:
    heading = f"{font.name}: {font.status}, {counted(len(font.glyphs), 'glyph')}"
    if font.uncertain:
        heading += f", {len(font.uncertain)} doubtful (yellow) or unread (red)"
    return heading


def _cell(
    pen: ImageDraw.ImageDraw, corner: tuple[int, int], glyph: ReadGlyph, picture: Image.Image
) -> None:
    x, y = corner
    mark = _LOST if glyph.text == UNREAD else _DOUBT if glyph.confidence < DOUBTFUL else None
    pen.rectangle((x, y, x + _CELL_WIDTH, y + _CELL_HEIGHT), mark, _RULE)
    pen.bitmap((x + (_CELL_WIDTH - _PICTURE) // 2, y + 4), picture.point(range(255, -1, -1)), _INK)
    label = "space" if glyph.text.isspace() else printable(glyph.text)[:10] or "nothing"
    base = y + _PICTURE + 6
    pen.text((x + _CELL_WIDTH // 2, base), label, _INK, anchor="ma")
    pen.text((x + 4, base + _LINE + 2), f"{glyph.code:04X}", _FAINT)
    percent = f"{int(glyph.confidence * 100 + 1e-6)}%"
    pen.text((x + _CELL_WIDTH - 3, base + _LINE + 2), percent, _FAINT, anchor="ra")
