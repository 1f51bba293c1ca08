"""Make sure that a repair loses nothing."""

from itertools import chain

import pikepdf
from pikepdf import Array, Dictionary, Name

from detofu._pdf import objects, pdfium
from detofu._pdf.handles import FontUse
from detofu._pdf.passwords import unlocked

_COLUMNS, _CELL = 32, 40  # of the page on which looks are compared; in pixels


class RefusalError(Exception):
    """Its message lacks the file's name, which the stages do not know."""


def is_signed(pdf: pikepdf.Pdf, size: int) -> bool:
    """Is there a signature that rewriting would break? One that reaches past the end is broken."""
    fields = [item for item in pdf.objects if isinstance(item, Dictionary)]
    permissions = objects.child(pdf.Root, Name.Perms).values()  # ISO 32000-1, 12.8.4
    for signature in chain(fields, (field.get(Name.V) for field in fields), permissions):
        span = signature.get(Name.ByteRange) if isinstance(signature, Dictionary) else None
        numbers = [n for n in span if isinstance(n, int)] if isinstance(span, Array) else []
        if len(numbers) == 4 and 0 < numbers[2] + numbers[3] <= size:
            return True
    return False


def drawn_otherwise(font: FontUse, codes: list[bytes], cmap: bytes) -> set[bytes]:
    """The codes whose look a new ToUnicode map would change."""
    if Name.FontFile2 not in font.descriptor:
        return set()
    looks = zip(codes, _looks(font, codes, None), _looks(font, codes, cmap), strict=True)
    return {code for code, old, new in looks if old != new}


def _looks(font: FontUse, codes: list[bytes], cmap: bytes | None) -> list[bytes]:
    rows = (codes[at : at + _COLUMNS] for at in range(0, len(codes), _COLUMNS))
    shown = (f" {_CELL} 0 Td ".join(f"<{code.hex()}> Tj" for code in row) for row in rows)
    start = f"BT /F {_CELL // 3} Tf {_CELL // 3} {_CELL // 2} Td"
    pages = (((_COLUMNS * _CELL, _CELL), f"{start} {row} ET") for row in shown)
    with pdfium.scratch_pages(font.dictionary, pages, to_unicode=cmap) as document:
        strips = (page.render(grayscale=True).to_numpy().T for page in document)
        cells = [cell.tobytes() for strip in strips for cell in strip.reshape(_COLUMNS, -1)]
    return cells[: len(codes)]


def verify(data: bytes, password: str | None, original: pikepdf.Pdf) -> None:
    try:
        with unlocked(data, password) as copy:
            sound = _summary(copy) == _summary(original)
    except pikepdf.PikepdfError:
        sound = False
    if not sound:
        raise RefusalError("the repaired copy does not read back whole, so it was not written")


def _summary(pdf: pikepdf.Pdf) -> object:
    return len(pdf.pages), pdf.is_encrypted, pdf.allow
