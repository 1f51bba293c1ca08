"""Compute the position of each glyph on a page (ISO 32000-1, 9.4.4)."""

from dataclasses import replace

import numpy as np

from detofu._content import banding, stand_ins, visibility
from detofu._content.boxes import last_meeting
from detofu._content.record import PageRecord
from detofu._content.state import bounded
from detofu._content.strikes import struck
from detofu._content.visibility import PlacedMarks, obscured
from detofu._content.watermarks import watermarks
from detofu._pdf.handles import OUTLINES_RESOURCE, ObjectNumber
from detofu._values import Bools, Floats, GlyphMetrics, Ints, PageMarks, Points
from detofu._values.pages import OCR_PERCENT

_MOSTLY_HIDDEN = 0.5  # of a page's marks


@np.errstate(all="ignore")
def place(
    number: int, record: PageRecord, metrics: GlyphMetrics, indices: dict[ObjectNumber, int]
) -> tuple[PageMarks, PageMarks | None]:
    """The marks that a viewer shows, and the hidden ones, if any."""
    glyphs, starts = record.glyphs, np.cumsum(record.lengths) - record.lengths
    x, y, origin = np.repeat(record.matrices, record.lengths, axis=1)
    size, char_spacing, word_spacing, stretch, rise = np.repeat(
        record.parameters[:5], record.lengths, axis=1
    )
    vertical, ems = metrics.vertical[glyphs], metrics.ems[glyphs]
    displacements = metrics.displacements[glyphs]

    # The distance of each glyph from the start of its line, in text space.
    steps = displacements * size + char_spacing + word_spacing * metrics.word_space[glyphs]
    steps *= np.where(vertical, 1, stretch)
    kerns = np.zeros(len(glyphs))
    kerns[starts] = record.parameters[5]
    travelled = _sums_before(steps + kerns, np.repeat(record.lines, record.lengths)) + kerns

    # One em along and across the line, on the page.
    right, up = x * size * stretch * ems, y * size * ems
    forward, other = np.where(vertical, -up, right), np.where(vertical, right, up)
    direction = np.where(forward, np.sign(forward), 1)
    leftwards = (other / direction).imag
    moves = np.cumsum(_line_starts(record.lines), dtype=np.int32)
    origins = bounded(origin + travelled * np.where(vertical, y, x) + rise * y)
    marks = PageMarks(
        number,
        glyphs,
        origins=origins,
        forward=bounded(forward),
        across=bounded(1j * direction * np.abs(leftwards)),
        advances=metrics.advances[glyphs].astype(np.float32),
        vertical=vertical,
        moves=np.repeat(moves, record.lengths),
        strings=np.repeat(record.strings, record.lengths),
        struck=np.zeros(len(glyphs), bool),
        watermark=np.zeros(len(glyphs), bool),
        ocr_percents=_ocr_percents(record, origins),
        sources=record.sources,
        replacements=record.replacements,
        notes=record.notes,
        stroked=record.stroked,
        pictures=record.pictures,
        rectangles=record.paint.rectangles(),
        contours=record.contours,
        has_images=record.has_images,
        damaged=record.damaged,
        fonts={name: indices[font] for name, font in record.fonts.items() if font in indices},
    )
    shown, hidden = _as_seen(PlacedMarks(marks, record, metrics.blank[glyphs], leftwards < 0))
    return shown.packed(), hidden


def _ocr_percents(record: PageRecord, origins: Points) -> Ints:
    """Text that paints nothing is an OCR layer if it lies on an image, or is most of the page's.

    The text that a repair lays over outlines is none, since it was read from their shapes.
    """
    percents = np.zeros(len(origins), np.int32)
    if record.visible.all() or any(name.startswith(OUTLINES_RESOURCE) for name in record.fonts):
        return percents
    is_ocr = np.repeat(~record.visible, record.lengths)
    if is_ocr.mean() <= _MOSTLY_HIDDEN:
        x, y = origins.real, origins.imag
        is_ocr &= last_meeting(np.column_stack([x, y, x, y]), record.pictures) >= 0
    percents[is_ocr] = OCR_PERCENT
    return percents


def _as_seen(placed: PlacedMarks) -> tuple[PageMarks, PageMarks | None]:
    """Split off the hidden marks, and flag those that are struck out or in a watermark."""
    record, hidden = placed.record, visibility.hidden(placed)
    unseen, redrawn = obscured(placed, hidden), np.zeros_like(hidden)
    if hidden.any() or unseen.any():
        # Report obscured text and words cut short, unless a visible copy is in the same place.
        cut_short = hidden & ~visibility.whole(hidden, placed.word_starts)
        hidden |= unseen
        has_copy = placed.with_copies(~hidden)
        redrawn = visibility.whole(unseen & has_copy, placed.word_starts)
        unseen = (unseen | cut_short) & ~has_copy
    marks = replace(
        placed.marks,
        struck=struck(placed, ~hidden),
        watermark=watermarks(placed, ~hidden),
        obscured=tuple(placed.marks.glyphs[unseen].tolist()),
    )
    # An /ActualText covers a range of marks, so a page that has one is not reordered.
    if not record.replacements and (banded := banding.joined(placed, ~hidden, redrawn)):
        order, paint_order = banded
        joined = replace(marks.taken(order), moves=marks.moves[paint_order])
        return joined, marks.only(hidden) if hidden.any() else None
    if record.stand_ins:
        marks = stand_ins.inserted(marks, record.stand_ins)
        hidden = np.insert(hidden, [each.marks_before for each in record.stand_ins], False)
    if not hidden.any():
        return marks, None
    return marks.only(~hidden), marks.only(hidden)


def _sums_before(steps: Floats, lines: Ints) -> Floats:
    """The distance travelled on its line before each glyph. A Q may resume an earlier line."""
    if (lines[1:] < lines[:-1]).any():
        order = np.argsort(lines, kind="stable")
        return _sums_before(steps[order], lines[order])[np.argsort(order)]
    sums = np.cumsum(steps) - steps
    starts = np.flatnonzero(_line_starts(lines))
    return sums - np.repeat(sums[starts], np.append(starts[1:], len(steps)) - starts)


def _line_starts(lines: Ints) -> Bools:
    changes: Bools = lines != np.append(-1, lines[:-1])
    return changes
