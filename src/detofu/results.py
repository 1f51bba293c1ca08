"""What reading a PDF gives: its pages and their characters, its fonts and their glyphs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from detofu._layout import PageText
from detofu.values import FontStatus, Reason

DOUBTFUL = 0.9  # a glyph below this confidence is worth a look


@dataclass(frozen=True)
class Glyph:
    """One code of one font, and what it was read as."""

    code: int
    text: str
    confidence: float
    reason: Reason
    runners_up: tuple[tuple[str, float], ...]
    given: str | None
    """What the PDF says that it is, which is what other tools read."""
    count: int
    """How often it stands in the text."""


@dataclass(frozen=True, eq=False)
class Font:
    """A font that the pages show. Two fonts of one file may have the same name."""

    name: str
    status: FontStatus
    glyphs: Mapping[int, Glyph] = field(repr=False)
    """By code."""

    @property
    def uncertain(self) -> list[Glyph]:
        """The glyphs that are unread or doubtful, the least sure first."""
        doubtful = (glyph for glyph in self.glyphs.values() if glyph.count and is_doubtful(glyph))
        return sorted(doubtful, key=lambda glyph: glyph.confidence)


def is_doubtful(glyph: Glyph) -> bool:
    return glyph.confidence < DOUBTFUL


@dataclass(frozen=True, slots=True)
class Char:
    """One place where a page shows a glyph. The text of a ligature is several letters."""

    text: str
    box: tuple[float, float, float, float]
    """Left, bottom, right and top, in the page's default user space."""
    font: str
    code: int
    confidence: float


class Page:
    def __init__(self, page: PageText, glyphs: list[tuple[Font, Glyph]]) -> None:
        self._page, self._glyphs = page, glyphs

    def __repr__(self) -> str:
        return f"<Page {self.number}>"

    @property
    def number(self) -> int:
        """Its place in the file, from 1."""
        return self._page.marks.number

    @cached_property
    def text(self) -> str:
        """In reading order, with a newline after each line."""
        return self._page.plain()

    def extract_text(self, *, layout: bool = False, dehyphenate: bool = False) -> str:
        """`layout` keeps columns aligned; `dehyphenate` joins words split at a line's end."""
        return self._page.aligned(dehyphenate) if layout else self._page.plain(dehyphenate)

    @cached_property
    def chars(self) -> list[Char]:
        """In reading order. Spaces and newlines that only stand for gaps are not among them."""
        page = self._page
        shown = (self._glyphs[number] for number in page.marks.glyphs[page.flow.order].tolist())
        return [
            Char(text, box, font.name, glyph.code, glyph.confidence if text == glyph.text else 1)
            for text, box, (font, glyph) in zip(page.pieces, page.boxes(), shown, strict=True)
            if text
        ]
