"""Stage 1: find where each page shows each code of each font."""

from collections.abc import Iterable

import pikepdf
from pikepdf import Name

from detofu._content.annotations import add_annotations
from detofu._content.content import Content
from detofu._content.positions import Record, appearances, place, record
from detofu._io.limits import PastLimitError
from detofu._pdf import objects
from detofu._pdf.handles import FontFinder
from detofu.settings import Limits

__all__ = ["appearances", "place", "record_pages"]


def record_pages(
    pdf: pikepdf.Pdf, page_numbers: Iterable[int], table: FontFinder, limits: Limits
) -> dict[int, Record]:
    pages, form = list(pdf.pages), objects.child(pdf.Root, Name.AcroForm)
    records, room = {}, limits.characters
    for number in page_numbers:
        page, content = pages[number - 1].obj, Content(table, limits)
        content.add_page(page)
        add_annotations(page, form, content)
        records[number] = record(content)
        room -= len(records[number].glyphs)
        if room < 0:
            raise PastLimitError(
                f"it shows more than {limits.characters:,} characters", "characters"
            )
    return records
