"""Stacks: lines that follow each other down a column, until it forks, merges or pauses."""

import numpy as np

from detofu._structure.blocks import cues
from detofu._structure.blocks.gutters import rows_of
from detofu._structure.blocks.lines import Line

# In ems.
_WIDEST_PITCH = 3.3
_WEDGED = 1.15  # from the middle of a line to that of a gloss on it
_OVERLAPPING = 0.8
_LONGEST_GLOSS = 12

_GLOSS_SIZE = 0.85
_LONGEST_SIGN = 3  # clusters; more small print beside just one line is its subtitle
_RECENT = 3  # lines that give a stack its width

Stack = list[Line]


def wedged(lines: list[Line]) -> list[Line]:
    """The scraps of small print that sit between parallel lines, such as an underline's number."""
    lefts, rights, levels, sizes = np.array([(n.left, n.right, n.level, n.size) for n in lines]).T
    found = []
    for line in lines:
        if line.width < _LONGEST_GLOSS * line.size:
            distances = np.abs(levels - line.level) / sizes
            hosts = (rights - lefts > 2 * line.width) & (distances < _WEDGED)
            hosts &= (lefts - sizes < line.left) & (rights + sizes > line.right)
            smaller = hosts & (line.size < _GLOSS_SIZE * sizes)
            if len(line.rows) <= _LONGEST_SIGN or cues.is_reading(line.text):
                is_wedged = smaller.any() or (hosts & (distances < _OVERLAPPING)).any()
            else:
                is_wedged = smaller.sum() > 1
            if is_wedged:
                found.append(line)
    return found


def stacked(lines: list[Line]) -> list[Stack]:
    """The lines are parallel."""
    stacks: list[Stack] = []
    growing: list[Stack] = []
    for row in rows_of(lines):
        growing = [stack for stack in growing if _reaches(stack, row)]
        above = {line: [stack for stack in growing if _is_over(stack, line)] for line in row}
        claims = [id(stack) for over in above.values() for stack in over]
        growing = [stack for stack in growing if id(stack) not in claims]
        for line, over in above.items():
            lowest = max(over, key=lambda stack: stack[-1].level, default=[])
            rivals = [s for s in over if lowest[-1].level - s[-1].level < line.size / 2]
            if len(rivals) == 1 and claims.count(id(lowest)) == 1 and _reaches(lowest, [line]):
                stack = lowest
            else:
                stacks.append(stack := [])
            stack.append(line)
            growing.append(stack)
    return stacks


def _reaches(stack: Stack, row: list[Line]) -> bool:
    last = stack[-1]
    return any(n.level - last.level < _WIDEST_PITCH * max(n.size, last.size) for n in row)


def _is_over(stack: Stack, line: Line) -> bool:
    """A short last line need not overlap the indented one that follows, if those before it do."""
    last = stack[-1]
    beside = line.level - last.level < _OVERLAPPING * min(line.size, last.size)
    recent = [last] if beside else stack[-_RECENT:]
    return any(other.left < line.right and line.left < other.right for other in recent)
