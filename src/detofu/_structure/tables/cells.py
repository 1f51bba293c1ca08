"""Merge the slots of a grid into cells, where nothing separates them.

Slots are merged where a rule is missing, where text crosses a gutter, and where a heading stands
over several others.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from detofu._structure import cues
from detofu._structure.geometry import Box, Region, Rules, around
from detofu._structure.tables.columns import Columns
from detofu._structure.tables.phrases import CellPhrase, PhraseLine, are_spread, wraps
from detofu._structure.tables.rows import GridRow, rows_of
from detofu._structure.tables.rules import components
from detofu._structure.upright import TextWord
from detofu._values import Bools, Floats

_LEVEL = 0.25  # ems between the middles of two texts in one row
_CENTRED = 1.0  # ems between a heading's centre and that of its columns

ColumnSpan = tuple[int, int]  # a first column and a last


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


def cut(region: Region, lines: list[PhraseLine], columns: Columns) -> CellGrid:
    """Cut a region with known columns into cells."""
    rows = rows_of(list(map(columns.parted, lines)), region.horizontal, columns)
    across = _joined_across(rows, columns)
    down = _joined_down(rows, columns, across)

    places = np.arange(len(rows) * len(columns)).reshape(len(rows), -1)
    firsts = np.r_[places[:, :-1][across], places[:-1][down]]
    seconds = np.r_[places[:, 1:][across], places[1:][down]]
    owners = components(places.size, np.c_[firsts, seconds]).reshape(places.shape)
    contents: dict[int, list[TextWord]] = {}
    for row, own in zip(rows, owners.tolist(), strict=True):
        for word in (word for line in row.lines for word in line.words):
            contents.setdefault(own[columns.at(word.centre)], []).append(word)
    return _grid(owners, contents, columns.edges, _levels(region.box, rows))


def _levels(box: Box, rows: list[GridRow]) -> Floats:
    """The y of each edge between rows, with the table's top and bottom."""
    between = [
        below.rules.levels.mean()
        if below.rules
        else (above.lines[-1].bottom + below.lines[0].top) / 2
        for above, below in pairwise(rows)
    ]
    return np.array([box.top, *between, box.bottom])


def _grid(
    owners: np.ndarray, contents: dict[int, list[TextWord]], xs: Floats, ys: Floats
) -> CellGrid:
    """Make a cell of each owner's slots. Drop the rows and columns in which no text begins."""
    starts = np.array(np.divmod(sorted(contents), owners.shape[1]))
    kept_rows, kept_columns = np.unique(starts[0]), np.unique(starts[1])
    xs = np.r_[xs[0], xs[kept_columns[1:]], xs[-1]].tolist()
    ys = np.r_[ys[0], ys[kept_rows[1:]], ys[-1]].tolist()
    table = owners[np.ix_(kept_rows, kept_columns)].tolist()
    height, width = len(kept_rows), len(kept_columns)
    cells = []
    for row, column in np.ndindex(height, width):
        owner = table[row][column]
        if owner not in contents:
            continue
        # A cell shaped like an L keeps the rectangle that begins at its first place.
        right, bottom = column + 1, row + 1
        while right < width and table[row][right] == owner:
            right += 1
        while bottom < height and set(table[bottom][column:right]) == {owner}:
            bottom += 1
        box = Box(xs[column], ys[row], xs[right], ys[bottom])
        cells.append(GridCell(range(row, bottom), range(column, right), box, contents.pop(owner)))
    return CellGrid(Box(xs[0], ys[0], xs[-1], ys[-1]), (height, width), cells)


def _joined_across(rows: list[GridRow], columns: Columns) -> Bools:
    """For each row and each gutter: does a cell span it?"""
    middles = np.array([(row.lines[0].middle + row.lines[-1].middle) / 2 for row in rows])
    has_rule = columns.ruled_at(middles)
    crossed, parted = np.zeros((2, *has_rule.shape), bool)
    headings = [row for row in rows if row.is_heading]
    for number, row in enumerate(rows):
        for line in row.lines:
            spans = list(map(columns.span, line.phrases))
            if row.is_heading and not has_rule[number].any():
                rules = next((below.rules for below in rows[number + 1 :] if below.rules), None)
                spans = _over_repeats(spans, headings[number + 1 :], len(columns)) or _widened(
                    line.phrases, spans, rules, columns
                )
            for phrase, (first, last) in zip(line.phrases, spans, strict=True):
                if first < last and (row.is_heading or not cues.is_number(phrase.text)):
                    crossed[number, first:last] = True
            for one, other in pairwise(line.phrases):
                if not are_spread(one, other):
                    parted[number, columns.span(one)[1] : columns.span(other)[0]] = True

    # A missing rule merges nothing in a gutter or a row whose cells stand apart without rules.
    unruled_partings = (parted & ~has_rule).sum(axis=0)
    open_gutters = ~has_rule.any(axis=0) | (unruled_partings > crossed.sum(axis=0).clip(min=1))
    open_rows = parted.any(axis=1) & ~has_rule.any(axis=1)
    return ~has_rule & (crossed | ~(open_gutters | open_rows[:, None]))


def _over_repeats(spans: list[ColumnSpan], below: list[GridRow], width: int) -> list[ColumnSpan]:
    """The spans of headings that each stand over the same few subheadings, or [] if none do."""
    stub = spans[:1] if spans[0][0] == 0 else []
    spans = spans[len(stub) :]
    if len(spans) < 2 or not below:
        return []
    texts = [below[-1].cells[n][0].text if n in below[-1].cells else "" for n in range(width)]
    for step in range(width // len(spans), 1, -1):
        start = width - step * len(spans)
        sets = [(first, first + step - 1) for first in range(start, width, step)]
        are_over = all(a <= c and d <= b for (a, b), (c, d) in zip(sets, spans, strict=True))
        if are_over and all(texts[start:]) and texts[start:-step] == texts[start + step :]:
            return stub + sets
    return []


def _widened(
    headings: list[CellPhrase], spans: list[ColumnSpan], rules: Rules | None, columns: Columns
) -> list[ColumnSpan]:
    """Widen each heading to the columns that the rule under it covers, or that it is centred on."""
    widened: list[ColumnSpan] = []
    ends = [first for first, _ in spans[1:]] + [len(columns)]
    for phrase, (first, last), end in zip(headings, spans, ends, strict=True):
        start = widened[-1][1] + 1 if widened else min(first, 1)
        under = rules.reaching(phrase.centre, phrase.centre) if rules else None
        ruled = np.flatnonzero(under.cover(columns.centres) if under else False).tolist()
        if 1 < len(ruled) < len(columns) and start <= ruled[0] and ruled[-1] < end:
            widened.append((min(first, ruled[0]), max(last, ruled[-1])))
        elif first < last:
            widened.append(_amid(phrase, columns, range(start, first + 1), range(last, end)))
        else:
            widened.append((first, last))
    return widened


def _amid(phrase: CellPhrase, columns: Columns, firsts: range, lasts: range) -> ColumnSpan:
    """The widest span of columns that the phrase is centred over."""
    halves = np.array(columns.widths) / 2
    lefts, rights = columns.centres - halves, columns.centres + halves
    spans = [
        (first, last)
        for first in firsts
        for last in lasts
        if abs((lefts[first] + rights[last]) / 2 - phrase.centre) < _CENTRED * phrase.size
    ]
    return max(spans, key=lambda span: span[1] - span[0], default=columns.span(phrase))


def _joined_down(rows: list[GridRow], columns: Columns, across: Bools) -> Bools:
    """For each row but the last, and each column: does a cell go on in the row below?"""
    down = np.zeros((len(rows) - 1, len(columns)), bool)
    unruled = np.zeros_like(down)
    sides = np.pad(across, ((0, 0), (1, 1)))
    for number, (above, below) in enumerate(pairwise(rows)):
        if below.rules:
            unruled[number] = ~below.rules.cover(columns.centres)
        if above.is_heading and below.is_heading:
            spans = np.cumsum(~(sides[number] | sides[number + 1]))[:-1]
            differs = (sides[number] != sides[number + 1])[:-1]
            free = unruled[number] if below.rules else np.ones(len(columns), bool)
            down[number] = ~np.isin(spans, spans[differs | ~free])
            unruled[number] &= columns.are_ruled
    for column in np.flatnonzero(unruled.any(axis=0)).tolist():
        ends = np.flatnonzero(np.diff(np.r_[False, unruled[:, column] | down[:, column], False]))
        stretches = [slice(first, last + 1) for first, last in ends.reshape(-1, 2).tolist()]
        for stretch in stretches:
            if _is_one_cell(rows[stretch], column, columns):
                down[stretch.start : stretch.stop - 1, column] = True
    return down


def _is_one_cell(rows: list[GridRow], column: int, columns: Columns) -> bool:
    """Is a column one cell through these rows, which only the other columns have rules between?"""
    if all(row.is_heading for row in rows):
        return columns.are_ruled
    filled = [row for row in rows if column in row.cells]
    if len(filled) < 2:
        return columns.are_ruled or column == 0
    if sum(column in row.values for row in filled) > 1:
        return False
    phrases = [phrase for row in filled for phrase in row.cells[column]]
    if all(cues.is_cjk_character(phrase.text) for phrase in phrases):
        return True
    if all(wraps(*pair, columns.widths[column]) for pair in pairwise(phrases)):
        return True
    levels = [row.rules.levels for row in rows[1:] if row.rules]
    if any(_is_astride(phrase, level) for phrase in phrases for level in np.concatenate(levels)):
        return True
    return not all(_is_level(row, column) for row in filled)


def _is_astride(phrase: CellPhrase, level: float) -> bool:
    return abs(phrase.middle - level) < _LEVEL * phrase.size


def _is_level(row: GridRow, column: int) -> bool:
    """Does the row's text in this column stand at the same height as its text in another?"""
    boxes = {number: Box(*around(cell)) for number, cell in row.cells.items()}
    own, reach = boxes.pop(column), _LEVEL * row.lines[0].size
    return not boxes or any(
        min(abs(own.top - box.top), abs(own.middle - box.middle), abs(own.bottom - box.bottom))
        < reach
        for box in boxes.values()
    )
