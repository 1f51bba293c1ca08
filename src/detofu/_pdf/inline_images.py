"""Find where an inline image ends (ISO 32000-1, 8.9.7). Its data may hold any bytes, EI too."""

import re

_END = re.compile(rb"[\s\0]*+EI")
# Where the length is not known: an EI that stands alone before text, or that has an operator next.
_LIKELY_END = re.compile(
    rb"EI(?:(?<![!-=?-~]EI)(?=[\s\0][\s -~]{6}|[\s\0 -~]{0,6}\Z)"
    rb"|(?=\s++(?:(?:Q|q|BT|EMC)(?:[\s/][\s -~]{6}|[\s -~]{0,6}\Z)|\Z)))"
)
_FILTER = re.compile(rb"/F(?:ilter)?[\s\[]*+/(\w+)")
_END_OF_DATA = {b"A85": b"~>", b"ASCII85Decode": b"~>", b"AHx": b">", b"ASCIIHexDecode": b">"}
_COMPONENTS = (1, 3, 4)  # a colour space's name may be any resource's, so each count is tried


def end(content: bytes, start: int, dictionary: bytes) -> int:
    """Just past the EI of the image whose data begins at `start`."""
    lengths = _lengths(content, start, dictionary)
    for length in lengths:
        if found := _END.match(content, start + length):
            return found.end()
    # A dictionary may promise more data than there is.
    for skipped in (min(lengths, default=0), 0):
        if found := _LIKELY_END.search(content, start + skipped):
            return found.end()
    return len(content)


def _lengths(content: bytes, start: int, dictionary: bytes) -> list[int]:
    """Those that the data may have."""

    def number(keys: bytes) -> int:
        found = re.search(rb"/(?:%b)\s+(\d{1,8})" % keys, dictionary)
        return int(found[1]) if found else 0

    if length := number(b"L|Length"):
        return [length]
    if filtered := _FILTER.search(dictionary):
        marker = _END_OF_DATA.get(filtered[1])
        place = content.find(marker, start) if marker else -1
        return [place + len(marker) - start] if marker and place >= 0 else []
    bits = number(b"W|Width") * (number(b"BPC|BitsPerComponent") or 1)
    return [-(-bits * count // 8) * number(b"H|Height") for count in _COMPONENTS]
