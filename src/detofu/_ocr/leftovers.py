"""Find the print that Tesseract's layout analysis passed over, so that it can be read too.

That analysis takes a narrow column of short figures for noise, and drops it without a sign.
"""

from dataclasses import astuple, replace
from statistics import median

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from ocrmypdf import BoundingBox, OcrElement
from PIL import Image

from detofu._values import Bools

_LEAST_CONTRAST = 80  # grey levels between ink and paper
_SAMPLE_STEP = 8  # pixels
_CELLS_PER_HEIGHT = 6  # the picture is judged on a grid, with so many cells to a word's height
# In cells.
_SHORTEST_RULE, _SMALLEST_PICTURE, _LOWEST_GLYPH = 18, 12, 4
_SHORTEST_LEVEL_RULE = 72  # the letters of a word touch on the grid, so this is longer than one
# What is left over may be a drawing, so a word needs this confidence. A figure that is lost does
# the most harm, and a bullet is often read as one letter.
_LEAST_FOR_A_FIGURE, _LEAST_FOR_A_WORD, _LEAST_FOR_A_LETTER = 0.3, 0.6, 0.85


def box_of(element: OcrElement) -> BoundingBox:
    assert element.bbox is not None  # Tesseract gives one for each line and word
    return element.bbox


def unread_print(image: Image.Image, lines: list[OcrElement]) -> Image.Image | None:
    """The picture without its known words, rules and photographs, or None if no glyph is left."""
    greys = np.asarray(image)
    paper = int(np.median(greys[::_SAMPLE_STEP, ::_SAMPLE_STEP]))
    boxes = [box_of(word) for line in lines for word in line.words]
    cell = max(round(median(box.height for box in boxes) / _CELLS_PER_HEIGHT), 1)
    ink = np.asarray(image.point(lambda grey: 255 * (grey < paper - _LEAST_CONTRAST)).reduce(cell))
    known = np.zeros(ink.shape, bool)
    for box in boxes:
        x, y, last_x, last_y = (int(side // cell) for side in astuple(box))
        known[y : last_y + 1, x : last_x + 1] = True
    left = (ink > 0) & ~_grown(known, 1)
    drawings = (
        _opened(left, _SHORTEST_RULE, 1)
        | _opened(left, 1, _SHORTEST_LEVEL_RULE)
        | _grown(_opened(left, _SMALLEST_PICTURE, _SMALLEST_PICTURE), _SMALLEST_PICTURE)
    )
    left &= ~_grown(drawings, 1)
    if not (glyphs := _opened(left, _LOWEST_GLYPH, 1)).any():
        return None
    kept = _grown(glyphs, _CELLS_PER_HEIGHT) & _grown(left, 1)
    kept = kept.repeat(cell, axis=0).repeat(cell, axis=1)[: image.height, : image.width]
    return Image.fromarray(np.where(kept, greys, np.uint8(paper)))


def with_leftovers(lines: list[OcrElement], leftovers: list[OcrElement]) -> list[OcrElement]:
    """Put each word that was left over after the line on its left, or else after the one above."""
    lines = list(lines)
    for line in leftovers:
        for word in line.words:
            if _is_text(word):
                lines.insert(_place_of(box_of(word), lines), replace(line, children=[word]))
    return lines


def _is_text(word: OcrElement) -> bool:
    confidence, letters = word.confidence or 0, sum(map(str.isalpha, word.text))
    if any(map(str.isdigit, word.text)):
        return confidence >= _LEAST_FOR_A_FIGURE
    return letters > 0 and confidence >= (_LEAST_FOR_A_WORD if letters > 1 else _LEAST_FOR_A_LETTER)


def _place_of(box: BoundingBox, lines: list[OcrElement]) -> int:
    middle = (box.top + box.bottom) / 2
    ends = {place: box_of(line.words[-1]) for place, line in enumerate(lines, 1)}
    beside = [n for n, end in ends.items() if end.top < middle < end.bottom and end.left < box.left]
    if beside:
        return max(beside, key=lambda place: ends[place].left)
    return max((place for place, end in ends.items() if end.bottom <= middle), default=0)


def _opened(mask: Bools, height: int, width: int) -> Bools:
    """The cells that lie in some wholly set rectangle of this size: a morphological opening."""
    for axis, size in enumerate((height, width)):
        if size > mask.shape[axis]:
            return np.zeros_like(mask)
        mask = np.asarray(sliding_window_view(mask, size, axis).all(axis=-1))
    return _swept(mask, height, width)


def _grown(mask: Bools, reach: int) -> Bools:
    return _swept(mask, 2 * reach + 1, 2 * reach + 1)[reach:-reach, reach:-reach]


def _swept(mask: Bools, height: int, width: int) -> Bools:
    """Each set cell becomes a rectangle with that cell as its corner, so the mask gets larger."""
    mask = np.pad(mask, [(height - 1,) * 2, (width - 1,) * 2])
    for axis, size in enumerate((height, width)):
        mask = np.asarray(sliding_window_view(mask, size, axis).any(axis=-1))
    return mask
