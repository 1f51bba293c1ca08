"""Tell the gaps that part words and cells from those that only space letters out."""

from typing import TypeVar

import numpy as np

from detofu._lines.segments import FAR, Segments
from detofu._values import Bools, Floats, Flow, Ints

_Column = TypeVar("_Column", bound=np.ndarray)

# In ems. Japanese and Chinese have no word spaces, but justify and kern by up to half an em.
_BETWEEN_LETTERS, _BESIDE_IDEOGRAPH, _BETWEEN_IDEOGRAPHS = 0.14, 0.4, 0.56
_TRACKING = (-0.04, 0.12)
_WIDEST_EVEN_SPACING, _EVEN = 1.3, 0.06
_WIDEST_LETTER_SPACING = 0.7

_MOST_CONDENSED = 0.5  # of an em's height, for its width
_MOST_ACCENTS = 2  # on one letter
_FEWEST_GAPS = 3  # to tell a line's tracking
_WIDEST_DOT = 0.4  # ems
_FEWEST_DOTS = 4  # in a leader


def line_starts(lines: Ints) -> Bools:
    return lines != _before(lines, -1)


def gaps(marks: Segments, lines: Ints) -> Floats:
    """The room before each mark on its line, in ems. An accent over a letter opens none."""
    steps = np.zeros(len(marks))
    steps[1:] = ((marks.heads[1:] - marks.tails[:-1]) / marks.directions[:-1]).real
    starts, lengths = line_starts(lines), marks.lengths
    steps[starts] = FAR
    tails = np.cumsum(steps + lengths)  # as if all lines were one, and straight
    heads = tails - lengths
    for _ in range(_MOST_ACCENTS):
        tails[1:] = np.maximum(tails[1:], tails[:-1])
        heads[:-1] = np.minimum(heads[:-1], heads[1:])
    room = (heads - _before(tails)) / np.maximum(marks.sizes, _before(marks.sizes))
    return np.where(starts, 0, room).astype(np.float32)


def leaders(glyphs: Ints, advances: Floats) -> Bools:
    """For each mark: is it one of a row of dots? No text is needed."""
    repeats = np.cumsum(glyphs != _before(glyphs, -1))
    return (np.bincount(repeats)[repeats] >= _FEWEST_DOTS) & (advances < _WIDEST_DOT)


def word_gaps(lines: Ints, gaps: Floats, widths: Floats, in_leader: Bools) -> Floats:
    """The least gap that would part each mark from a letter. `widths` are those of their ems."""
    return _BETWEEN_LETTERS * widths.clip(_MOST_CONDENSED, 1) + _tracking(lines, gaps, in_leader)


def _tracking(lines: Ints, gaps: Floats, in_leader: Bools) -> Floats:
    """The lower quartile of the gaps of each mark's line, less those of its dot leaders."""
    starts = line_starts(lines)
    firsts, ignored = np.flatnonzero(starts), starts | in_leader
    counts = np.add.reduceat(~ignored, firsts, dtype=int)
    # Each line's gaps lie within one of its number, so a single sort serves all the lines.
    ranked = np.sort(lines + np.where(ignored, _TRACKING[1], gaps.clip(*_TRACKING)))
    quartiles = (ranked - lines)[firsts + counts // 4].astype(gaps.dtype)
    return np.where(counts >= _FEWEST_GAPS, quartiles, 0)[lines]


def spaces(gaps: Floats, word_gaps: Floats, ideographic: Bools) -> Bools:
    """For each mark or cluster: is the gap before it a space?"""
    after_ideograph = _before(ideographic)
    both, either = ideographic & after_ideograph, ideographic | after_ideograph
    least = np.where(either, _BESIDE_IDEOGRAPH, word_gaps)
    wide = gaps > np.where(both, _BETWEEN_IDEOGRAPHS, least)

    # A word spread evenly over its cell (均等割付) has the same gap twice in a row.
    spread = both & (gaps < _WIDEST_EVEN_SPACING)
    even = spread & _before(spread) & (np.abs(gaps - _before(gaps)) < _EVEN)
    even[:-1] |= even[1:]
    return wide & ~even


def without_letter_spacing(spaced: Bools, gaps: Floats, blank: Bools) -> Bools:
    """Gaps part no words where the spaces are glyphs, and are spaced out along with the letters."""
    blanks = np.flatnonzero(spaced[:-1] & blank[:-1])
    if not len(blanks):
        return spaced
    loose = spaced & (gaps < _WIDEST_LETTER_SPACING)
    blanks = blanks[loose[blanks] & (np.abs(gaps[blanks] - gaps[blanks + 1]) < _EVEN)]
    stretches = np.cumsum(~loose)
    return spaced & ~(loose & np.isin(stretches, stretches[blanks]))


def placeholders(flow: Flow, blank: Bools, ideographic: Bools) -> Ints:
    """The spaces between two ideographs that the second is drawn over. They part nothing."""
    between = blank[1:-1] & ideographic[:-2] & ideographic[2:]
    rows = 1 + np.flatnonzero(between & (flow.lines[:-2] == flow.lines[2:]))
    middles = (flow.heads[rows] + flow.tails[rows]) / 2
    return rows[((flow.heads[rows + 1] - middles) / flow.directions[rows]).real < 0]


def _before(column: _Column, first: int = 0) -> _Column:
    """Each row's predecessor."""
    shifted = np.full_like(column, first)
    shifted[1:] = column[:-1]
    return shifted
