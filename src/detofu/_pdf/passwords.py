"""Unlock a PDF with a password as people type it."""

import io
from contextlib import suppress
from typing import Any

import pikepdf


def unlocked(data: bytes, password: str | None, **options: Any) -> pikepdf.Pdf:
    """One password serves a whole batch, so a file that needs none ignores it.

    Before revision 5 a password is in PDFDocEncoding, and from then on in UTF-8.
    """
    typed = password or ""
    spellings = b"", typed.encode("pdfdoc_pikepdf", "replace"), typed.encode(errors="replace")
    *first, last = dict.fromkeys(spellings)
    for spelling in first:
        with suppress(pikepdf.PasswordError):
            return pikepdf.open(io.BytesIO(data), password=spelling, **options)
    return pikepdf.open(io.BytesIO(data), password=last, **options)
