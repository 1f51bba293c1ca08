"""Tell a table from a chart, a form, a list, a table of contents or prose in columns.

The less a region is marked by rules, the more its text must show by itself.
"""

from collections import Counter
from enum import Enum, auto
from itertools import pairwise
from statistics import fmean

import numpy as np

from detofu._structure.tables import kinds
from detofu._structure.tables.cells import Cell, Grid
from detofu._structure.tables.geometry import Box, Region, around
from detofu._structure.tables.prose import paragraphs
from detofu._structure.tables.words import Line
from detofu._values import Floats


class Marking(Enum):
    NONE = auto()
    SOME = auto()  # rules right across it, or a caption
    GRID = auto()


_LEAST_ROWS = {Marking.NONE: 3, Marking.SOME: 2, Marking.GRID: 2}  # that have several cells
_LEAST_ALIGNED = {Marking.NONE: 0.8, Marking.SOME: 0.65}
_MOST, _NEARLY_ALL = 0.6, 0.85
_LEAST_INK, _SPARSE_INK, _MOST_INK = 0.025, 0.15, 0.72  # the share of the area that text covers
_CURVES_OF_A_CHART = 0.5  # their length, against that of the text
_LEAST_TICKS = 4  # on an axis
_LEAST_ROWS_OF_WORDS = 4
_MANY_COLUMNS = 5
_PAGE_OF_TEXT = 600  # characters

# In ems.
_ALIGNED = 0.4
_SQUARE = 1.7  # the side of a box for one character


def is_table(
    grid: Grid, marking: Marking, region: Region, lines: list[Line], curves: Floats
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


def _full_rows(grid: Grid) -> int:
    return sum(count > 1 for count in Counter(cell.rows[0] for cell in grid.cells).values())


def _columns(grid: Grid) -> list[list[Cell]]:
    """Without the cells that span several."""
    columns: list[list[Cell]] = [[] for _ in range(grid.shape[1])]
    for cell in grid.cells:
        if len(cell.columns) == 1:
            columns[cell.columns[0]].append(cell)
    return columns


def _is_drawing(grid: Grid, lines: list[Line], curves: Floats) -> bool:
    """It has hardly any text or nothing else, or little text that lies as a chart's does."""
    words = [word for cell in grid.cells for word in cell.words]
    ink = sum(word.width * word.height for word in words) / (grid.box.width * grid.box.height)
    if not _LEAST_INK < ink < _SPARSE_INK:
        return not _LEAST_INK < ink < _MOST_INK
    curves = curves[grid.box.holds_each(curves)]
    length = np.hypot(*(curves[:, 2:] - curves[:, :2]).T).sum()
    is_curved = length > _CURVES_OF_A_CHART * sum(word.width for word in words)
    return is_curved or _has_axis(grid) or _are_scattered(lines)


def _are_scattered(lines: list[Line]) -> bool:
    """Most are a number alone, as where each bar of a chart has its value."""
    return (
        fmean(len(ln.phrases) == 1 and kinds.is_number(ln.phrases[0].text) for ln in lines) > _MOST
    )


def _has_axis(grid: Grid) -> bool:
    """Its first column counts down to nothing in equal steps."""
    labels = [kinds.amount(word.text) for cell in _columns(grid)[0] for word in cell.words]
    amounts = [label for label in labels if label is not None]
    steps = {round(one - other, 6) for one, other in pairwise(amounts)}
    return len(amounts) >= _LEAST_TICKS and len(steps) == 1 and min(steps) > 0 and 0 in amounts


def _is_squared_paper(grid: Grid) -> bool:
    def is_square(cell: Cell) -> bool:
        return len(cell.text) == 1 and cell.box.width < _SQUARE * cell.words[0].size

    squares = [cell for cell in grid.cells if is_square(cell)]
    return sum(cell.text.isalpha() for cell in squares) > len(grid.cells) / 2


def _is_page_layout(grid: Grid, region: Region, lines: list[Line]) -> bool:
    """Rules also frame a page's text, or part its columns. Few then run right across it."""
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


def _is_form(grid: Grid) -> bool:
    """Its boxes are of all widths or mostly blank, with no row of headings and no numbers."""
    height, width = grid.shape
    counts = Counter(cell.rows[0] for cell in grid.cells)
    is_headed = counts[0] >= max(2, _MOST * width) or counts[1] >= max(_MANY_COLUMNS, _MOST * width)
    if is_headed or any(map(_is_numeric, _columns(grid))):
        return False
    return len(grid.cells) < height * width / 2 or _full_rows(grid) <= height / 2


def _is_vertical_text(grid: Grid) -> bool:
    words = [word for cell in grid.cells for word in cell.words]
    stacked = (w.height > 2 * w.size or kinds.is_ideograph(w.text) for w in words)
    return fmean(stacked) > _MOST and not any(map(_is_numeric, _columns(grid)))


def _is_list(grid: Grid) -> bool:
    """Its items stand beside their markers, or in several columns, as a question's choices do."""
    marked = [cell for cell in grid.cells if kinds.is_item(cell.text)]
    if sum(cell.columns[0] > 0 for cell in marked) > len(grid.cells) / 4:
        return True
    labels = [kinds.is_marker(cell.text) or len(cell.text) == 1 for cell in _columns(grid)[0]]
    is_marked = sum(labels) > _MOST * len(labels) and labels[:1] == [True]
    return is_marked and grid.shape[1] == 2


def _is_contents(grid: Grid) -> bool:
    """Titles lead to page numbers that rise, and that have no heading."""
    columns = _columns(grid)
    for pages, *others in (columns[::-1], columns):
        numbers = [int(cell.text) for cell in pages if kinds.is_page_number(cell.text)]
        if len(numbers) <= _MOST * len(pages) or any(map(_is_numeric, others[:1])):
            continue
        rises = fmean([one <= other for one, other in pairwise(numbers)] or [0]) > _NEARLY_ALL
        is_headed = pages[0].rows[0] == 0 and kinds.is_heading(pages[0].text)
        if rises and not is_headed and (pages is columns[-1] or len(others) == 1):
            return True
    return False


def _is_numeric(column: list[Cell]) -> bool:
    return sum(kinds.is_figure(cell.text) for cell in column) > max(1, _MOST * len(column))


def _aligned_share(grid: Grid) -> float:
    """Of the cells below the first row: those whose left, centre or right is their column's."""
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


def _has_records(grid: Grid) -> bool:
    """Most rows have several cells, and there are numbers, or else many rows and columns."""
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
