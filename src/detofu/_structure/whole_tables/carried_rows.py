"""Find the last rows of a table at the top of the next page, too few to be found on their own."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from detofu._structure import cues
from detofu._structure.geometry import side_by_side, turned
from detofu._structure.tables import PageTable
from detofu._structure.text_lines import TextLine, joined_line
from detofu._structure.upright import UprightPage
from detofu._structure.whole_tables.continuation import ALIGNED, MARGIN, ends_page, is_at_foot
from detofu._structure.whole_tables.pieces import Piece
from detofu._structure.whole_tables.totals import is_total
from detofu.tables import Cell, Table

_TOP = 0.25  # of the page's height; carried rows begin above it
_MOST_ROWS = 3  # more would have been found as a table
_WIDEST_PITCH = 3.5  # ems
_HALF_ROW = 0.75  # ems

_AMOUNT = re.compile(r"\d[.,\s]\d")  # no page number has a separator

_CarriedRow = dict[int, TextLine]  # by column


def carried_rows(last: Piece, page: UprightPage, tables: Sequence[PageTable]) -> PageTable | None:
    """The rows that go on from `last` above the `tables` of the next page, if there are any."""
    if not last.figure_columns or not is_at_foot(last):
        return None
    frame = last.upright(page.box)
    tops = (last.upright(table.table.box).top for table in tables)
    is_high = page.boxes(last.turn)[:, 3] < min([*tops, frame.top + _TOP * frame.height])
    lines = page.lines(is_high & ~page.text.clusters.watermark)
    rows: list[_CarriedRow] = []
    for parts in side_by_side(line for line in lines if line.turn == last.turn):
        is_in_margin = parts[0].middle < frame.top + MARGIN * frame.height
        row = _in_columns(parts, page, last)
        if rows and (not row or parts[0].middle - _level(rows[-1]) > _WIDEST_PITCH * last.em):
            break
        if row and not (is_in_margin and _is_running_head(row)):
            rows.append(row)
        elif not is_in_margin:
            break
    if not 0 < len(rows) <= _MOST_ROWS or not ends_page(last):
        return None
    return _table(rows, last)


def _level(row: _CarriedRow) -> float:
    return next(iter(row.values())).middle


def _is_running_head(row: _CarriedRow) -> bool:
    """A title with a page number at its right looks like a label with one small figure."""
    label, *figures = (line.text for line in row.values())
    return len(figures) == 1 and not is_total(label) and not _AMOUNT.search(figures[0])


def _in_columns(parts: list[TextLine], page: UprightPage, last: Piece) -> _CarriedRow | None:
    """A row's text by column, if it has figures, and only figures, under the table's figures."""
    lefts, rights = last.edges.T
    columns: dict[int, list[TextLine]] = {}
    for part in parts:
        holds = (lefts - last.em / 2 < part.left) & (part.right < rights + last.em / 2)
        if not holds.any():
            return None
        columns.setdefault(int(holds.argmax()), []).append(part)
    row = {column: joined_line(page.text, own) for column, own in columns.items()}
    figures = last.figure_columns & row.keys()
    for column in figures:
        left, right = np.array([row[column].left, row[column].right]) - last.ink[column]
        is_aligned = min(abs(left), abs(right), abs(left + right) / 2) < ALIGNED * last.em
        if not (is_aligned and cues.is_numeric(row[column].text)):
            return None
    return row if figures and len(row) > 1 else None


def _table(rows: list[_CarriedRow], last: Piece) -> PageTable:
    def in_user_space(*sides: float) -> tuple[float, float, float, float]:
        left, bottom, right, top = turned(np.array([sides]), last.turn)[0].round(2).tolist()
        return left, bottom, right, top

    middles, half = list(map(_level, rows)), _HALF_ROW * last.em
    levels = [middles[0] - half, *(sum(pair) / 2 for pair in pairwise(middles)), middles[-1] + half]
    cells = []
    for at, row in enumerate(rows):
        for column, line in row.items():
            left, right = last.edges[column]
            box = in_user_space(left, levels[at], right, levels[at + 1])
            confidence = round(line.confidence, 4)
            cells.append(Cell(line.styled.plain(), at, column, 1, 1, box, confidence))
    lines = [line for row in rows for line in row.values()]
    clusters = np.sort(np.concatenate([line.clusters for line in lines]))
    box = in_user_space(last.box.left, levels[0], last.box.right, levels[-1])
    table = Table(box, tuple(cells), heading_rows=0, cut_confidence=last.table.cut_confidence)
    return PageTable(table, clusters, [[line.styled] for line in lines])
