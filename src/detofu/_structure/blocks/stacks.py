"""Group lines into stacks, in which each line lies under the one before.

A stack ends where its column forks, merges with another, or has a wide gap.
"""

from detofu._structure.geometry import side_by_side
from detofu._structure.upright import TextLine

# In ems.
_WIDEST_PITCH = 3.3
OVERPRINTED = 0.8  # lines whose middles are closer than this overlap

_RECENT = 3  # a stack is as wide as so many of its last lines

Stack = list[TextLine]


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
