"""Stage 1: find where each page shows each code of each font."""

from collections.abc import Iterable, Iterator

import pikepdf

from detofu._batches import batches
from detofu._content.annotations import add_annotations
from detofu._content.content import Content, Document
from detofu._content.parsing import parsed
from detofu._content.positions import place
from detofu._content.record import Record, appearances, record
from detofu._io.limits import PastLimitError
from detofu._pdf import objects
from detofu._pdf.handles import FontFinder
from detofu.settings import Limits

__all__ = ["appearances", "place", "record_pages"]

_ROWS_AT_ONCE = 30_000


def record_pages(
    pdf: pikepdf.Pdf, page_numbers: Iterable[int], table: FontFinder, limits: Limits
) -> dict[int, Record]:
    numbers, document = list(page_numbers), Document(pdf, table, limits)
    records = _records(document, numbers)
    return _records(document, numbers) if table.reconsider() else records


def _records(document: Document, page_numbers: list[int]) -> dict[int, Record]:
    contents, most = _contents(document, page_numbers), document.limits.characters
    records, room = list[Record](), most
    for batch in batches(contents, len, _ROWS_AT_ONCE):
        records += (found := record(batch))
        room -= sum(len(each.glyphs) for each in found)
        if room < 0:
            raise PastLimitError(f"it shows more than {most:,} characters", "characters")
    return dict(zip(page_numbers, records, strict=True))


def _contents(document: Document, page_numbers: list[int]) -> Iterator[Content]:
    every_page = list(document.pdf.pages)
    pages = [every_page[number - 1].obj for number in page_numbers]
    for page, own in zip(pages, parsed(map(objects.contents, pages)), strict=True):
        content = Content(document, page, own)
        add_annotations(content)
        yield content
