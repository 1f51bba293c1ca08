"""Boxes, which are rows of left, bottom, right and top, and sums over groups of rows."""

import numpy as np

from detofu._values import Bools, Floats, Ints, Points

RIGHT, UP, LEFT, DOWN = 1 + 0j, 1j, -1 + 0j, -1j

_ALONG_A_CURVE = np.array([[8, 0, 0, 0], [1, 3, 3, 1], [0, 0, 0, 8]]) / 8  # its ends and middle


def bounds(segments: Points) -> Floats:
    start, middle, end = _ALONG_A_CURVE @ segments.T
    corners = [
        side(side(part(start), part(middle)), part(end))
        for side in (np.minimum, np.maximum)
        for part in (np.real, np.imag)
    ]
    return np.column_stack(corners)


def united(boxes: Floats, firsts: Ints) -> Floats:
    lows, highs = boxes[:, :2], boxes[:, 2:]
    return np.hstack([np.minimum.reduceat(lows, firsts), np.maximum.reduceat(highs, firsts)])


def sides(boxes: Floats) -> Floats:
    return boxes[:, 2:] - boxes[:, :2]


def middles(boxes: Floats) -> Points:
    return boxes @ np.array([RIGHT, UP, RIGHT, UP]) / 2


def overlaps(boxes: Floats, others: Floats) -> Floats:
    """Across and up. A gap is a negative overlap."""
    return np.minimum(boxes[:, 2:], others[:, 2:]) - np.maximum(boxes[:, :2], others[:, :2])


def quantiles(values: Floats, groups: Ints, count: int, share: float = 0.5) -> Floats:
    """For each group, that of its values which are not NaN, or else NaN."""
    known = ~np.isnan(values)
    values, groups = values[known], groups[known]
    sizes = np.bincount(groups, minlength=count)
    ranked = np.append(values[np.lexsort((values, groups))], np.nan)
    places = np.cumsum(sizes) - sizes + np.round((sizes - 1) * share).astype(int)
    return ranked[np.where(sizes > 0, places, -1)]


def means(values: Floats | Bools, groups: Ints, count: int = 0) -> Floats:
    return np.bincount(groups, values, count) / np.bincount(groups, minlength=count).clip(min=1)


def nearest_flagged(flags: Bools) -> tuple[Ints, Ints]:
    """For each row, the flagged one at or before it, and at or after it. Failing one, the other."""
    rows = np.flatnonzero(flags)
    after = np.searchsorted(rows, np.arange(len(flags))).clip(max=len(rows) - 1)
    before = (np.cumsum(flags) - 1).clip(min=0)
    return rows[before], rows[after]
