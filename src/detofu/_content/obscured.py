"""Find the text that has the colour of its background, or lies under opaque paint.

To drop text that a reader sees is far worse than to keep text that none does. So only text of one
known colour is judged, only lone rectangles count as paint, and all else near a word keeps it.
"""

import numpy as np

from detofu._content import boxes, colours
from detofu._content.paint import Paint
from detofu._content.visibility import PlacedMarks, changes, whole
from detofu._values import Bools, Floats, Ints

_PAPER = np.ones((1, 3), np.float32)
_THINNEST_COVER = 2.0  # points
_LARGEST_LETTER, _NO_ADVANCE = 1.5, 0.1  # ems


def obscured(placed: PlacedMarks, hidden: Bools) -> Bools:
    """Of the marks that are not hidden already."""
    record, paint = placed.record, placed.record.paint
    found, judged = np.zeros(len(hidden), bool), record.inks.is_known & record.visible
    covers = paint.at(paint.is_solid & (_sides(paint.boxes).min(axis=1) > _THINNEST_COVER))
    has_white = (judged & colours.alike(record.inks.colours, _PAPER)).any()
    if record.damaged or not (len(covers.rows) or has_white):
        return found
    judged = judged[placed.strings] & ~hidden
    rows, inks = record.rows[placed.strings], record.inks.colours[placed.strings]

    # The last cover that holds a mark is either over it, or is its background.
    cores = placed.cores
    last = boxes.last_meeting(
        cores, covers.boxes, lambda mark, cover: boxes.inside(cores[mark], covers.boxes[cover])
    )
    cover_rows = np.append(covers.rows, -1)[last]
    covered = judged & (cover_rows > rows)
    blends = judged & ~covered & np.append(covers.is_known, True)[last]
    blends &= colours.alike(inks, np.vstack([covers.colours, _PAPER])[last])
    if not (covered | blends).any():
        return found

    marks = np.flatnonzero(blends)
    blends[marks] = ~_on_other_paint(placed, marks, paint, cover_rows[marks])
    marks = np.flatnonzero(blends)
    blends[marks] = ~_on_other_text(placed, marks, ~hidden & ~covered, inks)
    marks = np.flatnonzero(covered | blends)
    redrawn = marks[_is_redrawn(placed, marks, paint)]
    covered[redrawn] = blends[redrawn] = False

    found = whole(covered, placed.word_starts) | whole(blends, placed.word_starts | changes(inks))
    # A space shows nothing in any colour, so it goes only with the word before it.
    words_before = np.maximum.accumulate(np.arange(len(found)) * ~placed.blank)
    return found & (found & ~placed.blank)[words_before]


def _sides(of: Floats) -> Floats:
    return of[:, 2:] - of[:, :2]


def _on_other_paint(placed: PlacedMarks, marks: Ints, paint: Paint, backgrounds: Ints) -> Bools:
    """Does paint that may have another colour lie between each mark and its background's row?

    Paint over it counts if it may blend, since white ink and bare paper blend differently (11.4.7).
    """
    strings, own = placed.strings[marks], placed.boxes[marks]
    rows, inks = placed.record.rows[strings], placed.record.inks.colours[strings]
    hollows = paint.boxes + np.outer(paint.rims, boxes.INWARDS)

    def contrasts(mark: Ints, other: Ints) -> Bools:
        matters = (paint.rows[other] < rows[mark]) | ~paint.is_known[other]
        matters &= backgrounds[mark] < paint.rows[other]
        same = paint.is_known[other] & colours.alike(inks[mark], paint.colours[other])
        return matters & ~same & ~boxes.inside(own[mark], hollows[other])

    return boxes.last_meeting(own, paint.boxes, contrasts) >= 0


def _on_other_text(placed: PlacedMarks, marks: Ints, shown: Bools, inks: Floats) -> Bools:
    """A white figure may lie on a black ● or on its own shadow."""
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
    """An image or outlines that are painted later may show the same words, as a scan does."""
    rows, later = placed.record.rows[placed.strings[marks]], paint.at(~paint.is_rectangle)
    heights = _sides(later.boxes).min(axis=1)

    def may_be_text(mark: Ints, other: Ints) -> Bools:
        is_letter = heights[other] < _LARGEST_LETTER * placed.sizes[marks[mark]]
        return (later.rows[other] > rows[mark]) & (later.is_image[other] | is_letter)

    return boxes.last_meeting(placed.cores[marks], later.boxes, may_be_text) >= 0
