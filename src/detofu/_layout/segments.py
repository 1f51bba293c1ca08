"""Marks and runs of marks as strokes along the middle of their line."""

from dataclasses import dataclass

import numpy as np

from detofu._values import Bools, Floats, Ints, PageMarks, Points

FAR = 1e6  # between pages, in ems or in points
_MIDDLE = 0.35  # ems above the baseline
_OVERPRINT = 0.1  # ems: how far a copy that fakes bold lies from the original
_SOON = 5  # moves of the text position
_ON_LINE = 0.55  # ems off the middle, which takes in superscripts but not furigana
_FARTHEST_IN_RUN = 0.7
_WIDEST_CELL = 1.45  # ems: a character, or the few digits set upright in a column


@dataclass(frozen=True)
class Segments:
    heads: Points
    tails: Points
    directions: Points  # of length one
    sizes: Floats
    pages: Ints

    def __getitem__(self, rows: Ints | slice) -> "Segments":
        return Segments(*(column[rows] for column in vars(self).values()))

    @property
    def middles(self) -> Points:
        return (self.heads + self.tails) / 2

    def steps_to(self, others: "Segments") -> Points:
        """From each tail to the other's head, in ems: along the line, plus j times to its left."""
        steps = (others.heads - self.tails) / self.directions / np.maximum(self.sizes, others.sizes)
        return np.where(self.pages == others.pages, steps, FAR + FAR * 1j)

    def in_line_with(self, others: "Segments") -> Bools:
        parallel = np.abs(self.directions - others.directions) < 0.2
        return parallel & (np.abs(self.steps_to(others).imag) < _ON_LINE)


def of_marks(marks: PageMarks, pages: Ints) -> Segments:
    heads = marks.origins + np.where(marks.vertical, 0, marks.across * _MIDDLE)
    directions = np.exp(1j * np.angle(marks.forward))
    sizes = np.abs(marks.across).clip(min=1e-3)
    return Segments(heads, heads + marks.forward * marks.advances, directions, sizes, pages)


def overprints(marks: PageMarks, strokes: Segments) -> tuple[Bools, Bools]:
    """The marks that only embolden or outline an earlier one, and those that are drawn anew.

    A block that is drawn again much later, on the very same spot, counts as text of its own, as it
    does in other extractors.
    """
    dropped, redrawn = np.zeros((2, len(marks.glyphs)), bool)
    reach = strokes.sizes * np.minimum(_OVERPRINT, marks.advances / 2)
    levels = strokes.heads.imag / strokes.sizes.round(1).clip(min=0.1) * 2
    kinds = strokes.pages << 32 | marks.glyphs
    for offset in (0, 0.5):  # two grids, so that a pair that straddles one is whole in the other
        order = np.lexsort((strokes.heads.real, np.floor(levels + offset), kinds))
        first, second = order[:-1], order[1:]
        distances = np.abs(strokes.heads[first] - strokes.heads[second])
        close = (distances < reach[first]) & (kinds[first] == kinds[second])
        first, second = first[close], second[close]
        anew = (distances[close] < 1e-3) & (
            np.abs(marks.moves[first] - marks.moves[second]) > _SOON
        )
        copies = np.maximum(first, second)
        dropped[copies[~anew]] = redrawn[copies[anew]] = True
    return dropped, redrawn


def run_starts(strokes: Segments) -> Ints:
    """Where each run begins. A run's marks are drawn one after another, close along one line."""
    before, after = strokes[:-1], strokes[1:]
    along = before.steps_to(after).real
    joined = before.in_line_with(after) & (along > -1.1) & (along < _FARTHEST_IN_RUN)
    return np.flatnonzero(np.r_[True, ~joined])


def of_runs(strokes: Segments, starts: Ints) -> Segments:
    """Each run lies on the line of its largest marks, not of a superscript at its end."""
    lengths = np.diff(starts, append=len(strokes.sizes))
    directions = strokes.directions[starts]
    turn = np.repeat(directions, lengths)
    heads, tails, weights = strokes.heads / turn, strokes.tails / turn, strokes.sizes**4
    level = 1j * np.add.reduceat(heads.imag * weights, starts) / np.add.reduceat(weights, starts)
    return Segments(
        (np.minimum.reduceat(heads.real, starts) + level) * directions,
        (np.maximum.reduceat(tails.real, starts) + level) * directions,
        directions,
        np.maximum.reduceat(strokes.sizes, starts),
        strokes.pages[starts],
    )


def with_columns(strokes: Segments, marks_vertical: Bools, wide: Bools) -> Segments:
    """Turn upright characters that are placed one below another into a vertical line."""
    starts = run_starts(strokes)
    runs, lengths = of_runs(strokes, starts), np.diff(starts, append=len(wide))
    vertical = marks_vertical[starts]
    cells = (
        ~vertical & (np.abs(runs.tails - runs.heads) < _WIDEST_CELL * runs.sizes) & (lengths < 5)
    )
    down = np.where(cells, runs.directions * -1j, runs.directions)
    reach = np.where(cells, runs.sizes / 2 * down, (runs.tails - runs.heads) / 2)
    turned = Segments(runs.middles - reach, runs.middles + reach, down, runs.sizes, runs.pages)
    steps = turned[:-1].steps_to(turned[1:])
    stacked = (np.abs(down[:-1] - down[1:]) < 0.2) & (np.abs(steps.imag) < 0.75)
    stacked &= (steps.real > -0.85) & (steps.real < 0.75)

    firsts = np.flatnonzero(np.append(True, ~stacked))
    heights, ideographs = np.diff(firsts, append=len(starts)), wide[starts] & cells
    # A table's column of short numbers is stacked too, but it is not made of ideographs.
    columns = np.add.reduceat(ideographs, firsts, dtype=int) > np.maximum(1, heights / 2)
    in_column = np.repeat(columns | np.logical_or.reduceat(vertical, firsts), heights)
    # On a page that is mostly columns, a character on its own runs down as well.
    mostly = np.bincount(runs.pages, np.where(in_column, lengths, -lengths)) > 0
    in_column |= mostly[runs.pages] & ideographs & (lengths == 1)
    moved = np.repeat(in_column & cells, lengths)
    if not moved.any():
        return strokes
    turned, count = turned[np.repeat(np.arange(len(starts)), lengths)], np.repeat(lengths, lengths)
    share = (turned.tails - turned.heads) / count
    heads = turned.heads + share * (np.arange(len(wide)) - np.repeat(starts, lengths))
    return Segments(
        np.where(moved, heads, strokes.heads),
        np.where(moved, heads + share, strokes.tails),
        np.where(moved, turned.directions, strokes.directions),
        strokes.sizes,
        strokes.pages,
    )
