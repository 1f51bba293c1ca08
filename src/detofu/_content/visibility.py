"""Find the text that no viewer shows. Its glyphs are still decided and repaired.

These are left out of the page:
- text in a layer that is off, unless it is a scan's OCR layer;
- whole words outside their clip, unless another clip shows them in the same place;
- the clipped end of a word, if it would join other text;
- runs of words off the page, if they are many, as on a cropped two-page spread;
- words in the colour of their background, unless they touch something of another colour;
- words under one opaque rectangle, unless an image or outlines are painted over them.

Dropping visible text is far worse than keeping hidden text. So the last two rules spare text that
is stroked, transparent, blended, overprinted, in a spot colour or a pattern, in a Type 3 font, or
in a layer or an annotation.
"""

from functools import cached_property

import numpy as np

from detofu._content import boxes, colours
from detofu._content.paint import Paint
from detofu._content.record import PageRecord
from detofu._values import Bools, Floats, Ints, PageMarks, Points

# In ems.
_ASCENT, _DESCENT, _HALF_COLUMN = 0.8, 0.2, 0.5
_CORE_ASCENT, _CORE_DESCENT = 0.66, 0.02  # a letter is unreadable once this part is covered
_NARROWEST = 0.25  # the least width of a mark's box, since an accent has no advance
_WORD_GAP, _RUN_GAP = 0.15, 1.0
_IDEOGRAPH = 0.99  # the least advance of an ideograph
_SAME_PLACE = 0.08
_JOINING_GAP = 0.5  # clipped text this close to other text could be read as part of it

_SIDE_BEARING = 0.1  # the share of a glyph's advance that has no ink, on each side
_ANOTHER_PAGE = 0.25  # more off-page marks than this share belong to another page


_PAPER = np.ones((1, 3), np.float32)
_THINNEST_COVER = 2.0  # points
_TALLEST_OUTLINED_LETTER, _NO_ADVANCE = 1.5, 0.1  # ems


class PlacedMarks:
    """A page's marks and their geometry, computed on demand since most pages need little."""

    def __init__(self, marks: PageMarks, record: PageRecord, blank: Bools, mirrored: Bools) -> None:
        self.marks, self.record, self.blank, self._mirrored = marks, record, blank, mirrored

    @cached_property
    def strings(self) -> Ints:
        """The index of each mark's string in the record."""
        return np.arange(len(self.record.lengths)).repeat(self.record.lengths)

    @cached_property
    def sizes(self) -> Floats:
        return np.abs(self.marks.across)

    @cached_property
    def directions(self) -> Points:
        return np.sign(self.marks.forward)

    @cached_property
    def clips(self) -> Floats:
        assert self.record.clips is not None
        return self.record.clips.T.repeat(self.record.lengths, axis=1).T  # each side is contiguous

    @cached_property
    def boxes(self) -> Floats:
        """For each mark, a box that would hold the ink of an ordinary letter."""
        return self._boxes(0, _ASCENT, _DESCENT)

    @cached_property
    def cores(self) -> Floats:
        """The boxes without side bearings and descenders."""
        return self._boxes(_SIDE_BEARING, _CORE_ASCENT, _CORE_DESCENT)

    def _boxes(self, inset: float, ascent: float, descent: float) -> Floats:
        marks = self.marks
        above = np.where(marks.vertical, _HALF_COLUMN, ascent)
        # A mirrored glyph may lie on either side of its baseline.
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
        """Each space and each ideograph (a wide glyph like its neighbour) is a word by itself."""
        advances = self.marks.advances
        apart = self.blank | (advances > _IDEOGRAPH) & (advances == np.roll(advances, 1))
        starts: Bools = (self.gaps > _WORD_GAP) | apart | np.roll(apart, 1)
        return starts

    @cached_property
    def places(self) -> Points:
        """The origins, each rotated so that its line runs to the right."""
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
        """Extend the flags to all marks that show the same glyph in the same place."""
        flagged: Bools = np.bincount(self.originals, flags)[self.originals] > 0
        return flagged

    @cached_property
    def is_cut(self) -> Bools:
        """Does each mark reach outside its clip?"""
        if self.record.clips is None:
            return np.zeros(len(self.blank), bool)
        return ~boxes.inside(self.boxes, self.clips)


def hidden(placed: PlacedMarks) -> Bools:
    """The marks in a layer that is off, outside their clip, or off the page."""
    record, unseen = placed.record, _in_off_layer(placed.record)
    is_on_page = _all_inside(placed.marks.origins, record.page_box)
    if is_on_page and record.clips is None:
        return unseen
    cut = np.zeros(len(unseen), bool)
    if not is_on_page:
        cut = whole(~boxes.meet(placed.boxes, np.array(record.page_box)), placed.gaps > _RUN_GAP)
        # A little text off the page is a printer's note or a running head, and harmless. Much of
        # it is another page of the same sheet. If all text is off the page, the box may be wrong.
        cut &= _ANOTHER_PAGE < cut.mean() < 1
    if placed.is_cut.any():
        cut |= _clipped(placed, unseen)
    return unseen | cut & ~np.repeat(record.unclipped, record.lengths)


def whole(flags: Bools, starts: Bools) -> Bools:
    """Keep the flags only in groups whose marks are all flagged. `starts` begins each group."""
    stretches = np.cumsum(starts)
    complete: Bools = np.bincount(stretches, ~flags)[stretches] == 0
    return complete


def changes(table: Floats) -> Bools:
    """Which rows differ from the previous row?"""
    differs: Bools = (table != np.roll(table, 1, axis=0)).any(axis=1)
    return differs


def _in_off_layer(record: PageRecord) -> Bools:
    """The marks in a layer that is off. A scan's OCR text may be there, and is kept."""
    off = record.in_off_layer
    if record.has_images:
        off = off & record.visible & ~off.all()
    return off.repeat(record.lengths)


def _clipped(placed: PlacedMarks, in_off_layer: Bools) -> Bools:
    """Words outside their clips, and clipped word ends that would join another cell's text."""
    clips = placed.clips
    outside = ~(boxes.meet(placed.boxes, clips) & boxes.are_boxes(clips))
    if not outside.any():
        return outside
    starts = placed.word_starts | changes(clips)
    # A page printed in bands may repeat a whole line in each band. That line stays whole.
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
    x, y = points.real.copy(), points.imag.copy()  # NumPy compares contiguous arrays far sooner
    return bool(((left <= x) & (x <= right) & (bottom <= y) & (y <= top)).all())


def obscured(placed: PlacedMarks, hidden: Bools) -> Bools:
    """The marks, not yet hidden, that have their background's colour or lie under solid paint."""
    record, paint = placed.record, placed.record.paint
    found, judged = np.zeros(len(hidden), bool), record.inks.is_known & record.visible
    is_cover = paint.is_solid & (boxes.thicknesses(paint.boxes) > _THINNEST_COVER)
    has_white = (judged & colours.alike(record.inks.colours, _PAPER)).any()
    if record.damaged or not (has_white or is_cover.any()):
        return found
    solids = paint.at(is_cover)
    judged = judged[placed.strings] & ~hidden
    rows, inks = record.rows[placed.strings], record.inks.colours.take(placed.strings, axis=0)

    # The last solid rectangle that contains a mark either covers it or is its background.
    last = boxes.last_containing(placed.cores, solids.boxes)
    solid_rows = np.append(solids.rows, -1)[last]
    covered = judged & (solid_rows > rows)
    blends = judged & ~covered & np.append(solids.is_known, True)[last]
    blends &= colours.alike(inks, np.vstack([solids.colours, _PAPER])[last])
    if not (covered | blends).any():
        return found

    marks = np.flatnonzero(blends)
    blends[marks] = ~_on_other_paint(placed, marks, paint, solid_rows[marks])
    marks = np.flatnonzero(blends)
    blends[marks] = ~_on_other_text(placed, marks, ~hidden & ~covered, inks)
    marks = np.flatnonzero(covered | blends)
    redrawn = marks[_is_redrawn(placed, marks, paint)]
    covered[redrawn] = blends[redrawn] = False

    found = whole(covered, placed.word_starts) | whole(blends, placed.word_starts | changes(inks))
    # A space has no ink, so it is dropped only together with the word before it.
    words_before = np.maximum.accumulate(np.arange(len(found)) * ~placed.blank)
    return found & (found & ~placed.blank)[words_before]


def _on_other_paint(placed: PlacedMarks, marks: Ints, paint: Paint, backgrounds: Ints) -> Bools:
    """Does paint of a possibly different colour lie between each mark and its background?

    Paint above the mark counts if it may blend, since white ink and paper blend differently
    (11.4.7).
    """
    strings, own = placed.strings[marks], placed.boxes[marks]
    rows, inks = placed.record.rows[strings], placed.record.inks.colours[strings]
    interiors = paint.boxes + np.outer(paint.border_widths, boxes.INWARDS)

    def contrasts(mark: Ints, other: Ints) -> Bools:
        matters = (paint.rows[other] < rows[mark]) | ~paint.is_known[other]
        matters &= backgrounds[mark] < paint.rows[other]
        same = paint.is_known[other] & colours.alike(inks[mark], paint.colours[other])
        return matters & ~same & ~boxes.inside(own[mark], interiors[other])

    return boxes.last_meeting(own, paint.boxes, contrasts) >= 0


def _on_other_text(placed: PlacedMarks, marks: Ints, shown: Bools, inks: Floats) -> Bools:
    """Is each mark on text of another colour, such as a black ● or its own shadow?"""
    record = placed.record
    others = np.flatnonzero(shown & record.visible[placed.strings] & ~placed.blank)
    is_known = record.inks.is_known[placed.strings]

    def contrasts(mark: Ints, other: Ints) -> Bools:
        mark, other = marks[mark], others[other]
        return (other < mark) & ~(is_known[other] & colours.alike(inks[mark], inks[other]))

    # The ink of a glyph without an advance may lie on either side of it.
    reach = placed.sizes[others] * (placed.marks.advances[others] < _NO_ADVANCE)
    theirs = placed.cores[others] - np.outer(reach, boxes.INWARDS)
    return boxes.last_meeting(placed.cores[marks], theirs, contrasts) >= 0


def _is_redrawn(placed: PlacedMarks, marks: Ints, paint: Paint) -> Bools:
    """Is an image or a letter-sized path painted over each mark? It may show the same text."""
    rows, later = placed.record.rows[placed.strings[marks]], paint.at(~paint.is_rectangle)
    heights = boxes.thicknesses(later.boxes)

    def may_be_text(mark: Ints, other: Ints) -> Bools:
        is_letter = heights[other] < _TALLEST_OUTLINED_LETTER * placed.sizes[marks[mark]]
        return (later.rows[other] > rows[mark]) & (later.is_image[other] | is_letter)

    return boxes.last_meeting(placed.cores[marks], later.boxes, may_be_text) >= 0
