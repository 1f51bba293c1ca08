"""The parts of a file as it was given, as text."""

from collections.abc import Iterator

import pikepdf
from pikepdf import Dictionary, Stream

from detofu._io.messages import counted
from detofu._pdf import objects
from detofu._read_fonts import ReadFont
from detofu.api import Document, reading_of
from detofu.results import Font, Page

_LONGEST_LISTING = 20_000  # bytes of a stream


def overview(document: Document) -> Iterator[str]:
    yield f"{counted(len(document.pages), 'page')}, {counted(len(document.objects), 'object')}"
    for page in document.pages:
        yield from _resources(document, page)
    yield "Look closer with --page N, --font NAME or --object N."


def _resources(document: Document, page: Page) -> Iterator[str]:
    yield f"page {page.number} (object {reading_of(document).pdf.pages[page.number - 1].objgen[0]})"
    for name, font in page.fonts.items():
        yield f"  /{name}: {_summary(document, font)}"


def _summary(document: Document, font: Font) -> str:
    number = font.dictionary.objgen[0]
    place = f" (object {number})" if number in document.objects else ""
    return f"{font.name}{place}, {font.kind}, {font.encoding}, {font.status}"


def of_page(document: Document, page: Page) -> Iterator[str]:
    yield from (f"% {line}" for line in _resources(document, page))
    yield from page.annotated_content.splitlines()


def of_font(document: Document, font: ReadFont) -> Iterator[str]:
    yield _summary(document, document.fonts[font.index])
    for title, dictionary in (
        ("dictionary", font.use.dictionary),
        ("descriptor", font.use.descriptor),
    ):
        yield f"{title}:"
        yield from _entries(dictionary)
    yield f"program: {'none' if font.program is None else counted(len(font.program), 'byte')}"
    yield "glyphs:"
    for glyph in font.glyphs.values():
        given = "" if glyph.given in (None, glyph.text) else f", given as {glyph.given!r}"
        yield f"  {glyph.code:#06x} {glyph.text!r} {glyph.confidence:.2f} {glyph.reason}{given}"


def of_object(value: object) -> Iterator[str]:
    if isinstance(value, Stream):
        yield from _entries(value.stream_dict)
        data = objects.data(value)
        shown = data[:_LONGEST_LISTING]
        is_text = sum(byte < 9 or byte > 126 for byte in shown) < len(shown) / 10
        yield f"stream of {counted(len(data), 'byte')}, decoded; --raw prints them as they are"
        if is_text:
            yield from map(_ascii, shown.splitlines())
            if shown != data:
                yield "…"
    elif isinstance(value, Dictionary):
        yield from _entries(value)
    else:
        yield _spelt(value, resolved=True)


def raw(value: object) -> bytes:
    return (
        objects.data(value) if isinstance(value, Stream) else _spelt(value, True).encode() + b"\n"
    )


def _entries(dictionary: pikepdf.Object) -> Iterator[str]:
    for key, value in dictionary.items():
        yield f"  {key} {_spelt(value)}"


def _spelt(value: object, resolved: bool = False) -> str:
    if isinstance(value, pikepdf.Object):
        return _ascii(value.unparse(resolved=resolved))
    return _ascii(pikepdf.Array([value]).unparse()[2:-2])  # a number, a boolean or null


def _ascii(data: bytes) -> str:
    return data.decode("ascii", "backslashreplace").expandtabs()
