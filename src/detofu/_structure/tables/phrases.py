"""Group words into phrases, which stay in one cell, and follow phrases down the page.

A phrase may wrap within its cell. A stack of long phrases is a paragraph, which ends a table that
has no rules.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise, starmap
from operator import attrgetter

import numpy as np

from detofu._structure import cues
from detofu._structure.geometry import Box, Rules, around, side_by_side
from detofu._structure.upright import WITHIN_WORD, TextWord

# In ems.
_WITHIN_NUMBER = 0.42  # as in 1 250 000
_WITHIN_PHRASE = 0.75
_AFTER_MARKER = 3.0  # the widest gap after a bullet, or inside a bracket
_INTERLEAVED = 0.2  # the least overlap in height

_OPENING, _CLOSING = set("(（[〔"), set(")）]〕")

# For wrapped cells, in ems.
_NARROWEST_WRAPPED = 5.0  # labels can fill a narrower column by chance, without wrapping
_SLACK = 1.0  # a full line may leave so much of its column empty

_NEARLY_FULL = 0.75  # of a column's width
_UNFINISHED = (*"-‐–/,&、・", " and", " or", " of", " for", " the", " in")

# For paragraphs, in ems.
_NARROWEST_PROSE = 10.0
_WIDEST_LEADING = 1.6
_INDENT = 3.0
_FLUSH = 0.6

_LEAST_LINES = 3
_LINES_PER_CELL = 5  # a stack with a short text beside every fifth line is in a table
_LABELS = 0.75  # a stack with a number beside this share of its lines is a column of labels
_RAGGED = 0.7  # the least width of a line in a paragraph, as a share of its neighbour's


@dataclass(slots=True, eq=False)
class CellPhrase(Box):
    """Words on one line that belong together, and are taken to be in one cell."""

    size: float
    text: str
    words: list[TextWord]

    @classmethod
    def of(cls, words: list[TextWord]) -> "CellPhrase":
        size, text = max(word.size for word in words), " ".join(word.text for word in words)
        return cls(*around(words), size, text, words)

    @property
    def drawn(self) -> int:
        return self.words[0].drawn


@dataclass(slots=True, eq=False)
class PhraseLine(Box):
    """All the phrases that stand at one height, from the left."""

    size: float
    phrases: list[CellPhrase]

    @classmethod
    def of(cls, phrases: list[CellPhrase]) -> "PhraseLine":
        return cls(*around(phrases), max(phrase.size for phrase in phrases), phrases)

    @property
    def words(self) -> list[TextWord]:
        return [word for phrase in self.phrases for word in phrase.words]

    def interleaves(self, below: "PhraseLine") -> bool:
        """Do the lines overlap in height, as those of vertically centred cells do?"""
        return self.bottom - below.top > _INTERLEAVED * below.size

    def is_drawn_around(self, other: "PhraseLine") -> bool:
        """Was the other line drawn between two phrases of this one, as a cell's second line is?"""
        times = [phrase.drawn for phrase in self.phrases]
        return min(times) < other.phrases[0].drawn < max(times)


def lines_of(words: list[TextWord], vertical: Rules) -> list[PhraseLine]:
    """Group words into lines, from the top down. No phrase crosses a vertical rule."""
    groups = side_by_side(words, by_largest=True)
    return [PhraseLine.of(_phrases(group, vertical)) for group in groups]


def _phrases(words: list[TextWord], vertical: Rules) -> list[CellPhrase]:
    level = words[0].middle
    places = vertical.reaching(level, level).levels
    sides = np.searchsorted(places, [word.centre for word in words]).tolist()
    groups, right = [[words[0]]], words[0].right
    for word, (side, next_side) in zip(words[1:], pairwise(sides), strict=True):
        if side != next_side or not _goes_on(groups[-1], word, word.left - right):
            groups.append([])
        groups[-1].append(word)
        right = max(right, word.right)
    return list(map(CellPhrase.of, groups))


def _goes_on(phrase: list[TextWord], word: TextWord, gap: float) -> bool:
    """Does a word belong to the phrase before it? `gap` is in points."""
    last = phrase[-1]
    gap /= max(last.size, word.size)
    if gap < _WITHIN_NUMBER:
        return gap < WITHIN_WORD or not cues.are_two_numbers(last.text, word.text)
    if last.text in _OPENING or word.text in _CLOSING:
        return gap < _AFTER_MARKER
    if cues.is_number(word.text):
        return cues.is_currency(last.text) or (
            gap < _WITHIN_PHRASE and not cues.is_number(last.text)
        )
    if len(phrase) == 1 and cues.is_marker_in_table(last.text):
        is_item = not cues.is_marker_in_table(word.text) and not cues.is_value(word.text)
        return gap < _AFTER_MARKER and is_item
    return gap < _WITHIN_PHRASE


def are_spread(one: CellPhrase, other: CellPhrase) -> bool:
    """Might the phrases be one CJK label whose characters are spread over its cell (均等割付)?"""
    ends = one.words[-1].text, other.words[0].text
    return all(map(cues.is_cjk_character, ends))


def may_wrap(above: CellPhrase, below: CellPhrase, column_width: float) -> bool:
    """Could `below` continue `above`? This lenient test is for lines that are set close."""
    is_long = above.width + below.words[0].width > _NEARLY_FULL * column_width
    return (is_long and not above.text.endswith((":", "："))) or wraps(above, below, column_width)


def wraps(above: CellPhrase, below: CellPhrase, column_width: float) -> bool:
    """Do wording and width show that `below` continues the text of `above`?"""
    if cues.is_value(above.text) or cues.is_value(below.text):
        return False
    if cues.is_item_in_table(below.text):
        return False
    first = below.text[0]
    if above.text.endswith(_UNFINISHED) or (first in "(（" and above.text[0] not in "(（"):
        return True
    if column_width < _NARROWEST_WRAPPED * above.size:
        return False
    room = column_width - above.width - _SLACK * above.size
    if cues.is_cjk_character(first):
        return room < 0 and column_width > 2 * _NARROWEST_WRAPPED * above.size
    is_full = room < below.words[0].width and len(above.words) > 1
    return first.islower() and (is_full or above.text[0].isupper())


def paragraphs(lines: list[PhraseLine]) -> list[list[CellPhrase]]:
    """Stacks of long phrases of similar width, each with the shorter line that ends it."""
    stacks: list[list[CellPhrase]] = []
    growing: list[list[CellPhrase]] = []
    for line in lines:
        growing = [s for s in growing if line.top - s[-1].bottom < _WIDEST_LEADING * s[-1].size]
        for phrase in line.phrases:
            stack = next((each for each in growing if _is_under(each[-1], phrase)), None)
            is_long = phrase.width > _NARROWEST_PROSE * phrase.size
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


def free_paragraphs(lines: list[PhraseLine]) -> list[list[CellPhrase]]:
    """The paragraphs that do not seem to be cells of a table."""
    drawn = sorted((phrase for line in lines for phrase in line.phrases), key=attrgetter("drawn"))
    neighbours = defaultdict(list)
    for one, other in pairwise(drawn):
        neighbours[one].append(other)
        neighbours[other].append(one)
    return [stack for stack in paragraphs(lines) if not _is_among_cells(stack, neighbours)]


def _is_among_cells(
    stack: list[CellPhrase], neighbours: dict[CellPhrase, list[CellPhrase]]
) -> bool:
    """Do short texts stand beside the stack that were drawn just before or after its lines?"""
    box = Box(*around(stack))
    cells = sum(
        box.top < other.middle < box.bottom
        and (other.right < box.left or other.left > box.right)
        and other.width < _NARROWEST_PROSE * other.size
        and not cues.is_marker_in_table(other.text)
        for phrase in stack
        for other in neighbours[phrase]
    )
    return cells * _LINES_PER_CELL >= len(stack)


def _runs_on(stack: list[CellPhrase]) -> bool:
    """Do most lines continue the one above? Long labels make a stack too, but each begins anew."""

    def goes_on(above: CellPhrase, below: CellPhrase) -> bool:
        first = below.text[0]
        if abs(above.right - below.right) < _FLUSH * above.size:
            return True
        return first.isalpha() and not first.isupper() and not cues.is_cjk_character(first)

    return 2 * sum(starmap(goes_on, pairwise(stack))) >= len(stack) - 1


def _is_under(above: CellPhrase, phrase: CellPhrase) -> bool:
    reach = _INDENT * above.size
    is_flush = abs(phrase.left - above.left) < reach or abs(phrase.right - above.right) < above.size
    return is_flush and phrase.left < above.right and phrase.top > above.middle
