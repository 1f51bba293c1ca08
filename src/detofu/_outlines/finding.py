"""Find the blots of a page that may be glyphs, and recognise them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from detofu._outlines import cover, cutting, inline, letters, measuring
from detofu._outlines.contours import Contours, GlyphCandidates
from detofu._outlines.geometry import DOWN, RIGHT, means, sides
from detofu._outlines.runs import Run, Uprighter, runs, settled
from detofu._outlines.shapes import Shape, Shapes
from detofu._values import Bools, Floats, Ints, PageMarks, Paths, Points

_LONGEST_DASH = 40  # times its thickness; a rule is longer
_REPEATING, _MOSTLY, _MUCH = 0.8, 0.6, 0.4  # of a run's blots
_MARGINS = (0.16, 0.84)  # of the page's height
_FEWEST_LETTERS, _FEWEST_FOREIGN, _FEWEST_REPEATING = 3, 4, 8  # different ones, in a run
_ALIKE, _VARIED = 0.1, 10  # points, and different blots in a run
# A map or a plan has blots without end, so a sample must read as text before the rest are read.
_SAMPLE, _MOST_IN_VAIN = 400, 600  # blots, and shapes


@dataclass(frozen=True)
class Sighted:
    """A row for each blot, in drawing order."""

    shapes: NDArray[np.object_]  # of `Shape`
    anchors: Points
    rights: Points  # the direction of its baseline
    stacked: Bools  # it stands upright in a column
    plain: Bools
    runs: Ints
    colours: Floats
    turns: Ints  # of its path
    marks_before: Ints
    margins: Ints  # 1 at the head of its page, -1 at the foot, or else 0
    inline: Bools  # it is a character in a line of live text
    baselines: Floats  # that of its live text, on a page that is turned upright, or else NaN

    @classmethod
    def joined(cls, parts: list["Sighted"]) -> "Sighted":
        columns: list[Any] = [
            np.concatenate(column)
            for column in zip(*(vars(p).values() for p in parts), strict=True)
        ]
        whole = cls(*columns)
        return whole[np.argsort(whole.turns, kind="stable")]

    def __getitem__(self, rows: Ints | Bools) -> "Sighted":
        return Sighted(*(column[rows] for column in vars(self).values()))


def sighted(
    paths: Paths, marks_before: Ints, sheet: Floats, marks: PageMarks, inked: Bools, shapes: Shapes
) -> Sighted | None:
    """None if nothing on the page looks like text."""
    if not len(paths.points) or not len(contours := Contours.of(paths)):
        return None
    may_have_runs = marks.may_have_outlines or not len(marks.glyphs)
    in_runs = (
        _in_runs(contours, marks_before, sheet, marks, inked, shapes) if may_have_runs else None
    )
    words = inline.words(contours, marks_before, marks, inked, shapes)
    if not words:
        return in_runs
    parts = [_of_word(word, contours, run=-2 - number) for number, word in enumerate(words)]
    if in_runs:
        taken = [np.arange(word.blots.firsts[0], word.blots.lasts[-1]) for word in words]
        anchors = paths.points[contours.starts[np.concatenate(taken)], 0]
        parts.append(in_runs[~np.isin(in_runs.anchors, anchors)])
    return Sighted.joined(parts)


def _of_word(word: inline.Word, contours: Contours, run: int) -> Sighted:
    owners, count = contours.owners[word.blots.firsts], len(word.shapes)
    return Sighted(
        np.array(word.shapes),
        word.blots.anchors,
        rights=np.full(count, word.right),
        stacked=np.full(count, np.isnan(word.baseline)),
        plain=word.blots.plain,
        runs=np.full(count, run),
        colours=contours.paths.fills[owners],
        turns=contours.paths.turns[owners],
        marks_before=np.full(count, word.marks_before),
        margins=np.zeros(count, int),
        inline=np.ones(count, bool),
        baselines=np.full(count, word.baseline),
    )


def _in_runs(
    contours: Contours,
    marks_before: Ints,
    sheet: Floats,
    marks: PageMarks,
    inked: Bools,
    shapes: Shapes,
) -> Sighted | None:
    """None if the page has no run that looks like text, and has other text."""
    paths = contours.paths
    blots = GlyphCandidates.of(contours, cutting.glyph_starts(contours, shapes), len(contours))
    lengths, thicknesses = sides(blots.boxes).max(axis=1), sides(blots.boxes).min(axis=1)
    is_rule = blots.plain & (lengths > _LONGEST_DASH * thicknesses)
    blots = blots[~is_rule & ~cover.repeated(blots.boxes)]
    if len(blots) and inked.any():
        blots = blots[~_covered(blots, marks, inked)]
    if blots.plain.all():
        return None
    found, uprighter = runs(blots), Uprighter(contours, blots, shapes)
    chosen = _affordable(found, blots, uprighter, shapes, must_read=bool(inked.any()))
    if not chosen:
        return None

    rows = np.concatenate([run.rows for run, _ in chosen])
    lengths = [len(run.rows) for run, _ in chosen]
    rights = settled(np.repeat([right for _, right in chosen], lengths), blots.boxes[rows])
    firsts = np.cumsum(lengths) - lengths
    rights = np.repeat(rights[firsts], lengths)
    members = [
        uprighter.upright(run.rows, rights[at]) for (run, _), at in zip(chosen, firsts, strict=True)
    ]
    measuring.recognise(members, shapes)
    upright = [shape for run, _ in members for shape in run]
    numbers = np.repeat(np.arange(len(chosen)), lengths)
    stacked = np.repeat([run.direction for run, _ in chosen], lengths) / rights == DOWN
    is_square = np.array([letters.is_square(shape.glance.text) for shape in upright])
    in_column = stacked & (means(is_square, numbers) > 0)[numbers]
    starts = (np.diff(numbers, prepend=-1) != 0) | (stacked & ~in_column)
    owners = contours.owners[blots.firsts[rows]]
    return Sighted(
        np.array(upright),
        blots.anchors[rows],
        rights,
        in_column,
        blots.plain[rows],
        np.cumsum(starts) - 1,
        paths.fills[owners],
        paths.turns[owners],
        marks_before[owners],
        np.digitize(blots.anchors[rows].imag, np.interp(_MARGINS, (0, 1), sheet[1::2])) - 1,
        inline=np.zeros(len(rows), bool),
        baselines=np.full(len(rows), np.nan),
    )


def reads_as_text(shapes: list[Shape]) -> bool:
    unscaled_predictions = [shape.glance for shape in shapes]
    telling = {glance.text for glance in unscaled_predictions if letters.is_telling(glance)}
    worth = len(telling) + any(map(letters.is_square, telling))
    known = sum(bool(glance.text) for glance in unscaled_predictions)
    is_clear = any(glance.is_clear for glance in unscaled_predictions if glance.text in telling)
    return worth >= _FEWEST_LETTERS and known >= _MOSTLY * len(unscaled_predictions) and is_clear


def looks_foreign(shapes: list[Shape]) -> bool:
    """Most Hebrew letters are like nothing at a glance, but unlike islands they repeat."""
    foreign = [shape for shape in shapes if letters.is_foreign(shape.glance)]
    of_one_script = max(Counter(shape.glance.form for shape in set(foreign)).values(), default=0)
    if _FEWEST_REPEATING <= len(set(shapes)) < _REPEATING * len(shapes):
        unread = sum(not shape.glance.text for shape in shapes)
        return 2 * of_one_script >= _FEWEST_FOREIGN and unread > _MUCH * len(shapes)
    return of_one_script >= _FEWEST_FOREIGN and len(foreign) > _MUCH * len(shapes)


def _covered(blots: GlyphCandidates, marks: PageMarks, inked: Bools) -> Bools:
    """A layer of text seldom fits each glyph, so a run goes by most of its blots."""
    lengths = [len(run.rows) for run in runs(blots)]
    numbers = np.repeat(np.arange(len(lengths)), lengths)
    sizes = np.maximum.reduceat(sides(blots.boxes).max(axis=1), np.cumsum(lengths) - lengths)
    covered = cover.covered(blots.boxes, sizes[numbers], marks, inked)
    return covered | (means(covered, numbers) > _MOSTLY)[numbers]


def _affordable(
    found: list[Run], blots: GlyphCandidates, uprighter: Uprighter, shapes: Shapes, must_read: bool
) -> list[tuple[Run, complex]]:
    """The runs that are worth reading, in drawing order, each with its baseline's direction."""
    ranked = _likeliest_first(found, blots)
    if must_read or len(blots) > _SAMPLE:
        sample = [
            run for run in next(_batches(ranked)) if np.count_nonzero(~blots.plain[run.rows]) > 1
        ]
        upright = [
            uprighter.upright(run.rows[:_SAMPLE], right or RIGHT)
            for run, right in zip(sample, uprighter.rights(sample), strict=True)
        ]
        measuring.recognise(upright, shapes)
        if not any(reads_as_text(run) or looks_foreign(run) for run, _ in upright):
            return []

    chosen: list[tuple[Run, complex]] = []
    met: set[Shape] = set()
    in_vain = 0  # the shapes that are no letters, less those that are
    for batch in _batches(ranked):
        turned = list(zip(batch, uprighter.rights(batch), strict=True))
        own = (s for run, right in turned for s in uprighter.shapes(run.rows, right or RIGHT))
        new = [shape for shape in dict.fromkeys(own) if shape not in met]
        shapes.glance_at(new)
        chosen += turned
        met.update(new)
        in_vain += sum(-1 if letters.is_usual_letter(s.first_glance) else 1 for s in new)
        if in_vain > _MOST_IN_VAIN:
            break
    return sorted(chosen, key=lambda each: each[0].rows.start)


def _likeliest_first(found: list[Run], blots: GlyphCandidates) -> list[Run]:
    """Markers are all alike, and islands all differ. Letters differ, and come again."""
    spans = np.c_[blots.anchors.real, blots.anchors.imag][:, [0, 1, 0, 1]] - blots.boxes
    measures = np.round(spans / _ALIKE)
    _, kinds, counts = np.unique(measures, axis=0, return_inverse=True, return_counts=True)
    numbers = np.repeat(np.arange(len(found)), [len(run.rows) for run in found])
    pairs = np.unique((numbers * len(counts) + kinds.ravel())[~blots.plain])
    owners, kinds = np.divmod(pairs, len(counts))
    worth = np.bincount(owners, minlength=len(found)).clip(max=_VARIED)
    worth += np.bincount(owners[counts[kinds] > 1], minlength=len(found))
    return [found[row] for row in np.argsort(-worth, kind="stable")]


def _batches(ranked: list[Run]) -> Iterator[list[Run]]:
    lengths = np.array([len(run.rows) for run in ranked])
    numbers = ((np.cumsum(lengths) - lengths) // _SAMPLE).tolist()
    for _, batch in groupby(zip(numbers, ranked, strict=True), itemgetter(0)):
        yield [run for _, run in batch]
