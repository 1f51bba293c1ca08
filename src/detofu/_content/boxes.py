"""Arrays of boxes on the page. Each box is a row of its left, bottom, right and top."""

from collections.abc import Callable

import numpy as np

from detofu._values import Bools, Floats, Ints, PageMarks, Points

INWARDS = np.array([1, 1, -1, -1])  # the direction in which each side moves when a box shrinks
_BOXES_AT_ONCE = 256


def of_marks(
    marks: PageMarks, along: tuple[Floats, Floats], across: tuple[Floats, Floats]
) -> Floats:
    """A box for each mark, given its extent along and across the baseline, in ems."""
    edges = []
    for part in (np.real, np.imag):
        first, last = (part(marks.forward) * distance for distance in along)
        below, above = (part(marks.across) * distance for distance in across)
        for extreme in (np.minimum, np.maximum):
            edges.append(part(marks.origins) + extreme(first, last) + extreme(below, above))
    left, right, bottom, top = edges
    return np.array([left, bottom, right, top]).T


def united(boxes: Floats, firsts: Ints) -> Floats:
    """The bounding box of each group of consecutive boxes. `firsts` starts each group."""
    lows, highs = boxes[:, :2], boxes[:, 2:]
    return np.hstack([np.minimum.reduceat(lows, firsts), np.maximum.reduceat(highs, firsts)])


def around(points: Points) -> Floats:
    """The bounding box of each row of points."""
    x, y = points.real, points.imag
    return np.column_stack([x.min(axis=1), y.min(axis=1), x.max(axis=1), y.max(axis=1)])


def sides(boxes: Floats) -> Floats:
    """The width and the height of each box."""
    return boxes[:, 2:] - boxes[:, :2]


def clipped(boxes: Floats, clips: Floats) -> Floats:
    return np.hstack([np.maximum(boxes, clips)[:, :2], np.minimum(boxes, clips)[:, 2:]])


def are_boxes(boxes: Floats) -> Bools:
    """False for a box that clipping has turned inside out."""
    return (boxes[..., 0] <= boxes[..., 2]) & (boxes[..., 1] <= boxes[..., 3])


def inside(boxes: Floats, others: Floats) -> Bools:
    lows = (boxes[..., 0] >= others[..., 0]) & (boxes[..., 1] >= others[..., 1])
    return lows & (boxes[..., 2] <= others[..., 2]) & (boxes[..., 3] <= others[..., 3])


def meet(boxes: Floats, others: Floats) -> Bools:
    abreast = (boxes[..., 0] <= others[..., 2]) & (boxes[..., 2] >= others[..., 0])
    return abreast & (boxes[..., 1] <= others[..., 3]) & (boxes[..., 3] >= others[..., 1])


def last_meeting(
    boxes: Floats, others: Floats, counts: Callable[[Ints, Ints], Bools] | None = None
) -> Ints:
    """For each box, the index of the last of `others` that it touches, or -1.

    `counts` filters the touching pairs. It gets two arrays, of indices into `boxes` and `others`.
    """
    last = np.full(len(boxes), -1)
    # Boxes at similar heights are batched, so that each batch touches few of the others.
    by_height = np.argsort(boxes[:, 1], kind="stable")
    for start in range(0, len(boxes) if len(others) else 0, _BOXES_AT_ONCE):
        batch = by_height[start : start + _BOXES_AT_ONCE]
        own = boxes[batch]
        near = np.flatnonzero(meet(united(own, np.zeros(1, int)), others))
        if not len(near):
            continue
        these, those = np.nonzero(meet(own[:, None], others[near]))
        if len(these):
            these, those = batch[these], near[those]
            np.maximum.at(
                last, these, np.where(counts(these, those), those, -1) if counts else those
            )
    return last


def last_containing(boxes: Floats, others: Floats) -> Ints:
    """For each box, the index of the last of `others` that contains it, or -1."""
    return last_meeting(boxes, others, lambda box, other: inside(boxes[box], others[other]))
