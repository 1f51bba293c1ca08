"""Find the text that was turned into outlines, and give it fonts and marks."""

from dataclasses import replace

import numpy as np
import pikepdf

from detofu._content.fills import Fills
from detofu._content.record import Record
from detofu._fonts import FontTable
from detofu._io.limits import PastLimitError
from detofu._outlines import choosing, faces, fonts, spaces
from detofu._outlines.bearings import bearings
from detofu._outlines.finding import Sighted, sighted
from detofu._outlines.geometry import quantiles
from detofu._outlines.places import Places
from detofu._outlines.shapes import Shapes
from detofu._outlines.variants import variants
from detofu._pdf.handles import ParsedDocument
from detofu._values import Ints, Notice
from detofu.settings import Limits
from detofu.values import FindingKind


def with_outlines(
    pdf: pikepdf.Pdf,
    parsed: ParsedDocument,
    records: dict[int, Record],
    table: FontTable,
    limits: Limits,
) -> ParsedDocument:
    pages = _sighted(parsed, Fills(pdf, records, table, limits), limits)
    if not pages:
        return parsed
    places = Places.of(pages).forwards()
    reads, foreign = choosing.verdicts(places)
    found = faces.faces(places)
    live = np.array([len(page.glyphs) for page in parsed.pages])
    is_text = choosing.text(places, reads, found, faces.rises(places, found), live) & ~foreign
    notices = [
        Notice(kind, pages=_numbers(parsed, places.pages[rows]), count=int(rows.sum()))
        for kind, rows in [
            (FindingKind.UNREAD_OUTLINES, foreign | choosing.lost(places, is_text, found)),
            (FindingKind.OUTLINES, is_text),
        ]
        if rows.any()
    ]
    parsed = replace(parsed, notices=(*parsed.notices, *notices))
    return _joined(pdf, parsed, places.only(is_text)) if is_text.any() else parsed


def _joined(pdf: pikepdf.Pdf, parsed: ParsedDocument, places: Places) -> ParsedDocument:
    found = faces.faces(places)
    rises = faces.rises(places, found)
    places, old = places.split(variants(places, found, rises))
    found = faces.Faces(found.numbers[old], found.ems[old])
    rises = quantiles(rises, places.shapes, len(places.distinct))
    rises = np.where(np.isnan(rises), places.each_shape(lambda glance: glance.bottom), rises)
    lefts, advances = bearings(places, found)
    steps = spaces.advances(places, found, lefts, advances)
    metrics = fonts.Metrics(lefts + 1j * rises, advances, steps)
    return fonts.joined(pdf, parsed, places, found, metrics)


def _sighted(parsed: ParsedDocument, read_paths: Fills, limits: Limits) -> dict[int, Sighted]:
    """By a page's place in the survey."""
    pages, shapes = {}, Shapes()
    in_vain: set[tuple[int, ...]] = set()  # a logo on every page is looked at once
    is_blank = np.array([bool(g.given and g.given.text.isspace()) for g in parsed.glyphs], bool)
    has_runs = any(marks.may_have_outlines for marks in parsed.pages)
    for index, marks in enumerate(parsed.pages):
        if not marks.contours or marks.contours in in_vain:
            continue
        # Where other pages are in outlines, so may a page be that has only its number.
        paths = read_paths(marks) if len(marks.glyphs) or has_runs else None
        if paths and (found := sighted(*paths, marks, ~is_blank[marks.glyphs], shapes)):
            pages[index] = found
        else:
            in_vain.add(marks.contours)
        if len(parsed.glyphs) + shapes.seen > limits.glyphs:
            raise PastLimitError(f"it has more than {limits.glyphs:,} distinct shapes", "glyphs")
    return pages


def _numbers(parsed: ParsedDocument, pages: Ints) -> tuple[int, ...]:
    return tuple(parsed.pages[page].number for page in np.unique(pages).tolist())
