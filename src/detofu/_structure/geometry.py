"""Boxes and rules in upright space, where a page is turned so that its text runs to the right.

In upright space x grows to the right and y grows downwards, so the next line is always below, even
in vertical text. A `turn` is the text's direction in user space, as a complex number of length one.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter, itemgetter
from typing import Protocol, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from detofu._lines.segments import ranges
from detofu._values import Bools, Floats, Ints, Points

TOUCHING = 2.5  # points; rules that come so close meet, and the two edges of a line are one rule
_SHORTEST_RULE = 4.0  # points
SAME_LINE = 0.45  # ems between the middles of two texts on one line; a superscript is within it

# For each right angle: the sides of a box that become its x, y, x and y, and their signs.
_RIGHT_ANGLES: dict[complex, tuple[Ints, Floats]] = {
    turn: (np.array([x, y, x + 2, y + 2]), np.array(signs * 2, float)[:, None])
    for turn, x, y, signs in (
        (1, 0, 1, [1, -1]),
        (1j, 1, 0, [1, 1]),
        (-1, 0, 1, [-1, 1]),
        (-1j, 1, 0, [-1, -1]),
    )
}
SIDES = ("left", "top", "right", "bottom")
TURNS = tuple(_RIGHT_ANGLES)  # anticlockwise


@dataclass(slots=True, eq=False)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> float:
        """The x halfway between the left and the right."""
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        """The y halfway between the top and the bottom."""
        return (self.top + self.bottom) / 2

    def holds(self, other: "Box") -> bool:
        """Is the other box's central point inside this box?"""
        return (
            self.top < (other.top + other.bottom) / 2 < self.bottom
            and self.left < (other.left + other.right) / 2 < self.right
        )

    def holds_each(self, boxes: Floats) -> Bools:
        left, top, right, bottom = boxes.T
        x, y = (left + right) / 2, (top + bottom) / 2
        return (x > self.left) & (x < self.right) & (y > self.top) & (y < self.bottom)


def measures(items: Sequence[object], *names: str) -> Floats:
    """A row for each item, and a column for each of two or more of their attributes."""
    values = chain.from_iterable(map(attrgetter(*names), items))
    return np.fromiter(values, float, len(items) * len(names)).reshape(-1, len(names))


def median(values: ArrayLike) -> float:
    """The median, or NaN of no values. On short arrays `np.median` takes five times as long."""
    ordered = np.sort(values)
    count = len(ordered)
    return float(ordered[(count - 1) // 2] + ordered[count // 2]) / 2 if count else np.nan


def around(boxes: Iterable[Box]) -> tuple[float, float, float, float]:
    """The left, top, right and bottom of the smallest box that encloses all the boxes."""
    lefts, tops, rights, bottoms = zip(*map(attrgetter(*SIDES), boxes), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def turned(boxes: Floats, turn: complex) -> Floats:
    """Convert boxes from user space to upright space. The same call converts them back."""
    if turn in _RIGHT_ANGLES:
        order, signs = _RIGHT_ANGLES[turn]
        # NumPy is quicker on whole columns than on many short rows, so they are stored that way.
        moved = boxes.T.take(order, axis=0) * signs + 0.0  # Adding zero replaces -0.0 by 0.0.
        one, other = moved[:2], moved[2:]
        return np.concatenate((np.minimum(one, other), np.maximum(one, other))).T
    x0, y0, x1, y1 = boxes.T
    return upright_bounds(np.array([x + 1j * y for x in (x0, x1) for y in (y0, y1)]), turn)


def upright_bounds(corners: Points, turn: complex) -> Floats:
    """A left, top, right and bottom for each column of `corners`, which are in user space."""
    upright = corners.conjugate() * turn
    x, y = upright.real, upright.imag
    return np.column_stack([x.min(axis=0), y.min(axis=0), x.max(axis=0), y.max(axis=0)])


class _PlacedText(Protocol):
    @property
    def left(self) -> float: ...
    @property
    def middle(self) -> float: ...
    @property
    def size(self) -> float: ...


_Text = TypeVar("_Text", bound=_PlacedText)


def side_by_side(texts: Iterable[_Text], *, by_largest: bool = False) -> list[list[_Text]]:
    """Group words or lines that stand at one height: from the top down, and each from the left.

    A group has the height of its highest text. With `by_largest` it has that of its largest, which
    keeps both a superscript and a subscript with their words. That does not suit whole lines, where
    a title in one column would draw in the lines of the next.
    """
    groups: list[list[_Text]] = []
    middle = size = -np.inf  # of the text that sets the height of the last group
    for level, text in sorted([(text.middle, text) for text in texts], key=itemgetter(0)):
        if level - middle > SAME_LINE * max(size, text.size):
            groups.append(group := [text])
            middle, size = level, text.size
            continue
        group.append(text)
        if by_largest and text.size > size:
            middle, size = level, text.size
    for group in groups:
        group.sort(key=attrgetter("left"))
    return groups


@dataclass(slots=True)
class Rules:
    """Parallel rules, sorted by level: the y of a horizontal rule, or the x of a vertical one."""

    levels: Floats
    starts: Floats
    ends: Floats

    def __len__(self) -> int:
        return len(self.levels)

    def __getitem__(self, rows: Bools | slice) -> Self:
        return type(self)(self.levels[rows], self.starts[rows], self.ends[rows])

    def joined(self, gap: float = TOUCHING) -> "Rules":
        """Merge the pieces that lie in one line and are no more than `gap` apart."""
        if not len(self):
            return self
        order = np.argsort(self.levels)
        lines, line, first = np.zeros(len(self)), 0, -np.inf
        for row, level in zip(order.tolist(), self.levels[order].tolist(), strict=True):
            if level - first > TOUCHING:
                line, first = line + 1, level
            lines[row] = line
        # With the lines laid end to end, one pass finds the gaps in all of them.
        shifts = lines * (self.ends.max() - self.starts.min() + 2 * gap)
        order = np.argsort(self.starts + shifts)
        reached = np.maximum.accumulate((self.ends + shifts)[order])
        firsts = np.flatnonzero(
            (self.starts + shifts)[order] > np.append(-np.inf, reached[:-1] + gap)
        )
        levels = np.add.reduceat(self.levels[order], firsts) / np.diff(firsts, append=len(self))
        starts, ends = self.starts[order][firsts], np.maximum.reduceat(self.ends[order], firsts)
        order = np.argsort(levels)
        rules = Rules(levels[order], starts[order], ends[order])
        return rules[rules.ends - rules.starts >= _SHORTEST_RULE]

    def between(self, low: float, high: float) -> Self:
        """The rules whose level is within a range."""
        return self[self.levels.searchsorted(low) : self.levels.searchsorted(high, "right")]

    def reaching(self, start: float, end: float) -> Self:
        """The rules that run along some part of the stretch from `start` to `end`."""
        return self[(self.starts < end) & (self.ends > start)]

    def cover(self, places: Floats) -> Bools:
        """For each place along the rules' direction: does any rule pass it?"""
        passes = (self.starts[:, None] <= places) & (self.ends[:, None] >= places)
        covered: Bools = np.logical_or.reduce(passes)
        return covered

    def separate(self, across: Floats, along: Floats, asked: Bools) -> Bools:
        """For each asked point but the last: does a rule pass between it and the next point?

        The points are given by their distances across the rules and along them.
        """
        found = np.zeros(len(asked), bool)
        if not len(self):
            return found
        bands = self.levels.searchsorted(across)
        gaps = np.flatnonzero(asked & (bands[1:] != bands[:-1]))
        # Pair each of these gaps with every rule whose level is in it.
        ends = across[gaps], across[gaps + 1]
        firsts = self.levels.searchsorted(np.minimum(*ends))
        counts = self.levels.searchsorted(np.maximum(*ends), "right") - firsts
        gaps, rules = gaps.repeat(counts), ranges(firsts, counts)
        found[gaps[(self.starts[rules] < along[gaps]) & (self.ends[rules] > along[gaps])]] = True
        return found


@dataclass(frozen=True)
class Region:
    """An area where a table may be, with the rules that would belong to that table."""

    box: Box
    horizontal: Rules
    vertical: Rules

    def without_rules_of(self, box: Box) -> "Region":
        """Drop the horizontal rules of an inner table, which has the given box."""
        rules = self.horizontal
        is_within = (rules.starts > box.left - TOUCHING) & (rules.ends < box.right + TOUCHING)
        is_within &= np.abs(rules.levels - box.middle) < box.height / 2 + TOUCHING
        return Region(self.box, rules[~is_within], self.vertical)

    def part(self, box: Box) -> "Region":
        """A smaller region, with the rules that reach into it."""
        horizontal = self.horizontal.between(box.top - TOUCHING, box.bottom + TOUCHING)
        vertical = self.vertical.between(box.left - TOUCHING, box.right + TOUCHING)
        return Region(
            box,
            horizontal.reaching(box.left + TOUCHING, box.right - TOUCHING),
            vertical.reaching(box.top + TOUCHING, box.bottom - TOUCHING),
        )
