"""What passes between the stages with live PDF objects in it. It lives as long as its PDF."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import pikepdf

from detofu._values import FontInfo, GlyphUse, Ints, Notice, PageMarks

Resources = tuple[pikepdf.Object, ...]  # a stream's own, and then its callers'
ObjectNumber = tuple[int, int]  # with its generation


class ShownCodes(NamedTuple):
    """What a `FontFinder` has met, in a form that can pass between processes."""

    numbers: dict[ObjectNumber, dict[bytes, int]]  # of each font's codes
    may_pose: bool  # some font's codes may be longer than it says


class ShownFont(Protocol):
    """What reading a page's content needs of a font."""

    @property
    def number(self) -> ObjectNumber: ...

    @property
    def vertical(self) -> bool: ...

    @property
    def glyphs_of(self) -> Mapping[bytes, list[int]]:
        """The glyph numbers of any string, as the content writes it."""


class FontFinder(Protocol):
    def find(self, dictionary: pikepdf.Object | None, resources: Resources = ()) -> ShownFont:
        """What is not a font gives the font that viewers fall back on."""

    def reconsider(self) -> bool:
        """Do the strings so far show that some font's codes are longer? Then all begins again."""

    def stand_in(self) -> int:
        """The glyph number of a mark that holds a drawing's place in the text."""

    def shown_codes(self) -> ShownCodes: ...

    def adopt(self, met: ShownCodes) -> Ints | None:
        """Take on what another met on later pages, and give our number for each of its glyphs.

        None if those pages must be read again here.
        """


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
