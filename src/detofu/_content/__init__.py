"""Stage 1: find where each page shows each code of each font."""

from collections.abc import Iterable

import pikepdf

from detofu._content.annotations import add_annotations
from detofu._content.content import Content, Document
from detofu._content.positions import place
from detofu._content.record import Record, appearances, record
from detofu._io.limits import PastLimitError
from detofu._pdf.handles import FontFinder
from detofu.settings import Limits

__all__ = ["appearances", "place", "record_pages"]


def record_pages(
    pdf: pikepdf.Pdf, page_numbers: Iterable[int], table: FontFinder, limits: Limits
) -> dict[int, Record]:
    numbers, document = list(page_numbers), Document(pdf, table, limits)
    records = _records(document, numbers)
    return _records(document, numbers) if table.reconsider() else records


def _records(document: Document, page_numbers: list[int]) -> dict[int, Record]:
    pages, limits = list(document.pdf.pages), document.limits
    records, room = {}, limits.characters
    for number in page_numbers:
        content = Content(document, pages[number - 1].obj)
        add_annotations(content)
        records[number] = record(content)
        room -= len(records[number].glyphs)
        if room < 0:
            raise PastLimitError(
                f"it shows more than {limits.characters:,} characters", "characters"
            )
    return records
