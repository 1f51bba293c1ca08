"""The bounding boxes of subpaths (ISO 32000-1, 8.5), which are enough to judge visibility.

They come straight from the tokens, so a chart with a million segments needs no row for each.
"""

from typing import NamedTuple

import numpy as np

from detofu._content.boxes import sides
from detofu._content.tokens import Tokens, key
from detofu._pdf.objects import EVERYWHERE
from detofu._values import Floats, Ints, Points
from detofu._values.columns import begins_run, run_lengths, shifted

_PAINTING = (b"S", b"s", b"f", b"F", b"f*", b"B", b"B*", b"b", b"b*")
# The shapes of subpaths. A horizontal or vertical line counts as a rectangle.
IRREGULAR, RECTANGLE_AMONG_OTHERS, LONE_RECTANGLE = range(3)

# Lookup tables, indexed by an operator's key.
_POINTS_TAKEN = np.zeros(1 << 16, np.int8)
_POINTS_TAKEN[list(map(key, (b"m", b"l", b"v", b"y", b"re", b"c")))] = 1, 1, 2, 2, 2, 3
_ENDS_PATH, _INTERRUPTS_PATH, _BEGINS_SUBPATH, _CURVES, _FILLS = np.zeros((5, 1 << 16), bool)
_ENDS_PATH[list(map(key, (*_PAINTING, b"n", b"sh")))] = True
_INTERRUPTS_PATH[list(map(key, (b"q", b"Q", b"cm", b"BT", b"Do")))] = True
_BEGINS_SUBPATH[list(map(key, (b"m", b"re")))] = True
_CURVES[list(map(key, (b"v", b"y", b"c")))] = True
_FILLS[list(map(key, _PAINTING[2:]))] = True
_MOST_PLAIN_SEGMENTS = 9  # the segments of a box with rounded corners
_MOST_BOX_SEGMENTS = 5
_RECTANGULAR = 0.999  # the share of its box that a rectangle fills, allowing for rounding


class Subpaths(NamedTuple):
    """A row for each subpath, in order."""

    paths: Ints
    boxes: Floats  # left, bottom, right and top
    shapes: Ints  # IRREGULAR, RECTANGLE_AMONG_OTHERS or LONE_RECTANGLE


def intricate_contours(tokens: Tokens) -> list[int]:
    """The number of segments of each filled subpath that is complex enough to be a letter.

    An ideograph may consist of simple strokes. So if there is no such subpath, the result is the
    total for the path with the most strokes, provided that it is large.
    """
    if tokens.count(b"c") + tokens.count(b"l") <= _MOST_PLAIN_SEGMENTS:
        return []
    keys = tokens.keys()
    keys = keys[(_POINTS_TAKEN.take(keys) > 0) | _ENDS_PATH.take(keys)]
    ends = np.flatnonzero(_ENDS_PATH[keys])
    stops = np.flatnonzero(_ENDS_PATH[keys] | _BEGINS_SUBPATH[keys])
    counts = stops - shifted(stops, -1) - 1
    paths = np.searchsorted(ends, stops)
    counts *= np.append(_FILLS[keys[ends]], False)[paths]
    if intricate := counts[counts > _MOST_PLAIN_SEGMENTS].tolist():
        return intricate
    in_strokes = int(np.bincount(paths, counts * (counts > _MOST_BOX_SEGMENTS)).max(initial=0))
    return [in_strokes] if in_strokes > 2 * _MOST_PLAIN_SEGMENTS else []


def subpaths(tokens: Tokens, places: Ints, keys: Ints) -> tuple[Ints, Subpaths]:
    """The index of the path of each operator, and at least one subpath for each path.

    `places` and `keys` have a row for each operator. Viewers differ on a path that is empty,
    unbounded, unfinished or interrupted, so it becomes one irregular subpath that lies everywhere.
    """
    ends = _ENDS_PATH[keys]
    paths, last_operators = np.cumsum(ends) - ends, np.flatnonzero(ends)
    builders = np.flatnonzero((_POINTS_TAKEN[keys] > 0) & (paths < len(last_operators)))
    begins = _BEGINS_SUBPATH[keys[builders]] | begins_run(paths[builders])
    points, first_points = _points(tokens, places[builders], keys[builders])
    firsts, starts = builders[begins], first_points[begins]
    owners, counts = paths[firsts], run_lengths(starts, len(points))

    xy = points.view(float).reshape(-1, 2)
    boxes = np.hstack([extreme.reduceat(xy, starts) for extreme in (np.minimum, np.maximum)])
    box_areas = np.multiply(*sides(boxes).T)
    is_curved = np.logical_or.reduceat(_CURVES[keys[builders]], np.flatnonzero(begins))
    is_rectangle = ~is_curved & (_areas(points, starts, counts) >= _RECTANGULAR * box_areas)
    is_rectangle |= (keys[firsts] == key(b"re")) & (counts == _POINTS_TAKEN[key(b"re")])

    interruptions = np.cumsum(_INTERRUPTS_PATH[keys])
    is_faulty = interruptions[firsts] != interruptions[last_operators[owners]]
    is_faulty |= np.isnan(box_areas)
    kept = (counts > 1) & (np.bincount(owners, is_faulty)[owners] == 0)
    per_path = np.bincount(owners[kept], minlength=paths[-1] + 1)
    shapes = is_rectangle * np.where(per_path[owners] == 1, LONE_RECTANGLE, RECTANGLE_AMONG_OTHERS)

    if not len(doubtful := np.flatnonzero(per_path == 0)):
        return paths, Subpaths(owners[kept], boxes[kept], shapes[kept])
    at = np.searchsorted(owners[kept], doubtful)
    return paths, Subpaths(
        np.insert(owners[kept], at, doubtful),
        np.insert(boxes[kept], at, EVERYWHERE, axis=0),
        np.insert(shapes[kept], at, IRREGULAR),
    )


def _points(tokens: Tokens, places: Ints, keys: Ints) -> tuple[Points, Ints]:
    """The points that path operators take, and the index of each operator's first point."""
    counts = _POINTS_TAKEN[keys].astype(int)
    owners, ends = np.repeat(np.arange(len(keys)), counts), np.cumsum(counts)
    from_last = ends[owners] - np.arange(len(owners))
    operands = (places[owners] - 2 * from_last)[:, None] + [0, 1]
    points = tokens.numbers(operands.ravel().clip(0), too_large=np.nan).view(complex)
    sizes = ends[keys == key(b"re")] - 1
    points[sizes] += points[sizes - 1]  # a rectangle's size becomes its opposite corner
    return points, ends - counts


def _areas(points: Points, starts: Ints, counts: Ints) -> Floats:
    """The area of each polygon, by the shoelace formula."""
    spokes = points - np.repeat(points[starts], counts)
    return np.abs(np.add.reduceat((spokes.conjugate() * np.roll(spokes, -1)).imag, starts)) / 2
