"""Tell the gaps that part words and cells from those that only space letters out."""

from typing import TypeVar

import numpy as np

from detofu._values import Bools, Floats, Flow, Ints

_Column = TypeVar("_Column", bound=np.ndarray)

# In ems. Japanese and Chinese have no word spaces, but justify and kern by up to half an em.
_BETWEEN_LETTERS, _BESIDE_IDEOGRAPH, _BETWEEN_IDEOGRAPHS = 0.14, 0.4, 0.56
_MOST_TRACKING = 0.12
_WIDEST_EVEN_SPACING = 1.3


def line_starts(lines: Ints) -> Bools:
    return lines != _before(lines, -1)


def spaces(flow: Flow, ideographic: Bools) -> Bools:
    """For each mark: does a space come before it on its line?"""
    within, gaps = ~line_starts(flow.lines), flow.gaps
    both, either = ideographic & _before(ideographic), ideographic | _before(ideographic)
    least = np.where(either, _BESIDE_IDEOGRAPH, _BETWEEN_LETTERS + flow.tracking)
    wide = within & (gaps > np.where(both, _BETWEEN_IDEOGRAPHS, least))

    # A word spread evenly over its cell (均等割付) has the same gap twice in a row.
    spread = both & within & (gaps < _WIDEST_EVEN_SPACING)
    even = spread & _before(spread) & (np.abs(gaps - _before(gaps)) < 0.06)
    even[:-1] |= even[1:]
    return wide & ~even


def tracking(lines: Ints, gaps: Floats) -> Floats:
    """The lower quartile of the gaps of each mark's line."""
    starts = line_starts(lines)
    firsts = np.flatnonzero(starts)
    counts = np.diff(firsts, append=len(starts)) - 1
    gaps = np.where(starts, np.inf, gaps)
    quartiles = gaps[np.lexsort((gaps, lines))][firsts + counts // 4]
    return np.where(counts > 2, quartiles.clip(-0.04, _MOST_TRACKING), 0)[lines]


def _before(column: _Column, first: int = 0) -> _Column:
    """Each row's predecessor."""
    shifted = np.full_like(column, first)
    shifted[1:] = column[:-1]
    return shifted
