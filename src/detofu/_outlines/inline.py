"""Find a character or a short word that is drawn as outlines in a line of live text.

Producers do that for a glyph whose font they may not embed. It is too short to read as text by
itself, so it is accepted only if it fills a gap in a line and has the line's size and baseline.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from detofu._outlines import letters
from detofu._outlines.contours import Contours, GlyphCandidates
from detofu._outlines.geometry import DOWN, LEFT, RIGHT, UP, middles, overlaps, sides, united
from detofu._outlines.letters import UnscaledPrediction
from detofu._outlines.shapes import OutlineShape, ShapeIndex
from detofu._scripts.properties import is_full_width, is_square_letter
from detofu._values import Bools, Floats, Ints, PageMarks, Points

# In ems.
_APART = 0.9  # contours that are further apart belong to different words
_LARGEST_GLYPH, _LARGEST_BADGE, _LONGEST_WORD = 1.3, 2.5, 20
_MIDDLE, _HALF_LINE = (
    0.38,
    0.68,
)  # a line's middle is above its baseline, and its ink reaches so far
_SHORTEST = 0.38  # the least height of a word
_OVERHANG, _IN_WORD, _WORD_GAP = 0.15, 0.25, 0.75  # gaps to live text
_MISFIT = 0.15  # a letter's bottom and top may be this far from their usual heights
_SQUARE_MISFIT = 0.25
_SQUARE = 0.85  # the least advance of a Hangul syllable

_SAME_COLOUR = 0.02
# A line is CJK if this share of the nearest marks is wide. The letters m and W are too few.
_NEIGHBOURS, _MANY_SQUARES = 12, 0.3
_FEWEST_SEGMENTS, _MOST_CONTOURS = 10, 80  # of a word
_MOST_GROUPS, _MOST_WORDS = 2000, 300  # limits for one page, since a map has thousands


class InlineWord(NamedTuple):
    candidates: GlyphCandidates
    shapes: list[OutlineShape]
    right: complex  # the direction of its baseline
    baseline: float  # on a page that is turned so that it stands upright; NaN in a column
    marks_before: int


class _LineGap(NamedTuple):
    """Where some contours stand in a line."""

    direction: complex
    is_column: bool
    em: float
    middle: float  # the height of the line's middle, with the line turned to run rightwards
    room: tuple[float, float]  # in ems, to the live text before and after
    amid_squares: bool  # its neighbours are ideographs, kana or Hangul syllables, by their widths
    marks_before: int

    @property
    def right(self) -> complex:
        return self.direction / DOWN if self.is_column else self.direction


class _LiveLines:
    """The marks that run in one direction, with the page turned so that they run rightwards."""

    def __init__(
        self, marks: PageMarks, rows: Ints, heads: Points, direction: complex, is_column: bool
    ) -> None:
        """`heads` are where the marks begin, on the middle of their line."""
        self._rows, self._direction, self._is_column = rows, direction, is_column
        self._ems, self._advances = np.abs(marks.across[rows]), marks.advances[rows]
        self._starts, self._middles = (heads / direction).real, (heads / direction).imag
        self._ends = self._starts + self._advances * np.abs(marks.forward[rows])

    def gap(self, box: Floats, reach: float) -> _LineGap | None:
        """The gap in a line that `box` fills, or None if no text is within `reach` ems."""
        corners = (box[::2] + 1j * box[1::2]) / self._direction
        (start, end), (low, high) = np.sort(corners.real), np.sort(corners.imag)
        off_middle = np.maximum(high - self._middles, self._middles - low)
        is_level = (off_middle < _HALF_LINE * self._ems) & (high - low > _SHORTEST * self._ems)
        if not len(near := np.flatnonzero(is_level)):
            return None
        starts, ends, ems = self._starts[near], self._ends[near], self._ems[near]
        is_before = starts + ends < start + end
        rooms = np.where(is_before, start - ends, starts - end) / ems
        if not -_OVERHANG < rooms.min() < reach:
            return None
        sided = np.where([is_before, ~is_before], rooms, np.inf)
        (before, after), nearest = sided.min(axis=1), near[rooms.argmin()]
        previous, following = self._rows[near[sided.argmin(axis=1)]]
        return _LineGap(
            self._direction,
            self._is_column,
            float(self._ems[nearest]),
            float(self._middles[nearest]),
            (before, after),
            bool(
                (self._advances[near[rooms.argsort()[:_NEIGHBOURS]]] > _SQUARE).mean()
                > _MANY_SQUARES
            ),
            marks_before=int(previous + 1 if before < reach else following),
        )


def words(
    contours: Contours, marks_before: Ints, marks: PageMarks, inked: Bools, shapes: ShapeIndex
) -> list[InlineWord]:
    """`marks_before` has a row for each path, and `inked` for each mark."""
    rows = np.flatnonzero(inked & (marks.forward != 0) & (marks.across != 0))
    if not len(rows):
        return []
    lines, found, tried = list(_lines(marks, rows)), [], 0
    for first, last, box in _groups(contours, marks_before, np.abs(marks.across[rows])):
        gap = next(filter(None, (own.gap(box, reach) for own, reach in lines)), None)
        if gap is None or _is_on_a_badge(contours, first, last, box, gap.em):
            continue
        if word := _read(contours, first, last, gap, shapes):
            found.append(word._replace(marks_before=_after_spaces(marks, inked, box, gap)))
        elif (tried := tried + 1) > _MOST_WORDS:
            break
    return found


def _lines(marks: PageMarks, rows: Ints) -> Iterator[tuple[_LiveLines, float]]:
    """The lines of each direction, with the widest gap allowed between them and a word."""
    heads = marks.origins + np.where(marks.vertical, 0, _MIDDLE * marks.across)
    for direction in (RIGHT, UP, LEFT, DOWN):
        along = rows[np.isclose(np.sign(marks.forward[rows]), direction, atol=0.01)]
        for is_column in (False, True):
            if len(own := along[marks.vertical[along] == is_column]):
                yield _LiveLines(marks, own, heads[own], direction, is_column), _WORD_GAP
        # Some producers make a column by stacking the characters of a horizontal font.
        if len(own := along[is_full_width(marks.advances[along]) & ~marks.vertical[along]]):
            tops = heads[own] + (marks.forward[own] + marks.across[own]) / 2
            yield _LiveLines(marks, own, tops, direction * DOWN, is_column=True), _OVERHANG


def _groups(
    contours: Contours, marks_before: Ints, ems: Floats
) -> Iterator[tuple[int, int, Floats]]:
    """Groups of consecutive contours that could be a word: the first, the end, and their box."""
    boxes, owners = contours.boxes, contours.owners
    sizes, segments = sides(boxes).max(axis=1), contours.ends - contours.starts
    scales = np.maximum(np.median(ems), np.minimum(sizes[:-1], sizes[1:]))
    is_rule = (segments < _FEWEST_SEGMENTS) & (sizes > _LARGEST_GLYPH * np.median(ems))
    colours = contours.paths.fills[owners]
    parted = -overlaps(boxes[:-1], boxes[1:]).min(axis=1) > _APART * scales
    parted |= np.abs(np.diff(colours, axis=0)).max(axis=1) > _SAME_COLOUR
    parted |= (np.diff(marks_before[owners]) != 0) | (
        (is_rule[:-1] | is_rule[1:]) & (np.diff(owners) != 0)
    )
    firsts = np.flatnonzero(np.r_[True, parted])
    lasts, boxes = np.append(firsts[1:], len(contours)), united(boxes, firsts)
    fits = (lasts - firsts <= _MOST_CONTOURS) & (sides(boxes).max(axis=1) > _SHORTEST * ems.min())
    fits &= sides(boxes).min(axis=1) < 2 * _HALF_LINE * ems.max()
    fits &= np.add.reduceat(segments, firsts) >= _FEWEST_SEGMENTS
    for row in np.flatnonzero(fits)[:_MOST_GROUPS].tolist():
        yield int(firsts[row]), int(lasts[row]), boxes[row]


def _after_spaces(marks: PageMarks, inked: Bools, box: Floats, gap: _LineGap) -> int:
    """The word's place among the marks, past the spaces that begin before its middle."""
    row, middle = gap.marks_before, middles(box)
    while row < len(inked) and not inked[row]:
        if not 0 < ((middle - marks.origins[row]) / gap.direction).real < _LONGEST_WORD * gap.em:
            break
        row += 1
    return row


def _is_on_a_badge(contours: Contours, first: int, last: int, box: Floats, em: float) -> bool:
    """Do the contours lie on a small disc or tile? Such letters are an icon."""
    boxes = np.delete(contours.boxes, slice(first, last), axis=0)
    around = (boxes[:, :2] < box[:2]).all(axis=1) & (boxes[:, 2:] > box[2:]).all(axis=1)
    return bool((sides(boxes[around]) < _LARGEST_BADGE * em).all(axis=1).any())


def _read(
    contours: Contours, first: int, last: int, gap: _LineGap, shapes: ShapeIndex
) -> InlineWord | None:
    """Read the contours as square characters, if the line has those, or else as letters."""
    boxes = contours.boxes_along(first, last, gap.direction) / gap.em
    cuttings = [_squares(boxes)] if gap.amid_squares else []
    for starts in cuttings if gap.is_column else [*cuttings, _letters(boxes)]:
        glyph_boxes = united(boxes, starts)
        if (sides(glyph_boxes) > _LARGEST_GLYPH).any():
            continue
        candidates = GlyphCandidates.of(contours, first + starts, last)
        own = [
            shapes.find(contours, a, b, gap.right) for a, b in pairwise([*candidates.firsts, last])
        ]
        baseline = gap.middle - _MIDDLE * gap.em
        rises = glyph_boxes[:, 1] - baseline / gap.em
        if gap.is_column:
            rises = np.array([_MIDDLE - shape.height / gap.em / 2 for shape in own])
        shapes.classify_new(own)
        predictions = shapes.classify_at({s: (gap.em, r) for s, r in zip(own, rises, strict=True)})
        seen = [(predictions[s], r, s.height / gap.em) for s, r in zip(own, rises, strict=True)]
        if _is_text([predictions[shape] for shape in own], gap) and all(_fits(*s) for s in seen):
            for shape in own:
                shape.prediction, shape.run_em, shape.line_em = (predictions[shape], gap.em, gap.em)
            return InlineWord(
                candidates, own, gap.right, np.nan if gap.is_column else baseline, gap.marks_before
            )
    return None


def _squares(boxes: Floats) -> Ints:
    """The first contour of each glyph, if the glyphs are an em apart. Boxes are in ems."""
    start, length = boxes[:, 0].min(), boxes[:, 2].max() - boxes[:, 0].min()
    cells = (middles(boxes).real - start) / length * max(round(length), 1)
    return np.flatnonzero(np.diff(cells.astype(int), prepend=-1))


def _letters(boxes: Floats) -> Ints:
    """The first contour of each glyph, if no two glyphs lie one over the other."""
    ends = np.maximum.accumulate(boxes[:-1, 2])
    starts = np.minimum.accumulate(boxes[::-1, 0])[::-1][1:]
    later_middles = np.minimum.accumulate(middles(boxes).real[::-1])[::-1][1:]
    earlier_middles = np.maximum.accumulate(middles(boxes).real[:-1])
    return np.flatnonzero(np.r_[True, (later_middles > ends) & (earlier_middles < starts)])


def _is_text(predictions: list[UnscaledPrediction], gap: _LineGap) -> bool:
    """Are these characters text? A single letter may be an icon, so it needs text close by.

    Inside a word, even an unclear character is accepted. Later stages then report it as doubtful.
    """
    distinctive = [prediction for prediction in predictions if letters.is_distinctive(prediction)]
    squares = [prediction for prediction in distinctive if is_square_letter(prediction.text)]
    if squares:
        is_inside = max(gap.room) < _IN_WORD
        return gap.amid_squares and (
            is_inside or any(prediction.is_clear for prediction in squares)
        )
    if not any(not g.form and (g.is_clear or max(gap.room) < _OVERHANG) for g in distinctive):
        return False
    is_in_text = max(gap.room) < _WORD_GAP or min(gap.room) < _OVERHANG
    return is_in_text or sum(map(letters.is_letter, predictions)) > 1


def _fits(prediction: UnscaledPrediction, rise: float, height: float) -> bool:
    """Is it a character at its usual height? `rise` and `height` are in ems."""
    misfit = max(abs(rise - prediction.bottom), abs(rise + height - prediction.top))
    most = _SQUARE_MISFIT if is_square_letter(prediction.text) else _MISFIT
    return bool(prediction.text) and misfit < most
