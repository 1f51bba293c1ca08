"""Find the marks that no viewer shows. In doubt, a mark is shown."""

from itertools import compress

import numpy as np

from detofu._content.record import Record
from detofu._values import Bools, Floats, GlyphMetrics, PageMarks, Points

# In ems.
_ASCENT, _DESCENT, _HALF_COLUMN = 0.8, 0.2, 0.5
_NARROWEST = 0.25  # an accent has ink, though it has no advance
_WORD_GAP, _RUN_GAP = 0.15, 1.0
_IDEOGRAPH = 0.99

_ANOTHER_PAGE = 0.25  # a share of a page's marks
_SAME_PLACE = 0.1  # points


def hidden(marks: PageMarks, record: Record, metrics: GlyphMetrics, mirrored: Bools) -> Bools:
    """Nothing is cut short: a clip hides whole words, and the page's edge whole runs of them."""
    unseen = _in_off_layer(record)
    if not len(unseen) or (record.clips is None and _all_inside(marks.origins, record.page_box)):
        return unseen
    boxes, gaps = _boxes(marks, mirrored), _gaps(marks)
    cut = _whole(_outside(boxes, np.array(record.page_box)), gaps > _RUN_GAP)
    # A little text beside the page is a slug or a running head, and mingles with nothing. Much of
    # it is another page of the same sheet. If it is all there is, the box is in doubt.
    cut &= _ANOTHER_PAGE < cut.mean() < 1
    if record.clips is not None:
        clips = np.repeat(record.clips, record.lengths, axis=0)
        apart = metrics.blank[marks.glyphs] | (marks.advances > _IDEOGRAPH) & _is_square(marks)
        starts = (gaps > _WORD_GAP) | apart | np.roll(apart, 1)
        starts[1:] |= (clips[1:] != clips[:-1]).any(axis=1)
        clipped = _whole(_outside(boxes, clips.T), starts)
        cut |= clipped & ~_shown_by_a_copy(marks, clipped)
    unseen |= cut & ~np.repeat(record.unclipped, record.lengths)
    return unseen


def _in_off_layer(record: Record) -> Bools:
    """The OCR text of a scan may be put out of sight in this way, and is still the page's text."""
    off = record.in_off_layer
    if record.has_images:
        off = off & record.visible & ~off.all()
    return np.repeat(off, record.lengths)


def _shown_by_a_copy(marks: PageMarks, clipped: Bools) -> Bools:
    """A page that is printed in bands has each line whole in each of them. It stays whole."""
    if not clipped.any():
        return clipped
    places = np.round(marks.origins / _SAME_PLACE)
    keys = list(zip(marks.glyphs.tolist(), places.tolist(), strict=True))
    shown = set(compress(keys, ~clipped))
    return np.array([key in shown for key in keys])


def _all_inside(points: Points, box: tuple[float, ...]) -> bool:
    left, bottom, right, top = box
    x, y = points.real, points.imag
    return bool(((left <= x) & (x <= right) & (bottom <= y) & (y <= top)).all())


def _boxes(marks: PageMarks, mirrored: Bools) -> Floats:
    """Left, bottom, right and top, a row each. A mirrored glyph may lie on either side."""
    above = np.where(marks.vertical, _HALF_COLUMN, _ASCENT)
    below = np.where(marks.vertical | mirrored, above, _DESCENT)
    spare = np.maximum(_NARROWEST - marks.advances, 0)
    corners = np.array(
        [
            marks.origins + marks.forward * along + marks.across * up
            for along in (-spare, marks.advances + spare)
            for up in (-below, above)
        ]
    )
    sides = np.array([corners.real, corners.imag])
    return np.vstack([sides.min(axis=1), sides.max(axis=1)])


def _outside(boxes: Floats, regions: Floats) -> Bools:
    left, bottom, right, top = regions
    empty = (left > right) | (bottom > top)
    beside = (boxes[0] > right) | (boxes[2] < left)
    outside: Bools = empty | beside | (boxes[1] > top) | (boxes[3] < bottom)
    return outside


def _gaps(marks: PageMarks) -> Floats:
    """How far each mark lies from the end of the one before it, in ems."""
    ends = np.roll(marks.origins + marks.forward * marks.advances, 1)
    gaps: Floats = np.abs((marks.origins - ends) / marks.forward)
    return gaps


def _is_square(marks: PageMarks) -> Bools:
    """Set among glyphs of its own width, as an ideograph is and a W is not."""
    same: Bools = marks.advances == np.roll(marks.advances, 1)
    return same


def _whole(flags: Bools, starts: Bools) -> Bools:
    """The flags of those stretches in which every mark has its flag."""
    stretches = np.cumsum(starts)
    whole: Bools = np.bincount(stretches, ~flags)[stretches] == 0
    return whole
