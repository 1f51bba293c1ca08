"""Copy a font out of a PDF, as objects that can be written straight into a scratch PDF.

PDFium is asked about each font two or three times, and each time needs a file. Joining bytes costs
a tenth of what it does to copy the font into a new pikepdf document and save that.
"""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pikepdf
from pikepdf import Array, Stream

from detofu._pdf.streams import decoded
from detofu.settings import MEGABYTE

_MOST_DECODED = 64 * MEGABYTE  # held for one document
# These patterns rely on the regular spacing of what qpdf writes.
_REFERENCE = re.compile(rb" (\d{1,9}) (\d{1,5}) R(?= )")
_PAGE = re.compile(rb"/Type /Pages? ")
_DECODED_KEYS = (b"/FontFile", b"/FontFile2", b"/FontFile3", b"/CIDToGIDMap")


class WrittenObject(NamedTuple):
    """An object in the syntax of a file (ISO 32000-1, 7.3)."""

    head: bytes  # for a stream, its dictionary
    data: bytes | None = None

    @classmethod
    def stream(cls, data: bytes, dictionary: bytes = b"<< >>") -> "WrittenObject":
        return cls(_with_entry(dictionary, b"Length", b"%d" % len(data)), data)


@dataclass(frozen=True)
class FontCopy:
    """A font dictionary and all that it refers to. They are numbered from 1, in this order."""

    objects: tuple[WrittenObject, ...] = ()

    @cached_property
    def digest(self) -> bytes:
        digest = hashlib.sha256()
        for head, data in self.objects:
            digest.update(head + b"\n")
            digest.update(data or b"")
        return digest.digest()

    def with_map(self, to_unicode: bytes) -> "FontCopy":
        font, *others = self.objects
        head = _with_entry(font.head, b"ToUnicode", b"%d 0 R" % (len(self.objects) + 1))
        return FontCopy((WrittenObject(head), *others, WrittenObject.stream(to_unicode)))


_Use = tuple[tuple[int, int], bool]  # an object, and whether it is referred to as a font program


class FontCopier:
    """Copies the fonts of one PDF. What several of them share is read and held only once.

    Font programs are decompressed, or PDFium would do that for each query. So a program over the
    size limit is refused here, before PDFium, which has no limit, sees it.
    """

    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self.pdf, self._room = pdf, _MOST_DECODED
        self._written: dict[_Use, WrittenObject] = {}
        self._decoded: dict[tuple[int, int], bytes] = {}

    def copy(self, font: pikepdf.Object) -> FontCopy:
        found = [WrittenObject(font.unparse(resolved=True))]
        numbers: dict[_Use, int] = {}

        def renumbered(reference: re.Match[bytes]) -> bytes:
            old = int(reference[1]), int(reference[2])
            use = old, reference.string.endswith(_DECODED_KEYS, 0, reference.start())
            if use not in numbers:
                if use not in self._written:
                    self._written[use] = self._write(self.pdf.get_object(old), decode=use[1])
                found.append(self._written[use])
                numbers[use] = len(found)
            return b" %d 0 R" % numbers[use]

        for at, (head, data) in enumerate(found):  # the list grows meanwhile
            if b" R " in head:
                found[at] = WrittenObject(_REFERENCE.sub(renumbered, head), data)
        return FontCopy(tuple(found))

    def data(self, stream: Stream | None) -> bytes:
        """A font program's decoded bytes. They are empty if it is damaged."""
        if stream is None:
            return b""
        if (data := self._decoded.get(stream.objgen)) is None:
            data = decoded(stream) or b""
            if 0 < len(data) <= self._room:
                self._room -= len(data)
                self._decoded[stream.objgen] = data
        return data

    def _write(self, item: object, decode: bool) -> WrittenObject:
        if not isinstance(item, pikepdf.Object):  # pikepdf gives a number as one of Python's
            return WrittenObject(Array([item]).unparse()[1:-1])
        if not isinstance(item, Stream):
            head = item.unparse(resolved=True)
            return WrittenObject(b"null" if _PAGE.search(head) else head)  # it leads to all pages
        head = item.stream_dict.unparse(resolved=True)
        if decode and self.data(item) and item.objgen in self._decoded:
            return WrittenObject.stream(self.data(item), _without_entry(head, b"Filter"))
        try:
            return WrittenObject.stream(item.read_raw_bytes(), head)
        except pikepdf.PikepdfError:
            return WrittenObject.stream(b"", head)


def _with_entry(dictionary: bytes, key: bytes, value: bytes) -> bytes:
    return b"%b /%b %b >>" % (_without_entry(dictionary, key)[:-2], key, value)


def _without_entry(dictionary: bytes, key: bytes) -> bytes:
    """Renaming the key is as good as removing it, and needs no parser for its value."""
    return dictionary.replace(b"/%b " % key, b"/Old%b " % key)
