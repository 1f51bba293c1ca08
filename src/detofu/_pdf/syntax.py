"""Split a content stream into tokens (ISO 32000-1, 7.8.2).

pikepdf's parser builds an object for each operand, which alone takes longer than all of detofu's
parsing. Here a *piece* is a token that cannot be found by splitting at spaces: a string, `<<` or
`>>`.
"""

import re
from binascii import unhexlify
from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import cast

import pikepdf

PIECE = b"\0"  # replaces each piece in the content

_NAMES_KEPT = 1024  # each page names the same few fonts
_NESTING = 12  # the deepest nesting of parentheses in a string
_STRING = reduce(lambda inner, _: rb"\((?:[^()\\]++|\\.|%b)*+\)" % inner, range(_NESTING), rb"(?!)")
_NAME = rb"/[^\s\0()<>\[\]{}/%]*+"
_COMMENT = rb"%[^\r\n]*+"
# An inline image's data ends at an EI that stands alone and is followed by ASCII text.
_IMAGE_DATA = rb"ID(?<![!-=?-Z^-~]ID)\s.*?(?:(?<![!-=?-~])EI(?=\s[\s -~]{6}|[\s -~]{0,6}\Z)|\Z)"
_PIECE = re.compile(rb"(<(?:<|[^<>]*+>)|%b|>>|%b|\x00)" % (_STRING, _COMMENT), re.S)
# The same for content with only hexadecimal strings. One first byte is found three times as fast.
_HEX_PIECE = re.compile(rb"(<[^<>]*+>)")
_ANY_IMAGE = re.compile(rb"BI[\s\0]*+/")
_UP_TO_IMAGE_DATA = re.compile(
    rb"(?:[^(%%/B]++|%b|%b|%b|\(|B(?!I[\s\0]*+/))*+BI(.*?)(?<![A-Za-z/])ID[\s\0]"
    % (_STRING, _COMMENT, _NAME),
    re.S,
)
_ESCAPE_OR_RETURN = re.compile(rb"(\\.)|\r", re.S)
_NAME_ESCAPE = re.compile(rb"#(?!00)([0-9A-Fa-f]{2})|#")

_OPERAND = rb"[\s\0\d.+\-\[\]]++|%b|<<|>>|<[^<>]*+>|%b|true|false|null" % (_NAME, _STRING)
_STEP = re.compile(
    rb"((?:%b)*+)(?:%b|%b|([A-Za-z]++\*?|.|\Z))" % (_OPERAND, _COMMENT, _IMAGE_DATA), re.S
)
_NOT_HEX = bytes(set(range(256)) - set(b"0123456789abcdefABCDEF"))


_EI = re.compile(rb"[\s\0]*+EI")
# For data of unknown length: an EI that stands alone before ASCII text, or before an operator.
_LIKELY_EI = re.compile(
    rb"EI(?:(?<![!-=?-~]EI)(?=[\s\0][\s -~]{6}|[\s\0 -~]{0,6}\Z)"
    rb"|(?=\s++(?:(?:Q|q|BT|EMC)(?:[\s/][\s -~]{6}|[\s -~]{0,6}\Z)|\Z)))"
)
_FILTER = re.compile(rb"/F(?:ilter)?[\s\[]*+/(\w+)")
_END_OF_DATA = {b"A85": b"~>", b"ASCII85Decode": b"~>", b"AHx": b">", b"ASCIIHexDecode": b">"}
_COMPONENTS = (1, 3, 4)  # each is tried, since the colour space may be a named resource


def without_pieces(content: bytes) -> tuple[bytes, list[bytes]]:
    """Return the content with `PIECE` in place of each piece, and the pieces themselves.

    Comments and the data of inline images are removed.
    """
    content = without_image_data(content)
    if not any(start in content for start in b"(%\0"):
        parts = _HEX_PIECE.split(content)
        text = b" \0 ".join(parts[::2])
        if b"<" not in text and b">" not in text:
            return text, parts[1::2]
    parts = _PIECE.split(content)
    pieces = parts[1::2]
    if min(pieces, default=b"(") >= b"(":  # the usual case: no comment and no null byte
        return b" \0 ".join(parts[::2]), pieces
    parts[1::2] = [b" \0 " if piece[0] in b"<(>" else b" " for piece in pieces]
    return b"".join(parts), [piece for piece in pieces if piece[0] in b"<(>"]


def without_image_data(content: bytes) -> bytes:
    """Replace the data of inline images with spaces, so that all offsets stay the same."""
    if b"I" not in content or not _ANY_IMAGE.search(content):
        return content
    parts, start = list[bytes](), 0
    while head := _UP_TO_IMAGE_DATA.match(content, start):
        start = _image_end(content, head.end(), dictionary=head[1])
        parts += head[0], b"EI".rjust(start - head.end())
    return b"".join([*parts, content[start:]])


def steps(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Yield each operator's unparsed operands and the operator. This is slower than `Tokens`."""
    pending = b""
    for operands, operator in _STEP.findall(content):
        pending += operands
        if operator:
            yield pending, operator
            pending = b""


def operators(content: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield the offset at which each operator ends, and the operator."""
    return ((step.end(), step[2]) for step in _STEP.finditer(content) if step[2])


def piece_extents(content: bytes) -> list[tuple[int, int]]:
    """The offsets at which each piece that `without_pieces` returns starts and ends."""
    return [piece.span() for piece in _PIECE.finditer(content) if piece[0][0] in b"<(>"]


@lru_cache(_NAMES_KEPT)
def name(token: bytes) -> pikepdf.Name | None:
    written = re.match(_NAME, token)
    if not written or written[0] == b"/":
        return None
    try:
        return cast(pikepdf.Name, pikepdf.Object.parse(written[0] + b" "))
    except pikepdf.PikepdfError:
        # Match qpdf, which stores a # that starts no escape as a null byte.
        held = _NAME_ESCAPE.sub(lambda escape: from_hex(escape[1] or b"00"), written[0])
        return pikepdf.Name(held.decode(errors="replace"))


def last_name(operands: bytes) -> pikepdf.Name | None:
    return name(operands[max(operands.rfind(b"/"), 0) :])


def string(piece: bytes) -> bytes:
    if not piece.startswith(b"("):
        return from_hex(piece)
    if b"\\" not in piece:
        return piece[1:-1]
    if b"\r" in piece:  # the standard turns it into a line feed, but viewers keep the code
        piece = _ESCAPE_OR_RETURN.sub(lambda found: found[1] or rb"\r", piece)
    return bytes(pikepdf.Object.parse(piece))


def from_hex(digits: bytes) -> bytes:
    try:
        return unhexlify(digits.strip(b"<>"))
    except ValueError:  # white space, or an odd number of digits
        clean = digits.translate(None, _NOT_HEX)
    return unhexlify(clean + b"0" if len(clean) % 2 else clean)


def _image_end(content: bytes, start: int, dictionary: bytes) -> int:
    """The offset just after an inline image's EI (8.9.7). Its data may itself contain `EI`."""
    lengths = _image_lengths(content, start, dictionary)
    for length in lengths:
        if found := _EI.match(content, start + length):
            return found.end()
    # The data may be shorter than the dictionary says.
    for skipped in (min(lengths, default=0), 0):
        if found := _LIKELY_EI.search(content, start + skipped):
            return found.end()
    return len(content)


def _image_lengths(content: bytes, start: int, dictionary: bytes) -> list[int]:
    """The lengths that the image's data may have, according to its dictionary."""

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
