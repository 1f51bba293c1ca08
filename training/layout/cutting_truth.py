"""A generated page as the table finder sees it, with the true answer to each of its questions."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

import detofu
from detofu._structure.geometry import side_by_side, turned
from detofu._structure.tables.cells import CellGrid
from detofu._structure.tables.phrases import PhraseSet
from detofu._structure.tables.rules import RuledWords, ruled_words
from detofu._structure.upright import TextWord, UprightPage
from detofu._values import Floats, Ints
from training.layout.truth import Block, Kind, Truth

_UNKNOWN = Block(-1, Kind.PARAGRAPH)


def labelled_pages(pdf: Path) -> list["LabelledPage"]:
    truth = Truth.read(pdf)
    with detofu.open(pdf, trust_maps=True) as document:
        views = [document._structure._upright(page.index + 1) for page in truth.pages]
        return list(label(truth, views))


def label(truth: Truth, views: list[UprightPage]) -> Iterable["LabelledPage"]:
    blocks = truth.blocks
    if truth.about["language"] in ("ar", "fa"):  # The finder counts columns from the left.
        widths = {table.id: table.columns for table in truth.tables}
        blocks = [
            b._replace(column=widths[b.table] - b.column - b.colspan) if b.kind is Kind.CELL else b
            for b in blocks
        ]
    for page, view in zip(truth.pages, views, strict=True):
        if page.sound and (ruled := ruled_words(view, ~view.text.clusters.watermark, 1)):
            boxes = np.array([(w.left, w.top, w.right, w.bottom) for w in ruled.words])
            hits = page.match(turned(boxes, 1)).tolist()
            own = [blocks[page.words[hit].block] if hit >= 0 else _UNKNOWN for hit in hits]
            for word in ruled.words:
                word.clusters = word.clusters[:0].tolist()  # Only spelling needs them.
            yield LabelledPage(ruled, dict(zip(ruled.words, own, strict=True)))


@dataclass
class LabelledPage:
    """A method for each `Question` gives 1 for yes, 0 for no and NaN for neither."""

    ruled: RuledWords
    blocks: dict[TextWord, Block]

    def varied(self, chance: Random) -> "LabelledPage":
        """Vary the drawing order, spaces, case and weight, which are too regular as generated."""
        words, order = self.ruled.words, chance.random()
        if order < 0.35:
            by_line = [word for line in side_by_side(words, by_largest=True) for word in line]
            by_column = sorted(by_line, key=lambda word: self.blocks[word].column)
            for place, word in enumerate(by_line if order < 0.28 else by_column):
                word.drawn = place
        case, is_plain = (
            chance.choices([str, str.lower, str.title], [7, 1, 2])[0],
            chance.random() < 0.25,
        )
        if chance.random() < 0.35:
            self._widen_spaces(chance)
        for word in words:
            word.text, word.bold = case(word.text), word.bold and not is_plain
        return self

    def _widen_spaces(self, chance: Random) -> None:
        """Narrow the words of some blocks, so that their spaces look justified or typewritten."""
        shares = defaultdict(lambda: chance.choice([0, 0, 0.15, chance.uniform(0, 0.6)]))
        for one, other in pairwise(self.ruled.words):
            block = self.blocks[one]
            is_prose = one.text[-1].isalpha() or other.text[0].isalpha()
            if (
                is_prose
                and block == self.blocks[other]
                and 0 < other.left - one.right < one.size / 2
            ):
                one.right -= min(shares[block.id] * one.size, one.width / 3)
                other.left += min(shares[block.id] * one.size, other.width / 3)

    def tables(self) -> list[list[TextWord]]:
        """The words of each table."""
        tables = defaultdict(list)
        for word, block in self.blocks.items():
            if block.kind is Kind.CELL:
                tables[block.table].append(word)
        return [words for words in tables.values() if len(words) > 2]

    def _of(self, phrases: PhraseSet) -> list[Block]:
        return [self.blocks[group[len(group) // 2]] for group in phrases.groups]

    def _table_numbers(self, phrases: PhraseSet) -> Floats:
        numbers = [
            b.table if b.kind is Kind.CELL else -1 if b.id >= 0 else None for b in self._of(phrases)
        ]
        return np.array(numbers, float)

    def cell(self, phrases: PhraseSet) -> Floats:
        return np.sign(self._table_numbers(phrases) + 1)

    def link(self, examples: tuple[PhraseSet, Ints]) -> Floats:
        one, other = self._table_numbers(examples[0])[examples[1][:, :2].T]
        return np.where(np.isnan(one + other), np.nan, (one == other) & (one >= 0))

    def gap(self, examples: tuple[PhraseSet, Ints]) -> Floats:
        words, asked = examples
        return 1 - self.wrap((words, asked, asked + 1))

    def wrap(self, examples: tuple[PhraseSet, Ints, Ints]) -> Floats:
        phrases, uppers, lowers = examples
        ids = np.array([block.id for block in self._of(phrases)])
        return (ids[uppers] == ids[lowers]).astype(float)

    def row(self, examples: tuple[PhraseSet, Floats]) -> Floats:
        """A line whose cells all span rows stays with the row before, unless a rule is between."""
        phrases, rule_shares = examples
        firsts, lasts = np.full(len(rule_shares), -1), np.full(len(rule_shares), 10_000)
        blocks = self._of(phrases)
        np.maximum.at(firsts, phrases.lines, [block.row for block in blocks])
        np.minimum.at(lasts, phrases.lines, [block.row + block.rowspan - 1 for block in blocks])
        begins, row = [], -1
        for first, last, ruled in zip(firsts, lasts, rule_shares, strict=True):
            own = max(first, min(last, row + (ruled > 0)), row)
            begins.append(own > row)
            row = own
        return np.array(begins, float)

    def heading(self, examples: tuple[PhraseSet, Ints]) -> Floats:
        phrases, rows = examples
        is_heading = [block.row_kind == "heading" for block in self._of(phrases)]
        return (np.bincount(rows, is_heading) / np.bincount(rows)).round()

    def span(self, examples: tuple[Any, int, Ints]) -> Floats:
        cells, axis, candidates = examples
        blocks = dict(zip(cells.owners.tolist(), self._of(cells.phrases), strict=True))
        true = {n: (b.column, b.colspan) if axis else (b.row, b.rowspan) for n, b in blocks.items()}
        # Each found row or column stands for the true one of the cells that lie in it alone.
        places = np.full(cells.slots.shape[axis], np.nan)
        for cell, (first, length) in true.items():
            if length == 1 and np.ptp(cells.spans[cell, axis::2]) == 1:
                places[cells.spans[cell, axis]] = first
        if not (np.diff(places[~np.isnan(places)]) > 0).all():
            return np.full(len(candidates), np.nan)
        known, answers = np.flatnonzero(~np.isnan(places)), []
        places = np.interp(range(len(places)), known, places[known]) if len(known) else places
        for cell, first, end in candidates.tolist():
            start, length = true[cell]
            own = np.flatnonzero((places >= start) & (places <= start + length - 1))
            answers.append((own[0], own[-1] + 1) == (first, end) if len(own) else np.nan)
        return np.array(answers, float)

    def cut(self, grid: CellGrid) -> Floats:
        """A cut is right if it has one whole table, and every body cell has its true neighbours."""
        table = self._table_of(grid)
        blocks = [self.blocks[word] for cell in grid.cells for word in cell.words]
        wanted = [b for b in self.blocks.values() if b.kind is Kind.CELL and b.table == table]
        is_whole = Counter(b for b in blocks if b.id >= 0) == Counter(wanted)
        headings = {b.id for b in wanted if b.row_kind == "heading"}
        true, found = self._true_pairs(table), self._found_pairs(grid)
        wrong = (pair for pair in (true - found) + (found - true) if not headings >= set(pair[1:]))
        return np.array([is_whole and not any(wrong)], float)

    def score(self, grids: list[CellGrid]) -> float:
        """The F1 of pairs of neighbouring cells, as in the ICDAR 2013 Table Competition."""
        tables = {self.blocks[words[0]].table for words in self.tables()}
        true = sum(map(self._true_pairs, tables), Counter())
        found = sum(map(self._found_pairs, grids), Counter())
        return 2 * (true & found).total() / max(1, (true + found).total())

    def missed(self, grids: list[CellGrid]) -> int:
        tables = {self.blocks[words[0]].table for words in self.tables()}
        return len(tables - set(map(self._table_of, grids)))

    def _table_of(self, grid: CellGrid) -> int | None:
        blocks = [self.blocks[cell.words[0]] for cell in grid.cells]
        return Counter(b.table if b.kind is Kind.CELL else None for b in blocks).most_common(1)[0][
            0
        ]

    def _true_pairs(self, table: int | None) -> Counter[tuple[Hashable, ...]]:
        cells = {b for b in self.blocks.values() if b.kind is Kind.CELL and b.table == table}
        return _neighbours((b.row, b.column, b.id) for b in cells)

    def _found_pairs(self, grid: CellGrid) -> Counter[tuple[Hashable, ...]]:
        """A cell that is not exactly one true cell has a name that no true one has."""
        counts, places = Counter(self.blocks.values()), []
        for cell in grid.cells:
            own = Counter(b for word in cell.words if (b := self.blocks[word]).id >= 0)
            block, count = own.most_common(1)[0] if own else (_UNKNOWN, -1)
            is_exact = len(own) == 1 and count == counts[block]
            places.append((cell.rows[0], cell.columns[0], block.id if is_exact else -1))
        return _neighbours(places)


def _neighbours(cells: Iterable[tuple[int, int, int]]) -> Counter[tuple[Hashable, ...]]:
    """Each cell (a row, a column and a name) with the next to its right, and the next below."""
    by_row = sorted(cells)
    by_column = sorted((column, row, name) for row, column, name in by_row)
    return Counter(
        (direction, one[2], other[2])
        for direction, ordered in (("right", by_row), ("below", by_column))
        for one, other in pairwise(ordered)
        if one[0] == other[0]
    )
