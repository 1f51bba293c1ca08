"""Tell the gaps that part words and cells from those that only space letters out."""

import numpy as np

from detofu.values import Bools, Floats, Flow

# In ems. Japanese and Chinese have no word spaces, but justify and kern by up to half an em.
_BETWEEN_LETTERS, _BESIDE_IDEOGRAPH, _BETWEEN_IDEOGRAPHS = 0.14, 0.4, 0.56
_MOST_TRACKING = 0.12
_WIDEST_EVEN_SPACING = 1.3


def line_starts(flow: Flow) -> Bools:
    return np.diff(flow.lines, prepend=-1) != 0


def spaces(flow: Flow, ideographic: Bools) -> Bools:
    """For each mark: does a space come before it on its line?"""
    starts, gaps = line_starts(flow), flow.gaps
    both, either = ideographic & np.roll(ideographic, 1), ideographic | np.roll(ideographic, 1)
    between_letters = _BETWEEN_LETTERS + _tracking(flow, starts)
    wide = gaps > np.select(
        [both, either], [_BETWEEN_IDEOGRAPHS, _BESIDE_IDEOGRAPH], between_letters
    )

    # A word spread evenly over its cell (均等割付) has the same gap twice in a row.
    spread = both & ~starts & (gaps < _WIDEST_EVEN_SPACING)
    as_before = spread & np.roll(spread, 1) & (np.abs(gaps - np.roll(gaps, 1)) < 0.06)
    return wide & ~starts & ~as_before & ~np.roll(as_before, -1)


def _tracking(flow: Flow, starts: Bools) -> Floats:
    """The lower quartile of the gaps of each mark's line."""
    firsts = np.flatnonzero(starts)
    counts = np.diff(firsts, append=len(starts)) - 1
    gaps = np.where(starts, np.inf, flow.gaps)
    quartiles = gaps[np.lexsort((gaps, flow.lines))][firsts + counts // 4]
    return np.where(counts > 2, quartiles.clip(-0.04, _MOST_TRACKING), 0)[flow.lines]
