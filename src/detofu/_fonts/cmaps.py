"""Read CMaps: how strings split into codes, and what each code selects (ISO 32000-1, 9.7.5-6)."""

import re
from bisect import bisect_left, bisect_right
from codecs import utf_16_be_decode  # several times as quick as `bytes.decode`
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from detofu._pdf.syntax import from_hex
from detofu._pdf.to_unicode import own_texts

ONE_BYTE = re.compile(rb".", re.S)
TWO_BYTES = re.compile(rb"..", re.S)

# Patterns for the codes of Adobe's predefined CMaps, by name. All others have two-byte codes.
_PREDEFINED = {
    "UTF32": rb"....",
    "UTF16": rb"[\xd8-\xdb]...|..",
    "UTF8": rb"[\xf0-\xf7]...|[\xe0-\xef]..|[\xc0-\xdf].|.",
    "RKSJ": rb"[\x81-\x9f\xe0-\xfc].|.",
    "GBK2K": rb"[\x81-\xfe][0-9]..|[\x81-\xfe].|.",
    "GBT?pc|B5pc": rb"[\xa1-\xfc].|.",
    "KSCpc": rb"[\xa1-\xfd].|.",
    "Hojo-EUC": rb"\x8f..|.",
    "CNS-EUC": rb"\x8e...|[\xa1-\xfe].|.",
    "EUC|GBK|B5|UHC|Johab": rb"[\x81-\xfe].|.",
    "Hankaku|Hiragana|Katakana|Roman|WP-Symbol": rb".",
}
_TOKEN = re.compile(rb"<([^<>]*)>|(\[[^\]]*\]|/[\w.]+|\d+)")
_COUNT = re.compile(rb"(\d{1,9})\s+\Z")
_COUNT_REACH = 32  # bytes searched before a block for its number of entries
_END_OF_BLOCK = re.compile(rb"end(?:bf|cid|codespace|cmap)|begin")
_HEX = re.compile(rb"<([^<>]*)>")
_COMMENT = re.compile(rb"%[^\r\n]*")
_PARENT = re.compile(rb"/([\w-]+)\s+usecmap")
_SURROGATES = range(0xD800, 0xE000)
_LONGEST_RANGE = 0xFFFF
_MOST_ENTRIES = 1 << 18

_Block = tuple[int | None, list[bytes]]  # the declared number of entries, and the tokens


class UnicodeMap(NamedTuple):
    texts: dict[bytes, str]
    is_malformed: bool  # PDFium may then ignore some or all of the map


def predefined_splitter(name: str) -> re.Pattern[bytes]:
    patterns = (codes for family, codes in _PREDEFINED.items() if re.search(family, name))
    return re.compile(next(patterns, TWO_BYTES.pattern), re.S)


def parent(cmap: bytes) -> str | None:
    """The name of the CMap that this one includes with `usecmap`."""
    used = _PARENT.search(cmap) if b"usecmap" in cmap else None
    return used[1].decode() if used else None


def without_parent(cmap: bytes) -> bytes:
    return _PARENT.sub(b"", cmap)


def embedded_splitter(cmap: bytes) -> re.Pattern[bytes]:
    """A pattern that matches one code of an embedded CMap."""
    ranges = [
        b"".join(
            rb"[\x%02x-\x%02x]" % (min(ends), max(ends)) for ends in zip(low, high, strict=True)
        )
        for low, high in (map(from_hex, row) for row in _rows(cmap, b"codespacerange", 2))
        if len(low) == len(high) > 0
    ]
    if not ranges:
        return predefined_splitter(parent(cmap) or "")
    if inherited := parent(cmap):
        return re.compile(b"|".join([*ranges, predefined_splitter(inherited).pattern]), re.S)
    # Viewers give a code outside all ranges the length of the shortest range's codes.
    shortest = min(pattern.count(b"[") for pattern in ranges)
    return re.compile(b"|".join([*ranges, b"." * shortest]), re.S)


def cids(cmap: bytes, codes: list[bytes]) -> list[int | None]:
    """The CID of each code, or None where the CMap itself has no entry."""
    if b"begincid" not in cmap:
        return [None] * len(codes)
    ranges = [*_rows(cmap, b"cidrange", 3), *((c, c, cid) for c, cid in _rows(cmap, b"cidchar", 2))]
    wanted, found = sorted(codes), {}
    for low, high, first in ranges:
        start, end = from_hex(low), from_hex(high)
        for code in wanted[bisect_left(wanted, start) : bisect_right(wanted, end)]:
            if len(code) == len(start) and first.isdigit():
                found[code] = int(first[:9]) + int.from_bytes(code) - int.from_bytes(start)
    return [found.get(code) for code in codes]


def to_unicode(cmap: bytes) -> UnicodeMap:
    """Read a ToUnicode map (9.10.3). Malformed entries are skipped, as viewers skip them.

    The map counts as malformed if PDFium may reject it: a block's count is wrong, a range spans
    more than its last byte or has long codes, or a text is given as a glyph name.
    """
    range_blocks, char_blocks = list(_blocks(cmap, b"bfrange")), list(_blocks(cmap, b"bfchar"))
    ranges, chars = list(_rows_of(range_blocks, 3)), list(_rows_of(char_blocks, 2))
    texts: dict[bytes, str] = {}
    room = _MOST_ENTRIES
    for low, high, target in ranges:
        codes = list(islice(_codes(low, high), room))
        room -= len(codes)
        if target.startswith(b"["):
            texts.update(zip(codes, map(_text, _HEX.findall(target)), strict=False))
        elif first := _text(target):
            stem, last = first[:-1], ord(first[-1])
            run = (stem + chr(0xFFFD if p in _SURROGATES else p) for p in range(last, 0x110000))
            texts.update(zip(codes, run, strict=False))
    ends = ((from_hex(low), from_hex(high)) for low, high, _ in ranges)
    return UnicodeMap(
        texts | {from_hex(code): _text(text) for code, text in chars} | own_texts(cmap),
        is_malformed=_miscount(range_blocks, 3)
        or _miscount(char_blocks, 2)
        or any(low[:-1] != high[:-1] or len(low) > 2 for low, high in ends)
        or any(text.startswith(b"/") for _, text in chars),
    )


def numbered(cmap: bytes, codes: list[bytes]) -> dict[bytes, str]:
    """Read a ToUnicode map that was wrongly written as an encoding, with code points for CIDs."""
    points = zip(codes, cids(cmap, codes), strict=True)
    return {code: _text(b"%04x" % point) for code, point in points if point and point <= 0xFFFF}


def _miscount(blocks: list[_Block], width: int) -> bool:
    return any(count is not None and len(tokens) != count * width for count, tokens in blocks)


def _text(token: bytes) -> str:
    if token.startswith(b"/"):
        from fontTools import agl

        return str(agl.toUnicode(token[1:].decode()))
    return utf_16_be_decode(from_hex(token).rjust(2, b"\0"), "replace", True)[0] if token else ""


def _codes(low: bytes, high: bytes) -> Iterator[bytes]:
    start, end = from_hex(low), from_hex(high)
    first, last = int.from_bytes(start), int.from_bytes(end)
    size = max(len(start), len(end))
    return (code.to_bytes(size) for code in range(first, min(last, first + _LONGEST_RANGE) + 1))


def _rows(cmap: bytes, section: bytes, width: int) -> Iterator[tuple[bytes, ...]]:
    return _rows_of(_blocks(cmap, section), width)


def _rows_of(blocks: Iterable[_Block], width: int) -> Iterator[tuple[bytes, ...]]:
    for _, tokens in blocks:
        yield from zip(*[iter(tokens)] * width, strict=False)


def _blocks(cmap: bytes, section: bytes) -> Iterator[_Block]:
    for before, block in pairwise(_COMMENT.sub(b"", cmap).split(b"begin" + section)):
        count = _COUNT.search(before[-_COUNT_REACH:])
        body = _END_OF_BLOCK.split(block, maxsplit=1)[0]
        yield int(count[1]) if count else None, list(map(b"".join, _TOKEN.findall(body)))
