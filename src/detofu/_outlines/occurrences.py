"""Every occurrence of a shape in the document, as one table."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from detofu._outlines.detection import PageGlyphs
from detofu._outlines.geometry import means, overlaps, sides
from detofu._outlines.letters import UnscaledPrediction
from detofu._outlines.shapes import OutlineShape
from detofu._values import Bools, Floats, Ints, Points

# These columns are copied from each page unchanged.
_PAGE_COLUMNS = [each.name for each in fields(PageGlyphs) if each.name not in ("shapes", "runs")]
_COLUMNS = ("shapes", "pages", "runs", *_PAGE_COLUMNS)
_LARGEST_MARK, _MOST_UNLIKE = 0.5, 8  # ratios of heights
_BACKWARDS = 0.7  # a line is drawn backwards if this share of its steps goes left


@dataclass(frozen=True)
class Occurrences:
    """A row for each glyph, page after page in drawing order. `PageGlyphs` explains the columns."""

    distinct: list[OutlineShape]
    shapes: Ints  # indices into `distinct`
    pages: Ints
    runs: Ints
    anchors: Points
    rights: Points
    stacked: Bools
    is_rectangle: Bools
    colours: Floats
    paint_index: Ints
    marks_before: Ints
    margins: Ints
    inline: Bools
    baselines: Floats

    @classmethod
    def of(cls, pages: dict[int, PageGlyphs]) -> "Occurrences":
        numbers: dict[OutlineShape, int] = {}
        shapes = [
            numbers.setdefault(s, len(numbers)) for page in pages.values() for s in page.shapes
        ]
        starts = np.concatenate([np.diff(page.runs, prepend=-1) != 0 for page in pages.values()])
        return cls(
            list(numbers),
            np.array(shapes),
            np.repeat(list(pages), [len(page.shapes) for page in pages.values()]),
            np.cumsum(starts) - 1,
            **{
                name: np.concatenate([getattr(page, name) for page in pages.values()])
                for name in _PAGE_COLUMNS
            },
        )

    def __len__(self) -> int:
        return len(self.shapes)

    def only(self, kept: Bools | Ints) -> "Occurrences":
        columns = {name: getattr(self, name)[kept] for name in _COLUMNS}
        used, columns["shapes"] = np.unique(columns["shapes"], return_inverse=True)
        return replace(self, distinct=[self.distinct[n] for n in used.tolist()], **columns)

    def forwards(self) -> "Occurrences":
        """Reverse the lines that the producer drew from the last glyph to the first."""
        steps = np.diff(self.boxes[:, 0])
        joined = self._abreast & (np.diff(self.marks_before) == 0) & ~self.stacked[1:]
        joined &= np.abs(steps) < _MOST_UNLIKE * self._line_heights
        lines = np.cumsum(np.r_[False, ~joined])
        is_backwards = means(steps[joined] < 0, lines[1:][joined], lines[-1] + 1) > _BACKWARDS
        rows = np.arange(len(self))
        return self.only(np.lexsort((np.where(is_backwards[lines], -rows, rows), lines)))

    def split(self, kinds: Ints) -> tuple["Occurrences", Ints]:
        """Give each kind of occurrence of a shape its own number. Also return the old numbers."""
        pairs, shapes = np.unique(np.c_[self.shapes, kinds], axis=0, return_inverse=True)
        distinct = [self.distinct[number] for number in pairs[:, 0].tolist()]
        return replace(self, distinct=distinct, shapes=shapes.ravel()), pairs[:, 0]

    def each_shape(self, trait: Callable[[UnscaledPrediction], object]) -> np.ndarray:
        return np.array([trait(shape.prediction) for shape in self.distinct])

    def each(self, trait: Callable[[UnscaledPrediction], object]) -> np.ndarray:
        return self.each_shape(trait)[self.shapes]

    @cached_property
    def shape_boxes(self) -> Floats:
        return np.array([shape.box for shape in self.distinct]).reshape(-1, 4)

    @cached_property
    def boxes(self) -> Floats:
        """The box of each occurrence, with the page turned so that the glyph is upright."""
        anchors = self.anchors / self.rights
        return self.shape_boxes[self.shapes] + np.tile(np.c_[anchors.real, anchors.imag], 2)

    @cached_property
    def gaps(self) -> Floats:
        """The gap in points from each glyph to the next, or NaN if they are not in one line."""
        before, after = self.boxes[:-1], self.boxes[1:]
        across, up = overlaps(before, after).T
        stacked = self.stacked[:-1] & self.stacked[1:]
        follows = self._abreast & (after[:, 2] > before[:, 0])
        in_line = np.where(stacked, (across > 0) & self._alike, follows)
        return np.where(in_line, np.where(stacked, -up, after[:, 0] - before[:, 2]), np.nan)

    @cached_property
    def _alike(self) -> Bools:
        """Is each glyph on the same page as the next, and in the same orientation?"""
        return (np.diff(self.pages) == 0) & (np.diff(self.rights) == 0)

    @cached_property
    def _abreast(self) -> Bools:
        _, up = overlaps(self.boxes[:-1], self.boxes[1:]).T
        heights = sides(self.boxes)[:, 1]
        taller = np.maximum(heights[:-1], heights[1:])
        # A full stop and the quotation mark after it are as far apart as their line is high.
        are_marks = taller < _LARGEST_MARK * self._line_heights
        return self._alike & (up > -np.where(are_marks, self._line_heights, taller / 4))

    @cached_property
    def _line_heights(self) -> Floats:
        """For each glyph and the next, the greatest height among them and their neighbours."""
        heights = np.pad(sides(self.boxes)[:, 1], 1)
        taller = np.maximum(heights[1:-2], heights[2:-1])
        return np.maximum(heights[:-3], heights[3:]).clip(taller, _MOST_UNLIKE * taller)
