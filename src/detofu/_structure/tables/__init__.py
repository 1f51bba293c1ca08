"""Find a page's tables, and cut them into cells.

Unless it is vertical prose, the page is turned upright for each direction of its text, and then
searched in five steps:

1. Find regions: rules that meet as a grid (`frames`), and phrases that belong together (`regions`).
2. Cut a region into columns (`columns`).
3. Cut it into rows, and tell which are headings (`rows`).
4. Make cells, which may span several rows and columns (`cells`).
5. Refuse charts, forms and framed prose (`lookalikes`), and rate the cut.

Rules are facts. Whatever they leave open is decided by small models (`models`), which learnt from
generated pages. `finder` runs the steps. The text layer then spells each cell, so that its spacing,
direction and confidence are those of plain text.
"""

from dataclasses import dataclass

import numpy as np

from detofu._structure.geometry import Box, turned
from detofu._structure.tables.finder import FoundGrid, find_grids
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
    cells = [cell for each in found for cell in each.grid.cells]
    owners = np.full(len(page.clusters), -1)
    for number, cell in enumerate(cells):
        for word in cell.words:
            owners[word.clusters] = number
    confidences = np.ones(len(cells) + 1)
    np.minimum.at(confidences, owners, page.clusters.confidences)
    lines = page.spell_groups(_with_spaces(page, owners), len(cells))
    readings = zip(lines, confidences.round(4).tolist(), strict=False)
    return [_table(each, [next(readings) for _ in each.grid.cells]) for each in found]


def _with_spaces(page: PageText, owners: Ints) -> Ints:
    """Give each drawn space to a cell, if the text on both sides of the space is in that cell."""
    inked = np.flatnonzero(~page.clusters.blank)
    blanks = np.flatnonzero(page.clusters.blank)
    sides = np.r_[-1, owners[inked], -1]
    following = np.searchsorted(inked, blanks)
    owners = owners.copy()
    owners[blanks] = np.where(sides[following] == sides[following + 1], sides[following], -1)
    return owners


def _table(found: FoundGrid, readings: list[tuple[list[StyledText], float]]) -> PageTable:
    grid, turn, clusters, cut_confidence = found
    whole, *boxes = _in_user_space([grid.box, *(cell.box for cell in grid.cells)], turn)
    lines, confidences = zip(*readings, strict=True)
    texts = ("\n".join(filter(None, map(StyledText.plain, own))) for own in lines)
    cells = tuple(
        Cell(
            text, cell.rows[0], cell.columns[0], len(cell.rows), len(cell.columns), box, confidence
        )
        for cell, box, text, confidence in zip(grid.cells, boxes, texts, confidences, strict=True)
    )
    table = Table(whole, cells, grid.heading_rows, round(cut_confidence, 4))
    return PageTable(table, clusters, list(lines))


def _in_user_space(boxes: list[Box], turn: complex) -> list[tuple[float, float, float, float]]:
    sides = np.array([(box.left, box.top, box.right, box.bottom) for box in boxes])
    return list(map(tuple, turned(sides, turn).round(2).tolist()))
