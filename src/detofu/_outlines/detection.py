"""Find and classify the glyph candidates of one page.

A map or a plan has thousands of shapes. So the likeliest runs are read first, a sample of them must
hold some text before the rest are read, and reading stops when it finds no more letters.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from detofu._outlines import inline, letters, segmentation
from detofu._outlines.contours import Contours, GlyphCandidates, covered, repeated
from detofu._outlines.geometry import DOWN, RIGHT, means, sides
from detofu._outlines.runs import CandidateRun, RunOrienter, fill_directions, runs
from detofu._outlines.shapes import OutlineShape, ShapeIndex, classify_in_runs
from detofu._scripts.properties import is_square_letter
from detofu._values import Bools, Floats, Ints, PageMarks, Paths, Points

_LONGEST_DASH = 40  # a rectangle that is longer, for its thickness, is a rule
_REPEATING, _MOSTLY, _MUCH = 0.8, 0.6, 0.4  # shares of a run's candidates
_MARGINS = (0.16, 0.84)  # the margins end at these shares of the page's height
# A run needs so many different shapes to count as text, as foreign, and as repeating.
_FEWEST_LETTERS, _FEWEST_FOREIGN, _FEWEST_REPEATING = 3, 4, 8
_ALIKE = 0.1  # points; candidates whose boxes differ by less are ranked as one shape
_VARIED = 10  # more different shapes do not rank a run higher
_SAMPLE = 400  # so many candidates are classified at a time
_MOST_NON_TEXT = 600  # reading stops when other shapes outnumber letters by so many


@dataclass(frozen=True)
class PageGlyphs:
    """The glyphs found on one page, with a row for each in drawing order."""

    shapes: NDArray[np.object_]  # of `OutlineShape`
    anchors: Points
    rights: Points  # the direction of its baseline
    stacked: Bools  # it stands upright in a column
    is_rectangle: Bools
    runs: Ints
    colours: Floats
    paint_index: Ints  # its path's place in the painting order
    marks_before: Ints  # how many marks of live text are drawn before it
    margins: Ints  # 1 at the head of its page, -1 at the foot, or else 0
    inline: Bools  # it is a character in a line of live text
    baselines: Floats  # for an inline glyph, the upright baseline of its line; else NaN

    @classmethod
    def joined(cls, parts: list["PageGlyphs"]) -> "PageGlyphs":
        columns: list[Any] = [
            np.concatenate(column)
            for column in zip(*(vars(p).values() for p in parts), strict=True)
        ]
        whole = cls(*columns)
        return whole[np.argsort(whole.paint_index, kind="stable")]

    def __getitem__(self, rows: Ints | Bools) -> "PageGlyphs":
        return PageGlyphs(*(column[rows] for column in vars(self).values()))


def detect(
    paths: Paths,
    marks_before: Ints,
    page_box: Floats,
    marks: PageMarks,
    inked: Bools,
    shapes: ShapeIndex,
) -> PageGlyphs | None:
    """The page's runs and inline words, or None if nothing on the page looks like text."""
    if not len(paths.points) or not len(contours := Contours.of(paths)):
        return None
    may_have_runs = marks.may_have_outlines or not len(marks.glyphs)
    in_runs = (
        _in_runs(contours, marks_before, page_box, marks, inked, shapes) if may_have_runs else None
    )
    words = inline.words(contours, marks_before, marks, inked, shapes)
    if not words:
        return in_runs
    parts = [_of_word(word, contours, run=-2 - number) for number, word in enumerate(words)]
    if in_runs:
        taken = [np.arange(word.candidates.firsts[0], word.candidates.lasts[-1]) for word in words]
        anchors = paths.points[contours.starts[np.concatenate(taken)], 0]
        parts.append(in_runs[~np.isin(in_runs.anchors, anchors)])
    return PageGlyphs.joined(parts)


def _of_word(word: inline.InlineWord, contours: Contours, run: int) -> PageGlyphs:
    owners, count = contours.owners[word.candidates.firsts], len(word.shapes)
    return PageGlyphs(
        np.array(word.shapes),
        word.candidates.anchors,
        rights=np.full(count, word.right),
        stacked=np.full(count, np.isnan(word.baseline)),
        is_rectangle=word.candidates.is_rectangle,
        runs=np.full(count, run),
        colours=contours.paths.fills[owners],
        paint_index=contours.paths.paint_index[owners],
        marks_before=np.full(count, word.marks_before),
        margins=np.zeros(count, int),
        inline=np.ones(count, bool),
        baselines=np.full(count, word.baseline),
    )


def _in_runs(
    contours: Contours,
    marks_before: Ints,
    page_box: Floats,
    marks: PageMarks,
    inked: Bools,
    shapes: ShapeIndex,
) -> PageGlyphs | None:
    """The glyphs in runs, or None if no run is worth reading."""
    paths = contours.paths
    candidates = GlyphCandidates.of(
        contours, segmentation.glyph_starts(contours, shapes), len(contours)
    )
    lengths, thicknesses = sides(candidates.boxes).max(axis=1), sides(candidates.boxes).min(axis=1)
    is_rule = candidates.is_rectangle & (lengths > _LONGEST_DASH * thicknesses)
    candidates = candidates[~is_rule & ~repeated(candidates.boxes)]
    if len(candidates) and inked.any():
        candidates = candidates[~_covered(candidates, marks, inked)]
    if candidates.is_rectangle.all():
        return None
    found, orienter = runs(candidates), RunOrienter(contours, candidates, shapes)
    chosen = _runs_to_read(found, candidates, orienter, shapes, must_read=bool(inked.any()))
    if not chosen:
        return None

    rows = np.concatenate([run.rows for run, _ in chosen])
    lengths = [len(run.rows) for run, _ in chosen]
    rights = fill_directions(
        np.repeat([right for _, right in chosen], lengths), candidates.boxes[rows]
    )
    firsts = np.cumsum(lengths) - lengths
    rights = np.repeat(rights[firsts], lengths)
    members = [
        orienter.upright(run.rows, rights[at]) for (run, _), at in zip(chosen, firsts, strict=True)
    ]
    classify_in_runs(members, shapes)
    upright = [shape for run, _ in members for shape in run]
    numbers = np.repeat(np.arange(len(chosen)), lengths)
    stacked = np.repeat([run.direction for run, _ in chosen], lengths) / rights == DOWN
    is_square = np.array([is_square_letter(shape.prediction.text) for shape in upright])
    in_column = stacked & (means(is_square, numbers) > 0)[numbers]
    starts = (np.diff(numbers, prepend=-1) != 0) | (stacked & ~in_column)
    owners = contours.owners[candidates.firsts[rows]]
    return PageGlyphs(
        np.array(upright),
        candidates.anchors[rows],
        rights,
        in_column,
        candidates.is_rectangle[rows],
        np.cumsum(starts) - 1,
        paths.fills[owners],
        paths.paint_index[owners],
        marks_before[owners],
        np.digitize(candidates.anchors[rows].imag, np.interp(_MARGINS, (0, 1), page_box[1::2])) - 1,
        inline=np.zeros(len(rows), bool),
        baselines=np.full(len(rows), np.nan),
    )


def reads_as_text(shapes: list[OutlineShape]) -> bool:
    predictions = [shape.prediction for shape in shapes]
    distinctive = {
        prediction.text for prediction in predictions if letters.is_distinctive(prediction)
    }
    worth = len(distinctive) + any(map(is_square_letter, distinctive))
    known = sum(bool(prediction.text) for prediction in predictions)
    is_clear = any(
        prediction.is_clear for prediction in predictions if prediction.text in distinctive
    )
    return worth >= _FEWEST_LETTERS and known >= _MOSTLY * len(predictions) and is_clear


def looks_foreign(shapes: list[OutlineShape]) -> bool:
    """Is a run in a script that cannot be read as outlines?

    Most Hebrew letters get no prediction, but they repeat, which the shapes of a map do not.
    """
    foreign = [shape for shape in shapes if letters.is_foreign(shape.prediction)]
    of_one_script = max(
        Counter(shape.prediction.form for shape in set(foreign)).values(), default=0
    )
    if _FEWEST_REPEATING <= len(set(shapes)) < _REPEATING * len(shapes):
        unread = sum(not shape.prediction.text for shape in shapes)
        return 2 * of_one_script >= _FEWEST_FOREIGN and unread > _MUCH * len(shapes)
    return of_one_script >= _FEWEST_FOREIGN and len(foreign) > _MUCH * len(shapes)


def _covered(candidates: GlyphCandidates, marks: PageMarks, inked: Bools) -> Bools:
    """Which candidates have text already? An OCR layer fits loosely, so a run goes by majority."""
    lengths = [len(run.rows) for run in runs(candidates)]
    numbers = np.repeat(np.arange(len(lengths)), lengths)
    sizes = np.maximum.reduceat(sides(candidates.boxes).max(axis=1), np.cumsum(lengths) - lengths)
    is_covered = covered(candidates.boxes, sizes[numbers], marks, inked)
    return is_covered | (means(is_covered, numbers) > _MOSTLY)[numbers]


def _runs_to_read(
    found: list[CandidateRun],
    candidates: GlyphCandidates,
    orienter: RunOrienter,
    shapes: ShapeIndex,
    must_read: bool,
) -> list[tuple[CandidateRun, complex]]:
    """The runs that are worth reading, in drawing order, each with its baseline's direction."""
    ranked = _likeliest_first(found, candidates)
    if must_read or len(candidates) > _SAMPLE:
        sample = [
            run
            for run in next(_batches(ranked))
            if np.count_nonzero(~candidates.is_rectangle[run.rows]) > 1
        ]
        upright = [
            orienter.upright(run.rows[:_SAMPLE], right or RIGHT)
            for run, right in zip(sample, orienter.rights(sample), strict=True)
        ]
        classify_in_runs(upright, shapes)
        if not any(reads_as_text(run) or looks_foreign(run) for run, _ in upright):
            return []

    chosen: list[tuple[CandidateRun, complex]] = []
    met: set[OutlineShape] = set()
    non_text = 0  # the number of shapes that are not letters, minus those that are
    for batch in _batches(ranked):
        turned = list(zip(batch, orienter.rights(batch), strict=True))
        own = (s for run, right in turned for s in orienter.shapes(run.rows, right or RIGHT))
        new = [shape for shape in dict.fromkeys(own) if shape not in met]
        shapes.classify_new(new)
        chosen += turned
        met.update(new)
        non_text += sum(-1 if letters.is_usual_letter(s.first_prediction) else 1 for s in new)
        if non_text > _MOST_NON_TEXT:
            break
    return sorted(chosen, key=lambda each: each[0].rows.start)


def _likeliest_first(found: list[CandidateRun], candidates: GlyphCandidates) -> list[CandidateRun]:
    """Rank first the runs whose shapes both vary and recur, as letters do.

    A chart's markers are all alike, and a map's shapes never recur.
    """
    spans = (
        np.c_[candidates.anchors.real, candidates.anchors.imag][:, [0, 1, 0, 1]] - candidates.boxes
    )
    measures = np.round(spans / _ALIKE)
    _, kinds, counts = np.unique(measures, axis=0, return_inverse=True, return_counts=True)
    numbers = np.repeat(np.arange(len(found)), [len(run.rows) for run in found])
    pairs = np.unique((numbers * len(counts) + kinds.ravel())[~candidates.is_rectangle])
    owners, kinds = np.divmod(pairs, len(counts))
    worth = np.bincount(owners, minlength=len(found)).clip(max=_VARIED)
    worth += np.bincount(owners[counts[kinds] > 1], minlength=len(found))
    return [found[row] for row in np.argsort(-worth, kind="stable")]


def _batches(ranked: list[CandidateRun]) -> Iterator[list[CandidateRun]]:
    lengths = np.array([len(run.rows) for run in ranked])
    numbers = ((np.cumsum(lengths) - lengths) // _SAMPLE).tolist()
    for _, batch in groupby(zip(numbers, ranked, strict=True), itemgetter(0)):
        yield [run for _, run in batch]
