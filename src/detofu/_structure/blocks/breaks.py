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
from detofu._structure.blocks import cues, faces
from detofu._structure.blocks.lines import PROSE, Line, like_sized
from detofu._structure.blocks.stacks import Stack

# In ems.
ALIGNED = 0.45
_FLUSH = 0.15
_DEEP_INDENT = 2.5
_SPACE = 0.6  # before a word, and to spare
RAGGED = 2.5  # what a line may leave over besides, where it ends in mid-sentence
_RAGGED_IDEOGRAPHS = 1.6  # which break anywhere
_HALF_BRACKET = 0.7
_NARROW, _NARROWEST = 20, 9  # columns, as in a newspaper
_USUAL_PITCH = 1.8  # at most, where a page has no paragraph to tell by

_SPACED = 1.17  # times the pitch of a paragraph's lines
_SPACED_AT_WRAP = 1.3  # a character from a taller font can push a line down
_SPACED_IN_SENTENCE = 1.55
_MOSTLY_FULL = 0.6
_OTHER_SIZE = 1.25
_NEARBY, _FEWEST_FLUSH = 5, 3  # lines


@dataclass(frozen=True, eq=False)
class Paragraph:
    lines: list[Line]
    indent: float = 0  # of its first line from its second, in ems
    room: float = inf  # left on its last line
    # Nothing in its size of type stands just above it, or just below it.
    opens_column: bool = False
    closes_column: bool = False


def usual_pitches(stacks: list[Stack]) -> dict[int, float]:
    """For each size in points, the distance between the lines of a sentence."""
    pitches = defaultdict(list)
    for line, below in (pair for stack in stacks for pair in pairwise(stack)):
        in_sentence = not cues.ends_sentence(line.text) and not cues.is_numbered(below.text)
        is_long = line.width > max(PROSE * line.size, below.width - RAGGED * line.size)
        if in_sentence and is_long and like_sized(line.size, below.size):
            pitches[round(line.size)].append(below.level - line.level)
    return {size: median(found) for size, found in pitches.items() if len(found) > 1}


def paragraphs(stack: Stack, pitches: dict[int, float], body_size: float) -> list[Paragraph]:
    flush_right = _is_flush_right(stack)
    mirrored = flush_right or any(line.right_to_left for line in stack)
    from_left = _Column(stack, pitches, body_size)
    from_right = (
        _Column([n.mirrored() for n in stack], pitches, body_size) if mirrored else from_left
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
    return at in (0, len(stack)) or not like_sized(stack[at - 1].size, stack[at].size)


def _is_flush_right(stack: Stack) -> bool:
    """Its lines end together, and begin anywhere."""
    step = ALIGNED * stack[0].size
    lefts, rights = ({round(getattr(n, side) / step) for n in stack} for side in ("left", "right"))
    return len(lefts) > max(3 * len(rights), len(stack) / 3)


@dataclass(frozen=True)
class _Column:
    lines: Stack  # each begins at its left
    pitches: dict[int, float]
    body_size: float

    def breaks(self, first: int, at: int) -> bool:
        """Does a paragraph that began at `first` end before the line `at`?"""
        line, below = self.lines[at - 1], self.lines[at]
        runs_on, ended = cues.runs_on(line.text, below.text), cues.ends_sentence(line.text)
        is_full = self.room(at - 1) < below.first_word + _slack(line, below)
        numbered = cues.is_numbered(below.text)
        is_row = line.is_row and not self._is_stretched(at - 1)
        is_prose = line.width > PROSE * line.size and not is_row
        wraps = is_prose and is_full and not ended and not numbered
        unbroken = runs_on or (wraps and self._is_justified(at - 1))
        if cues.is_contents_entry(line.text):
            return True
        if not (wraps and line.last_type == below.first_type):  # as after a title that runs in
            if _changes_size(line, below, unbroken):
                return True
            emphasis = runs_on or (unbroken and not faces.is_bold(line.faces))
            if faces.weights_differ(line.faces, below.faces) and not emphasis:
                return True
        widest = _SPACED_AT_WRAP if wraps and at - first > 1 else _SPACED
        if self._spacing(first, at) > (_SPACED_IN_SENTENCE if unbroken else widest):
            return True
        is_long = line.width > max(PROSE * line.size, _MOSTLY_FULL * self._measure(at - 1))
        if runs_on and (wraps or is_long):
            return False
        hangs = at - first == 1 and self.indent(first) < -ALIGNED
        if is_row and (numbered or not hangs):
            return True
        if numbered and self._opens_item(first, at):
            return True
        if line.size > _OTHER_SIZE * self.body_size and not ended:  # a title, broken by hand
            is_short = line.width < _MOSTLY_FULL * max(below.width, PROSE * line.size)
            return numbered or (is_short and not runs_on)
        if not is_full:
            return True
        under_way = runs_on or at - first > 1 or (hangs and cues.is_numbered(line.text))
        if not under_way and self._is_longest_by_chance(at - 1):
            return True
        return not _are_centred(line, below) and self._is_indented(first, at)

    def room(self, at: int) -> float:
        """What a line leaves of its measure."""
        line, nearby = self.lines[at], self._nearby(at)
        if any(_are_centred(line, other) for other in self.lines[at + 1 : at + 2]):
            return self._measure(at) - line.width
        # The measure is narrower in a quotation or beside a picture, and some lines overrun it.
        flush = self._flush_with(at)
        if line.width > PROSE * line.size and len(flush) > 1:
            longer = sum(other.right > line.right + ALIGNED * line.size for other in nearby)
            in_sentence = sum(not cues.ends_sentence(other.text) for other in flush)
            adjoins = sum(other in flush for other in self.lines[max(at - 1, 0) : at + 2]) > 1
            if in_sentence > longer or (adjoins and in_sentence == len(flush)):
                return 0
        return max(other.right for other in nearby) - line.right

    def _is_full(self, at: int) -> bool:
        line = self.lines[at]
        return line.width > PROSE * line.size and self.room(at) < RAGGED * line.size

    def _is_justified(self, at: int) -> bool:
        return len(self._flush_with(at)) > 1 and abs(self.indent(at)) < _DEEP_INDENT

    def _is_stretched(self, at: int) -> bool:
        """Justifying a narrow column can leave gaps as wide as those between cells."""
        line = self.lines[at]
        prose = sum(not other.is_row for other in self._flush_with(at))
        is_narrow = line.width < _NARROW * line.size
        return is_narrow and prose >= _FEWEST_FLUSH and not line.text[-1].isdigit()

    def _is_longest_by_chance(self, at: int) -> bool:
        """Of any lines, as in an address or a list, one is the longest, and so seems full."""
        line = self.lines[at]
        if line.width < PROSE * line.size:
            longest = max(self._nearby(at), key=lambda other: other.right)
            edge = self.lines.index(longest) if line.width > _NARROWEST * line.size else at
            return max(len(self._flush_with(n)) for n in (at, edge)) < _FEWEST_FLUSH
        rivals = sum(other.right > line.right - RAGGED * line.size for other in self._nearby(at))
        return rivals == 1 and cues.ends_sentence(line.text)

    def _flush_with(self, at: int) -> list[Line]:
        line = self.lines[at]
        return [n for n in self._nearby(at) if abs(n.right - line.right) < _FLUSH * line.size]

    def indent(self, at: int) -> float:
        """From the next line, in ems."""
        line, *below = self.lines[at : at + 2]
        return (line.left - below[0].left) / line.size if below else 0

    def _nearby(self, at: int) -> list[Line]:
        return self.lines[max(at - _NEARBY, 0) : at + _NEARBY + 1]

    def _measure(self, at: int) -> float:
        return max(line.width for line in self._nearby(at))

    def _pitch(self, at: int) -> float:
        return self.lines[at].level - self.lines[at - 1].level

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
        """A number can also come to the start of a line in the middle of a sentence."""
        line, below = self.lines[at - 1], self.lines[at]
        if cues.ends_sentence(line.text) or cues.has_plain_bullet(below.text):
            return True
        if line.width < PROSE * line.size and cues.is_numbered(line.text):
            return True
        siblings = [n for n in self._nearby(at) if abs(n.left - below.left) < ALIGNED * line.size]
        if any(cues.count_on(below.text, other.text) for other in siblings):
            return True
        start = self.lines[first]
        if at - first == 1:
            return cues.is_numbered(start.text) and self.indent(first) > -ALIGNED
        return cues.is_numbered(start.text) and abs(start.left - below.left) < ALIGNED * line.size

    def _is_indented(self, first: int, at: int) -> bool:
        """Only a paragraph's first line may begin elsewhere than the rest."""
        line, below = self.lines[at - 1], self.lines[at]
        shift = -self.indent(at - 1)
        outer = below if shift < 0 else line
        if outer.text[0] in "「『（【〈《" and abs(shift) < _HALF_BRACKET:
            shift = 0  # the empty half of its square may hang in the margin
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


def _slack(line: Line, below: Line) -> float:
    """What a full line may leave over, besides the room for the next word."""
    if cues.ends_sentence(line.text):
        return _SPACE * line.size
    ideographs = is_ideographic(line.text[-1]) and is_ideographic(below.text[0])
    return (_RAGGED_IDEOGRAPHS if ideographs else RAGGED) * line.size


def _changes_size(line: Line, below: Line, in_sentence: bool) -> bool:
    if in_sentence:
        return max(line.size, below.size) > _OTHER_SIZE * min(line.size, below.size)
    return not like_sized(line.size, below.size) and not like_sized(
        line.median_size, below.median_size
    )


def _are_centred(line: Line, other: Line) -> bool:
    lefts, rights = (line.left - other.left) / line.size, (other.right - line.right) / line.size
    return abs(lefts - rights) < ALIGNED and abs(lefts) > ALIGNED
