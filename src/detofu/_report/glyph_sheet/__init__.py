"""Sheets of glyphs as PNG files, each glyph labelled with its code, its text and its confidence."""

import io
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from detofu._decide.decided_fonts import DecidedFont, DecidedGlyph
from detofu._io.messages import counted, printable
from detofu.values import DOUBTFUL, UNREAD

_LABEL_FONT = Path(__file__).with_name("unifont.otf")  # GNU Unifont covers every script
_LINE, _PICTURE, _MARGIN = 18, 84, 12
_CELL_WIDTH, _CELL_HEIGHT, _HEADING = 96, 132, 40
_FEWEST_COLUMNS = 12
_LARGE_PICTURE, _CAPTION_LINES = 512, 5
_INK, _FAINT, _RULE, _DOUBTFUL_FILL, _UNREAD_FILL = (
    "#111111",
    "#666666",
    "#dddddd",
    "#ffe3a3",
    "#ffc4bd",
)


def sheet(fonts: Sequence[DecidedFont]) -> bytes:
    total = sum(len(font.glyphs) for font in fonts)
    columns = max(_FEWEST_COLUMNS, round(total**0.5 / 1.5))
    heights = [_HEADING + -(-len(font.glyphs) // columns) * _CELL_HEIGHT for font in fonts]
    size = columns * _CELL_WIDTH + 2 * _MARGIN, sum(heights) + _MARGIN
    canvas = Image.new("RGB", size, "white")
    pen, top = _pen(canvas), 0
    for font, height in zip(fonts, heights, strict=True):
        pen.text((_MARGIN, top + 16), printable(_heading(font)), _INK)
        glyphs = list(font.glyphs.values())
        pictures = font.images(glyphs, _PICTURE)
        for index, (glyph, picture) in enumerate(zip(glyphs, pictures, strict=True)):
            row, column = divmod(index, columns)
            corner = _MARGIN + column * _CELL_WIDTH, top + _HEADING + row * _CELL_HEIGHT
            _cell(pen, corner, glyph, picture)
        top += height
    return _png(canvas)


def close_up(glyphs: Sequence[DecidedGlyph]) -> bytes:
    """Draw glyphs large, with captions. One code gives several glyphs if several fonts use it."""
    columns = math.ceil(len(glyphs) ** 0.5)
    width, height = _LARGE_PICTURE, _LARGE_PICTURE + _CAPTION_LINES * _LINE + _MARGIN
    canvas = Image.new("RGB", (columns * width, math.ceil(len(glyphs) / columns) * height), "white")
    pen = _pen(canvas)
    for index, glyph in enumerate(glyphs):
        row, column = divmod(index, columns)
        x, y = column * width, row * height
        pen.rectangle((x, y, x + width, y + height), _background(glyph), _RULE)
        [picture] = glyph.font.images([glyph], _LARGE_PICTURE)
        pen.bitmap((x, y), ImageOps.invert(picture), _INK)
        for place, line in enumerate(_caption(glyph)):
            pen.text((x + _MARGIN, y + _LARGE_PICTURE + place * _LINE), printable(line), _INK)
    return _png(canvas)


def _caption(glyph: DecidedGlyph) -> Iterator[str]:
    points = " ".join(f"U+{ord(char):04X}" for char in glyph.text)
    yield f"{_label(glyph.text)}  {points}  {_percent(glyph.confidence)} ({glyph.reason})"
    yield f"code 0x{glyph.code:04X}, in {counted(glyph.count, 'place')}"
    yield glyph.font.name
    if glyph.runners_up:
        yield "or " + ", ".join(f"{_label(text)} {_percent(p)}" for text, p in glyph.runners_up)
    if glyph.given not in (None, glyph.text):
        yield f"given as {glyph.given}"


def _pen(canvas: Image.Image) -> ImageDraw.ImageDraw:
    pen = ImageDraw.Draw(canvas)
    pen.font = ImageFont.truetype(_LABEL_FONT, 16, layout_engine=ImageFont.Layout.BASIC)
    return pen


def _png(canvas: Image.Image) -> bytes:
    file = io.BytesIO()
    canvas.save(file, "PNG")
    return file.getvalue()


def _heading(font: DecidedFont) -> str:
    heading = f"{font.name}: {font.status}, {counted(len(font.glyphs), 'glyph')}"
    if font.uncertain:
        heading += f", {len(font.uncertain)} doubtful (yellow) or unread (red)"
    return heading


def _cell(
    pen: ImageDraw.ImageDraw, corner: tuple[int, int], glyph: DecidedGlyph, picture: Image.Image
) -> None:
    x, y = corner
    pen.rectangle((x, y, x + _CELL_WIDTH, y + _CELL_HEIGHT), _background(glyph), _RULE)
    pen.bitmap((x + (_CELL_WIDTH - _PICTURE) // 2, y + 4), ImageOps.invert(picture), _INK)
    base = y + _PICTURE + 6
    pen.text((x + _CELL_WIDTH // 2, base), _label(glyph.text), _INK, anchor="ma")
    pen.text((x + 4, base + _LINE + 2), f"0x{glyph.code:04X}", _FAINT)
    percent = _percent(glyph.confidence)
    pen.text((x + _CELL_WIDTH - 3, base + _LINE + 2), percent, _FAINT, anchor="ra")


def _background(glyph: DecidedGlyph) -> str | None:
    return (
        _UNREAD_FILL
        if glyph.text == UNREAD
        else _DOUBTFUL_FILL
        if glyph.confidence < DOUBTFUL
        else None
    )


def _label(text: str) -> str:
    return "space" if text.isspace() else printable(text)[:10] or "nothing"


def _percent(share: float) -> str:
    return f"{int(share * 100 + 1e-6)}%"
