"""Read PDF objects that may be missing or of the wrong type, as they often are."""

import re
from decimal import Decimal

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream, String

from detofu._pdf.names import legible
from detofu._pdf.streams import decoded

EVERYWHERE = (-1e9, -1e9, 1e9, 1e9)  # a box without bounds

_LANGUAGE_ESCAPE = re.compile("\x1b[^\x1b]{1,5}\x1b")


def child(parent: pikepdf.Object, key: Name) -> pikepdf.Object:
    value = parent.get(key)
    return value if isinstance(value, Dictionary) else Dictionary()


def items(array: object) -> list[pikepdf.Object]:
    # An iterator would end with a C++ exception, which costs more than a short array does.
    return [array[at] for at in range(len(array))] if isinstance(array, Array) else []


def numbers(array: object, count: int) -> list[float] | None:
    found = [float(item) for item in items(array) if isinstance(item, int | float | Decimal)]
    return found if len(found) == count else None


def number(value: object) -> float | None:
    return float(value) if isinstance(value, int | float | Decimal) else None


def rectangle(array: object) -> pikepdf.Rectangle | None:
    """With its corners in order. One without an area is a placeholder, and counts as missing."""
    corners = numbers(array, 4)
    if not corners or corners[0] == corners[2] or corners[1] == corners[3]:
        return None
    return pikepdf.Matrix().transform(pikepdf.Rectangle(*corners))


def page_box(page: pikepdf.Object) -> tuple[float, ...]:
    """The region that a viewer shows: the crop box within the media box (ISO 32000-1, 14.11.2)."""
    crop, box = rectangle(page.get(Name.CropBox)), rectangle(page.get(Name.MediaBox))
    if box is None:
        box = crop
    elif crop is not None and (overlap := crop & box).width > 0 and overlap.height > 0:
        box = overlap
    return EVERYWHERE if box is None else (box.llx, box.lly, box.urx, box.ury)


def data(stream: object) -> bytes:
    """A stream's decoded bytes, or none if it is not a stream or cannot be decoded."""
    return (decoded(stream) or b"") if isinstance(stream, Stream) else b""


def contents(page: pikepdf.Object) -> list[pikepdf.Object]:
    streams = page.get(Name.Contents)
    return [part for part in (streams, *items(streams)) if isinstance(part, Stream)]


def resource(
    resources: tuple[pikepdf.Object, ...], kind: Name, name: Name | None
) -> pikepdf.Object | None:
    """Look in a stream's own resources, and then in those of its callers."""
    tables = (child(each, kind) for each in resources)
    return None if name is None else next((table[name] for table in tables if name in table), None)


def differences(font: pikepdf.Object) -> dict[bytes, Name]:
    """The glyph names that a simple font's encoding gives to codes (ISO 32000-1, 9.6.6.1)."""
    names, code = {}, 0
    for item in items(child(font, Name.Encoding).get(Name.Differences)):
        if isinstance(item, int):
            code = item
        elif isinstance(item, Name) and 0 <= code < 256:
            names[bytes([code])] = item
            code += 1
    return names


def name_text(name: object) -> str:
    return legible(bytes(name)[1:]) if isinstance(name, Name) else ""


def string_text(string: object) -> str:
    """A text string (ISO 32000-1, 7.9.2.2), with plain line ends and no language escapes."""
    try:
        text = str(string) if isinstance(string, String) else ""
    except UnicodeDecodeError:
        text = bytes(string).decode("utf-8-sig", "replace")  # type: ignore[call-overload]
    text = _LANGUAGE_ESCAPE.sub("", text)
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\0")
