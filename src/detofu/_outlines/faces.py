"""Sort shapes into faces, which stand for one font at one size, and find their ems and baselines.

Letters that stand side by side are of one face, unless it would then have two a's.
"""

import math
from dataclasses import dataclass
from statistics import median

import numpy as np

from detofu._outlines import letters
from detofu._outlines.geometry import middles, nearest_flagged, quantiles, sides
from detofu._outlines.places import Places
from detofu._outlines.shapes import Shape
from detofu._values import Floats, Ints

# How far two ems of one face may differ, as a ratio, by the rank of their witnesses.
# A superscript is two thirds of its line's size, and furigana half.
_LEEWAYS = (1.28, 1.28, 1.6, 1.9, math.inf)
_SAME_DRAWING = 1.02  # a ratio of sizes
_FEW_TWINS = 0.12  # of a face's letters: Latin and Cyrillic have some in common
_IN_WORD, _IN_RUN = 0.3, 1.6  # gaps, as multiples of the larger shape's size
_WEIGHTS = (1, 0.1, 0.001)  # of neighbours in a word, in a run and in a line

# In ems.
_FULL_HEIGHT = 0.6  # x-heights vary more than the heights of capitals
_USUAL_SIZE, _MISFIT = 0.7, 0.25
_LINE = (-0.3, 1.0)


@dataclass(frozen=True)
class Faces:
    """A row for each shape."""

    numbers: Ints
    ems: Floats  # in points


class _Face:
    def __init__(self, number: int, shape: Shape) -> None:
        self.members, glance = [number], shape.glance
        self.letters = {glance.text: shape} if _is_witness(shape) else {}
        # The ems that its shapes suggest: the best witnesses first.
        self.witnesses: list[list[float]] = [[] for _ in _LEEWAYS]
        usual = glance.top - glance.bottom
        if shape.line_em:
            self.witnesses[0].append(shape.line_em)
        elif self.letters:
            self.witnesses[usual < _FULL_HEIGHT].append(shape.height / usual)
        elif letters.hints_at_size(glance) and shape.run_em:
            self.witnesses[2].append(shape.run_em)
        elif letters.hints_at_size(glance):
            self.witnesses[3].append(shape.height / usual)
        else:
            self.witnesses[4].append(shape.run_em or shape.size / _USUAL_SIZE)
        self._measure()

    def _measure(self) -> None:
        rank, ems = next((rank, ems) for rank, ems in enumerate(self.witnesses) if ems)
        self.em, self.leeway = median(ems), _LEEWAYS[rank]

    def agrees_with(self, other: "_Face") -> bool:
        if max(self.em, other.em) / min(self.em, other.em) > max(self.leeway, other.leeway):
            return False
        shared = self.letters.keys() & other.letters.keys()
        twins = sum(not _is_same(self.letters[text], other.letters[text]) for text in shared)
        return twins <= _FEW_TWINS * min(len(self.letters), len(other.letters))

    def take_in(self, other: "_Face") -> None:
        self.members += other.members
        self.letters = other.letters | self.letters
        for own, theirs in zip(self.witnesses, other.witnesses, strict=True):
            own += theirs
        self._measure()


def _is_witness(shape: Shape) -> bool:
    """Only a clear reading may contradict its run."""
    glance = shape.glance
    if not letters.tells_size(glance) or glance.is_clear or not shape.run_em:
        return letters.tells_size(glance)
    ratio = shape.height / (glance.top - glance.bottom) / shape.run_em
    return 1 / _LEEWAYS[2] < ratio < _LEEWAYS[2]


def _is_same(one: Shape, other: Shape) -> bool:
    """But for coarse rounding."""
    ratios = (one.width / other.width, one.height / other.height)
    is_as_large = all(1 / _SAME_DRAWING < ratio < _SAME_DRAWING for ratio in ratios)
    return is_as_large and len(one.points) == len(other.points)


def faces(places: Places) -> Faces:
    face_of = [_Face(number, shape) for number, shape in enumerate(places.distinct)]
    for pair in _neighbours(places):
        smaller, larger = sorted((face_of[n] for n in pair), key=lambda face: len(face.members))
        if smaller is not larger and larger.agrees_with(smaller):
            larger.take_in(smaller)
            for member in smaller.members:
                face_of[member] = larger
    numbers = {face: number for number, face in enumerate(dict.fromkeys(face_of))}
    return Faces(np.array([numbers[f] for f in face_of]), np.array([f.em for f in face_of]))


def _neighbours(places: Places) -> list[list[int]]:
    """Pairs of shapes, those that are most often close together first."""
    sizes = sides(places.boxes).max(axis=1)
    gaps = places.gaps / np.maximum(sizes[:-1], sizes[1:])
    in_line = ~np.isnan(gaps)
    weights = np.array(_WEIGHTS)[np.digitize(gaps[in_line], (_IN_WORD, _IN_RUN))]
    pairs = np.sort(np.c_[places.shapes[:-1], places.shapes[1:]][in_line], axis=1)
    keys, which = np.unique(pairs @ [len(places.distinct), 1], return_inverse=True)
    order = np.argsort(-np.bincount(which, weights), kind="stable")
    return np.column_stack(np.divmod(keys[order], len(places.distinct))).tolist()


def rises(places: Places, found: Faces) -> Floats:
    """For each place: how far its ink begins above the baseline in ems, or NaN if none is near."""
    ems, bottoms = found.ems[places.shapes], places.boxes[:, 1]
    rulers = places.each(letters.hints_at_size)
    usual_bottoms, usual_tops = places.each(lambda glance: (glance.bottom, glance.top)).T
    misfits = sides(places.boxes)[:, 1] / ems - (usual_tops - usual_bottoms)
    rulers &= np.abs(misfits) < _MISFIT
    if not rulers.any():
        return (bottoms - places.baselines) / ems
    is_square = places.each(lambda glance: letters.is_square(glance.text))
    # A square glyph is centred, and a letter sits.
    centred = middles(places.boxes).imag - ems * (usual_bottoms + usual_tops) / 2
    own = np.where(is_square, centred, bottoms - ems * usual_bottoms)

    in_face = places.runs * len(places.distinct) + found.numbers[places.shapes]
    _, groups = np.unique(in_face, return_inverse=True)
    baselines = np.full(len(places), np.nan)
    for witnesses in (rulers, rulers & places.each(letters.tells_baseline)):
        levels = quantiles(np.where(witnesses, own, np.nan), groups, groups.max() + 1)[groups]
        baselines = np.where(np.isnan(levels), baselines, levels)
    baselines = np.where(places.stacked, np.where(rulers, own, np.nan), baselines)
    baselines = np.where(np.isnan(places.baselines), baselines, places.baselines)
    return (bottoms - _lent(places, baselines, ems)) / ems


def _lent(places: Places, baselines: Floats, ems: Floats) -> Floats:
    """A place without a baseline takes that of a neighbour on whose line it lies."""
    centres = middles(places.boxes)
    offers, distances = [], []
    for rows in nearest_flagged(~np.isnan(baselines)):
        offsets = (centres - centres[rows]) / ems[rows]
        in_column = places.stacked[rows] & (np.abs(offsets.real) < 0.5)
        offer = baselines[rows] + in_column * np.round(offsets.imag) * ems[rows]
        heights = (centres.imag - offer) / ems[rows]
        fits = (heights > _LINE[0]) & (heights < _LINE[1])
        fits &= (places.pages == places.pages[rows]) & (places.rights == places.rights[rows])
        offers.append(np.where(fits, offer, np.nan))
        distances.append(np.where(fits, np.abs(offsets), np.inf))
    lent = np.where(distances[0] <= distances[1], *offers)
    return np.where(np.isnan(baselines), lent, baselines)
