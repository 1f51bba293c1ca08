"""Tell a table from a chart, a form, a list, a table of contents or prose in columns.

The fewer rules a region has, the more it must prove by its alignment, its numbers or a caption.
"""

import re
from collections import Counter
from enum import Enum, auto
from itertools import pairwise
from statistics import fmean

import numpy as np

from detofu._structure import cues
from detofu._structure.geometry import Box, Region, around
from detofu._structure.tables.cells import CellGrid, GridCell
from detofu._structure.tables.phrases import PhraseLine, paragraphs
from detofu._values import Floats


class Marking(Enum):
    """How clearly rules or a caption mark a region as a table."""

    NONE = auto()
    SOME = auto()  # rules right across it, or a caption
    GRID = auto()


_LEAST_ROWS = {Marking.NONE: 3, Marking.SOME: 2, Marking.GRID: 2}  # rows with several cells
_LEAST_ALIGNED = {Marking.NONE: 0.8, Marking.SOME: 0.65}
_MOST, _NEARLY_ALL = 0.6, 0.85
_LEAST_INK, _SPARSE_INK, _MOST_INK = 0.025, 0.15, 0.72  # the share of the area that text covers
_CURVES_OF_A_CHART = 0.5  # the length of a chart's curves, as a share of that of its text
_LEAST_TICKS = 4  # on an axis
_LEAST_ROWS_OF_WORDS = 4
_MANY_COLUMNS = 5
_PAGE_OF_TEXT = 600  # characters

_TICK_LABEL = re.compile(r"[$€£¥]?(-?\d+(?:\.\d+)?)%?")
_BARE_PAGE_NUMBER = re.compile(r"\d{1,4}")
_ROMAN_NUMERAL = re.compile(r"[ivxIVXⅠ-Ⅻⅰ-ⅻ ]+")

# In ems.
_ALIGNED = 0.4
_SQUARE = 1.7  # the side of a box for one character


def is_table(
    grid: CellGrid, marking: Marking, region: Region, lines: list[PhraseLine], curves: Floats
) -> bool:
    if _full_rows(grid) < _LEAST_ROWS[marking]:
        return False
    if _is_drawing(grid, lines, curves) or _is_squared_paper(grid) or _is_form(grid):
        return False
    if marking is Marking.GRID:
        return not _is_page_layout(grid, region, lines)
    if _is_vertical_text(grid) or _is_list(grid) or _is_contents(grid):
        return False
    is_aligned = _aligned_share(grid) >= _LEAST_ALIGNED[marking]
    return is_aligned and (marking is Marking.SOME or _has_records(grid))


def _full_rows(grid: CellGrid) -> int:
    """How many rows have more than one cell."""
    return sum(count > 1 for count in Counter(cell.rows[0] for cell in grid.cells).values())


def _columns(grid: CellGrid) -> list[list[GridCell]]:
    """The cells of each column, without those that span several columns."""
    columns: list[list[GridCell]] = [[] for _ in range(grid.shape[1])]
    for cell in grid.cells:
        if len(cell.columns) == 1:
            columns[cell.columns[0]].append(cell)
    return columns


def _is_drawing(grid: CellGrid, lines: list[PhraseLine], curves: Floats) -> bool:
    """Is this grid a chart or a diagram? Its share of ink tells, or else its curves and labels."""
    words = [word for cell in grid.cells for word in cell.words]
    ink = sum(word.width * word.height for word in words) / (grid.box.width * grid.box.height)
    if not _LEAST_INK < ink < _SPARSE_INK:
        return not _LEAST_INK < ink < _MOST_INK
    curves = curves[grid.box.holds_each(curves)]
    length = np.hypot(*(curves[:, 2:] - curves[:, :2]).T).sum()
    is_curved = length > _CURVES_OF_A_CHART * sum(word.width for word in words)
    return is_curved or _has_axis(grid) or _are_scattered(lines)


def _are_scattered(lines: list[PhraseLine]) -> bool:
    """Are most lines one number alone, as where each bar of a chart has its value?"""
    return (
        fmean(len(ln.phrases) == 1 and cues.is_number(ln.phrases[0].text) for ln in lines) > _MOST
    )


def _has_axis(grid: CellGrid) -> bool:
    """Does the first column count down to zero in equal steps, as a chart's axis does?"""
    labels = [word.text.replace(",", "") for cell in _columns(grid)[0] for word in cell.words]
    amounts = [float(tick[1]) for label in labels if (tick := _TICK_LABEL.fullmatch(label))]
    steps = {round(one - other, 6) for one, other in pairwise(amounts)}
    return len(amounts) >= _LEAST_TICKS and len(steps) == 1 and min(steps) > 0 and 0 in amounts


def _is_squared_paper(grid: CellGrid) -> bool:
    """Is this grid writing paper, with one letter in each square?"""

    def is_square(cell: GridCell) -> bool:
        return len(cell.text) == 1 and cell.box.width < _SQUARE * cell.words[0].size

    squares = [cell for cell in grid.cells if is_square(cell)]
    return sum(cell.text.isalpha() for cell in squares) > len(grid.cells) / 2


def _is_page_layout(grid: CellGrid, region: Region, lines: list[PhraseLine]) -> bool:
    """Do the rules only frame a page's prose, or separate its columns?"""
    lengths = [len(cell.text) for cell in grid.cells]
    if max(lengths) > max(_PAGE_OF_TEXT, _MOST * sum(lengths)):
        return True
    box = region.box
    rules = region.horizontal.between(lines[0].middle, lines[-1].middle)
    across = rules[rules.ends - rules.starts > _MOST * box.width]
    if len(set(np.searchsorted([line.middle for line in lines], across.levels).tolist())) > 1:
        return False
    prose = [phrase for paragraph in paragraphs(lines) for phrase in paragraph]
    labels = [cell for cell in _columns(grid)[0] if not any(map(cell.box.holds, prose))]
    if len(labels) > max(2, _MOST * grid.shape[0]):
        return False
    in_prose = sum(phrase.width for phrase in prose)
    return in_prose > sum(phrase.width for line in lines for phrase in line.phrases) / 2


def _is_form(grid: CellGrid) -> bool:
    """Is this grid a form: mostly blank or irregular boxes, with no headings and no numbers?"""
    height, width = grid.shape
    counts = Counter(cell.rows[0] for cell in grid.cells)
    is_headed = counts[0] >= max(2, _MOST * width) or counts[1] >= max(_MANY_COLUMNS, _MOST * width)
    if is_headed or any(map(_is_numeric, _columns(grid))):
        return False
    return len(grid.cells) < height * width / 2 or _full_rows(grid) <= height / 2


def _is_vertical_text(grid: CellGrid) -> bool:
    """Are the grid's columns really lines of vertical text?"""
    words = [word for cell in grid.cells for word in cell.words]
    stacked = (w.height > 2 * w.size or cues.is_cjk_character(w.text) for w in words)
    return fmean(stacked) > _MOST and not any(map(_is_numeric, _columns(grid)))


def _is_list(grid: CellGrid) -> bool:
    """Is this grid a list: markers beside their items, or a question's choices in columns?"""
    marked = [cell for cell in grid.cells if cues.is_item_in_table(cell.text)]
    if sum(cell.columns[0] > 0 for cell in marked) > len(grid.cells) / 4:
        return True
    labels = [
        cues.is_marker_in_table(cell.text) or len(cell.text) == 1 for cell in _columns(grid)[0]
    ]
    is_marked = sum(labels) > _MOST * len(labels) and labels[:1] == [True]
    return is_marked and grid.shape[1] == 2


def _is_contents(grid: CellGrid) -> bool:
    """Is this grid a table of contents, whose rising page numbers have no heading?"""
    columns = _columns(grid)
    for pages, *others in (columns[::-1], columns):
        numbers = [int(cell.text) for cell in pages if _BARE_PAGE_NUMBER.fullmatch(cell.text)]
        if len(numbers) <= _MOST * len(pages) or any(map(_is_numeric, others[:1])):
            continue
        rises = fmean([one <= other for one, other in pairwise(numbers)] or [0]) > _NEARLY_ALL
        is_headed = pages[0].rows[0] == 0 and _is_word(pages[0].text)
        if rises and not is_headed and (pages is columns[-1] or len(others) == 1):
            return True
    return False


def _is_word(text: str) -> bool:
    return any(map(str.isalpha, text)) and not _ROMAN_NUMERAL.fullmatch(text)


def _is_numeric(column: list[GridCell]) -> bool:
    return sum(cues.is_numeric(cell.text) for cell in column) > max(1, _MOST * len(column))


def _aligned_share(grid: CellGrid) -> float:
    """The share of the cells below the first row that align with another in their column."""
    aligned = 0
    for column in _columns(grid):
        boxes = [Box(*around(cell.words)) for cell in column if cell.rows[0]]
        edges = np.array([(box.left, box.centre, box.right) for box in boxes]).reshape(-1, 3)
        if len(edges) < 2:
            aligned += len(edges) * (grid.shape[0] < 3)
            continue
        order = np.argsort(edges, axis=0)
        is_near = np.diff(np.sort(edges, axis=0), axis=0) < _ALIGNED * column[0].words[0].size
        aligned += len({*order[1:][is_near].tolist(), *order[:-1][is_near].tolist()})
    return aligned / sum(cell.rows[0] > 0 for cell in grid.cells)


def _has_records(grid: CellGrid) -> bool:
    """Do most rows have several cells, and are there numbers, or else many full rows?"""
    height, width = grid.shape
    if _full_rows(grid) < _MOST * height:
        return False
    if sum(map(len, filter(_is_numeric, _columns(grid)[1:]))) > height / 2:
        return True
    return (
        width > 2
        and height >= _LEAST_ROWS_OF_WORDS
        and len(grid.cells) > _NEARLY_ALL * height * width
    )
