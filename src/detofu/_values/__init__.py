"""The values that pass between the stages.

A glyph is one code of one font. Glyphs are numbered through the document, and every array or
list with a row "for each glyph" is in that order.

Plain values are named tuples, here and elsewhere, since each dataclass slows every start.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from detofu.values import FindingKind, Reason

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]
Points = NDArray[np.complexfloating]
Texts = NDArray[np.object_]

NO_TEXT = "\u2060"  # the entry of a glyph without text; from an empty one, readers guess
SPACE = -1  # in a sequence of glyph numbers: a gap between words, or the end of a line
_FEWEST_CONTOURS = 3


class MappingSource(Enum):
    """The part of a PDF that says what a glyph's text is."""

    MAP = auto()  # the ToUnicode map
    ENCODING = auto()  # an encoding, a glyph name or a CID collection, as extractors read them
    CODE = auto()  # nothing: extractors print the code itself, which is right for ASCII
    PROGRAM = auto()  # the embedded font's own cmap or glyph names, which extractors ignore
    COLLECTION = auto()  # the CID collection that the embedded font says it follows
    # For a font that is not embedded:
    FITTING = auto()  # a known glyph order or code page, which its widths or its strings bear out
    USUAL = auto()  # the glyph order that fonts of its name have


class Claim(NamedTuple):
    text: str
    source: MappingSource


@dataclass(frozen=True)
class GlyphUse:
    font: int
    code: bytes
    advance: float  # along the writing direction, in ems
    given: Claim | None  # what other tools read today
    visible: bool  # false if it is only ever shown in an invisible layer, as OCR text is
    place: int | None = None  # its CID or glyph id, where the PDF tells
    hints: tuple[Claim, ...] = ()  # what the embedded font says, which other tools do not read


class FontInfo(NamedTuple):
    name: str
    embedded: bool
    drawable: bool
    vertical: bool = False
    em_known: bool = True  # a Type 3 font has no em of its own
    kind: str = ""
    mixed_bitmaps: bool = False  # from several fonts and sizes, without advances or a baseline
    outlined: bool = False  # we made it of paths that the pages fill
    supplementary: bool = False  # of outlines in live lines, as for characters that a font lacks

    @property
    def type3(self) -> bool:
        return self.kind == "Type 3"


class GlyphMetrics(NamedTuple):
    """A row for each glyph. Lengths are in text space units."""

    displacements: Floats
    advances: Floats  # in ems
    ems: Floats
    vertical: Bools
    word_space: Bools
    blank: Bools  # the PDF says that it is white space


@dataclass(frozen=True)
class ActualText:
    """An /ActualText span, which stands for the marks from `start` up to `end`."""

    start: int
    end: int
    text: str
    # The object numbers and generations of its dictionary, or of the streams that spell that out.
    holders: tuple[tuple[int, int], ...] = ()
    spelt: bytes = b""  # its string, as those streams have it
    refuted: bool = False  # by the words that its glyphs draw


_COLUMNS = (
    "glyphs", "origins", "forward", "across", "advances", "vertical", "moves", "strings",
    "struck", "watermark",
)  # fmt: skip


class ContentSource(NamedTuple):
    """A page's own content or a form's. Its strings are numbered on from `first_string`."""

    first_string: int
    streams: tuple[tuple[int, int], ...]  # their object numbers and generations


@dataclass(frozen=True)
class PageMarks:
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
    sources: tuple[ContentSource, ...] = ()
    replacements: tuple[ActualText, ...] = ()
    notes: tuple[str, ...] = ()  # field values and comments that the page does not draw
    obscured: tuple[int, ...] = ()  # the glyph of each mark that colour or paint hides
    pictures: Floats = field(default_factory=lambda: np.zeros((0, 4)))  # each image's box
    contours: tuple[int, ...] = ()  # the segments of each filled one as intricate as a letter
    paint_index: tuple[int, ...] = ()  # of each mark made from outlines; see `Paths`
    has_images: bool = False  # or curves enough to be text that was turned into outlines
    damaged: bool = False  # some of its content cannot be decoded
    fonts: dict[str, int] = field(default_factory=dict)  # by resource name

    @property
    def may_have_outlines(self) -> bool:
        """A chart's markers are all alike, and a few letters are not."""
        return len(set(self.contours)) >= _FEWEST_CONTOURS

    @classmethod
    def joined(cls, pages: list["PageMarks"], rows: Ints | slice = slice(None)) -> "PageMarks":
        """Only their rows, or some of those, as if on one page."""
        columns: list[Any] = [
            np.concatenate([getattr(p, name) for p in pages]) for name in _COLUMNS
        ]
        return cls(0, *(column[rows] for column in columns))

    def extended(self, count: int, **given: Any) -> "PageMarks":
        """With more rows at the end. They are zero in the columns that are not given."""
        columns: dict[str, Any] = {}
        for name in _COLUMNS:
            own = getattr(self, name)
            columns[name] = np.append(own, np.full(count, given.get(name, 0), own.dtype))
        return replace(self, **columns)

    def reordered(self, order: Ints) -> "PageMarks":
        """The rows of each replacement must stay together."""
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
        """Some of its rows, in any order, and so without its replacements."""
        columns: dict[str, Any] = {name: getattr(self, name)[rows] for name in _COLUMNS}
        return replace(self, replacements=(), **columns)


@dataclass(frozen=True)
class Paths:
    """In drawing order. Points are complex numbers, x + yj, in the page's default user space.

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

    images: Points  # the four corners of each; some producers draw their rules as images


class Ruling(NamedTuple):
    """What a page draws around its text, as boxes: left, bottom, right and top."""

    edges: Floats  # of its rules and its shading; each is level or plumb, and has no thickness
    curves: Floats  # around each piece of a curve and each slanting line, such as charts have


@dataclass(frozen=True)
class Drawings:
    """For each glyph, a picture and five measures in ems: its ink box and its advance."""

    pictures: NDArray[np.uint8]
    geometry: Floats

    @property
    def inked(self) -> Bools:
        return self.geometry[:, 2] > self.geometry[:, 0]

    @property
    def ink_middles(self) -> Floats:
        """How far the middle of each glyph's ink is to the right of its origin, or NaN."""
        return np.where(self.inked, (self.geometry[:, 0] + self.geometry[:, 2]) / 2, np.nan)


class Guess(NamedTuple):
    """A text that a shape may stand for. `form` is "", "turned", "small" or "old".

    A shape outside our characters has no text, and its script or "Icons" as its form.
    """

    text: str
    likelihood: float  # a natural logarithm; zero for a drawing that is like nothing we know
    form: str = ""


class Thresholds(NamedTuple):
    """What the recogniser's log likelihoods mean. They are stored beside its weights."""

    vague: float  # a first guess below it is hardly a reading
    clear: float  # one above it is a clear reading
    hopeless: float  # a guess that trails the first by this much is left out


@dataclass(frozen=True)
class Decision:
    text: str
    confidence: float
    reason: Reason
    runners_up: tuple[tuple[str, float], ...] = ()
    uncorrected: "Decision | None" = None  # what it was, if a correction made it


@dataclass(frozen=True)
class Notice:
    """What a stage has to report, as data. The report stage words it, and fills in the rest."""

    kind: FindingKind
    font: int | None = None
    glyphs: tuple[int, ...] = ()  # the worst first
    pages: tuple[int, ...] = ()  # by default, those that show the glyphs
    count: int | None = None  # by default, of the glyphs' places, or else of the pages
    examples: tuple[str, ...] = ()  # by default, words that hold the glyphs
    details: Mapping[str, str] = field(default_factory=dict)  # what else its sentence names


@dataclass(frozen=True)
class Span:
    """Marks of one line that spell a text together, which their glyphs do not spell one by one."""

    marks: tuple[int, ...]  # rows in PageMarks
    text: str  # in logical order
    confidence: float


@dataclass(frozen=True)
class Flow:
    """A page's marks, line after line. Each array has a row for each of them.

    It is made from geometry alone, so a line of Arabic or Hebrew runs from its left end.
    """

    order: Ints  # its row in PageMarks
    lines: Ints  # the line that it belongs to; lines are numbered in order
    glosses: Bools  # it is furigana
    gaps: Floats  # the room before it, in ems
    word_gaps: Floats  # the least room that would be a space, were it between two letters
    heads: Points  # where it begins, on the middle of its line
    tails: Points
    directions: Points  # of length one
    sizes: Floats
