"""Try a page's regions, those with the most rules first, and keep the ones that are tables."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

import numpy as np

from detofu._structure.geometry import Box, Region
from detofu._structure.tables import ends, judge, runs
from detofu._structure.tables.cells import CellGrid, cut
from detofu._structure.tables.columns import Columns
from detofu._structure.tables.judge import Marking
from detofu._structure.tables.phrases import PhraseLine, free_paragraphs, lines_of
from detofu._structure.tables.rules import RuledWords, frames, ruled_words
from detofu._structure.upright import UprightPage
from detofu._values import Ints

_TURNS = (1, 1j, -1, -1j)
_LEAST_CLUSTERS = 4
_LEAST_RULES = 3  # as a table has above it, below it and under its headings


def find_grids(page: UprightPage) -> Iterator[tuple[CellGrid, complex, Ints]]:
    """Each table, with the direction of its text and its clusters.

    The commonest direction is searched first.
    """
    baselines = page.text.ups * -1j
    quarters = np.rint(np.angle(baselines) / (np.pi / 2)).astype(int) % len(_TURNS)
    free = ~page.text.clusters.watermark
    for quarter in np.argsort(-np.bincount(quarters), kind="stable").tolist():
        turn = _TURNS[quarter]
        if np.count_nonzero(free & (quarters == quarter)) < _LEAST_CLUSTERS:
            continue
        if (ruled := ruled_words(page, free, turn)) is None:
            continue
        boxes = page.boxes(turn)
        loose = free.copy()  # spaces, leaders and typed rules
        loose[np.concatenate([word.clusters for word in ruled.words])] = False
        for grid in sorted(
            _TableSearch(ruled).grids(), key=lambda grid: (grid.box.top, grid.box.left)
        ):
            own = np.concatenate([word.clusters for cell in grid.cells for word in cell.words])
            if np.mean(quarters[own] == quarter) < 1 / 2:  # A later direction will find it.
                continue
            clusters = np.union1d(own, np.flatnonzero(loose & free & grid.box.holds_each(boxes)))
            free[clusters] = False
            yield grid, turn, clusters


class _TableSearch:
    """The search in one direction. A table that is found removes its words from the search."""

    def __init__(self, ruled: RuledWords) -> None:
        self._page = ruled
        self._found: list[Box] = []
        self._refused: list[Box] = []  # ruled grids that were judged not to be tables
        self._em = float(np.median([word.size for word in ruled.words]))

    def grids(self) -> Iterator[CellGrid]:
        yield from self._in_frames()
        yield from self._in_lanes()

    def _in_frames(self) -> Iterator[CellGrid]:
        for whole in frames(self._page.region, self._em):
            frame = reduce(Region.without_rules_of, filter(whole.box.holds, self._found), whole)
            inside = [word for word in self._page.words if frame.box.holds(word)]
            for block, lines in ends.stacked_tables(frame, lines_of(inside, frame.vertical)):
                if body := ends.between_caption_and_notes(block, lines):
                    yield from self._tried(*body, Marking.GRID)

    def _in_lanes(self) -> Iterator[CellGrid]:
        page = self._page.region
        lines = lines_of(self._page.words, page.vertical)
        paragraphs = free_paragraphs(lines)
        in_prose = {phrase for paragraph in paragraphs for phrase in paragraph}
        lanes = runs.ruled_lanes(page.horizontal, self._em)
        for lane in lanes + runs.open_lanes(paragraphs, page.box, self._em):
            for region, run, levels in list(runs.runs(lane, lines, in_prose, page)):
                if set(self._page.words).issuperset(w for line in run for w in line.words):
                    is_marked = levels >= _LEAST_RULES or ends.has_caption(region.box, lines)
                    marking = Marking.SOME if is_marked else Marking.NONE
                    for grid in self._tried(region, run, marking):
                        yield grid
                        lines = _without_taken(lines, self._page)

    def _tried(
        self, region: Region, lines: list[PhraseLine], marking: Marking
    ) -> Iterator[CellGrid]:
        """Cut a region into cells, and yield the result if it is a table."""
        columns = Columns(region, lines)
        if len(columns) < 2:
            return
        is_refused = any(box.holds(region.box) for box in self._refused)
        if is_refused and columns.are_ruled and marking is not Marking.GRID:
            return
        if marking is not Marking.NONE:
            region, grown = ends.with_outer_rows(region, lines, columns, self._page.words)
            if len(grown) > len(lines):
                lines, columns = grown, Columns(region, grown)
        grid = cut(region, lines, columns)
        if judge.is_table(grid, marking, region, lines, self._page.curves):
            taken = {word for line in lines for word in line.words}
            words = [word for word in self._page.words if word not in taken]
            self._page = replace(self._page, words=words)
            self._found.append(grid.box)
            yield grid
        elif marking is Marking.GRID:
            self._refused.append(grid.box)


def _without_taken(lines: list[PhraseLine], ruled: RuledWords) -> list[PhraseLine]:
    """The lines, less the phrases that a table has taken."""
    free = set(ruled.words)
    rest = ([phrase for phrase in line.phrases if free.issuperset(phrase.words)] for line in lines)
    return [PhraseLine.of(phrases) for phrases in rest if phrases]
