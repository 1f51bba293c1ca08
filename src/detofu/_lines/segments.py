"""Marks, and runs of marks, as segments along the middle of their line.

A point is a complex number. A segment runs from its head to its tail, so the same code serves
horizontal, vertical and rotated text.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from detofu._values import Bools, Floats, Flow, Ints, PageMarks, Points
from detofu._values.columns import run_lengths

FAR = 1e6  # a distance, in ems or points, that keeps pages or lines apart in one array
DOWN = -1j

# In ems.
MIDDLE = 0.35  # the height of a line's middle above its baseline
_ON_LINE = 0.55  # the most that a mark may be off the middle: superscripts are less, furigana more
RUN_STEP = (-1.1, 0.7)  # the gap between two marks of a run; an accent steps backwards
_LEAST_ADVANCE = 0.03  # a mark that advances less is an accent or a joiner
_CLEAR_STEP_BACK = 0.75  # as a share of the previous letter's width; an accent steps back less

_PARALLEL = 0.2  # radians


class Offset(NamedTuple):
    """The step from one segment to another, in ems of the larger."""

    along: Floats
    across: Floats  # positive to the left of the writing direction


def within(values: Floats, bounds: tuple[float, float]) -> Bools:
    return (values > bounds[0]) & (values < bounds[1])


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each start and length, in one array."""
    offsets = (starts + lengths - lengths.cumsum()).repeat(lengths)
    return np.arange(len(offsets)) + offsets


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
        return Segments(*[column[rows] for column in vars(self).values()])

    @property
    def middles(self) -> Points:
        return (self.heads + self.tails) / 2

    @property
    def lengths(self) -> Floats:
        return np.abs(self.tails - self.heads)

    @property
    def levels(self) -> Floats:
        """The position of each across its line. Segments of one line have nearly the same level."""
        return (self.heads / self.directions).imag + self.pages * FAR

    def offset_to(self, others: "Segments") -> Offset:
        """The step from each segment's tail to the head of the matching one in `others`."""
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
    pages = np.zeros(len(flow.order), np.int8)
    return Segments(flow.heads, flow.tails, flow.directions, flow.sizes, pages)


def run_starts(marks: Segments) -> Ints:
    """The first mark of each run. A run is marks that are drawn in turn, forwards along a line."""
    before, after = marks[:-1], marks[1:]
    offset = before.offset_to(after)
    joined = before.in_line_with(after, offset) & within(offset.along, RUN_STEP)
    starts = np.concatenate(([True], ~joined))
    letters = (marks.lengths > _LEAST_ADVANCE * marks.sizes).nonzero()[0]
    starts[letters[1:]] |= _steps_leftwards(marks[letters] if len(letters) < len(marks) else marks)
    return starts.nonzero()[0]


def _steps_leftwards(letters: Segments) -> Bools:
    """For each letter: does it lie behind the previous one, as Arabic in typed order does?

    A small step back may be kerning or an accent. It counts only if a clear step is next to it.
    """
    before, after = letters[:-1], letters[1:]
    turns = before.directions.conj()
    heads, tails = (np.diff(letters.heads) * turns).real, (np.diff(letters.tails) * turns).real
    behind: Bools = np.maximum(heads, tails) < 0
    rows = behind.nonzero()[0]
    one, other = before[rows], after[rows]
    behind[rows] = one.in_line_with(other, one.offset_to(other))
    if not behind.any():
        return behind
    clear = behind & (tails < -_CLEAR_STEP_BACK * before.lengths)
    beside_clear = np.r_[False, clear, False]
    leftwards: Bools = clear | behind & (beside_clear[:-2] | beside_clear[2:])
    return leftwards


def of_runs(marks: Segments, starts: Ints) -> Segments:
    """A segment for each run. It lies on the line of the largest marks, not on a superscript's."""
    directions = marks.directions[starts]
    turn = directions.conj().repeat(run_lengths(starts, len(marks)))
    heads, tails, weights = marks.heads * turn, marks.tails * turn, (marks.sizes**2) ** 2
    level = 1j * np.add.reduceat(heads.imag * weights, starts) / np.add.reduceat(weights, starts)
    return Segments(
        (np.minimum.reduceat(heads.real, starts) + level) * directions,
        (np.maximum.reduceat(tails.real, starts) + level) * directions,
        directions,
        np.maximum.reduceat(marks.sizes, starts),
        marks.pages[starts],
    )
