"""Parse a document's pages, on as many cores as are allowed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pikepdf

from detofu._content.annotations import add_annotations
from detofu._content.boxes import clipped
from detofu._content.content import Content, Document
from detofu._content.parsing import parsed
from detofu._content.paths import painted_paths
from detofu._content.positions import place
from detofu._content.record import Record, appearances, record
from detofu._content.widgets import with_widgets
from detofu._fonts import FontTable, describe_fonts
from detofu._fonts.table import ShownCodes
from detofu._io.batches import batches
from detofu._io.cores import shared_out
from detofu._io.limits import PastLimitError
from detofu._pdf import objects
from detofu._pdf.handles import ParsedDocument
from detofu._values import Floats, Ints, PageMarks, Paths
from detofu.settings import Limits

# Pages are shared out among cores in whole sections, and no batch crosses a section's end. So
# rounding errors, and with them the result, do not depend on the number of cores.
_Section = list[pikepdf.Object]
_PAGES_IN_A_SECTION, _ROWS_AT_ONCE = 16, 30_000
_MOST_SEGMENTS = 1_000_000  # four times as many as a page of small print in outlines has


@dataclass(frozen=True)
class ParsedPages:
    """The parsed pages, and the two steps that are left until text in outlines is looked for."""

    document: ParsedDocument  # without the values of form fields
    _context: Document
    _pages: list[pikepdf.Page]
    _records: dict[int, Record]  # by page number
    _field_glyph: int  # -1 if no field needs one

    def paths_of(self, marks: PageMarks) -> tuple[Paths, Ints, Floats] | None:
        """A page's paths, the number of marks drawn before each path, and the page's box.

        Returns None if the drawing is too large to read.
        """
        if sum(marks.contours) > _MOST_SEGMENTS:
            return None
        try:
            paths = painted_paths(self._pages[marks.number - 1].obj, self._context)
        except PastLimitError:
            return None
        record = self._records[marks.number]
        box = np.array(record.page_box)
        moves = np.cumsum(np.diff(record.lines, prepend=-1) != 0)
        moves_before = np.append(0, moves)[np.searchsorted(record.ordinals, paths.strings_before)]
        marks_before = np.searchsorted(marks.moves, moves_before, "right")
        return replace(paths, clips=clipped(paths.clips, box)), marks_before, box

    def with_fields(self, document: ParsedDocument) -> ParsedDocument:
        """Put each form field beside its label. It comes last, since a label may be in outlines."""
        widgets = [record.widgets for record in self._records.values()]
        return with_widgets(document, widgets, self._field_glyph) if any(widgets) else document


def parse_pages(pdf: pikepdf.Pdf, page_numbers: Iterable[int], limits: Limits) -> ParsedPages:
    """Record the codes that the pages show, describe their fonts, and then place each glyph."""
    table, pages, numbers = FontTable(pdf, limits.glyphs), list(pdf.pages), list(page_numbers)
    context = Document(pdf, table, limits)
    records = _record_pages(context, [pages[number - 1].obj for number in numbers])
    has_values = any(widget.text for each in records for widget in each.widgets)
    field_glyph = table.field_glyph() if has_values else -1
    visible, mirroring = appearances(records, table.glyph_count())
    if has_values:
        visible[field_glyph] = True
    fonts, glyphs, metrics = describe_fonts(pdf, table, visible, mirroring)

    indices = {font.number: index for index, font in enumerate(table.shown())}
    by_number = dict(zip(numbers, records, strict=True))
    placed = [place(number, each, metrics, indices) for number, each in by_number.items()]
    shown, hidden = [marks for marks, _ in placed], [marks for _, marks in placed if marks]
    font_of_glyph = np.array([glyph.font for glyph in glyphs], int)
    pages_of_font: list[list[int]] = [[] for _ in fonts]
    for marks in shown:
        for index in np.flatnonzero(np.bincount(font_of_glyph[marks.glyphs])).tolist():
            pages_of_font[index].append(marks.number)
    fonts = [replace(font, pages=own) for font, own in zip(fonts, pages_of_font, strict=True)]
    document = ParsedDocument(fonts, glyphs, shown, hidden)
    return ParsedPages(document, context, pages, by_number, field_glyph)


def _record_pages(document: Document, pages: list[pikepdf.Object]) -> list[Record]:
    sections = list(batches(pages, lambda _: 1, _PAGES_IN_A_SECTION))
    records = _within_limit(_shared_out(document, sections), document.limits)
    if document.fonts.detect_code_pages():
        records = _within_limit(_recorded(document, sections), document.limits)
    return records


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
