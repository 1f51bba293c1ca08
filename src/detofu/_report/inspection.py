"""The pages and fonts of a file as it was given, as text."""

from collections.abc import Iterator

from detofu._decide.decided_fonts import DecidedFont
from detofu._io.messages import counted
from detofu._report.object_listing import tree
from detofu.api import Document, analysis_of
from detofu.results import Font, Page


def overview(document: Document) -> Iterator[str]:
    yield f"{counted(len(document.pages), 'page')}, {counted(len(document.objects), 'object')}"
    for page in document.pages:
        yield from _resources(document, page)
    yield "Look closer with --page N, --font NAME, --objects or --object N."


def _resources(document: Document, page: Page) -> Iterator[str]:
    number = analysis_of(document).pdf.pages[page.number - 1].objgen[0]
    yield f"page {page.number} (object {number})"
    for name, font in page.fonts.items():
        yield f"  /{name}: {_summary(document, font)}"


def _summary(document: Document, font: Font) -> str:
    number = font.dictionary.objgen[0]
    place = f" (object {number})" if number in document.objects else ""
    return f"{font.name}{place}, {font.kind}, {font.encoding}, {font.status}"


def of_page(document: Document, page: Page) -> Iterator[str]:
    yield from (f"% {line}" for line in _resources(document, page))
    yield from page.annotated_content.splitlines()


def of_font(document: Document, font: DecidedFont) -> Iterator[str]:
    yield _summary(document, document.fonts[font.index])
    yield "dictionary:"
    yield from tree(font.use.dictionary)
    yield f"program: {'none' if font.program is None else counted(len(font.program), 'byte')}"
    yield "glyphs:"
    for glyph in font.glyphs.values():
        given = "" if glyph.given in (None, glyph.text) else f", given as {glyph.given!r}"
        yield f"  {glyph.code:#06x} {glyph.text!r} {glyph.confidence:.2f} {glyph.reason}{given}"
