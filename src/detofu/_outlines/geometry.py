"""Array helpers for boxes and for groups of rows. A box is left, bottom, right and top."""

import numpy as np

from detofu._values import Bools, Floats, Ints, Points

RIGHT, UP, LEFT, DOWN = 1 + 0j, 1j, -1 + 0j, -1j

# The Bernstein weights that give a cubic Bézier curve's start, middle and end.
_ALONG_A_CURVE = np.array([[8, 0, 0, 0], [1, 3, 3, 1], [0, 0, 0, 8]]) / 8


def bounds(segments: Points) -> Floats:
    start, middle, end = _ALONG_A_CURVE @ segments.T
    corners = [
        side(side(part(start), part(middle)), part(end))
        for side in (np.minimum, np.maximum)
        for part in (np.real, np.imag)
    ]
    return np.column_stack(corners)


def united(boxes: Floats, firsts: Ints) -> Floats:
    """The bounding box of each group of consecutive boxes. `firsts` are where groups begin."""
    lows, highs = boxes[:, :2], boxes[:, 2:]
    return np.hstack([np.minimum.reduceat(lows, firsts), np.maximum.reduceat(highs, firsts)])


def sides(boxes: Floats) -> Floats:
    return boxes[:, 2:] - boxes[:, :2]


def middles(boxes: Floats) -> Points:
    return boxes @ np.array([RIGHT, UP, RIGHT, UP]) / 2


def overlaps(boxes: Floats, others: Floats) -> Floats:
    """The horizontal and vertical overlap of each pair of boxes. A gap is negative."""
    return np.minimum(boxes[:, 2:], others[:, 2:]) - np.maximum(boxes[:, :2], others[:, :2])


def quantiles(values: Floats, groups: Ints, count: int, share: float = 0.5) -> Floats:
    """A quantile of each group's values, ignoring NaN. A group without values gives NaN."""
    known = ~np.isnan(values)
    values, groups = values[known], groups[known]
    sizes = np.bincount(groups, minlength=count)
    ranked = np.append(values[np.lexsort((values, groups))], np.nan)
    places = np.cumsum(sizes) - sizes + np.round((sizes - 1) * share).astype(int)
    return ranked[np.where(sizes > 0, places, -1)]


def means(values: Floats | Bools, groups: Ints, count: int = 0) -> Floats:
    return np.bincount(groups, values, count) / np.bincount(groups, minlength=count).clip(min=1)


def nearest_flagged(flags: Bools) -> tuple[Ints, Ints]:
    """For each row, the nearest flagged row at or before it, and the nearest at or after it.

    Where one side has no flagged row, the other side's is given for both.
    """
    rows = np.flatnonzero(flags)
    after = np.searchsorted(rows, np.arange(len(flags))).clip(max=len(rows) - 1)
    before = (np.cumsum(flags) - 1).clip(min=0)
    return rows[before], rows[after]
