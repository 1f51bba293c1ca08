"""Find the straight edges that a page shows: its rules, and the borders of its shading.

Producers draw one line in many ways, shade a cell in several pieces, and paint white on white or
over what they drew before. So the page's boxes and lines are painted, in order, on a coarse canvas,
and an edge is wherever the colour changes.
"""

from collections.abc import Callable

import numpy as np

from detofu._content.boxes import are_boxes, around, clipped, sides, united
from detofu._values import Bools, Floats, Ints, PageMarks, Paths, Ruling

# In points.
_PIXEL = 0.5
_SLANT = 1.0  # how far a line's ends may be from horizontal or vertical
_THIN = 3.0  # a filled shape up to this thickness is a line
_SHORTEST_CURVE = 1.5
_FARTHEST = 1e9  # larger coordinates come only from damaged matrices

_MOST_PIXELS = 2000  # per side of the canvas; a larger drawing gets coarser pixels
_LEAST_FILLED = 0.85  # a shape that fills this share of its box is a box, perhaps rounded
_LEVELS = 40  # the levels of red, green and blue that count as different


def ruling(marks: PageMarks, read_paths: Callable[[], Paths]) -> Ruling:
    """A page's edges and curves. Most pages only fill rectangles, and need no second reading."""
    if marks.rectangles is None or marks.paint_index:
        boxes, colours, curves = _painted(read_paths(), marks)
    else:
        boxes, colours, curves = marks.rectangles[:, :4], marks.rectangles[:, 4:], np.zeros((0, 4))
    images = marks.pictures[(np.abs(marks.pictures) < _FARTHEST).all(axis=1)]
    thin = images[sides(images).min(axis=1) <= _THIN]  # some producers draw their rules as images
    black = np.zeros((len(thin), 3))
    return Ruling(_edges(np.vstack([boxes, thin]), np.vstack([colours, black])), curves)


def _painted(paths: Paths, marks: PageMarks) -> tuple[Floats, Floats, Floats]:
    """The boxes and lines in painting order, their colours, and the boxes of other segments.

    `marks` tell which of the paths are text in outlines, whose stems are no rules.
    """
    bounds = around(paths.points)
    firsts = np.flatnonzero(np.diff(paths.subpaths, prepend=-1))
    shapes, owners = united(bounds, firsts), paths.owners[firsts]
    is_letter = _is_letter(shapes, paths.paint_index[owners], marks)
    is_box = paths.filled[owners] & _is_box(paths, shapes, firsts) & ~is_letter
    fills = np.where(_is_hole(shapes, owners)[:, None], 1, paths.fills[owners])

    # Of any other shape, only the outline counts.
    stroked = paths.stroked[paths.owners]
    outlined = stroked | ~(is_box | is_letter)[paths.subpaths]
    is_line = outlined & ~paths.curved & (sides(bounds).min(axis=1) <= _SLANT)
    inks = np.where(stroked[:, None], paths.strokes[paths.owners], paths.fills[paths.owners])
    is_curve = outlined & ~is_line & (sides(bounds).max(axis=1) > _SHORTEST_CURVE)
    lines = _thickened(bounds[is_line], (paths.widths[paths.owners] * stroked)[is_line])

    painters = np.concatenate([owners[is_box], paths.owners[is_line]])
    boxes = clipped(np.vstack([shapes[is_box], lines]), paths.clips[painters])
    colours = np.vstack([fills[is_box], inks[is_line]])
    order = np.argsort(painters, kind="stable")
    order = order[are_boxes(boxes[order])]
    curves = clipped(bounds[is_curve], paths.clips[paths.owners[is_curve]])
    return boxes[order], colours[order], curves[are_boxes(curves)]


def _is_letter(shapes: Floats, paint_index: Ints, marks: PageMarks) -> Bools:
    """Is each subpath painted with text in outlines, and no larger than a letter?

    All the paths of a form XObject have one paint index, so its rules are told by their size.
    """
    if not marks.paint_index:
        return np.zeros(len(shapes), bool)
    is_small = sides(shapes).max(axis=1) < np.median(np.abs(marks.across))
    return is_small & np.isin(paint_index, marks.paint_index)


def _thickened(lines: Floats, widths: Floats) -> Floats:
    across = sides(lines) <= sides(lines)[:, ::-1]
    reach = across * widths[:, None].clip(max=_THIN) / 2
    return lines + np.hstack([-reach, reach])


def _is_box(paths: Paths, shapes: Floats, firsts: Ints) -> Bools:
    """Is each subpath thin, or does its area (by the shoelace formula) nearly fill its box?"""
    corners = paths.points[:, [0, 3]] - paths.points[firsts, :1][paths.subpaths]
    areas = np.abs(np.add.reduceat((corners[:, 0].conjugate() * corners[:, 1]).imag, firsts)) / 2
    sizes = sides(shapes)
    return (sizes.min(axis=1) <= _THIN) | (areas >= _LEAST_FILLED * sizes.prod(axis=1))


def _is_hole(shapes: Floats, owners: Ints) -> Bools:
    """Does each subpath lie inside its path's first one, as the cells of a filled grid do?"""
    outer = shapes[np.searchsorted(owners, owners)]
    return ((shapes - outer) * [1, 1, -1, -1]).min(axis=1) > 0


def _edges(boxes: Floats, colours: Floats) -> Floats:
    if not len(boxes):
        return boxes
    pixels = np.rint(boxes / _PIXEL)
    pixels[:, 2:] = np.maximum(pixels[:, 2:], pixels[:, :2] + 1)
    (xs, columns), (ys, rows) = _grid(pixels[:, ::2]), _grid(pixels[:, 1::2])
    inks = np.rint((1 - colours) * (_LEVELS - 1)) @ [1, _LEVELS, _LEVELS**2]
    canvas = np.zeros((len(ys) + 1, len(xs) + 1), np.uint16)  # with a margin of paper
    for left, right, bottom, top, ink in np.c_[columns + 1, rows + 1, inks].astype(int).tolist():
        canvas[bottom:top, left:right] = ink
    y, left, right = _colour_changes(canvas, ys, xs)
    x, bottom, top = _colour_changes(canvas.T, xs, ys)
    return np.vstack([np.c_[left, y, right, y], np.c_[x, bottom, x, top]]) * _PIXEL


def _grid(spans: Floats) -> tuple[Floats, Ints]:
    """Divide an axis only where boxes begin or end. Returns the cuts, and each span's two."""
    cuts, places = np.unique(spans, return_inverse=True)
    step = -(-len(cuts) // _MOST_PIXELS)
    places = places.reshape(-1, 2) // step
    places[:, 1] = np.maximum(places[:, 1], places[:, 0] + 1)
    return np.append(cuts[::step], cuts[-1]), places


def _colour_changes(canvas: Ints, levels: Floats, cuts: Floats) -> tuple[Floats, Floats, Floats]:
    """The horizontal edges between rows of different colours: their height, start and end."""
    differs = canvas[1:] != canvas[:-1]
    rows, columns = np.nonzero(differs[:, 1:] != differs[:, :-1])
    return levels[rows[::2]], cuts[columns[::2]], cuts[columns[1::2]]
