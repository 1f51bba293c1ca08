"""Read PDF objects that may be missing or of the wrong type, as they often are."""

from decimal import Decimal

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream, String


def child(parent: pikepdf.Object, key: pikepdf.Object) -> pikepdf.Object:
    value = parent.get(key)
    return value if isinstance(value, Dictionary) else Dictionary()


def items(array: object) -> list[pikepdf.Object]:
    return list(array) if isinstance(array, Array) else []


def numbers(array: object, count: int) -> list[float] | None:
    found = [float(item) for item in items(array) if isinstance(item, int | float | Decimal)]
    return found if len(found) == count else None


def data(stream: object) -> bytes:
    """A stream's decoded bytes, or none if it is not a stream or cannot be decoded."""
    try:
        return stream.read_bytes() if isinstance(stream, Stream) else b""
    except pikepdf.PdfError:
        return b""


def name_text(name: object) -> str:
    """Names are bytes: those of CJK fonts are often in GBK or Shift JIS."""
    return bytes(name)[1:].decode("utf-8", "backslashreplace") if isinstance(name, Name) else ""


def string_text(string: object) -> str:
    """A text string (ISO 32000-1, 7.9.2.2), with plain line ends."""
    try:
        text = str(string) if isinstance(string, String) else ""
    except UnicodeDecodeError:
        text = bytes(string).decode("utf-8-sig", "replace")  # type: ignore[call-overload]
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\0")
