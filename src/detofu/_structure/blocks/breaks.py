"""Cut a stack of lines into paragraphs.

A model weighs each pair of lines: the space between them, their indents and type, their wording,
and whether the first word of the second would have fitted on the first.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from math import inf, nan
from statistics import fmean, median

from detofu._scripts.properties import is_ideographic
from detofu._structure import cues
from detofu._structure.blocks.columns import Stack
from detofu._structure.blocks.features import (
    BodyType,
    Example,
    by_feature,
    main_font,
    model,
    prefixed,
    wording,
)
from detofu._structure.upright import SHORTEST_PROSE, TextLine, like_sized

# In ems.
ALIGNED = 0.45
_FLUSH = 0.15
RAGGED = 2.5  # the space that a full line of ragged text may leave empty
_LONG_LINE = 24
_HALF_BRACKET = 0.7

_LIKELY = 0.2  # under a half, since real paragraphs are less clearly set apart than generated ones
_NEARLY_ALL = 0.85
_SPACED = 1.12  # so many times the pitch of a paragraph's lines is space between paragraphs
_NEARBY = 5  # lines
_OPENING_BRACKETS = "「『（【〈《"
_TYPE_MEASURES = ("bold", "italic", "monospaced", "capitals")


@dataclass(frozen=True, eq=False)
class Paragraph:
    """The lines of a paragraph that stand in one stack."""

    lines: list[TextLine]
    indent: float = 0  # of the first line from the second, in ems
    room: float = inf  # the empty space at the end of the last line
    # These say that no text of the paragraph's size stands just above it, or just below it.
    opens_column: bool = False
    closes_column: bool = False


def paragraphs(stacks: list[Stack], body: BodyType) -> list[list[Paragraph]]:
    """The paragraphs of each of a page's stacks."""
    columns = list(map(Column, stacks))
    pairs = examples(columns, body)
    chances = model("breaks").probability(by_feature(pairs)).tolist() if pairs else []
    breaks = map(_is_break, pairs, chances)
    found = []
    for column in columns:
        count = len(column.stack)
        starts = [at for at, is_break in enumerate(islice(breaks, count - 1), 1) if is_break]
        found.append([column.paragraph(*span) for span in pairwise([0, *starts, count])])
    return found


def _is_break(pair: Example, chance: float) -> bool:
    """The model decides, unless the two lines leave no doubt."""
    if pair["upper_contents"] or (pair["in_sequence"] and not pair["upper_ends_comma"]):
        return True
    is_short = pair["upper_width"] < SHORTEST_PROSE and pair["upper_flush"] == 1
    is_listed = is_short and pair["upper_size"] == 1  # as the lines of an address are
    if (
        (is_listed or pair["bold_change"] == 1)
        and pair["lower_starts_upper"]
        and not pair["runs_on"]
    ):
        return True
    # A bold title that runs in may leave room for only the first word of its sentence.
    runs_in = pair["upper_bold"] > _NEARLY_ALL and pair["font_goes_on"] and not pair["lower_bold"]
    return chance > _LIKELY and not (runs_in and pair["spare"] < 0) and not _wraps(pair)


def _wraps(pair: Example) -> bool:
    """Does a sentence plainly run from a full line into the next, at the usual distance?"""
    is_next = pair["pitch_to_usual"] < _SPACED and like_sized(pair["size_change"], 1)
    if pair["lower_starts_lower"] and pair["upper_width"] > _LONG_LINE:
        is_full = pair["spare"] < RAGGED
    else:
        is_full = pair["spare"] < 0 and bool(pair["same_font"])
    # An abbreviation may seem to end the sentence.
    is_justified = pair["upper_flush"] > 2 and pair["spare"] < 0 and not pair["lower_numbered"]
    return (
        bool(pair["runs_on"] or (is_justified and pair["lower_starts_lower"]))
        and is_next
        and is_full
    )


def examples(columns: list["Column"], body: BodyType) -> list[Example]:
    """The features of each line of a page's stacks, with the line below it."""
    pitches = _usual_pitches([column.stack for column in columns])
    pairs = [pair for column in columns for pair in column.pairs(body, pitches)]
    # The plain ends of paragraphs show how this page marks the others.
    plain = [pair for pair in pairs if pair["spare"] > RAGGED and pair["upper_ends_stop"]]
    habits = {
        "page_spaces": fmean(p["pitch_to_usual"] > _SPACED for p in plain) if plain else nan,
        "page_indents": fmean(p["shift"] > ALIGNED for p in plain) if plain else nan,
    }
    return [pair | habits for pair in pairs]


def _usual_pitches(stacks: list[Stack]) -> dict[int, float]:
    """For each size in points, the distance between the lines of a sentence."""
    pitches = defaultdict(list)
    for line, below in (pair for stack in stacks for pair in pairwise(stack)):
        in_sentence = not cues.ends_sentence(line.text) and not cues.is_numbered(below.text)
        is_long = line.width > max(SHORTEST_PROSE * line.size, below.width - RAGGED * line.size)
        if in_sentence and is_long and like_sized(line.size, below.size):
            pitches[round(line.size)].append(below.middle - line.middle)
    return {size: median(found) for size, found in pitches.items() if len(found) > 1}


class Column:
    """Measures the lines of one stack. A line's measure is the width of its column."""

    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        leftwards = 2 * sum(line.right_to_left for line in stack) > len(stack)
        mirror = leftwards or _is_flush_right(stack)
        self._lines = [line.mirrored() for line in stack] if mirror else stack

    def paragraph(self, start: int, end: int) -> Paragraph:
        indent = -self._shift(start) if end - start > 1 else 0
        room = self._room(end - 1) if len(self.stack) > 1 else inf
        lines = self.stack[start:end]
        return Paragraph(lines, indent, room, self._is_edge(start), self._is_edge(end))

    def pairs(self, body: BodyType, pitches: dict[int, float]) -> Iterator[Example]:
        measures = [self._measures(at, body) for at in range(len(self._lines))]
        for at, (upper, lower) in enumerate(pairwise(measures)):
            yield (
                prefixed("upper", upper)
                | prefixed("lower", lower)
                | self._spacing(at, pitches)
                | self._junction(at)
                | {f"{name}_change": abs(upper[name] - lower[name]) for name in _TYPE_MEASURES}
                | {"follows_sentence": measures[at - 1]["ends_sentence"] if at else nan}
                | {"follows_room": measures[at - 1]["room"] if at else nan}
            )

    def _measures(self, at: int, body: BodyType) -> Example:
        line, nearby = self._lines[at], self._nearby(at)
        geometry = {
            "width": line.width / line.size,
            "fill": line.width / max(*(other.width for other in nearby), line.size),
            "room": self._room(at) / line.size,
            "inset": (line.left - min(other.left for other in nearby)) / line.size,
            "flush": len(self._flush_with(at)),
            "rivals": sum(other.right > line.right - RAGGED * line.size for other in nearby),
            "widest_gap": line.widest_gap,
        }
        return geometry | body.measures([line]) | wording(line.text)

    def _spacing(self, at: int, pitches: dict[int, float]) -> Example:
        line, pitch = self._lines[at], self._pitch(at)
        size = min(line.size, self._lines[at + 1].size)
        nearby = [below.middle - above.middle for above, below in pairwise(self._nearby(at))]
        return {
            "pitch": pitch / size,
            "pitch_to_usual": pitch / max(pitches.get(round(size), nan), size),
            "pitch_to_previous": pitch / max(self._pitch(at - 1), size),
            "pitch_to_next": pitch / max(self._pitch(at + 1), size),
            "pitch_to_least": pitch / max(min(nearby), size),
        }

    def _junction(self, at: int) -> Example:
        line, below = self._lines[at : at + 2]
        aligned = (n for n in self._nearby(at) if abs(n.left - below.left) < ALIGNED * line.size)
        is_item = cues.is_item(below.text)
        return {
            "spare": (self._room(at) - below.first_word) / line.size,
            "shift": self._shift(at),
            "shift_before": self._shift(at - 1),
            "shift_after": self._shift(at + 1),
            "shift_past_word": self._shift(at) - line.first_word / line.size,
            "overhang": (below.right - line.right) / line.size,
            "centred": _are_centred(line, below),
            "size_change": max(line.size, below.size) / min(line.size, below.size),
            "same_font": main_font([line]) == main_font([below]),
            "font_goes_on": line.last_font == below.first_font,
            "runs_on": cues.runs_on(line.text, below.text),
            "hyphen": line.text[-1] in "-‐\u00ad",
            "ideographs": is_ideographic(line.text[-1]) or is_ideographic(below.text[0]),
            "in_sequence": is_item
            and any(cues.are_consecutive_items(below.text, other.text) for other in aligned),
        }

    def _room(self, at: int) -> float:
        """How much of its measure a line leaves empty."""
        line, nearby = self._lines[at], self._nearby(at)
        if any(_are_centred(line, other) for other in self._lines[at + 1 : at + 2]):
            return max(other.width for other in nearby) - line.width
        # The measure is narrower in a quotation or beside a picture, and some lines overrun it.
        flush = self._flush_with(at)
        if line.width > SHORTEST_PROSE * line.size and len(flush) > 1:
            longer = sum(other.right > line.right + ALIGNED * line.size for other in nearby)
            in_sentence = sum(not cues.ends_sentence(other.text) for other in flush)
            adjoins = sum(other in flush for other in self._lines[max(at - 1, 0) : at + 2]) > 1
            if in_sentence > longer or (adjoins and in_sentence == len(flush)):
                return 0
        return max(other.right for other in nearby) - line.right

    def _flush_with(self, at: int) -> list[TextLine]:
        line = self._lines[at]
        return [n for n in self._nearby(at) if abs(n.right - line.right) < _FLUSH * line.size]

    def _nearby(self, at: int) -> list[TextLine]:
        return self._lines[max(at - _NEARBY, 0) : at + _NEARBY + 1]

    def _pitch(self, at: int) -> float:
        """The distance from a line down to the next."""
        if not 0 <= at < len(self._lines) - 1:
            return nan
        return self._lines[at + 1].middle - self._lines[at].middle

    def _shift(self, at: int) -> float:
        """How far the next line is indented from this one, in ems."""
        if not 0 <= at < len(self._lines) - 1:
            return nan
        line, below = self._lines[at : at + 2]
        shift = (below.left - line.left) / line.size
        # The empty half of a full-width bracket may hang in the margin.
        hangs = (below if shift < 0 else line).text[0] in _OPENING_BRACKETS
        return 0 if hangs and abs(shift) < _HALF_BRACKET else shift

    def _is_edge(self, at: int) -> bool:
        """Does the text in one size of type begin or end just before the line `at`?"""
        stack = self.stack
        return at in (0, len(stack)) or not like_sized(stack[at - 1].size, stack[at].size)


def _is_flush_right(stack: Stack) -> bool:
    """Do the lines end together, but begin at many places?"""
    step = ALIGNED * stack[0].size
    lefts, rights = ({round(getattr(n, side) / step) for n in stack} for side in ("left", "right"))
    return len(lefts) > max(3 * len(rights), len(stack) / 3)


def _are_centred(line: TextLine, other: TextLine) -> bool:
    lefts, rights = (line.left - other.left) / line.size, (other.right - line.right) / line.size
    return abs(lefts - rights) < ALIGNED and abs(lefts) > ALIGNED
