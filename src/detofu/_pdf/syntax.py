"""Split a content stream (ISO 32000-1, 7.8.2).

pikepdf builds an object for each operand, which alone takes longer than all of our reading.
"""

import re
from binascii import unhexlify
from collections.abc import Iterator
from functools import reduce
from typing import cast

import pikepdf

from detofu._pdf import inline_images

PIECE = b"\0"  # the token that stands for a piece

_NESTING = 12
_STRING = reduce(lambda inner, _: rb"\((?:[^()\\]++|\\.|%b)*+\)" % inner, range(_NESTING), rb"(?!)")
_NAME = rb"/[^\s\0()<>\[\]{}/%]*+"
_COMMENT = rb"%[^\r\n]*+"
# An inline image has no length: it ends at an EI that stands alone and is followed by text.
_IMAGE_DATA = rb"ID(?<![!-=?-Z^-~]ID)\s.*?(?:(?<![!-=?-~])EI(?=\s[\s -~]{6}|[\s -~]{0,6}\Z)|\Z)"
_PIECE = re.compile(rb"(<(?:<|[^<>]*+>)|%b|>>|%b|\x00)" % (_STRING, _COMMENT), re.S)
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


def without_pieces(content: bytes) -> tuple[bytes, list[bytes]]:
    """The content with `PIECE` for each piece, and the pieces. Comments and image data are gone.

    A piece is a string, or the bracket of a dictionary.
    """
    parts = _PIECE.split(without_image_data(content))
    pieces = parts[1::2]
    if min(pieces, default=b"(") >= b"(":  # as is usual, none is a comment or a null
        return b" \0 ".join(parts[::2]), pieces
    parts[1::2] = [b" \0 " if piece[0] in b"<(>" else b" " for piece in pieces]
    return b"".join(parts), [piece for piece in pieces if piece[0] in b"<(>"]


def without_image_data(content: bytes) -> bytes:
    """Each inline image keeps its dictionary and its operators, and all else keeps its place."""
    if not _ANY_IMAGE.search(content):
        return content
    parts, start = list[bytes](), 0
    while head := _UP_TO_IMAGE_DATA.match(content, start):
        start = inline_images.end(content, head.end(), dictionary=head[1])
        parts += head[0], b"EI".rjust(start - head.end())
    return b"".join([*parts, content[start:]])


def steps(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each operator's operands as they are written, and the operator. It is the slower way."""
    pending = b""
    for operands, operator in _STEP.findall(content):
        pending += operands
        if operator:
            yield pending, operator
            pending = b""


def operators(content: bytes) -> Iterator[tuple[int, bytes]]:
    """Where each operator ends, and the operator."""
    return ((step.end(), step[2]) for step in _STEP.finditer(content) if step[2])


def piece_starts(content: bytes) -> list[int]:
    """Where each of the pieces that `without_pieces` gives begins."""
    return [piece.start() for piece in _PIECE.finditer(content) if piece[0][0] in b"<(>"]


def name(token: bytes) -> pikepdf.Name | None:
    spelt = re.match(_NAME, token)
    if not spelt or spelt[0] == b"/":
        return None
    try:
        return cast(pikepdf.Name, pikepdf.Object.parse(spelt[0] + b" "))
    except pikepdf.PikepdfError:
        # In the file's own names, qpdf holds a # that begins no escape as a null.
        held = _NAME_ESCAPE.sub(lambda escape: from_hex(escape[1] or b"00"), spelt[0])
        return pikepdf.Name(held.decode(errors="replace"))


def last_name(operands: bytes) -> pikepdf.Name | None:
    return name(operands[max(operands.rfind(b"/"), 0) :])


def string(piece: bytes) -> bytes:
    if not piece.startswith(b"("):
        return from_hex(piece)
    if b"\\" not in piece:
        return piece[1:-1]
    if b"\r" in piece:  # the standard reads it as a line feed, but viewers know it for a code
        piece = _ESCAPE_OR_RETURN.sub(lambda found: found[1] or rb"\r", piece)
    return bytes(pikepdf.Object.parse(piece))


def from_hex(digits: bytes) -> bytes:
    clean = digits.translate(None, _NOT_HEX)
    return unhexlify(clean + b"0" if len(clean) % 2 else clean)
