"""Estimate each shape's side bearings and advance, and decide which gaps are spaces.

Outlines have no metrics, so the bearings come from all the gaps in a face. They are rougher than a
real font's, so each advance is then adjusted to leave either a clear space or none.
"""

import numpy as np

from detofu._outlines import letters
from detofu._outlines.faces import Faces
from detofu._outlines.geometry import means, middles, nearest_flagged, quantiles, sides
from detofu._outlines.occurrences import Occurrences
from detofu._scripts.properties import is_full_width, is_hangul_syllable, is_square_letter
from detofu._values import Bools, Floats, Ints

# In ems.
_USUAL_GAP, _GAPS = 0.08, (0.0, 0.3)
_BESIDE_A_STOP, _OVERHANG = 0.03, 0.04
_DIGIT_CELL, _HANGUL_CELL = 0.54, 0.96
_SAME_PITCH, _MAX_OFFSET = 0.04, 0.1
_SMALLEST_IDEOGRAPH, _NOT_FULL = 0.65, 0.96
_LESS_THAN_A_SPACE, _TOO_NARROW_FOR_A_SPACE = 0.12, 0.22  # between cells, and between inks
_FULL_ENOUGH = 0.85  # a mark with this much room is full-width

_IN_WORDS = 0.4  # this quantile of the gaps lies inside words, as most gaps do
_TIGHTEST = 0.1  # this quantile stands for the smallest gap, without its outliers
_FEWEST_PAIRS = 8  # a face needs so many pairs of letters to count as monospaced
# A step has a space in it beyond these multiples of the usual pitch, for digits and for letters.
_SPACED_STEP, _SPACED_CELL = 1.25, 1.5
_AMONG_IDEOGRAPHS = 0.3  # the share of a full-width mark's neighbours that are ideographs
_ROUNDS, _PRIOR = 3, 1.0  # the first estimate of a bearing weighs as much as _PRIOR gaps
_STOPS = frozenset(".,:;!|'’‘()[]")
# These letters have almost no bearing on one side.
_OPEN_LEFT = frozenset("AJTVWXYfjtvwxyÀÁÂÄÅΔΛγλνχДЛЖУджлтъ/")
_OPEN_RIGHT = frozenset("AFKLPTVWXYfkrtvwxyÀÁÂÄÅΓΔΛγλνχЖУгжкт/")
_CLOSING, _OPENING = frozenset("、。」』】〕〉》"), frozenset("「『【〔〈《")


# In ems.
_SPACES, _USUAL_SPACE, _LEAST_SPACES = (0.12, 0.8), 0.25, (0.11, 0.25)
_PLAINLY_NONE, _PLAINLY_A_SPACE = 0.06, 0.22  # gaps that later stages cannot misjudge
_STEP = 0.05  # advances change in steps, since a repaired font needs a glyph for each advance
_TWO_HALF_CELLS = (0.92, 1.1)

_OF_A_SPACE = 0.55  # a gap is a space if it has this share of the face's narrow spaces
_NARROW, _WIDE = 0.25, 0.95  # quantiles
_FEWEST_SPACES, _FEWEST_TRACKED = 3, 8


class _NeighbourPairs:
    """Every pair of neighbouring glyphs, with its gap and pitch in ems."""

    def __init__(self, glyphs: Occurrences, face_table: Faces) -> None:
        # Dot leaders are left out, since their gaps would outnumber those of the letters.
        repeats = np.diff(glyphs.shapes) == 0
        in_leader = repeats & np.append(repeats[1:], False)
        rows = np.flatnonzero(~np.isnan(glyphs.gaps) & ~glyphs.stacked[1:] & ~in_leader)
        self.firsts, self.seconds = glyphs.shapes[rows], glyphs.shapes[rows + 1]
        self.gaps = glyphs.gaps[rows] / np.maximum(
            face_table.ems[self.firsts], face_table.ems[self.seconds]
        )
        self.widths = sides(glyphs.shape_boxes)[:, 0] / face_table.ems
        self.pitches = self.gaps + (self.widths[self.firsts] + self.widths[self.seconds]) / 2
        self.runs = glyphs.runs[rows]
        self.faces, self.count = face_table.numbers, len(face_table.numbers)

    def of_face(self, values: Floats, among: Bools, share: float) -> Floats:
        """For each shape, a quantile of `values` over its face's pairs of shapes in `among`."""
        faces = self.faces[self.firsts]
        both = among[self.firsts] & among[self.seconds] & (faces == self.faces[self.seconds])
        return quantiles(values[both], faces[both], self.count, share)[self.faces]

    def room(self, lefts: Floats, rights: Floats) -> Floats:
        return self.gaps - rights[self.firsts] - lefts[self.seconds]


def bearings(glyphs: Occurrences, face_table: Faces) -> tuple[Floats, Floats]:
    """The left side bearing and the advance of each shape, in ems."""
    pairs, texts = (_NeighbourPairs(glyphs, face_table), glyphs.each_shape(lambda each: each.text))
    is_hangul = np.array(list(map(is_hangul_syllable, texts)))
    is_square = np.array(list(map(is_square_letter, texts)))
    is_large = sides(glyphs.shape_boxes).max(axis=1) > _SMALLEST_IDEOGRAPH * face_table.ems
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
    in_column = _in_columns(glyphs, face_table, is_square)
    lefts = np.where(np.isnan(in_column), lefts, in_column)
    return lefts, np.where(np.isnan(in_column), lefts + pairs.widths + rights, 1).round(3)


def _pitch(pairs: _NeighbourPairs, among: Bools, usual: float) -> Floats:
    """The advance that some shapes share, as digits do. Steps with a space are left out."""
    is_close = (pairs.pitches < _SPACED_STEP * usual) | (pairs.gaps < _TOO_NARROW_FOR_A_SPACE)
    steps = np.where(is_close, pairs.pitches, np.nan)
    return np.nan_to_num(pairs.of_face(steps, among, 0.5), nan=usual)


def _monospaced(pairs: _NeighbourPairs, is_letter: Bools) -> Floats:
    """For each shape, the pitch of its face if that is monospaced, or else NaN."""
    pitches = pairs.of_face(pairs.pitches, is_letter, _IN_WORDS)
    rows = is_letter[pairs.firsts] & is_letter[pairs.seconds]
    rows &= pairs.pitches < _SPACED_CELL * pitches[pairs.firsts]
    faces = pairs.faces[pairs.firsts[rows]]

    def unevenness(values: Floats) -> Floats:
        offsets = values - pairs.of_face(values, is_letter, _IN_WORDS)[pairs.firsts]
        return means(np.abs(offsets[rows]).clip(max=_MAX_OFFSET), faces, pairs.count)

    # Cyrillic letters are nearly of one width in any typeface, but their gaps are more even still.
    is_even = unevenness(pairs.pitches) < np.minimum(unevenness(pairs.gaps), _SAME_PITCH)
    is_even &= np.bincount(faces, minlength=pairs.count) >= _FEWEST_PAIRS
    return np.where(is_even[pairs.faces], pitches, np.nan)


def _refined(
    pairs: _NeighbourPairs, lefts: Floats, rights: Floats, among: Bools
) -> tuple[Floats, Floats]:
    """Improve the bearings: neighbours share any gap that bearings and spaces do not explain."""

    def shares(owners: Ints, room: Floats) -> Floats:
        rows = (np.abs(room) < _LESS_THAN_A_SPACE) & among[pairs.firsts] & among[pairs.seconds]
        counts = np.bincount(owners[rows], minlength=pairs.count)
        return np.bincount(owners[rows], room[rows], pairs.count) / (counts + _PRIOR) / 2

    for _ in range(_ROUNDS):
        room = pairs.room(lefts, rights)
        spaces = np.where((room > _LESS_THAN_A_SPACE) & (room < 1), room, np.nan)
        usual = quantiles(spaces, pairs.runs, pairs.runs.max(initial=0) + 1)[pairs.runs]
        room -= np.nan_to_num(usual * (room > usual / 2))
        lefts, rights = lefts + shares(pairs.seconds, room), rights + shares(pairs.firsts, room)
    return lefts, rights


def _full_width(
    pairs: _NeighbourPairs, lefts: Floats, rights: Floats, texts: np.ndarray, is_ideograph: Bools
) -> tuple[Floats, Floats]:
    """Give a full-width advance to each mark among ideographs that never has a close neighbour."""
    room = pairs.room(lefts, rights)
    before = lefts + quantiles(room, pairs.seconds, pairs.count, _TIGHTEST)
    after = rights + quantiles(room, pairs.firsts, pairs.count, _TIGHTEST)
    spare = 1 - pairs.widths
    owners = np.r_[pairs.firsts, pairs.seconds]
    beside_ideographs = means(is_ideograph[np.r_[pairs.seconds, pairs.firsts]], owners, pairs.count)
    span = np.fmin(before, spare) + pairs.widths + np.fmin(after, spare)
    is_full = (beside_ideographs > _AMONG_IDEOGRAPHS) & (span > _FULL_ENOUGH)
    is_full |= np.isin(texts, list(_CLOSING | _OPENING)) & (beside_ideographs > 0)
    # A letter or digit is in the middle of its square.
    is_centred = np.abs(np.fmin(before, after) - spare / 2) < _MAX_OFFSET
    is_full &= ~is_ideograph & (is_centred | ~np.char.isalnum(texts))
    centred = np.fmax(np.fmin(spare / 2, before), spare - np.fmin(after, spare))
    left = np.select(
        [np.isin(texts, list(_CLOSING)), np.isin(texts, list(_OPENING))],
        [np.fmin(before, _USUAL_GAP), spare - _USUAL_GAP],
        centred,
    )
    return np.where(is_full, left, lefts), np.where(is_full, spare - left, rights)


def _in_columns(glyphs: Occurrences, face_table: Faces, is_square: Bools) -> Floats:
    """The left bearings of marks that stand mostly in columns, where they may be off centre."""
    on_axis = glyphs.stacked & is_square[glyphs.shapes]
    count = len(glyphs.distinct)
    if not on_axis.any():
        return np.full(count, np.nan)
    axes = quantiles(
        np.where(on_axis, middles(glyphs.boxes).real, np.nan), glyphs.runs, len(glyphs)
    )
    before, _ = nearest_flagged(on_axis)
    lefts = (glyphs.boxes[:, 0] - axes[glyphs.runs[before]]) / face_table.ems[glyphs.shapes] + 0.5
    lefts[~glyphs.stacked | (lefts < -0.1) | (lefts > 1)] = np.nan
    mostly = means(glyphs.stacked, glyphs.shapes, count) > 0.5
    return np.where(mostly, quantiles(lefts, glyphs.shapes, count), np.nan)


def advances(glyphs: Occurrences, face_table: Faces, lefts: Floats, usual: Floats) -> Floats:
    """The advance at each occurrence, adjusted to leave either a clear space or none."""
    ems, own = face_table.ems[glyphs.shapes], usual[glyphs.shapes]
    origins = glyphs.boxes[:, 0] - lefts[glyphs.shapes] * ems
    is_spaced = ~glyphs.each(lambda each: letters.is_unspaced_square(each.text)) & ~glyphs.stacked
    is_open = is_spaced[:-1] & is_spaced[1:] & ~np.isnan(glyphs.gaps)
    room = np.where(is_open, np.diff(origins) / ems[:-1] - own[:-1], np.nan)

    beyond = room - _tracking(glyphs, room)
    spaces = np.where((beyond > _SPACES[0]) & (beyond < _SPACES[1]), beyond, np.nan)
    narrow = _usual(spaces, face_table.numbers[glyphs.shapes[:-1]], _NARROW, _FEWEST_SPACES)
    is_space = beyond > (_OF_A_SPACE * np.nan_to_num(narrow, nan=_USUAL_SPACE)).clip(*_LEAST_SPACES)
    is_space &= ~_in_half_width_numbers(glyphs, ems)

    wanted = np.where(is_space, room.clip(min=_PLAINLY_A_SPACE), room.clip(max=_PLAINLY_NONE))
    changes = np.nan_to_num(room - wanted) / _STEP
    changes = _STEP * np.sign(changes) * np.ceil(np.abs(changes))
    return (own + np.append(changes, 0)).clip(min=_STEP)


def _usual(values: Floats, groups: Ints, share: float, fewest: int) -> Floats:
    """For each value, a quantile of its group, or NaN if that has too few."""
    counts = np.bincount(groups, ~np.isnan(values))
    return np.where(counts >= fewest, quantiles(values, groups, len(counts), share), np.nan)[groups]


def _tracking(glyphs: Occurrences, room: Floats) -> Floats:
    """The letter-spacing of each run. Unlike single letters, spaced words have wider gaps too."""
    is_letter, runs = (glyphs.each(lambda each: each.text.isalpha()), glyphs.runs[:-1])
    between = np.where(is_letter[:-1] & is_letter[1:] & (room < 1), room, np.nan)
    usual, wide = (_usual(between, runs, share, _FEWEST_TRACKED) for share in (_IN_WORDS, _WIDE))
    return np.where((usual < _SPACES[0]) | (wide > usual + _USUAL_SPACE / 2), usual, 0)


def _in_half_width_numbers(glyphs: Occurrences, ems: Floats) -> Bools:
    """The gaps after the separators in numbers such as 1,000, in a Japanese or Chinese font.

    Such a comma is as wide as a digit and has its ink on the left, so a space seems to follow it.
    """
    found = np.zeros(len(glyphs) - 1, bool)
    if glyphs.each_shape(lambda each: letters.is_unspaced_square(each.text)).any():
        is_digit = np.pad(glyphs.each(lambda each: each.text in letters.DIGITS), (0, 2))
        is_stop = ~glyphs.each(letters.suggests_size)
        is_comma = glyphs.each(lambda each: each.top - each.bottom > _PLAINLY_A_SPACE)
        centres = middles(glyphs.boxes).real
        steps = (centres[2:] - centres[:-2]) / ems[2:]
        found[1:] = is_digit[:-4] & is_stop[1:-1] & is_digit[2:-2]
        found[1:] &= (steps > _TWO_HALF_CELLS[0]) & (steps < _TWO_HALF_CELLS[1])
        found[1:] &= ~is_comma[1:-1] | (is_digit[3:-1] & is_digit[4:])
    return found
