"""Put a page's marks into lines, and the lines in reading order.

Producers mostly draw text in the order in which it is read, columns and tiers included, so lines
keep that order. Geometry mends the rest: pieces of a line drawn apart, furigana, and the parts of
a single column that were drawn out of turn. A watermark follows all the rest of its page.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, chain, pairwise, starmap

import numpy as np

from detofu._io.batches import batches
from detofu._io.cores import spread
from detofu._lines import bands, overprints, segments, spacing, vertical
from detofu._lines.segments import DOWN, RUN_STEP, Segments, parallel, within
from detofu._scripts.properties import is_full_width
from detofu._values import Bools, Floats, Flow, Ints, PageMarks

# In ems.
_ABUTTING = (-0.5, 0.45)  # between two pieces of one line
_NEARBY = 3
_RUBY_DISTANCE = (-1.05, -0.55)  # from a gloss across to its line
_NEXT_COLUMN = (0.8, 3)

_LIKE_SIZES = (0.4, 2.5)
_RUBY_SIZE = 0.62
_RUBY_WIDENESS, _GLOSSED_WIDENESS = 0.7, 0.4  # shares of a run's marks that are full width
_INVISIBLY_SMALL = 0.002  # points; some tools hide their own notes at this size
_MARKS_AT_ONCE, _BATCHES_FOR_A_CORE = 20_000, 3
_RUNS_AT_ONCE = 128  # compared with all the others
_PARTS = _BODY, _FURIGANA, _WATERMARK = range(3)  # of a page's text, in order


def arrange(pages: list[PageMarks]) -> list[Flow]:
    groups = list(batches(pages, lambda page: len(page.glyphs), _MARKS_AT_ONCE))
    return spread(lambda share: chain(*map(_flows, share)), groups, _BATCHES_FOR_A_CORE)


def arrange_in_groups(page: PageMarks, groups: Ints) -> Flow:
    """Group after group, each as if it were alone on the page. Group -1 is left out."""
    rows = np.argsort(groups, kind="stable")[np.count_nonzero(groups < 0) :]
    flow = _flow(PageMarks.joined([page], rows), groups[rows].astype(np.int64))
    return replace(flow, order=rows[flow.order])


def _flows(pages: list[PageMarks]) -> Iterator[Flow]:
    counts = [len(page.glyphs) for page in pages]
    numbers = np.repeat(range(len(pages)), counts)
    whole = _flow(PageMarks.joined(pages), numbers)
    spans = starmap(slice, pairwise(np.searchsorted(numbers[whole.order], range(len(pages) + 1))))
    for span, first_row in zip(spans, accumulate(counts, initial=0), strict=False):
        own = {name: column[span] for name, column in vars(whole).items()}
        own["order"], own["lines"] = own["order"] - first_row, own["lines"] - own["lines"][:1]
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
    marks = vertical.with_columns(marks[rows], shown.vertical[rows], wide)
    watermark_edges = np.flatnonzero(np.diff(shown.watermark[rows])) + 1
    starts = np.union1d(segments.run_starts(marks), watermark_edges)
    runs, lengths = segments.of_runs(marks, starts), np.diff(starts, append=len(rows))

    abutting, glosses = _neighbours(runs, np.add.reduceat(wide, starts, dtype=int) / lengths)
    parts = np.where(shown.watermark[rows[starts]], _WATERMARK, np.where(glosses, _FURIGANA, _BODY))
    lines = _lines(runs, abutting, layers=parts + len(_PARTS) * redrawn[rows[starts]])
    lines += (len(_PARTS) * runs.pages + parts) * len(starts)
    lines = bands.from_the_top(runs, _columns_from_the_right(runs, lines), parts != _BODY)
    along = (runs.heads / runs.directions[_first_of(lines)]).real
    ranked = np.lexsort((along, lines))
    order, lengths = segments.ranges(starts[ranked], lengths[ranked]), lengths[ranked]
    lines, glosses = np.repeat(lines[ranked], lengths), np.repeat(glosses[ranked], lengths)
    return rows[order], lines, glosses, marks[order]


def _neighbours(runs: Segments, wideness: Floats) -> tuple[list[tuple[int, int]], Bools]:
    """The pairs of runs that abut on a line, and which runs are furigana beside another."""
    abutting: list[tuple[int, int]] = []
    glosses = np.zeros(len(runs), bool)
    for these, those in _nearly_level(runs):
        one, other = runs[these], runs[those]
        offset, size_ratio = one.offset_to(other), one.sizes / other.sizes
        meet = one.in_line_with(other, offset) & within(offset.along, _ABUTTING)
        meet &= within(size_ratio, _LIKE_SIZES)
        abutting += zip(these[meet].tolist(), those[meet].tolist(), strict=True)

        is_ruby = within(offset.across, _RUBY_DISTANCE) & (size_ratio < _RUBY_SIZE)
        alongside = (offset.along < 0) & (other.offset_to(one).along < 0)
        japanese = (wideness[these] > _RUBY_WIDENESS) & (wideness[those] > _GLOSSED_WIDENESS)
        is_ruby &= alongside & japanese & parallel(one.directions, other.directions)
        glosses[these[is_ruby]] = True
    return abutting, glosses


def _nearly_level(runs: Segments) -> Iterator[tuple[Ints, Ints]]:
    """Batches of the pairs of runs that can meet. Sorting by level brings those together."""
    levels = runs.levels
    by_level, reaches = np.argsort(levels), _NEARBY * runs.sizes
    for at in range(0, len(runs), _RUNS_AT_ONCE):
        batch = by_level[at : at + _RUNS_AT_ONCE]
        reach = reaches[batch].max()
        near = np.flatnonzero(within(levels, (levels[batch[0]] - reach, levels[batch[-1]] + reach)))
        these, those = np.nonzero(np.abs(levels[batch, None] - levels[near]) < reaches[batch, None])
        yield batch[these], near[those]


def _lines(runs: Segments, abutting: list[tuple[int, int]], layers: Ints) -> Ints:
    """Give each run the number of the first run of its line."""
    links = [(one, other) for one, other in abutting if layers[one] == layers[other]]
    for rows in (np.flatnonzero(layers == layer) for layer in set(layers.tolist())):
        before, after = runs[rows[:-1]], runs[rows[1:]]
        offset = before.offset_to(after)
        apart = (offset.along > RUN_STEP[0]) | (after.offset_to(before).along > _ABUTTING[0])
        in_line = before.in_line_with(after, offset) & apart
        links += zip(rows[:-1][in_line].tolist(), rows[1:][in_line].tolist(), strict=True)

    leaders = list(range(len(layers)))

    def leader(run: int) -> int:
        while leaders[run] != run:
            leaders[run] = leaders[leaders[run]]
            run = leaders[run]
        return run

    for link in links:
        first, second = sorted(map(leader, link))
        leaders[second] = first
    return np.array([leader(run) for run in range(len(leaders))])


def _first_of(lines: Ints) -> Ints:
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
