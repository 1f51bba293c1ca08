"""Read CMaps: how strings split into codes, and what the codes select (ISO 32000-1, 9.7.5-6)."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice

from detofu._pdf.syntax import from_hex

ONE_BYTE = re.compile(rb".", re.S)
TWO_BYTES = re.compile(rb"..", re.S)

# The code lengths of Adobe's predefined CMaps, by their names. The rest take two bytes.
_PREDEFINED = {
    "UTF32": rb"....",
    "UTF16": rb"[\xd8-\xdb]...|..",
    "UTF8": rb"[\xf0-\xf7]...|[\xe0-\xef]..|[\xc0-\xdf].|.",
    "RKSJ": rb"[\x81-\x9f\xe0-\xfc].|.",
    "GBK2K": rb"[\x81-\xfe][0-9]..|[\x81-\xfe].|.",
    "CNS-EUC": rb"\x8e...|[\xa1-\xfe].|.",
    "EUC|GBK|B5|UHC|Johab": rb"[\x81-\xfe].|.",
    "Hankaku|Hiragana|Katakana|Roman|WP-Symbol": rb".",
}
_TOKEN = re.compile(rb"<([^<>]*)>|(\[[^\]]*\])|(\d+)")
_COUNTED_BLOCK = re.compile(rb"\b(\d{1,9})\s+beginbf(char|range)(.*?)(?:endbf|\Z)", re.S)
_HEX = re.compile(rb"<([^<>]*)>")
_COMMENT = re.compile(rb"%[^\r\n]*")
_PARENT = re.compile(rb"/([\w-]+)\s+usecmap")
_SURROGATES = range(0xD800, 0xE000)
_LONGEST_RANGE = 0xFFFF
_MOST_ENTRIES = 1 << 18


def predefined_splitter(name: str) -> re.Pattern[bytes]:
    patterns = (codes for family, codes in _PREDEFINED.items() if re.search(family, name))
    return re.compile(next(patterns, TWO_BYTES.pattern), re.S)


def parent(cmap: bytes) -> str | None:
    used = _PARENT.search(cmap)
    return used[1].decode() if used else None


def embedded_splitter(cmap: bytes) -> re.Pattern[bytes]:
    ranges = [
        b"".join(
            rb"[\x%02x-\x%02x]" % (min(ends), max(ends)) for ends in zip(low, high, strict=True)
        )
        for low, high in (map(from_hex, row) for row in _rows(cmap, b"codespacerange", 2))
        if len(low) == len(high) > 0
    ]
    if not ranges:
        return predefined_splitter(parent(cmap) or "")
    # Viewers take a code outside the ranges to be as long as the shortest inside them.
    shortest = min(pattern.count(b"[") for pattern in ranges)
    return re.compile(b"|".join([*ranges, b"." * shortest]), re.S)


def cids(cmap: bytes, codes: list[bytes]) -> list[int | None]:
    ranges = [*_rows(cmap, b"cidrange", 3), *((c, c, cid) for c, cid in _rows(cmap, b"cidchar", 2))]
    wanted, found = sorted(codes), {}
    for low, high, first in ranges:
        start, end = from_hex(low), from_hex(high)
        for code in wanted[bisect_left(wanted, start) : bisect_right(wanted, end)]:
            if len(code) == len(start) and first.isdigit():
                found[code] = int(first[:9]) + int.from_bytes(code) - int.from_bytes(start)
    return [found.get(code) for code in codes]


def to_unicode(cmap: bytes) -> dict[bytes, str]:
    """The entries of a ToUnicode map (9.10.3). Malformed ones are passed over, as viewers do."""
    texts: dict[bytes, str] = {}
    room = _MOST_ENTRIES
    for low, high, target in _rows(cmap, b"bfrange", 3):
        codes = list(islice(_codes(low, high), room))
        room -= len(codes)
        if target.startswith(b"["):
            texts.update(zip(codes, map(_text, _HEX.findall(target)), strict=False))
        elif first := _text(target):
            stem, last = first[:-1], ord(first[-1])
            run = (stem + chr(0xFFFD if p in _SURROGATES else p) for p in range(last, 0x110000))
            texts.update(zip(codes, run, strict=False))
    return texts | {from_hex(code): _text(text) for code, text in _rows(cmap, b"bfchar", 2)}


def is_malformed(cmap: bytes) -> bool:
    """PDFium balks if a block miscounts, or a range runs past its last byte or has long codes."""
    for count, kind, block in _COUNTED_BLOCK.findall(cmap):
        if len(_TOKEN.findall(block)) != int(count) * (2 if kind == b"char" else 3):
            return True
    ranges = ((from_hex(low), from_hex(high)) for low, high, _ in _rows(cmap, b"bfrange", 3))
    return any(low[:-1] != high[:-1] or len(low) > 2 for low, high in ranges)


def _text(digits: bytes) -> str:
    return from_hex(digits).rjust(2, b"\0").decode("utf-16-be", "replace") if digits else ""


def _codes(low: bytes, high: bytes) -> Iterator[bytes]:
    start, end = from_hex(low), from_hex(high)
    first, last = int.from_bytes(start), int.from_bytes(end)
    size = max(len(start), len(end))
    return (code.to_bytes(size) for code in range(first, min(last, first + _LONGEST_RANGE) + 1))


def _rows(cmap: bytes, section: bytes, width: int) -> Iterator[tuple[bytes, ...]]:
    for block in _COMMENT.sub(b"", cmap).split(b"begin" + section)[1:]:
        tokens = map(b"".join, _TOKEN.findall(block.partition(b"end" + section)[0]))
        yield from zip(*[tokens] * width, strict=False)
