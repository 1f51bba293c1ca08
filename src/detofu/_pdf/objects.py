"""Read PDF objects that may be missing or of the wrong type, as they often are."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream, String

from detofu._pdf.streams import decoded

EVERYWHERE = (-1e9, -1e9, 1e9, 1e9)  # a box without bounds

_LANGUAGE_ESCAPE = re.compile("\x1b[^\x1b]{1,5}\x1b")


# A name is too short for a statistical guess at its encoding. But nearly every East Asian font
# name contains a word for a typeface, which appears only in the right encoding.
_TYPEFACE_WORDS = {
    "cp932": "明朝|ゴシック|ｺﾞｼｯｸ|書体|教科書|メイリオ|ヒラギノ",
    "gbk": "[体宋黑楷圆]|隶书|等线|方正|华文",
    "cp950": "[體宋黑楷圓]|隸書|華康|文鼎",
    "cp949": "체|고딕|명조|바탕|돋움|굴림|궁서",
}
# Without such a word, these encodings are tried, and must give two East Asian characters.
_COMMONEST = ("gb2312", "shift_jis")
_EAST_ASIAN = re.compile("[\u3040-\u30ff\u4e00-\u9fff]{2}")


def child(parent: pikepdf.Object, key: Name) -> pikepdf.Object:
    """The dictionary under a key, or an empty one."""
    value = parent.get(key)
    return value if isinstance(value, Dictionary) else Dictionary()


def items(array: object) -> list[pikepdf.Object]:
    # Indexing is faster than iterating, which ends with a C++ exception.
    return [array[at] for at in range(len(array))] if isinstance(array, Array) else []


def descendants(root: pikepdf.Object, key: Name) -> list[pikepdf.Object]:
    """The root and all nodes below it, each only once."""
    nodes, seen = [root], {root.objgen}
    for node in nodes:
        kids = node.get(key)
        for kid in (kids, *items(kids)):
            if isinstance(kid, Dictionary) and not (kid.is_indirect and kid.objgen in seen):
                seen.add(kid.objgen)
                nodes.append(kid)
    return nodes


def numbers(array: object, count: int) -> list[float] | None:
    found = [float(item) for item in items(array) if isinstance(item, int | float | Decimal)]
    return found if len(found) == count else None


def number(value: object) -> float | None:
    return float(value) if isinstance(value, int | float | Decimal) else None


def rectangle(array: object) -> pikepdf.Rectangle | None:
    """A rectangle with its corners in order. One without area counts as missing."""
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


def matrix(form: pikepdf.Object) -> pikepdf.Matrix:
    """A form XObject's matrix, which is the identity by default."""
    return pikepdf.Matrix(*numbers(form.get(Name.Matrix), 6) or ())


def data(stream: object) -> bytes:
    """A stream's decoded bytes. They are empty if it is damaged or is not a stream."""
    return (decoded(stream) or b"") if isinstance(stream, Stream) else b""


def contents(page: pikepdf.Object) -> list[pikepdf.Object]:
    streams = page.get(Name.Contents)
    return [part for part in (streams, *items(streams)) if isinstance(part, Stream)]


def resource(
    resources: tuple[pikepdf.Object, ...], kind: Name, name: Name | None
) -> pikepdf.Object | None:
    """Look up a name in a stream's own resources, and then in those of its callers."""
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


def legible(name: bytes) -> str:
    """Decode a name. The standard asks for UTF-8, but East Asian fonts often use a code page.

    Bytes that fit no encoding are written as escapes.
    """
    if (text := _decoded_name(name, "utf-8")) or not name:
        return text
    for encoding, words in _TYPEFACE_WORDS.items():
        if re.search(words, text := _decoded_name(name, encoding)):
            return text
    for encoding in _COMMONEST:
        if _EAST_ASIAN.search(text := _decoded_name(name, encoding)):
            return text
    return name.decode("utf-8", "backslashreplace")


def _decoded_name(name: bytes, encoding: str) -> str:
    try:
        return name.decode(encoding)
    except UnicodeDecodeError:
        return ""


class Objects(Mapping[int, Any]):
    """A PDF's indirect objects by number. pikepdf's own list is not indexed by number."""

    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf = pdf
        self._generations = dict(sorted(pdf.get_xref_table()))

    def __repr__(self) -> str:
        return f"<{len(self)} objects, by number>"

    def __getitem__(self, number: int) -> Any:
        return self._pdf.get_object(number, self._generations[number])

    def __iter__(self) -> Iterator[int]:
        return iter(self._generations)

    def __len__(self) -> int:
        return len(self._generations)
