"""A page as blocks take it: its lines, its tables, and what is set between its lines."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress, groupby

import numpy as np

from detofu._lines.segments import DOWN, within
from detofu._scripts.properties import width
from detofu._structure.blocks import cues, gutters, stacks
from detofu._structure.blocks.lines import Line, extents, joined, pieces, usual_size
from detofu._structure.tables import PageTable
from detofu._text.page import PageText

_PROSE_WIDTH = 40  # in the columns of a terminal
_ESSAY = 16  # lines of that width in one cell
_RUBY_SIZE = 0.62  # of the text around
_MOST_TWINS = 50
_MOSTLY = 2 / 3

# In ems.
_SHADOW = 0.15
_WIDEST_UPRIGHT = 2
_AFTER_UPRIGHT = (-0.5, 2.5)


@dataclass(frozen=True)
class Sheet:
    page: PageText
    box: tuple[float, ...]  # what a viewer shows
    tables: Sequence[PageTable]
    lines: list[Line]
    furigana: list[Line]
    scraps: list[Line]  # other small print between the lines
    watermarks: list[Line]

    @classmethod
    def of(
        cls, page: PageText, box: tuple[float, ...], tables: Sequence[PageTable], faces: list[str]
    ) -> "Sheet":
        """`faces` names the typeface of each font."""
        tables = [table for table in tables if not _is_frame(table)]
        wanted = ~page.clusters.watermark
        for table in tables:
            wanted[table.clusters] = False
        found = _with_upright_labels(_once_each(pieces(page, wanted, faces)))
        furigana = [
            n for n in found if page.clusters.glosses[n.rows[0]] and cues.is_reading(n.text)
        ]
        lines: list[Line] = []
        scraps: list[Line] = []
        for parallel in by_direction(_without(found, furigana)):
            whole = [joined(page, parts) for parts in gutters.within_columns(parallel)]
            wedged = stacks.wedged(whole)
            for line in wedged:
                is_gloss = cues.is_reading(line.text) and line.size < _RUBY_SIZE * usual_size(whole)
                (furigana if is_gloss else scraps).append(line)
            lines += _without(whole, wedged)
        stamped = groupby(pieces(page, page.clusters.watermark, faces), lambda line: line.number)
        watermarks = [joined(page, list(parts)) for _, parts in stamped]
        return cls(page, box, tables, lines, furigana, scraps, watermarks)

    @property
    def turn(self) -> complex:
        """The direction of most of its text."""
        amounts: Counter[complex] = Counter()
        for line in self.lines:
            amounts[line.turn] += len(line.rows)
        for table in self.tables:
            directions = self.page.clusters.segments.directions[table.clusters]
            amounts[complex(directions[len(directions) // 2].round())] += len(directions)
        return max(amounts, key=amounts.__getitem__, default=1)


def by_direction(lines: list[Line]) -> list[list[Line]]:
    ordered = sorted(lines, key=lambda line: (line.turn.real, line.turn.imag))
    return [list(group) for _, group in groupby(ordered, lambda line: line.turn)]


def _once_each(lines: Iterable[Line]) -> list[Line]:
    """A heading may be drawn a second time, as its own shadow or over its background."""
    kept: dict[str, list[Line]] = {}
    for line in lines:
        twins, reach = kept.setdefault(line.text, []), _SHADOW * line.size
        if not any(
            abs(twin.left - line.left) < reach and abs(twin.level - line.level) < reach
            for twin in twins[-_MOST_TWINS:]
        ):
            twins.append(line)
    return sorted(chain.from_iterable(kept.values()), key=lambda line: line.rows[0])


def _with_upright_labels(lines: list[Line]) -> list[Line]:
    """In vertical text, a number such as (1) may be set across the head of its column."""
    columns = [line for line in lines if line.turn == DOWN]
    if not columns:
        return lines
    heads, levels = np.array([(column.left, column.level) for column in columns]).T

    def in_column(line: Line) -> Line:
        if line.turn != 1 or line.width > _WIDEST_UPRIGHT * line.size:
            return line
        top, left, bottom, right = extents([line], DOWN)[0].tolist()
        gaps = (heads - bottom) / line.size
        below = (left < levels) & (levels < right) & within(gaps, _AFTER_UPRIGHT)
        if not below.any() or not cues.is_label(line.text):
            return line
        alone = -1 - line.drawn  # the layer takes the labels of several columns for one line
        level = (left + right) / 2
        return replace(line, turn=DOWN, left=top, right=bottom, level=level, number=alone)

    return list(map(in_column, lines))


def _without(lines: list[Line], others: list[Line]) -> list[Line]:
    unwanted = set(others)
    return [line for line in lines if line not in unwanted]


def _is_frame(found: PageTable) -> bool:
    """Rules around columns of prose make cells, but those are better read as paragraphs."""
    texts = [cell.text for cell in found.table.cells]
    prose = [sum(width(line) > _PROSE_WIDTH for line in text.split("\n")) for text in texts]
    essays = compress(texts, (count >= _ESSAY for count in prose))
    is_layout = sum(map(len, essays)) > sum(map(len, texts)) / 2
    return is_layout or sum(map(bool, prose)) > _MOSTLY * len(texts)
