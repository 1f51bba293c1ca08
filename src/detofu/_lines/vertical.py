"""Find vertical lines that are made by placing the characters of a horizontal font one by one."""

import numpy as np

from detofu._lines import segments
from detofu._lines.segments import DOWN, Segments, parallel, within
from detofu._values import Bools, Ints
from detofu._values.columns import run_lengths

# In ems.
_WIDEST_CELL = 1.45  # a cell is one character of a vertical line, or a few digits side by side
_STACKED, _OFF_AXIS = (-0.85, 0.75), 0.75  # the gap and the sideways shift between two cells
_ABUTTING, _ON_AXIS = (-0.45, 0.6), 0.3  # the same, between a number and the line that it fits into

_LARGER_NEIGHBOUR = 3  # a line's type is at most this many times the size of a number in it
_MOST_IN_CELL = 4  # marks
_MOST_PAIRS = 1 << 22  # comparisons; this limits memory on a hostile page


def with_vertical_lines(marks: Segments, starts: Ints, vertical: Bools, wide: Bools) -> Segments:
    """Turn upright characters that are placed one below another into a vertical line.

    `starts` are those of the runs. If there are no such characters, `marks` itself is returned.
    """
    vertical, wide, lengths = vertical[starts], wide[starts], run_lengths(starts, len(marks))
    if not (vertical | wide & (lengths <= _MOST_IN_CELL)).any():
        return marks
    runs = segments.of_runs(marks, starts)
    cells = ~vertical & (runs.lengths < _WIDEST_CELL * runs.sizes) & (lengths <= _MOST_IN_CELL)
    turned, ideographs = _turned(runs, cells), wide & cells

    in_column = _stacked(turned, vertical, ideographs)
    # On a page that is mostly columns, a character on its own runs down as well.
    mostly = np.bincount(runs.pages, np.where(in_column, lengths, -lengths)) > 0
    in_column |= mostly[runs.pages] & ideographs & (lengths == 1)
    in_column |= _set_into(turned, in_column, cells & ~in_column)
    moved = np.repeat(in_column & cells, lengths)
    if not moved.any():
        return marks

    cell = turned[np.repeat(np.arange(len(runs)), lengths)]
    share = (cell.tails - cell.heads) / np.repeat(lengths, lengths)
    heads = cell.heads + share * (np.arange(len(marks)) - np.repeat(starts, lengths))
    return Segments(
        np.where(moved, heads, marks.heads),
        np.where(moved, heads + share, marks.tails),
        np.where(moved, cell.directions, marks.directions),
        marks.sizes,
        marks.pages,
    )


def _turned(runs: Segments, cells: Bools) -> Segments:
    """The runs, with each cell replaced by a vertical segment of one em through its middle."""
    down = np.where(cells, runs.directions * DOWN, runs.directions)
    reach = np.where(cells, runs.sizes * down, runs.tails - runs.heads) / 2
    return Segments(runs.middles - reach, runs.middles + reach, down, runs.sizes, runs.pages)


def _stacked(turned: Segments, vertical: Bools, ideographs: Bools) -> Bools:
    """The runs that are drawn one after another down a column."""
    before, after = turned[:-1], turned[1:]
    offset = before.offset_to(after)
    below = parallel(before.directions, after.directions) & (np.abs(offset.across) < _OFF_AXIS)
    firsts = np.flatnonzero(np.append(True, ~(below & within(offset.along, _STACKED))))
    heights = run_lengths(firsts, len(turned))
    # A table's column of short numbers is stacked too, but it is not made of ideographs.
    columns = np.add.reduceat(ideographs, firsts, dtype=int) > np.maximum(1, heights / 2)
    return np.repeat(columns | np.logical_or.reduceat(vertical, firsts), heights)


def _set_into(turned: Segments, in_column: Bools, loose: Bools) -> Bools:
    """The upright numbers (縦中横) that are drawn later, into a gap in a vertical line."""
    found, cells = np.zeros(len(turned), bool), np.flatnonzero(loose)
    levels, pieces = turned.levels, np.flatnonzero(in_column)
    pieces = pieces[np.argsort(levels[pieces])]
    reaches = _LARGER_NEIGHBOUR * _ON_AXIS * turned.sizes[cells]
    firsts, lasts = np.searchsorted(levels[pieces], levels[cells] + [-reaches, reaches])
    if (lasts - firsts).sum() > _MOST_PAIRS:
        return found
    cells = np.repeat(cells, lasts - firsts)
    cell, piece = turned[cells], turned[pieces[segments.ranges(firsts, lasts - firsts)]]
    for offset in (piece.offset_to(cell), cell.offset_to(piece)):
        found[cells[within(offset.along, _ABUTTING) & (np.abs(offset.across) < _ON_AXIS)]] = True
    return found
