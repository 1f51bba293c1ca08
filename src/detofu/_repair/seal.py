"""Mark a repaired file with a digest, so that repeating the repair leaves the file unchanged.

Reading the repaired file again could give a different result, because its new maps are evidence too
and may tip a close decision. The digest, or seal, is stored as the second file identifier, which is
meant to depend on the file's contents (ISO 32000-1, 14.4). Any later edit breaks the seal, and the
file is then judged again.
"""

import hashlib
import re
from importlib.metadata import version

from detofu._pipeline import Analysis

_IDENTIFIERS = re.compile(rb"/ID \[<[0-9a-f]*><([0-9a-f]{32})>\]")  # the trailer, as qpdf writes it
_DIGEST_LENGTH = 16  # hex digits: half the seal covers the contents, and half the overrides


def sealed(data: bytes, analysis: Analysis) -> bytes:
    if (found := _identifiers(data)) is None:
        return data
    seal = _contents_digest(found, analysis) + _digest(_overrides(analysis))
    return b"".join([data[: found.start(1)], seal, data[found.end(1) :]])


def is_sealed(data: bytes, analysis: Analysis) -> bool:
    """Was the file written by this same repair? Giving no corrections keeps the earlier ones."""
    if (found := _identifiers(data)) is None:
        return False
    contents, overrides = found[1][:_DIGEST_LENGTH], found[1][_DIGEST_LENGTH:]
    if (requested := _overrides(analysis)) and overrides != _digest(requested):
        return False
    return contents == _contents_digest(found, analysis)


def _overrides(analysis: Analysis) -> bytes:
    """The corrections and reference fonts in use, which are empty if there are none."""
    corrections, references = analysis.overrides
    overrides = [
        *(file.entries + file.words for file in corrections),
        *(face.texts for face in references),
    ]
    return repr(overrides).encode() if overrides else b""


def _identifiers(data: bytes) -> re.Match[bytes] | None:
    return _IDENTIFIERS.match(data, max(data.rfind(b"/ID [<"), 0))


def _contents_digest(identifiers: re.Match[bytes], analysis: Analysis) -> bytes:
    """The digest covers detofu's version, since a later release may read more glyphs."""
    data, (start, end) = memoryview(identifiers.string), identifiers.span(1)
    return _digest(f"{version('detofu')} {analysis.settings!r}".encode(), data[:start], data[end:])


def _digest(*parts: bytes | memoryview) -> bytes:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()[:_DIGEST_LENGTH].encode()
