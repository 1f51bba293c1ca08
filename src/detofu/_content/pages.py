"""Record a document's pages, section by section, on as many cores as are allowed."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import pikepdf

from detofu._content.annotations import add_annotations
from detofu._content.content import Content, Document
from detofu._content.parsing import parsed
from detofu._content.record import Record, record
from detofu._io.batches import batches
from detofu._io.cores import shared_out
from detofu._io.limits import PastLimitError
from detofu._pdf import objects
from detofu._pdf.handles import FontFinder, ShownCodes
from detofu.settings import Limits

_Section = list[pikepdf.Object]  # no batch reaches past one, so each core's sums come out alike
_PAGES_IN_A_SECTION, _ROWS_AT_ONCE = 16, 30_000


def record_pages(
    pdf: pikepdf.Pdf, page_numbers: Iterable[int], table: FontFinder, limits: Limits
) -> dict[int, Record]:
    numbers, document, pages = list(page_numbers), Document(pdf, table, limits), list(pdf.pages)
    wanted: Iterable[pikepdf.Object] = (pages[number - 1].obj for number in numbers)
    sections = list(batches(wanted, lambda _: 1, _PAGES_IN_A_SECTION))
    records = _within_limit(_shared_out(document, sections), limits)
    if table.reconsider():
        records = _within_limit(_recorded(document, sections), limits)
    return dict(zip(numbers, records, strict=True))


def _within_limit(records: Iterable[Record], limits: Limits) -> list[Record]:
    kept, most, count = [], limits.characters, 0
    for each in records:
        kept.append(each)
        if (count := count + len(each.glyphs)) > most:
            raise PastLimitError(f"it shows more than {most:,} characters", "characters")
    return kept


def _recorded(document: Document, sections: Sequence[_Section]) -> Iterator[Record]:
    for section in sections:
        grouped = batches(_contents(document, section), len, _ROWS_AT_ONCE)
        yield from chain.from_iterable(map(record, grouped))


def _contents(document: Document, pages: _Section) -> Iterator[Content]:
    for page, own in zip(pages, parsed(map(objects.contents, pages)), strict=True):
        content = Content(document, page, own)
        add_annotations(content)
        yield content


def _shared_out(document: Document, sections: list[_Section]) -> Iterator[Record]:
    def elsewhere(share: Sequence[_Section]) -> tuple[list[Record], ShownCodes] | None:
        """An object that only the helper has made would mean nothing here."""
        newest = _new_object_number(document.pdf)
        records = _within_limit(_recorded(document, share), document.limits)
        if _new_object_number(document.pdf) > newest + 1:
            return None
        return records, document.fonts.shown_codes()

    with shared_out(elsewhere, sections, least=2) as shares:
        for share, answer in shares:
            if answer and (numbers := document.fonts.adopt(answer[1])) is not None:
                yield from (each._replace(glyphs=numbers[each.glyphs]) for each in answer[0])
            else:
                yield from _recorded(document, share)


def _new_object_number(pdf: pikepdf.Pdf) -> int:
    return pdf.make_indirect(pikepdf.Dictionary()).objgen[0]
