"""Know a file that a repair wrote, so that the same repair never changes it again.

Reading a repaired file afresh could not promise that: its new maps are evidence too, and may tip
a close decision. The seal is the second file identifier, which is meant to be a digest of the
file's contents (ISO 32000-1, 14.4). Any later edit breaks it, and the file is then judged anew.
"""

import hashlib
import re
from importlib.metadata import version
from typing import NamedTuple

_IDENTIFIERS = re.compile(rb"/ID \[<[0-9a-f]*><([0-9a-f]{32})>\]")  # as qpdf writes them
_HALF = 16  # hexadecimal digits


class Request(NamedTuple):
    """What a repair was asked for. Another request may rightly give another file."""

    settings: str
    overrides: str  # empty if there are none


def sealed(data: bytes, request: Request) -> bytes:
    if (found := _identifiers(data)) is None:
        return data
    seal = _of_contents(found, request) + _digest(request.overrides.encode())
    return b"".join([data[: found.start(1)], seal, data[found.end(1) :]])


def is_sealed(data: bytes, request: Request) -> bool:
    """A request without amendments leaves earlier ones in force."""
    if (found := _identifiers(data)) is None:
        return False
    contents, overrides = found[1][:_HALF], found[1][_HALF:]
    if request.overrides and overrides != _digest(request.overrides.encode()):
        return False
    return contents == _of_contents(found, request)


def _identifiers(data: bytes) -> re.Match[bytes] | None:
    return _IDENTIFIERS.match(data, max(data.rfind(b"/ID [<"), 0))


def _of_contents(identifiers: re.Match[bytes], request: Request) -> bytes:
    """The release counts, since a later one may read what this one left unread."""
    data, (start, end) = memoryview(identifiers.string), identifiers.span(1)
    return _digest(f"{version('detofu')} {request.settings}".encode(), data[:start], data[end:])


def _digest(*parts: bytes | memoryview) -> bytes:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()[:_HALF].encode()
