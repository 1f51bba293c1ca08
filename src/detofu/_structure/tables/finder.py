"""Try the regions of a page, from the best marked to the least, and keep those that are tables."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

import numpy as np

from detofu._structure.tables import ends, judge, prose, runs
from detofu._structure.tables.cells import Grid, cut
from detofu._structure.tables.columns import Columns
from detofu._structure.tables.frames import frames
from detofu._structure.tables.geometry import Box, Region, turned
from detofu._structure.tables.judge import Marking
from detofu._structure.tables.upright import Sheet, Type, upright
from detofu._structure.tables.words import Line, lines_of
from detofu._values import Ints, Ruling

_TURNS = (1, 1j, -1, -1j)
_LEAST_CLUSTERS = 4
_LEAST_RULES = 3  # above a table, below it and under its headings


def turned_grids(type_: Type, ruling: Ruling) -> Iterator[tuple[Grid, complex, Ints]]:
    """Each table, the direction of its text, and its clusters. The commonest direction is first."""
    quarters = np.rint(np.angle(type_.baselines) / (np.pi / 2)).astype(int) % len(_TURNS)
    free = ~type_.watermark
    for quarter in np.argsort(-np.bincount(quarters), kind="stable").tolist():
        turn = _TURNS[quarter]
        if np.count_nonzero(free & (quarters == quarter)) < _LEAST_CLUSTERS:
            continue
        if (sheet := upright(type_, free, ruling, turn)) is None:
            continue
        boxes = turned(type_.boxes, turn)
        loose = free.copy()  # spaces, leaders and typed rules
        loose[np.concatenate([word.clusters for word in sheet.words])] = False
        for grid in sorted(_Search(sheet).grids(), key=lambda grid: (grid.box.top, grid.box.left)):
            own = np.concatenate([word.clusters for cell in grid.cells for word in cell.words])
            if np.mean(quarters[own] == quarter) < 1 / 2:  # it is found again, the right way up
                continue
            clusters = np.union1d(own, np.flatnonzero(loose & free & grid.box.holds_each(boxes)))
            free[clusters] = False
            yield grid, turn, clusters


class _Search:
    """Each table that is found takes its words off the sheet."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._found: list[Box] = []
        self._refused: list[Box] = []  # grids that are no tables, nor are any parts of them
        self._em = float(np.median([word.size for word in sheet.words]))

    def grids(self) -> Iterator[Grid]:
        yield from self._in_frames()
        yield from self._in_lanes()

    def _in_frames(self) -> Iterator[Grid]:
        for whole in frames(self._sheet.region, self._em):
            frame = reduce(Region.without_rules_of, filter(whole.box.holds, self._found), whole)
            inside = [word for word in self._sheet.words if frame.box.holds(word)]
            for block, lines in ends.stacked_tables(frame, lines_of(inside, frame.vertical)):
                if body := ends.between_caption_and_notes(block, lines):
                    yield from self._tried(*body, Marking.GRID)

    def _in_lanes(self) -> Iterator[Grid]:
        page = self._sheet.region
        lines = lines_of(self._sheet.words, page.vertical)
        paragraphs = prose.free_paragraphs(lines)
        in_prose = {phrase for paragraph in paragraphs for phrase in paragraph}
        lanes = runs.ruled_lanes(page.horizontal, self._em)
        for lane in lanes + runs.open_lanes(paragraphs, page.box, self._em):
            for region, run, levels in list(runs.runs(lane, lines, in_prose, page)):
                if set(self._sheet.words).issuperset(w for line in run for w in line.words):
                    is_marked = levels >= _LEAST_RULES or ends.has_caption(region.box, lines)
                    marking = Marking.SOME if is_marked else Marking.NONE
                    for grid in self._tried(region, run, marking):
                        yield grid
                        lines = _without_taken(lines, self._sheet)

    def _tried(self, region: Region, lines: list[Line], marking: Marking) -> Iterator[Grid]:
        columns = Columns(region, lines)
        if len(columns) < 2:
            return
        is_refused = any(box.holds(region.box) for box in self._refused)
        if is_refused and columns.are_ruled and marking is not Marking.GRID:
            return
        if marking is not Marking.NONE:
            region, grown = ends.with_outer_rows(region, lines, columns, self._sheet.words)
            if len(grown) > len(lines):
                lines, columns = grown, Columns(region, grown)
        grid = cut(region, lines, columns)
        if judge.is_table(grid, marking, region, lines, self._sheet.curves):
            taken = {word for line in lines for word in line.words}
            words = [word for word in self._sheet.words if word not in taken]
            self._sheet = replace(self._sheet, words=words)
            self._found.append(grid.box)
            yield grid
        elif marking is Marking.GRID:
            self._refused.append(grid.box)


def _without_taken(lines: list[Line], sheet: Sheet) -> list[Line]:
    free = set(sheet.words)
    rest = ([phrase for phrase in line.phrases if free.issuperset(phrase.words)] for line in lines)
    return [Line.of(phrases) for phrases in rest if phrases]
