"""Arrays of boxes on the page. Each box is a row of its left, bottom, right and top."""

from collections.abc import Callable, Iterator

import numpy as np

from detofu._io.batches import batches
from detofu._values import Bools, Floats, Ints, PageMarks, Points

INWARDS = np.array([1, 1, -1, -1])  # the direction in which each side moves when a box shrinks
_BOXES_AT_ONCE, _PAIRS_AT_ONCE = 256, 50_000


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
    xy = np.ascontiguousarray(points.T)[..., None].view(points.real.dtype)
    return np.concatenate([xy.min(axis=0), xy.max(axis=0)], axis=1)


def sides(boxes: Floats) -> Floats:
    """The width and the height of each box."""
    return boxes[:, 2:] - boxes[:, :2]


def thicknesses(boxes: Floats) -> Floats:
    """The shorter side of each box."""
    return np.minimum(boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1])


def clipped(boxes: Floats, clips: Floats) -> Floats:
    inner = np.maximum(boxes, clips)
    inner[:, 2:] = np.minimum(boxes, clips)[:, 2:]
    return inner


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
    if not len(boxes) or not len(others):
        return last
    # Boxes at similar heights are batched, so that each batch touches few of the others.
    by_height = boxes[:, 1].argsort(kind="stable")
    starts = np.arange(0, len(boxes), _BOXES_AT_ONCE)
    boxes, others = np.asfortranarray(boxes.take(by_height, axis=0)), np.asfortranarray(others)

    def touching() -> Iterator[Ints]:
        for start, reach in zip(starts.tolist(), united(boxes, starts), strict=True):
            if len(near := meet(reach, others).nonzero()[0]):
                table = meet(others[near, None], boxes[start : start + _BOXES_AT_ONCE])
                those, these = np.divmod(table.ravel().nonzero()[0], table.shape[1])
                yield np.array([by_height[start + these], near[those]])

    for pairs in batches(touching(), np.size, _PAIRS_AT_ONCE):
        these, those = np.concatenate(pairs, axis=1)
        if len(these):
            chosen = np.where(counts(these, those), those, -1) if counts else those
            np.maximum.at(last, these, chosen)
    return last


def last_containing(boxes: Floats, others: Floats) -> Ints:
    """For each box, the index of the last of `others` that contains it, or -1."""
    return last_meeting(boxes, others, lambda box, other: inside(boxes[box], others[other]))
