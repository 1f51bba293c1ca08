"""Find a page's columns: join the pieces of each line, and stack the lines.

Pieces are never joined across a gutter, which is a channel of white space with prose beside it. In
a stack each line lies under the one before. A stack ends where its column forks, merges with
another, or has a wide gap.
"""

import numpy as np

from detofu._structure import cues
from detofu._structure.geometry import SAME_LINE, side_by_side
from detofu._structure.upright import SHORTEST_PROSE, WIDE_GAP, TextLine
from detofu._values import Ints

# In ems.
_NARROWEST_COLUMN = 7
_AFTER_LABEL = 4
_OVERLAP = 0.5
_REACH = 12  # how far up and down a gutter is followed
_INDENT = 2.5
_FAR_APART = 3
_BETWEEN_BOXES = 1.5
_NEXT_LINES = 5
_FLUSH = 0.15

_FEWEST_LINES = 3  # on each side of a gutter

# In ems.
_WIDEST_PITCH = 3.3
OVERPRINTED = 0.8  # lines whose middles are closer than this overlap

_RECENT = 3  # a stack is as wide as so many of its last lines

Stack = list[TextLine]


def within_columns(pieces: list[TextLine]) -> list[list[TextLine]]:
    """Group parallel pieces into lines. Drawing order decides, unless the page shows otherwise."""
    gutters = _GutterFinder(pieces)
    drawn: dict[int, list[TextLine]] = {}
    for piece in sorted(pieces, key=lambda piece: piece.left):
        drawn.setdefault(piece.number, []).append(piece)
    groups: dict[TextLine, list[TextLine]] = {}  # the pieces of each line, by its first piece
    for first, *others in drawn.values():
        group = groups[first] = [first]
        for piece in others:
            if gutters.is_gutter(group[-1], piece):
                group = groups[piece] = []
            group.append(piece)

    lines: list[list[TextLine]] = []
    for first, *others in side_by_side(list(groups)):
        lines.append(groups[first])
        for piece in others:
            if _belong_together(lines[-1], groups[piece], gutters):
                lines[-1] += groups[piece]
            else:
                lines.append(groups[piece])
    return lines


def _belong_together(left: list[TextLine], right: list[TextLine], gutters: "_GutterFinder") -> bool:
    """Are two groups of pieces one line, although they were not drawn as one?"""
    before, after = left[-1], right[0]
    gap = (after.left - before.right) / max(before.size, after.size)
    if cues.LEADERS.match(after.text):
        return True
    label = right if before.right_to_left else left
    if len(label) == 1 and cues.is_marker(label[0].text):
        return -_OVERLAP < gap < _AFTER_LABEL and not gutters.are_apart(before, after)
    return -_OVERLAP < gap < WIDE_GAP and gutters.fills_in(before, after)


class _GutterFinder:
    """Looks at the white space that runs up and down from a gap between two pieces."""

    def __init__(self, pieces: list[TextLine]) -> None:
        measures = sorted((piece.middle, piece.left, piece.right, piece.number) for piece in pieces)
        self._levels, self._lefts, self._rights, self._numbers = np.array(measures).T

    def is_gutter(self, before: TextLine, after: TextLine) -> bool:
        """Do lines of prose stand on both sides of the gap, or end together at it?"""
        size = min(before.size, after.size)
        if self.are_apart(before, after):
            return True
        passed = self._beside(before, after)
        lefts, rights = self._lefts[passed], self._rights[passed]
        wide = rights - lefts > _NARROWEST_COLUMN * size
        on_left = wide & (rights < after.left) & (lefts < before.right)
        on_left &= rights > before.left
        on_right = wide & (np.abs(lefts - after.left) < _INDENT * size)
        if min(on_left.sum(), on_right.sum()) >= _FEWEST_LINES:
            return True
        flush = on_left & (np.abs(rights - before.right) < _FLUSH * size)
        is_reference = cues.is_marker(after.text) or not any(map(str.isalpha, after.text))
        is_prose = before.width > SHORTEST_PROSE * size and not before.right_to_left
        return is_prose and not is_reference and int(flush.sum()) > _FEWEST_LINES

    def are_apart(self, before: TextLine, after: TextLine) -> bool:
        """Has each side of the gap lines of its own nearby, as call-outs and margin notes have?"""
        if after.left - before.right < _BETWEEN_BOXES * min(before.size, after.size):
            return False
        passed = self._channel(after, _NEXT_LINES * after.size, before.right, after.left)
        lefts, rights, numbers = self._lefts[passed], self._rights[passed], self._numbers[passed]
        under = (rights > after.left) & (lefts < after.right)
        on_left = rights < lefts[under].min(initial=after.left)
        own = under & ~np.isin(numbers, numbers[on_left])
        others = on_left & ~np.isin(numbers, numbers[under])
        levels = self._levels[passed]
        are_level = np.abs(levels[own, None] - levels[others]) < OVERPRINTED * after.size
        return int(are_level.any(axis=1).sum()) > 1

    def fills_in(self, before: TextLine, after: TextLine) -> bool:
        """Does a line just above or below run past the gap, as in a paragraph?"""
        near = self._near(before.middle, _FAR_APART * before.size)
        return bool(((self._lefts[near] < before.right) & (self._rights[near] > after.left)).any())

    def _beside(self, before: TextLine, after: TextLine) -> Ints:
        """The pieces beside the gap's channel, until text blocks it."""
        size = min(before.size, after.size)
        lefts = self._lefts[self._near(after.middle, _REACH * size)]
        is_edge = (lefts > before.right) & (lefts > after.left - _INDENT * size)
        edge = lefts[is_edge].min(initial=after.left)
        return self._channel(after, _REACH * size, edge, edge - WIDE_GAP * size)

    def _channel(self, piece: TextLine, reach: float, start: float, end: float) -> Ints:
        """The pieces above and below one, until one begins before `start` and ends after `end`."""
        near, margin = self._near(piece.middle, reach), SAME_LINE * piece.size
        levels = self._levels[near]
        blocking = levels[(self._lefts[near] < start) & (self._rights[near] > end)]
        top = blocking[blocking < piece.middle - margin].max(initial=-np.inf)
        bottom = blocking[blocking > piece.middle + margin].min(initial=np.inf)
        return near.start + np.flatnonzero((levels > top) & (levels < bottom))

    def _near(self, level: float, reach: float) -> slice:
        return slice(*np.searchsorted(self._levels, [level - reach, level + reach]))


def stacked(lines: list[TextLine]) -> list[Stack]:
    """Group lines that all have one direction into stacks."""
    stacks: list[Stack] = []
    growing: list[Stack] = []
    for row in side_by_side(lines):
        growing = [stack for stack in growing if _reaches(stack, row)]
        above = {line: [stack for stack in growing if _is_over(stack, line)] for line in row}
        claims = [id(stack) for over in above.values() for stack in over]
        growing = [stack for stack in growing if id(stack) not in claims]
        for line, over in above.items():
            lowest = max(over, key=lambda stack: stack[-1].middle, default=[])
            rivals = [s for s in over if lowest[-1].middle - s[-1].middle < line.size / 2]
            if len(rivals) == 1 and claims.count(id(lowest)) == 1 and _reaches(lowest, [line]):
                stack = lowest
            else:
                stacks.append(stack := [])
            stack.append(line)
            growing.append(stack)
    return stacks


def _reaches(stack: Stack, row: list[TextLine]) -> bool:
    last = stack[-1]
    return any(n.middle - last.middle < _WIDEST_PITCH * max(n.size, last.size) for n in row)


def _is_over(stack: Stack, line: TextLine) -> bool:
    """Does the stack end over the line? A few lines count, since its last may be short."""
    last = stack[-1]
    beside = line.middle - last.middle < OVERPRINTED * min(line.size, last.size)
    recent = [last] if beside else stack[-_RECENT:]
    return any(other.left < line.right and line.left < other.right for other in recent)
