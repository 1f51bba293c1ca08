"""The listings of `detofu inspect`: the pages, fonts and objects of a file as it was given."""

from collections.abc import Container, Iterator, Mapping
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream

from detofu._decide.decided_fonts import DecidedFont
from detofu._io.messages import counted, some
from detofu._pdf import objects
from detofu._pipeline import Analysis
from detofu.errors import UsageError

_LONGEST_LISTING = 20_000  # bytes of a stream
_LONGEST_SUMMARY = 100  # characters of an object's line
_DEEPEST = 16  # levels below which references are not followed
_IDENTIFYING_KEYS = ("/Type", "/Subtype", "/S", "/BaseFont", "/FontName")
# References under these keys, or to these types, lead to most of the file, and are not followed.
_OUTWARD_KEYS = {"/Parent", "/P", "/Pg", "/Prev", "/Next", "/Last", "/ParentTree"}
_OUTWARD_TYPES = (Name.Catalog, Name.Pages, Name.Page, Name.StructElem)


def chosen_fonts(file: str, analysis: Analysis, wanted: str | None) -> dict[int, DecidedFont]:
    """The fonts that `--font` selects, by their numbers from 1.

    An exact name or resource name is preferred to a part of a name.
    """
    fonts = dict(enumerate(analysis.fonts, 1))
    if wanted is None:
        return fonts
    resources = {page.marks.fonts.get(wanted.removeprefix("/")) for page in analysis.pages}
    exact = {n: font for n, font in fonts.items() if font.name == wanted or font.index in resources}
    if found := exact or {n: f for n, f in fonts.items() if wanted.lower() in f.name.lower()}:
        return found
    names = some([font.name for font in analysis.fonts]) or "none"
    raise UsageError(f"{file}: no font is called {wanted!r}; it has {names}")


def overview(analysis: Analysis, table: Mapping[int, Any]) -> Iterator[str]:
    """Each page with its fonts. `table` holds the file's objects by number."""
    yield f"{counted(len(analysis.pages), 'page')}, {counted(len(table), 'object')}"
    for index in range(len(analysis.pages)):
        yield from page_fonts(analysis, index, table)
    yield "Look closer with --page N, --font NAME, --objects or --object N."


def page_fonts(analysis: Analysis, index: int, table: Container[int]) -> Iterator[str]:
    marks = analysis.pages[index].marks
    yield f"page {marks.number} (object {analysis.pdf.pages[marks.number - 1].objgen[0]})"
    for name, font in marks.fonts.items():
        yield f"  /{name}: {_font_summary(analysis.fonts[font], table)}"


def _font_summary(font: DecidedFont, table: Container[int]) -> str:
    number = font.use.dictionary.objgen[0]
    place = f" (object {number})" if number in table else ""
    return f"{font.name}{place}, {font.kind}, {font.encoding}, {font.status}"


def font_details(font: DecidedFont, table: Container[int]) -> Iterator[str]:
    yield _font_summary(font, table)
    yield "dictionary:"
    yield from _tree(font.use.dictionary)
    yield f"program: {'none' if font.program is None else counted(len(font.program), 'byte')}"
    yield "glyphs:"
    for glyph in font.glyphs.values():
        given = "" if glyph.given in (None, glyph.text) else f", given as {glyph.given!r}"
        yield f"  {glyph.code:#06x} {glyph.text!r} {glyph.confidence:.2f} {glyph.reason}{given}"


def object_index(table: Mapping[int, Any]) -> Iterator[str]:
    """One line for each of the file's objects."""
    digits = len(str(max(table, default=0)))
    for number, value in table.items():
        summary = _object_summary(value)
        if len(summary) > _LONGEST_SUMMARY:
            summary = f"{summary[:_LONGEST_SUMMARY]}…"
        yield f"{number:>{digits}}  {summary}"


def _object_summary(value: object) -> str:
    if not isinstance(value, Stream | Dictionary):
        return _unparsed(value, resolved=True)
    entries = _entries(value)
    identity = [_unparsed(entries[key]) for key in _IDENTIFYING_KEYS if key in entries]
    others = [_key(key) for key in entries if key not in _IDENTIFYING_KEYS]
    kind = _stream_size(value) if isinstance(value, Stream) else "dictionary"
    return " ".join([kind, *identity, f"({' '.join(others)})" if others else ""]).rstrip()


def object_details(value: object) -> Iterator[str]:
    """An object with the dictionaries that it holds or refers to, and with a stream's data."""
    yield from _tree(value) if _is_nested(value) else [_unparsed(value, resolved=True)]
    if isinstance(value, Stream):
        yield from _data(value)


def _tree(value: Any) -> Iterator[str]:
    return _branches(value, 1, {value.objgen})


def _branches(holder: Any, depth: int, seen: set[tuple[int, int]]) -> Iterator[str]:
    """The members of an array or a dictionary, indented. No object is expanded twice."""
    if isinstance(holder, Array):
        members = [(f"[{place}]", value) for place, value in enumerate(holder)]
    else:
        members = [(_key(key), value) for key, value in _entries(holder).items()]
    for label, value in members:
        line = "  " * depth + label
        if not isinstance(value, Array | Dictionary | Stream):
            yield f"{line} {_unparsed(value, resolved=True)}"
            continue
        if value.is_indirect:
            line += f" {_unparsed(value)}"
            if value.objgen in seen or depth > _DEEPEST or _leads_outward(label, value):
                yield line
                continue
            seen.add(value.objgen)
        if _is_nested(value):
            yield f"{line}, a {_stream_size(value)}" if isinstance(value, Stream) else line
            yield from _branches(value, depth + 1, seen)
        else:
            yield f"{line} {_unparsed(value, resolved=True)}"


def _is_nested(value: object) -> bool:
    """Does this value need more than one line of a listing?"""
    if isinstance(value, Array):
        return any(_is_nested_member(member) for member in value)
    return isinstance(value, Stream) or (isinstance(value, Dictionary) and bool(len(value)))


def _is_nested_member(member: object) -> bool:
    if isinstance(member, Array):
        return member.is_indirect or _is_nested(member)
    return _is_nested(member) and not _leads_outward("", member)


def _leads_outward(label: str, value: object) -> bool:
    if label in _OUTWARD_KEYS:
        return True
    return isinstance(value, Dictionary) and value.get(Name.Type) in _OUTWARD_TYPES


def _data(stream: Stream) -> Iterator[str]:
    data = objects.data(stream)
    shown = data[:_LONGEST_LISTING]
    yield f"stream of {counted(len(data), 'byte')}, decoded; --raw prints them as they are"
    is_text = sum(byte < 9 or byte > 126 for byte in shown) < len(shown) / 10
    if is_text:
        yield from map(_ascii, shown.splitlines())
        if shown != data:
            yield "…"


def object_bytes(value: object) -> bytes:
    if isinstance(value, Stream):
        return objects.data(value)
    return f"{_unparsed(value, resolved=True)}\n".encode()


def _entries(holder: pikepdf.Object) -> dict[str, Any]:
    return dict((holder.stream_dict if isinstance(holder, Stream) else holder).items())


def _stream_size(stream: Stream) -> str:
    length = stream.get(Name.Length)
    return f"stream of {counted(length, 'byte')}" if isinstance(length, int) else "stream"


def _key(key: str) -> str:
    """Escape the bytes of a PDF name that are not UTF-8 (ISO 32000-1, 7.3.5)."""
    return key.encode(errors="surrogateescape").decode(errors="backslashreplace")


def _unparsed(value: object, resolved: bool = False) -> str:
    if isinstance(value, pikepdf.Object):
        return _ascii(value.unparse(resolved=resolved))
    return _ascii(Array([value]).unparse()[2:-2])  # a number, a boolean or null


def _ascii(data: bytes) -> str:
    return data.decode("ascii", "backslashreplace").expandtabs()
