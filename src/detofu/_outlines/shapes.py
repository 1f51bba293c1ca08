"""The distinct shapes among a document's glyph candidates, and their predictions.

Each shape is classified by its picture alone, and again at the size and height that its run
suggests. A picture says little about a simple letter, and cannot tell an o from an O.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product
from statistics import median

import numpy as np
import pikepdf
from numpy.typing import NDArray

from detofu._outlines import letters, type3
from detofu._outlines.contours import Contours
from detofu._outlines.geometry import bounds
from detofu._outlines.letters import UnscaledPrediction
from detofu._pdf.font_copy import FontCopier
from detofu._render import glyph_cells
from detofu._scripts.properties import is_square_letter
from detofu._values import Bools, Points

# Producers round each point where it lies on the page, so two copies of a shape differ a little.
_ROUNDING, _ROUNDING_SHARE = 0.03, 0.002  # points, and of the shape's size
_CELL = 0.5  # points; shapes are indexed on this grid by the start of their middle segment
_MOST_COMPARED = 24  # only the newest shapes in a grid cell are compared
_SPECIMEN_SIZE = 0.85  # ems; a shape of unknown font size is drawn this large
_BEARING = 0.04  # ems; the side bearing that is assumed for classifying
_UNSEEN = UnscaledPrediction()


_TALLEST_LETTER, _TALLEST_LINE, _MIDDLE = 0.75, 1.5, 0.38  # ems
_ENOUGH_REFERENCES, _LONG_RUN = 24, 4


@dataclass(eq=False)
class OutlineShape:
    """An upright outline, in points from its first point. Detection updates its estimates."""

    points: Points
    curved: Bools
    opens: Bools  # the segment is a contour's first
    even_odd: bool
    picture: NDArray[np.uint8] | None = None
    first_prediction: UnscaledPrediction = _UNSEEN  # made from the picture alone
    prediction: UnscaledPrediction = _UNSEEN  # the best so far
    run_em: float = 0  # the font size of the run in which it was measured, or zero
    line_em: float = 0  # the font size of the live text around it, or zero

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
        """PDF operators that fill the shape, with its lower left corner at the origin."""
        points = self.points - complex(*self.box[:2])
        return type3.filled(points, self.curved, self.opens, self.even_odd)


# The shapes of a run and their anchors, with the page turned upright.
UprightRun = tuple[list[OutlineShape], Points]


class ShapeIndex:
    """Gives one shape for every copy of an outline, so that each is classified once."""

    def __init__(self) -> None:
        self._index: dict[tuple[int, int, int], list[OutlineShape]] = defaultdict(list)
        self.seen = 0

    def find(self, contours: Contours, first: int, last: int, right: complex) -> OutlineShape:
        """The shape of some contours, whose baseline runs along `right`."""
        paths, rows = contours.paths, contours.segments(first, last)
        points = (paths.points[rows] - paths.points[rows.start, 0]) / right
        landmark = complex(points[len(points) // 2, 0]) / _CELL
        for x, y in product(_cells(landmark.real), _cells(landmark.imag)):
            for shape in self._index.get((len(points), x, y), [])[-_MOST_COMPARED:]:
                if np.abs(shape.points - points).max() < _ROUNDING + _ROUNDING_SHARE * shape.size:
                    return shape
        opens = np.diff(paths.subpaths[rows], prepend=-1) != 0
        even_odd = bool(paths.even_odd[contours.owners[first]])
        shape = OutlineShape(
            points.astype(np.complex64), paths.curved[rows].copy(), opens, even_odd
        )
        self._index[len(points), round(landmark.real), round(landmark.imag)].append(shape)
        return shape

    def classify_new(self, shapes: Iterable[OutlineShape]) -> None:
        """Classify the shapes that are new, by their pictures alone."""
        new = [shape for shape in dict.fromkeys(shapes) if shape.picture is None]
        self.seen += len(new)
        for batch in type3.split_for_fonts(new):
            with pikepdf.new() as pdf:
                glyphs = [
                    type3.Type3Glyph(each.drawing(), each.size / _SPECIMEN_SIZE) for each in batch
                ]
                font = FontCopier(pdf).copy(type3.font(pdf, glyphs))
            pictures, _ = glyph_cells.draw(font, type3.CODES[: len(batch)])
            predictions = letters.classify(pictures, np.zeros((len(batch), 5), np.float32))
            for shape, picture, prediction in zip(batch, pictures, predictions, strict=True):
                shape.picture, shape.first_prediction, shape.prediction = (
                    picture,
                    prediction,
                    prediction,
                )

    def classify_at(
        self, placements: dict[OutlineShape, tuple[float, float]]
    ) -> dict[OutlineShape, UnscaledPrediction]:
        """Classify shapes, given for each its font size in points and its rise in ems."""
        if not placements:
            return {}
        ems, bottoms = np.transpose(list(placements.values()))
        widths, heights = np.transpose([(shape.width, shape.height) for shape in placements]) / ems
        lefts = np.full(len(ems), _BEARING)
        geometry = np.c_[lefts, bottoms, lefts + widths, bottoms + heights, widths + 2 * lefts]
        pictures = np.array([shape.picture for shape in placements])
        predictions = letters.classify(pictures, geometry.astype(np.float32))
        return dict(zip(placements, predictions, strict=True))


def _cells(place: float) -> tuple[int, int]:
    """The nearest grid cell, and the second nearest."""
    nearest = round(place)
    return nearest, nearest + (1 if place > nearest else -1)


def classify_in_runs(runs: list[UprightRun], shapes: ShapeIndex) -> None:
    """Classify each shape at the size and height that its longest run suggests."""
    shapes.classify_new(shape for members, _ in runs for shape in members)
    placements: dict[OutlineShape, tuple[float, float]] = {}
    for members, anchors in sorted(runs, key=lambda run: -len(run[0])):
        if all(shape.run_em for shape in members):
            continue
        bottoms = (anchors.imag + [shape.box[1] for shape in members]).tolist()
        if line := _line(members, bottoms):
            em, baseline = line
            is_column = max(bottoms) - min(bottoms) > _TALLEST_LINE * em
            for shape, bottom in zip(members, bottoms, strict=True):
                if not shape.run_em and not _is_clear_square(shape):
                    centred = _MIDDLE - shape.height / em / 2
                    placements[shape] = em, centred if is_column else (bottom - baseline) / em
                shape.run_em = shape.run_em or em
    for shape, prediction in shapes.classify_at(placements).items():
        # A shape that reads better at its own size, such as a superscript, keeps that reading.
        first = shape.first_prediction
        if not (letters.shows_size(first) and first.likelihood > prediction.likelihood):
            shape.prediction = prediction if prediction.text or not first.text else first

    alone = {shape: None for members, _ in runs for shape in members if not shape.run_em}
    usual = {
        shape: _usual_place(shape) for shape in alone if letters.suggests_size(shape.prediction)
    }
    for shape, prediction in shapes.classify_at(usual).items():
        shape.prediction = max(shape.prediction, prediction, key=lambda each: each.likelihood)


def _is_clear_square(shape: OutlineShape) -> bool:
    prediction = shape.prediction
    return (
        prediction.is_clear and letters.shows_size(prediction) and is_square_letter(prediction.text)
    )


def _usual_place(shape: OutlineShape) -> tuple[float, float]:
    prediction = shape.first_prediction
    return shape.height / (prediction.top - prediction.bottom), prediction.bottom


def _line(members: list[OutlineShape], bottoms: list[float]) -> tuple[float, float] | None:
    """A run's font size and baseline, or None for a short run of shapes that may be any size."""

    def estimates(tells: Callable[[UnscaledPrediction], bool]) -> list[tuple[OutlineShape, float]]:
        placed = zip(members, bottoms, strict=True)
        return list(
            islice((each for each in placed if tells(each[0].prediction)), _ENOUGH_REFERENCES)
        )

    if not (sized := estimates(letters.shows_size)) and len(members) < _LONG_RUN:
        return None
    if not (sized := sized or estimates(letters.suggests_size)):
        return max(shape.height for shape in members) / _TALLEST_LETTER, median(bottoms)
    em = median(s.height / (s.prediction.top - s.prediction.bottom) for s, _ in sized)
    seated = estimates(letters.shows_baseline) or sized
    return em, median(bottom - shape.prediction.bottom * em for shape, bottom in seated)
