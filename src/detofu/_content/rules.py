"""Find the straight edges that a page shows: its rules, and the borders of its shading.

Producers draw one line in many ways, shade a cell in several pieces, and paint white on white or
over what they drew before. So the page's boxes and lines are painted, in order, on a coarse canvas,
and an edge is wherever the colour changes.
"""

import numpy as np

from detofu._content.boxes import clipped, united
from detofu._values import Bools, Floats, Ints, Paths, Points, Ruling

# In points.
_GRAIN = 0.5
_SLANT = 1.0  # how far a line's ends may be out of level
_THIN = 3.0  # a filled shape that is no thicker is a line, whatever its ends look like
_SHORTEST_CURVE = 1.5

_MOST_GRAINS = 2000  # along a side of the canvas; a larger drawing gets a coarser grain
_FULLNESS = 0.85  # of its bounding box: a shape that fills so much is a box, if a rounded one
_SHADES = 40  # of each primary colour that the eye tells apart


def ruling(paths: Paths) -> Ruling:
    boxes, colours, curves = _painted(paths)
    images = _bounds(paths.images)
    thin = images[_sides(images).min(axis=1) <= _THIN]
    black = np.zeros((len(thin), 3))
    return Ruling(_edges(np.vstack([boxes, thin]), np.vstack([colours, black])), curves)


def _painted(paths: Paths) -> tuple[Floats, Floats, Floats]:
    """The boxes and lines in order, their colours, and the bounds of all other segments."""
    bounds = _bounds(paths.points)
    firsts = np.flatnonzero(np.diff(paths.subpaths, prepend=-1))
    shapes, owners = united(bounds, firsts), paths.owners[firsts]
    is_box = paths.filled[owners] & _is_box(paths, shapes, firsts)
    fills = np.where(_is_hole(shapes, owners)[:, None], 1, paths.fills[owners])

    # Of any other shape, only the outline counts.
    stroked = paths.stroked[paths.owners]
    outlined = stroked | ~is_box[paths.subpaths]
    is_line = outlined & ~paths.curved & (_sides(bounds).min(axis=1) <= _SLANT)
    inks = np.where(stroked[:, None], paths.strokes[paths.owners], paths.fills[paths.owners])
    is_curve = outlined & ~is_line & (_sides(bounds).max(axis=1) > _SHORTEST_CURVE)
    lines = _thickened(bounds[is_line], (paths.widths[paths.owners] * stroked)[is_line])

    painters = np.concatenate([owners[is_box], paths.owners[is_line]])
    boxes = clipped(np.vstack([shapes[is_box], lines]), paths.clips[painters])
    colours = np.vstack([fills[is_box], inks[is_line]])
    order = np.argsort(painters, kind="stable")
    order = order[(_sides(boxes[order]) >= 0).all(axis=1)]
    curves = clipped(bounds[is_curve], paths.clips[paths.owners[is_curve]])
    return boxes[order], colours[order], curves[(_sides(curves) >= 0).all(axis=1)]


def _bounds(points: Points) -> Floats:
    x, y = points.real, points.imag
    return np.column_stack([x.min(axis=1), y.min(axis=1), x.max(axis=1), y.max(axis=1)])


def _sides(boxes: Floats) -> Floats:
    return boxes[:, 2:] - boxes[:, :2]


def _thickened(lines: Floats, widths: Floats) -> Floats:
    across = _sides(lines) <= _sides(lines)[:, ::-1]
    reach = across * widths[:, None].clip(max=_THIN) / 2
    return lines + np.hstack([-reach, reach])


def _is_box(paths: Paths, shapes: Floats, firsts: Ints) -> Bools:
    """For each subpath. Its area is by the shoelace formula."""
    corners = paths.points[:, [0, 3]] - paths.points[firsts, :1][paths.subpaths]
    areas = np.abs(np.add.reduceat((corners[:, 0].conjugate() * corners[:, 1]).imag, firsts)) / 2
    sides = _sides(shapes)
    return (sides.min(axis=1) <= _THIN) | (areas >= _FULLNESS * sides.prod(axis=1))


def _is_hole(shapes: Floats, owners: Ints) -> Bools:
    """A subpath within its path's first, as when a whole grid is filled at once."""
    outer = shapes[np.searchsorted(owners, owners)]
    return ((shapes - outer) * [1, 1, -1, -1]).min(axis=1) > 0


def _edges(boxes: Floats, colours: Floats) -> Floats:
    if not len(boxes):
        return boxes
    grains = np.rint(boxes / _GRAIN)
    grains[:, 2:] = np.maximum(grains[:, 2:], grains[:, :2] + 1)
    (xs, columns), (ys, rows) = _places(grains[:, ::2]), _places(grains[:, 1::2])
    inks = np.rint((1 - colours) * (_SHADES - 1)) @ [1, _SHADES, _SHADES**2]
    canvas = np.zeros((len(ys) + 1, len(xs) + 1), np.uint16)  # with a margin of paper
    for left, right, bottom, top, ink in np.c_[columns + 1, rows + 1, inks].astype(int).tolist():
        canvas[bottom:top, left:right] = ink
    y, left, right = _changes(canvas, ys, xs)
    x, bottom, top = _changes(canvas.T, xs, ys)
    return np.vstack([np.c_[left, y, right, y], np.c_[x, bottom, x, top]]) * _GRAIN


def _places(spans: Floats) -> tuple[Floats, Ints]:
    """The canvas is cut only where a box begins or ends. Gives those cuts, and each span's two."""
    cuts, places = np.unique(spans, return_inverse=True)
    step = -(-len(cuts) // _MOST_GRAINS)
    places = places.reshape(-1, 2) // step
    places[:, 1] = np.maximum(places[:, 1], places[:, 0] + 1)
    return np.append(cuts[::step], cuts[-1]), places


def _changes(canvas: Ints, levels: Floats, cuts: Floats) -> tuple[Floats, Floats, Floats]:
    """Where one row's colour differs from the next's: the level, the start and the end."""
    differs = canvas[1:] != canvas[:-1]
    rows, turns = np.nonzero(differs[:, 1:] != differs[:, :-1])
    return levels[rows[::2]], cuts[turns[::2]], cuts[turns[1::2]]
