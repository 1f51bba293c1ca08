"""Decide which gaps are spaces. Our bearings are rougher than those that layout is used to."""

import numpy as np

from detofu._outlines import letters
from detofu._outlines.faces import Faces
from detofu._outlines.geometry import middles, quantiles
from detofu._outlines.places import Places
from detofu._values import Bools, Floats, Ints

# In ems.
_SPACES, _USUAL_SPACE, _LEAST_SPACES = (0.12, 0.8), 0.25, (0.11, 0.25)
_PLAINLY_NONE, _PLAINLY_A_SPACE, _STEP = 0.06, 0.22, 0.05  # to layout
_TWO_HALF_CELLS = (0.92, 1.1)

_OF_A_SPACE = 0.55
_NARROW, _IN_WORDS, _WIDE = 0.25, 0.4, 0.95  # quantiles
_FEWEST_SPACES, _FEWEST_TRACKED = 3, 8


def advances(places: Places, found: Faces, lefts: Floats, usual: Floats) -> Floats:
    """For each place: its shape's advance, or one that plainly leaves a space or none."""
    ems, own = found.ems[places.shapes], usual[places.shapes]
    origins = places.boxes[:, 0] - lefts[places.shapes] * ems
    is_spaced = ~places.each(lambda glance: letters.is_ideographic(glance.text)) & ~places.stacked
    is_open = is_spaced[:-1] & is_spaced[1:] & ~np.isnan(places.gaps)
    room = np.where(is_open, np.diff(origins) / ems[:-1] - own[:-1], np.nan)

    beyond = room - _tracking(places, room)
    spaces = np.where((beyond > _SPACES[0]) & (beyond < _SPACES[1]), beyond, np.nan)
    narrow = _usual(spaces, found.numbers[places.shapes[:-1]], _NARROW, _FEWEST_SPACES)
    is_space = beyond > (_OF_A_SPACE * np.nan_to_num(narrow, nan=_USUAL_SPACE)).clip(*_LEAST_SPACES)
    is_space &= ~_in_half_width_numbers(places, ems)

    wanted = np.where(is_space, room.clip(min=_PLAINLY_A_SPACE), room.clip(max=_PLAINLY_NONE))
    changes = np.nan_to_num(room - wanted) / _STEP  # a repair needs a glyph for each advance
    changes = _STEP * np.sign(changes) * np.ceil(np.abs(changes))
    return (own + np.append(changes, 0)).clip(min=_STEP)


def _usual(values: Floats, groups: Ints, share: float, fewest: int) -> Floats:
    """For each value, a quantile of its group, or NaN if that has too few."""
    counts = np.bincount(groups, ~np.isnan(values))
    return np.where(counts >= fewest, quantiles(values, groups, len(counts), share), np.nan)[groups]


def _tracking(places: Places, room: Floats) -> Floats:
    """Letters that are spaced out differ from a row of single ones by having wider gaps too."""
    is_letter, runs = places.each(lambda glance: glance.text.isalpha()), places.runs[:-1]
    between = np.where(is_letter[:-1] & is_letter[1:] & (room < 1), room, np.nan)
    usual, wide = (_usual(between, runs, share, _FEWEST_TRACKED) for share in (_IN_WORDS, _WIDE))
    return np.where((usual < _SPACES[0]) | (wide > usual + _USUAL_SPACE / 2), usual, 0)


def _in_half_width_numbers(places: Places, ems: Floats) -> Bools:
    """In a Japanese or Chinese font, the comma of 1,000 is as wide as a digit, and at its left."""
    found = np.zeros(len(places) - 1, bool)
    if places.each_shape(lambda glance: letters.is_ideographic(glance.text)).any():
        is_digit = np.pad(places.each(lambda glance: glance.text in letters.DIGITS), (0, 2))
        is_stop = ~places.each(letters.hints_at_size)
        is_comma = places.each(lambda glance: glance.top - glance.bottom > _PLAINLY_A_SPACE)
        centres = middles(places.boxes).real
        steps = (centres[2:] - centres[:-2]) / ems[2:]
        found[1:] = is_digit[:-4] & is_stop[1:-1] & is_digit[2:-2]
        found[1:] &= (steps > _TWO_HALF_CELLS[0]) & (steps < _TWO_HALF_CELLS[1])
        found[1:] &= ~is_comma[1:-1] | (is_digit[3:-1] & is_digit[4:])
    return found
