"""The order in which the parts of a page are read.

What lies above or to the left comes first. Where that leaves a choice, as between reading on down
a column or across to the next, the drawing order makes it.
"""

import numpy as np

from detofu._values import Floats, Ints

_MOST_PARTS = 3000  # more are the labels of a map, which have no order
_OVERLAP = 0.2  # of the smaller of two parts, for them to lie over or beside each other


def in_reading_order(extents: Floats, drawn: Ints) -> list[int]:
    """Each part has its left, top, right and bottom, and when its drawing began and ended."""
    began, ended = drawn.T
    if len(extents) > _MOST_PARTS:
        return np.argsort(began, kind="stable").tolist()
    left, top, right, bottom = extents.T
    across, down = _overlaps(left, right), _overlaps(top, bottom)
    over = (across > _OVERLAP) & (across >= down) & (top[:, None] < top)
    beside = (down > _OVERLAP) & (down > across) & (left[:, None] < left)
    precedes = over | beside
    # Columns that are drawn a row at a time say nothing of their order.
    interleaved = (beside & (began[:, None] < ended) & (began < ended[:, None])).any(axis=1)

    waiting, unread = precedes.sum(axis=0), np.ones(len(extents), bool)
    order: list[int] = []
    down_the_column = False
    for _ in range(len(extents)):
        ready = np.flatnonzero(unread & (waiting == waiting[unread].min()))
        if down_the_column and over[order[-1], ready].any():
            ready = ready[over[order[-1], ready]]
        else:
            down_the_column = False
        since = began[ready] - (began[order[-1]] if order else 0)
        order.append(chosen := int(ready[np.argmin(since % (ended.max() + 1))]))
        down_the_column |= interleaved[chosen]
        unread[chosen] = False
        waiting -= precedes[chosen]
    return order


def _overlaps(lows: Floats, highs: Floats) -> Floats:
    """For each pair of intervals, as a share of the shorter."""
    shared = np.minimum.outer(highs, highs) - np.maximum.outer(lows, lows)
    return shared / np.minimum.outer(highs - lows, highs - lows).clip(min=1e-3)
