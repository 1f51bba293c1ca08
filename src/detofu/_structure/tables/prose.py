"""Find a page's paragraphs, which end a table and are no part of one that has no rules."""

from collections import defaultdict
from itertools import pairwise, starmap
from operator import attrgetter

from detofu._structure import cues
from detofu._structure.geometry import Box, around
from detofu._structure.tables.phrases import Phrase, PhraseLine

# In ems.
_NARROWEST = 10.0
_WIDEST_LEADING = 1.6
_INDENT = 3.0
_FLUSH = 0.6

_LEAST_LINES = 3
_LINES_PER_CELL = 5  # a stack with a short text beside every fifth line is in a table
_LABELS = 0.75  # a stack with a number beside this share of its lines is a column of labels
_RAGGED = 0.7  # the least width of a line in a paragraph, as a share of its neighbour's


def paragraphs(lines: list[PhraseLine]) -> list[list[Phrase]]:
    """Stacks of long phrases of similar width, each with the shorter line that ends it."""
    stacks: list[list[Phrase]] = []
    growing: list[list[Phrase]] = []
    for line in lines:
        growing = [s for s in growing if line.top - s[-1].bottom < _WIDEST_LEADING * s[-1].size]
        for phrase in line.phrases:
            stack = next((each for each in growing if _is_under(each[-1], phrase)), None)
            is_long = phrase.width > _NARROWEST * phrase.size
            if stack is not None:
                growing.remove(stack)
                widths = sorted((stack[-1].width, phrase.width))
                if is_long and widths[0] > _RAGGED * widths[1]:
                    stack.append(phrase)
                    growing.append(stack)
                    continue
                if len(stack) >= _LEAST_LINES - 1 and phrase.width < stack[-1].width:
                    stack.append(phrase)
                    continue
            if is_long:
                stacks.append([phrase])
                growing.append(stacks[-1])
    pairs = (pair for line in lines for pair in pairwise(line.phrases))
    labels = {label for label, after in pairs if cues.is_numeric(after.text)}
    return [
        stack
        for stack in stacks
        if len(stack) >= _LEAST_LINES
        and len(labels.intersection(stack)) < _LABELS * len(stack)
        and _runs_on(stack)
    ]


def free_paragraphs(lines: list[PhraseLine]) -> list[list[Phrase]]:
    """The paragraphs that do not seem to be cells of a table."""
    drawn = sorted((phrase for line in lines for phrase in line.phrases), key=attrgetter("drawn"))
    neighbours = defaultdict(list)
    for one, other in pairwise(drawn):
        neighbours[one].append(other)
        neighbours[other].append(one)
    return [stack for stack in paragraphs(lines) if not _is_among_cells(stack, neighbours)]


def _is_among_cells(stack: list[Phrase], neighbours: dict[Phrase, list[Phrase]]) -> bool:
    """Do short texts stand beside the stack that were drawn just before or after its lines?"""
    box = Box(*around(stack))
    cells = sum(
        box.top < other.middle < box.bottom
        and (other.right < box.left or other.left > box.right)
        and other.width < _NARROWEST * other.size
        and not cues.is_marker_in_table(other.text)
        for phrase in stack
        for other in neighbours[phrase]
    )
    return cells * _LINES_PER_CELL >= len(stack)


def _runs_on(stack: list[Phrase]) -> bool:
    """Do most lines continue the one above? Long labels make a stack too, but each begins anew."""

    def goes_on(above: Phrase, below: Phrase) -> bool:
        first = below.text[0]
        if abs(above.right - below.right) < _FLUSH * above.size:
            return True
        return first.isalpha() and not first.isupper() and not cues.is_cjk_character(first)

    return 2 * sum(starmap(goes_on, pairwise(stack))) >= len(stack) - 1


def _is_under(above: Phrase, phrase: Phrase) -> bool:
    reach = _INDENT * above.size
    is_flush = abs(phrase.left - above.left) < reach or abs(phrase.right - above.right) < above.size
    return is_flush and phrase.left < above.right and phrase.top > above.middle
