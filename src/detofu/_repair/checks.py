"""Checks that a repair keeps a file's signatures, appearance, pages and permissions."""

from itertools import chain

import pikepdf
from pikepdf import Array, Dictionary, Name

from detofu._pdf import objects, pdfium
from detofu._pdf.font_copy import FontCopier, FontCopy
from detofu._pdf.handles import FontUse
from detofu._pdf.passwords import unlocked

_COLUMNS, _CELL = 32, 40  # glyphs in a row of the test page, and pixels for each


class RefusalError(Exception):
    """The repair would lose something. `repaired` adds the file's name to the message."""


def is_signed(pdf: pikepdf.Pdf, size: int) -> bool:
    """Would rewriting the file, which has `size` bytes, invalidate a signature?

    A signature whose /ByteRange reaches past the end of the file is invalid already.
    """
    fields = [item for item in pdf.objects if isinstance(item, Dictionary)]
    permissions = objects.child(pdf.Root, Name.Perms).values()  # ISO 32000-1, 12.8.4
    for signature in chain(fields, (field.get(Name.V) for field in fields), permissions):
        span = signature.get(Name.ByteRange) if isinstance(signature, Dictionary) else None
        numbers = [n for n in span if isinstance(n, int)] if isinstance(span, Array) else []
        if len(numbers) == 4 and 0 < numbers[2] + numbers[3] <= size:
            return True
    return False


def codes_drawn_differently(
    pdf: pikepdf.Pdf, font: FontUse, codes: list[bytes], cmap: bytes
) -> set[bytes]:
    """The codes that PDFium would draw differently under a new ToUnicode map."""
    if Name.FontFile2 not in font.descriptor:
        return set()
    copy = FontCopier(pdf).copy(font.dictionary)
    before, after = _renderings(copy, codes), _renderings(copy.with_map(cmap), codes)
    renderings = zip(codes, before, after, strict=True)
    return {code for code, old, new in renderings if old != new}


def _renderings(font: FontCopy, codes: list[bytes]) -> list[bytes]:
    """The pixels of each code."""
    rows = (codes[at : at + _COLUMNS] for at in range(0, len(codes), _COLUMNS))
    shown = (f" {_CELL} 0 Td ".join(f"<{code.hex()}> Tj" for code in row) for row in rows)
    start = f"BT /F {_CELL // 3} Tf {_CELL // 3} {_CELL // 2} Td"
    pages = (((_COLUMNS * _CELL, _CELL), f"{start} {row} ET") for row in shown)
    with pdfium.scratch_pages(font, pages) as document:
        strips = (page.render(grayscale=True).to_numpy().T for page in document)
        cells = [cell.tobytes() for strip in strips for cell in strip.reshape(_COLUMNS, -1)]
    return cells[: len(codes)]


def verify(data: bytes, password: str | None, original: pikepdf.Pdf) -> None:
    """Refuse a saved copy that does not open, or has lost pages, encryption or permissions."""
    try:
        with unlocked(data, password) as copy:
            is_intact = _essentials(copy) == _essentials(original)
    except pikepdf.PikepdfError:
        is_intact = False
    if not is_intact:
        raise RefusalError("the repaired copy does not read back whole, so it was not written")


def _essentials(pdf: pikepdf.Pdf) -> object:
    return len(pdf.pages), pdf.is_encrypted, pdf.allow
