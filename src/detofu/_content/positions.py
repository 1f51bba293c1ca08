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
from detofu._values import Floats, GlyphMetrics, Ints, PageMarks, Points
from detofu._values.columns import begins_run, run_lengths
from detofu._values.pages import OCR_PERCENT

_MOSTLY_HIDDEN = 0.5  # of a page's marks


@np.errstate(all="ignore")
def place(
    number: int, record: PageRecord, metrics: GlyphMetrics, indices: dict[ObjectNumber, int]
) -> tuple[PageMarks, PageMarks | None]:
    """The marks that a viewer shows, and the hidden ones, if any."""
    glyphs, lengths = record.glyphs.astype(np.intp), record.lengths.astype(np.intp)
    starts = lengths.cumsum() - lengths

    # One em along and across the line, on the page. These arrays have a row for each string.
    x, y, origin = record.matrices
    size, _, _, stretch, rise, shift = record.parameters
    vertical, ems = metrics.vertical[glyphs[starts]], metrics.ems[glyphs[starts]]
    right, up = x * size * stretch * ems, y * size * ems
    forward, other = np.where(vertical, -up, right), np.where(vertical, right, up)
    direction = np.where(forward, np.sign(forward), 1)
    leftwards = (other / direction).imag

    # The distance of each glyph from the start of its line, in text space.
    sizes, char_spacings, word_spacings = record.parameters[:3].repeat(lengths, axis=1)
    steps = metrics.displacements[glyphs] * sizes + char_spacings
    steps += word_spacings * metrics.word_space[glyphs]
    steps *= np.where(vertical, 1, stretch).repeat(lengths)
    kerns = np.zeros(len(glyphs))
    kerns[starts] = shift
    travelled = _sums_before(steps + kerns, record.lines.repeat(lengths)) + kerns
    along = travelled * np.where(vertical, y, x).repeat(lengths)
    origins = bounded(origin.repeat(lengths) + along + (rise * y).repeat(lengths))
    marks = PageMarks(
        number,
        record.glyphs,
        origins=origins,
        forward=bounded(forward).repeat(lengths),
        across=bounded(1j * direction * np.abs(leftwards)).repeat(lengths),
        advances=metrics.advances[glyphs].astype(np.float32),
        vertical=vertical.repeat(lengths),
        moves=begins_run(record.lines).cumsum(dtype=np.int32).repeat(lengths),
        strings=record.strings.repeat(lengths),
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
    mirrored = (leftwards < 0).repeat(lengths)
    return _as_seen(PlacedMarks(marks, record, metrics.blank[glyphs], mirrored))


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
    marks, seen = placed.marks, ~hidden
    marks.struck[:], marks.watermark[:] = struck(placed, seen), watermarks(placed, seen)
    if unseen.any():
        marks = replace(marks, obscured=tuple(marks.glyphs[unseen].tolist()))
    # An /ActualText covers a range of marks, so a page that has one is not reordered.
    if not record.replacements and (banded := banding.joined(placed, seen, redrawn)):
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
    sums, starts = steps.cumsum() - steps, begins_run(lines).nonzero()[0]
    return sums - sums[starts].repeat(run_lengths(starts, len(steps)))
