"""Put a page's marks into lines, and the lines in reading order.

Most producers draw text in the order in which it is read, columns included, so lines keep that
order. Geometry corrects the exceptions: pieces of a line that were drawn separately, vertical lines
that were drawn from the left, and parts of a single column that were drawn out of turn. Furigana
(the small readings beside Japanese text) and then any watermark follow the rest of their page.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, pairwise, starmap
from typing import NamedTuple

import numpy as np

from detofu._io.batches import batches
from detofu._io.cores import spread
from detofu._lines import overprints, segments, spacing, vertical
from detofu._lines.segments import DOWN, FAR, RUN_STEP, Segments, parallel, within
from detofu._scripts.properties import is_full_width
from detofu._values import Bools, Floats, Flow, Ints, PageMarks
from detofu._values.columns import begins_run, run_lengths
from detofu._values.runs import packed_if_many

# In ems.
_ABUTTING = (-0.5, 0.45)  # the gap between two pieces of one line
_NEARBY = 3  # runs whose lines are further apart are never compared
_RUBY_DISTANCE = (-1.05, -0.55)  # from furigana across to the line that they annotate
_NEXT_COLUMN = (0.8, 3)  # from one vertical line to the next

_SIZE_RATIO = (0.4, 2.5)
_RUBY_SIZE = 0.62  # the largest furigana, as a share of the size of their base text
_RUBY_FULL_WIDTH, _BASE_FULL_WIDTH = 0.7, 0.4  # least shares of full-width marks in a run
_INVISIBLY_SMALL = 0.002  # points; some tools hide their own notes at this size
_MARKS_AT_ONCE, _BATCHES_FOR_A_CORE = 20_000, 3
_RUNS_AT_ONCE = 128  # runs that are compared with their neighbours in one array
_PAIRS_AT_ONCE = 20_000
_PARTS = _BODY, _FURIGANA, _WATERMARK = range(3)  # the parts of a page, in reading order

# In ems.
_HALF_HEIGHT = 0.4
_PROSE_WIDTH = 10  # a longer line is prose, and not a table's cell
_SIDE_BY_SIDE = 1.5  # the most by which the tops of neighbouring lines differ
_MOST_OUTDENT = 12  # a line that starts further left than this is not linked to the last

_MOST_BETWEEN = 16  # lines that are checked for lying between two others


def arrange(pages: list[PageMarks]) -> list[Flow]:
    """Each page's marks in reading order. Pages go in batches, so that NumPy is called less."""
    groups = list(batches(pages, lambda page: len(page.glyphs), _MARKS_AT_ONCE))

    def flows(share: Sequence[list[PageMarks]]) -> Iterator[Flow]:
        return packed_if_many(chain.from_iterable(map(_flows, share)), lambda own: len(own.order))

    return spread(flows, groups, _BATCHES_FOR_A_CORE)


def arrange_in_groups(page: PageMarks, groups: Ints) -> Flow:
    """Arrange each group of marks as if it were alone on the page. Group -1 is left out."""
    rows = np.argsort(groups, kind="stable")[np.count_nonzero(groups < 0) :]
    flow = _flow(PageMarks.joined([page], rows), groups[rows].astype(np.int64))
    return replace(flow, order=rows[flow.order])


def _flows(pages: list[PageMarks]) -> Iterator[Flow]:
    """Arrange several pages as one array, and split the result by page."""
    counts = [len(page.glyphs) for page in pages]
    numbers = np.arange(len(pages)).repeat(counts)
    whole = _flow(PageMarks.joined(pages), numbers)
    spans = starmap(slice, pairwise(np.searchsorted(numbers[whole.order], range(len(pages) + 1))))
    for span, first_row in zip(spans, accumulate(counts, initial=0), strict=False):
        own = {name: column[span].copy() for name, column in vars(whole).items()}
        own["order"] = (own["order"] - first_row).astype(np.int32)
        own["lines"] = (own["lines"] - own["lines"][:1]).astype(np.int32)
        yield Flow(**own)


def _flow(shown: PageMarks, pages: Ints) -> Flow:
    rows, lines, glosses, marks = _ordered(shown, pages)
    gaps = spacing.gaps(marks, lines)
    leaders = spacing.leaders(shown.glyphs[rows], shown.advances[rows])
    word_gaps = spacing.word_gaps(lines, gaps, np.abs(shown.forward[rows]) / marks.sizes, leaders)
    shapes = marks.heads, marks.tails, marks.directions, marks.sizes
    return Flow(rows, lines, glosses, gaps, word_gaps, *shapes)


def _ordered(shown: PageMarks, pages: Ints) -> tuple[Ints, Ints, Bools, Segments]:
    """In reading order: each mark's row, its line, whether it is furigana, and its segment."""
    marks = segments.of_marks(shown, pages)
    dropped, redrawn = overprints.find(shown, marks)
    rows = np.flatnonzero(~dropped & (marks.sizes > _INVISIBLY_SMALL))
    if not len(rows):
        return rows, rows, dropped[rows], marks[rows]
    wide = is_full_width(shown.advances[rows])
    drawn = marks[rows] if len(rows) < len(marks) else marks
    starts = segments.run_starts(drawn)
    marks = vertical.with_vertical_lines(drawn, starts, shown.vertical[rows], wide)
    begins = begins_run(shown.watermark[rows])
    begins[starts if marks is drawn else segments.run_starts(marks)] = True
    starts = begins.nonzero()[0]
    runs, lengths = segments.of_runs(marks, starts), run_lengths(starts, len(rows))

    abutting, glosses = _neighbours(runs, np.add.reduceat(wide, starts, dtype=int) / lengths)
    parts = np.where(shown.watermark[rows[starts]], _WATERMARK, np.where(glosses, _FURIGANA, _BODY))
    lines = _lines(runs, abutting, layers=parts + len(_PARTS) * redrawn[rows[starts]])
    lines += (len(_PARTS) * runs.pages + parts) * len(starts)  # sorts by page, and then by part
    lines = _from_the_top(runs, _columns_from_the_right(runs, lines), parts != _BODY)
    along = (runs.heads / runs.directions[_first_of(lines)]).real
    ranked = np.lexsort((along, lines))
    order, lengths = segments.ranges(starts[ranked], lengths[ranked]), lengths[ranked]
    lines, glosses = np.repeat(lines[ranked], lengths), np.repeat(glosses[ranked], lengths)
    return rows[order], lines, glosses, marks[order]


def _neighbours(runs: Segments, full_width: Floats) -> tuple[list[tuple[int, int]], Bools]:
    """The pairs of runs that abut on a line, and which runs are furigana beside another."""
    abutting: list[tuple[int, int]] = []
    glosses = np.zeros(len(runs), bool)
    for pairs in batches(_nearby_pairs(runs), np.size, _PAIRS_AT_ONCE):
        these, those = np.concatenate(pairs, axis=1)
        one, other = runs[these], runs[those]
        offset, size_ratio = one.offset_to(other), one.sizes / other.sizes
        meet = one.in_line_with(other, offset) & within(offset.along, _ABUTTING)
        meet &= within(size_ratio, _SIZE_RATIO)
        abutting += zip(these[meet].tolist(), those[meet].tolist(), strict=True)

        is_ruby = within(offset.across, _RUBY_DISTANCE) & (size_ratio < _RUBY_SIZE)
        if not is_ruby.any():
            continue
        alongside = (offset.along < 0) & (other.offset_to(one).along < 0)
        japanese = (full_width[these] > _RUBY_FULL_WIDTH) & (full_width[those] > _BASE_FULL_WIDTH)
        is_ruby &= alongside & japanese & parallel(one.directions, other.directions)
        glosses[these[is_ruby]] = True
    return abutting, glosses


def _nearby_pairs(runs: Segments) -> Iterator[Ints]:
    """In batches of two rows, the pairs of runs whose lines are near each other."""
    levels = runs.levels
    by_level, reaches = np.argsort(levels), _NEARBY * runs.sizes
    for at in range(0, len(runs), _RUNS_AT_ONCE):
        batch = by_level[at : at + _RUNS_AT_ONCE]
        reach = reaches[batch].max()
        near = np.flatnonzero(within(levels, (levels[batch[0]] - reach, levels[batch[-1]] + reach)))
        are_near = np.abs(levels[batch, None] - levels[near]) < reaches[batch, None]
        these, those = np.divmod(are_near.ravel().nonzero()[0], max(len(near), 1))
        yield np.array([batch[these], near[those]])


def _lines(runs: Segments, abutting: list[tuple[int, int]], layers: Ints) -> Ints:
    """For each run, the first run of its line. Only runs of the same layer share a line."""
    links = [(one, other) for one, other in abutting if layers[one] == layers[other]]
    for rows in (np.flatnonzero(layers == layer) for layer in set(layers.tolist())):
        before, after = runs[rows[:-1]], runs[rows[1:]]
        offset = before.offset_to(after)
        apart = (offset.along > RUN_STEP[0]) | (after.offset_to(before).along > _ABUTTING[0])
        in_line = before.in_line_with(after, offset) & apart
        links += zip(rows[:-1][in_line].tolist(), rows[1:][in_line].tolist(), strict=True)

    roots = list(range(len(layers)))  # a union-find forest

    def root(run: int) -> int:
        while roots[run] != run:
            roots[run] = roots[roots[run]]
            run = roots[run]
        return run

    for link in links:
        first, second = sorted(map(root, link))
        roots[second] = first
    return np.array([root(run) for run in range(len(roots))])


def _first_of(lines: Ints) -> Ints:
    """For each run, the first run of its line."""
    _, first, places = np.unique(lines, return_index=True, return_inverse=True)
    return first[places]


def _columns_from_the_right(runs: Segments, lines: Ints) -> Ints:
    """Reverse each stretch of vertical lines that was drawn from left to right."""
    _, first, places = np.unique(lines, return_index=True, return_inverse=True)
    before, after = runs[first[:-1]], runs[first[1:]]
    step = (after.heads - before.heads) / before.sizes
    rightwards, upwards = step.real, step.imag
    backwards = within(rightwards, _NEXT_COLUMN) & (np.abs(upwards) < _NEARBY)
    backwards &= parallel(before.directions, DOWN) & parallel(after.directions, DOWN)
    backwards &= before.pages == after.pages
    ranks = np.arange(len(first))
    for start, end in np.flatnonzero(np.diff(np.r_[False, backwards, False])).reshape(-1, 2):
        ranks[start : end + 1] = np.arange(end, start - 1, -1)
    return ranks[places]


class _LineBoxes(NamedTuple):
    """The lines in drawing order. Heights grow downwards, and each page lies below the last."""

    lefts: Floats
    rights: Floats
    tops: Floats
    bottoms: Floats
    sizes: Floats
    pages: Ints


def _from_the_top(runs: Segments, ranks: Ints, set_apart: Bools) -> Ints:
    """Rank each run's line again, so that a page of one column is read from the top down.

    A line is linked to the one that is drawn next, if that lies lower with nothing between them.
    Lines that are linked or side by side form a band, within which the drawing order holds. So a
    title that was drawn last comes first, and the lines of a table's cell stay together. Runs that
    are `set_apart` stay last, and pages of vertical text keep their order.
    """
    is_horizontal = parallel(runs.directions, 1) & ~set_apart
    horizontal_excess = np.bincount(runs.pages, np.where(is_horizontal, 1, -1) * runs.lengths)
    is_horizontal &= horizontal_excess[runs.pages] > 0
    if not is_horizontal.any():
        return ranks
    rows = np.flatnonzero(is_horizontal)[np.argsort(ranks[is_horizontal], kind="stable")]
    starts = begins_run(ranks[rows]).nonzero()[0]

    bands = np.zeros(ranks.max() + 1, int)
    bands[ranks[rows[starts]]] = _bands(_line_boxes(runs[rows], starts))
    # A line that runs another way follows the one that was drawn before it.
    bands = bands[np.maximum.accumulate(np.where(bands > 0, np.arange(len(bands)), 0))]
    parts = np.zeros_like(bands)
    parts[ranks] = 2 * runs.pages + set_apart
    return np.argsort(np.lexsort((bands, parts)))[ranks]


def _line_boxes(runs: Segments, starts: Ints) -> _LineBoxes:
    middles, reach = runs.pages * FAR - runs.heads.imag, _HALF_HEIGHT * runs.sizes
    return _LineBoxes(
        lefts=np.minimum.reduceat(runs.heads.real, starts),
        rights=np.maximum.reduceat(runs.tails.real, starts),
        tops=np.minimum.reduceat(middles - reach, starts),
        bottoms=np.maximum.reduceat(middles + reach, starts),
        sizes=np.maximum.reduceat(runs.sizes, starts),
        pages=runs.pages[starts],
    )


def _bands(lines: _LineBoxes) -> Ints:
    """The band of each line, numbered downwards from 1."""
    tops, by_top = lines.tops, np.argsort(lines.tops, kind="stable")
    linked = (np.diff(lines.pages) == 0) & (np.diff(tops) > 0)
    linked &= -np.diff(lines.lefts) < _MOST_OUTDENT * lines.sizes[1:]
    linked &= ~_interrupted(lines, by_top, linked)
    ends = np.maximum(lines.bottoms, np.r_[np.where(linked, lines.bottoms[1:], -np.inf), -np.inf])
    ends[_in_columns(lines, by_top)] += FAR / 2  # the whole page is one band
    ends[by_top] = np.maximum.accumulate(ends[by_top])
    bands = np.empty(len(tops), int)
    bands[by_top] = np.cumsum(np.r_[True, tops[by_top[1:]] > ends[by_top[:-1]]])
    return bands


def _interrupted(lines: _LineBoxes, by_top: Ints, linked: Bools) -> Bools:
    """For each line and the next one drawn: does a third line lie between them?"""
    lefts, rights, tops, bottoms, *_ = lines
    firsts, ends = (np.searchsorted(tops[by_top], edge) for edge in (bottoms[:-1], tops[1:]))
    counts = np.where(linked, ends - firsts, 0).clip(0, _MOST_BETWEEN)
    pairs = np.repeat(np.arange(len(linked)), counts)
    others = by_top[segments.ranges(firsts, counts)]
    under, over = (
        (lefts[others] < rights[n]) & (rights[others] > lefts[n]) for n in (pairs, pairs + 1)
    )
    between = (under | over) & (bottoms[others] < tops[pairs + 1])
    return np.bincount(pairs[between], minlength=len(linked)) > 0


def _in_columns(lines: _LineBoxes, by_top: Ints) -> Bools:
    """For each line: does its page have columns of prose side by side?"""
    lefts, rights, tops, _, sizes, pages = lines
    prose = by_top[(rights - lefts > _PROSE_WIDTH * sizes)[by_top]]
    one, other = prose[:-1], prose[1:]
    side_by_side = tops[other] - tops[one] < _SIDE_BY_SIDE * sizes[one]
    side_by_side &= (lefts[other] > rights[one]) | (lefts[one] > rights[other])
    return np.bincount(pages[one[side_by_side]], minlength=pages.max() + 1)[pages] > 1
