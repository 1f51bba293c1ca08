"""What is known of a page: its marks, its paths and its lines."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from detofu._values.arrays import Bools, Floats, Ints, Points
from detofu._values.runs import Packable

SPACE = -1  # in a sequence of glyph numbers: a gap between words, or the end of a line
# The most confidence that text from OCR has. It is the least that is not doubtful, since text that
# was checked against its glyphs must look surer.
OCR_PERCENT = 90
CORRECTION_KEY = b"/DetofuCorrection"  # in the properties of a span that holds a user's text
_FEWEST_CONTOURS = 3
_COLUMNS = (
    "glyphs", "origins", "forward", "across", "advances", "vertical", "moves", "strings",
    "struck", "watermark", "ocr_percents",
)  # fmt: skip


@dataclass(frozen=True)
class ActualText:
    """An /ActualText span, which stands for the marks from `start` up to `end`."""

    start: int
    end: int
    text: str
    # The object numbers and generations of its dictionary, or of the streams that spell that out.
    holders: tuple[tuple[int, int], ...] = ()
    spelt: bytes = b""  # the span's string, as those streams write it
    refuted: bool = False  # the word reader found that its glyphs draw other words
    is_correction: bool = False  # a repair wrote it for a word that a user corrected


class ContentSource(NamedTuple):
    """The content of a page or a form XObject. Its strings are numbered from `first_string`."""

    first_string: int
    streams: tuple[tuple[int, int], ...]  # their object numbers and generations


@dataclass(frozen=True)
class PageMarks(Packable):
    """A row for each place where a page shows a glyph, in drawing order.

    Points and vectors are complex numbers, x + yj, in the page's default user space.
    """

    number: int
    glyphs: Ints
    origins: Points
    forward: Points  # one em in the writing direction
    across: Points  # one em at right angles to it, to its left
    advances: Floats  # in ems
    vertical: Bools
    moves: Ints  # how often the text position has been set so far
    strings: Ints  # the number of the string that shows it, or -1
    struck: Bools  # a line is drawn through it
    watermark: Bools  # it lies across the page, and is no part of the sentences or cells there
    ocr_percents: Ints  # its confidence in percent if it comes from OCR, and otherwise 0
    sources: tuple[ContentSource, ...] = ()
    replacements: tuple[ActualText, ...] = ()
    notes: tuple[str, ...] = ()  # field values and comments that the page does not draw
    obscured: tuple[int, ...] = ()  # the glyph of each mark that colour or paint hides
    stroked: tuple[int, ...] = ()  # the strings that are filled and stroked, to look bold
    pictures: Floats = field(default_factory=lambda: np.zeros((0, 4)))  # each image's box
    # The box and the RGB of each solid rectangle, or None if the page paints other shapes too.
    rectangles: Floats | None = None
    contours: tuple[int, ...] = ()  # how many segments each letter-like filled contour has
    paint_index: tuple[int, ...] = ()  # of each mark made from outlines; see `Paths`
    has_images: bool = False  # it has images, or enough curves to be text in outlines
    damaged: bool = False  # some of its content cannot be decoded
    fonts: dict[str, int] = field(default_factory=dict)  # by resource name
    # By mark, a number that the marks of one word share, where the gaps do not show the words.
    words: dict[int, int] = field(default_factory=dict)

    @property
    def may_have_outlines(self) -> bool:
        """Do the contours vary as letters do? The markers of a chart are all alike."""
        return len(set(self.contours)) >= _FEWEST_CONTOURS

    @classmethod
    def joined(cls, pages: list["PageMarks"], rows: Ints | slice = slice(None)) -> "PageMarks":
        """The marks of several pages as one table, without the pages' other fields."""
        columns: list[Any] = [
            np.concatenate([getattr(p, name) for p in pages]) for name in _COLUMNS
        ]
        return cls(0, *(column[rows] for column in columns))

    def extended(self, count: int, **given: Any) -> "PageMarks":
        """A copy with `count` more rows. They are zero in the columns that are not given."""
        columns: dict[str, Any] = {}
        for name in _COLUMNS:
            own = getattr(self, name)
            columns[name] = np.append(own, np.full(count, given.get(name, 0), own.dtype))
        return replace(self, **columns)

    def reordered(self, order: Ints) -> "PageMarks":
        """A copy in another order, which must keep the marks of each /ActualText together."""
        rows = np.argsort(order).tolist()
        spans = (
            replace(s, start=rows[s.start], end=rows[s.end - 1] + 1) for s in self.replacements
        )
        columns: dict[str, Any] = {name: getattr(self, name)[order] for name in _COLUMNS}
        columns["moves"] = np.cumsum(np.diff(columns["moves"], prepend=0) != 0, dtype=np.int32)
        return replace(self, replacements=tuple(spans), **columns)

    def only(self, kept: Bools) -> "PageMarks":
        before = np.append(0, np.cumsum(kept)).tolist()
        spans = (replace(s, start=before[s.start], end=before[s.end]) for s in self.replacements)
        return replace(self.taken(kept), replacements=tuple(s for s in spans if s.start < s.end))

    def taken(self, rows: Ints | Bools) -> "PageMarks":
        """A copy with these rows. It has no /ActualText spans, since their order may be lost."""
        columns: dict[str, Any] = {name: getattr(self, name)[rows] for name in _COLUMNS}
        return replace(self, replacements=(), **columns)


@dataclass(frozen=True)
class Paths:
    """The paths that a page paints, in drawing order. Points are as in `PageMarks`.

    Filling closes a subpath by itself, so a filled one may lack its last segment.
    """

    # A row for each segment.
    points: Points  # its start, two control points and its end, as in a cubic Bézier curve
    curved: Bools  # the control points of a straight one are its ends
    subpaths: Ints  # numbered from 0 through the page
    owners: Ints  # its path

    # A row for each path.
    filled: Bools
    stroked: Bools
    even_odd: Bools
    fills: Floats  # roughly the red, green and blue that it has on white paper, from 0 to 1
    strokes: Floats
    widths: Floats  # of its stroke
    clips: Floats  # left, bottom, right and top of the region that it is clipped to
    silent: Bools  # it is in a layer that is off, or an /ActualText stands for it
    strings_before: Ints  # how many strings the page has shown so far
    paint_index: Ints  # the number of painting and Do operators in the page's stream up to it


class Ruling(NamedTuple):
    """What a page draws around its text, as boxes: left, bottom, right and top."""

    edges: Floats  # of its rules and its shading; each is horizontal or vertical, with no thickness
    curves: Floats  # around each piece of a curve and each slanting line, such as charts have


@dataclass(frozen=True)
class Span:
    """Marks of one line that spell a text together, which their glyphs do not spell one by one."""

    marks: tuple[int, ...]  # rows in PageMarks
    text: str  # in logical order
    confidence: float


@dataclass(frozen=True)
class Flow(Packable):
    """A page's marks, line after line. Each array has a row for each of them.

    It is made from geometry alone, so a line of Arabic or Hebrew runs from its left end.
    """

    order: Ints  # its row in PageMarks
    lines: Ints  # the line that it belongs to; lines are numbered in order
    glosses: Bools  # true for furigana, the small reading aids beside Japanese text
    gaps: Floats  # the room before it, in ems
    word_gaps: Floats  # the least room that would be a space, were it between two letters
    heads: Points  # where it begins, on the middle of its line
    tails: Points
    directions: Points  # of length one
    sizes: Floats
