"""Make cells of a table's phrases, and extend them over the empty slots that they span.

A cell may span any empty slots beside it that no rule cuts off. A model rates each such span, by
how the text is centred in it and by the rules that end with it, and the likeliest are taken.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from detofu._structure.examples import Features, at, means, named
from detofu._structure.geometry import Box, Region, Rules
from detofu._structure.tables.columns import Columns
from detofu._structure.tables.frames import components
from detofu._structure.tables.models import Ask, Question, doubts
from detofu._structure.tables.phrases import PhraseSet, extents
from detofu._structure.tables.rows import Rows
from detofu._structure.upright import TextWord
from detofu._values import Bools, Floats, Ints

_LONGEST_REACH = 30  # slots on each side of a cell's text
_CENTRED = 0.5  # ems
_OF_CELLS = ("is_value", "width", "height")


@dataclass(frozen=True)
class GridCell:
    rows: range
    columns: range
    box: Box
    words: list[TextWord]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


@dataclass(frozen=True)
class CellGrid:
    box: Box
    shape: tuple[int, int]
    cells: list[GridCell]  # the cells that hold text, row by row
    edges: Floats  # of the columns
    heading_rows: int
    evidence: dict[str, float]  # of how sure the cut is


class _Axis(NamedTuple):
    """The rows or the columns, so that one piece of code extends cells either way."""

    number: int  # 0 for rows, and 1 for columns
    edges: Floats
    starts: Floats  # of the text in each
    ends: Floats
    walls: Bools  # for each slot of the other axis, and each inner edge: does a rule stand there?
    rules: Rules  # those that run along the axis


def cut(region: Region, words: list[TextWord], ask: Ask) -> CellGrid:
    """Cut a region into cells."""
    columns = Columns(region, PhraseSet.of(words), ask)
    rows = Rows(region, columns, ask)
    cells = _Cells(columns, rows)
    evidence = columns.evidence | rows.evidence
    walls = columns.ruled_at((rows.tops + rows.bottoms) / 2)
    across = _Axis(1, columns.edges, columns.lefts, columns.rights, walls, region.horizontal)
    down = _Axis(0, rows.edges, rows.tops, rows.bottoms, rows.ruled.T, region.vertical)
    for name, axis in (("across", across), ("down", down)):
        evidence |= doubts(name, cells.extend(axis, ask))
    evidence["ruled_rows"] = rows.ruled.sum() / max(1, rows.ruled.size)
    return cells.grid(evidence)


class _Cells:
    def __init__(self, columns: Columns, rows: Rows) -> None:
        self._columns, self._rows = columns, rows
        self.phrases = phrases = columns.phrases
        # For each phrase, and then for each cell: its first row and column, and those after it.
        spans = np.array(
            [rows.of_phrases, columns.firsts, rows.of_phrases + 1, columns.lasts + 1]
        ).T
        links = np.array([rows.uppers, rows.lowers]).T[rows.continues].tolist()
        while True:  # Cells that share a slot are one, and their union may cover further slots.
            groups = components(len(phrases), np.array(links, int).reshape(-1, 2))
            members, self.owners = np.unique(groups, return_inverse=True)
            self.spans = self._around(spans).astype(int)
            slots = [[-1] * len(columns) for _ in range(len(rows))]
            known = len(links)
            for cell, (top, left, bottom, right) in enumerate(self.spans.tolist()):
                for row in slots[top:bottom]:
                    links += ([members[cell], members[n]] for n in row[left:right] if n >= 0)
                    row[left:right] = [cell] * (right - left)
            if len(links) == known:
                break
        self.slots = np.array(slots)
        self.boxes = self._around(phrases.boxes[:, [1, 0, 3, 2]])  # in the order of `spans`

    def _around(self, boxes: np.ndarray) -> Floats:
        """For each cell, the box around those of its phrases."""
        count = self.owners.max() + 1
        (a, c), (b, d) = (extents(self.owners, boxes.T[n], boxes.T[n + 2], count) for n in (0, 1))
        return np.array([a, b, c, d]).T

    def extend(self, axis: _Axis, ask: Ask) -> Floats:
        """Extend cells along an axis. Returns the probability of every span that was rated."""
        slots = self.slots if axis.number else self.slots.T
        along, across = self.spans[:, axis.number :: 2], self.spans[:, 1 - axis.number :: 2]
        candidates = self._candidates(axis, slots)
        if not len(candidates):
            return np.zeros(0)
        examples = self, axis.number, candidates[:, :3]
        features = self._span_features(axis, slots, candidates)
        ratings = ask(Question.SPAN, features, examples)
        is_sure = _is_ruled_box(features) & self._columns.are_ruled
        for row in np.flatnonzero(features["is_heading"] & features["divides_rest"] * axis.number):
            is_sure[row] |= self._heads_repeats(*candidates[row, :3])
        has_sure_span = np.bincount(candidates[:, 0], is_sure)[candidates[:, 0]] > 0
        ratings = np.where(has_sure_span, is_sure, ratings)
        settled = set()
        for cell, first, end, _, _ in candidates[np.argsort(-ratings, kind="stable")].tolist():
            area = slots[slice(*across[cell]), first:end]
            if cell not in settled and ((area < 0) | (area == cell)).all():
                area[:], along[cell] = cell, (first, end)
                settled.add(cell)
        return ratings

    def _heads_repeats(self, cell: int, first: int, end: int) -> bool:
        """Does a heading's span cover one set of the subheadings that recur under each heading?"""
        if self.spans[cell, 2] >= self._rows.heading_count or end - first < 2:
            return False
        texts = dict(zip(self.owners.tolist(), self.phrases.texts, strict=True))
        below, step = [texts.get(n) for n in self.slots[self.spans[cell, 2]].tolist()], end - first
        own, before = below[first:end], below[max(first - step, 0) : first]
        return len(set(own) - {None}) == step and own in (before, below[end : end + step])

    def _candidates(self, axis: _Axis, slots: Ints) -> Ints:
        """Rows of a cell, a span's first slot and end, and the limits of the cell's free room."""
        found: list[tuple[int, ...]] = []
        is_open = _bordered(~axis.walls)
        is_free = _bordered(slots < 0)
        opens_back, opens_on = is_open & is_free[:, :-1], is_open & is_free[:, 1:]
        along, across = self.spans[:, axis.number :: 2], self.spans[:, 1 - axis.number :: 2]
        may_grow = opens_back[across[:, 0], along[:, 0]] | opens_on[across[:, 0], along[:, 1]]
        for cell in np.flatnonzero(may_grow).tolist():
            (first, end), own = along[cell].tolist(), slice(*across[cell])
            low = first - int(opens_back[own, first::-1].all(axis=0).argmin())
            high = end + int(opens_on[own, end:].all(axis=0).argmin())
            spans = {(first, end), (first, high), (low, end), (low, high)}
            twice_centre = self.boxes[cell, axis.number :: 2].sum()
            for start in range(max(low, first - _LONGEST_REACH), first + 1):
                for offsets in (axis.edges[start] + axis.edges[1:], axis.starts[start] + axis.ends):
                    centred = np.abs(offsets[end - 1 : high] - twice_centre).argmin()
                    spans.add((start, end + int(centred)))
                spans |= {(start, end), (start, min(end + 1, high))}
            found += ((cell, *span, low, high) for span in sorted(spans))
        return np.array(found, int).reshape(-1, 5)

    def _span_features(self, axis: _Axis, slots: Ints, candidates: Ints) -> Features:
        cell, first, end, low, high = candidates.T
        em, number, count = self.phrases.em, axis.number, slots.shape[1]
        own_first, own_end = self.spans[cell, number::2].T
        line, line_end = self.spans[cell, 1 - number :: 2].T
        text_start, text_end = self.boxes[cell, number::2].T
        centre, headings = (text_start + text_end) / 2, self._rows.heading_count

        def offsets(first: Ints, end: Ints) -> Floats:
            """How far the text is from the middle of a span's edges, and from that of its text."""
            sums = axis.edges[first] + axis.edges[end], axis.starts[first] + axis.ends[end - 1]
            return np.abs(np.array(sums) / 2 - centre) / em

        def mean_within(values: np.ndarray, first: Ints, end: Ints) -> Floats:
            totals = np.append(0, values.cumsum())
            return (totals[end] - totals[first]) / np.where(end > first, end - first, np.nan)

        # The first rule beyond the text, such as the short one under a heading of several columns.
        rules, far_side = axis.rules, self.boxes[cell, 3 - number]
        passes = (rules.starts < centre[:, None]) & (rules.ends > centre[:, None])
        passes &= rules.levels > self.boxes[cell, 1 - number :: 2].mean(axis=1)[:, None]
        rule = np.c_[passes, np.ones(len(cell), bool)].argmax(axis=1)

        walls, filled = _bordered(axis.walls), slots >= 0
        ruled_elsewhere, lines = walls.mean(axis=0), self.spans[:, 1 - number]
        in_line, fills = np.bincount(lines, minlength=len(slots)), filled.mean(axis=0)
        own = {name: means(self.owners, self.phrases.features[name]) for name in _OF_CELLS}
        by_edges, by_text = offsets(first, end)
        unspanned = offsets(own_first, own_end).min(axis=0)
        return named(own, text=cell) | {
            "axis": np.full(len(cell), number),
            "is_heading": self.spans[cell, 0] < headings,
            "heading_rows_after": headings - (line_end if number else end),
            "heading_rows_before": headings - (line if number else first),
            "line": line,
            "first": first,
            "after": count - end,
            "length": end - first,
            "own_length": own_end - own_first,
            "added_before": own_first - first,
            "added_after": end - own_end,
            "free_before": first - low,
            "free_after": high - end,
            "by_edges": by_edges,
            "by_text": by_text,
            "unspanned": unspanned,
            "gain": unspanned - np.minimum(by_edges, by_text),
            "indent": (text_start - axis.starts[first]) / em,
            "end_indent": (axis.ends[end - 1] - text_end) / em,
            "wall_before": walls[line, first],
            "wall_after": walls[line, end],
            "line_walls": axis.walls.mean(axis=1)[line],
            "ruled_within": mean_within(ruled_elsewhere, first + 1, end),
            "ruled_before": ruled_elsewhere[first],
            "ruled_after": ruled_elsewhere[end],
            "rule_distance": (at(rules.levels, rule) - far_side) / em,
            "rule_before": (axis.starts[first] - at(rules.starts, rule)) / em,
            "rule_after": (at(rules.ends, rule) - axis.ends[end - 1]) / em,
            "cells_in_line": in_line[line],
            "line_fill": filled.mean(axis=1)[line],
            "line_values": means(lines, own["is_value"], len(slots))[line],
            "fill_within": mean_within(fills, first, end),
            "fill_of_first": fills[first],
            "fill_of_last": fills[end - 1],
            "share": (end - first) * in_line[line] / count,
            "divides_rest": (count - first) % (end - first) == 0,
        }

    def grid(self, evidence: dict[str, float]) -> CellGrid:
        xs, ys = self._columns.edges.tolist(), self._rows.edges.tolist()
        contents: list[list[TextWord]] = [[] for _ in self.spans]
        for owner, words in zip(self.owners.tolist(), self.phrases.groups, strict=True):
            contents[owner] += words
        # A row in which no cell begins is dropped.
        kept = sorted({0, *self.spans[:, 0].tolist(), len(self._rows)})
        numbers = np.searchsorted(kept, np.arange(len(ys))).tolist()
        cells = []
        for (top, left, bottom, right), words in zip(self.spans.tolist(), contents, strict=True):
            rows = range(numbers[top], numbers[bottom])
            box = Box(xs[left], ys[top], xs[right], ys[bottom])
            cells.append(GridCell(rows, range(left, right), box, words))
        cells.sort(key=lambda cell: (cell.rows[0], cell.columns[0]))
        shape, box = (len(kept) - 1, len(xs) - 1), Box(xs[0], ys[0], xs[-1], ys[-1])
        headings = numbers[self._rows.heading_count]
        return CellGrid(box, shape, cells, np.array(xs), headings, evidence)


def _bordered(flags: Bools) -> Bools:
    """The flags with a false one at each end of each row."""
    border = np.zeros((len(flags), 1), bool)
    return np.concatenate((border, flags, border), axis=1)


def _is_ruled_box(span: Features) -> Bools:
    """Which spans do rules enclose? A figure must also be centred there, or it stays in place."""
    is_closed = span["wall_before"] | (span["first"] == 0)
    is_closed &= span["wall_after"] | (span["after"] == 0)
    is_centred = (span["text_is_value"] < 1) | (span["by_edges"] < _CENTRED)
    return is_closed & is_centred & (span["ruled_within"] > 0) & (span["line_walls"] > 0)
