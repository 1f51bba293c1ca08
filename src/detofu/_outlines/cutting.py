"""Cut paths into glyphs. A producer may fill a glyph, a word or several lines at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from detofu._outlines import letters
from detofu._outlines.contours import Contours
from detofu._outlines.geometry import (
    DOWN,
    RIGHT,
    UP,
    middles,
    nearest_flagged,
    overlaps,
    sides,
    united,
)
from detofu._outlines.shapes import Shape, Shapes
from detofu._values import Floats, Ints

# As multiples of a path's largest contour.
_LONGEST_GLYPH, _LARGEST_GLYPH, _JUMP = 2.5, 5.0, 2.5
# As multiples of a line's thickness.
_SEVERAL, _TWO, _WIDEST_GLYPH, _WIDEST_INNER_GAP, _SLANT = 2.2, 1.6, 1.25, 0.42, 2.0

_FEWEST_CONTOURS = 4
_NEARBY = 6  # paths
_MOST_PARTS = 5
_COST_OF_A_GLYPH, _DRAWN_ALONE, _HALF_A_SQUARE = 8.0, 3.0, 4.0  # nats
_NARROW = 0.7  # of its height
_LINES_AT_ONCE = 8
_MOST_NEW_SHAPES, _MOST_IN_VAIN = 8000, 600  # on one page


@dataclass(frozen=True)
class _Line:
    first: int
    last: int
    direction: complex
    thickness: float


def glyph_starts(contours: Contours, shapes: Shapes) -> Ints:
    """The first contour of each glyph."""
    firsts = np.flatnonzero(np.diff(contours.owners, prepend=-1))
    lines, starts = list(_lines(contours, firsts)), firsts.tolist()
    seen_before = seen_at_last_text = shapes.seen
    for at in range(0, len(lines), _LINES_AT_ONCE):
        batch = [_Choice(contours, line, shapes) for line in lines[at : at + _LINES_AT_ONCE]]
        shapes.glance_at(shape for choice in batch for shape in choice.shapes())
        for cuts, is_text in (choice.best() for choice in batch):
            starts += cuts
            seen_at_last_text = shapes.seen if is_text else seen_at_last_text
        in_vain, new = shapes.seen - seen_at_last_text, shapes.seen - seen_before
        if in_vain > _MOST_IN_VAIN or new > _MOST_NEW_SHAPES:
            break
    return np.unique(starts)


def _lines(contours: Contours, firsts: Ints) -> Iterator[_Line]:
    """The stretches of paths that may hold several glyphs."""
    largest = np.maximum.reduceat(sides(contours.boxes).max(axis=1), firsts)
    paths = np.cumsum(np.diff(contours.owners, prepend=-1) != 0) - 1
    is_large = sides(united(contours.boxes, firsts)).max(axis=1) > _LARGEST_GLYPH * largest
    gaps = -overlaps(contours.boxes[:-1], contours.boxes[1:]).min(axis=1)
    jumps = is_large[paths[1:]] & (gaps > _JUMP * largest[paths[1:]])
    firsts = np.union1d(firsts, np.flatnonzero(jumps) + 1)
    lasts, largest = np.append(firsts[1:], len(contours)), largest[paths[firsts]]

    widths, heights = sides(united(contours.boxes, firsts)).T
    lengths, thicknesses = np.maximum(widths, heights), np.minimum(widths, heights)
    is_long = (lengths > _SEVERAL * thicknesses) & (lengths > _LONGEST_GLYPH * largest)
    is_line = (is_long & (lasts - firsts >= _FEWEST_CONTOURS)) | is_large[paths[firsts]]
    is_wide = (widths > _TWO * heights) & (lasts - firsts > 1)
    models = np.arange(len(firsts))  # the line that each takes after
    if is_line.any():
        before, after = nearest_flagged(is_line)
        nearer = np.where(models - before <= after - models, before, after)
        models = np.where(np.abs(nearer - models) <= _NEARBY, nearer, models)

    places = middles(contours.boxes)
    chords = places[lasts - 1] - places[firsts]
    directions = np.where(widths > heights, np.sign(chords.real), UP * np.sign(chords.imag))
    directions[(directions == 0) | (lengths < _TWO * thicknesses)] = RIGHT
    is_slanted = is_line & (thicknesses > _SLANT * largest) & (chords != 0)
    directions[is_slanted] = np.sign(chords[is_slanted])
    for row in np.flatnonzero(is_line[models] | is_wide).tolist():
        model = row if is_wide[row] and not is_line[row] else models[row]
        direction = RIGHT if not is_line[model] else complex(directions[model])
        thickness = 0 if is_slanted[model] else min(thicknesses[models[row]], 2 * largest[row])
        yield _Line(firsts[row], lasts[row], direction, thickness)


class _Choice:
    """The ways to cut one line. Only reading them tells a 川 from 丿 and two l's."""

    def __init__(self, contours: Contours, line: _Line, shapes: Shapes) -> None:
        boxes = contours.boxes_along(line.first, line.last, line.direction)
        edges = _edges(boxes)
        self._starts = (line.first + edges).tolist()
        parts = united(boxes, edges[:-1])
        thickness = max(line.thickness, float(np.ptp(boxes[:, 1::2])))
        spans = list(_spans(parts, thickness)) if len(parts) > 1 else []
        # Glyphs stand on the line, or upright one below another.
        rights = [line.direction, RIGHT] if line.direction == DOWN else [line.direction]
        self._ways = [
            {
                (a, b): shapes.find(contours, self._starts[a], self._starts[b], right)
                for a, b in spans
            }
            for right in rights
        ]

    def shapes(self) -> Iterator[Shape]:
        return (shape for way in self._ways for shape in way.values())

    def best(self) -> tuple[list[int], bool]:
        """The first contour of each glyph, and whether most of those are letters."""
        if not self._ways[0]:
            return self._starts[:1], False
        (_, cuts), way = max(((self._cut(way), way) for way in self._ways), key=lambda p: p[0])
        telling = sum(letters.tells_size(way[span].glance) for span in pairwise(cuts))
        return [self._starts[cut] for cut in cuts[:-1]], 3 * telling >= len(cuts)

    def _cut(self, way: dict[tuple[int, int], Shape]) -> tuple[float, list[int]]:
        end = len(self._starts) - 1
        scores, sources = [0.0] + [-np.inf] * end, [0] * (end + 1)
        for (start, stop), shape in way.items():
            glance = shape.first_glance
            if stop - start == 1 or letters.may_be_in_parts(glance):
                score = scores[start] + glance.likelihood - _COST_OF_A_GLYPH
                score -= _HALF_A_SQUARE * _is_narrow_square(shape)
                score += _DRAWN_ALONE * (stop - start == end)
                if score > scores[stop]:
                    scores[stop], sources[stop] = score, start
        cuts = [end]
        while cuts[-1]:
            cuts.append(sources[cuts[-1]])
        return scores[end], cuts[::-1]


def _is_narrow_square(shape: Shape) -> bool:
    """Half an ideograph is often an ideograph too."""
    return letters.is_square(shape.first_glance.text) and shape.width < _NARROW * shape.height


def _edges(boxes: Floats) -> Ints:
    """Where a glyph may begin: each contour after it begins and ends later than all before it."""
    spans = boxes[:, ::2]
    so_far, to_come = np.maximum.accumulate(spans), np.minimum.accumulate(spans[::-1])[::-1]
    return np.flatnonzero(np.r_[True, (to_come[1:] > so_far[:-1]).all(axis=1), True])


def _spans(parts: Floats, thickness: float) -> Iterator[tuple[int, int]]:
    """The stretches of parts that are small enough for one glyph, by their starts."""
    lefts, rights = parts[:, 0].tolist(), parts[:, 2].tolist()
    for start in range(len(parts)):
        yield start, start + 1
        for last in range(start + 1, min(start + _MOST_PARTS, len(parts))):
            is_apart = lefts[last] - rights[last - 1] > _WIDEST_INNER_GAP * thickness
            if is_apart or rights[last] - lefts[start] > _WIDEST_GLYPH * thickness:
                break
            yield start, last + 1
