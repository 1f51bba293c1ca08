"""Open a PDF, or say in one line why it cannot be opened."""

import re

import pikepdf

from detofu._io.messages import printable
from detofu._io.source import Original
from detofu._pdf import object_streams, page_tree
from detofu._pdf.passwords import other_security_handler, unlocked
from detofu._pdf.streams import bounded_streams
from detofu.errors import InputError, PasswordError
from detofu.settings import Limits

_OBJECT_START = re.compile(rb"\d+\s+\d+\s+obj\b")
_SIZE = re.compile(rb"/Size\s+(\d{1,10})")
_BYTES_PER_OBJECT = 3
_MOST_OBJECTS = 8_388_607  # ISO 32000-1, annex C
_PUBLIC_KEY_HANDLERS = ("Adobe.PubSec", "Adobe.PPKLite", "Entrust.PPKEF")


def open_pdf(
    original: Original, password: str | None, limits: Limits, as_given: bool = False
) -> pikepdf.Pdf:
    with bounded_streams(limits):
        object_streams.check_in_bytes(original.data)
        pdf = _opened(original, password, as_given)
        object_streams.check_in_table(pdf)
    return pdf


def _opened(original: Original, password: str | None, as_given: bool) -> pikepdf.Pdf:
    name, data = original.name, original.data
    if not data:
        raise InputError(f"{name}: the file is empty")
    padded = _padded(data)
    try:
        pdf = (
            unlocked(padded, password, inherit_page_attributes=False)
            if as_given
            else _with_pages(padded, password)
        )
    except pikepdf.PasswordError as error:
        why = "the password is wrong" if password else "it is locked; give its password"
        raise PasswordError(f"{name}: {why}") from error
    except (pikepdf.PikepdfError, ValueError, RuntimeError) as error:
        raise InputError(f"{name}: {_fault(data, error)}") from error
    # qpdf salvages what it can of half a file, and the loss would go unnoticed.
    if _cut_short(data) and pdf.get_warnings():
        pdf.close()
        raise InputError(f"{name}: {_fault(data)}")
    return pdf


def _padded(data: bytes) -> bytes:
    """qpdf silently ignores each object whose number is over a third of the file's size.

    Blanks before the last `startxref` make the file large enough, and change no offset.
    """
    count = min(max(map(int, _SIZE.findall(data)), default=0), _MOST_OBJECTS + 1)
    lacking = _BYTES_PER_OBJECT * count - len(data)
    if lacking <= 0 or _cut_short(data):
        return data
    body, keyword, tail = data.rpartition(b"startxref")
    return b"".join([body, b" " * lacking, b"\n", keyword, tail]) if keyword else data


def _with_pages(data: bytes, password: str | None) -> pikepdf.Pdf:
    """Each page holds the attributes that it inherits."""
    try:
        return unlocked(data, password)
    except pikepdf.PasswordError:
        raise
    except pikepdf.PikepdfError:
        pdf = unlocked(data, password, inherit_page_attributes=False)
        page_tree.flatten(pdf)
        if not len(pdf.pages):
            raise
        return pdf


def _cut_short(data: bytes) -> bool:
    return bool(_OBJECT_START.search(data, max(data.rfind(b"startxref"), 0)))


def _fault(data: bytes, error: Exception | None = None) -> str:
    if b"%PDF-" not in data[:1024]:
        return "this is not a PDF"
    if _cut_short(data) or b"%%EOF" not in data:
        return "the PDF is truncated; copy or download it again"
    if handler := other_security_handler(data):
        means = "a certificate" if handler in _PUBLIC_KEY_HANDLERS else "rights management"
        return printable(
            f"it is protected by {means} (security handler {handler}), and not by a password; "
            "get an unprotected copy"
        )
    return f"the PDF is damaged ({str(error).rpartition(': ')[2]})"
