"""Cut filled paths into glyphs. One fill may hold a glyph, a word or several lines.

Every plausible piece of a line is classified, and dynamic programming picks the cuts whose pieces
read best, given the scripts that the page uses.
"""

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
from detofu._outlines.letters import ScriptHint
from detofu._outlines.shapes import OutlineShape, ShapeIndex
from detofu._scripts.properties import is_square_letter
from detofu._values import Bools, Floats, Ints

# As multiples of a path's largest contour. The dots of a colon lie far apart for their size.
_LONGEST_GLYPH, _LARGEST_GLYPH, _LARGEST_COLON, _JUMP, _NEXT_LINE = 2.5, 4.0, 9.0, 2.5, 1.1
# As multiples of a line's thickness.
_SEVERAL, _TWO, _WIDEST_GLYPH, _WIDEST_INNER_GAP, _SLANT = 2.2, 1.6, 1.25, 0.65, 2.0
_TALLEST_MARK, _TALLEST_QUOTE, _TALLEST_DIGIT, _WIDEST_PAIR = 0.35, 0.5, 0.9, 1.7
_LEVEL = 0.03  # of a shape's height

_FEWEST_CONTOURS, _MOST_PARTS = 4, 5
_ROUND = 0.85  # a dot's shorter side is at least this share of its longer side
_NEARBY = 6  # a short fill within so many paths of a line of text is also cut
_MANY_WIDE = 0.1  # wide paths are words if they are this share of a page, and not just a few ы
_IN_USE = 0.08  # a page uses a script that has this share of its distinctive letters
# Scores for a cut, in nats.
_COST_OF_A_GLYPH, _DRAWN_ALONE, _EXPECTED = 8.0, 3.0, 5.0
_ANY_MARK = 4.0  # the least score of a small mark, which reads badly while its size is unknown
_NOT_SQUARE, _UNUSUAL, _WRONG_SCRIPT = 4.0, 4.0, 12.0
_SQUARE = (0.7, 1.4)  # the aspect ratios of a square glyph
_LINES_AT_ONCE = 8
_MOST_NEW_SHAPES, _MOST_NON_TEXT = 8000, 600  # limits on the shapes classified for one page


@dataclass(frozen=True)
class _FillLine:
    first: int
    last: int
    direction: complex
    thickness: float


def glyph_starts(contours: Contours, shapes: ShapeIndex) -> Ints:
    """The first contour of each glyph. A short fill is cut only if long ones prove to be text."""
    fills = _FillTable(contours)
    leaders = np.flatnonzero(fills.is_line)
    choices = _classified_lines(
        contours, [fills.line(row, row) for row in leaders.tolist()], shapes
    )
    of_text = leaders[np.flatnonzero([choice.is_text for choice in choices])]
    choices += _classified_lines(contours, list(fills.followers(of_text)), shapes)
    scripts = _scripts_in_use(shape for choice in choices for shape in choice.parts)
    return np.unique([*fills.firsts, *(cut for choice in choices for cut in choice.best(scripts))])


class _FillTable:
    """A table of the page's fills. A path that jumps from line to line gives a row for each."""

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

    def line(self, row: int, model: int) -> _FillLine:
        """The fill in `row` as a line, with the direction of the fill in row `model`."""
        thickness = min(self._thicknesses[model], 2 * self._largest[row])
        first, direction = self.firsts[row], complex(self._directions[model])
        return _FillLine(first, first + self._counts[row], direction, thickness)

    def followers(self, of_text: Ints) -> Iterator[_FillLine]:
        """Short fills to cut: those near lines of text, or all on a page that is mostly text."""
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
    """Is the step from each contour to the next a long jump, or a return to the next line?"""
    gaps = -overlaps(boxes[:-1], boxes[1:]).min(axis=1) / largest
    moves = np.diff(middles(boxes)) / largest
    is_level = np.bincount(paths[1:], np.sign(moves.real) + np.sign(moves.imag)) > 0
    return (gaps > _JUMP) | (is_level[paths[1:]] & (moves.real < 0) & (moves.imag < -_NEXT_LINE))


class _CutLattice:
    """The ways to cut one line. Only the classifier can tell 川 from 丿 followed by "ll"."""

    def __init__(self, contours: Contours, line: _FillLine, shapes: ShapeIndex) -> None:
        boxes = contours.boxes_along(line.first, line.last, line.direction)
        edges = _edges(boxes)
        self._starts = (line.first + edges).tolist()
        self._boxes = parts = united(boxes, edges[:-1])
        self._thickness = thickness = max(line.thickness, float(np.ptp(boxes[:, 1::2])))
        spans = list(_spans(parts, thickness)) if len(parts) > 1 else []
        # A downward or leftward line may also consist of upright glyphs.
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
        distinctive = sum(letters.is_distinctive(shape.first_prediction) for shape in self.parts)
        return 4 * distinctive > len(self.parts) / len(self._ways)

    def best(self, scripts: set[ScriptHint]) -> list[int]:
        """The first contour of each glyph. `scripts` are those of the page."""
        if not self.shapes:
            return self._starts[:1]
        _, cuts = max(self._cut(way, scripts) for way in self._ways)
        return [self._starts[cut] for cut in cuts[:-1]]

    def _cut(
        self, way: dict[tuple[int, int], OutlineShape], scripts: set[ScriptHint]
    ) -> tuple[float, list[int]]:
        end = len(self._starts) - 1
        scores, sources = [0.0] + [-np.inf] * end, [0] * (end + 1)
        for (start, stop), shape in way.items():
            score = (
                scores[start]
                + _score(shape, self._thickness)
                + _DRAWN_ALONE * (stop - start == end)
            )
            if stop - start > 1:
                score += self._joining_score(shape, self._boxes[start:stop], scripts)
            if score > scores[stop]:
                scores[stop], sources[stop] = score, start
        cuts = [end]
        while cuts[-1]:
            cuts.append(sources[cuts[-1]])
        return scores[end], cuts[::-1]

    def _joining_score(self, shape: OutlineShape, parts: Floats, scripts: set[ScriptHint]) -> float:
        """A bonus or penalty for reading several parts as one glyph, such as ы and not "bl"."""
        prediction, joints = shape.first_prediction, len(parts) - 1
        is_level = np.ptp(parts[:, 1::2], axis=0).max() < _LEVEL * shape.height
        if shape.height < _TALLEST_QUOTE * self._thickness and joints == 1:
            is_high = parts[0, 1] > self._boxes[:, 1].min() + self._thickness / 2
            is_a_pair = is_level and is_high and shape.width < _TWO * shape.height
            if is_a_pair or prediction.text in letters.QUOTES:
                return 2 * _EXPECTED
        if is_square_letter(prediction.text):
            may_be_digits = is_level and shape.height < _TALLEST_DIGIT * self._thickness
            may_be_digits &= not prediction.is_clear
            return (
                0 if ScriptHint.SQUARE in scripts and not may_be_digits else -_WRONG_SCRIPT * joints
            )
        if prediction.text in ("ы", "Ы"):
            return _EXPECTED if ScriptHint.CYRILLIC_OR_GREEK in scripts else -_WRONG_SCRIPT * joints
        if prediction.text in letters.SIDE_BY_SIDE:
            return -_UNUSUAL * joints * bool(prediction.form)
        across, up = overlaps(parts[:-1], parts[1:]).T
        is_stacked = letters.may_be_stacked(prediction.text) and ((across > 0) | (up < 0)).all()
        return _EXPECTED if is_stacked else -np.inf


def _classified_lines(
    contours: Contours, lines: list[_FillLine], shapes: ShapeIndex
) -> list[_CutLattice]:
    """Classify the pieces of each line, and stop early if no more text is being found."""
    choices: list[_CutLattice] = []
    seen_before = seen_at_last_text = shapes.seen
    for at in range(0, len(lines), _LINES_AT_ONCE):
        batch = [_CutLattice(contours, line, shapes) for line in lines[at : at + _LINES_AT_ONCE]]
        shapes.classify_new(shape for choice in batch for shape in choice.shapes)
        choices += batch
        if any(choice.is_text for choice in batch):
            seen_at_last_text = shapes.seen
        non_text, new = shapes.seen - seen_at_last_text, shapes.seen - seen_before
        if non_text > _MOST_NON_TEXT or new > _MOST_NEW_SHAPES:
            break
    return choices


def _scripts_in_use(parts: Iterable[OutlineShape]) -> set[ScriptHint]:
    counts = Counter(letters.script(shape.first_prediction) for shape in set(parts))
    del counts[ScriptHint.UNSURE]
    # A single letter is not enough, since an unusual t may look like 七.
    least = max(_IN_USE * counts.total(), len(counts) > 1)
    return {script for script, count in counts.items() if count > least}


def _score(shape: OutlineShape, thickness: float) -> float:
    """The score of a piece. Each glyph has a cost, since half an ideograph often reads well too."""
    prediction, (narrowest, widest) = shape.first_prediction, _SQUARE
    is_misshapen = not narrowest < shape.width / shape.height < widest
    is_misshapen &= is_square_letter(prediction.text) and prediction.text not in letters.FLAT
    least = _ANY_MARK if shape.height < _TALLEST_MARK * thickness else 0
    return max(prediction.likelihood, least) - _COST_OF_A_GLYPH - _NOT_SQUARE * is_misshapen


def _edges(boxes: Floats) -> Ints:
    """The possible cuts: all contours after one begin and end to the right of all before it."""
    spans = boxes[:, ::2]
    so_far, to_come = np.maximum.accumulate(spans), np.minimum.accumulate(spans[::-1])[::-1]
    return np.flatnonzero(np.r_[True, (to_come[1:] > so_far[:-1]).all(axis=1), True])


def _spans(parts: Floats, thickness: float) -> Iterator[tuple[int, int]]:
    """The ranges of consecutive parts that are small enough to be one glyph, in order of start."""
    lefts, rights = parts[:, 0].tolist(), parts[:, 2].tolist()
    for start in range(len(parts)):
        yield start, start + 1
        for last in range(start + 1, min(start + _MOST_PARTS, len(parts))):
            is_apart = lefts[last] - rights[last - 1] > _WIDEST_INNER_GAP * thickness
            widest = _WIDEST_PAIR if last == start + 1 else _WIDEST_GLYPH
            if is_apart or rights[last] - lefts[start] > widest * thickness:
                break
            yield start, last + 1
