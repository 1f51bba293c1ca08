"""Record all that each page shows, before anything is known of its fonts' glyphs."""

from itertools import accumulate, pairwise, starmap
from typing import NamedTuple

import numpy as np
from pikepdf import Dictionary, Name

from detofu._content import operations as step
from detofu._content import stand_ins
from detofu._content.content import Content
from detofu._content.fields import Widget
from detofu._content.paint import Paint, painted, under_scan
from detofu._content.shown_strings import ShownStrings
from detofu._content.spans import HIDDEN, UNCERTAIN, UNCLIPPED, WATERMARK, PlacedSpans
from detofu._content.stand_ins import StandIn
from detofu._content.state import Inks
from detofu._pdf import objects
from detofu._pdf.handles import ObjectNumber
from detofu._pdf.objects import page_box
from detofu._values import ActualText, Bools, ContentSource, Floats, Ints, Points

_NOT_VIEWED = 1 << 1 | 1 << 5  # the Hidden and NoView flags of an annotation (12.5.3)


class Record(NamedTuple):
    """Positions follow once the glyphs' advances are known."""

    glyphs: Ints
    # A row for each string that has glyphs.
    lengths: Ints
    strings: Ints
    lines: Ints  # a string goes on from where the last one of its line ended
    ordinals: Ints  # among all the strings that the page shows
    rows: Ints  # of the operations, which are in painting order
    inks: Inks
    visible: Bools  # it is no OCR layer
    in_watermark: Bools
    in_off_layer: Bools
    unclipped: Bools
    clips: Floats | None  # left, bottom, right and top
    matrices: Points  # x, y and origin
    parameters: Floats  # size, character and word spacing, stretch, rise, and the shift before it

    sources: tuple[ContentSource, ...]
    page_box: tuple[float, ...]
    replacements: tuple[ActualText, ...]  # their places count the stand-ins among the marks
    stand_ins: list[StandIn]
    notes: tuple[str, ...]
    widgets: tuple[Widget, ...]
    fonts: dict[str, ObjectNumber]  # by resource name
    paint: Paint
    strike_outs: Floats  # the boxes that annotations strike out
    pictures: Floats
    contours: tuple[int, ...]
    has_images: bool
    damaged: bool


@np.errstate(all="ignore")
def record(pages: list[Content]) -> list[Record]:
    """Each page leaves the state as it found it, so they can be taken as one."""
    shown = ShownStrings(pages)
    paint = painted(shown.operations, shown.state)
    bounds = starmap(slice, pairwise(accumulate(map(len, pages), initial=0)))
    return [_of_page(page, rows, shown, paint) for page, rows in zip(pages, bounds, strict=True)]


def _of_page(page: Content, rows: slice, shown: ShownStrings, paint: Paint) -> Record:
    operations, own = (
        shown.operations[rows],
        slice(*shown.rows.searchsorted([rows.start, rows.stop])),
    )
    string_rows = shown.rows[own] - rows.start

    def boxes(of: Ints) -> Floats:
        return shown.state.boxes(of + rows.start) if len(of) else np.zeros((0, 4))

    spans, counts = PlacedSpans(operations, page.spans), np.zeros(len(operations), int)
    counts[string_rows] = shown.lengths[own]
    drawn = stand_ins.find(spans, operations, boxes, counts, page.document.fonts)
    for stand_in in drawn:
        counts[stand_in.row] = 1
    is_clipped = step.CLIP in operations.steps
    hidden, uncertain = spans.within(HIDDEN), spans.within(UNCERTAIN)
    paint, inks, box = (
        paint.of_page(rows, hidden, uncertain),
        shown.inks.at(own),
        page_box(page.page),
    )
    inks = inks._replace(is_known=inks.is_known & ~uncertain[string_rows])
    is_ocr = under_scan(paint, string_rows, shown.matrices[2, own], inks, box)
    return Record(
        shown.glyphs[shown.glyphs_before[own.start] : shown.glyphs_before[own.stop]],
        shown.lengths[own],
        strings=shown.subjects[own],
        lines=shown.lines[own],
        ordinals=shown.ordinals(own, rows.start),
        rows=string_rows.astype(np.int32),
        inks=inks,
        visible=shown.visible[own] & ~is_ocr,
        in_watermark=spans.within(WATERMARK)[string_rows],
        in_off_layer=hidden[string_rows],
        unclipped=spans.within(UNCLIPPED)[string_rows],
        clips=shown.state.clips(shown.rows[own]).astype(np.float32) if is_clipped else None,
        matrices=shown.matrices[:, own],
        parameters=shown.parameters[:, own],
        sources=tuple(page.sources),
        page_box=box,
        replacements=tuple(s for s, _, _ in spans.replacements(counts) if s.start < s.end),
        stand_ins=drawn,
        notes=tuple(page.notes),
        widgets=tuple(page.widgets),
        fonts={name: font.number for name, font in page.font_names.items()},
        paint=paint,
        strike_outs=_strike_outs(page),
        pictures=boxes(np.flatnonzero(operations.steps == step.IMAGE)),
        contours=tuple(page.contours),
        has_images=page.has_images,
        damaged=page.damaged,
    )


def _strike_outs(page: Content) -> Floats:
    """The box of each quadrilateral of the page's StrikeOut annotations (12.5.6.10)."""
    found = [np.zeros((0, 4))]
    for annotation in objects.items(page.page.get(Name.Annots)):
        if not isinstance(annotation, Dictionary) or annotation.get(Name.Subtype) != Name.StrikeOut:
            continue
        flags, points = annotation.get(Name.F), objects.items(annotation.get(Name.QuadPoints))
        is_off = page.document.layers.hide(annotation.get(Name.OC))
        if is_off or (isinstance(flags, int) and flags & _NOT_VIEWED):
            continue
        numbers = [objects.number(each) or 0 for each in points[: len(points) // 8 * 8]]
        corners = np.reshape(numbers, (-1, 4, 2))
        found.append(np.hstack([corners.min(axis=1), corners.max(axis=1)]))
    return np.vstack(found)


def appearances(records: list[Record], glyph_count: int) -> tuple[Bools, Floats]:
    """For each glyph: whether it is ever visible, and how many more of its marks are mirrored."""
    visible, mirroring = np.zeros(glyph_count, bool), np.zeros(glyph_count)
    for each in records:
        x, y, _ = each.matrices
        visible[each.glyphs[np.repeat(each.visible, each.lengths)]] = True
        turns = np.sign((y.conjugate() * x).imag) * np.sign(each.parameters[3])
        np.add.at(mirroring, each.glyphs, np.repeat(turns, each.lengths).astype(float))
    return visible, mirroring
