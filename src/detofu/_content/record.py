"""Record what each page shows. Glyphs are placed later, once their fonts have been measured."""

from itertools import accumulate, chain, pairwise, starmap
from operator import getitem
from typing import NamedTuple, TypeVar

import numpy as np

from detofu._content import operations as step
from detofu._content import stand_ins
from detofu._content.content import PageContent
from detofu._content.fields import Widget
from detofu._content.marked_content import HIDDEN, UNCERTAIN, UNCLIPPED, WATERMARK, PlacedSpans
from detofu._content.operations import Operations
from detofu._content.paint import Paint, painted, under_scan
from detofu._content.stand_ins import StandIn
from detofu._content.state import GraphicsState, Inks, bounded
from detofu._pdf import objects
from detofu._pdf.handles import ObjectNumber
from detofu._values import ActualText, Bools, ContentSource, Floats, Ints, Points
from detofu._values.columns import shifted

_Item = TypeVar("_Item")
_FILL_AND_STROKE = 2  # a text rendering mode (ISO 32000-1, 9.3.6)


class _ShownStrings:
    """The non-empty strings of several pages. Each array but `glyphs` has a row for each."""

    def __init__(self, pages: list[PageContent]) -> None:
        self.operations = operations = Operations.joined([p for page in pages for p in page.parts])
        rows = np.flatnonzero(operations.steps >= step.KERN)
        self.state = state = GraphicsState(operations, rows)
        is_string = operations.steps[rows] != step.KERN
        owners = np.arange(len(pages)).repeat(list(map(len, pages)))[rows]

        # Look each string up in its font. `map` keeps this loop, the hottest one, out of Python.
        default = [pages[0].context.fonts.find(None)] if len(rows) else []
        fonts, selected = _pooled([[*default, *p.fonts] for p in pages], owners, state.fonts + 1)
        strings, which = _pooled([p.strings for p in pages], owners, operations.subjects[rows])
        tables = map([font.glyphs_of for font in fonts].__getitem__, selected[is_string].tolist())
        glyph_lists = list(
            map(getitem, tables, map(strings.__getitem__, which[is_string].tolist()))
        )
        lengths = np.zeros(len(rows), int)
        lengths[is_string] = list(map(len, glyph_lists))
        shown = np.flatnonzero(lengths)

        lines, matrices = state.lines()
        stretches = state.parameter(step.WIDTH, 100) / 100
        vertical = np.array([font.vertical for font in fonts], bool)[selected]
        kerns = operations.numbers[rows, 0] * ~is_string * state.sizes / -1000
        kerns *= np.where(vertical, 1, stretches)
        # A number in a TJ array shifts the next string, unless a new line starts first.
        following: Ints = shifted(np.minimum(lengths, 1)).cumsum()
        same_line = np.append(lines[shown], -1)[following] == lines
        shifts = np.bincount(following, kerns * same_line, len(shown) + 1)[:-1]
        spacings = state.parameter(step.CHAR_SPACING), state.parameter(step.WORD_SPACING)
        parameters = np.array([state.sizes, *spacings, stretches, state.parameter(step.RISE)])

        self.glyphs = np.fromiter(chain.from_iterable(glyph_lists), np.int32, lengths.sum())
        self.rows, self.lengths = rows[shown], lengths[shown].astype(np.int32)
        self.subjects = operations.subjects[self.rows].astype(np.int32)
        self.lines, self.visible = lines[shown].astype(np.int32), state.visible()[shown]
        self.modes = state.parameter(step.MODE)[shown]
        self.inks = _inks(state, self.rows, self.modes, state.in_type3[shown])
        self.matrices = bounded(np.array(matrices).take(shown, axis=1))
        self.parameters = np.vstack([parameters.take(shown, axis=1), shifts], dtype=np.float32)
        self.glyphs_before = np.append(0, np.cumsum(self.lengths))
        # The index of each string among all of its page, including empty ones.
        earlier = shifted(np.bincount(owners[is_string], minlength=len(pages))).cumsum()
        self.ordinals = (is_string.cumsum()[shown] - 1 - earlier[owners[shown]]).astype(np.int32)


def _inks(state: GraphicsState, rows: Ints, modes: Floats, in_type3: Bools) -> Inks:
    """A glyph's colour is known only if it is simply filled, and is not Type 3 (9.6.5)."""
    colours, is_known, is_opaque = state.inks(rows)
    if (hollow := modes == step.STROKE).any():
        colours[hollow] = state.inks(rows[hollow], stroking=True).colours
    is_known &= (modes == step.FILL) & ~in_type3
    return Inks(colours.astype(np.float32), is_known, is_opaque)


def _pooled(lists: list[list[_Item]], owners: Ints, places: Ints) -> tuple[list[_Item], Ints]:
    """Concatenate the pages' lists, and convert indices into each to indices into the whole."""
    offsets = np.cumsum([0, *map(len, lists)])
    return list(chain.from_iterable(lists)), offsets[owners] + places


class PageRecord(NamedTuple):
    """One page's strings, each with the state that it is shown in, and all else on the page."""

    glyphs: Ints
    # A row for each string that has glyphs.
    lengths: Ints
    strings: Ints
    lines: Ints  # a string starts where the previous one with this line number ended
    ordinals: Ints  # its index among all the page's strings, including empty ones
    rows: Ints  # its row in the operations
    inks: Inks
    visible: Bools  # false for an OCR layer
    in_watermark: Bools
    in_off_layer: Bools
    unclipped: Bools
    clips: Floats | None  # left, bottom, right and top
    matrices: Points  # x, y and origin
    parameters: Floats  # size, character and word spacing, stretch, rise, and the shift before it

    sources: tuple[ContentSource, ...]
    page_box: tuple[float, ...]
    replacements: tuple[ActualText, ...]  # their mark indices include the stand-ins
    stand_ins: list[StandIn]
    notes: tuple[str, ...]
    stroked: tuple[int, ...]
    widgets: tuple[Widget, ...]
    fonts: dict[str, ObjectNumber]  # by resource name
    paint: Paint
    strike_outs: Floats  # the boxes that annotations strike out
    pictures: Floats
    contours: tuple[int, ...]
    has_images: bool
    damaged: bool


@np.errstate(all="ignore")
def record(pages: list[PageContent]) -> list[PageRecord]:
    """Record several pages as one table, which is safe since each restores the state."""
    shown = _ShownStrings(pages)
    paint = painted(shown.operations, shown.state)
    bounds = starmap(slice, pairwise(accumulate(map(len, pages), initial=0)))
    return [_of_page(page, rows, shown, paint) for page, rows in zip(pages, bounds, strict=True)]


def _of_page(page: PageContent, rows: slice, shown: _ShownStrings, paint: Paint) -> PageRecord:
    operations = shown.operations[rows]
    own = slice(*shown.rows.searchsorted((rows.start, rows.stop)).tolist())
    string_rows = shown.rows[own] - rows.start

    def boxes(of: Ints) -> Floats:
        return shown.state.boxes(of + rows.start) if len(of) else np.zeros((0, 4))

    spans, counts = PlacedSpans(operations, page.spans), np.zeros(len(operations), int)
    counts[string_rows] = shown.lengths[own]
    drawn = stand_ins.find(spans, operations, boxes, counts, page.context.fonts)
    for stand_in in drawn:
        counts[stand_in.row] = 1
    is_clipped = operations.has(step.CLIP)
    hidden, uncertain = spans.within(HIDDEN), spans.within(UNCERTAIN)
    paint, inks = paint.of_page(rows, hidden, uncertain), shown.inks.at(own)
    box = objects.page_box(page.page)
    inks = inks._replace(is_known=inks.is_known & ~uncertain[string_rows])
    is_ocr = under_scan(paint, string_rows, shown.matrices[2, own], inks, box)
    return PageRecord(
        shown.glyphs[shown.glyphs_before[own.start] : shown.glyphs_before[own.stop]],
        shown.lengths[own],
        strings=shown.subjects[own],
        lines=shown.lines[own],
        ordinals=shown.ordinals[own],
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
        stroked=tuple(shown.subjects[own][shown.modes[own] == _FILL_AND_STROKE].tolist()),
        widgets=tuple(page.widgets),
        fonts={name: font.number for name, font in page.font_names.items()},
        paint=paint,
        strike_outs=np.concatenate([np.zeros((0, 4)), *page.strike_outs]),
        pictures=boxes((operations.steps == step.IMAGE).nonzero()[0]),
        contours=tuple(page.contours),
        has_images=page.has_images,
        damaged=page.damaged,
    )


def appearances(records: list[PageRecord], glyph_count: int) -> tuple[Bools, Floats]:
    """For each glyph: whether it is ever visible, and its mirrored minus its unmirrored marks."""
    visible, mirroring = np.zeros(glyph_count, bool), np.zeros(glyph_count)
    for each in records:
        x, y, _ = each.matrices
        visible[each.glyphs[each.visible.repeat(each.lengths)]] = True
        handedness = np.sign((y.conjugate() * x).imag) * np.sign(each.parameters[3])
        np.add.at(mirroring, each.glyphs, handedness.astype(float).repeat(each.lengths))
    return visible, mirroring
