"""The view of a page that tables and blocks share: its words and lines, in upright space.

Both are made from the text layer's own words and lines, and are only cut further: words where two
cells could meet, and lines where two columns could.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import pairwise
from operator import attrgetter

import numpy as np

from detofu._lines.segments import ranges
from detofu._lines.spacing import line_starts
from detofu._structure import cues
from detofu._structure.geometry import SAME_LINE, Box, Rules, turned, upright_bounds
from detofu._structure.typefaces import Typeface, faces_of_marks
from detofu._text.page import PageText
from detofu._text.styles import StyledText
from detofu._text.words import enclosing
from detofu._values import Bools, Floats, Ints, Points, Ruling

WITHIN_WORD = 0.15  # ems; a wider gap is visible
_SET_SOLID = 0.01  # ems; a rule over glyphs that follow each other so exactly does not cut them
WIDE_GAP = 0.75  # ems; no gutter is narrower
SHORTEST_PROSE = 12  # ems; shorter lines can match in length by chance
_BETWEEN_CELLS = 3.5  # ems
_LIKE_SIZE = 1.08  # two font sizes within this ratio count as one
_DEGREES_APART = 3  # lines nearer than this in direction are parallel
_SMALLER_SHARE = 0.85  # so much of a line may be small capitals or indices, and not set its size
_DRAWN_APART = 200  # glyphs in the drawing order; an overfull line can touch the next column
_LONGEST_WORD = 30  # clusters

FontAndSize = tuple[Typeface, float]  # the size is in points

_SPACES = re.compile("[ \t\x85\u2028\u2029]{2,}|[\t\x85\u2028\u2029]")  # a lone space stays
_LIGATURE = re.compile("[\ufb00-\ufb17]")  # Latin and Armenian
_INVISIBLE = " \u200b\ufeff"


@dataclass(slots=True, eq=False)
class TextWord(Box):
    """A word of the text layer, or the part of one that lies between two cuts."""

    size: float
    text: str
    clusters: Ints
    drawn: int  # its place in the drawing order
    bold: bool


@dataclass(frozen=True, eq=False, slots=True)
class TextLine:
    """A line of the text layer, or a part of one, in the upright space of its own direction."""

    clusters: Ints
    styled: StyledText
    turn: complex  # the line's direction in user space
    left: float
    right: float
    middle: float
    size: float  # the font size of its larger clusters
    median_size: float
    first_font: FontAndSize
    last_font: FontAndSize
    faces: Counter[Typeface]  # how many of its clusters each typeface sets
    first_word: float  # the width that its first word would need on the line before
    widest_gap: float  # in ems
    right_to_left: bool
    space_follows: bool  # the PDF draws a space at the end of the line
    number: int  # the number of the line in the text layer
    drawn: int  # its place in the drawing order

    @property
    def text(self) -> str:
        """The line's characters, whatever their styles."""
        return self.styled.text

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def bold(self) -> float:
        """The share of its clusters that are bold."""
        return sum(n for face, n in self.faces.items() if face.bold) / self.faces.total()

    @property
    def italic(self) -> float:
        return sum(n for face, n in self.faces.items() if face.italic) / self.faces.total()

    @property
    def monospaced(self) -> float:
        return sum(n for face, n in self.faces.items() if face.monospaced) / self.faces.total()

    @property
    def has_cells(self) -> bool:
        """Has the line a gap as wide as a tab, or as the space between two cells?"""
        return self.widest_gap > _BETWEEN_CELLS

    def mirrored(self) -> "TextLine":
        """The line reflected from left to right, so that right-to-left text begins at the left."""
        return replace(self, left=-self.right, right=-self.left)


@dataclass(frozen=True)
class UprightPage:
    """A page as the finders of tables and of blocks read it. Both get their text from here."""

    text: PageText
    box: tuple[float, ...]  # what a viewer shows, in user space
    ruling: Ruling
    typefaces: Sequence[Typeface]  # that of each of the document's fonts

    @property
    def number(self) -> int:
        return self.text.marks.number

    @cached_property
    def drawn(self) -> Ints:
        """For each cluster, its place in the drawing order."""
        return self.text.clusters.marks[self.text.clusters.starts]

    def boxes(self, turn: complex) -> Floats:
        """For each cluster, its box in upright space."""
        return turned(self.text.boxes, turn)

    def lines(self, wanted: Bools) -> Iterator[TextLine]:
        """The lines that the wanted clusters make, cut at every gap that could be a gutter."""
        return _lines(self, wanted)

    def words(
        self, wanted: Bools, turn: complex, horizontal: Rules, vertical: Rules
    ) -> list[TextWord]:
        """The words that the wanted clusters make, cut wherever two cells could meet.

        The text layer spaces some scripts sparingly, so a word is also cut at any visible gap.
        """
        clusters, rows = self.text.clusters, np.flatnonzero(wanted)
        boxes, sizes = self.boxes(turn)[rows], clusters.segments.sizes[rows]
        lows, highs = boxes[:, :2], boxes[:, 2:]
        centres, ems = (lows + highs) / 2, np.maximum(sizes[1:], sizes[:-1])[:, None]

        # Measure each cluster against the one before it, along their line and across it.
        directions = clusters.segments.directions[rows] / turn
        is_across = np.abs(directions.real) > np.abs(directions.imag)
        gaps = np.maximum(lows[1:] - highs[:-1], lows[:-1] - highs[1:]) / ems
        shifts = np.abs(np.diff(centres, axis=0)) / ems
        gap = np.where(is_across[1:], gaps[:, 0], gaps[:, 1])
        shift = np.where(is_across[1:], shifts[:, 1], shifts[:, 0])

        word_numbers = np.searchsorted(self.text.words.starts, rows, "right")
        joined = (np.diff(word_numbers) == 0) & (np.diff(rows) == 1)
        joined &= (gap < WITHIN_WORD) & (shift < SAME_LINE)
        loose = joined & (np.abs(gap) > _SET_SOLID)
        joined &= ~vertical.separate(centres, loose) & ~horizontal.separate(centres[:, ::-1], loose)

        firsts = np.flatnonzero(np.r_[True, ~joined])
        spans = pairwise([*firsts.tolist(), len(rows)])
        bounds, largest = enclosing(boxes, firsts), np.maximum.reduceat(sizes, firsts)
        texts, drawn = clusters.texts[rows].tolist(), self.drawn[rows].tolist()
        fonts = self.text.spellings.fonts[self.text.glyphs[rows]]
        bold = np.array([face.bold for face in self.typefaces])[fonts].tolist()
        return [
            TextWord(x0, y0, x1, y1, size, "".join(texts[a:b]), rows[a:b], drawn[a], bold[a])
            for (x0, y0, x1, y1), size, (a, b) in zip(
                bounds.tolist(), largest.tolist(), spans, strict=True
            )
        ]


def like_sized(size: float, other: float) -> bool:
    return max(size, other) < _LIKE_SIZE * min(size, other)


def usual_size(lines: Sequence[TextLine]) -> float:
    """The font size of the median cluster in some lines."""
    smaller = sum(len(line.clusters) for line in lines) // 2
    for line in sorted(lines, key=attrgetter("size")):
        smaller -= len(line.clusters)
        if smaller < 0:
            return line.size
    return 1.0


def extents(lines: Sequence[TextLine], turn: complex) -> Floats:
    """The left, top, right and bottom of each line, in the upright space of `turn`."""
    return upright_bounds(corners(lines), turn)


def extents_of_groups(groups: Sequence[Sequence[TextLine]], turn: complex) -> Floats:
    """The box around each group of lines. No group may be empty."""
    starts = np.cumsum([0, *map(len, groups)])[:-1]
    return enclosing(extents([line for group in groups for line in group], turn), starts)


def corners(lines: Sequence[TextLine]) -> Points:
    """A column for each line, with its four corners in user space."""
    measures = np.array([(n.left, n.right, n.middle, n.size / 2) for n in lines]).reshape(-1, 4)
    left, right, level, half = measures.T
    upright = np.array([x - 1j * y for x in (left, right) for y in (level - half, level + half)])
    return upright * np.array([line.turn for line in lines])


def _lines(upright: UprightPage, wanted: Bools) -> Iterator[TextLine]:
    page, clusters = upright.text, upright.text.clusters
    shown = np.argsort(clusters.places)
    inked = shown[(wanted & ~clusters.blank & (clusters.texts != "\u200b"))[shown]]
    if not len(inked):
        return
    segments, numbers = clusters.segments[inked], clusters.lines[inked]
    new_line = np.diff(numbers, prepend=-1) != 0
    # Round each direction, so that lines which are nearly parallel share one upright space.
    degrees = np.angle(segments.directions[new_line], deg=True) / _DEGREES_APART
    turns = np.exp(1j * np.radians(degrees.round() * _DEGREES_APART % 360)).round(6)
    turns = turns[np.cumsum(new_line) - 1]

    # Cut at each wide gap, and between clusters that were drawn far apart.
    heads, tails = segments.heads / turns, segments.tails / turns
    gaps = (heads.real[1:] - tails.real[:-1]) / np.maximum(segments.sizes[1:], segments.sizes[:-1])
    drawn = upright.drawn[inked]
    apart = (gaps > WIDE_GAP) | (np.abs(np.diff(drawn)) > _DRAWN_APART)
    cuts = np.flatnonzero(new_line | np.r_[True, apart])

    # Each piece has a row in these arrays.
    ends = np.append(cuts[1:], len(inked))
    by_size = np.lexsort((segments.sizes, np.repeat(cuts, ends - cuts)))
    typical = by_size[cuts + ((ends - cuts - 1) * _SMALLER_SHARE).astype(int)]
    measures = np.column_stack(
        [
            np.minimum.reduceat(heads.real, cuts),
            np.maximum.reduceat(tails.real, cuts),
            -heads.imag[typical],
            segments.sizes[typical],
            segments.sizes[by_size[(cuts + ends) // 2]],
        ]
    )
    outermost = np.column_stack([end.reduceat(inked, cuts) for end in (np.minimum, np.maximum)])
    rows, starts = _between(clusters.places, inked[cuts], inked[ends - 1], wanted)
    parts = np.split(rows, starts[1:])
    texts, first_words = page.styled(parts), _first_words(page, rows, starts)

    faces, fonts = faces_of_marks(page, upright.typefaces)
    face_of = [faces[font] for font in fonts[upright.drawn].tolist()]
    inked_faces, sizes = [face_of[row] for row in inked.tolist()], clusters.segments.sizes.tolist()
    blank_follows = np.r_[clusters.blank[1:] & (np.diff(clusters.lines) == 0), False]
    for at, (start, end) in enumerate(pairwise([*cuts.tolist(), len(inked)])):
        left, right, middle, size, median_size = measures[at].tolist()
        first, last = outermost[at].tolist()
        yield TextLine(
            clusters=parts[at],
            styled=normalised(texts[at]),
            turn=complex(turns[start]),
            left=left,
            right=right,
            middle=middle,
            size=size,
            median_size=median_size,
            first_font=(face_of[first], round(sizes[first], 1)),
            last_font=(face_of[last], round(sizes[last], 1)),
            faces=Counter(inked_faces[start:end]),
            first_word=next(first_words),
            widest_gap=0,
            right_to_left=bool(page.right_to_left[inked[start]]),
            space_follows=bool(blank_follows[parts[at][-1]]),
            number=int(numbers[start]),
            drawn=int(drawn[start]),
        )


def _between(places: Ints, firsts: Ints, lasts: Ints, wanted: Bools) -> tuple[Ints, list[int]]:
    """The wanted clusters that are shown from each first to its last, and where each part starts.

    Each part is in logical order, and has its spaces.
    """
    counts = places[lasts] - places[firsts] + 1
    rows = np.argsort(places)[ranges(places[firsts], counts)]
    rows, parts = rows[wanted[rows]], np.repeat(np.arange(len(counts)), counts)[wanted[rows]]
    return rows[np.lexsort((rows, parts))], np.flatnonzero(line_starts(parts)).tolist()


def joined_line(page: PageText, parts: list[TextLine]) -> TextLine:
    """Make one line of pieces that stand side by side. The pieces are given from the left."""
    if len(parts) == 1:
        return parts[0]
    longest = max(parts, key=lambda part: len(part.clusters))
    gap = max(after.left - before.right for before, after in pairwise(parts))
    left, right = parts[0].left, max(part.right for part in parts)
    if all(part.number == longest.number for part in parts):
        parts = sorted(parts, key=lambda part: part.clusters[0])
        [text] = page.styled([np.concatenate([part.clusters for part in parts])])
    else:
        parts = parts[::-1] if longest.right_to_left else parts
        text = StyledText.join((part.styled for part in parts), " ")
    return replace(
        longest,
        clusters=np.concatenate([part.clusters for part in parts]),
        styled=normalised(text),
        left=left,
        right=right,
        faces=sum((part.faces for part in parts), Counter()),
        first_font=parts[0].first_font,
        last_font=parts[-1].last_font,
        first_word=parts[0].first_word,
        widest_gap=gap / longest.size,
        space_follows=parts[-1].space_follows,
    )


def _first_words(page: PageText, rows: Ints, starts: list[int]) -> Iterator[float]:
    """The width of the start of each line, up to the first place where it could be broken."""
    clusters = page.clusters
    texts, widths = clusters.texts[rows].tolist(), clusters.segments.lengths[rows]
    breaks = np.append(np.flatnonzero((clusters.spaced | clusters.blank)[rows]), len(rows))
    ends = np.minimum(breaks[np.searchsorted(breaks, starts, "right")], [*starts[1:], len(rows)])
    for start, end in zip(starts, ends.tolist(), strict=True):
        count = cues.unbreakable_start(texts[start : min(end, start + _LONGEST_WORD)])
        yield float(widths[start : start + count].sum())


def normalised(line: StyledText) -> StyledText:
    """The line with single spaces, and without presentation forms, which a search would miss."""
    line = line.respelt(line.text.translate(_vertical_forms())).sub(_SPACES, " ")
    line = line.sub(_LIGATURE, partial(unicodedata.normalize, "NFKC"))
    return line.strip(_INVISIBLE) or line


@cache
def _vertical_forms() -> dict[int, str]:
    """The ordinary punctuation for each of Unicode's presentation forms for vertical text."""
    forms = {}
    for point in range(0xFE10, 0xFE49):
        if unicodedata.decomposition(chr(point)).startswith("<vertical>"):
            char = chr(int(unicodedata.decomposition(chr(point)).split()[1], 16))
            if char.isascii():
                char = unicodedata.lookup(f"FULLWIDTH {unicodedata.name(char)}")
            forms[point] = char
    return forms
