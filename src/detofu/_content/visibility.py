"""Find the marks that a layer, a clip or the page's edge hides. In doubt, a mark is shown."""

from functools import cached_property

import numpy as np

from detofu._content import boxes
from detofu._content.record import Record
from detofu._values import Bools, Floats, Ints, PageMarks, Points

# In ems.
_ASCENT, _DESCENT, _HALF_COLUMN = 0.8, 0.2, 0.5
_CORE_ASCENT, _CORE_DESCENT = 0.66, 0.02  # a letter that is covered so far cannot be read
_NARROWEST = 0.25  # an accent has ink, though it has no advance
_WORD_GAP, _RUN_GAP = 0.15, 1.0
_IDEOGRAPH = 0.99
_SAME_PLACE = 0.08
_JOINING_GAP = 0.5  # hidden text that comes so near to other text may be read as a part of it

_SIDE_BEARING = 0.1  # a share of the advance
_ANOTHER_PAGE = 0.25  # a share of a page's marks


class PlacedMarks:
    """A page's marks with what is known of each. Most pages need little of it, so it is lazy."""

    def __init__(self, marks: PageMarks, record: Record, blank: Bools, mirrored: Bools) -> None:
        self.marks, self.record, self.blank, self._mirrored = marks, record, blank, mirrored

    @cached_property
    def strings(self) -> Ints:
        """Each mark's row in the record."""
        return np.repeat(np.arange(len(self.record.lengths)), self.record.lengths)

    @cached_property
    def sizes(self) -> Floats:
        return np.abs(self.marks.across)

    @cached_property
    def directions(self) -> Points:
        return np.sign(self.marks.forward)

    @cached_property
    def clips(self) -> Floats:
        assert self.record.clips is not None
        return self.record.clips[self.strings]

    @cached_property
    def boxes(self) -> Floats:
        """They hold the ink of an ordinary letter."""
        return self._boxes(0, _ASCENT, _DESCENT)

    @cached_property
    def cores(self) -> Floats:
        """The boxes without their bearings and descenders."""
        return self._boxes(_SIDE_BEARING, _CORE_ASCENT, _CORE_DESCENT)

    def _boxes(self, inset: float, ascent: float, descent: float) -> Floats:
        """A mirrored glyph may lie on either side of its baseline."""
        marks = self.marks
        above = np.where(marks.vertical, _HALF_COLUMN, ascent)
        below = np.where(marks.vertical | self._mirrored, above, descent)
        spare = np.maximum(_NARROWEST - marks.advances, 0) - inset * marks.advances
        return boxes.of_marks(marks, (-spare, marks.advances + spare), (-below, above))

    @cached_property
    def gaps(self) -> Floats:
        """How far each mark lies from the end of the one before it, in ems."""
        marks = self.marks
        ends = np.roll(marks.origins + marks.forward * marks.advances, 1)
        gaps: Floats = np.abs((marks.origins - ends) / marks.forward)
        return gaps

    @cached_property
    def word_starts(self) -> Bools:
        """A space is a word, and so is an ideograph. Unlike a W, that has its neighbour's width."""
        advances = self.marks.advances
        apart = self.blank | (advances > _IDEOGRAPH) & (advances == np.roll(advances, 1))
        starts: Bools = (self.gaps > _WORD_GAP) | apart | np.roll(apart, 1)
        return starts

    @cached_property
    def places(self) -> Points:
        """The origins on a page that is turned so that each mark's line runs to the right."""
        return self.marks.origins * self.directions.conjugate()

    @cached_property
    def originals(self) -> Ints:
        """For each mark, the first that shows the same glyph in the same place."""
        glyphs, places = self.marks.glyphs, self.places
        order = np.lexsort((places.real, np.rint(places.imag), glyphs))
        is_near = np.abs(np.diff(places[order])) < _SAME_PLACE * self.sizes[order[1:]]
        starts = np.append(True, ~is_near | (np.diff(glyphs[order]) != 0))
        originals = np.empty_like(order)
        originals[order] = np.minimum.reduceat(order, np.flatnonzero(starts))[np.cumsum(starts) - 1]
        return originals

    def with_copies(self, flags: Bools) -> Bools:
        """The marks that have a flag, and those that show the same glyph in the same place."""
        flagged: Bools = np.bincount(self.originals, flags)[self.originals] > 0
        return flagged

    @cached_property
    def is_cut(self) -> Bools:
        """Its clip may hide some of it."""
        if self.record.clips is None:
            return np.zeros(len(self.blank), bool)
        return ~boxes.inside(self.boxes, self.clips)


def hidden(placed: PlacedMarks) -> Bools:
    """Little is cut short: a clip hides whole words, and the page's edge whole runs of them."""
    record, unseen = placed.record, _in_off_layer(placed.record)
    cut = np.zeros(len(unseen), bool)
    if not _all_inside(placed.marks.origins, record.page_box):
        cut = whole(~boxes.meet(placed.boxes, np.array(record.page_box)), placed.gaps > _RUN_GAP)
        # A little text beside the page is a slug or a running head, and mingles with nothing. Much
        # of it is another page of the same sheet. If it is all there is, the box is in doubt.
        cut &= _ANOTHER_PAGE < cut.mean() < 1
    if placed.is_cut.any():
        cut |= _clipped(placed, unseen)
    return unseen | cut & ~np.repeat(record.unclipped, record.lengths)


def whole(flags: Bools, starts: Bools) -> Bools:
    """The flags of those stretches in which every mark has its flag."""
    stretches = np.cumsum(starts)
    complete: Bools = np.bincount(stretches, ~flags)[stretches] == 0
    return complete


def changes(table: Floats) -> Bools:
    """Which rows differ from the one before?"""
    differs: Bools = (table != np.roll(table, 1, axis=0)).any(axis=1)
    return differs


def _in_off_layer(record: Record) -> Bools:
    """The OCR text of a scan may be put out of sight in this way, and is still the page's text."""
    off = record.in_off_layer
    if record.has_images:
        off = off & record.visible & ~off.all()
    return np.repeat(off, record.lengths)


def _clipped(placed: PlacedMarks, in_off_layer: Bools) -> Bools:
    """The words outside their clips, and the hidden ends that would join another cell's text."""
    clips = placed.clips
    outside = ~(boxes.meet(placed.boxes, clips) & boxes.are_boxes(clips))
    if not outside.any():
        return outside
    starts = placed.word_starts | changes(clips)
    # A page that is printed in bands may have a whole line in each band. That line stays whole.
    outside &= ~whole(placed.with_copies(~outside), starts)
    clipped = whole(outside, starts)
    ends, shown = np.flatnonzero(outside & ~clipped), ~(outside | placed.blank | in_off_layer)
    reach = np.abs(placed.marks.forward[ends, None].view(np.float32)) * _JOINING_GAP
    other_clips = clips[shown]
    neighbours = boxes.last_meeting(
        placed.cores[ends] + np.hstack([-reach, reach]),
        placed.cores[shown],
        lambda end, mark: (clips[ends[end]] != other_clips[mark]).any(axis=1),
    )
    words = np.cumsum(starts)
    return clipped | outside & np.isin(words, words[ends[neighbours >= 0]])


def _all_inside(points: Points, box: tuple[float, ...]) -> bool:
    left, bottom, right, top = box
    x, y = points.real, points.imag
    return bool(((left <= x) & (x <= right) & (bottom <= y) & (y <= top)).all())
