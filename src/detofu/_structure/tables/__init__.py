"""Find a page's tables, and cut them into cells.

The page is turned upright for each direction of its text, and then searched in five steps:

1. Find regions: rules that meet as a grid (`rules`), and then runs of lines with gaps in them
   (`runs`). `ends` settles their first and last rows.
2. Cut a region into columns, at vertical rules and at gaps that run through it (`columns`).
3. Cut it into rows, at horizontal rules and between lines that share no cell (`rows`).
4. Merge the cells that nothing separates (`cells`).
5. Refuse charts, forms, lists, tables of contents and framed prose (`judge`).

`finder` runs these steps. The text layer then spells each cell, so that its spacing, direction and
confidence are those of plain text.
"""

from dataclasses import dataclass

import numpy as np

from detofu._structure.geometry import Box, turned
from detofu._structure.tables.cells import CellGrid
from detofu._structure.tables.finder import find_grids
from detofu._structure.upright import UprightPage
from detofu._text.page import PageText
from detofu._text.styles import StyledText
from detofu._values import Ints
from detofu.tables import Cell, Table

__all__ = ["PageTable", "find_tables"]


@dataclass(frozen=True)
class PageTable:
    """A table, with what blocks and Markdown need besides its public form."""

    table: Table
    clusters: Ints  # sorted; they include the table's leaders and typed rules, which are in no cell
    lines: list[list[StyledText]]  # the lines of text in each cell


def find_tables(upright: UprightPage) -> list[PageTable]:
    """The page's tables, from the top down. No cluster is in two of them."""
    page, found = upright.text, list(find_grids(upright))
    if not found:
        return []
    cells = [cell for grid, _, _ in found for cell in grid.cells]
    owners = np.full(len(page.clusters), -1)
    for number, cell in enumerate(cells):
        for word in cell.words:
            owners[word.clusters] = number
    confidences = np.ones(len(cells) + 1)
    np.minimum.at(confidences, owners, page.clusters.confidences)
    lines = page.spell_groups(_with_spaces(page, owners), len(cells))
    readings = zip(lines, confidences.round(4).tolist(), strict=False)
    return [
        _table(grid, turn, [next(readings) for _ in grid.cells], clusters)
        for grid, turn, clusters in found
    ]


def _with_spaces(page: PageText, owners: Ints) -> Ints:
    """Give each drawn space to a cell, if the text on both sides of the space is in that cell."""
    inked = np.flatnonzero(~page.clusters.blank)
    blanks = np.flatnonzero(page.clusters.blank)
    sides = np.r_[-1, owners[inked], -1]
    following = np.searchsorted(inked, blanks)
    owners = owners.copy()
    owners[blanks] = np.where(sides[following] == sides[following + 1], sides[following], -1)
    return owners


def _table(
    grid: CellGrid, turn: complex, readings: list[tuple[list[StyledText], float]], clusters: Ints
) -> PageTable:
    whole, *boxes = _in_user_space([grid.box, *(cell.box for cell in grid.cells)], turn)
    lines, confidences = zip(*readings, strict=True)
    texts = ("\n".join(filter(None, map(StyledText.plain, own))) for own in lines)
    cells = tuple(
        Cell(
            text, cell.rows[0], cell.columns[0], len(cell.rows), len(cell.columns), box, confidence
        )
        for cell, box, text, confidence in zip(grid.cells, boxes, texts, confidences, strict=True)
    )
    return PageTable(Table(whole, cells), clusters, list(lines))


def _in_user_space(boxes: list[Box], turn: complex) -> list[tuple[float, float, float, float]]:
    sides = np.array([(box.left, box.top, box.right, box.bottom) for box in boxes])
    return list(map(tuple, turned(sides, turn).round(2).tolist()))
