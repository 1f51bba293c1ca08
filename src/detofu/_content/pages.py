"""Parse a document's pages, on as many cores as are allowed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pikepdf

from detofu._content.annotations import add_annotations
from detofu._content.boxes import clipped
from detofu._content.content import ContentContext, PageContent
from detofu._content.operations import parse_streams
from detofu._content.positions import place
from detofu._content.record import PageRecord, appearances, record
from detofu._fonts import FontTable, describe_fonts
from detofu._fonts.table import ShownCodes
from detofu._io.batches import batches
from detofu._io.cores import shared_out
from detofu._io.limits import PastLimitError
from detofu._pdf import objects
from detofu._pdf.handles import ParsedDocument
from detofu._values import Floats, Ints, PageMarks, Paths
from detofu._values.runs import packed_if_many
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
    _context: ContentContext
    _pages: list[pikepdf.Page]
    _records: dict[int, PageRecord]  # by page number
    _field_glyph: int  # -1 if no field needs one

    def paths_of(self, marks: PageMarks) -> tuple[Paths, Ints, Floats] | None:
        """A page's paths, the number of marks drawn before each path, and the page's box.

        Returns None if the drawing is too large to read.
        """
        from detofu._content.paths import painted_paths  # not loaded for most files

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
        if not any(widgets):
            return document
        from detofu._content.widgets import with_widgets  # not loaded for most files

        return with_widgets(document, widgets, self._field_glyph)


def parse_pages(pdf: pikepdf.Pdf, page_numbers: Iterable[int], limits: Limits) -> ParsedPages:
    """Record the codes that the pages show, describe their fonts, and then place each glyph."""
    table, pages, numbers = FontTable(pdf, limits.glyphs), list(pdf.pages), list(page_numbers)
    context = ContentContext(pdf, table, limits)
    records = _record_pages(context, [pages[number - 1].obj for number in numbers])
    has_values = any(widget.text for each in records for widget in each.widgets)
    field_glyph = table.field_glyph() if has_values else -1
    visible, mirroring = appearances(records, table.glyph_count())
    if has_values:
        visible[field_glyph] = True
    fonts, glyphs, metrics = describe_fonts(pdf, table, visible, mirroring)

    indices = {font.number: index for index, font in enumerate(table.shown())}
    by_number = dict(zip(numbers, records, strict=True))
    hidden: list[PageMarks] = []

    def placed() -> Iterator[PageMarks]:
        for number, each in by_number.items():
            marks, unseen = place(number, each, metrics, indices)
            hidden.extend([unseen] if unseen else [])
            yield marks

    shown = list(packed_if_many(placed(), lambda marks: len(marks.glyphs)))
    font_of_glyph = np.array([glyph.font for glyph in glyphs], int)
    pages_of_font: list[list[int]] = [[] for _ in fonts]
    for marks in shown:
        for index in np.bincount(font_of_glyph.take(marks.glyphs)).nonzero()[0].tolist():
            pages_of_font[index].append(marks.number)
    fonts = [replace(font, pages=own) for font, own in zip(fonts, pages_of_font, strict=True)]
    document = ParsedDocument(fonts, glyphs, shown, hidden)
    return ParsedPages(document, context, pages, by_number, field_glyph)


def _record_pages(context: ContentContext, pages: list[pikepdf.Object]) -> list[PageRecord]:
    sections = list(batches(pages, lambda _: 1, _PAGES_IN_A_SECTION))
    records = _within_limit(_shared_out(context, sections), context.limits)
    if context.fonts.detect_code_pages():
        records = _within_limit(_recorded(context, sections), context.limits)
    return records


def _within_limit(records: Iterable[PageRecord], limits: Limits) -> list[PageRecord]:
    kept, most, count = [], limits.characters, 0
    for each in records:
        kept.append(each)
        if (count := count + len(each.glyphs)) > most:
            raise PastLimitError(f"it shows more than {most:,} characters", "characters")
    return kept


def _recorded(context: ContentContext, sections: Sequence[_Section]) -> Iterator[PageRecord]:
    for section in sections:
        grouped = batches(_contents(context, section), len, _ROWS_AT_ONCE)
        yield from chain.from_iterable(map(record, grouped))


def _contents(context: ContentContext, pages: _Section) -> Iterator[PageContent]:
    for page, own in zip(pages, parse_streams(map(objects.contents, pages)), strict=True):
        content = PageContent(context, page, own)
        add_annotations(content)
        yield content


def _shared_out(context: ContentContext, sections: list[_Section]) -> Iterator[PageRecord]:
    """Record the sections on several cores, and renumber the other processes' glyphs."""

    def in_subprocess(share: Sequence[_Section]) -> tuple[list[PageRecord], ShownCodes] | None:
        """None if it created PDF objects, since those would not exist in the parent."""
        newest = _new_object_number(context.pdf)
        records = _within_limit(_recorded(context, share), context.limits)
        if _new_object_number(context.pdf) > newest + 1:
            return None
        return records, context.fonts.shown_codes()

    with shared_out(in_subprocess, sections, least=2) as shares:
        for share, answer in shares:
            if answer and (numbers := context.fonts.adopt(answer[1])) is not None:
                yield from (each._replace(glyphs=numbers[each.glyphs]) for each in answer[0])
            else:
                yield from _recorded(context, share)


def _new_object_number(pdf: pikepdf.Pdf) -> int:
    return pdf.make_indirect(pikepdf.Dictionary()).objgen[0]
