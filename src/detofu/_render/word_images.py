"""Pictures of words, composed from their glyphs' drawings."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from detofu._pdf.handles import FontUse
from detofu._render import glyph_cells
from detofu._values import Drawings, Floats
from detofu._values.words import GlyphWord, Ink, WordImage

HEIGHT = 40
INK_SPREAD = 5.2  # the standard deviation of the height of a font's ink, in pixels
NASTALIQ_ZOOM = 1.2  # its ink spreads far up and down, which would leave its dots too small
_FINE = 3  # words are composed at this many times their final size
_MARGIN = 6  # pixels on either side
_WIDEST = 1200
_LEAST_SPREAD = 0.06  # ems; this limits how much a font of dashes is enlarged


def draw_inks(fonts: Iterable[FontUse], measured: Drawings) -> dict[int, Ink]:
    """The cropped pixels of each inked glyph. A Type 3 glyph takes its box from `measured`."""
    inks, is_measured = {}, measured.inked
    for font in fonts:
        drawn = glyph_cells.inks(
            font.drawable_copy, font.drawable_codes, scale=1 / font.em, mirrored=font.mirrored
        )
        for ink, glyph in zip(drawn, font.glyphs.tolist(), strict=True):
            if ink:
                pixels, box = ink
                if font.info.type3 and is_measured[glyph]:
                    box = measured.geometry[glyph, :4].tolist()
                inks[glyph] = Ink(pixels, *box)
    return inks


class Composer:
    """Draws words at the size and height at which the reader expects them.

    Fonts differ widely in how much of the em they fill, and some have no em. So each is measured
    by the mean and the spread of the height of its ink, over some typical words. One typeface may
    be split over dozens of fonts, so the fonts of a word are measured together.
    """

    def __init__(self, inks: dict[int, Ink], font_of: list[int], typical: list[GlyphWord]) -> None:
        self._inks, self._font_of = inks, font_of
        self._moments = {glyph: _moments(ink) for glyph, ink in inks.items()}
        self._resized: dict[tuple[int, int, int], NDArray[np.uint8]] = {}
        self._sums: dict[int, Floats] = {}  # by font
        for word in typical:
            sums = self._placed_moments(word)
            for font in self._fonts(word):
                self._sums[font] = self._sums.get(font, 0) + sums
        self._framings: dict[frozenset[int], tuple[float, float]] = {}

    def image(self, word: GlyphWord, zoom: float = 1) -> WordImage:
        em, middle = self._framing(word)
        em *= zoom
        inks = [self._inks[glyph] for glyph in word.glyphs]
        placed = list(zip(inks, word.origins, word.scales, strict=True))
        lefts = [(at.real + ink.left * scale.real) * em for ink, at, scale in placed]
        rights = [(at.real + ink.right * scale.real) * em for ink, at, scale in placed]
        start = min(lefts) - _MARGIN
        extents = [(left - start, right - start) for left, right in zip(lefts, rights, strict=True)]
        width = min(math.ceil((max(rights) - start + _MARGIN) / 4) * 4, _WIDEST)

        canvas = np.zeros((HEIGHT * _FINE, width * _FINE), np.uint8)
        for glyph, (ink, at, scale), (left, right) in zip(
            word.glyphs, placed, extents, strict=True
        ):
            top = HEIGHT / 2 - (at.imag + ink.top * scale.imag - middle) * em
            size = min(right - left, _WIDEST), (ink.top - ink.bottom) * scale.imag * em
            _stamp(canvas, self._at_size(glyph, *size), round(left * _FINE), round(top * _FINE))
        return WordImage(np.asarray(Image.fromarray(canvas).reduce(_FINE)), extents)

    def _at_size(self, glyph: int, width: float, height: float) -> NDArray[np.uint8]:
        key = glyph, max(1, round(width * _FINE)), max(1, round(height * _FINE))
        if key not in self._resized:
            drawing = Image.fromarray(self._inks[glyph].pixels)
            self._resized[key] = np.asarray(drawing.resize(key[1:], Image.Resampling.BILINEAR))
        return self._resized[key]

    def _framing(self, word: GlyphWord) -> tuple[float, float]:
        fonts = self._fonts(word)
        if fonts.isdisjoint(self._sums):
            return _framing(self._placed_moments(word))
        if fonts not in self._framings:
            sums = [self._sums[font] for font in sorted(fonts & self._sums.keys())]
            self._framings[fonts] = _framing(np.sum(sums, axis=0))
        return self._framings[fonts]

    def _fonts(self, word: GlyphWord) -> frozenset[int]:
        return frozenset(self._font_of[glyph] for glyph in word.glyphs)

    def _placed_moments(self, word: GlyphWord) -> Floats:
        """The word's ink: its mass, and the first and second moments of its height."""
        total = first = second = 0.0
        for glyph, at, scale in zip(word.glyphs, word.origins, word.scales, strict=True):
            mass, mean, spread = self._moments[glyph]
            mass, mean = mass * scale.real * scale.imag + 1e-9, at.imag + mean * scale.imag
            total, first = total + mass, first + mass * mean
            second += mass * (mean**2 + (spread * scale.imag) ** 2)
        return np.array([total, first, second])


def _moments(ink: Ink) -> tuple[float, float, float]:
    """How much ink there is, and the mean and the standard deviation of its height."""
    rows = ink.pixels.sum(axis=1, dtype=float)
    heights = ink.top - (np.arange(len(rows)) + 0.5) / len(rows) * (ink.top - ink.bottom)
    mass = rows.sum()
    mean = heights @ rows / mass
    return mass, mean, math.sqrt((heights - mean) ** 2 @ rows / mass)


def _framing(moments: Floats) -> tuple[float, float]:
    """The scale in pixels per em, and the height in ems that goes on the picture's middle row."""
    _, middle, square = (moments / moments[0]).tolist()
    return INK_SPREAD / math.sqrt(max(square - middle**2, _LEAST_SPREAD**2)), middle


def _stamp(canvas: NDArray[np.uint8], pixels: NDArray[np.uint8], left: int, top: int) -> None:
    pixels = pixels[max(0, -top) :]
    area = canvas[max(0, top) :, left:][: pixels.shape[0], : pixels.shape[1]]
    np.maximum(area, pixels[: area.shape[0], : area.shape[1]], out=area)
