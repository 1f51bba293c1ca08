"""Cut a stack of lines into paragraphs.

A line goes on in the next if it is full: the next word would not have fitted. Space, a change of
type, an indent or an item's number still part the two, unless the sentence plainly runs on.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from statistics import median

from detofu._scripts.properties import is_ideographic
from detofu._structure import cues
from detofu._structure.blocks.columns import Stack
from detofu._structure.upright import SHORTEST_PROSE, TextLine, like_sized

# In ems.
ALIGNED = 0.45
_FLUSH = 0.15
_DEEP_INDENT = 2.5
_SPACE = 0.6  # a word space, and a little more
RAGGED = 2.5  # the space that a full line of ragged text may leave empty
_RAGGED_IDEOGRAPHS = 1.6  # the same for ideographs, which can break anywhere
_HALF_BRACKET = 0.7
_NARROW, _NARROWEST = 20, 9  # the widths of narrow columns, as in a newspaper
_USUAL_PITCH = 1.8  # the widest line pitch, assumed where a page has no paragraph to measure

_SPACED = 1.17  # so many times the pitch of a paragraph's lines separates two paragraphs
_SPACED_AT_WRAP = 1.3  # a character from a taller font can push a line down
_SPACED_IN_SENTENCE = 1.55
_MOSTLY_FULL = 0.6
_OTHER_SIZE = 1.25
_NEARBY, _FEWEST_FLUSH = 5, 3  # lines


@dataclass(frozen=True, eq=False)
class Paragraph:
    """The lines of a paragraph that stand in one stack."""

    lines: list[TextLine]
    indent: float = 0  # of the first line from the second, in ems
    room: float = inf  # the empty space at the end of the last line
    # These say that no text of the paragraph's size stands just above it, or just below it.
    opens_column: bool = False
    closes_column: bool = False


def usual_pitches(stacks: list[Stack]) -> dict[int, float]:
    """For each size in points, the distance between the lines of a sentence."""
    pitches = defaultdict(list)
    for line, below in (pair for stack in stacks for pair in pairwise(stack)):
        in_sentence = not cues.ends_sentence(line.text) and not cues.is_numbered(below.text)
        is_long = line.width > max(SHORTEST_PROSE * line.size, below.width - RAGGED * line.size)
        if in_sentence and is_long and like_sized(line.size, below.size):
            pitches[round(line.size)].append(below.middle - line.middle)
    return {size: median(found) for size, found in pitches.items() if len(found) > 1}


def paragraphs(stack: Stack, pitches: dict[int, float], body_size: float) -> list[Paragraph]:
    flush_right = _is_flush_right(stack)
    mirrored = flush_right or any(line.right_to_left for line in stack)
    from_left = _BreakFinder(stack, pitches, body_size)
    from_right = (
        _BreakFinder([n.mirrored() for n in stack], pitches, body_size) if mirrored else from_left
    )
    found, first = [], 0
    for at in range(1, len(stack) + 1):
        leftwards = flush_right or any(line.right_to_left for line in stack[first : at + 1])
        column = from_right if leftwards else from_left
        if at == len(stack) or column.breaks(first, at):
            indent = column.indent(first) if at - first > 1 else 0
            room = column.room(at - 1) if len(stack) > 1 else inf
            found.append(
                Paragraph(
                    stack[first:at], indent, room, _is_edge(stack, first), _is_edge(stack, at)
                )
            )
            first = at
    return found


def _is_edge(stack: Stack, at: int) -> bool:
    """Does the text in one size of type begin or end just before the line `at`?"""
    return at in (0, len(stack)) or not like_sized(stack[at - 1].size, stack[at].size)


def _is_flush_right(stack: Stack) -> bool:
    """Do the lines end together, but begin at many places?"""
    step = ALIGNED * stack[0].size
    lefts, rights = ({round(getattr(n, side) / step) for n in stack} for side in ("left", "right"))
    return len(lefts) > max(3 * len(rights), len(stack) / 3)


@dataclass(frozen=True)
class _BreakFinder:
    """Decides where paragraphs end in one stack. A line's measure is the width of its column."""

    lines: Stack  # mirrored where needed, so that each begins at the left
    pitches: dict[int, float]
    body_size: float

    def breaks(self, first: int, at: int) -> bool:
        """Does a paragraph that began at `first` end before the line `at`?"""
        line, below = self.lines[at - 1], self.lines[at]
        runs_on, ended = cues.runs_on(line.text, below.text), cues.ends_sentence(line.text)
        is_full = self.room(at - 1) < below.first_word + _slack(line, below)
        numbered = cues.is_numbered(below.text)
        has_cells = line.has_cells and not self._is_stretched(at - 1)
        is_prose = line.width > SHORTEST_PROSE * line.size and not has_cells
        wraps = is_prose and is_full and not ended and not numbered
        unbroken = runs_on or (wraps and self._is_justified(at - 1))
        if cues.is_contents_entry(line.text):
            return True
        if not (wraps and line.last_font == below.first_font):  # as after a title that runs in
            if _changes_size(line, below, unbroken):
                return True
            emphasis = runs_on or (unbroken and not cues.is_bold(line.faces))
            if cues.weights_differ(line.faces, below.faces) and not emphasis:
                return True
        widest = _SPACED_AT_WRAP if wraps and at - first > 1 else _SPACED
        if self._spacing(first, at) > (_SPACED_IN_SENTENCE if unbroken else widest):
            return True
        is_long = line.width > max(SHORTEST_PROSE * line.size, _MOSTLY_FULL * self._measure(at - 1))
        if runs_on and (wraps or is_long):
            return False
        hangs = at - first == 1 and self.indent(first) < -ALIGNED
        if has_cells and (numbered or not hangs):
            return True
        if numbered and self._opens_item(first, at):
            return True
        if line.size > _OTHER_SIZE * self.body_size and not ended:  # a title, broken by hand
            is_short = line.width < _MOSTLY_FULL * max(below.width, SHORTEST_PROSE * line.size)
            return numbered or (is_short and not runs_on)
        if not is_full:
            return True
        under_way = runs_on or at - first > 1 or (hangs and cues.is_numbered(line.text))
        if not under_way and self._is_longest_by_chance(at - 1):
            return True
        return not _are_centred(line, below) and self._is_indented(first, at)

    def room(self, at: int) -> float:
        """How much of its measure a line leaves empty."""
        line, nearby = self.lines[at], self._nearby(at)
        if any(_are_centred(line, other) for other in self.lines[at + 1 : at + 2]):
            return self._measure(at) - line.width
        # The measure is narrower in a quotation or beside a picture, and some lines overrun it.
        flush = self._flush_with(at)
        if line.width > SHORTEST_PROSE * line.size and len(flush) > 1:
            longer = sum(other.right > line.right + ALIGNED * line.size for other in nearby)
            in_sentence = sum(not cues.ends_sentence(other.text) for other in flush)
            adjoins = sum(other in flush for other in self.lines[max(at - 1, 0) : at + 2]) > 1
            if in_sentence > longer or (adjoins and in_sentence == len(flush)):
                return 0
        return max(other.right for other in nearby) - line.right

    def _is_full(self, at: int) -> bool:
        line = self.lines[at]
        return line.width > SHORTEST_PROSE * line.size and self.room(at) < RAGGED * line.size

    def _is_justified(self, at: int) -> bool:
        return len(self._flush_with(at)) > 1 and abs(self.indent(at)) < _DEEP_INDENT

    def _is_stretched(self, at: int) -> bool:
        """Are a line's wide gaps only those of a narrow justified column, and not between cells?"""
        line = self.lines[at]
        prose = sum(not other.has_cells for other in self._flush_with(at))
        is_narrow = line.width < _NARROW * line.size
        return is_narrow and prose >= _FEWEST_FLUSH and not line.text[-1].isdigit()

    def _is_longest_by_chance(self, at: int) -> bool:
        """Does the line seem full only because it is the longest, as in an address or a list?"""
        line = self.lines[at]
        if line.width < SHORTEST_PROSE * line.size:
            longest = max(self._nearby(at), key=lambda other: other.right)
            edge = self.lines.index(longest) if line.width > _NARROWEST * line.size else at
            return max(len(self._flush_with(n)) for n in (at, edge)) < _FEWEST_FLUSH
        rivals = sum(other.right > line.right - RAGGED * line.size for other in self._nearby(at))
        return rivals == 1 and cues.ends_sentence(line.text)

    def _flush_with(self, at: int) -> list[TextLine]:
        line = self.lines[at]
        return [n for n in self._nearby(at) if abs(n.right - line.right) < _FLUSH * line.size]

    def indent(self, at: int) -> float:
        """How far a line is indented from the next, in ems."""
        line, *below = self.lines[at : at + 2]
        return (line.left - below[0].left) / line.size if below else 0

    def _nearby(self, at: int) -> list[TextLine]:
        return self.lines[max(at - _NEARBY, 0) : at + _NEARBY + 1]

    def _measure(self, at: int) -> float:
        return max(line.width for line in self._nearby(at))

    def _pitch(self, at: int) -> float:
        return self.lines[at].middle - self.lines[at - 1].middle

    def _spacing(self, first: int, at: int) -> float:
        """The distance down to a line, as a multiple of that within a paragraph."""
        line = self.lines[at]
        usual = self.pitches.get(round(line.size))
        if at - first > 1:
            return self._pitch(at) / max(self._pitch(at - 1), line.size)
        known = [usual or _USUAL_PITCH * line.size]
        if at + 1 < len(self.lines) and self._is_full(at):
            following = self._pitch(at + 1)
            known = known if usual and cues.ends_sentence(line.text) else [following]
        return self._pitch(at) / max(*known, line.size)

    def _opens_item(self, first: int, at: int) -> bool:
        """Does a line's number open an item? A number may also begin a line in mid-sentence."""
        line, below = self.lines[at - 1], self.lines[at]
        if cues.ends_sentence(line.text) or cues.has_plain_bullet(below.text):
            return True
        if line.width < SHORTEST_PROSE * line.size and cues.is_numbered(line.text):
            return True
        siblings = [n for n in self._nearby(at) if abs(n.left - below.left) < ALIGNED * line.size]
        if any(cues.are_consecutive_items(below.text, other.text) for other in siblings):
            return True
        start = self.lines[first]
        if at - first == 1:
            return cues.is_numbered(start.text) and self.indent(first) > -ALIGNED
        return cues.is_numbered(start.text) and abs(start.left - below.left) < ALIGNED * line.size

    def _is_indented(self, first: int, at: int) -> bool:
        """Does an indent or an outdent show that a new paragraph begins at the line `at`?"""
        line, below = self.lines[at - 1], self.lines[at]
        shift = -self.indent(at - 1)
        outer = below if shift < 0 else line
        if outer.text[0] in "「『（【〈《" and abs(shift) < _HALF_BRACKET:
            shift = 0  # The empty half of a full-width bracket may hang in the margin.
        if at - first > 1 and abs(shift) > ALIGNED:
            return True
        if not cues.ends_sentence(line.text):
            return False
        if at - first == 1 and cues.is_numbered(line.text) and shift > ALIGNED:
            return False
        outdent_follows = self.indent(at) > ALIGNED and self._is_full(at)
        if outdent_follows and not cues.is_numbered(self.lines[at + 1].text):
            return not cues.ends_sentence(below.text) or at - first == 1
        return shift > ALIGNED


def _slack(line: TextLine, below: TextLine) -> float:
    """What a full line may leave over, besides the room for the next word."""
    if cues.ends_sentence(line.text):
        return _SPACE * line.size
    ideographs = is_ideographic(line.text[-1]) and is_ideographic(below.text[0])
    return (_RAGGED_IDEOGRAPHS if ideographs else RAGGED) * line.size


def _changes_size(line: TextLine, below: TextLine, in_sentence: bool) -> bool:
    if in_sentence:
        return max(line.size, below.size) > _OTHER_SIZE * min(line.size, below.size)
    return not like_sized(line.size, below.size) and not like_sized(
        line.median_size, below.median_size
    )


def _are_centred(line: TextLine, other: TextLine) -> bool:
    lefts, rights = (line.left - other.left) / line.size, (other.right - line.right) / line.size
    return abs(lefts - rights) < ALIGNED and abs(lefts) > ALIGNED
