"""Work out which glyphs a page shows, and where (ISO 32000-1, 9.4.4)."""

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from detofu._content import operations as step
from detofu._content.content import Content
from detofu._content.state import State
from detofu._pdf.handles import ShownFont
from detofu._values import Bools, Floats, GlyphMetrics, Ints, PageMarks, Points, Replacement

_INVISIBLE = 3
_FARTHEST = 1e12  # keeps what a damaged matrix gives within single precision


@dataclass(frozen=True)
class Record:
    """What a page shows. Positions follow once the glyphs' advances are known."""

    glyphs: Ints
    # A row for each string that has glyphs.
    lengths: Ints
    moved: Bools  # false if it goes on from where the one before it ended
    visible: Bools
    matrices: Points  # x, y and origin
    parameters: Floats  # size, character and word spacing, stretch, rise, and the shift before it

    replacements: tuple[Replacement, ...]
    notes: tuple[str, ...]
    fonts: dict[str, ShownFont]
    has_images: bool
    damaged: bool


@np.errstate(all="ignore")
def record(content: Content) -> Record:
    operations = content.operations()
    rows = np.flatnonzero(operations.steps >= step.KERN)
    state, is_string = State(operations, rows), operations.steps[rows] != step.KERN
    fonts = [*content.fonts, content.table.find(None)] if len(rows) else []  # -1 is the default
    tables = map([font.glyphs_of for font in fonts].__getitem__, state.fonts[is_string].tolist())
    strings = map(content.strings.__getitem__, operations.subjects[rows[is_string]].tolist())
    glyph_lists = [table[string] for table, string in zip(tables, strings, strict=True)]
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

    marks_before = np.append(0, np.cumsum(lengths))
    return Record(
        np.fromiter(chain.from_iterable(glyph_lists), np.int32),
        lengths[shown].astype(np.int32),
        moved=np.diff(lines[shown], prepend=-1) != 0,
        visible=state.parameter(step.MODE)[shown] != _INVISIBLE,
        matrices=_bounded(np.array(matrices)[:, shown]),
        parameters=np.vstack([parameters[:, shown], shifts]).astype(np.float32),
        replacements=_replacements(content, operations, rows, marks_before),
        notes=tuple(content.notes),
        fonts=content.font_names,
        has_images=content.has_images,
        damaged=content.damaged,
    )


def _replacements(
    content: Content, operations: step.Operations, rows: Ints, marks_before: Ints
) -> tuple[Replacement, ...]:
    """Inner spans come before those around them."""
    if not content.spans:
        return ()
    begins, ends = operations.pairs(step.BEGIN_SPAN, step.END_SPAN)
    begins, ends = begins[np.argsort(ends)], np.sort(ends)
    firsts, lasts = (marks_before[np.searchsorted(rows, at)].tolist() for at in (begins, ends))
    spans = zip(operations.subjects[begins].tolist(), firsts, lasts, strict=True)
    return tuple(replace(content.spans[s], start=a, end=b) for s, a, b in spans if s >= 0 and a < b)


@np.errstate(all="ignore")
def place(
    number: int, record: Record, metrics: GlyphMetrics, indices: dict[ShownFont, int]
) -> PageMarks:
    glyphs, starts = record.glyphs, np.cumsum(record.lengths) - record.lengths
    x, y, origin = np.repeat(record.matrices, record.lengths, axis=1)
    size, char_spacing, word_spacing, stretch, rise = np.repeat(
        record.parameters[:5], record.lengths, axis=1
    )
    vertical, ems = metrics.vertical[glyphs], metrics.ems[glyphs]
    displacements = metrics.displacements[glyphs]

    steps = displacements * size + char_spacing + word_spacing * metrics.word_space[glyphs]
    steps *= np.where(vertical, 1, stretch)
    kerns = np.zeros(len(glyphs))
    kerns[starts] = record.parameters[5]
    travelled = np.cumsum(steps + kerns) - steps
    line_starts = starts[record.moved]
    line_lengths = np.diff(line_starts, append=len(glyphs))
    travelled -= np.repeat((travelled - kerns)[line_starts], line_lengths)

    right, up = x * size * stretch * ems, y * size * ems
    forward, other = np.where(vertical, -up, right), np.where(vertical, right, up)
    direction = np.where(forward, np.sign(forward), 1)
    return PageMarks(
        number,
        glyphs,
        origins=_bounded(origin + travelled * np.where(vertical, y, x) + rise * y),
        forward=_bounded(forward),
        across=_bounded(1j * direction * np.abs((other / direction).imag)),
        advances=metrics.advances[glyphs].astype(np.float32),
        vertical=vertical,
        moves=np.repeat(np.cumsum(record.moved, dtype=np.int32), record.lengths),
        replacements=record.replacements,
        notes=record.notes,
        has_images=record.has_images,
        damaged=record.damaged,
        fonts={name: indices[font] for name, font in record.fonts.items() if font in indices},
    )


def _bounded(points: Points) -> Points:
    return np.where(np.abs(points) < _FARTHEST, points, 0).astype(np.complex64)


def appearances(records: list[Record], glyph_count: int) -> tuple[Bools, Floats]:
    """For each glyph: whether it is ever visible, and how many more of its marks are mirrored."""
    visible, mirroring = np.zeros(glyph_count, bool), np.zeros(glyph_count)
    for each in records:
        x, y, _ = each.matrices
        visible[each.glyphs[np.repeat(each.visible, each.lengths)]] = True
        turns = np.sign((y.conjugate() * x).imag) * np.sign(each.parameters[3])
        np.add.at(mirroring, each.glyphs, np.repeat(turns, each.lengths).astype(float))
    return visible, mirroring
