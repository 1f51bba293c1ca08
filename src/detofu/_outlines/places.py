"""The places where a document shows its shapes, as one table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from detofu._outlines.finding import Sighted
from detofu._outlines.geometry import overlaps, sides
from detofu._outlines.shapes import Shape
from detofu._values import Bools, Floats, Glance, Ints, Points

_AS_SIGHTED = ("anchors", "rights", "stacked", "plain", "colours", "turns", "marks_before")


@dataclass(frozen=True)
class Places:
    """A row for each blot, page after page in drawing order. `Sighted` explains the columns."""

    distinct: list[Shape]
    shapes: Ints  # in `distinct`
    pages: Ints
    runs: Ints
    anchors: Points
    rights: Points
    stacked: Bools
    plain: Bools
    colours: Floats
    turns: Ints
    marks_before: Ints

    @classmethod
    def of(cls, pages: dict[int, Sighted]) -> "Places":
        numbers: dict[Shape, int] = {}
        shapes = [
            numbers.setdefault(s, len(numbers)) for page in pages.values() for s in page.shapes
        ]
        starts = np.concatenate([np.diff(page.runs, prepend=-1) for page in pages.values()])
        return cls(
            list(numbers),
            np.array(shapes),
            np.repeat(list(pages), [len(page.shapes) for page in pages.values()]),
            np.cumsum(starts) - 1,
            *(
                np.concatenate([getattr(page, name) for page in pages.values()])
                for name in _AS_SIGHTED
            ),
        )

    def __len__(self) -> int:
        return len(self.shapes)

    def only(self, kept: Bools) -> "Places":
        used, shapes = np.unique(self.shapes[kept], return_inverse=True)
        distinct = [self.distinct[number] for number in used.tolist()]
        columns = {name: getattr(self, name)[kept] for name in ("pages", "runs", *_AS_SIGHTED)}
        return replace(self, distinct=distinct, shapes=shapes, **columns)

    def each_shape(self, trait: Callable[[Glance], object]) -> np.ndarray:
        return np.array([trait(shape.glance) for shape in self.distinct])

    def each(self, trait: Callable[[Glance], object]) -> np.ndarray:
        return self.each_shape(trait)[self.shapes]

    @cached_property
    def shape_boxes(self) -> Floats:
        return np.array([shape.box for shape in self.distinct]).reshape(-1, 4)

    @cached_property
    def boxes(self) -> Floats:
        """Each on a page that is turned so that it stands upright."""
        anchors = self.anchors / self.rights
        return self.shape_boxes[self.shapes] + np.tile(np.c_[anchors.real, anchors.imag], 2)

    @cached_property
    def gaps(self) -> Floats:
        """From each to the next, in points. It is NaN unless the two are in line."""
        before, after = self.boxes[:-1], self.boxes[1:]
        across, up = overlaps(before, after).T
        stacked = self.stacked[:-1] & self.stacked[1:]
        heights = np.maximum(sides(before), sides(after))[:, 1]
        in_line = np.where(stacked, across > 0, (up > -heights / 4) & (after[:, 2] > before[:, 0]))
        in_line &= (self.pages[:-1] == self.pages[1:]) & (self.rights[:-1] == self.rights[1:])
        return np.where(in_line, np.where(stacked, -up, after[:, 0] - before[:, 2]), np.nan)
