"""The distinct shapes among a document's blots, and what each looks like."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import pikepdf

from detofu._outlines import type3
from detofu._outlines.contours import Contours
from detofu._outlines.geometry import bounds
from detofu._values import Bools, Glance, Points

Look = Callable[[pikepdf.Object, list[bytes]], list[Glance]]  # at some codes of a font

# Producers round each point where it lies on the page, so two copies of a shape differ a little.
_ROUNDING, _ROUNDING_SHARE = 0.03, 0.002  # points, and of the shape's size
_CELL = 0.5  # points; shapes are filed by where their middle segment begins
_MOST_COMPARED = 24
_SPECIMEN_SIZE = 0.85  # ems
_UNSEEN = Glance()


@dataclass(eq=False)
class Shape:
    """Upright, in points from where its outline begins."""

    points: Points
    curved: Bools
    opens: Bools  # the segment is a contour's first
    even_odd: bool
    glance: Glance = _UNSEEN
    is_seen: bool = False

    @cached_property
    def box(self) -> tuple[float, ...]:
        boxes = bounds(self.points)
        return *boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist()

    @cached_property
    def width(self) -> float:
        return self.box[2] - self.box[0]

    @cached_property
    def height(self) -> float:
        return self.box[3] - self.box[1]

    @cached_property
    def size(self) -> float:
        return max(self.width, self.height)

    def drawing(self) -> bytes:
        """With the corner of its box at the origin."""
        points = self.points - complex(*self.box[:2])
        return type3.filled(points, self.curved, self.opens, self.even_odd)


class Shapes:
    def __init__(self, look: Look) -> None:
        self._look = look
        self._filed: dict[tuple[int, int, int], list[Shape]] = defaultdict(list)
        self.seen = 0

    def find(self, contours: Contours, first: int, last: int, right: complex) -> Shape:
        """The shape of some contours, whose baseline runs along `right`."""
        paths, rows = contours.paths, contours.segments(first, last)
        points = (paths.points[rows] - paths.points[rows.start, 0]) / right
        landmark = complex(points[len(points) // 2, 0]) / _CELL
        for x, y in product(_cells(landmark.real), _cells(landmark.imag)):
            for shape in self._filed.get((len(points), x, y), [])[-_MOST_COMPARED:]:
                if np.abs(shape.points - points).max() < _ROUNDING + _ROUNDING_SHARE * shape.size:
                    return shape
        opens = np.diff(paths.subpaths[rows], prepend=-1) != 0
        even_odd = bool(paths.even_odd[contours.owners[first]])
        shape = Shape(points.astype(np.complex64), paths.curved[rows].copy(), opens, even_odd)
        self._filed[len(points), round(landmark.real), round(landmark.imag)].append(shape)
        return shape

    def glance_at(self, shapes: Iterable[Shape]) -> None:
        """Recognise those that are new, though their ems and baselines are not known."""
        new = [shape for shape in dict.fromkeys(shapes) if not shape.is_seen]
        self.seen += len(new)
        for batch in type3.fontfuls(new):
            with pikepdf.new() as pdf:
                glyphs = [type3.Glyph(each.drawing(), each.size / _SPECIMEN_SIZE) for each in batch]
                glances = self._look(type3.font(pdf, glyphs), type3.CODES[: len(batch)])
            for shape, glance in zip(batch, glances, strict=True):
                shape.glance, shape.is_seen = glance, True


def _cells(place: float) -> tuple[int, int]:
    """The nearest, and the next nearest."""
    nearest = round(place)
    return nearest, nearest + (1 if place > nearest else -1)
