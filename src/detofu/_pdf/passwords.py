"""Unlock a PDF with a password as people type it."""

import io
import re
from contextlib import suppress
from typing import Any

import pikepdf
from pikepdf import Dictionary, Name

_ENCRYPT = re.compile(rb"/Encrypt(?=\s*(?:<<|\d+\s+\d+\s+R))")
_SET_ASIDE = Name("/Unheard")  # as long as /Encrypt, so that no offset changes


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
    try:
        return pikepdf.open(io.BytesIO(data), password=last, **options)
    except pikepdf.PasswordError:
        if (pdf := _without_attachments(data, options)) is None:
            raise
        return pdf


def attachments_are_locked(pdf: pikepdf.Pdf) -> bool:
    """Such a file cannot be saved: they would be lost."""
    return _SET_ASIDE in pdf.trailer


def _without_attachments(data: bytes, options: dict[str, Any]) -> pikepdf.Pdf | None:
    """The pages need no password if only attachments are encrypted (ISO 32000-1, 7.6.5)."""
    if b"/EFF" not in data and b"/EFOpen" not in data:
        return None
    with suppress(pikepdf.PikepdfError):
        pdf = pikepdf.open(io.BytesIO(_ENCRYPT.sub(bytes(_SET_ASIDE), data)), **options)
        encryption = pdf.trailer.get(_SET_ASIDE)
        if isinstance(encryption, Dictionary) and Name.CF in encryption:
            filters = (encryption.get(key, Name.Identity) for key in (Name.StmF, Name.StrF))
            if all(name == Name.Identity for name in filters):
                return pdf
    return None
