"""Read a page of one column from the top down, where its parts were drawn in another order.

A line is tied to the next that is drawn, if that lies further down with nothing between them. What
is tied, or stands side by side, is one band, within which the drawing order holds. So a title that
was drawn last comes first, and the lines of a cell stay together.
"""

from typing import NamedTuple

import numpy as np

from detofu._lines.segments import FAR, Segments, parallel
from detofu._values import Bools, Floats, Ints

# In ems.
_HALF_HEIGHT = 0.4
_PROSE = 10
_ABREAST = 1.5
_FAR_LEFT = 12  # a line that begins so much further out, as a row does under a heading, is untied

_MOST_BETWEEN = 16  # lines that are looked at, between two others


class _Lines(NamedTuple):
    """In drawing order. Each page lies far below the one before."""

    lefts: Floats
    rights: Floats
    tops: Floats
    bottoms: Floats
    sizes: Floats
    pages: Ints


def from_the_top(runs: Segments, ranks: Ints, glosses: Bools) -> Ints:
    """Rank each run's line anew. Furigana stay last, and pages of vertical text as they are."""
    is_level = parallel(runs.directions, 1) & ~glosses
    is_level &= np.bincount(runs.pages, np.where(is_level, 1, -1) * runs.lengths)[runs.pages] > 0
    if not is_level.any():
        return ranks
    rows = np.flatnonzero(is_level)[np.argsort(ranks[is_level], kind="stable")]
    starts = np.flatnonzero(np.diff(ranks[rows], prepend=-1))

    bands = np.zeros(ranks.max() + 1, int)
    bands[ranks[rows[starts]]] = _bands(_measured(runs[rows], starts))
    # A line that runs another way follows the one that was drawn before it.
    bands = bands[np.maximum.accumulate(np.where(bands > 0, np.arange(len(bands)), 0))]
    parts = np.zeros_like(bands)
    parts[ranks] = 2 * runs.pages + glosses
    return np.argsort(np.lexsort((bands, parts)))[ranks]


def _measured(runs: Segments, starts: Ints) -> _Lines:
    middles, reach = runs.pages * FAR - runs.heads.imag, _HALF_HEIGHT * runs.sizes
    return _Lines(
        lefts=np.minimum.reduceat(runs.heads.real, starts),
        rights=np.maximum.reduceat(runs.tails.real, starts),
        tops=np.minimum.reduceat(middles - reach, starts),
        bottoms=np.maximum.reduceat(middles + reach, starts),
        sizes=np.maximum.reduceat(runs.sizes, starts),
        pages=runs.pages[starts],
    )


def _bands(lines: _Lines) -> Ints:
    """Numbered downwards, from 1."""
    tops, by_top = lines.tops, np.argsort(lines.tops, kind="stable")
    tied = (np.diff(lines.pages) == 0) & (np.diff(tops) > 0)
    tied &= -np.diff(lines.lefts) < _FAR_LEFT * lines.sizes[1:]
    tied &= ~_interrupted(lines, by_top, tied)
    ends = np.maximum(lines.bottoms, np.r_[np.where(tied, lines.bottoms[1:], -np.inf), -np.inf])
    ends[_in_columns(lines, by_top)] += FAR / 2  # the whole page is one band
    ends[by_top] = np.maximum.accumulate(ends[by_top])
    bands = np.empty(len(tops), int)
    bands[by_top] = np.cumsum(np.r_[True, tops[by_top[1:]] > ends[by_top[:-1]]])
    return bands


def _interrupted(lines: _Lines, by_top: Ints, tied: Bools) -> Bools:
    """For each line and the next: does another stand between them, under one or over the other?"""
    lefts, rights, tops, bottoms, *_ = lines
    firsts, ends = (np.searchsorted(tops[by_top], edge) for edge in (bottoms[:-1], tops[1:]))
    counts = np.where(tied, ends - firsts, 0).clip(0, _MOST_BETWEEN)
    pairs = np.repeat(np.arange(len(tied)), counts)
    others = by_top[np.arange(len(pairs)) + (firsts - np.cumsum(counts) + counts)[pairs]]
    under, over = (
        (lefts[others] < rights[n]) & (rights[others] > lefts[n]) for n in (pairs, pairs + 1)
    )
    between = (under | over) & (bottoms[others] < tops[pairs + 1])
    return np.bincount(pairs[between], minlength=len(tied)) > 0


def _in_columns(lines: _Lines, by_top: Ints) -> Bools:
    """For each line: does its page have prose side by side?"""
    lefts, rights, tops, _, sizes, pages = lines
    prose = by_top[(rights - lefts > _PROSE * sizes)[by_top]]
    one, other = prose[:-1], prose[1:]
    abreast = tops[other] - tops[one] < _ABREAST * sizes[one]
    abreast &= (lefts[other] > rights[one]) | (lefts[one] > rights[other])
    return np.bincount(pages[one[abreast]], minlength=pages.max() + 1)[pages] > 1
