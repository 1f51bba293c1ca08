"""Group shapes into faces, each one font at one size, and find their ems and baselines.

Neighbouring letters share a face, unless it would then have two different shapes for one letter.
One outline may also be two glyphs, such as a comma and an apostrophe, or Latin and Cyrillic o.
"""

import math
from dataclasses import dataclass
from statistics import median

import numpy as np

from detofu._outlines import letters
from detofu._outlines.geometry import middles, nearest_flagged, quantiles, sides
from detofu._outlines.letters import ScriptHint
from detofu._outlines.occurrences import Occurrences
from detofu._outlines.shapes import OutlineShape
from detofu._scripts.properties import is_square_letter
from detofu._values import Floats, Ints

# Two estimates of one face's em may differ by these ratios, from the most to the least reliable.
# A superscript is two thirds of its line's size, and furigana half.
_TOLERANCES = (1.28, 1.28, 1.6, 1.9, math.inf)
_SAME_DRAWING = 1.02  # two copies of one drawing differ in size by less than this ratio
_FEW_TWINS = 0.12  # this share of letters may have two shapes, as Latin and Cyrillic ones do
_IN_WORD, _IN_RUN = 0.3, 1.6  # gaps, as multiples of the larger shape's size
_WEIGHTS = (1, 0.1, 0.001)  # of neighbours in a word, in a run and in a line

# In ems.
_FULL_HEIGHT = 0.6  # x-heights vary more than the heights of capitals
_USUAL_SIZE, _MISFIT = 0.7, 0.25
_LINE = (-0.3, 1.0)


_ANOTHER_HEIGHT, _LETTER_GAP = 0.3, 0.2  # ems
_FEWEST_OF_A_SCRIPT = 3  # different letters in a face
_TWINS = frozenset("aceopxyABCEHIKMNOPTXYZасеорхуАВСЕНКМОРТХУοΑΒΕΗΙΚΜΝΟΡΤΧΥΖ")
_HINT = 0.3  # the weight of a letter that could be mistaken for one of the other script


@dataclass(frozen=True)
class Faces:
    """The face number and the font size of each shape."""

    numbers: Ints
    ems: Floats  # in points


class _FaceBuilder:
    def __init__(self, number: int, shape: OutlineShape) -> None:
        self.members, prediction = [number], shape.prediction
        self.letters = {prediction.text: shape} if _is_size_reference(shape) else {}
        # The estimates of the face's em, in one list for each level of reliability.
        self.estimates: list[list[float]] = [[] for _ in _TOLERANCES]
        usual = prediction.top - prediction.bottom
        if shape.line_em:
            self.estimates[0].append(shape.line_em)
        elif self.letters:
            self.estimates[usual < _FULL_HEIGHT].append(shape.height / usual)
        elif letters.suggests_size(prediction) and shape.run_em:
            self.estimates[2].append(shape.run_em)
        elif letters.suggests_size(prediction):
            self.estimates[3].append(shape.height / usual)
        else:
            self.estimates[4].append(shape.run_em or shape.size / _USUAL_SIZE)
        self._measure()

    def _measure(self) -> None:
        rank, ems = next((rank, ems) for rank, ems in enumerate(self.estimates) if ems)
        self.em, self.tolerance = median(ems), _TOLERANCES[rank]

    def agrees_with(self, other: "_FaceBuilder") -> bool:
        if max(self.em, other.em) / min(self.em, other.em) > max(self.tolerance, other.tolerance):
            return False
        shared = self.letters.keys() & other.letters.keys()
        twins = sum(not _is_same(self.letters[text], other.letters[text]) for text in shared)
        return twins <= _FEW_TWINS * min(len(self.letters), len(other.letters))

    def merge(self, other: "_FaceBuilder") -> None:
        self.members += other.members
        self.letters = other.letters | self.letters
        for own, theirs in zip(self.estimates, other.estimates, strict=True):
            own += theirs
        self._measure()


def _is_size_reference(shape: OutlineShape) -> bool:
    """May the shape set its face's size? An unclear one must roughly agree with its run."""
    prediction = shape.prediction
    if not letters.shows_size(prediction) or prediction.is_clear or not shape.run_em:
        return letters.shows_size(prediction)
    ratio = shape.height / (prediction.top - prediction.bottom) / shape.run_em
    return 1 / _TOLERANCES[2] < ratio < _TOLERANCES[2]


def _is_same(one: OutlineShape, other: OutlineShape) -> bool:
    """Are two shapes the same drawing, apart from coarse rounding?"""
    ratios = (one.width / other.width, one.height / other.height)
    is_as_large = all(1 / _SAME_DRAWING < ratio < _SAME_DRAWING for ratio in ratios)
    return is_as_large and len(one.points) == len(other.points)


def faces(glyphs: Occurrences) -> Faces:
    face_of = [_FaceBuilder(number, shape) for number, shape in enumerate(glyphs.distinct)]
    for pair in _neighbours(glyphs):
        smaller, larger = sorted((face_of[n] for n in pair), key=lambda face: len(face.members))
        if smaller is not larger and larger.agrees_with(smaller):
            larger.merge(smaller)
            for member in smaller.members:
                face_of[member] = larger
    numbers = {face: number for number, face in enumerate(dict.fromkeys(face_of))}
    return Faces(np.array([numbers[f] for f in face_of]), np.array([f.em for f in face_of]))


def _neighbours(glyphs: Occurrences) -> list[list[int]]:
    """Pairs of shapes, those that are most often close together first."""
    sizes = sides(glyphs.boxes).max(axis=1)
    gaps = glyphs.gaps / np.maximum(sizes[:-1], sizes[1:])
    in_line = ~np.isnan(gaps)
    weights = np.array(_WEIGHTS)[np.digitize(gaps[in_line], (_IN_WORD, _IN_RUN))]
    pairs = np.sort(np.c_[glyphs.shapes[:-1], glyphs.shapes[1:]][in_line], axis=1)
    keys, which = np.unique(pairs @ [len(glyphs.distinct), 1], return_inverse=True)
    order = np.argsort(-np.bincount(which, weights), kind="stable")
    return np.column_stack(np.divmod(keys[order], len(glyphs.distinct))).tolist()


def rises(glyphs: Occurrences, face_table: Faces) -> Floats:
    """For each occurrence, the height of its bottom above the baseline in ems, or else NaN."""
    ems, bottoms = face_table.ems[glyphs.shapes], glyphs.boxes[:, 1]
    size_references = glyphs.each(letters.suggests_size)
    usual_bottoms, usual_tops = glyphs.each(lambda each: (each.bottom, each.top)).T
    misfits = sides(glyphs.boxes)[:, 1] / ems - (usual_tops - usual_bottoms)
    size_references &= np.abs(misfits) < _MISFIT
    if not size_references.any():
        return (bottoms - glyphs.baselines) / ems
    is_square = glyphs.each(lambda each: is_square_letter(each.text))
    # A square glyph gives the baseline by its centre, and a letter by its bottom.
    centred = middles(glyphs.boxes).imag - ems * (usual_bottoms + usual_tops) / 2
    own = np.where(is_square, centred, bottoms - ems * usual_bottoms)

    in_face = glyphs.runs * len(glyphs.distinct) + face_table.numbers[glyphs.shapes]
    _, groups = np.unique(in_face, return_inverse=True)
    baselines = np.full(len(glyphs), np.nan)
    for estimates in (size_references, size_references & glyphs.each(letters.shows_baseline)):
        levels = quantiles(np.where(estimates, own, np.nan), groups, groups.max() + 1)[groups]
        baselines = np.where(np.isnan(levels), baselines, levels)
    baselines = np.where(glyphs.stacked, np.where(size_references, own, np.nan), baselines)
    baselines = np.where(np.isnan(glyphs.baselines), baselines, glyphs.baselines)
    return (bottoms - _borrowed_baselines(glyphs, baselines, ems)) / ems


def _borrowed_baselines(glyphs: Occurrences, baselines: Floats, ems: Floats) -> Floats:
    """Give each glyph without a baseline that of the nearer neighbour on whose line it lies."""
    centres = middles(glyphs.boxes)
    offers, distances = [], []
    for rows in nearest_flagged(~np.isnan(baselines)):
        offsets = (centres - centres[rows]) / ems[rows]
        in_column = glyphs.stacked[rows] & (np.abs(offsets.real) < 0.5)
        offer = baselines[rows] + in_column * np.round(offsets.imag) * ems[rows]
        heights = (centres.imag - offer) / ems[rows]
        fits = (heights > _LINE[0]) & (heights < _LINE[1])
        fits &= (glyphs.pages == glyphs.pages[rows]) & (glyphs.rights == glyphs.rights[rows])
        offers.append(np.where(fits, offer, np.nan))
        distances.append(np.where(fits, np.abs(offsets), np.inf))
    borrowed = np.where(distances[0] <= distances[1], *offers)
    return np.where(np.isnan(baselines), borrowed, baselines)


def variants(glyphs: Occurrences, face_table: Faces, rises: Floats) -> Ints:
    """A number for each occurrence. Occurrences of a shape with equal numbers are one glyph."""
    return 3 * _heights(glyphs, rises) + _scripts(glyphs, face_table)


def _heights(glyphs: Occurrences, rises: Floats) -> Ints:
    """0 for a mark at its shape's usual height, 1 for one far below, and 2 for one far above."""
    offsets = rises - quantiles(rises, glyphs.shapes, len(glyphs.distinct))[glyphs.shapes]
    is_apart = (np.abs(offsets) > _ANOTHER_HEIGHT) & ~glyphs.stacked
    return np.where(is_apart & ~glyphs.each(letters.suggests_size), 1 + (offsets > 0), 0)


def _scripts(glyphs: Occurrences, face_table: Faces) -> Ints:
    """Mark with 1 the Latin uses of a letter that two scripts share, judged by its word or run."""
    scripts, count = glyphs.each_shape(letters.script), len(face_table.numbers)
    latin, other = scripts == ScriptHint.LATIN, scripts == ScriptHint.CYRILLIC_OR_GREEK
    fewer = np.minimum(*(np.bincount(face_table.numbers, own, count) for own in (latin, other)))
    is_twin = glyphs.each_shape(lambda each: each.text in _TWINS)
    is_shared = is_twin & (fewer >= _FEWEST_OF_A_SCRIPT)[face_table.numbers]

    hints = glyphs.each_shape(lambda g: g.text.isalpha() * (_HINT if g.text.isascii() else -_HINT))
    votes = np.select([latin, other, is_twin], [1, -1, 0], hints)[glyphs.shapes]
    in_word = glyphs.gaps < _LETTER_GAP * face_table.ems[glyphs.shapes[1:]]
    is_letter = glyphs.each(lambda each: each.text.isalpha())
    words = np.cumsum(np.r_[False, ~(in_word & is_letter[:-1] & is_letter[1:])])
    of_word, of_run = (np.bincount(groups, votes)[groups] for groups in (words, glyphs.runs))
    is_latin = np.where(of_word != 0, of_word, of_run) > 0
    return (is_shared[glyphs.shapes] & is_latin).astype(int)
