"""Lay a page out in fixed-width columns, so that what is aligned on the page stays aligned."""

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

_BETWEEN_PHRASES = 0.56  # ems
_ALIGNED = 0.15  # ems; edges that are closer are treated as one
_PHRASE_GAP, _PROSE_WIDTH = 2, 40  # columns
_SAME_ROW = 0.5  # ems between the levels of two phrases
_WIDEST_PAGE = 400  # columns


@dataclass(frozen=True)
class _GridPhrase:
    text: str
    left: float
    right: float
    level: float
    size: float

    @cached_property
    def width(self) -> int:
        return properties.width(self.text)

    @property
    def is_number(self) -> bool:
        return sum(map(str.isdigit, self.text)) >= sum(map(str.isalpha, self.text))


class _Extent(NamedTuple):
    left: float
    right: float
    width: int  # in columns


def lay_out(clusters: Clusters) -> list[str]:
    """The page's lines. Rotated text and any watermark come after the aligned part."""
    shown = np.argsort(clusters.places)
    inked = np.flatnonzero(~clusters.blank[shown])
    if not len(inked):
        return []
    marks = clusters.segments[shown[inked]]
    quarters = np.round(np.angle(marks.directions) / np.pi * 2).astype(int) % 4
    in_body = ~clusters.watermark[shown[inked]]
    main = np.bincount(quarters, in_body).argmax()
    heads, tails = marks.heads / 1j**main, marks.tails / 1j**main

    spans = list(pairwise(_phrase_bounds(clusters, shown[inked])))
    groups = [np.sort(shown[inked[start] : inked[end - 1] + 1]) for start, end in spans]
    phrases, others = [], []
    for (start, end), line in zip(spans, styled(clusters, groups), strict=True):
        text = line.plain()
        if text and in_body[start] and (quarters[start:end] == main).any():
            largest = start + marks.sizes[start:end].argmax()
            edges = heads[start].real, tails[end - 1].real
            phrases.append(_GridPhrase(text, *edges, heads[largest].imag, marks.sizes[largest]))
        else:
            others.append(text)
    return _render(_rows(phrases)) + others if phrases else others


def _phrase_bounds(clusters: Clusters, inked: Ints) -> list[int]:
    """Where the phrases begin: at each line, and after a wide gap. `inked` is in visual order."""
    marks = clusters.segments[inked]
    gaps = np.abs(marks.heads[1:] - marks.tails[:-1]) / marks.sizes[1:]
    words = np.cumsum(clusters.spaced | clusters.blank)[inked]
    apart = (gaps > _BETWEEN_PHRASES) & (np.diff(words) != 0)
    return np.flatnonzero(np.r_[True, apart | (np.diff(clusters.lines[inked]) != 0), True]).tolist()


def _rows(phrases: list[_GridPhrase]) -> list[list[_GridPhrase]]:
    rows: list[list[_GridPhrase]] = []
    for phrase in sorted(phrases, key=lambda phrase: -phrase.level):
        if rows and rows[-1][0].level - phrase.level < _SAME_ROW * min(
            phrase.size, rows[-1][0].size
        ):
            rows[-1].append(phrase)
        else:
            rows.append([phrase])
    return [sorted(row, key=lambda phrase: phrase.left) for row in rows]


def _render(rows: list[list[_GridPhrase]]) -> list[str]:
    """Align each phrase on its left or right edge, whichever it shares with other rows."""
    tolerance = _ALIGNED * median(phrase.size for row in rows for phrase in row)
    lefts = _snapped([phrase.left for row in rows for phrase in row], tolerance)
    rights = _snapped([phrase.right for row in rows for phrase in row], tolerance)
    on_left, on_right = Counter(lefts.values()), Counter(rights.values())
    spans = [[_Extent(lefts[c.left], rights[c.right], c.width) for c in row] for row in rows]
    starts, ends = _columns(spans)
    lines = []
    for row, own in zip(rows, spans, strict=True):
        line, end = "", 0
        for phrase, (left, right, width) in zip(row, own, strict=True):
            if phrase.is_number:
                flush_right = on_right[right] > on_left[left]
            else:  # justified prose shares both edges, and is set flush left
                flush_right = on_left[left] == 1 and on_right[right] > 2 and width < _PROSE_WIDTH
            start = ends[right] - width if flush_right else starts[left]
            start = max(start, end + _PHRASE_GAP if line else 0)
            line, end = line + " " * (start - end) + phrase.text, start + width
        lines.append(line)
    return lines


def _columns(rows: list[list[_Extent]]) -> tuple[dict[float, int], dict[float, int]]:
    """The column of each left edge and each right edge, found in one sweep across the page.

    A phrase that needs more room pushes everything to its right, in all rows, so columns stay
    apart.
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
            needed = max((ends.get(right, 0) + _PHRASE_GAP for right in following[edge]), default=0)
            column = starts[edge] = max(column, needed)
    return starts, ends


def _snapped(edges: list[float], tolerance: float) -> dict[float, float]:
    """Map each edge to the leftmost one that is within the tolerance."""
    snapped, current = {}, -np.inf
    for edge in sorted(edges):
        snapped[edge] = current = current if edge - current < tolerance else edge
    return snapped
