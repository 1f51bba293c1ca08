"""Find the text that is struck out, by a thin rule or by a StrikeOut annotation.

The rule must pass through the middle of letters, end where they end, and not end on another rule. A
strike that is slanted, wavy or an image is not found.
"""

import numpy as np

from detofu._content import boxes, colours
from detofu._content.paint import Paint
from detofu._content.visibility import PlacedMarks
from detofu._values import Bools, Floats, Ints, Points

# In ems.
_MIDDLE, _MIDDLE_OF_A_COLUMN = (0.15, 0.52), (-0.15, 0.15)  # a strike's height above the baseline
_THICKEST = 0.2
_NARROWEST_LETTER = 0.15
_OVERHANG, _OVERHANG_OF_ONE_LETTER = 0.7, 0.45  # a rule's total length beyond its text

_LEAST_FILLED = 0.6  # the share of a rule's length that its text must fill
_LEAST_CROSSED = 0.8  # the share of the text's length that the rule must cross

_THICKEST_RULE, _ROUNDING = 8.0, 0.05  # points


def struck(placed: PlacedMarks, shown: Bools) -> Bools:
    record, marks, paint = placed.record, placed.marks, placed.record.paint
    if not len(paint.rows) and not len(record.strike_outs):
        return np.zeros(len(shown), bool)
    thicknesses = boxes.thicknesses(paint.boxes)
    is_rule = paint.is_rectangle & (thicknesses < _THICKEST_RULE) & ~colours.alike(paint.colours, 1)
    is_rule &= thicknesses <= paint.border_widths + _ROUNDING  # a hollow rectangle is no rule
    if not is_rule.any() and not len(record.strike_outs):
        return np.zeros(len(shown), bool)

    # A strike must cross a short line through the middle of each mark.
    middles = boxes.of_marks(marks, (marks.advances / 2,) * 2, _heights(marks.vertical))
    found = np.zeros(len(shown), bool)
    if len(record.strike_outs):
        centres = np.tile((middles[:, :2] + middles[:, 2:]) / 2, 2)
        found = boxes.last_meeting(centres, record.strike_outs) >= 0
    rows = np.flatnonzero(shown & record.visible[placed.strings])
    found[_ruled_through(placed, rows, middles, paint.at(is_rule))] = True
    if found.any():
        # An accent has no advance, so it is struck if the letter before it is.
        is_letter = marks.advances > _NARROWEST_LETTER
        found = found[np.maximum.accumulate(np.arange(len(found)) * is_letter)]
    return found & shown


def _heights(vertical: Bools) -> tuple[Floats, Floats]:
    """The least and the greatest height of a strike through each mark."""
    low, high = (np.where(vertical, *ems) for ems in zip(_MIDDLE_OF_A_COLUMN, _MIDDLE, strict=True))
    return low, high


def _ruled_through(placed: PlacedMarks, rows: Ints, middles: Floats, rules: Paint) -> Ints:
    """The rows that a rule strikes. A line of a table or a chart is longer than its text."""
    marks = placed.marks

    def corners_of(mark: Ints, rule: Ints) -> Points:
        """Two opposite corners of each rule, relative to the mark's origin and direction."""
        corners = np.ascontiguousarray(rules.boxes[rule], np.float32).view(np.complex64)
        rotated: Points = corners * placed.directions[mark, None].conjugate()
        return rotated - placed.places[mark, None]

    def strikes(row: Ints, rule: Ints) -> Bools:
        mark = rows[row]
        corners = corners_of(mark, rule) / placed.sizes[mark, None]
        extent, height = corners[:, 1] - corners[:, 0], corners.imag.mean(axis=1)
        low, high = _heights(marks.vertical[mark])
        is_thin: Bools = np.abs(extent.imag) < np.minimum(_THICKEST, np.abs(extent.real) / 2)
        return is_thin & (low <= height) & (height <= high)

    which = boxes.last_meeting(middles[rows], rules.boxes, strikes)
    rows, which = rows[which >= 0], which[which >= 0]
    if not len(rows):
        return rows
    order = np.argsort(which, kind="stable")
    rows, which = rows[order], which[order]
    _, firsts, groups = np.unique(which, return_index=True, return_inverse=True)

    # The marks are now grouped by rule. Compare each rule's extent with that of its marks.
    start, end = np.sort(corners_of(rows, which).real, axis=1).T
    widths, lengths = np.abs(marks.forward[rows]) * marks.advances[rows], (end - start)[firsts]
    before, after = np.minimum.reduceat(-start, firsts), np.minimum.reduceat(end - widths, firsts)
    letters = np.bincount(groups, ~placed.blank[rows] & (marks.advances[rows] > _NARROWEST_LETTER))
    overhang = (
        np.where(letters > 1, _OVERHANG, _OVERHANG_OF_ONE_LETTER) * placed.sizes[rows[firsts]]
    )
    fits = (letters > 0) & (before.clip(0) + after.clip(0) <= overhang)
    fits &= np.bincount(groups, widths) >= _LEAST_FILLED * lengths
    fits &= lengths >= _LEAST_CROSSED * (lengths - before - after)
    fits[fits] = ~_are_sides(which[firsts][fits], rules)
    rows, which = rows[fits[groups]], which[fits[groups]]

    # The shading of a merged cell may be painted over a rule that ran through it.
    covers = placed.record.paint.at(placed.record.paint.is_solid)
    last = boxes.last_containing(middles[rows], covers.boxes)
    return rows[np.append(covers.rows, -1)[last] < rules.rows[which]]


def _are_sides(some: Ints, rules: Paint) -> Bools:
    """Which of some rules end on a rule at right angles, as the side of a frame or a cell does?"""
    sides = boxes.sides(rules.boxes)
    is_horizontal = sides[:, 0] > sides[:, 1]
    corners = rules.boxes[some].reshape(-1, 2)
    crossing = boxes.last_meeting(
        np.hstack([corners - _ROUNDING, corners + _ROUNDING]),
        rules.boxes,
        lambda corner, other: is_horizontal[some[corner // 2]] != is_horizontal[other],
    )
    return (crossing[::2] >= 0) | (crossing[1::2] >= 0)
