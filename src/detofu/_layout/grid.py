"""Set a page on a grid of terminal cells, so that what lines up on the page lines up in text."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

import numpy as np

from detofu import _scripts
from detofu._layout.clusters import Clusters
from detofu._layout.text import spell
from detofu._values import Ints

_BETWEEN_CELLS = 0.56  # ems
_ALIGNED = 0.15  # ems between edges that count as one
_ROUNDS = 12  # of making room; edges that cross each other would push for ever
_WIDEST_PAGE = 400  # columns


@dataclass(frozen=True)
class _Cell:
    text: str
    left: float
    right: float
    level: float
    size: float

    @cached_property
    def width(self) -> int:
        return _scripts.width(self.text)


def lay_out(clusters: Clusters) -> list[str]:
    """Lines that run another way than most of the page follow it, in reading order."""
    shown = np.argsort(clusters.places)
    inked = np.flatnonzero(~clusters.blank[shown])
    if not len(inked):
        return []
    marks = clusters.segments[shown[inked]]
    quarters = np.round(np.angle(marks.directions) / np.pi * 2).astype(int) % 4
    main = np.bincount(quarters).argmax()
    heads, tails = marks.heads / 1j**main, marks.tails / 1j**main

    cells, others = [], []
    for start, end in pairwise(_cell_bounds(clusters, shown[inked])):
        text = " ".join(spell(clusters, np.sort(shown[inked[start] : inked[end - 1] + 1])))
        if (quarters[start:end] == main).any():
            largest = start + marks.sizes[start:end].argmax()
            edges = heads[start].real, tails[end - 1].real
            cells.append(_Cell(text, *edges, heads[largest].imag, marks.sizes[largest]))
        else:
            others.append(text)
    return _render(_rows(cells)) + others


def _cell_bounds(clusters: Clusters, inked: Ints) -> list[int]:
    """Cells part at wide gaps between words. `inked` is in the order of the page."""
    marks = clusters.segments[inked]
    gaps = np.abs(marks.heads[1:] - marks.tails[:-1]) / marks.sizes[1:]
    words = np.cumsum(clusters.spaced | clusters.blank)[inked]
    apart = (gaps > _BETWEEN_CELLS) & (np.diff(words) != 0)
    return np.flatnonzero(np.r_[True, apart | (np.diff(clusters.lines[inked]) != 0), True]).tolist()


def _rows(cells: list[_Cell]) -> list[list[_Cell]]:
    rows: list[list[_Cell]] = []
    for cell in sorted(cells, key=lambda cell: -cell.level):
        if rows and rows[-1][0].level - cell.level < 0.5 * min(cell.size, rows[-1][0].size):
            rows[-1].append(cell)
        else:
            rows.append([cell])
    return [sorted(row, key=lambda cell: cell.left) for row in rows]


def _render(rows: list[list[_Cell]]) -> list[str]:
    """Cells that share an edge move together, as far right as the most crowded of them needs."""
    cells = [cell for row in rows for cell in row]
    margin, reach = min(cell.left for cell in cells), max(cell.right for cell in cells)
    unit = median((cell.right - cell.left) / max(cell.width, 1) for cell in cells)
    unit = max(unit, (reach - margin) / _WIDEST_PAGE, 1e-3)
    anchors = _anchors(cells)
    columns = {edge: round((edge[1] - margin) / unit) for edge in anchors.values()}
    lines: list[str] = []
    for _ in range(_ROUNDS):
        before, lines = dict(columns), []
        for row in rows:
            line, end = "", 0
            for cell in row:
                edge = anchors[cell]
                inset = cell.width if edge[0] == "right" else 0
                start = max(columns[edge] - inset, end + 2 if line else 0)
                columns[edge] = start + inset
                line, end = line + " " * (start - end) + cell.text, start + cell.width
            lines.append(line)
        if columns == before:
            break
    return lines


def _anchors(cells: list[_Cell]) -> dict[_Cell, tuple[str, float]]:
    """Each cell's left or right edge, whichever more cells share."""
    tolerance = _ALIGNED * median(cell.size for cell in cells)
    lefts = _snapped([cell.left for cell in cells], tolerance)
    rights = _snapped([cell.right for cell in cells], tolerance)
    on_left, on_right = Counter(lefts), Counter(rights)
    return {
        cell: ("right", right) if on_right[right] > on_left[left] else ("left", left)
        for cell, left, right in zip(cells, lefts, rights, strict=True)
    }


def _snapped(edges: list[float], tolerance: float) -> list[float]:
    snapped, current = {}, -np.inf
    for edge in sorted(edges):
        snapped[edge] = current = current if edge - current < tolerance else edge
    return [snapped[edge] for edge in edges]
