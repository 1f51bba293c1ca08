"""Find runs of glyph candidates that are drawn side by side, and which way is up in each.

A run follows an axis of the page or a slant. A few of its glyphs are classified in each possible
orientation, and the orientation that reads best wins.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from detofu._outlines.contours import Contours, GlyphCandidates
from detofu._outlines.geometry import DOWN, RIGHT, UP, middles, nearest_flagged, overlaps, sides
from detofu._outlines.shapes import OutlineShape, ShapeIndex, UprightRun
from detofu._values import Floats, Ints, Points

# As multiples of the larger candidate's size.
_WIDEST_GAP, _SLANTED_GAP, _NEAR, _STOP = 1.6, 1.3, 0.8, 0.6
_DRIFT, _DRIFT_OF_A_LINE, _WOBBLE = 1.0, 0.5, 0.35

_ABREAST = 0.4  # neighbours overlap across their run by this share of the thinner one
_MOST_UNLIKE = 14  # the ratio of two sizes, as of a bracket and a full stop
_FEWEST_SLANTED, _A_LINE = 4, 12  # the candidates in a slanted run, and in a long one
_SHARPEST_TURN, _MUCH_THE_SAME, _SAME_SLANT = 1.1, 0.5, 0.05  # radians
_SAMPLE = 5  # so many candidates of a run are tried in each orientation
_PLAINLY_BETTER = 1.5  # an orientation must win by so many nats per candidate


@dataclass(frozen=True)
class CandidateRun:
    rows: range
    direction: complex  # zero for a run of one candidate


def runs(candidates: GlyphCandidates) -> list[CandidateRun]:
    steps = _steps(candidates.boxes)
    for rows, direction in _slanted(candidates.boxes):
        steps[rows.start : rows.stop - 1] = direction
    # Where the direction changes, the candidate at the corner joins the longer run.
    stretches = np.cumsum(np.r_[True, steps[1:] != steps[:-1]])[: len(steps)]
    weights = (np.bincount(stretches)[stretches] + (steps == RIGHT) / 2) * (steps != 0)
    steps[(weights < np.r_[0, weights[:-1]]) | (weights < np.r_[weights[1:], 0])] = 0
    steps[1:][(steps[1:] != steps[:-1]) & (steps[:-1] != 0)] = 0
    edges = np.flatnonzero(np.r_[True, steps == 0, True]).tolist()
    return [
        CandidateRun(range(a, b), complex(steps[a]) if b - a > 1 else 0) for a, b in pairwise(edges)
    ]


def _steps(boxes: Floats) -> Points:
    """The direction from each box to the next along an axis, or zero if they are not neighbours."""
    before, after = sides(boxes[:-1]), sides(boxes[1:])
    larger, smaller = (f(before.max(axis=1), after.max(axis=1)) for f in (np.maximum, np.minimum))
    shared = overlaps(boxes[:-1], boxes[1:])
    near = (shared.min(axis=1) > -_WIDEST_GAP * larger) & (larger < _MOST_UNLIKE * smaller)
    across, up = (shared / np.minimum(before, after)).T
    moves = np.diff(middles(boxes))
    is_level = near & (up > _ABREAST) & (up >= across)
    is_plumb = near & (across > _ABREAST) & (across > up)
    return is_level * np.sign(moves.real) + is_plumb * UP * np.sign(moves.imag)


def _slanted(boxes: Floats) -> Iterator[tuple[range, complex]]:
    """The slanted runs. Similar slants are made equal, so that the runs share their shapes."""
    sizes = sides(boxes).max(axis=1)
    # Stops and commas lie off the middle of their line.
    rows = np.flatnonzero(sizes > _STOP * np.maximum(np.r_[0, sizes[:-1]], np.r_[sizes[1:], 0]))
    boxes, sizes, places = boxes[rows], sizes[rows], middles(boxes[rows])
    moves, gaps = np.diff(places), -overlaps(boxes[:-1], boxes[1:]).min(axis=1)
    breaks = gaps > _SLANTED_GAP * np.maximum(sizes[:-1], sizes[1:])
    breaks[1:] |= ~breaks[:-1] & (np.abs(np.angle(moves[1:] * moves[:-1].conj())) > _SHARPEST_TURN)
    edges = np.flatnonzero(np.r_[True, breaks, True])
    starts, ends, counts = edges[:-1], edges[1:], np.diff(edges)
    chords, size = places[ends - 1] - places[starts], np.maximum.reduceat(sizes, starts)
    least = size * np.where(counts < _A_LINE, _DRIFT, _DRIFT_OF_A_LINE)
    drifting = np.flatnonzero((_drift(chords) > least) & (counts >= _FEWEST_SLANTED))
    slants: list[complex] = []
    for run in sorted(drifting.tolist(), key=lambda run: -counts[run]):
        offsets = places[starts[run] : ends[run]] - places[starts[run] : ends[run]].mean()
        fitted = np.sign(np.sqrt(np.sum((offsets / chords[run]) ** 2)) * chords[run])
        is_straight = np.abs((offsets / fitted).imag).max() < _WOBBLE * size[run]
        if is_straight and _drift(fitted * abs(chords[run])) > least[run]:
            slant = next((each for each in slants if abs(each - fitted) < _SAME_SLANT), None)
            if slant is None:
                slants.append(slant := complex(fitted))
            yield range(rows[starts[run]], rows[ends[run] - 1] + 1), slant


def _drift(chords: Points) -> Floats:
    """The distance of each chord's end from the nearer axis."""
    return np.minimum(np.abs(chords.real), np.abs(chords.imag))


class RunOrienter:
    """Turns a page's candidates into shapes, the right way up."""

    def __init__(self, contours: Contours, candidates: GlyphCandidates, shapes: ShapeIndex) -> None:
        self._anchors, self._shapes = candidates.anchors, shapes
        firsts, lasts = candidates.firsts.tolist(), candidates.lasts.tolist()
        self._find = cache(lambda row, right: shapes.find(contours, firsts[row], lasts[row], right))
        self._segment_counts = (
            contours.ends[candidates.lasts - 1] - contours.starts[candidates.firsts]
        ).tolist()

    def shapes(self, rows: range | list[int], right: complex) -> list[OutlineShape]:
        return [self._find(row, right) for row in rows]

    def upright(self, rows: range, right: complex) -> UprightRun:
        return self.shapes(rows, right), self._anchors[rows] / right

    def rights(self, found: list[CandidateRun]) -> list[complex]:
        """The baseline direction of each run's glyphs, or zero where none reads clearly best."""
        trials = [{way: self._sample(run, way) for way in _ways(run)} for run in found]
        self._shapes.classify_new(s for trial in trials for way in trial.values() for s in way)
        return [
            _best_direction(trial) if trial else run.direction
            for run, trial in zip(found, trials, strict=True)
        ]

    def _sample(self, run: CandidateRun, right: complex) -> list[OutlineShape]:
        return self.shapes(sorted(run.rows, key=self._segment_counts.__getitem__)[-_SAMPLE:], right)


def _ways(run: CandidateRun) -> list[complex]:
    """The baseline directions to try: along the run, across it as in a column, or to the right."""
    if run.direction in (0, RIGHT):
        return []
    ways = list(dict.fromkeys([run.direction, run.direction / DOWN]))
    return ways if any(abs(way - RIGHT) < _MUCH_THE_SAME for way in ways) else [*ways, RIGHT]


def _best_direction(trial: dict[complex, list[OutlineShape]]) -> complex:
    def fit(way: complex) -> float:
        predictions = [shape.first_prediction for shape in trial[way]]
        return sum(each.likelihood * each.text.isalnum() for each in predictions) / len(predictions)

    first, second, *_ = sorted(trial, key=fit, reverse=True)
    return first if fit(first) > fit(second) + _PLAINLY_BETTER else 0


def fill_directions(rights: Points, boxes: Floats) -> Points:
    """Fill in each unknown baseline direction from a near neighbour, or else from the page."""
    told = rights != 0
    if not told.any():
        return np.full(len(rights), RIGHT)
    ways, counts = np.unique(rights[told], return_counts=True)
    neighbours: tuple[Ints, Ints] = nearest_flagged(told)
    gaps = [-overlaps(boxes, boxes[rows]).min(axis=1) for rows in neighbours]
    nearer = np.where(gaps[0] <= gaps[1], *neighbours)
    is_near = np.minimum(*gaps) < _NEAR * sides(boxes[nearer]).max(axis=1)
    agree = rights[neighbours[0]] == rights[neighbours[1]]
    return np.where(is_near | agree, rights[nearer], ways[counts.argmax()])
