"""What passes between the stages with live PDF objects in it. It lives as long as its PDF."""

import re
from dataclasses import dataclass

import pikepdf

from detofu._values import FontInfo, GlyphUse, Ints, Notice, PageMarks

Resources = tuple[pikepdf.Object, ...]  # a stream's own, and then its callers'
ObjectNumber = tuple[int, int]  # with its generation


@dataclass(frozen=True)
class FontUse:
    """A font's facts, with the live objects that drawing and writing need."""

    info: FontInfo
    glyphs: Ints
    pages: list[int]
    dictionary: pikepdf.Object
    descriptor: pikepdf.Object
    program: pikepdf.Object | None
    splitter: re.Pattern[bytes]  # finds the codes in a string
    drawable_copy: pikepdf.Object  # draws the same glyphs upright, from `drawable_codes`
    drawable_codes: list[bytes]
    em: float  # in text space units
    mirrored: bool
    existing_map: dict[bytes, str]
    lift: float = 0  # ems by which the copy raises its glyphs, so that they fit into their pictures


@dataclass(frozen=True)
class ParsedDocument:
    fonts: list[FontUse]
    glyphs: list[GlyphUse]
    pages: list[PageMarks]
    hidden: list[PageMarks]  # what no viewer shows, of the pages that have any
    notices: tuple[Notice, ...] = ()
