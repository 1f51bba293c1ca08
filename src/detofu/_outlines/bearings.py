"""Estimate the room on either side of each shape, so that only a space leaves a gap."""

import numpy as np

from detofu._outlines import letters
from detofu._outlines.faces import Faces
from detofu._outlines.geometry import means, middles, nearest_flagged, quantiles, sides
from detofu._outlines.places import Places
from detofu._scripts.properties import is_full_width
from detofu._values import Bools, Floats, Ints

# In ems.
_USUAL_GAP, _GAPS = 0.08, (0.0, 0.3)
_BESIDE_A_STOP, _OVERHANG = 0.03, 0.04
_DIGIT_CELL, _HANGUL_CELL = 0.54, 0.96
_SAME_PITCH, _ASTRAY = 0.04, 0.1
_SMALLEST_IDEOGRAPH, _NOT_FULL = 0.65, 0.96
_LESS_THAN_A_SPACE, _TOO_NARROW_FOR_A_SPACE = 0.12, 0.22  # between cells, and between inks
_FULL_ENOUGH = 0.85

_IN_WORDS = 0.4  # a quantile of the gaps, most of which are within words
_TIGHTEST = 0.1  # a quantile
_FEWEST_PAIRS = 8
_ROUNDS, _DOUBT = 3, 1.0  # the first estimate counts for so many neighbours
_STOPS = frozenset(".,:;!|'’‘()[]")
# Their ink reaches to the edge of their cells.
_OPEN_LEFT = frozenset("AJTVWXYfjtvwxyÀÁÂÄÅΔΛγλνχДЛЖУджлтъ/")
_OPEN_RIGHT = frozenset("AFKLPTVWXYfkrtvwxyÀÁÂÄÅΓΔΛγλνχЖУгжкт/")
_CLOSING, _OPENING = frozenset("、。」』】〕〉》"), frozenset("「『【〔〈《")


class _Pairs:
    """Shapes that stand side by side."""

    def __init__(self, places: Places, found: Faces) -> None:
        # A leader's dots would outvote all the letters.
        repeats = np.diff(places.shapes) == 0
        in_leader = repeats & np.append(repeats[1:], False)
        rows = np.flatnonzero(~np.isnan(places.gaps) & ~places.stacked[1:] & ~in_leader)
        self.firsts, self.seconds = places.shapes[rows], places.shapes[rows + 1]
        self.gaps = places.gaps[rows] / np.maximum(found.ems[self.firsts], found.ems[self.seconds])
        self.widths = sides(places.shape_boxes)[:, 0] / found.ems
        self.pitches = self.gaps + (self.widths[self.firsts] + self.widths[self.seconds]) / 2
        self.runs = places.runs[rows]
        self.faces, self.count = found.numbers, len(found.numbers)

    def of_face(self, values: Floats, among: Bools, share: float) -> Floats:
        """For each shape, a quantile over the pairs of its face that are both among some shapes."""
        faces = self.faces[self.firsts]
        both = among[self.firsts] & among[self.seconds] & (faces == self.faces[self.seconds])
        return quantiles(values[both], faces[both], self.count, share)[self.faces]

    def room(self, lefts: Floats, rights: Floats) -> Floats:
        return self.gaps - rights[self.firsts] - lefts[self.seconds]


def bearings(places: Places, found: Faces) -> tuple[Floats, Floats]:
    """For each shape, in ems: the room on its left, and its advance."""
    pairs, texts = _Pairs(places, found), places.each_shape(lambda glance: glance.text)
    is_hangul = np.array(list(map(letters.is_hangul, texts)))
    is_square = np.array(list(map(letters.is_square, texts)))
    is_large = sides(places.shape_boxes).max(axis=1) > _SMALLEST_IDEOGRAPH * found.ems
    is_square &= is_large | (texts < "一")  # a smaller 十 is a plus sign
    is_ideograph = is_square & ~is_hangul
    is_digit = np.array([text.isdigit() for text in texts])

    is_letter = np.array([text.isalpha() for text in texts]) & ~is_square
    usual = np.nan_to_num(pairs.of_face(pairs.gaps, is_letter, _IN_WORDS), nan=_USUAL_GAP)
    usual = np.where(usual > _GAPS[1], _USUAL_GAP, usual.clip(min=_GAPS[0]))
    cells = pairs.widths + usual + 2 * _BESIDE_A_STOP * np.isin(texts, list(_STOPS))
    cells = np.where(is_digit, np.maximum(cells, _pitch(pairs, is_digit, _DIGIT_CELL)), cells)
    cells = np.where(is_hangul, _pitch(pairs, is_hangul, _HANGUL_CELL), cells)
    pitches = np.where(is_square, np.nan, _monospaced(pairs, is_letter))
    is_even = ~np.isnan(pitches)
    cells = np.select([is_ideograph, is_even], [1, pitches], cells)

    beside = (cells - pairs.widths) / 2
    tight = np.where(is_even, 0, usual / 2 + _USUAL_GAP / 8)
    lefts = (
        beside - tight * np.isin(texts, list(_OPEN_LEFT)) - _OVERHANG * ~is_even * (texts == "j")
    )
    rights = (
        beside - tight * np.isin(texts, list(_OPEN_RIGHT)) - _OVERHANG * ~is_even * (texts == "f")
    )
    lefts, rights = _refined(pairs, lefts, rights, ~is_ideograph)
    # A wide m must not pass for a full-width one.
    is_wide = is_letter & is_full_width(lefts + pairs.widths + rights)
    rights = np.where(is_wide, _NOT_FULL - lefts - pairs.widths, rights)
    lefts, rights = _full_width(pairs, lefts, rights, texts, is_ideograph)
    in_column = _in_columns(places, found, is_square)
    lefts = np.where(np.isnan(in_column), lefts, in_column)
    return lefts, np.where(np.isnan(in_column), lefts + pairs.widths + rights, 1).round(3)


def _pitch(pairs: _Pairs, among: Bools, usual: float) -> Floats:
    """Of shapes that have one advance, as digits do. Wider steps have a space in them."""
    is_close = (pairs.pitches < 1.25 * usual) | (pairs.gaps < _TOO_NARROW_FOR_A_SPACE)
    steps = np.where(is_close, pairs.pitches, np.nan)
    return np.nan_to_num(pairs.of_face(steps, among, 0.5), nan=usual)


def _monospaced(pairs: _Pairs, is_letter: Bools) -> Floats:
    """For each shape, the one advance of its face, or NaN."""
    pitches = pairs.of_face(pairs.pitches, is_letter, _IN_WORDS)
    rows = is_letter[pairs.firsts] & is_letter[pairs.seconds]
    rows &= pairs.pitches < 1.5 * pitches[pairs.firsts]
    faces = pairs.faces[pairs.firsts[rows]]

    def unevenness(values: Floats) -> Floats:
        offsets = values - pairs.of_face(values, is_letter, _IN_WORDS)[pairs.firsts]
        return means(np.abs(offsets[rows]).clip(max=_ASTRAY), faces, pairs.count)

    # Cyrillic letters are nearly of one width in any typeface, but their gaps are more even still.
    is_even = unevenness(pairs.pitches) < np.minimum(unevenness(pairs.gaps), _SAME_PITCH)
    is_even &= np.bincount(faces, minlength=pairs.count) >= _FEWEST_PAIRS
    return np.where(is_even[pairs.faces], pitches, np.nan)


def _refined(pairs: _Pairs, lefts: Floats, rights: Floats, among: Bools) -> tuple[Floats, Floats]:
    """Share out what is left between neighbours, beyond the spaces of their line."""

    def shares(owners: Ints, room: Floats) -> Floats:
        rows = (np.abs(room) < _LESS_THAN_A_SPACE) & among[pairs.firsts] & among[pairs.seconds]
        counts = np.bincount(owners[rows], minlength=pairs.count)
        return np.bincount(owners[rows], room[rows], pairs.count) / (counts + _DOUBT) / 2

    for _ in range(_ROUNDS):
        room = pairs.room(lefts, rights)
        spaces = np.where((room > _LESS_THAN_A_SPACE) & (room < 1), room, np.nan)
        usual = quantiles(spaces, pairs.runs, pairs.runs.max(initial=0) + 1)[pairs.runs]
        room -= np.nan_to_num(usual * (room > usual / 2))
        lefts, rights = lefts + shares(pairs.seconds, room), rights + shares(pairs.firsts, room)
    return lefts, rights


def _full_width(
    pairs: _Pairs, lefts: Floats, rights: Floats, texts: np.ndarray, is_ideograph: Bools
) -> tuple[Floats, Floats]:
    """Among ideographs, a mark that never has a neighbour near it fills a square of its own."""
    room = pairs.room(lefts, rights)
    before = lefts + quantiles(room, pairs.seconds, pairs.count, _TIGHTEST)
    after = rights + quantiles(room, pairs.firsts, pairs.count, _TIGHTEST)
    spare = 1 - pairs.widths
    owners = np.r_[pairs.firsts, pairs.seconds]
    beside_ideographs = means(is_ideograph[np.r_[pairs.seconds, pairs.firsts]], owners, pairs.count)
    span = np.fmin(before, spare) + pairs.widths + np.fmin(after, spare)
    is_full = (beside_ideographs > 0.3) & (span > _FULL_ENOUGH)
    is_full |= np.isin(texts, list(_CLOSING | _OPENING)) & (beside_ideographs > 0)
    # A letter or digit is in the middle of its square.
    is_centred = np.abs(np.fmin(before, after) - spare / 2) < _ASTRAY
    is_full &= ~is_ideograph & (is_centred | ~np.char.isalnum(texts))
    centred = np.fmax(np.fmin(spare / 2, before), spare - np.fmin(after, spare))
    left = np.select(
        [np.isin(texts, list(_CLOSING)), np.isin(texts, list(_OPENING))],
        [np.fmin(before, _USUAL_GAP), spare - _USUAL_GAP],
        centred,
    )
    return np.where(is_full, left, lefts), np.where(is_full, spare - left, rights)


def _in_columns(places: Places, found: Faces, is_square: Bools) -> Floats:
    """The left bearings of marks that stand mostly in columns, where they may be off centre."""
    on_axis = places.stacked & is_square[places.shapes]
    count = len(places.distinct)
    if not on_axis.any():
        return np.full(count, np.nan)
    axes = quantiles(
        np.where(on_axis, middles(places.boxes).real, np.nan), places.runs, len(places)
    )
    before, _ = nearest_flagged(on_axis)
    lefts = (places.boxes[:, 0] - axes[places.runs[before]]) / found.ems[places.shapes] + 0.5
    lefts[~places.stacked | (lefts < -0.1) | (lefts > 1)] = np.nan
    mostly = means(places.stacked, places.shapes, count) > 0.5
    return np.where(mostly, quantiles(lefts, places.shapes, count), np.nan)
