"""The distinct shapes among a document's blots, and what each looks like."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import pikepdf
from numpy.typing import NDArray

from detofu._outlines import letters, type3
from detofu._outlines.contours import Contours
from detofu._outlines.geometry import bounds
from detofu._outlines.letters import UnscaledPrediction
from detofu._render import glyph_cells
from detofu._values import Bools, Points

# Producers round each point where it lies on the page, so two copies of a shape differ a little.
_ROUNDING, _ROUNDING_SHARE = 0.03, 0.002  # points, and of the shape's size
_CELL = 0.5  # points; shapes are filed by where their middle segment begins
_MOST_COMPARED = 24
_SPECIMEN_SIZE = 0.85  # ems
_BEARING = 0.04  # ems
_UNSEEN = UnscaledPrediction()


@dataclass(eq=False)
class Shape:
    """Upright, in points from where its outline begins."""

    points: Points
    curved: Bools
    opens: Bools  # the segment is a contour's first
    even_odd: bool
    picture: NDArray[np.uint8] | None = None
    first_glance: UnscaledPrediction = _UNSEEN  # at its picture alone
    glance: UnscaledPrediction = _UNSEEN  # the best so far
    run_em: float = 0  # that of the run that it was measured in, if any
    line_em: float = 0  # that of the live text that it stands in, if any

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
    def __init__(self) -> None:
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
        new = [shape for shape in dict.fromkeys(shapes) if shape.picture is None]
        self.seen += len(new)
        for batch in type3.fontfuls(new):
            with pikepdf.new() as pdf:
                glyphs = [type3.Glyph(each.drawing(), each.size / _SPECIMEN_SIZE) for each in batch]
                pictures, _ = glyph_cells.draw(type3.font(pdf, glyphs), type3.CODES[: len(batch)])
            predictions = letters.classify(pictures, np.zeros((len(batch), 5), np.float32))
            for shape, picture, glance in zip(batch, pictures, predictions, strict=True):
                shape.picture, shape.first_glance, shape.glance = picture, glance, glance

    def look_again(
        self, places: dict[Shape, tuple[float, float]]
    ) -> dict[Shape, UnscaledPrediction]:
        """Each place is an em in points, and how many of those the ink is above the baseline."""
        if not places:
            return {}
        ems, bottoms = np.transpose(list(places.values()))
        widths, heights = np.transpose([(shape.width, shape.height) for shape in places]) / ems
        lefts = np.full(len(ems), _BEARING)
        geometry = np.c_[lefts, bottoms, lefts + widths, bottoms + heights, widths + 2 * lefts]
        pictures = np.array([shape.picture for shape in places])
        predictions = letters.classify(pictures, geometry.astype(np.float32))
        return dict(zip(places, predictions, strict=True))


def _cells(place: float) -> tuple[int, int]:
    """The nearest, and the next nearest."""
    nearest = round(place)
    return nearest, nearest + (1 if place > nearest else -1)
