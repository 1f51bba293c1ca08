"""Join the pieces of each line, but never across the gutter between two columns."""

from collections.abc import Iterator

import numpy as np

from detofu._structure.blocks import cues
from detofu._structure.blocks.lines import PROSE, WIDE_GAP, Line
from detofu._values import Floats

# In ems.
_LEVEL = 0.45  # between the middles of two pieces of a line
_NARROWEST_COLUMN = 7
_AFTER_LABEL = 4
_OVERLAP = 0.5
_REACH = 12  # up and down a gutter
_INDENT = 2.5
_FAR_APART = 3
_FLUSH = 0.15

_FEWEST_LINES = 3  # on each side of a gutter


def rows_of(pieces: list[Line]) -> Iterator[list[Line]]:
    """Parallel pieces, level by level, and from left to right."""
    row: list[Line] = []
    for piece in sorted(pieces, key=lambda piece: piece.level):
        if row and piece.level - row[0].level > _LEVEL * max(piece.size, row[0].size):
            yield sorted(row, key=lambda piece: piece.left)
            row = []
        row.append(piece)
    if row:
        yield sorted(row, key=lambda piece: piece.left)


def within_columns(pieces: list[Line]) -> list[list[Line]]:
    """Group parallel pieces into lines. Drawing order decides, unless the page shows otherwise."""
    channels = _Channels(pieces)
    drawn: dict[int, list[Line]] = {}
    for piece in sorted(pieces, key=lambda piece: piece.left):
        drawn.setdefault(piece.number, []).append(piece)
    groups: dict[Line, list[Line]] = {}  # by their first pieces
    for first, *others in drawn.values():
        group = groups[first] = [first]
        for piece in others:
            if channels.is_gutter(group[-1], piece):
                group = groups[piece] = []
            group.append(piece)

    lines: list[list[Line]] = []
    for first, *others in rows_of(list(groups)):
        lines.append(groups[first])
        for piece in others:
            if _belong_together(lines[-1], groups[piece], channels):
                lines[-1] += groups[piece]
            else:
                lines.append(groups[piece])
    return lines


def _belong_together(left: list[Line], right: list[Line], channels: "_Channels") -> bool:
    """Of two parts of a row that were drawn apart."""
    before, after = left[-1], right[0]
    gap = (after.left - before.right) / max(before.size, after.size)
    if cues.LEADERS.match(after.text):
        return True
    label = right if before.right_to_left else left
    if len(label) == 1 and cues.is_label(label[0].text):
        return -_OVERLAP < gap < _AFTER_LABEL
    return -_OVERLAP < gap < WIDE_GAP and channels.fills_in(before, after)


class _Channels:
    """The white space that runs up and down from a gap."""

    def __init__(self, pieces: list[Line]) -> None:
        measures = sorted((piece.level, piece.left, piece.right) for piece in pieces)
        self._levels, self._lefts, self._rights = np.array(measures).T

    def is_gutter(self, before: Line, after: Line) -> bool:
        """Do lines of prose stand on both sides of it, or end together at it?"""
        size = min(before.size, after.size)
        lefts, rights = self._beside(before, after)
        wide = rights - lefts > _NARROWEST_COLUMN * size
        on_left = wide & (rights < after.left) & (lefts < before.right)
        on_left &= rights > before.left
        on_right = wide & (np.abs(lefts - after.left) < _INDENT * size)
        if min(on_left.sum(), on_right.sum()) >= _FEWEST_LINES:
            return True
        flush = on_left & (np.abs(rights - before.right) < _FLUSH * size)
        is_reference = cues.is_label(after.text) or not any(map(str.isalpha, after.text))
        is_prose = before.width > PROSE * size and not before.right_to_left
        return is_prose and not is_reference and int(flush.sum()) > _FEWEST_LINES

    def fills_in(self, before: Line, after: Line) -> bool:
        """Does a line just above or below run past the gap, as in a paragraph?"""
        near = self._near(before.level, _FAR_APART * before.size)
        return bool(((self._lefts[near] < before.right) & (self._rights[near] > after.left)).any())

    def _beside(self, before: Line, after: Line) -> tuple[Floats, Floats]:
        """The ends of the pieces that the channel passes, before one of them blocks it."""
        size = min(before.size, after.size)
        near = self._near(after.level, _REACH * size)
        levels, lefts, rights = self._levels[near], self._lefts[near], self._rights[near]
        edge = lefts[(lefts > before.right) & (lefts > after.left - _INDENT * size)].min(
            initial=after.left
        )
        blocking = levels[(lefts < edge) & (rights > edge - WIDE_GAP * size)]
        top = blocking[blocking < after.level - _LEVEL * size].max(initial=-np.inf)
        bottom = blocking[blocking > after.level + _LEVEL * size].min(initial=np.inf)
        passed = (levels > top) & (levels < bottom)
        return lefts[passed], rights[passed]

    def _near(self, level: float, reach: float) -> slice:
        return slice(*np.searchsorted(self._levels, [level - reach, level + reach]))
