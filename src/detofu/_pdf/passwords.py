"""Unlock a PDF with a password as people type it."""

import io
import re
import stringprep
import unicodedata
from contextlib import suppress
from typing import Any

import pikepdf
from pikepdf import Dictionary, Name

from detofu._pdf.objects import legible

_ENCRYPT = re.compile(rb"/Encrypt(?=\s*(?:<<|\d+\s+\d+\s+R))")
_ENCRYPT_ENTRY = re.compile(rb"/Encrypt\s*(?:<<|(\d+)\s+(\d+)\s+R)")
_FILTER = re.compile(rb"/Filter\s*/([^\s/<>()\[\]%]{1,127})")
# This key replaces /Encrypt, so that qpdf asks for no password. The lengths must be equal.
_SET_ASIDE = Name("/Ignored")


def unlocked(data: bytes, password: str | None, **options: Any) -> pikepdf.Pdf:
    """Open a PDF with no password, or else with each possible encoding of the given one.

    One password may serve a whole batch, so a file that needs none ignores it. Before revision 5 a
    password is in PDFDocEncoding. Later ones are in UTF-8 after SASLprep, a step that many
    producers leave out.
    """
    typed = password or ""
    in_utf8 = (text.encode(errors="replace") for text in (_sasl_prepared(typed), typed))
    *first, last = dict.fromkeys((b"", typed.encode("pdfdoc_pikepdf", "replace"), *in_utf8))
    for spelling in first:
        with suppress(pikepdf.PasswordError):
            return pikepdf.open(io.BytesIO(data), password=spelling, **options)
    try:
        return pikepdf.open(io.BytesIO(data), password=last, **options)
    except pikepdf.PasswordError:
        if (pdf := _without_attachments(data, options)) is None:
            raise
        return pdf


def _sasl_prepared(password: str) -> str:
    """Apply SASLprep (RFC 4013; ISO 32000-2, 7.6.4.3.3), without its checks for bad input."""
    spaced = (" " if stringprep.in_table_c12(char) else char for char in password)
    mapped = "".join(char for char in spaced if not stringprep.in_table_b1(char))
    return unicodedata.ucd_3_2_0.normalize("NFKC", mapped)


def other_security_handler(data: bytes) -> str | None:
    """The name of the file's security handler, unless it is the standard one for passwords.

    qpdf does not open such a file, so the bytes are searched. An encryption dictionary is never
    compressed (ISO 32000-1, 7.5.7).
    """
    if not (entries := list(_ENCRYPT_ENTRY.finditer(data))):
        return None
    found: re.Match[bytes] | None = entries[-1]
    if entries[-1][1]:
        found = re.search(rb"(?<!\d)%b\s+%b\s+obj" % entries[-1].groups(), data)
    name = found and _FILTER.search(data[found.end() :].partition(b"endobj")[0])
    return legible(name[1]) if name and name[1] != b"Standard" else None


def attachments_are_locked(pdf: pikepdf.Pdf) -> bool:
    """Was the PDF opened without its attachments' password? Saving would then lose them."""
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
