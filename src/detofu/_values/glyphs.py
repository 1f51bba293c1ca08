"""What is known of fonts and glyphs: their claims, drawings, guesses and decided text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from detofu._values.arrays import Bools, Floats
from detofu.values import FindingKind, Reason

SUBSET_TAG = re.compile(r"^[A-Z]{6}\+")  # ISO 32000-1, 9.6.4

NO_TEXT = "\u2060"  # the text of a glyph that stands for no character, such as a joining stroke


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
    """What one part of a PDF says that a glyph's text is."""

    text: str
    source: MappingSource


@dataclass(frozen=True)
class GlyphUse:
    """One code of one font that some page shows."""

    font: int
    code: bytes
    advance: float  # along the writing direction, in ems
    given: Claim | None  # what other tools read today
    visible: bool  # false if it is only ever shown in an invisible layer, as OCR text is
    place: int | None = None  # its CID or glyph id, where the PDF tells
    hints: tuple[Claim, ...] = ()  # what the embedded font says, which other tools do not read


class FontInfo(NamedTuple):
    """What kind of font it is, without any live PDF object."""

    name: str
    embedded: bool
    drawable: bool
    vertical: bool = False
    em_known: bool = True  # a Type 3 font has no em of its own
    kind: str = ""
    mixed_bitmaps: bool = False  # it gathers bitmaps of several sizes, as old Ghostscript does
    outlined: bool = False  # detofu made the font from text that was turned into paths
    supplementary: bool = False  # an outlined font whose glyphs fill gaps in lines of live text
    from_ocr: bool = False  # detofu made the font for the text that it read by OCR

    @property
    def typeface(self) -> str:
        """Its name without the tag of a subset."""
        return SUBSET_TAG.sub("", self.name)

    @property
    def type3(self) -> bool:
        return self.kind == "Type 3"


class GlyphMetrics(NamedTuple):
    """How each glyph moves the text position. Lengths are in text space units."""

    displacements: Floats
    advances: Floats  # in ems
    ems: Floats
    vertical: Bools
    word_space: Bools
    blank: Bools  # the PDF says that it is white space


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

    vague: float  # below this, the best guess is too weak to count as a reading
    clear: float  # above this, the best guess is a clear reading
    hopeless: float  # a guess that trails the first by this much is left out


@dataclass(frozen=True)
class Decision:
    """The text that a glyph is given, and why."""

    text: str
    confidence: float
    reason: Reason
    runners_up: tuple[tuple[str, float], ...] = ()
    uncorrected: "Decision | None" = None  # the decision that a user's correction replaced


@dataclass(frozen=True)
class Notice:
    """What a stage has to report, as data. The report stage words it, and fills in the rest."""

    kind: FindingKind
    font: int | None = None
    glyphs: tuple[int, ...] = ()  # the worst first
    pages: tuple[int, ...] = ()  # by default, those that show the glyphs
    count: int | None = None  # by default, of the glyphs' places, or else of the pages
    examples: tuple[str, ...] = ()  # by default, words that hold the glyphs
    details: Mapping[str, str] = field(default_factory=dict)  # other fields of its message
