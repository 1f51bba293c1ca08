"""Find watermarks: text that lies across a page, and is no part of its sentences or cells.

A watermark is tagged as one, or is large, slanted and pale. Two of those three signs are enough if
the text crosses other text.
"""

import numpy as np

from detofu._content import boxes
from detofu._content.visibility import PlacedMarks
from detofu._values import Bools, Ints, Points

_PALE, _WHITE = 0.55, 0.98  # lightness, from 0 for black to 1
_PALE_IF_SLANTED = 0.45
_LEAST_SLOPE = np.tan(np.radians(12))  # from the nearest edge of the page
_LARGE = 2.0  # times the size of most of the page's text
_FEWEST_MARKS, _FEWEST_CROSSED = 2, 3
_LEAST_CROSSING, _LEAST_CROSSING_IF_SLANTED = 0.4, 0.15  # share of marks over other text
_LETTER_HEIGHT, _LETTER_MIDDLE = 0.7, 0.35  # ems
_LIGHTNESS_STEPS = 20  # how many shades count as different styles
_LUMINANCE = np.array([0.3, 0.59, 0.11], np.float32)  # ISO 32000-1, 10.3.2
_MOST_STYLES = 16  # a page with more candidate styles is a map or a poster


def watermarks(placed: PlacedMarks, shown: Bools) -> Bools:
    """Marks of one size, slant and colour are judged together, since a watermark may repeat."""
    record = placed.record
    found = record.in_watermark.repeat(record.lengths) & shown
    lightness = record.inks.colours @ _LUMINANCE
    is_pale = (lightness >= _PALE) & (lightness < _WHITE)
    is_slanted = _are_slanted(record.matrices[0])
    is_pale |= is_slanted & (lightness >= _PALE_IF_SLANTED) & (lightness < _WHITE)
    if not (record.visible & (is_pale | is_slanted)).any():
        return found

    strings, sizes, inked = placed.strings, placed.sizes, shown & ~placed.blank
    is_pale, is_slanted = is_pale[strings], is_slanted[strings]
    body = np.flatnonzero(inked & ~is_pale & ~is_slanted)
    if not len(body):
        return found
    is_large = sizes >= _LARGE * np.median(sizes[body])
    signs = np.sum([is_pale, is_slanted, is_large], axis=0)
    rows = np.flatnonzero(shown & record.visible[strings] & (signs >= 2))
    features = np.column_stack(
        [
            sizes[rows],
            np.angle(placed.directions[rows], deg=True),
            _LIGHTNESS_STEPS * lightness[strings[rows]],
        ]
    )
    styles, which = np.unique(np.rint(features), axis=0, return_inverse=True)
    for style in range(len(styles) if len(styles) <= _MOST_STYLES else 0):
        members = rows[which.ravel() == style]  # NumPy 2.0.0 gives a column
        letters = members[inked[members]]
        if len(letters) >= _FEWEST_MARKS:
            smaller = body[_LARGE * sizes[body] <= sizes[letters[0]]]
            crossed = body if is_slanted[letters[0]] else smaller
            least = _LEAST_CROSSING_IF_SLANTED if is_slanted[letters[0]] else _LEAST_CROSSING
            has_every_sign = signs[letters[0]] == 3
            found[members] |= has_every_sign or _lie_across(placed, letters, crossed, least)
    return found


def _are_slanted(directions: Points) -> Bools:
    x, y = np.abs(directions.real), np.abs(directions.imag)
    return np.minimum(x, y) > _LEAST_SLOPE * np.maximum(x, y)


def _lie_across(placed: PlacedMarks, letters: Ints, others: Ints, least_share: float) -> bool:
    """Do enough of the letters cover the centre of another mark?"""
    marks = placed.marks
    middles = marks.origins + marks.forward * marks.advances / 2 + marks.across * _LETTER_MIDDLE

    def holds(letter: Ints, other: Ints) -> Bools:
        letter = letters[letter]
        offset = (middles[others[other]] - middles[letter]) / placed.directions[letter]
        width = np.abs(marks.forward[letter]) * marks.advances[letter]
        within: Bools = 2 * np.abs(offset.real) < width
        return within & (2 * np.abs(offset.imag) < _LETTER_HEIGHT * placed.sizes[letter])

    own, theirs = placed.boxes[letters], placed.boxes[others]
    crossing = boxes.last_meeting(own, theirs, holds) >= 0
    crossed = boxes.last_meeting(theirs, own, lambda other, letter: holds(letter, other)) >= 0
    return bool(crossing.mean() >= least_share and crossed.sum() >= _FEWEST_CROSSED)
