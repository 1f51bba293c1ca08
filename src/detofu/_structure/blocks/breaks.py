"""Cut a stack of lines into paragraphs.

A model weighs each pair of lines: the space between them, their indents and type, their wording,
and whether the first word of the second would have fitted on the first.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from math import inf, nan

import numpy as np

from detofu._io.batches import batches
from detofu._scripts.properties import is_ideographic
from detofu._structure import cues
from detofu._structure.blocks.columns import Stack
from detofu._structure.blocks.features import BodyType, font_numbers, main_font, model, wording
from detofu._structure.examples import Features
from detofu._structure.geometry import measures, median
from detofu._structure.text_lines import LIKE_SIZE, SHORTEST_PROSE, TextLine
from detofu._values import Bools, Floats

# In ems.
ALIGNED = 0.45
_FLUSH = 0.15
RAGGED = 2.5  # the space that a full line of ragged text may leave empty
_LONG_LINE = 24
_HALF_BRACKET = 0.7

_LIKELY = 0.2  # under a half, since real paragraphs are less clearly set apart than generated ones
_NEARLY_ALL = 0.85
_SPACED = 1.12  # so many times the pitch of a paragraph's lines is space between paragraphs
_NEARBY, _LINES_AT_ONCE = 5, 2000
_MORE_BEGINNINGS = 3  # lines set flush right begin at over so many places for each where they end
_OPENING_BRACKETS = "「『（【〈《"
_TYPE_MEASURES = ("bold", "italic", "monospaced", "capitals")
_FLAGS = """upper_contents upper_ends_comma lower_starts_upper lower_starts_lower lower_numbered
    lower_bold in_sequence runs_on same_font font_goes_on""".split()


@dataclass(frozen=True, eq=False)
class Paragraph:
    """The lines of a paragraph that stand in one stack."""

    lines: list[TextLine]
    indent: float = 0  # of the first line from the second, in ems
    room: float = inf  # the empty space at the end of the last line
    # These say that no text of the paragraph's size stands just above it, or just below it.
    opens_column: bool = False
    closes_column: bool = False


def paragraphs(pages: Sequence[list[Stack]], body: BodyType) -> Iterator[list[list[Paragraph]]]:
    """The paragraphs of each stack of each page."""
    for batch in batches(pages, lambda stacks: sum(map(len, stacks)), _LINES_AT_ONCE):
        found: Iterator[list[Paragraph]] = iter([])
        if any(batch):
            lines = StackedLines(batch)
            pairs = lines.pairs(body)
            found = lines.paragraphs(_are_breaks(pairs, model("breaks").probability(pairs)))
        yield from (list(islice(found, len(stacks))) for stacks in batch)


def _are_breaks(pairs: Features, chances: Floats) -> Bools:
    """The model decides, unless the two lines leave no doubt."""
    has = {name: pairs[name] != 0 for name in _FLAGS}
    is_entry = has["upper_contents"] | (has["in_sequence"] & ~has["upper_ends_comma"])
    is_short = (pairs["upper_width"] < SHORTEST_PROSE) & (pairs["upper_flush"] == 1)
    is_listed = is_short & (pairs["upper_size"] == 1)  # as the lines of an address are
    is_new = (is_listed | (pairs["bold_change"] == 1)) & has["lower_starts_upper"] & ~has["runs_on"]
    # A bold title that runs in may leave room for only the first word of its sentence.
    runs_in = (pairs["upper_bold"] > _NEARLY_ALL) & has["font_goes_on"] & ~has["lower_bold"]
    goes_on = (runs_in & (pairs["spare"] < 0)) | _wraps(pairs, has)
    return is_entry | is_new | ((chances.astype(float) > _LIKELY) & ~goes_on)


def _wraps(pairs: Features, has: dict[str, Bools]) -> Bools:
    """Does a sentence plainly run from a full line into the next, at the usual distance?"""
    is_next = (pairs["pitch_to_usual"] < _SPACED) & (pairs["size_change"] < LIKE_SIZE)
    has_no_room, in_lower_case = pairs["spare"] < 0, has["lower_starts_lower"]
    may_be_ragged = in_lower_case & (pairs["upper_width"] > _LONG_LINE)
    is_full = np.where(may_be_ragged, pairs["spare"] < RAGGED, has_no_room & has["same_font"])
    # An abbreviation may seem to end the sentence.
    is_justified = (pairs["upper_flush"] > 2) & has_no_room & ~has["lower_numbered"]
    return (has["runs_on"] | (is_justified & in_lower_case)) & is_next & is_full


class StackedLines:
    """Measures the lines of some pages' stacks. A line's measure is the width of its column.

    Each array has a row for each line. There must be at least one.
    """

    def __init__(self, pages: Sequence[list[Stack]]) -> None:
        stacks = list(chain.from_iterable(pages))
        self._lines = lines = list(chain.from_iterable(stacks))
        self._texts = [line.text for line in lines]
        self._wording = wording(self._texts)
        self._pages = np.repeat(range(len(pages)), [sum(map(len, page)) for page in pages])
        self._counts = counts = np.array(list(map(len, stacks)))
        left, right, self._size, middle = measures(lines, "left", "right", "size", "middle").T
        is_mirrored = np.repeat(list(map(_runs_leftwards, stacks)), counts)
        self._left, self._right = np.where(is_mirrored, [-right, -left], [left, right])
        self._width = right - left

        # The lines around each one, with itself in the middle. Beyond its stack they repeat.
        ends = np.repeat(np.cumsum(counts), counts)
        around = np.arange(len(lines))[:, None] + np.arange(-_NEARBY, _NEARBY + 1)
        self._nearby = around.clip((ends - np.repeat(counts, counts))[:, None], ends[:, None] - 1)
        self._in_stack = self._nearby == around
        self._has_next = self._in_stack[:, _NEARBY + 1]

        self._pitch = self._next(middle) - middle
        self._shift = self._shifts()
        outdents = (self._next(self._right) - self._right) / self._size
        indents = (self._left - self._next(self._left)) / self._size
        self._is_centred = (np.abs(indents - outdents) < ALIGNED) & (np.abs(indents) > ALIGNED)
        to_ends = np.abs(self._right[self._nearby] - self._right[:, None])
        self._are_flush = self._in_stack & (to_ends < _FLUSH * self._size[:, None])
        self._room = self._rooms()

    def paragraphs(self, breaks: Bools) -> Iterator[list[Paragraph]]:
        """The paragraphs of each stack. `breaks` has a row for each line that has one below it."""
        is_last = ~self._has_next
        is_last[self._has_next] = breaks
        ends = np.flatnonzero(is_last) + 1
        starts = np.append(0, ends[:-1])
        size, below = self._size, self._next(self._size)
        closes = ~(np.maximum(size, below) < LIKE_SIZE * np.minimum(size, below))
        is_alone = np.repeat(self._counts == 1, self._counts)
        found = map(
            Paragraph,
            (self._lines[start:end] for start, end in pairwise([0, *ends.tolist()])),
            np.where(ends - starts > 1, -self._shift[starts], 0).tolist(),
            np.where(is_alone, inf, self._room)[ends - 1].tolist(),
            closes[starts - 1].tolist(),
            closes[ends - 1].tolist(),
        )
        counts = np.add.reduceat(is_last, np.cumsum(self._counts) - self._counts, dtype=int)
        return (list(islice(found, count)) for count in counts.tolist())

    def pairs(self, body: BodyType) -> Features:
        """The features of each line that has one below it, together with that one."""
        own = self._geometry() | body.measures([[line] for line in self._lines]) | self._wording
        uppers = np.flatnonzero(self._has_next)
        both = self._spacing() | self._junction()
        both["follows_sentence"] = self._previous(own["ends_sentence"])
        both["follows_room"] = self._previous(own["room"])
        for name in _TYPE_MEASURES:
            both[f"{name}_change"] = np.abs(own[name] - self._next(own[name]))
        # The plain ends of paragraphs show how a page marks the others.
        is_plain = (both["spare"] > RAGGED) & (own["ends_stop"] != 0)
        both["page_spaces"] = self._share_on_page(both["pitch_to_usual"] > _SPACED, is_plain)
        both["page_indents"] = self._share_on_page(self._shift > ALIGNED, is_plain)
        return (
            {name: column[uppers] for name, column in both.items()}
            | {f"upper_{name}": column[uppers] for name, column in own.items()}
            | {f"lower_{name}": column[uppers + 1] for name, column in own.items()}
        )

    def _geometry(self) -> Features:
        nearby, size = self._nearby, self._size
        rivals = self._right[nearby] > (self._right - RAGGED * size)[:, None]
        return {
            "width": self._width / size,
            "fill": self._width / np.maximum(self._width[nearby].max(axis=1), size),
            "room": self._room / size,
            "inset": (self._left - self._left[nearby].min(axis=1)) / size,
            "flush": self._are_flush.sum(axis=1),
            "rivals": (rivals & self._in_stack).sum(axis=1),
            "widest_gap": np.array([line.widest_gap for line in self._lines]),
        }

    def _spacing(self) -> Features:
        pitch, size = self._pitch, np.minimum(self._size, self._next(self._size))
        least = np.fmin.reduce(pitch[self._nearby[:, :-1]], axis=1)
        usual = self._usual_pitches()
        keys = zip(self._pages.tolist(), np.rint(size).tolist(), strict=True)
        return {
            "pitch": pitch / size,
            "pitch_to_usual": pitch / np.maximum([usual.get(key, nan) for key in keys], size),
            "pitch_to_previous": pitch / np.maximum(self._previous(pitch), size),
            "pitch_to_next": pitch / np.maximum(self._next(pitch), size),
            "pitch_to_least": pitch / np.maximum(least, size),
        }

    def _usual_pitches(self) -> dict[tuple[int, float], float]:
        """For each page and each size in whole points, the distance between a sentence's lines."""
        size, below, own = self._size, self._next(self._size), self._wording
        in_sentence = (own["ends_sentence"] == 0) & (self._next(own["numbered"]) == 0)
        least = np.maximum(SHORTEST_PROSE * size, self._next(self._width) - RAGGED * size)
        is_alike = np.maximum(size, below) < LIKE_SIZE * np.minimum(size, below)
        rows = np.flatnonzero(in_sentence & (self._width > least) & is_alike)
        pitches = defaultdict(list)
        columns = (each[rows].tolist() for each in (self._pages, np.rint(size), self._pitch))
        for page, points, pitch in zip(*columns, strict=True):
            pitches[page, points].append(pitch)
        return {key: median(found) for key, found in pitches.items() if len(found) > 1}

    def _junction(self) -> Features:
        lines, texts, size, below = self._lines, self._texts, self._size, self._next(self._size)
        first_words = np.array([line.first_word for line in lines])
        fonts = font_numbers(main_font([line]) for line in lines)
        following = [*texts[1:], texts[-1]]
        ideographs = (is_ideographic(a[-1]) or is_ideographic(b[0]) for a, b in pairwise(texts))
        return {
            "spare": (self._room - self._next(first_words)) / size,
            "shift": self._shift,
            "shift_before": self._previous(self._shift),
            "shift_after": self._next(self._shift),
            "shift_past_word": self._shift - first_words / size,
            "overhang": (self._next(self._right) - self._right) / size,
            "centred": self._is_centred,
            "size_change": np.maximum(size, below) / np.minimum(size, below),
            "same_font": fonts == self._next(fonts),
            "font_goes_on": np.array([a.last_font == b.first_font for a, b in pairwise(lines)]),
            "runs_on": np.array(list(map(cues.runs_on, texts, following))),
            "hyphen": np.array([text[-1] in "-‐\u00ad" for text in texts]),
            "ideographs": np.array(list(ideographs)),
            "in_sequence": self._in_sequence(),
        }

    def _in_sequence(self) -> Bools:
        """Is the next line an item, numbered next to one that is in line with it?"""
        texts, found = self._texts, np.zeros(len(self._lines), bool)
        offsets = np.abs(self._left[self._nearby] - self._next(self._left)[:, None])
        is_numbered = self._wording["numbered"] != 0
        are_alike = (offsets < ALIGNED * self._size[:, None]) & is_numbered[self._nearby]
        for at in np.flatnonzero(self._next(is_numbered) == 1).tolist():
            others = set(self._nearby[at, are_alike[at]].tolist()) - {at + 1}
            found[at] = any(cues.are_consecutive_items(texts[at + 1], texts[n]) for n in others)
        return found

    def _rooms(self) -> Floats:
        """How much of its measure each line leaves empty."""
        nearby, right, size, flush = self._nearby, self._right, self._size, self._are_flush
        # The measure is narrower in a quotation or beside a picture, and some lines overrun it.
        count = flush.sum(axis=1)
        longer = (self._in_stack & (right[nearby] > (right + ALIGNED * size)[:, None])).sum(axis=1)
        in_sentence = (flush & (self._wording["ends_sentence"] == 0)[nearby]).sum(axis=1)
        adjoins = flush[:, _NEARBY - 1] | flush[:, _NEARBY + 1]
        is_full = (self._width > SHORTEST_PROSE * size) & (count > 1)
        is_full &= (in_sentence > longer) | (adjoins & (in_sentence == count))
        rooms = np.where(is_full, 0, right[nearby].max(axis=1) - right)
        return np.where(self._is_centred, self._width[nearby].max(axis=1) - self._width, rooms)

    def _shifts(self) -> Floats:
        """How far the next line is indented from each one, in ems."""
        shifts = (self._next(self._left) - self._left) / self._size
        # The empty half of a full-width bracket may hang in the margin.
        opens = np.array([text[0] in _OPENING_BRACKETS for text in self._texts])
        hangs = np.where(shifts < 0, self._next(opens) == 1, opens)
        return np.where(hangs & (np.abs(shifts) < _HALF_BRACKET), 0, shifts)

    def _next(self, values: np.ndarray) -> Floats:
        """The value of the next line in each one's stack, or NaN."""
        return np.where(self._has_next, values[self._nearby[:, _NEARBY + 1]], nan)

    def _previous(self, values: np.ndarray) -> Floats:
        return np.where(self._in_stack[:, _NEARBY - 1], values[self._nearby[:, _NEARBY - 1]], nan)

    def _share_on_page(self, flags: Bools, counted: Bools) -> Floats:
        """The share of the counted lines on each one's page that have the flag, or NaN of none."""
        counts = np.bincount(self._pages, counted)
        shares = np.bincount(self._pages, flags & counted) / np.where(counts, counts, nan)
        return shares[self._pages]


def _runs_leftwards(stack: Stack) -> bool:
    return 2 * sum(line.right_to_left for line in stack) > len(stack) or _is_flush_right(stack)


def _is_flush_right(stack: Stack) -> bool:
    """Do the lines end together, but begin at many places?"""
    if len(stack) <= _MORE_BEGINNINGS:
        return False
    step = ALIGNED * stack[0].size
    lefts, rights = ({round(getattr(n, side) / step) for n in stack} for side in ("left", "right"))
    return len(lefts) > max(_MORE_BEGINNINGS * len(rights), len(stack) / 3)
