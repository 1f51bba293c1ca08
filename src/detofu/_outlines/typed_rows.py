"""Tell a row of dots or dashes that was typed from a dotted rule."""

import numpy as np

from detofu._outlines.geometry import sides
from detofu._outlines.letters import UnscaledPrediction
from detofu._outlines.places import Places
from detofu._values import Bools, Floats

_FEWEST_KNOWN, _FEWEST_UNKNOWN = 5, 20  # marks in a row
_SOON = 3  # places
# In ems.
_THICKNESSES, _PITCHES = (0.03, 0.25), (0.2, 1.3)
_HYPHEN, _UNDERSCORE, _STOP = (
    UnscaledPrediction("-", bottom=0.25),
    UnscaledPrediction("_", bottom=-0.15),
    UnscaledPrediction("."),
)


def typed_rows(places: Places, ems: Floats, is_text: Bools) -> Bools:
    """The text has that very mark, or else the row is drawn as one of the text's lines.

    A mark of the second kind has no letter near it, so it is given the size of the line before.
    """
    widths, heights = sides(places.boxes).T
    rows = np.cumsum(np.r_[False, (np.diff(places.shapes) != 0) | (np.diff(places.runs) != 0)])
    counts, firsts = np.bincount(rows), np.flatnonzero(np.diff(rows, prepend=-1))
    is_long = counts[rows] >= _FEWEST_KNOWN
    known = places.shapes[is_text & ~is_long & (heights < _THICKNESSES[1] * ems)]
    found = is_long & np.isin(places.shapes, known)

    for first, end in np.c_[firsts, firsts + counts][counts >= _FEWEST_UNKNOWN].tolist():
        if not first or found[first] or is_text[first]:
            continue
        em, width, height = ems[first - 1], widths[first], heights[first]
        pitch = places.boxes[first + 1, 0] - places.boxes[first, 0]
        fits = _THICKNESSES[0] < height / em < _THICKNESSES[1]
        fits &= _PITCHES[0] < pitch / em < _PITCHES[1]
        same_ink = (places.colours[first] == places.colours[first - 1]).all()
        if fits and same_ink and is_text[first - 1] and is_text[end : end + _SOON].any():
            shape = places.distinct[places.shapes[first]]
            dash = _HYPHEN if pitch > width + height / 2 else _UNDERSCORE
            shape.run_em, shape.glance = float(em), dash if width > 2 * height else _STOP
            found[first:end] = True
    return is_long & np.isin(places.shapes, places.shapes[found])
