"""Marks, and runs of marks, as segments along the middle of their line."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from detofu._values import Bools, Floats, Flow, Ints, PageMarks, Points

FAR = 1e6  # between pages, in ems or in points
DOWN = -1j

# In ems.
MIDDLE = 0.35  # above the baseline
_ON_LINE = 0.55  # off the middle, which takes in superscripts but not furigana
RUN_STEP = (-1.1, 0.7)  # from one mark of a run to the next; an accent steps back over its letter
_HAIR = 0.03  # a mark that advances less is an accent or a joiner
_MOSTLY = 0.75  # of a letter, for the next to lie behind it and not over it

_PARALLEL = 0.2  # radians


class Offset(NamedTuple):
    """In ems of the larger of two segments."""

    along: Floats
    across: Floats  # to the left


def within(values: Floats, bounds: tuple[float, float]) -> Bools:
    return (values > bounds[0]) & (values < bounds[1])


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The rows of some stretches, one stretch after another."""
    ends = np.cumsum(lengths)
    return np.arange(lengths.sum()) + np.repeat(starts - (ends - lengths), lengths)


def parallel(directions: Points, others: Points | complex) -> Bools:
    return np.abs(directions - others) < _PARALLEL


@dataclass(frozen=True)
class Segments:
    heads: Points
    tails: Points
    directions: Points  # of length one
    sizes: Floats
    pages: Ints

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, rows: Ints | slice) -> "Segments":
        return Segments(*(column[rows] for column in vars(self).values()))

    @property
    def middles(self) -> Points:
        return (self.heads + self.tails) / 2

    @property
    def lengths(self) -> Floats:
        return np.abs(self.tails - self.heads)

    @property
    def levels(self) -> Floats:
        """Alike for those on one line of one page."""
        return (self.heads / self.directions).imag + self.pages * FAR

    def offset_to(self, others: "Segments") -> Offset:
        """From each tail to the other's head."""
        steps = (others.heads - self.tails) * self.directions.conj()
        steps[self.pages != others.pages] = complex(np.inf, np.inf)
        sizes = np.maximum(self.sizes, others.sizes)
        return Offset(steps.real / sizes, steps.imag / sizes)

    def in_line_with(self, others: "Segments", offset: Offset) -> Bools:
        return parallel(self.directions, others.directions) & (np.abs(offset.across) < _ON_LINE)


def of_marks(marks: PageMarks, pages: Ints) -> Segments:
    heads = marks.origins + np.where(marks.vertical, 0, marks.across * MIDDLE)
    directions = np.where(marks.forward, np.sign(marks.forward), 1)
    sizes = np.abs(marks.across).clip(min=1e-3)
    return Segments(heads, heads + marks.forward * marks.advances, directions, sizes, pages)


def of_flow(flow: Flow) -> Segments:
    return Segments(flow.heads, flow.tails, flow.directions, flow.sizes, np.zeros_like(flow.lines))


def run_starts(marks: Segments) -> Ints:
    """Where each run begins. A run's marks are drawn one after another, forwards along one line."""
    before, after = marks[:-1], marks[1:]
    offset = before.offset_to(after)
    joined = before.in_line_with(after, offset) & within(offset.along, RUN_STEP)
    starts = np.r_[True, ~joined]
    letters = np.flatnonzero(marks.lengths > _HAIR * marks.sizes)
    starts[letters[1:]] |= _steps_leftwards(marks[letters])
    return np.flatnonzero(starts)


def _steps_leftwards(letters: Segments) -> Bools:
    """Does each lie behind the one before it, as when Arabic is drawn in the order of typing?

    A kerned letter lies partly over the last, as an accent does. The steps beside it tell which.
    """
    before, after = letters[:-1], letters[1:]
    turns = before.directions.conj()
    heads, tails = (np.diff(letters.heads) * turns).real, (np.diff(letters.tails) * turns).real
    behind = (np.maximum(heads, tails) < 0) & before.in_line_with(after, before.offset_to(after))
    clear = behind & (tails < -_MOSTLY * before.lengths)
    beside_clear = np.r_[False, clear, False]
    leftwards: Bools = clear | behind & (beside_clear[:-2] | beside_clear[2:])
    return leftwards


def of_runs(marks: Segments, starts: Ints) -> Segments:
    """Each run lies on the line of its largest marks, not of a superscript at its end."""
    directions = marks.directions[starts]
    turn = np.repeat(directions.conj(), np.diff(starts, append=len(marks)))
    heads, tails, weights = marks.heads * turn, marks.tails * turn, (marks.sizes**2) ** 2
    level = 1j * np.add.reduceat(heads.imag * weights, starts) / np.add.reduceat(weights, starts)
    return Segments(
        (np.minimum.reduceat(heads.real, starts) + level) * directions,
        (np.maximum.reduceat(tails.real, starts) + level) * directions,
        directions,
        np.maximum.reduceat(marks.sizes, starts),
        marks.pages[starts],
    )
