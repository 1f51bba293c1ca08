"""One page's piece of a table: where its columns are, and what text stands around it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from detofu._structure import cues
from detofu._structure.geometry import TURNS, Box, median, side_by_side, turned
from detofu._structure.tables import PageTable
from detofu._structure.text_lines import TextLine, extents, joined_line
from detofu._structure.upright import UprightPage, nearest_turns
from detofu._values import Floats
from detofu.tables import Table

OUTER_MARGIN = 0.08  # of the page's height; no text of the body stands within it
TITLE_SIZE = 1.25  # times the size of ordinary text

_NEAR = 3.0  # ems; the widest gap between a table and its caption, or two parts of its title
_ABOVE, _BELOW = 14, 9  # ems; a caption lies within this distance
_SAMPLED_CELLS = 400  # so many show where a long table's columns are
_MOSTLY = 0.6


@dataclass(frozen=True, eq=False)
class Piece:
    """A table as it was cut on one page. Its geometry is in the upright space of its own text."""

    found: PageTable
    page: UprightPage
    neighbours: Sequence[PageTable]  # the page's other tables

    @property
    def table(self) -> Table:
        return self.found.table

    @cached_property
    def width(self) -> int:
        return max(cell.column + cell.column_span for cell in self.table.cells)

    @cached_property
    def turn(self) -> complex:
        """The commonest direction of its text in which its last cell follows its first."""
        counts = np.bincount(nearest_turns(self.page.baselines(self.found.clusters)))
        ends = np.array([self.table.cells[0].box, self.table.cells[-1].box])

        def rank(quarter: int) -> tuple[bool, int]:
            first, last = turned(ends, TURNS[quarter])
            return bool(last[3] >= first[3] and last[2] > first[0]), counts[quarter]

        return TURNS[max(np.flatnonzero(counts).tolist(), key=rank)]

    def upright(self, box: Sequence[float]) -> Box:
        return Box(*turned(np.array([box]), self.turn)[0].tolist())

    @cached_property
    def box(self) -> Box:
        return self.upright(self.table.box)

    @cached_property
    def _page_box(self) -> Box:
        return self.upright(self.page.box)

    def depth(self, level: float) -> float:
        """How far down its page a level is, from 0 to 1."""
        return (level - self._page_box.top) / max(self._page_box.height, 1)

    @cached_property
    def neighbour_boxes(self) -> list[Box]:
        return [self.upright(other.table.box) for other in self.neighbours]

    @cached_property
    def em(self) -> float:
        return median(self.page.text.clusters.segments.sizes[self.found.clusters])

    @cached_property
    def edges(self) -> Floats:
        """The left and right of each column's cells. NaN if only merged cells cover it."""
        cells, edges = self.table.cells, np.full((self.width, 2), np.nan)
        boxes = turned(np.array([cell.box for cell in cells]), self.turn)
        edges[[cell.column for cell in cells], 0] = boxes[:, 0]
        edges[[cell.column + cell.column_span - 1 for cell in cells], 1] = boxes[:, 2]
        return edges

    @cached_property
    def ink(self) -> Floats:
        """The median left and right of the body's text in each column. NaN if it has none."""
        headings = min(self.table.heading_rows, self.table.cells[-1].row)
        cells = [c for c in self.table.cells if c.column_span == 1 and c.row >= headings]
        cells = cells[-_SAMPLED_CELLS:]
        own = self.found.clusters[~self.page.text.clusters.blank[self.found.clusters]]
        glyphs = self._cluster_boxes[own]
        sides: list[tuple[list[float], list[float]]] = [([], []) for _ in range(self.width)]
        boxes = turned(np.array([cell.box for cell in cells]).reshape(-1, 4), self.turn)
        x, y = (glyphs[:, :2] + glyphs[:, 2:]).T / 2
        for cell, (left, top, right, bottom) in zip(cells, boxes.tolist(), strict=True):
            if len(inside := glyphs[(left < x) & (x < right) & (top < y) & (y < bottom)]):
                sides[cell.column][0].append(inside[:, 0].min())
                sides[cell.column][1].append(inside[:, 2].max())
        return np.array([(median(lefts), median(rights)) for lefts, rights in sides])

    @cached_property
    def figure_columns(self) -> set[int]:
        """The columns, other than the first, in which most cells of the body are figures."""
        columns = zip(*self.table.rows[self.table.heading_rows :], strict=True)
        filled = ([text for text in column if text] for column in columns)
        return {
            at
            for at, texts in enumerate(filled)
            if at and sum(map(cues.is_numeric, texts)) > _MOSTLY * len(texts)
        }

    def lines(self, area: Box) -> dict[TextLine, Box]:
        """The lines of an area that are in no table, with their boxes."""
        wanted = area.holds_each(self._cluster_boxes) & ~self.page.text.clusters.watermark
        for table in (self.found, *self.neighbours):
            wanted[table.clusters] = False
        lines = self.page.lines(wanted)
        boxes = extents(lines, self.turn).tolist()
        return {line: Box(*box) for line, box in zip(lines, boxes, strict=True)}

    @cached_property
    def above(self) -> list[TextLine]:
        """The lines that follow each other closely upwards from it, the nearest first."""
        return self._stacked(self.box.top, self.box.top - _ABOVE * self.em)

    @cached_property
    def below(self) -> list[TextLine]:
        return self._stacked(self.box.bottom, self.box.bottom + _BELOW * self.em)

    def is_in_line(self, box: Box) -> bool:
        """Is some part of the box straight above or below it?"""
        return box.left < self.box.right and box.right > self.box.left

    def _stacked(self, level: float, limit: float) -> list[TextLine]:
        side = 1 if limit > level else -1
        for box in filter(self.is_in_line, self.neighbour_boxes):
            if 0 < side * (box.middle - level) < side * (limit - level):
                limit = box.middle
        lines = self.lines(Box(-np.inf, min(level, limit), np.inf, max(level, limit)))
        stack = []
        for parts in side_by_side(n for n in lines if n.turn == self.turn)[::side]:
            # A caption may begin in the margin, to the left of a centred table.
            own = [part for part in parts if self.is_in_line(lines[part]) or self._leads(part)]
            if own:
                line = joined_line(self.page.text, own)
                if side * (line.middle - level) - line.size / 2 > _NEAR * max(self.em, line.size):
                    break
                level = line.middle + side * line.size / 2
                stack.append(line)
        return stack

    def _leads(self, line: TextLine) -> bool:
        is_to_the_left = line.right < self.box.left < line.right + self.box.width / 2
        is_free = all(box.left > line.right for box in self.neighbour_boxes)
        return is_to_the_left and is_free and cues.has_table_label(line.text)

    @cached_property
    def _cluster_boxes(self) -> Floats:
        return self.page.boxes(self.turn)
