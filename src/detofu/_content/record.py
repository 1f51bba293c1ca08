"""Record which glyphs a page shows, and the state that each string is shown in."""

from dataclasses import dataclass
from itertools import chain
from operator import getitem

import numpy as np
import pikepdf
from pikepdf import Name

from detofu._content import operations as step
from detofu._content import stand_ins
from detofu._content.content import Content
from detofu._content.path_boxes import EVERYWHERE
from detofu._content.spans import HIDDEN, UNCLIPPED, PlacedSpans
from detofu._content.stand_ins import StandIn
from detofu._content.state import State, bounded
from detofu._pdf import objects
from detofu._pdf.handles import ShownFont
from detofu._values import Bools, ContentSource, Floats, Ints, Points, Replacement


@dataclass(frozen=True)
class Record:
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
    fonts: dict[str, ShownFont]
    pictures: Floats
    contours: tuple[int, ...]
    has_images: bool
    damaged: bool


@np.errstate(all="ignore")
def record(content: Content) -> Record:
    operations, table = content.operations(), content.document.fonts
    rows = np.flatnonzero(operations.steps >= step.KERN)
    state, is_string = State(operations, rows), operations.steps[rows] != step.KERN
    fonts = [*content.fonts, table.find(None)] if len(rows) else []  # -1 is the default
    tables = map([font.glyphs_of for font in fonts].__getitem__, state.fonts[is_string].tolist())
    strings = map(content.strings.__getitem__, operations.subjects[rows[is_string]].tolist())
    glyph_lists = list(map(getitem, tables, strings))
    lengths = np.zeros(len(rows), int)
    lengths[is_string] = list(map(len, glyph_lists))
    shown = np.flatnonzero(lengths)

    lines, matrices = state.lines()
    stretches = state.parameter(step.WIDTH, 100) / 100
    vertical = np.array([font.vertical for font in fonts], bool)[state.fonts]
    kerns = operations.numbers[rows, 0] * ~is_string * state.sizes / -1000
    kerns *= np.where(vertical, 1, stretches)
    # An adjustment shifts the next string, unless a move comes between them.
    following = np.searchsorted(shown, np.arange(len(rows)))
    same_line = np.append(lines[shown], -1)[following] == lines
    shifts = np.bincount(following, kerns * same_line, len(shown) + 1)[:-1]
    spacings = state.parameter(step.CHAR_SPACING), state.parameter(step.WORD_SPACING)
    parameters = np.array([state.sizes, *spacings, stretches, state.parameter(step.RISE)])

    spans = PlacedSpans(operations, content.spans)
    counts = np.zeros(len(operations), int)
    counts[rows] = lengths
    drawn = stand_ins.find(spans, operations, state, counts, table)
    counts[[stand_in.row for stand_in in drawn]] = 1
    clips, images = state.clips(), np.flatnonzero(operations.steps == step.IMAGE)
    return Record(
        np.fromiter(chain.from_iterable(glyph_lists), np.int32),
        lengths[shown].astype(np.int32),
        strings=operations.subjects[rows[shown]].astype(np.int32),
        lines=lines[shown].astype(np.int32),
        ordinals=np.cumsum(is_string, dtype=np.int32)[shown] - 1,
        visible=state.visible()[shown],
        in_off_layer=spans.within(HIDDEN)[rows[shown]],
        unclipped=spans.within(UNCLIPPED)[rows[shown]],
        clips=None if clips is None else clips[shown].astype(np.float32),
        matrices=bounded(np.array(matrices)[:, shown]),
        parameters=np.vstack([parameters[:, shown], shifts]).astype(np.float32),
        sources=tuple(content.sources),
        page_box=page_box(content.page),
        replacements=tuple(
            span for span, _, _ in spans.replacements(counts) if span.start < span.end
        ),
        stand_ins=drawn,
        notes=tuple(content.notes),
        fonts=content.font_names,
        pictures=state.boxes(images) if len(images) else np.zeros((0, 4)),
        contours=tuple(content.contours),
        has_images=content.has_images,
        damaged=content.damaged,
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
