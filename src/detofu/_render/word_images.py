"""Pictures of words, composed from their glyphs' drawings."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from detofu._pdf.handles import FontUse
from detofu._render import glyph_cells
from detofu._values import Drawings
from detofu._values.words import GlyphWord, Ink, WordImage

HEIGHT = 40
INK_SPREAD = 5.2  # the standard deviation of the height of a font's ink, in pixels
_FINE = 3  # words are composed at this many times their final size
_MARGIN = 6  # pixels on either side
_WIDEST = 1200
_LEAST_SPREAD = 0.06  # ems; this limits how much a font of dashes is enlarged


def draw_inks(fonts: Iterable[FontUse], measured: Drawings) -> dict[int, Ink]:
    """The cropped pixels of each inked glyph. A Type 3 glyph takes its box from `measured`."""
    inks, is_measured = {}, measured.inked
    for font in fonts:
        pages = glyph_cells.cells(
            font.drawable_copy, font.drawable_codes, scale=1 / font.em, mirrored=font.mirrored
        )
        for cell, glyph in zip(chain.from_iterable(pages), font.glyphs.tolist(), strict=True):
            rows, columns = np.flatnonzero(cell.any(axis=1)), np.flatnonzero(cell.any(axis=0))
            if len(rows):
                top, bottom, left, right = rows[0], rows[-1] + 1, columns[0], columns[-1] + 1
                x, y = glyph_cells.ORIGIN_X, glyph_cells.BASELINE
                box = np.array([left - x, y - bottom, right - x, y - top]) / glyph_cells.EM
                if font.info.type3 and is_measured[glyph]:
                    box = measured.geometry[glyph, :4]
                inks[glyph] = Ink(cell[top:bottom, left:right].copy(), *box.tolist())
    return inks


class Composer:
    """Draws words at the size and height at which the reader expects them.

    Fonts differ widely in how much of the em they fill, and some have no em. So each is measured
    by the mean and the spread of the height of its ink, over some typical words.
    """

    def __init__(self, inks: dict[int, Ink], font_of: list[int], typical: list[GlyphWord]) -> None:
        self._inks, self._font_of = inks, font_of
        self._moments = {glyph: _moments(ink) for glyph, ink in inks.items()}
        self._resized: dict[tuple[int, int, int], NDArray[np.uint8]] = {}
        self._sums: dict[int, list[tuple[float, float, float]]] = defaultdict(list)
        for word in typical:
            self._sums[self._main_font(word)] += self._placed_moments(word)
        self._framings = {font: _framing(sums) for font, sums in self._sums.items()}

    def image(self, word: GlyphWord) -> WordImage:
        em, middle = self._framings.get(self._main_font(word)) or _framing(
            self._placed_moments(word)
        )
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

    def _main_font(self, word: GlyphWord) -> int:
        return self._font_of[max(word.glyphs, key=lambda glyph: self._moments[glyph][0])]

    def _placed_moments(self, word: GlyphWord) -> list[tuple[float, float, float]]:
        moments = (self._moments[glyph] for glyph in word.glyphs)
        return [
            (mass * scale.real * scale.imag, at.imag + mean * scale.imag, spread * scale.imag)
            for (mass, mean, spread), at, scale in zip(
                moments, word.origins, word.scales, strict=True
            )
        ]


def _moments(ink: Ink) -> tuple[float, float, float]:
    """How much ink there is, and the mean and the standard deviation of its height."""
    rows = ink.pixels.sum(axis=1, dtype=float)
    heights = ink.top - (np.arange(len(rows)) + 0.5) / len(rows) * (ink.top - ink.bottom)
    mass = rows.sum()
    mean = heights @ rows / mass
    return mass, mean, math.sqrt((heights - mean) ** 2 @ rows / mass)


def _framing(moments: list[tuple[float, float, float]]) -> tuple[float, float]:
    """The scale in pixels per em, and the height in ems that goes on the picture's middle row."""
    masses, means, spreads = np.transpose(moments)
    masses = masses + 1e-9
    middle = np.average(means, weights=masses)
    spread = math.sqrt(np.average((means - middle) ** 2 + spreads**2, weights=masses))
    return INK_SPREAD / max(spread, _LEAST_SPREAD), float(middle)


def _stamp(canvas: NDArray[np.uint8], pixels: NDArray[np.uint8], left: int, top: int) -> None:
    pixels = pixels[max(0, -top) :]
    area = canvas[max(0, top) :, left:][: pixels.shape[0], : pixels.shape[1]]
    np.maximum(area, pixels[: area.shape[0], : area.shape[1]], out=area)
