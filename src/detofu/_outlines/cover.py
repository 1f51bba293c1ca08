"""Find the blots that the page already has text for, as after OCR or a repair."""

import numpy as np

from detofu._outlines.geometry import middles, sides
from detofu._values import Bools, Floats, PageMarks

# In ems of the text.
_BELOW, _ABOVE, _HALF_COLUMN = 0.25, 0.9, 0.5
_LIKE_SIZES = (0.3, 2.5)  # a watermark covers nothing

_PAIRS_AT_ONCE = 1 << 20
_AT_ONCE = 256


def covered(boxes: Floats, line_sizes: Floats, marks: PageMarks, inked: Bools) -> Bools:
    """`inked` has a row for each mark: a space keeps the place of an outline, but is not text."""
    found = np.zeros(len(boxes), bool)
    rows = np.flatnonzero(inked & (marks.forward != 0) & (marks.across != 0))
    origins, forward, advances = marks.origins[rows], marks.forward[rows], marks.advances[rows]
    ems = np.abs(marks.across[rows])
    lows = np.where(marks.vertical[rows], -_HALF_COLUMN, -_BELOW) * ems
    highs = np.where(marks.vertical[rows], _HALF_COLUMN, _ABOVE) * ems
    lengths, reaches = advances * np.abs(forward), ems + advances * np.abs(forward.imag)
    places, sizes = middles(boxes), sides(boxes).max(axis=1)
    by_level = np.argsort(places.imag)
    for these in np.array_split(by_level, len(boxes) // _AT_ONCE + 1) if len(rows) else []:
        lowest, highest = places.imag[these[[0, -1]]]
        near = np.flatnonzero(
            (origins.imag + reaches > lowest) & (origins.imag - reaches < highest)
        )
        for those in np.array_split(near, len(near) * len(these) // _PAIRS_AT_ONCE + 1):
            offsets = (places[these, None] - origins[those]) / np.sign(forward[those])
            inside = (offsets.real > 0) & (offsets.real < lengths[those])
            inside &= (offsets.imag > lows[those]) & (offsets.imag < highs[those])
            inside &= line_sizes[these, None] > _LIKE_SIZES[0] * ems[those]
            inside &= sizes[these, None] < _LIKE_SIZES[1] * ems[those]
            found[these] |= inside.any(axis=1)
    return found


def repeated(boxes: Floats) -> Bools:
    """The blots that only embolden the one before them, or are its shadow."""
    reach = sides(boxes[1:]).min(axis=1, keepdims=True) / 4
    return np.r_[False, (np.abs(np.diff(boxes, axis=0)) < reach).all(axis=1)]
