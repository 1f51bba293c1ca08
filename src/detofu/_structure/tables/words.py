"""A page's text as the boxes that tables are cut between: words, phrases and lines.

These only say which text stays together. The text layer spells each cell afterwards.
"""

from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

import numpy as np

from detofu._structure.tables import kinds
from detofu._structure.tables.geometry import Box, Rules, around
from detofu._values import Bools, Floats, Ints

# In ems.
_SET_SOLID = 0.01  # no rule parts glyphs that follow each other so exactly
_WITHIN_WORD = 0.15
_WITHIN_NUMBER = 0.42  # as in 1 250 000
_WITHIN_PHRASE = 0.75
_AFTER_MARKER = 3.0
_INTERLEAVED = 0.2
_ON_LINE = 0.45  # off its middle, which takes in superscripts

_OPENING, _CLOSING = set("(（[〔"), set(")）]〕")


@dataclass(slots=True, eq=False)
class Word(Box):
    size: float
    text: str
    clusters: Ints
    drawn: int  # rises in the order of the page's content


@dataclass(slots=True, eq=False)
class Phrase(Box):
    """Words that stand together on a line."""

    size: float
    text: str
    words: list[Word]

    @classmethod
    def of(cls, words: list[Word]) -> "Phrase":
        size, text = max(word.size for word in words), " ".join(word.text for word in words)
        return cls(*around(words), size, text, words)

    @property
    def drawn(self) -> int:
        return self.words[0].drawn


@dataclass(slots=True, eq=False)
class Line(Box):
    size: float
    phrases: list[Phrase]

    @classmethod
    def of(cls, phrases: list[Phrase]) -> "Line":
        return cls(*around(phrases), max(phrase.size for phrase in phrases), phrases)

    @property
    def words(self) -> list[Word]:
        return [word for phrase in self.phrases for word in phrase.words]

    def interleaves(self, below: "Line") -> bool:
        """As do the lines of cells that are centred beside each other."""
        return self.bottom - below.top > _INTERLEAVED * below.size

    def is_drawn_around(self, other: "Line") -> bool:
        """As it is around its cells' other lines, if one cell is drawn after another."""
        times = [phrase.drawn for phrase in self.phrases]
        return min(times) < other.phrases[0].drawn < max(times)


def words_of(
    clusters: Ints,
    boxes: Floats,
    sizes: Floats,
    texts: list[str],
    drawn: Ints,
    runs_across: Bools,
    walls: Rules,
    floors: Rules,
) -> list[Word]:
    """The clusters that follow one another with no gap and no rule between them."""
    boxes, sizes, upright = boxes[clusters], sizes[clusters], runs_across[clusters]
    lows, highs = boxes[:, :2], boxes[:, 2:]
    centres, ems = (lows + highs) / 2, np.maximum(sizes[1:], sizes[:-1])[:, None]
    gaps = np.maximum(lows[1:] - highs[:-1], lows[:-1] - highs[1:]) / ems
    offsets = np.abs(np.diff(centres, axis=0)) / ems
    along = np.where(upright[1:], gaps[:, 0], gaps[:, 1])
    across = np.where(upright[1:], offsets[:, 1], offsets[:, 0])
    joined = (along < _WITHIN_WORD) & (across < _ON_LINE) & (upright[1:] == upright[:-1])
    joined &= np.diff(clusters) == 1
    apart = joined & (np.abs(along) > _SET_SOLID)
    joined &= ~_are_parted(walls, centres, apart) & ~_are_parted(floors, centres[:, ::-1], apart)

    firsts = np.flatnonzero(np.r_[True, ~joined])
    extents = np.c_[np.minimum.reduceat(lows, firsts), np.maximum.reduceat(highs, firsts)].tolist()
    largest, numbers = np.maximum.reduceat(sizes, firsts).tolist(), clusters.tolist()
    spans = list(pairwise([*firsts.tolist(), len(clusters)]))
    spelt = ["".join(texts[numbers[a] : numbers[b - 1] + 1]) for a, b in spans]
    times = drawn[clusters[firsts]].tolist()
    return [
        Word(x0, y0, x1, y1, size, text, clusters[a:b], time)
        for (x0, y0, x1, y1), size, text, (a, b), time in zip(
            extents, largest, spelt, spans, times, strict=True
        )
    ]


def lines_of(words: list[Word], walls: Rules) -> list[Line]:
    """From the top down, each with its phrases from the left."""
    groups: list[list[Word]] = []
    level = size = -np.inf
    for word in sorted(words, key=attrgetter("middle")):
        if word.middle - level > _ON_LINE * max(size, word.size):
            groups.append([])
            size = 0
        if word.size > size:
            level, size = word.middle, word.size
        groups[-1].append(word)
    return [Line.of(_phrases(sorted(group, key=attrgetter("left")), walls)) for group in groups]


def _phrases(words: list[Word], walls: Rules) -> list[Phrase]:
    level = words[0].middle
    places = walls.reaching(level, level).levels
    sides = np.searchsorted(places, [word.centre for word in words]).tolist()
    groups, right = [[words[0]]], words[0].right
    for word, (side, next_side) in zip(words[1:], pairwise(sides), strict=True):
        if side != next_side or not _goes_on(groups[-1], word, word.left - right):
            groups.append([])
        groups[-1].append(word)
        right = max(right, word.right)
    return list(map(Phrase.of, groups))


def _goes_on(phrase: list[Word], word: Word, gap: float) -> bool:
    last = phrase[-1]
    gap /= max(last.size, word.size)
    if gap < _WITHIN_NUMBER:
        return gap < _WITHIN_WORD or not kinds.are_two_numbers(last.text, word.text)
    if last.text in _OPENING or word.text in _CLOSING:
        return gap < _AFTER_MARKER
    if kinds.is_number(word.text):
        return kinds.is_currency(last.text) or (
            gap < _WITHIN_PHRASE and not kinds.is_number(last.text)
        )
    if len(phrase) == 1 and kinds.is_marker(last.text):
        is_item = not kinds.is_marker(word.text) and not kinds.is_value(word.text)
        return gap < _AFTER_MARKER and is_item
    return gap < _WITHIN_PHRASE


def _are_parted(rules: Rules, points: Floats, asked: Bools) -> Bools:
    """For each point but the last: does a rule pass between it and the next?"""
    parted = asked & (np.diff(np.searchsorted(rules.levels, points[:, 0])) != 0)
    for at in np.flatnonzero(parted).tolist():
        (one, place), (other, _) = points[at : at + 2]
        parted[at] = len(rules.between(min(one, other), max(one, other)).reaching(place, place))
    return parted
