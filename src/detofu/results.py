"""What reading a PDF gives: its pages and their characters, its fonts and their glyphs."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pikepdf

from detofu._content import listing
from detofu._decide.decided_fonts import DecidedFont, DecidedGlyph
from detofu._ocr.scans import pages_in_need
from detofu._pdf import objects
from detofu._pdf.host import fork_guarded
from detofu._pipeline import Analysis
from detofu._structure import DocumentStructure
from detofu._text import PageText
from detofu._text.page import StringSpeller
from detofu._text.word_keys import word_keys
from detofu._values import Floats
from detofu.blocks import Block
from detofu.errors import UsageError
from detofu.tables import Table
from detofu.values import FontStatus, Reason

if TYPE_CHECKING:
    from PIL.Image import Image


def wants_prose(layout: bool, paragraphs: bool, markdown: bool) -> bool:
    if layout and (paragraphs or markdown):
        raise UsageError("layout keeps a page's lines, so it cannot go with paragraphs or markdown")
    return paragraphs or markdown


@fork_guarded
class Glyph:
    """One code of one font, and what it was read as."""

    def __init__(self, font: "Font", read: DecidedGlyph) -> None:
        self._read = read
        self.font: Font = font
        self.code: int = read.code
        self.text: str = read.text
        self.confidence: float = read.confidence
        self.reason: Reason = read.reason
        self.runners_up: tuple[tuple[str, float], ...] = read.runners_up
        self.given: str | None = read.given
        """What the PDF says that it is, which is what other tools read."""
        self.count: int = read.count
        """How often it stands in the text."""

    def __repr__(self) -> str:
        return f"<Glyph {self.code:#x} {self.text!r} {self.confidence:.2f} ({self.reason})>"

    def __getstate__(self) -> dict[str, Any]:
        """A pickle keeps the reading. The font and the drawing need the open PDF."""
        return {name: value for name, value in vars(self).items() if name not in ("font", "_read")}

    @property
    def shape(self) -> str | None:
        """Its key in a corrections file. A font that is not embedded has no shapes."""
        return self._read.shape

    def svg(self) -> str:
        return self._read.svg()

    def image(self, size: int = 144) -> "Image":
        """Black on white, `size` pixels square."""
        return self._read.font.images([self._read], size)[0]

    def _repr_svg_(self) -> str:
        return self.svg()


@fork_guarded
class Font:
    """A font that the pages show. Two fonts of one file may have the same name."""

    def __init__(self, read: DecidedFont) -> None:
        self._read = read
        self.name: str = read.name
        self.kind: str = read.kind
        self.dictionary: pikepdf.Object = read.use.dictionary
        self.descriptor: pikepdf.Object = read.use.descriptor

    def __repr__(self) -> str:
        return f"<Font {self.name!r}: {self.kind}, {self.status}, {len(self.glyphs)} glyphs>"

    @property
    def status(self) -> FontStatus:
        return self._read.status

    @cached_property
    def glyphs(self) -> Mapping[int, Glyph]:
        """The glyphs that the pages show, by code."""
        return {code: Glyph(self, glyph) for code, glyph in self._read.glyphs.items()}

    @property
    def uncertain(self) -> list[Glyph]:
        """The glyphs that are unread or doubtful, the least sure first."""
        return [self.glyphs[glyph.code] for glyph in self._read.uncertain]

    @property
    def pages(self) -> list[int]:
        """The numbers of the pages that show it."""
        return self._read.use.pages

    @property
    def encoding(self) -> str:
        """Its name, such as Identity-H or WinAnsiEncoding; or "custom" or "built-in"."""
        return self._read.encoding

    @property
    def program(self) -> bytes | None:
        """The embedded font file, as it is."""
        return self._read.program

    def to_unicode(self, code: int) -> str | None:
        """The true text of a code, or None if no page shows it."""
        return self.glyphs[code].text if code in self.glyphs else None

    def _repr_png_(self) -> bytes:
        from detofu._report.glyph_sheet import sheet  # it loads Pillow

        return sheet([self._read])


@dataclass(frozen=True, slots=True)
class Char:
    """One place where a page shows a glyph, or the few that spell one text together.

    A ligature is one, and so are a letter with its accent, a syllable and an /ActualText.
    """

    text: str
    box: tuple[float, float, float, float]
    """Left, bottom, right and top, in the page's default user space."""
    font: str
    code: int
    confidence: float
    glyph: Glyph = field(repr=False, compare=False)
    struck: bool = False
    """It is struck out, and so is left out of the text, the words and the cells."""


@dataclass(frozen=True, slots=True)
class Word:
    """What stands between two spaces of a line. In Japanese or Thai that may be a whole phrase."""

    text: str
    box: tuple[float, float, float, float]
    confidence: float
    """The lowest of its characters'."""
    key: str | None = None
    """Its key in a corrections file. A word in a font that is not embedded has none."""


@fork_guarded
class Page:
    def __init__(
        self,
        analysis: Analysis,
        page: PageText,
        fonts: list[Font],
        structure: DocumentStructure,
    ) -> None:
        self._analysis, self._page, self._fonts, self._structure = analysis, page, fonts, structure
        self.number: int = page.marks.number
        """Its place in the file, from 1."""

    def __repr__(self) -> str:
        return f"<Page {self.number}>"

    @cached_property
    def text(self) -> str:
        """In reading order, with a newline after each line."""
        return self._layer().plain()

    def extract_text(
        self,
        *,
        layout: bool = False,
        dehyphenate: bool = False,
        paragraphs: bool = False,
        markdown: bool = False,
    ) -> str:
        """The text of this page alone. The options are those of `Document.extract_text`."""
        if wants_prose(layout, paragraphs, markdown):
            from detofu._export.prose import page_prose  # plain text starts sooner without it

            return page_prose(self._structure.blocks, self.number, markdown)
        page = self._layer()
        return page.aligned(dehyphenate) if layout else page.plain(dehyphenate)

    @cached_property
    def blocks(self) -> list[Block]:
        """Its body in reading order, and then its furigana, running heads and watermarks."""
        return self._structure.blocks.blocks(self.number)

    @cached_property
    def chars(self) -> list[Char]:
        """In reading order. Spaces and newlines that only stand for gaps are not among them."""
        page = self._layer()
        glyphs = list(map(cache(self._glyph), page.glyphs.tolist()))
        columns = (
            page.plain_texts.tolist(),
            map(tuple, page.boxes.tolist()),
            [glyph.font.name for glyph in glyphs],
            [glyph.code for glyph in glyphs],
            _rounded(page.clusters.confidences),
            glyphs,
            page.struck.tolist(),
        )
        return list(map(Char, *columns))

    @cached_property
    def tables(self) -> list[Table]:
        """From the top down, each with only the rows that stand on this page."""
        return [found.table for found in self._structure.tables(self.number)]

    @cached_property
    def words(self) -> list[Word]:
        """In reading order."""
        page = self._layer()
        words = page.plain_words
        boxes = map(tuple, words.boxes.tolist())
        keys = word_keys(page, self._analysis.shapes)
        return list(map(Word, words.texts, boxes, _rounded(words.confidences), keys))

    @cached_property
    def confidence(self) -> float:
        """The share of its characters that are likely to be right. It is 0 where OCR is needed."""
        page = self._layer()
        if page.marks.damaged or self.number in pages_in_need(self._analysis.notices):
            return 0.0
        confidences = page.clusters.confidences
        return round(float(np.mean(confidences)), 4) if len(confidences) else 1.0

    @property
    def fonts(self) -> Mapping[str, Font]:
        """The fonts that it shows, by their names in its resources or else in its forms'."""
        return {name: self._fonts[index] for name, index in self._page.marks.fonts.items()}

    @property
    def raw_content(self) -> bytes:
        """Its content streams, decoded and joined."""
        page = self._analysis.pdf.pages[self.number - 1].obj
        return b"\n".join(map(objects.data, objects.contents(page)))

    @property
    def annotated_content(self) -> str:
        """An operator to a line, with the true text beside each string. Forms are indented."""
        analysis = self._analysis
        page = analysis.pdf.pages[self.number - 1].obj
        return listing.annotated(page, analysis.parsed, StringSpeller(self._page).spell)

    def _glyph(self, number: int) -> Glyph:
        use = self._analysis.parsed.glyphs[number]
        return self._fonts[use.font].glyphs[int.from_bytes(use.code)]

    def _layer(self) -> PageText:
        """A copy of the text layer, so that a long document does not keep what that computes."""
        return copy(self._page)


def _rounded(confidences: Floats) -> list[float]:
    """To four places. A page has few distinct ones, and `round` is slow."""
    distinct, which = np.unique(confidences, return_inverse=True)
    return np.array([round(each, 4) for each in distinct.tolist()])[which].tolist()
