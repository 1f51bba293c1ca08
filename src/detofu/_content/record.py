"""Record all that each page shows, before anything is known of its fonts' glyphs."""

from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import pikepdf
from pikepdf import Name

from detofu._content import operations as step
from detofu._content import stand_ins
from detofu._content.content import Content
from detofu._content.fields import Widget
from detofu._content.path_boxes import EVERYWHERE
from detofu._content.shown_strings import ShownStrings
from detofu._content.spans import HIDDEN, UNCLIPPED, PlacedSpans
from detofu._content.stand_ins import StandIn
from detofu._pdf import objects
from detofu._pdf.handles import ObjectNumber
from detofu._values import Bools, ContentSource, Floats, Ints, Points, Replacement


class Record(NamedTuple):
    """Positions follow once the glyphs' advances are known."""

    glyphs: Ints
    # A row for each string that has glyphs.
    lengths: Ints
    strings: Ints
    lines: Ints  # a string goes on from where the last one of its line ended
    ordinals: Ints  # among all the strings that the page shows
    visible: Bools
    in_off_layer: Bools
    unclipped: Bools
    clips: Floats | None  # left, bottom, right and top
    matrices: Points  # x, y and origin
    parameters: Floats  # size, character and word spacing, stretch, rise, and the shift before it

    sources: tuple[ContentSource, ...]
    page_box: tuple[float, ...]
    replacements: tuple[Replacement, ...]  # their places count the stand-ins among the marks
    stand_ins: list[StandIn]
    notes: tuple[str, ...]
    widgets: tuple[Widget, ...]
    fonts: dict[str, ObjectNumber]  # by resource name
    pictures: Floats
    contours: tuple[int, ...]
    has_images: bool
    damaged: bool


@np.errstate(all="ignore")
def record(pages: list[Content]) -> list[Record]:
    """Each page leaves the state as it found it, so they can be taken as one."""
    shown = ShownStrings(pages)
    bounds = pairwise(accumulate(map(len, pages), initial=0))
    return [_of_page(page, slice(*rows), shown) for page, rows in zip(pages, bounds, strict=True)]


def _of_page(page: Content, rows: slice, shown: ShownStrings) -> Record:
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
    return Record(
        shown.glyphs[shown.glyphs_before[own.start] : shown.glyphs_before[own.stop]],
        shown.lengths[own],
        strings=shown.subjects[own],
        lines=shown.lines[own],
        ordinals=shown.ordinals(own, rows.start),
        visible=shown.visible[own],
        in_off_layer=spans.within(HIDDEN)[string_rows],
        unclipped=spans.within(UNCLIPPED)[string_rows],
        clips=shown.clips[own] if shown.clips is not None and is_clipped else None,
        matrices=shown.matrices[:, own],
        parameters=shown.parameters[:, own],
        sources=tuple(page.sources),
        page_box=page_box(page.page),
        replacements=tuple(s for s, _, _ in spans.replacements(counts) if s.start < s.end),
        stand_ins=drawn,
        notes=tuple(page.notes),
        widgets=tuple(page.widgets),
        fonts={name: font.number for name, font in page.font_names.items()},
        pictures=boxes(np.flatnonzero(operations.steps == step.IMAGE)),
        contours=tuple(page.contours),
        has_images=page.has_images,
        damaged=page.damaged,
    )


def page_box(page: pikepdf.Object) -> tuple[float, ...]:
    """What a viewer shows of the page (ISO 32000-1, 14.11.2)."""
    for key in (Name.CropBox, Name.MediaBox):
        if (box := objects.rectangle(page.get(key))) is not None:
            return box.llx, box.lly, box.urx, box.ury
    return EVERYWHERE


def appearances(records: list[Record], glyph_count: int) -> tuple[Bools, Floats]:
    """For each glyph: whether it is ever visible, and how many more of its marks are mirrored."""
    visible, mirroring = np.zeros(glyph_count, bool), np.zeros(glyph_count)
    for each in records:
        x, y, _ = each.matrices
        visible[each.glyphs[np.repeat(each.visible, each.lengths)]] = True
        turns = np.sign((y.conjugate() * x).imag) * np.sign(each.parameters[3])
        np.add.at(mirroring, each.glyphs, np.repeat(turns, each.lengths).astype(float))
    return visible, mirroring
