"""Put a page's marks in reading order.

Producers mostly draw text in the order in which it is read, columns and tiers included, so lines
keep that order. Geometry mends the rest: pieces of a line drawn apart, and furigana.
"""

from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise, starmap
from operator import itemgetter

import numpy as np

from detofu._layout import segments, spacing
from detofu._layout.segments import Segments
from detofu._values import Bools, Floats, Flow, Ints, PageMarks

_ABUTTING = (-0.5, 0.45)  # ems between two pieces of one line
_GLOSS_SIZE = 0.62
_INVISIBLY_SMALL = 0.002  # points; some tools hide their own notes at this size
_MARKS_AT_ONCE = 20_000
_BLOCK = 128  # runs compared with all the others at once


def arrange(pages: list[PageMarks]) -> list[Flow]:
    """Many pages are worked on at once: for one, NumPy's overhead would outweigh its work."""
    batches = np.cumsum([len(page.glyphs) for page in pages]) // _MARKS_AT_ONCE
    groups = groupby(zip(batches.tolist(), pages, strict=True), itemgetter(0))
    return [flow for _, group in groups for flow in _flows([page for _, page in group])]


def _flows(pages: list[PageMarks]) -> Iterator[Flow]:
    counts = [len(page.glyphs) for page in pages]
    rows, lines, marked = _ordered(PageMarks.joined(pages), np.repeat(range(len(pages)), counts))
    gaps = _gaps(marked)
    tracking = spacing.tracking(lines, gaps)
    spans = starmap(slice, pairwise(np.searchsorted(marked.pages, range(len(pages) + 1))))
    for span, first_row in zip(spans, accumulate(counts, initial=0), strict=False):
        own_rows, own_lines = rows[span] - first_row, lines[span] - lines[span][:1]
        own = marked[span]
        yield Flow(
            own_rows,
            own_lines,
            gaps[span],
            tracking[span],
            own.heads,
            own.tails,
            own.directions,
            own.sizes,
        )


def _ordered(marks: PageMarks, pages: Ints) -> tuple[Ints, Ints, Segments]:
    """In reading order: each mark's row, its line and its stroke."""
    marked = segments.of_marks(marks, pages)
    dropped, redrawn = segments.overprints(marks, marked)
    rows = np.flatnonzero(~dropped & (marked.sizes > _INVISIBLY_SMALL))
    if not len(rows):
        return rows, rows, marked[rows]
    wide = np.abs(marks.advances[rows] - 1) < 0.05
    marked = segments.with_columns(marked[rows], marks.vertical[rows], wide)
    starts = segments.run_starts(marked)
    runs, lengths = segments.of_runs(marked, starts), np.diff(starts, append=len(rows))

    abutting, glosses = _neighbours(runs, np.add.reduceat(wide, starts, dtype=int) / lengths)
    lines = _lines(runs, abutting, layers=glosses + 2 * redrawn[rows[starts]])
    lines += (2 * runs.pages + glosses) * len(starts)  # furigana follow the rest of their page
    lines = _columns_from_the_right(runs, lines)
    along = (runs.heads / runs.directions[_first_of(lines)]).real
    line_of = np.repeat(lines, lengths)
    order = np.lexsort((np.repeat(along, lengths), line_of))
    return rows[order], line_of[order], marked[order]


def _neighbours(runs: Segments, wideness: Floats) -> tuple[list[tuple[int, int]], Bools]:
    """The pairs of runs that abut on a line, and which runs are furigana beside another."""
    abutting: list[tuple[int, int]] = []
    glosses = np.zeros(len(runs.sizes), bool)
    # Only runs on nearly the same level can meet, and sorting by level brings those together.
    levels = (runs.heads / runs.directions).imag + runs.pages * segments.FAR
    by_level = np.argsort(levels)
    for at in range(0, len(by_level), _BLOCK):
        block = by_level[at : at + _BLOCK]
        reach = 3 * runs.sizes[block].max()
        near = np.flatnonzero(
            (levels > levels[block[0]] - reach) & (levels < levels[block[-1]] + reach)
        )
        pairs = np.nonzero(np.abs(levels[block, None] - levels[near]) < 3 * runs.sizes[block, None])
        these, those = block[pairs[0]], near[pairs[1]]
        one, other = runs[these], runs[those]
        steps, ratios = one.steps_to(other), one.sizes / other.sizes
        low, high = _ABUTTING
        meet = one.in_line_with(other) & (steps.real > low) & (steps.real < high)
        meet &= (ratios > 0.4) & (ratios < 2.5)
        abutting += zip(these[meet].tolist(), those[meet].tolist(), strict=True)

        beside = (steps.imag < -0.55) & (steps.imag > -1.05) & (ratios < _GLOSS_SIZE)
        beside &= (steps.real < 0) & (other.steps_to(one).real < 0)
        beside &= np.abs(one.directions - other.directions) < 0.2
        glosses[these[beside & (wideness[these] > 0.7) & (wideness[those] > 0.4)]] = True
    return abutting, glosses


def _lines(runs: Segments, abutting: list[tuple[int, int]], layers: Ints) -> Ints:
    """Give each run the number of the first run of its line."""
    links = [(one, other) for one, other in abutting if layers[one] == layers[other]]
    for rows in (np.flatnonzero(layers == layer) for layer in set(layers.tolist())):
        before, after = runs[rows[:-1]], runs[rows[1:]]
        apart = (before.steps_to(after).real > -1.1) | (after.steps_to(before).real > -0.5)
        in_line = before.in_line_with(after) & apart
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
    down = (np.abs(before.directions + 1j) < 0.2) & (np.abs(after.directions + 1j) < 0.2)
    steps = (after.heads - before.heads) / before.sizes
    backwards = down & (steps.real > 0.8) & (steps.real < 3) & (np.abs(steps.imag) < 3)
    backwards &= before.pages == after.pages
    ranks = np.arange(len(first))
    for start, end in np.flatnonzero(np.diff(np.r_[False, backwards, False])).reshape(-1, 2):
        ranks[start : end + 1] = np.arange(end, start - 1, -1)
    return ranks[places]


def _gaps(marked: Segments) -> Floats:
    """An accent drawn over the letter before it does not open a gap."""
    gaps = np.zeros(len(marked.sizes), np.float32)
    gaps[1:] = marked[:-1].steps_to(marked[1:]).real
    over = np.flatnonzero(gaps[1:-1] < 0) + 1
    gaps[over + 1] = np.minimum(gaps[over + 1], marked[over - 1].steps_to(marked[over + 1]).real)
    return gaps
