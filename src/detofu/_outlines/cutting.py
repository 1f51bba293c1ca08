"""Cut paths into glyphs. A producer may fill a glyph, a word or several lines at once."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from detofu._outlines import letters
from detofu._outlines.contours import Contours
from detofu._outlines.geometry import (
    DOWN,
    LEFT,
    RIGHT,
    UP,
    middles,
    nearest_flagged,
    overlaps,
    sides,
    united,
)
from detofu._outlines.letters import Script
from detofu._outlines.shapes import Shape, Shapes
from detofu._values import Bools, Floats, Ints

# As multiples of a path's largest contour. The dots of a colon lie far apart for their size.
_LONGEST_GLYPH, _LARGEST_GLYPH, _LARGEST_COLON, _JUMP, _NEXT_LINE = 2.5, 4.0, 9.0, 2.5, 1.1
# As multiples of a line's thickness.
_SEVERAL, _TWO, _WIDEST_GLYPH, _WIDEST_INNER_GAP, _SLANT = 2.2, 1.6, 1.25, 0.65, 2.0
_TALLEST_MARK, _TALLEST_QUOTE, _TALLEST_DIGIT, _WIDEST_PAIR = 0.35, 0.5, 0.9, 1.7
_LEVEL = 0.03  # of a shape's height

_FEWEST_CONTOURS, _MOST_PARTS = 4, 5
_ROUND = 0.85  # a dot's shorter side, for a longer one of one
_NEARBY = 6  # paths
_MANY_WIDE = 0.1  # of a page's paths; a few are only letters such as ы
_IN_USE = 0.08  # a script's share of the letters whose script is plain
# In nats.
_COST_OF_A_GLYPH, _DRAWN_ALONE, _AT_HOME = 8.0, 3.0, 5.0
_ANY_MARK = 4.0  # a hyphen or a comma is like nothing until its size is known
_NOT_SQUARE, _UNUSUAL, _ALIEN = 4.0, 4.0, 12.0
_SQUARE = (0.7, 1.4)  # widths, for a height of one
_LINES_AT_ONCE = 8
_MOST_NEW_SHAPES, _MOST_IN_VAIN = 8000, 600  # on one page


@dataclass(frozen=True)
class _Line:
    first: int
    last: int
    direction: complex
    thickness: float


def glyph_starts(contours: Contours, shapes: Shapes) -> Ints:
    """The first contour of each glyph. A short fill is cut only if long ones prove to be text."""
    fills = _Fills(contours)
    leaders = np.flatnonzero(fills.is_line)
    choices = _tried(contours, [fills.line(row, row) for row in leaders.tolist()], shapes)
    of_text = leaders[np.flatnonzero([choice.is_text for choice in choices])]
    choices += _tried(contours, list(fills.followers(of_text)), shapes)
    scripts = _in_use(shape for choice in choices for shape in choice.parts)
    return np.unique([*fills.firsts, *(cut for choice in choices for cut in choice.best(scripts))])


class _Fills:
    """A row for each path, or for each stretch of one that jumps from line to line."""

    def __init__(self, contours: Contours) -> None:
        boxes, is_first = contours.boxes, np.diff(contours.owners, prepend=-1) != 0
        firsts, paths = np.flatnonzero(is_first), np.cumsum(is_first) - 1
        largest = np.maximum.reduceat(sides(boxes).max(axis=1), firsts)
        most = np.where(np.bincount(paths) < _FEWEST_CONTOURS, _LARGEST_COLON, _LARGEST_GLYPH)
        is_large = sides(united(boxes, firsts)).max(axis=1) > most * largest
        is_first[1:] |= is_large[paths[1:]] & _jumps(boxes, paths, largest[paths[1:]])
        self.firsts = firsts = np.flatnonzero(is_first)
        self._counts, self._largest = np.diff(firsts, append=len(boxes)), largest[paths[firsts]]

        widths, heights = sides(united(boxes, firsts)).T
        lengths, thicknesses = np.maximum(widths, heights), np.minimum(widths, heights)
        is_long = (lengths > _SEVERAL * thicknesses) & (lengths > _LONGEST_GLYPH * self._largest)
        is_wide = (widths > _TWO * heights) & (self._counts >= _FEWEST_CONTOURS - 1)
        self.is_line = (is_long & (self._counts >= _FEWEST_CONTOURS)) | is_large[paths[firsts]]
        self.is_line |= is_wide & (is_wide.mean() > _MANY_WIDE)
        are_dots = np.minimum.reduceat(sides(boxes).min(axis=1), firsts) > _ROUND * self._largest
        self._is_one = (self._counts == 1) | (are_dots & (self._counts == 3))  # an ellipsis
        self.is_line &= ~self._is_one

        places = middles(boxes)
        chords = places[firsts + self._counts - 1] - places[firsts]
        directions = np.where(widths > heights, np.sign(chords.real), UP * np.sign(chords.imag))
        directions[(directions == 0) | (lengths < _TWO * thicknesses)] = RIGHT
        is_slanted = (thicknesses > _SLANT * self._largest) & (chords != 0)
        self._directions = np.where(is_slanted, np.sign(chords), directions)
        self._thicknesses = np.where(is_slanted, 0, thicknesses)

    def line(self, row: int, model: int) -> _Line:
        """It runs the way that its model does."""
        thickness = min(self._thicknesses[model], 2 * self._largest[row])
        first, direction = self.firsts[row], complex(self._directions[model])
        return _Line(first, first + self._counts[row], direction, thickness)

    def followers(self, of_text: Ints) -> Iterator[_Line]:
        """The shorter fills that are near some lines, or on a page that is mostly those lines."""
        if not len(of_text):
            return
        rows = np.arange(len(self.firsts))
        before, after = nearest_flagged(np.isin(rows, of_text))
        models = np.where(rows - before <= after - rows, before, after)
        is_near = np.abs(models - rows) <= _NEARBY
        is_near |= 2 * self._counts[of_text].sum() > self._counts[self._counts > 1].sum()
        for row in rows[is_near & ~self.is_line & ~self._is_one].tolist():
            yield self.line(row, models[row])


def _jumps(boxes: Floats, paths: Ints, largest: Floats) -> Bools:
    """From each contour to the next: is it far, or back to the start of the line below?"""
    gaps = -overlaps(boxes[:-1], boxes[1:]).min(axis=1) / largest
    moves = np.diff(middles(boxes)) / largest
    is_level = np.bincount(paths[1:], np.sign(moves.real) + np.sign(moves.imag)) > 0
    return (gaps > _JUMP) | (is_level[paths[1:]] & (moves.real < 0) & (moves.imag < -_NEXT_LINE))


class _Choice:
    """The ways to cut one line. Only reading them tells a 川 from 丿 and two l's."""

    def __init__(self, contours: Contours, line: _Line, shapes: Shapes) -> None:
        boxes = contours.boxes_along(line.first, line.last, line.direction)
        edges = _edges(boxes)
        self._starts = (line.first + edges).tolist()
        self._boxes = parts = united(boxes, edges[:-1])
        self._thickness = thickness = max(line.thickness, float(np.ptp(boxes[:, 1::2])))
        spans = list(_spans(parts, thickness)) if len(parts) > 1 else []
        # Glyphs stand on the line, or upright one below another, or are drawn from its end.
        rights = [line.direction, RIGHT] if line.direction in (DOWN, LEFT) else [line.direction]
        self._ways = [
            {
                (a, b): shapes.find(contours, self._starts[a], self._starts[b], right)
                for a, b in spans
            }
            for right in rights
        ]
        self.shapes = [shape for way in self._ways for shape in way.values()]
        self.parts = [shape for way in self._ways for (a, b), shape in way.items() if b - a == 1]

    @property
    def is_text(self) -> bool:
        telling = sum(letters.is_telling(shape.first_glance) for shape in self.parts)
        return 4 * telling > len(self.parts) / len(self._ways)

    def best(self, scripts: set[Script]) -> list[int]:
        """The first contour of each glyph. `scripts` are those of the page."""
        if not self.shapes:
            return self._starts[:1]
        _, cuts = max(self._cut(way, scripts) for way in self._ways)
        return [self._starts[cut] for cut in cuts[:-1]]

    def _cut(
        self, way: dict[tuple[int, int], Shape], scripts: set[Script]
    ) -> tuple[float, list[int]]:
        end = len(self._starts) - 1
        scores, sources = [0.0] + [-np.inf] * end, [0] * (end + 1)
        for (start, stop), shape in way.items():
            score = (
                scores[start]
                + _worth(shape, self._thickness)
                + _DRAWN_ALONE * (stop - start == end)
            )
            if stop - start > 1:
                score += self._worth_in_parts(shape, self._boxes[start:stop], scripts)
            if score > scores[stop]:
                scores[stop], sources[stop] = score, start
        cuts = [end]
        while cuts[-1]:
            cuts.append(sources[cuts[-1]])
        return scores[end], cuts[::-1]

    def _worth_in_parts(self, shape: Shape, parts: Floats, scripts: set[Script]) -> float:
        """Is it ы or bl, and “ or ll? Its picture alone does not tell."""
        glance, joints = shape.first_glance, len(parts) - 1
        is_level = np.ptp(parts[:, 1::2], axis=0).max() < _LEVEL * shape.height
        if shape.height < _TALLEST_QUOTE * self._thickness and joints == 1:
            is_high = parts[0, 1] > self._boxes[:, 1].min() + self._thickness / 2
            is_a_pair = is_level and is_high and shape.width < _TWO * shape.height
            if is_a_pair or glance.text in letters.QUOTES:
                return 2 * _AT_HOME
        if letters.is_square(glance.text):
            may_be_digits = is_level and shape.height < _TALLEST_DIGIT * self._thickness
            may_be_digits &= not glance.is_clear
            return 0 if Script.SQUARE in scripts and not may_be_digits else -_ALIEN * joints
        if glance.text in ("ы", "Ы"):
            return _AT_HOME if Script.CYRILLIC_OR_GREEK in scripts else -_ALIEN * joints
        if glance.text in letters.SIDE_BY_SIDE:
            return -_UNUSUAL * joints * bool(glance.form)
        across, up = overlaps(parts[:-1], parts[1:]).T
        is_stacked = letters.may_be_stacked(glance.text) and ((across > 0) | (up < 0)).all()
        return _AT_HOME if is_stacked else -np.inf


def _tried(contours: Contours, lines: list[_Line], shapes: Shapes) -> list[_Choice]:
    """As many of them as are worth recognising."""
    choices: list[_Choice] = []
    seen_before = seen_at_last_text = shapes.seen
    for at in range(0, len(lines), _LINES_AT_ONCE):
        batch = [_Choice(contours, line, shapes) for line in lines[at : at + _LINES_AT_ONCE]]
        shapes.glance_at(shape for choice in batch for shape in choice.shapes)
        choices += batch
        if any(choice.is_text for choice in batch):
            seen_at_last_text = shapes.seen
        in_vain, new = shapes.seen - seen_at_last_text, shapes.seen - seen_before
        if in_vain > _MOST_IN_VAIN or new > _MOST_NEW_SHAPES:
            break
    return choices


def _in_use(parts: Iterable[Shape]) -> set[Script]:
    counts = Counter(letters.script(shape.first_glance) for shape in set(parts))
    del counts[Script.UNSURE]
    # One odd t may look like 七.
    least = max(_IN_USE * counts.total(), len(counts) > 1)
    return {script for script, count in counts.items() if count > least}


def _worth(shape: Shape, thickness: float) -> float:
    """Half an ideograph is often an ideograph too, and two letters may be like one."""
    glance, (narrowest, widest) = shape.first_glance, _SQUARE
    is_misshapen = not narrowest < shape.width / shape.height < widest
    is_misshapen &= letters.is_square(glance.text) and glance.text not in letters.FLAT
    least = _ANY_MARK if shape.height < _TALLEST_MARK * thickness else 0
    return max(glance.likelihood, least) - _COST_OF_A_GLYPH - _NOT_SQUARE * is_misshapen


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
            widest = _WIDEST_PAIR if last == start + 1 else _WIDEST_GLYPH
            if is_apart or rights[last] - lefts[start] > widest * thickness:
                break
            yield start, last + 1
