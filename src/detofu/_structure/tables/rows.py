"""Cut a region into rows: at its rules, and between the lines that do not go on with a cell."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, groupby, pairwise

import numpy as np

from detofu._structure.tables import kinds
from detofu._structure.tables.columns import Columns
from detofu._structure.tables.geometry import Rules
from detofu._structure.tables.words import Line, Phrase
from detofu._structure.tables.wrapping import may_wrap, wraps

# In ems.
_WIDEST_LEADING = 0.8  # between the lines of one cell
_BLANK_LINE = 1.0

_TIGHT = 0.85  # of the distance between records: lines that are closer are in one row
_RECORDS_PER_BAND = 2  # with so many, a table's rules part groups of rows and not rows
_LEAST_IN_LIST = {1: 3, 2: 5}  # by the number of bands: so many labelled rows in one are rows
_MOST_HEADING_LINES = 12


@dataclass
class Row:
    lines: list[Line]
    cells: dict[int, list[Phrase]]  # by the column in which each phrase begins
    rules: Rules | None = None  # those above it
    is_heading: bool = False  # one line of the column headings, which may go on in the next
    values: set[int] = field(default_factory=set)  # the columns that hold nothing but a number

    @classmethod
    def of(cls, lines: list[Line], columns: Columns) -> "Row":
        cells: dict[int, list[Phrase]] = {}
        for phrase in (phrase for line in lines for phrase in line.phrases):
            cells.setdefault(columns.span(phrase)[0], []).append(phrase)
        values = {n for n, cell in cells.items() if all(kinds.is_value(p.text) for p in cell)}
        return cls(lines, cells, values=values)

    @property
    def is_labelled(self) -> bool:
        return 0 in self.cells and len(self.cells) > 1

    @property
    def is_record(self) -> bool:
        """It has a label, and a number beside it."""
        return bool(self.values - {min(self.cells)})


def rows_of(lines: list[Line], rules: Rules, columns: Columns) -> list[Row]:
    singles = [Row.of([line], columns) for line in lines]
    _place_rules(singles, rules, columns)
    heading = _heading_lines(singles, columns)
    headings = singles[:heading]
    if all(gutter.rules for gutter in columns.gutters):
        alike = partial(_are_walled_alike, columns=columns)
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


def _bands(rows: list[Row]) -> list[list[Row]]:
    """The rows from each rule to the next."""
    firsts = [number for number, row in enumerate(rows) if row.rules or not number]
    return [rows[first:end] for first, end in pairwise([*firsts, len(rows)])]


def _as_drawn(band: list[Row], columns: Columns) -> list[Row]:
    """Most producers draw one cell after another, so a row's lines are drawn among each other."""
    times = [[phrase.drawn for phrase in row.lines[0].phrases] for row in band]
    ended = np.maximum.accumulate(list(map(max, times)))
    resumed = np.minimum.accumulate(list(map(min, times))[::-1])[::-1]
    firsts = (np.flatnonzero(ended[:-1] < resumed[1:]) + 1).tolist()
    groups = [band[first:end] for first, end in pairwise([0, *firsts, len(band)])]
    if sum(len(group) > 1 or len(group[0].cells) > 1 for group in groups) < 2:
        return band  # it may be drawn one column after another
    rows = ([_united(group, columns)] if _is_one_row(group) else group for group in groups)
    return list(chain.from_iterable(rows))


def _is_one_row(lines: list[Row]) -> bool:
    """No column is come back to, and none has two numbers."""
    drawn = sorted((cell[0].drawn, column) for row in lines for column, cell in row.cells.items())
    visits = [column for column, _ in groupby(column for _, column in drawn)]
    values = [column for row in lines for column in row.values]
    return len(visits) == len(set(visits)) and len(values) == len(set(values))


def _place_rules(lines: list[Row], rules: Rules, columns: Columns) -> None:
    """Give each line the rules above it, unless there is no text under them before the next."""
    lines_above = np.searchsorted([row.lines[0].middle for row in lines], rules.levels)
    firsts = sorted(set(lines_above.tolist()) & set(range(1, len(lines))))
    for first, end in pairwise([*firsts, len(lines)]):
        own = rules[lines_above == first]
        covered = own.cover(columns.centres)
        band = [column for row in lines[first:end] for column in row.cells]
        if covered[band].any() or covered.sum() > 1:
            lines[first].rules = own


def _heading_lines(rows: list[Row], columns: Columns) -> int:
    """They end at the first rule right across the table, or else at the first record."""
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


def _clashes(rows: list[Row]) -> int:
    """The most numbers that stand one above another, each beside a label. No cell holds two."""
    counts = Counter(column for row in rows for column in row.values - {min(row.cells)})
    return max(counts.values(), default=0)


def _records(band: list[Row]) -> int:
    """How many rows surely stand between two rules: by their numbers, or by blank lines."""
    labelled = [row for row in band if row.is_labelled]
    apart = sum(
        below.lines[0].top - above.lines[-1].bottom > _BLANK_LINE * below.lines[0].size
        for above, below in pairwise(labelled)
    )
    return max(_clashes(band), apart + 1 if apart else 0)


def _record_pitch(rows: list[Row]) -> float:
    """The lower quartile of the distances from one record to the next."""
    steps = [
        below.lines[0].middle - above.lines[-1].middle
        for above, below in pairwise(rows)
        if below.is_labelled and len(above.cells) > 1
    ]
    return sorted(steps)[len(steps) // 4] if steps else 0


def _are_rows_ruled(bands: list[list[Row]], columns: Columns) -> bool:
    """A rule in one column alone, as over a subtotal, does not part rows."""
    groups: list[list[Row]] = []
    for band in bands:
        rules = band[0].rules
        if not groups or (rules is not None and rules.cover(columns.centres).sum() > 1):
            groups.append([])
        groups[-1] += band
    labelled = [sum(row.is_labelled for row in rows) for rows in groups]
    is_list = max(labelled, default=0) >= _LEAST_IN_LIST.get(len(groups), np.inf)
    records = labelled if is_list or not columns.are_ruled else list(map(_clashes, groups))
    return sum(records) < _RECORDS_PER_BAND * len(groups)


def _united(rows: list[Row], columns: Columns) -> Row:
    if len(rows) == 1:
        return rows[0]
    united = Row.of([line for row in rows for line in row.lines], columns)
    united.rules = rows[0].rules
    return united


def _gathered(lines: list[Row], columns: Columns, joins: Callable[[Row, Row], bool]) -> list[Row]:
    rows = lines[:1]
    for line in lines[1:]:
        if joins(rows[-1], line):
            rows[-1] = _united([rows[-1], line], columns)
        else:
            rows.append(line)
    return rows


def _are_walled_alike(row: Row, below: Row, columns: Columns) -> bool:
    above, under = columns.walls(np.array([row.lines[-1].middle, below.lines[0].middle]))
    return bool((above == under).all())


def _is_interleaved(row: Row, below: Row) -> bool:
    overlaps = row.lines[-1].interleaves(below.lines[0])
    return overlaps and not (row.values & below.values or (row.is_labelled and below.is_labelled))


def _goes_on(row: Row, below: Row, columns: Columns, pitch: float) -> bool:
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
