"""Refuse what is laid out in rows and columns but is no table: charts, forms and framed prose.

A ruled grid is never put to the models, and they have seen no curves and no vertical text.
"""

import re
from collections import Counter, defaultdict
from itertools import groupby, pairwise
from statistics import fmean

import numpy as np

from detofu._lines.segments import DOWN, parallel
from detofu._structure import cues
from detofu._structure.geometry import TOUCHING, median
from detofu._structure.tables.cells import CellGrid, GridCell
from detofu._structure.text_lines import extents
from detofu._structure.upright import UprightPage
from detofu._values import Bools, Floats

_MOST, _NEARLY_ALL = 0.6, 0.85
_LEAST_INK, _SPARSE_INK = 0.025, 0.15  # the share of the area that text covers
_CURVES_OF_A_CHART = 0.5  # the length of a chart's curves, as a share of that of its text
_LEAST_TICKS = 4  # on an axis
_LEAST_ENTRIES = 3  # in a table of contents
_MANY_COLUMNS = 5
_PAGE_OF_TEXT = 600  # characters
_SQUARE = 1.7  # ems; the side of a box for one character
_WITHIN_LINE = 1.75  # ems; anything set across one vertical line is narrower, furigana included

# A number such as 2.1 or A.3 and then a title, with no amount after it.
_SECTION = re.compile(r"(?:\d{1,2}|[A-Z])(?:\.\d{1,2})+ [^\W\d](?!.*\d[.,]\d{2,}\b(?!\.))")
_ITEM_NUMBER = re.compile(r"\d{1,3}")
_PAGE_NUMBER = re.compile(r"\d{1,4}|[ivx]{1,6}")
_TICK_LABEL = re.compile(r"[$€£¥]?(-?\d+(?:\.\d+)?)%?")


def is_table(grid: CellGrid, is_ruled: bool, curves: Floats) -> bool:
    if grid.shape[0] == 1:  # It may be the last row of a table on the page before.
        return is_ruled and len(grid.cells) > 2 and any(map(_is_figure, grid.cells[1:]))
    if _full_rows(grid) < 2 or _is_drawing(grid, curves) or _is_form(grid):
        return False
    if _is_squared_paper(grid) or _is_page_layout(grid):
        return False
    return is_ruled or not (_is_list(grid) or _is_contents(grid) or _is_vertical_text(grid))


def is_vertical_prose(page: UprightPage, is_upright: Bools) -> bool:
    """Is the page vertical text with no rules, in which no cell could stand above another?

    A cell there would be a figure, or text that runs across. The numbers of items, which are set
    across the heads of the lines, are no figures. `is_upright` is for the glyph of each cluster.
    """
    segments = page.text.clusters.segments
    runs_down = is_upright & parallel(segments.directions, DOWN)
    if len(page.ruling.edges) or np.count_nonzero(runs_down) <= _MOST * len(runs_down):
        return False
    widest = _WITHIN_LINE * median(segments.sizes)
    cells = [n for n in page.pieces if (n.turn != DOWN and n.width > widest) or _is_amount(n.text)]
    spans = sorted(extents(cells, 1)[:, ::2].tolist()) if cells[1:] else []
    return all(right <= left for (_, right), (left, _) in pairwise(spans))


def _is_amount(text: str) -> bool:
    return cues.is_value(text) and not all(map(cues.is_marker_in_table, text.split()))


def _is_figure(cell: GridCell) -> bool:
    return cues.is_numeric(cell.text)


def _full_rows(grid: CellGrid) -> int:
    """How many rows have more than one cell."""
    return sum(count > 1 for count in Counter(cell.rows[0] for cell in grid.cells).values())


def _has_figures(grid: CellGrid) -> bool:
    """Is any column mostly figures?"""
    single = [cell for cell in grid.cells if len(cell.columns) == 1]
    counts = Counter(cell.columns[0] for cell in single)
    figures = Counter(cell.columns[0] for cell in single if _is_figure(cell))
    return any(count > max(1, _MOST * counts[column]) for column, count in figures.items())


def _is_drawing(grid: CellGrid, curves: Floats) -> bool:
    """Is this grid a chart or a diagram? Its share of ink tells, or else its curves and labels."""
    words = [word for cell in grid.cells for word in cell.words]
    ink = sum(word.width * word.height for word in words) / (grid.box.width * grid.box.height)
    if not _LEAST_INK < ink < _SPARSE_INK:
        return ink <= _LEAST_INK
    curves = curves[grid.box.holds_each(curves)]
    sides = curves[:, 2:] - curves[:, :2]
    # A diagonal that strikes out an empty cell runs from corner to corner.
    is_diagonal = np.abs(curves[:, ::2, None] - grid.edges).min(axis=2).max(axis=1) < TOUCHING
    length = np.hypot(*sides[~is_diagonal].T).sum()
    is_curved = length > _CURVES_OF_A_CHART * sum(word.width for word in words)
    return is_curved or _has_axis(grid)


def _has_axis(grid: CellGrid) -> bool:
    """Does a column count down in equal steps: to zero, or beside cells that are mostly blank?"""
    columns: dict[int, list[float]] = defaultdict(list)
    for cell in grid.cells:
        ticks = (_TICK_LABEL.fullmatch(word.text.replace(",", "")) for word in cell.words)
        columns[cell.columns[0]] += (float(tick[1]) for tick in ticks if tick)
    for column, amounts in columns.items():
        steps = {round(one - other, 6) for one, other in pairwise(amounts)}
        if len(amounts) >= _LEAST_TICKS and len(steps) == 1 and min(steps) > 0:
            return (column == 0 and 0 in amounts) or _full_rows(grid) < _MOST * len(amounts)
    return False


def _is_list(grid: CellGrid) -> bool:
    """Is this grid a list: bullets or numbers beside words, with no headings?"""
    if grid.shape[1] != 2:
        return False
    labels = [cell.text for cell in grid.cells if cell.columns[0] == 0]
    numbers = [int(label) for label in labels if _ITEM_NUMBER.fullmatch(label)]
    counts_items = numbers == list(range(1, len(labels) + 1))
    is_wordy = not any(_is_figure(cell) for cell in grid.cells if cell.columns[0])
    return all(map(cues.is_marker_in_table, labels)) or (counts_items and is_wordy)


def _is_contents(grid: CellGrid) -> bool:
    """Is this grid a table of contents: numbered sections, or rising pages, with no headings?"""
    rows = [[c.text for c in row] for _, row in groupby(grid.cells, lambda cell: cell.rows[0])]
    sections = [bool(_SECTION.match(" ".join(row))) for row in rows]
    if sections[0] and fmean(sections) > _MOST:
        return True
    pages = [row[-1] for row in rows if row[1:] and not cues.is_numeric(row[-2])]
    numbers = [int(page) for page in pages if _PAGE_NUMBER.fullmatch(page) and page.isdecimal()]
    rises = fmean([one <= other for one, other in pairwise(numbers)] or [1]) > _NEARLY_ALL
    is_headed = len(rows[0]) > 1 and not _PAGE_NUMBER.fullmatch(rows[0][-1])
    count = sum(bool(_PAGE_NUMBER.fullmatch(page)) for page in pages)
    return rises and not is_headed and count >= max(_LEAST_ENTRIES, _MOST * len(rows))


def _is_squared_paper(grid: CellGrid) -> bool:
    """Is this grid writing paper, with one letter in each square?"""
    letters = (cell for cell in grid.cells if len(cell.text) == 1 and cell.text.isalpha())
    return sum(c.box.width < _SQUARE * c.words[0].size for c in letters) > len(grid.cells) / 2


def _is_page_layout(grid: CellGrid) -> bool:
    """Do the rules only frame a page's prose, which fills one cell?"""
    lengths = [len(cell.text) for cell in grid.cells]
    return max(lengths) > max(_PAGE_OF_TEXT, _MOST * sum(lengths))


def _is_form(grid: CellGrid) -> bool:
    """Is this grid a form: mostly blank or irregular boxes, with no headings and no numbers?"""
    height, width = grid.shape
    counts = Counter(cell.rows[0] for cell in grid.cells)
    is_headed = counts[0] >= max(2, _MOST * width) or counts[1] >= max(_MANY_COLUMNS, _MOST * width)
    is_sparse = len(grid.cells) <= height * width / 2 or _full_rows(grid) < height / 2
    return is_sparse and not is_headed and not _has_figures(grid)


def _is_vertical_text(grid: CellGrid) -> bool:
    """Are the grid's columns really lines of vertical text?"""
    words = [word for cell in grid.cells for word in cell.words]
    stacked = (w.height > 2 * w.size or cues.is_cjk_character(w.text) for w in words)
    return fmean(stacked) > _MOST and not _has_figures(grid)
