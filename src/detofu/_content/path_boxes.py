"""The box around a path (ISO 32000-1, 8.5), which is all that reading text needs of it."""

import numpy as np

from detofu._content.tokens import Tokens, key
from detofu._values import Floats, Ints

EVERYWHERE = (-1e9, -1e9, 1e9, 1e9)
PAINTING = (b"S", b"s", b"f", b"F", b"f*", b"B", b"B*", b"b", b"b*")

# By an operator's key.
_POINTS_TAKEN = np.zeros(1 << 16, np.int8)
_POINTS_TAKEN[list(map(key, (b"m", b"l", b"v", b"y", b"re", b"c")))] = 1, 1, 2, 2, 2, 3
_ENDS_PATH, _MOVES_SPACE = np.zeros((2, 1 << 16), bool)
_ENDS_PATH[list(map(key, (*PAINTING, b"n", b"sh")))] = True
_MOVES_SPACE[list(map(key, (b"q", b"Q", b"cm", b"BT", b"Do")))] = True
_FILLS = np.zeros(1 << 16, bool)
_FILLS[list(map(key, PAINTING[2:]))] = True
_MOST_PLAIN_SEGMENTS = 9  # of a box with round corners


def intricate_contours(tokens: Tokens) -> list[int]:
    """How many segments each filled contour has, if it has as many as most letters do."""
    if tokens.count(b"c") + tokens.count(b"l") <= _MOST_PLAIN_SEGMENTS:
        return []
    keys = tokens.keys()
    keys = keys[(_POINTS_TAKEN.take(keys) > 0) | _ENDS_PATH.take(keys)]
    ends = np.flatnonzero(_ENDS_PATH[keys])
    stops = np.flatnonzero(_ENDS_PATH[keys] | (keys == key(b"m")) | (keys == key(b"re")))
    counts = np.diff(stops, prepend=-1) - 1
    is_filled = np.append(_FILLS[keys[ends]], False)[np.searchsorted(ends, stops)]
    return counts[is_filled & (counts > _MOST_PLAIN_SEGMENTS)].tolist()


def around(tokens: Tokens, places: Ints, keys: Ints, asked: Ints) -> Floats:
    """Left, bottom, right and top of the path that each of some operators belongs to.

    `places` and `keys` have a row for each operator. A path on which viewers may differ, being
    empty, boundless, unfinished or interrupted, lies everywhere.
    """
    ends = _ENDS_PATH[keys]
    paths = np.cumsum(ends) - ends
    wanted = np.zeros(paths[-1] + 1, bool)
    wanted[paths[asked]] = True
    wanted[-1] &= ends[-1]
    builders = np.flatnonzero(wanted[paths] & (_POINTS_TAKEN[keys] > 0))
    boxes = np.full((len(wanted), 4), EVERYWHERE)
    if len(builders):
        points, owners = _points(tokens, places[builders], keys[builders])
        starts = np.flatnonzero(np.diff(paths[builders[owners]], prepend=-1))
        firsts = builders[owners[starts]]
        found = np.hstack([side.reduceat(points, starts) for side in (np.minimum, np.maximum)])
        interruptions = np.cumsum(_MOVES_SPACE[keys])
        whole = interruptions[firsts] == interruptions[np.flatnonzero(ends)[paths[firsts]]]
        whole &= ~np.isnan(found).any(axis=1)
        boxes[paths[firsts[whole]]] = found[whole]
    return boxes[paths[asked]]


def _points(tokens: Tokens, places: Ints, keys: Ints) -> tuple[Floats, Ints]:
    """The points that some operators take, and the operator of each."""
    counts = _POINTS_TAKEN[keys]
    owners = np.repeat(np.arange(len(keys)), counts)
    from_last = np.cumsum(counts)[owners] - np.arange(len(owners))
    operands = (places[owners] - 2 * from_last)[:, None] + [0, 1]
    points = tokens.numbers(operands.ravel().clip(0), too_large=np.nan).reshape(-1, 2)
    sizes = np.flatnonzero((keys[owners] == key(b"re")) & (from_last == 1))
    points[sizes] += points[sizes - 1]
    return points, owners
