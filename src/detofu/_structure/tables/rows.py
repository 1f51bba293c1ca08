"""Cut a region into rows: at its rules, and between lines that share no cell.

Rules separate rows, unless they only separate groups of records. Lines are one row if they were
drawn cell by cell, or if their text wraps, so long as no cell gets two numbers. A band is the rows
between two rules, and a record is a row with a number beside its label.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, groupby, pairwise

import numpy as np

from detofu._structure import cues
from detofu._structure.geometry import Rules
from detofu._structure.tables.columns import Columns
from detofu._structure.tables.phrases import CellPhrase, PhraseLine, may_wrap, wraps

# In ems.
_WIDEST_LEADING = 0.8  # between the lines of one cell
_BLANK_LINE = 1.0

_TIGHT = 0.85  # lines closer than this share of the distance between records are one row
_RECORDS_PER_BAND = 2  # with so many, a table's rules part groups of rows and not rows
_LEAST_IN_LIST = {1: 3, 2: 5}  # with 1 or 2 bands, so many labelled lines in one are separate rows
_MOST_HEADING_LINES = 12


@dataclass
class GridRow:
    lines: list[PhraseLine]
    cells: dict[int, list[CellPhrase]]  # by the column in which each phrase begins
    rules: Rules | None = None  # the rules just above the row
    is_heading: bool = False  # the row is one line of the column headings
    values: set[int] = field(default_factory=set)  # the columns that hold nothing but a number

    @classmethod
    def of(cls, lines: list[PhraseLine], columns: Columns) -> "GridRow":
        cells: dict[int, list[CellPhrase]] = {}
        for phrase in (phrase for line in lines for phrase in line.phrases):
            cells.setdefault(columns.span(phrase)[0], []).append(phrase)
        values = {n for n, cell in cells.items() if all(cues.is_value(p.text) for p in cell)}
        return cls(lines, cells, values=values)

    @property
    def is_labelled(self) -> bool:
        return 0 in self.cells and len(self.cells) > 1

    @property
    def is_record(self) -> bool:
        """Has the row a number to the right of its first cell?"""
        return bool(self.values - {min(self.cells)})


def rows_of(lines: list[PhraseLine], rules: Rules, columns: Columns) -> list[GridRow]:
    singles = [GridRow.of([line], columns) for line in lines]
    _place_rules(singles, rules, columns)
    heading = _heading_lines(singles, columns)
    headings = singles[:heading]
    if all(gutter.rules for gutter in columns.gutters):
        alike = partial(_have_same_rules, columns=columns)
        headings = [row for band in _bands(headings) for row in _gathered(band, columns, alike)]
    for row in headings:
        row.is_heading = True
    drawn = (_as_drawn(band, columns) for band in _bands(singles[heading:]))
    tiers = [_gathered(band, columns, _is_interleaved) for band in drawn]
    pitch = _record_pitch([row for band in tiers for row in band])
    goes_on = partial(_goes_on, columns=columns, pitch=pitch)
    bands = [_gathered(band, columns, goes_on) for band in tiers]
    if _are_rows_ruled(bands, columns):
        bands = [band if _records(band) > 1 else [_united(band, columns)] for band in bands]
    return headings + [row for band in bands for row in band]


def _bands(rows: list[GridRow]) -> list[list[GridRow]]:
    """Group rows into bands, each from one rule to the next."""
    firsts = [number for number, row in enumerate(rows) if row.rules or not number]
    return [rows[first:end] for first, end in pairwise([*firsts, len(rows)])]


def _as_drawn(band: list[GridRow], columns: Columns) -> list[GridRow]:
    """Unite the lines whose drawing overlaps, since most producers draw one cell after another."""
    times = [[phrase.drawn for phrase in row.lines[0].phrases] for row in band]
    ended = np.maximum.accumulate(list(map(max, times)))
    resumed = np.minimum.accumulate(list(map(min, times))[::-1])[::-1]
    firsts = (np.flatnonzero(ended[:-1] < resumed[1:]) + 1).tolist()
    groups = [band[first:end] for first, end in pairwise([0, *firsts, len(band)])]
    if sum(len(group) > 1 or len(group[0].cells) > 1 for group in groups) < 2:
        return band  # The table may have been drawn column by column.
    rows = ([_united(group, columns)] if _is_one_row(group) else group for group in groups)
    return list(chain.from_iterable(rows))


def _is_one_row(lines: list[GridRow]) -> bool:
    """Was each column of these lines drawn in one go, and has none of them two numbers?"""
    drawn = sorted((cell[0].drawn, column) for row in lines for column, cell in row.cells.items())
    visits = [column for column, _ in groupby(column for _, column in drawn)]
    values = [column for row in lines for column in row.values]
    return len(visits) == len(set(visits)) and len(values) == len(set(values))


def _place_rules(lines: list[GridRow], rules: Rules, columns: Columns) -> None:
    """Give each line the rules above it, unless there is no text under them before the next."""
    lines_above = np.searchsorted([row.lines[0].middle for row in lines], rules.levels)
    firsts = sorted(set(lines_above.tolist()) & set(range(1, len(lines))))
    for first, end in pairwise([*firsts, len(lines)]):
        own = rules[lines_above == first]
        covered = own.cover(columns.centres)
        band = [column for row in lines[first:end] for column in row.cells]
        if covered[band].any() or covered.sum() > 1:
            lines[first].rules = own


def _heading_lines(rows: list[GridRow], columns: Columns) -> int:
    """How many lines are headings: those above the first full rule, or else the first record."""
    for count, row in enumerate(rows[: _MOST_HEADING_LINES + 1]):
        if _clashes(rows[:count]) > 1:
            break
        if row.rules is not None and row.rules.cover(columns.centres).all():
            return count
    labelled = (0 in row.cells or 1 in row.cells.keys() - row.values for row in rows)
    count = next((n for n, has_label in enumerate(labelled) if has_label and rows[n].is_record), 0)
    while count and set(rows[count - 1].cells) == {0}:
        count -= 1
    is_plain = not any(row.rules for row in rows[:count]) or not columns.are_ruled
    return count if count <= _MOST_HEADING_LINES and is_plain and _clashes(rows[:count]) < 2 else 0


def _clashes(rows: list[GridRow]) -> int:
    """The most numbers in any one column, labels aside. Each needs a row of its own."""
    counts = Counter(column for row in rows for column in row.values - {min(row.cells)})
    return max(counts.values(), default=0)


def _records(band: list[GridRow]) -> int:
    """The fewest rows that a band can have, to judge by its numbers and its blank lines."""
    labelled = [row for row in band if row.is_labelled]
    apart = sum(
        below.lines[0].top - above.lines[-1].bottom > _BLANK_LINE * below.lines[0].size
        for above, below in pairwise(labelled)
    )
    return max(_clashes(band), apart + 1 if apart else 0)


def _record_pitch(rows: list[GridRow]) -> float:
    """The lower quartile of the distances from one record to the next."""
    steps = [
        below.lines[0].middle - above.lines[-1].middle
        for above, below in pairwise(rows)
        if below.is_labelled and len(above.cells) > 1
    ]
    return sorted(steps)[len(steps) // 4] if steps else 0


def _are_rows_ruled(bands: list[list[GridRow]], columns: Columns) -> bool:
    """Does the table have a rule between every two rows? A rule in one column does not count."""
    groups: list[list[GridRow]] = []
    for band in bands:
        rules = band[0].rules
        if not groups or (rules is not None and rules.cover(columns.centres).sum() > 1):
            groups.append([])
        groups[-1] += band
    labelled = [sum(row.is_labelled for row in rows) for rows in groups]
    is_list = max(labelled, default=0) >= _LEAST_IN_LIST.get(len(groups), np.inf)
    records = labelled if is_list or not columns.are_ruled else list(map(_clashes, groups))
    return sum(records) < _RECORDS_PER_BAND * len(groups)


def _united(rows: list[GridRow], columns: Columns) -> GridRow:
    if len(rows) == 1:
        return rows[0]
    united = GridRow.of([line for row in rows for line in row.lines], columns)
    united.rules = rows[0].rules
    return united


def _gathered(
    lines: list[GridRow], columns: Columns, joins: Callable[[GridRow, GridRow], bool]
) -> list[GridRow]:
    """Unite each line with the row before it, wherever `joins` says so."""
    rows = lines[:1]
    for line in lines[1:]:
        if joins(rows[-1], line):
            rows[-1] = _united([rows[-1], line], columns)
        else:
            rows.append(line)
    return rows


def _have_same_rules(row: GridRow, below: GridRow, columns: Columns) -> bool:
    above, under = columns.ruled_at(np.array([row.lines[-1].middle, below.lines[0].middle]))
    return bool((above == under).all())


def _is_interleaved(row: GridRow, below: GridRow) -> bool:
    overlaps = row.lines[-1].interleaves(below.lines[0])
    return overlaps and not (row.values & below.values or (row.is_labelled and below.is_labelled))


def _goes_on(row: GridRow, below: GridRow, columns: Columns, pitch: float) -> bool:
    """Does `below` continue the cells of the row? `pitch` is the usual distance between records."""
    last, line = row.lines[-1], below.lines[0]
    gap = (line.top - last.bottom) / line.size
    shared = row.cells.keys() & below.cells.keys()
    if row.values & below.values or gap > _WIDEST_LEADING:
        return False
    is_close = line.middle - last.middle < _TIGHT * pitch
    if is_close and not (row.is_labelled and below.is_labelled):
        return all(may_wrap(row.cells[n][-1], below.cells[n][0], columns.widths[n]) for n in shared)
    if not shared:
        return False
    if len(shared) == len(below.cells) == 1 and 0 not in shared and not below.values:
        return True
    return all(wraps(row.cells[n][-1], below.cells[n][0], columns.widths[n]) for n in shared)
