"""Scan a content stream (ISO 32000-1, 7.8.2).

One regular expression match for each operator, with paths skipped inside the match, is over ten
times faster than building an object for each operand with pikepdf.
"""

import re
from collections.abc import Iterator
from functools import reduce
from typing import cast

import pikepdf

_NESTING = 12
_STRING = reduce(lambda inner, _: rb"\((?:[^()\\]++|\\.|%b)*+\)" % inner, range(_NESTING), rb"(?!)")
_NAME = rb"/[^\s\0()<>\[\]{}/%]*+"
_COMMENT = rb"%[^\r\n]*+"
_OPERAND = b"|".join(
    [rb"[\s\0\d.+\-\[\]]++", _NAME, rb"<<|>>|<[^<>]*+>", _STRING, rb"true|false|null", _COMMENT]
)
_PAINTING = rb"[\s\d.\-]*+(?:re|rg|RG|[mlcvyhfSnWgGwkKjJ])\*?(?=\s)"
# An inline image has no length: it ends at an EI that stands alone and is followed by text.
_IMAGE_DATA = rb"ID\s.*?(?<![!-=?-~])EI(?=\s[\s -~]{6}|[\s -~]{0,6}\Z)"
_STEP = re.compile(
    rb"(?:%b)*+((?:%b)*+)(?:%b|([A-Za-z]++\*?|.|\Z))" % (_PAINTING, _OPERAND, _IMAGE_DATA), re.S
)
_EVERY_STEP = re.compile(rb"((?:%b)*+)(?:%b|([A-Za-z]++\*?|.|\Z))" % (_OPERAND, _IMAGE_DATA), re.S)
_NUMBER = rb"[+-]?(?:\d+\.?\d*|\.\d+)"
_NUMBERS = re.compile(_NUMBER)
_PIECES = re.compile(rb"<([^<>]*+)>|(%b)|(%b)|%b" % (_STRING, _NUMBER, _COMMENT), re.S)
_NAMES = re.compile(_NAME)
_COMMENTS = re.compile(_COMMENT)
_NOT_HEX = bytes(set(range(256)) - set(b"0123456789abcdefABCDEF"))


def steps(content: bytes) -> list[tuple[bytes, bytes]]:
    """Each operator's unparsed operands, and the operator."""
    return _STEP.findall(content)


def every_step(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The same with the paths too. An inline image's data is left out."""
    steps = _EVERY_STEP.findall(content)
    return (step for step in steps if b"".join(step).strip())


def numbers(operands: bytes, count: int) -> list[float]:
    """The last `count` numbers. Viewers take missing ones for zero."""
    found = [*map(float, _NUMBERS.findall(_COMMENTS.sub(b"", operands))[-count:])]
    return found if len(found) == count else [0.0] * (count - len(found)) + found


def last_name(operands: bytes) -> pikepdf.Name | None:
    names = _NAMES.findall(_COMMENTS.sub(b"", operands))
    return cast(pikepdf.Name, pikepdf.Object.parse(names[-1])) if names else None


def pieces(operands: bytes) -> Iterator[bytes | float]:
    """The strings and the numbers among a text-showing operator's operands."""
    for digits, literal, number in _PIECES.findall(operands):
        if number:
            yield float(number)
        elif digits:
            yield from_hex(digits)
        elif literal:
            escaped = b"\\" in literal
            yield bytes(pikepdf.Object.parse(literal)) if escaped else literal[1:-1]


def from_hex(digits: bytes) -> bytes:
    clean = digits.translate(None, _NOT_HEX).decode()
    return bytes.fromhex(clean + "0" * (len(clean) % 2))
