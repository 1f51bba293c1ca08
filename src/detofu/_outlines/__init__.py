"""Find text that was converted to outlines, and turn it back into fonts and marks.

`detection` finds the glyphs of each page. `text_filter` drops charts, logos and icons. `faces`
groups the remaining shapes by typeface and size, and `spacing` estimates their side bearings.
`fonts` then adds them to the document as Type 3 fonts, so that later stages see ordinary text.
"""

from dataclasses import replace

import numpy as np
import pikepdf

from detofu._content import ParsedPages
from detofu._io.limits import PastLimitError
from detofu._outlines import faces, fonts, spacing, text_filter
from detofu._outlines.detection import PageGlyphs, detect
from detofu._outlines.geometry import quantiles
from detofu._outlines.occurrences import Occurrences
from detofu._outlines.shapes import ShapeIndex
from detofu._pdf.handles import ParsedDocument
from detofu._values import Ints, Notice
from detofu.settings import Limits
from detofu.values import FindingKind


def with_outlines(
    pdf: pikepdf.Pdf, parsed: ParsedDocument, source: ParsedPages, limits: Limits
) -> ParsedDocument:
    """The document with its outlined text added, and a notice for outlines that cannot be read."""
    pages = _detect_pages(parsed, source, limits)
    if not pages:
        return parsed
    glyphs = Occurrences.of(pages).forwards()
    reads, foreign = text_filter.judge_runs(glyphs)
    face_table = faces.faces(glyphs)
    live = np.array([len(page.glyphs) for page in parsed.pages])
    rises = faces.rises(glyphs, face_table)
    is_text = text_filter.text(glyphs, reads, face_table, rises, live) & ~foreign
    unread = foreign | text_filter.unreadable(glyphs, is_text, face_table)
    notices = [
        Notice(kind, pages=_numbers(parsed, glyphs.pages[rows]), count=int(rows.sum()))
        for kind, rows in [(FindingKind.UNREAD_OUTLINES, unread), (FindingKind.OUTLINES, is_text)]
        if rows.any()
    ]
    parsed = replace(parsed, notices=(*parsed.notices, *notices))
    return _joined(pdf, parsed, glyphs.only(is_text)) if is_text.any() else parsed


def _joined(pdf: pikepdf.Pdf, parsed: ParsedDocument, glyphs: Occurrences) -> ParsedDocument:
    """Estimate the faces and metrics again from the text alone, and add it to the document."""
    face_table = faces.faces(glyphs)
    rises = faces.rises(glyphs, face_table)
    glyphs, old = glyphs.split(faces.variants(glyphs, face_table, rises))
    face_table = faces.Faces(face_table.numbers[old], face_table.ems[old])
    rises = quantiles(rises, glyphs.shapes, len(glyphs.distinct))
    rises = np.where(np.isnan(rises), glyphs.each_shape(lambda each: each.bottom), rises)
    lefts, advances = spacing.bearings(glyphs, face_table)
    steps = spacing.advances(glyphs, face_table, lefts, advances)
    metrics = fonts.OutlineMetrics(lefts + 1j * rises, advances, steps)
    return fonts.joined(pdf, parsed, glyphs, face_table, metrics)


def _detect_pages(
    parsed: ParsedDocument, source: ParsedPages, limits: Limits
) -> dict[int, PageGlyphs]:
    """The glyphs found on each page, keyed by the page's index in `parsed.pages`."""
    pages, shapes = {}, ShapeIndex()
    non_text: set[tuple[int, ...]] = set()  # a logo that is on every page is examined only once
    is_blank = np.array([bool(g.given and g.given.text.isspace()) for g in parsed.glyphs], bool)
    has_runs = any(marks.may_have_outlines for marks in parsed.pages)
    for index, marks in enumerate(parsed.pages):
        if not marks.contours or marks.contours in non_text:
            continue
        # If other pages have outlined text, a page with a single outline may show its number.
        paths = source.paths_of(marks) if len(marks.glyphs) or has_runs else None
        if paths and (found := detect(*paths, marks, ~is_blank[marks.glyphs], shapes)):
            pages[index] = found
        else:
            non_text.add(marks.contours)
        if len(parsed.glyphs) + shapes.seen > limits.glyphs:
            raise PastLimitError(f"it has more than {limits.glyphs:,} distinct shapes", "glyphs")
    return pages


def _numbers(parsed: ParsedDocument, pages: Ints) -> tuple[int, ...]:
    return tuple(parsed.pages[page].number for page in np.unique(pages).tolist())
