"""A file's objects as it was given, as text."""

from collections.abc import Iterator, Mapping
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream

from detofu._io.messages import counted
from detofu._pdf import objects

_LONGEST_LISTING = 20_000  # bytes of a stream
_LONGEST_SUMMARY = 100  # characters of an object's line
_DEEPEST = 16  # levels below which references are not followed
_TELLING_KEYS = ("/Type", "/Subtype", "/S", "/BaseFont", "/FontName")
# These lead up, sideways or into the pages, and so to most of the file.
_OUTWARD_KEYS = {"/Parent", "/P", "/Pg", "/Prev", "/Next", "/Last", "/ParentTree"}
_OUTWARD_TYPES = (Name.Catalog, Name.Pages, Name.Page, Name.StructElem)


def index(table: Mapping[int, Any]) -> Iterator[str]:
    """A line for each object."""
    digits = len(str(max(table, default=0)))
    for number, value in table.items():
        summary = _summary(value)
        if len(summary) > _LONGEST_SUMMARY:
            summary = f"{summary[:_LONGEST_SUMMARY]}…"
        yield f"{number:>{digits}}  {summary}"


def _summary(value: object) -> str:
    if not isinstance(value, Stream | Dictionary):
        return _spelt(value, resolved=True)
    entries = _entries(value)
    telling = [_spelt(entries[key]) for key in _TELLING_KEYS if key in entries]
    others = [_key(key) for key in entries if key not in _TELLING_KEYS]
    kind = _stream_size(value) if isinstance(value, Stream) else "dictionary"
    return " ".join([kind, *telling, f"({' '.join(others)})" if others else ""]).rstrip()


def whole(value: object) -> Iterator[str]:
    """With the dictionaries that it holds or refers to, and with a stream's data."""
    yield from tree(value) if _is_nested(value) else [_spelt(value, resolved=True)]
    if isinstance(value, Stream):
        yield from _data(value)


def tree(value: Any) -> Iterator[str]:
    return _branches(value, 1, {value.objgen})


def _branches(holder: Any, depth: int, seen: set[tuple[int, int]]) -> Iterator[str]:
    """An object that is referred to twice is opened where it first stands."""
    if isinstance(holder, Array):
        members = [(f"[{place}]", value) for place, value in enumerate(holder)]
    else:
        members = [(_key(key), value) for key, value in _entries(holder).items()]
    for label, value in members:
        line = "  " * depth + label
        if not isinstance(value, Array | Dictionary | Stream):
            yield f"{line} {_spelt(value, resolved=True)}"
            continue
        if value.is_indirect:
            line += f" {_spelt(value)}"
            if value.objgen in seen or depth > _DEEPEST or _leads_outward(label, value):
                yield line
                continue
            seen.add(value.objgen)
        if _is_nested(value):
            yield f"{line}, a {_stream_size(value)}" if isinstance(value, Stream) else line
            yield from _branches(value, depth + 1, seen)
        else:
            yield f"{line} {_spelt(value, resolved=True)}"


def _is_nested(value: object) -> bool:
    """Does it need more than a line?"""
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


def raw(value: object) -> bytes:
    if isinstance(value, Stream):
        return objects.data(value)
    return f"{_spelt(value, resolved=True)}\n".encode()


def _entries(holder: pikepdf.Object) -> dict[str, Any]:
    return dict((holder.stream_dict if isinstance(holder, Stream) else holder).items())


def _stream_size(stream: Stream) -> str:
    length = stream.get(Name.Length)
    return f"stream of {counted(length, 'byte')}" if isinstance(length, int) else "stream"


def _key(key: str) -> str:
    """A name need not be UTF-8."""
    return key.encode(errors="surrogateescape").decode(errors="backslashreplace")


def _spelt(value: object, resolved: bool = False) -> str:
    if isinstance(value, pikepdf.Object):
        return _ascii(value.unparse(resolved=resolved))
    return _ascii(Array([value]).unparse()[2:-2])  # a number, a boolean or null


def _ascii(data: bytes) -> str:
    return data.decode("ascii", "backslashreplace").expandtabs()
