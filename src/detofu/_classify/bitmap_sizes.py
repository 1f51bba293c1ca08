"""Find the size and baseline of bitmaps that were gathered from several fonts without either."""

from collections import defaultdict

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from detofu._values import Floats, Ints, PageMarks

_NEIGHBOURS = 7  # on either side
_BEARING = 0.035  # ems of room beside a letter


def measured(boxes: Floats, rises: Floats, rulers: Ints, scales: Floats) -> Floats:
    """Geometry as an ordinary font has it. The rulers are the rows whose scales are known.

    Such a font lists its glyphs as they first came up, so those close together are of one size.
    """
    nearest = np.searchsorted(rulers, range(len(boxes))).clip(max=len(rulers) - 1)
    local = _running_median(scales)[nearest]
    width, height = (boxes[:, 2:4] - boxes[:, :2]).T * local
    left, bottom = np.full(len(boxes), _BEARING), rises * local
    return np.column_stack([left, bottom, left + width, bottom + height, width + 2 * _BEARING])


def rises(glyphs: Ints, bottoms: Floats, pages: list[PageMarks]) -> Floats:
    """How far each glyph's ink begins above that of the marks around it, which mostly sit."""
    found = defaultdict(list)
    for page in pages:
        if len(rows := np.flatnonzero(np.isin(page.glyphs, glyphs))):
            shown, across = page.glyphs[rows], page.across[rows]
            levels = (page.origins[rows] * across.conj()).real / (np.abs(across) ** 2).clip(1e-9)
            levels += bottoms[shown]
            for glyph, rise in zip(shown.tolist(), levels - _running_median(levels), strict=True):
                found[glyph].append(rise)
    return np.array([np.median(found[glyph] or [0]) for glyph in glyphs.tolist()])


def _running_median(values: Floats) -> Floats:
    padded = np.pad(values, _NEIGHBOURS, "symmetric")
    return np.median(sliding_window_view(padded, 2 * _NEIGHBOURS + 1), axis=1)
