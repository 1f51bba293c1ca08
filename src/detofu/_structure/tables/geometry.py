"""Boxes and rules, on a page that is turned so that its text is upright. Here y grows downwards."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from detofu._values import Bools, Floats

# In points.
TOUCHING = 2.5  # rules that come so close meet, and the two edges of a line are one rule
_SHORTEST_RULE = 4.0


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
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def holds(self, other: "Box") -> bool:
        """By its central point."""
        return self.left < other.centre < self.right and self.top < other.middle < self.bottom

    def holds_each(self, boxes: Floats) -> Bools:
        x, y = (boxes[:, :2] + boxes[:, 2:]).T / 2
        return (x > self.left) & (x < self.right) & (y > self.top) & (y < self.bottom)


def around(boxes: Iterable[Box]) -> tuple[float, float, float, float]:
    lefts, tops, rights, bottoms = zip(
        *((box.left, box.top, box.right, box.bottom) for box in boxes), strict=True
    )
    return min(lefts), min(tops), max(rights), max(bottoms)


def turned(boxes: Floats, turn: complex) -> Floats:
    """From user space, for text that runs in the direction `turn`. It is its own inverse."""
    corners = np.ascontiguousarray(boxes, float).view(complex).conjugate() * turn
    return np.c_[np.sort(corners.real), np.sort(corners.imag)][:, [0, 2, 1, 3]]


@dataclass(frozen=True)
class Rules:
    """Parallel ones, in order of level. Each runs along its level from its start to its end."""

    levels: Floats
    starts: Floats
    ends: Floats

    def __len__(self) -> int:
        return len(self.levels)

    def __getitem__(self, rows: Bools) -> Self:
        return type(self)(self.levels[rows], self.starts[rows], self.ends[rows])

    def joined(self, gap: float = TOUCHING) -> "Rules":
        """Pieces that lie in one line, with no more than a gap between them, become one rule."""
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
        firsts = np.flatnonzero(np.r_[True, (self.starts + shifts)[order][1:] > reached[:-1] + gap])
        levels = np.add.reduceat(self.levels[order], firsts) / np.diff(firsts, append=len(self))
        starts, ends = self.starts[order][firsts], np.maximum.reduceat(self.ends[order], firsts)
        order = np.argsort(levels)
        rules = Rules(levels[order], starts[order], ends[order])
        return rules[rules.ends - rules.starts >= _SHORTEST_RULE]

    def between(self, low: float, high: float) -> Self:
        return self[(self.levels >= low) & (self.levels <= high)]

    def reaching(self, start: float, end: float) -> Self:
        """Those that run along some of a stretch."""
        return self[(self.starts < end) & (self.ends > start)]

    def cover(self, places: Floats) -> Bools:
        """For each place along them: does one pass it?"""
        return np.any((self.starts[:, None] <= places) & (self.ends[:, None] >= places), axis=0)


@dataclass(frozen=True)
class Region:
    """Where a table may be, and the rules that would belong to it."""

    box: Box
    horizontal: Rules
    vertical: Rules

    def without_rules_of(self, box: Box) -> "Region":
        """Those that run across a table within it are that table's own."""
        rules = self.horizontal
        is_within = (rules.starts > box.left - TOUCHING) & (rules.ends < box.right + TOUCHING)
        is_within &= np.abs(rules.levels - box.middle) < box.height / 2 + TOUCHING
        return Region(self.box, rules[~is_within], self.vertical)

    def part(self, box: Box) -> "Region":
        horizontal = self.horizontal.between(box.top - TOUCHING, box.bottom + TOUCHING)
        vertical = self.vertical.between(box.left - TOUCHING, box.right + TOUCHING)
        return Region(
            box,
            horizontal.reaching(box.left + TOUCHING, box.right - TOUCHING),
            vertical.reaching(box.top + TOUCHING, box.bottom - TOUCHING),
        )
