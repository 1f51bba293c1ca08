"""Values that hold live PDF objects, and so are valid only while their PDF is open."""

import re
from dataclasses import dataclass

import pikepdf

from detofu._pdf.font_copy import FontCopy
from detofu._values import FontInfo, GlyphUse, Ints, Notice, PageMarks

Resources = tuple[pikepdf.Object, ...]  # a stream's resources, then those of its callers
ObjectNumber = tuple[int, int]  # object number and generation
OUTLINES_RESOURCE = "Outlines"  # begins the name of each font that a repair lays over outlines


@dataclass(frozen=True)
class FontUse:
    """A font that the pages use, with the PDF objects needed to draw it and to repair it."""

    info: FontInfo
    glyphs: Ints  # the glyph number of each code that is shown
    pages: list[int]
    dictionary: pikepdf.Object
    descriptor: pikepdf.Object
    program: pikepdf.Object | None
    splitter: re.Pattern[bytes]  # splits a string into codes
    drawable_copy: FontCopy  # a font that draws the same glyphs upright
    drawable_codes: list[bytes]  # the code of each glyph in that copy
    em: float  # in text space units
    mirrored: bool
    existing_map: dict[bytes, str]
    lift: float = 0  # how far the copy raises its glyphs to fit them into their images, in ems


@dataclass(frozen=True)
class ParsedDocument:
    fonts: list[FontUse]
    glyphs: list[GlyphUse]
    pages: list[PageMarks]
    hidden: list[PageMarks]  # the text that no viewer shows, for pages that have any
    notices: tuple[Notice, ...] = ()
    discarded: tuple[PageMarks, ...] = ()  # the old OCR layers of pages that were read again
