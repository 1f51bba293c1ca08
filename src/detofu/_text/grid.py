"""Set a page on a grid of terminal cells, so that what lines up on the page lines up in text."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from detofu._scripts import properties
from detofu._text.clusters import Clusters
from detofu._text.text import styled
from detofu._values import Ints

_BETWEEN_CELLS = 0.56  # ems
_ALIGNED = 0.15  # ems between edges that count as one
_CELL_GAP, _PROSE = 2, 40  # columns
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
        return properties.width(self.text)

    @property
    def is_figure(self) -> bool:
        return sum(map(str.isdigit, self.text)) >= sum(map(str.isalpha, self.text))


class _Span(NamedTuple):
    left: float
    right: float
    width: int  # in columns


def lay_out(clusters: Clusters) -> list[str]:
    """Lines that run another way than most of the page follow it, and so does a watermark."""
    shown = np.argsort(clusters.places)
    inked = np.flatnonzero(~clusters.blank[shown])
    if not len(inked):
        return []
    marks = clusters.segments[shown[inked]]
    quarters = np.round(np.angle(marks.directions) / np.pi * 2).astype(int) % 4
    in_body = ~clusters.watermark[shown[inked]]
    main = np.bincount(quarters, in_body).argmax()
    heads, tails = marks.heads / 1j**main, marks.tails / 1j**main

    cells, others = [], []
    for start, end in pairwise(_cell_bounds(clusters, shown[inked])):
        text = styled(clusters, np.sort(shown[inked[start] : inked[end - 1] + 1])).plain()
        if text and in_body[start] and (quarters[start:end] == main).any():
            largest = start + marks.sizes[start:end].argmax()
            edges = heads[start].real, tails[end - 1].real
            cells.append(_Cell(text, *edges, heads[largest].imag, marks.sizes[largest]))
        else:
            others.append(text)
    return _render(_rows(cells)) + others if cells else others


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
    """Each cell keeps to its left or its right edge, as the cells above and below it do."""
    tolerance = _ALIGNED * median(cell.size for row in rows for cell in row)
    lefts = _snapped([cell.left for row in rows for cell in row], tolerance)
    rights = _snapped([cell.right for row in rows for cell in row], tolerance)
    on_left, on_right = Counter(lefts.values()), Counter(rights.values())
    spans = [[_Span(lefts[c.left], rights[c.right], c.width) for c in row] for row in rows]
    starts, ends = _columns(spans)
    lines = []
    for row, own in zip(rows, spans, strict=True):
        line, end = "", 0
        for cell, (left, right, width) in zip(row, own, strict=True):
            if cell.is_figure:
                flush_right = on_right[right] > on_left[left]
            else:  # justified prose shares both edges
                flush_right = on_left[left] == 1 and on_right[right] > 2 and width < _PROSE
            start = ends[right] - width if flush_right else starts[left]
            start = max(start, end + _CELL_GAP if line else 0)
            line, end = line + " " * (start - end) + cell.text, start + width
        lines.append(line)
    return lines


def _columns(rows: list[list[_Span]]) -> tuple[dict[float, int], dict[float, int]]:
    """The column of each left edge and each right edge, in one sweep across the page.

    A crowded cell pushes all that lies to its right, in every row, so columns stay apart.
    """
    spans = [span for row in rows for span in row]
    margin, reach = min(span.left for span in spans), max(span.right for span in spans)
    unit = median((span.right - span.left) / max(span.width, 1) for span in spans)
    unit = max(unit, (reach - margin) / _WIDEST_PAGE, 1e-3)
    ending, following = defaultdict(list), defaultdict(list)
    for span in spans:
        ending[span.right].append(span)
    for before, span in (pair for row in rows for pair in pairwise(row)):
        following[span.left].append(before.right)

    starts: dict[float, int] = {}
    ends: dict[float, int] = {}
    column, lefts = 0, {span.left for span in spans}
    for edge in sorted(lefts | set(ending)):
        column = max(column, round((edge - margin) / unit))
        if edge in ending:
            needed = max(starts.get(span.left, column) + span.width for span in ending[edge])
            column = ends[edge] = max(column, needed)
        if edge in lefts:
            needed = max((ends.get(right, 0) + _CELL_GAP for right in following[edge]), default=0)
            column = starts[edge] = max(column, needed)
    return starts, ends


def _snapped(edges: list[float], tolerance: float) -> dict[float, float]:
    snapped, current = {}, -np.inf
    for edge in sorted(edges):
        snapped[edge] = current = current if edge - current < tolerance else edge
    return snapped
