"""Find a page's columns: join the pieces of each line, and stack the lines.

Pieces are never joined across a gutter, which is a channel of white space with prose beside it. In
a stack each line lies under the one before. A stack ends where its column forks, merges with
another, or has a wide gap.
"""

from bisect import bisect_left
from math import inf
from operator import attrgetter

from detofu._structure import cues
from detofu._structure.geometry import SAME_LINE, side_by_side
from detofu._structure.text_lines import SHORTEST_PROSE, WIDE_GAP, TextLine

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
        self._pieces = sorted(pieces, key=attrgetter("middle"))
        self._levels = [piece.middle for piece in self._pieces]

    def is_gutter(self, before: TextLine, after: TextLine) -> bool:
        """Do lines of prose stand on both sides of the gap, or end together at it?"""
        size = min(before.size, after.size)
        if self.are_apart(before, after):
            return True
        wide = [n for n in self._beside(before, after) if n.width > _NARROWEST_COLUMN * size]
        on_left = [n for n in wide if before.left < n.right < after.left and n.left < before.right]
        on_right = sum(abs(n.left - after.left) < _INDENT * size for n in wide)
        if min(len(on_left), on_right) >= _FEWEST_LINES:
            return True
        flush = sum(abs(n.right - before.right) < _FLUSH * size for n in on_left)
        is_prose = before.width > SHORTEST_PROSE * size and not before.right_to_left
        if not is_prose or flush <= _FEWEST_LINES:
            return False
        return not cues.is_marker(after.text) and any(map(str.isalpha, after.text))  # no reference

    def are_apart(self, before: TextLine, after: TextLine) -> bool:
        """Has each side of the gap lines of its own nearby, as call-outs and margin notes have?"""
        if after.left - before.right < _BETWEEN_BOXES * min(before.size, after.size):
            return False
        passed = self._channel(after, _NEXT_LINES * after.size, before.right, after.left)
        under = [n for n in passed if n.right > after.left and n.left < after.right]
        edge = min([after.left, *(n.left for n in under)])
        on_left = [n for n in passed if n.right < edge]
        shared = {n.number for n in under} & {n.number for n in on_left}
        own, others = (
            [n.middle for n in side if n.number not in shared] for side in (under, on_left)
        )
        reach = OVERPRINTED * after.size
        return sum(any(abs(level - other) < reach for other in others) for level in own) > 1

    def fills_in(self, before: TextLine, after: TextLine) -> bool:
        """Does a line just above or below run past the gap, as in a paragraph?"""
        near = self._near(before.middle, _FAR_APART * before.size)
        return any(n.left < before.right and n.right > after.left for n in near)

    def _beside(self, before: TextLine, after: TextLine) -> list[TextLine]:
        """The pieces beside the gap's channel, until text blocks it."""
        size = min(before.size, after.size)
        least, near = (
            max(before.right, after.left - _INDENT * size),
            self._near(after.middle, _REACH * size),
        )
        edge = min([after.left, *[n.left for n in near if n.left > least]])
        return self._channel(after, _REACH * size, edge, edge - WIDE_GAP * size)

    def _channel(self, piece: TextLine, reach: float, start: float, end: float) -> list[TextLine]:
        """The pieces above and below one, until one begins before `start` and ends after `end`."""
        near, margin = self._near(piece.middle, reach), SAME_LINE * piece.size
        blocking = [n.middle for n in near if n.left < start and n.right > end]
        top = max((level for level in blocking if level < piece.middle - margin), default=-inf)
        bottom = min((level for level in blocking if level > piece.middle + margin), default=inf)
        return [n for n in near if top < n.middle < bottom]

    def _near(self, level: float, reach: float) -> list[TextLine]:
        first, end = (bisect_left(self._levels, level + offset) for offset in (-reach, reach))
        return self._pieces[first:end]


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
