"""Find a page's tables, and cut them into cells."""

from dataclasses import dataclass

import numpy as np

from detofu._structure.tables.cells import Grid
from detofu._structure.tables.finder import turned_grids
from detofu._structure.tables.geometry import Box, turned
from detofu._structure.tables.upright import Type
from detofu._text.page import PageText
from detofu._text.styles import StyledText
from detofu._values import Ints, Ruling
from detofu.tables import Cell, Table

__all__ = ["PageTable", "find_tables"]


@dataclass(frozen=True)
class PageTable:
    table: Table
    clusters: Ints  # in order; its leaders and typed rules are among them, though in no cell
    lines: list[list[StyledText]]  # of each of its cells


def find_tables(page: PageText, ruling: Ruling) -> list[PageTable]:
    """From the top down. No two hold the same cluster."""
    found = list(turned_grids(Type.of(page), ruling))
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
    """A space that the page shows belongs to a cell that has the text on both sides of it."""
    inked = np.flatnonzero(~page.clusters.blank)
    blanks = np.flatnonzero(page.clusters.blank)
    sides = np.r_[-1, owners[inked], -1]
    following = np.searchsorted(inked, blanks)
    owners = owners.copy()
    owners[blanks] = np.where(sides[following] == sides[following + 1], sides[following], -1)
    return owners


def _table(
    grid: Grid, turn: complex, readings: list[tuple[list[StyledText], float]], clusters: Ints
) -> PageTable:
    whole, *boxes = _in_user_space([grid.box, *(cell.box for cell in grid.cells)], turn)
    lines, confidences = zip(*readings, strict=True)
    texts = ("\n".join(filter(None, map(StyledText.plain, own))) for own in lines)
    cells = tuple(
        Cell(text, cell.rows[0], cell.columns[0], len(cell.rows), len(cell.columns), box, sureness)
        for cell, box, text, sureness in zip(grid.cells, boxes, texts, confidences, strict=True)
    )
    return PageTable(Table(whole, cells), clusters, list(lines))


def _in_user_space(boxes: list[Box], turn: complex) -> list[tuple[float, float, float, float]]:
    sides = np.array([(box.left, box.top, box.right, box.bottom) for box in boxes])
    return list(map(tuple, turned(sides, turn).round(2).tolist()))
