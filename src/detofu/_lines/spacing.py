"""Tell the gaps between words from the gaps that only space letters out.

A gap is judged against the line's own letter spacing (tracking) and the width of its type.
"""

import re

import numpy as np

from detofu._lines.segments import FAR, Segments
from detofu._values import Bools, Floats, Flow, Ints, Texts
from detofu._values.columns import begins_run, run_lengths, shifted

# The narrowest gaps that are spaces, in ems. Japanese and Chinese have no word spaces, but their
# lines are justified and kerned by up to half an em.
_BETWEEN_LETTERS, _BESIDE_IDEOGRAPH, _BETWEEN_IDEOGRAPHS = 0.14, 0.4, 0.56
_BETWEEN_NUMBERS = 0.05

# In ems.
_TRACKING = (-0.04, 0.12)  # the range of ordinary letter spacing
_WIDEST_EVEN_SPACING, _SAME_GAP = 1.3, 0.06
_WIDEST_LETTER_SPACING = 0.7

_MOST_CONDENSED = 0.5  # the least width of an em, as a share of its height
_MOST_ACCENTS = 2  # on one letter
_FEWEST_GAPS = 3  # gaps needed to measure a line's tracking
_WIDEST_DOT = 0.4  # ems
_FEWEST_DOTS = 4  # in a dot leader, as in a table of contents
_LONGEST_NUMBER = 24  # characters

# A number with a decimal mark or with groups of thousands, in either convention.
_AMOUNT = r"(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,3}(?:\.\d{3})+(?:,\d+)?|\d+[.,]\d+)"
_ENDS_AMOUNT, _BEGINS_AMOUNT = (
    re.compile(rf"(?<![\d.,]){_AMOUNT}$"),
    re.compile(rf"{_AMOUNT}(?![.,]?\d)"),
)


def line_starts(lines: Ints) -> Bools:
    return begins_run(lines)


def gaps(marks: Segments, lines: Ints) -> Floats:
    """The gap before each mark on its line, in ems. An accent over a letter makes no gap."""
    steps = np.zeros(len(marks))
    steps[1:] = ((marks.heads[1:] - marks.tails[:-1]) / marks.directions[:-1]).real
    starts, lengths = line_starts(lines), marks.lengths
    steps[starts] = FAR
    tails = np.cumsum(steps + lengths)  # positions on one straight axis that holds all the lines
    heads = tails - lengths
    for _ in range(_MOST_ACCENTS):
        tails[1:] = np.maximum(tails[1:], tails[:-1])
        heads[:-1] = np.minimum(heads[:-1], heads[1:])
    room = (heads - shifted(tails)) / np.maximum(marks.sizes, shifted(marks.sizes))
    return np.where(starts, 0, room).astype(np.float32)


def leaders(glyphs: Ints, advances: Floats) -> Bools:
    """For each mark: is it in a dot leader, which is one narrow glyph that is repeated?"""
    repeats = run_lengths(begins_run(glyphs).nonzero()[0], len(glyphs))
    return (repeats >= _FEWEST_DOTS).repeat(repeats) & (advances < _WIDEST_DOT)


def word_gaps(lines: Ints, gaps: Floats, widths: Floats, in_leader: Bools) -> Floats:
    """For each mark, the narrowest gap before it that is a space. `widths` are its em's."""
    return _BETWEEN_LETTERS * widths.clip(_MOST_CONDENSED, 1) + _tracking(lines, gaps, in_leader)


def _tracking(lines: Ints, gaps: Floats, in_leader: Bools) -> Floats:
    """The letter spacing of each mark's line: the lower quartile of its gaps, leaders apart."""
    starts = line_starts(lines)
    firsts, ignored = np.flatnonzero(starts), starts | in_leader
    counts = np.add.reduceat(~ignored, firsts, dtype=int)
    # The clipped gaps are far below 1, so adding the line's number lets one sort serve all lines.
    ranked = np.sort(lines + np.where(ignored, _TRACKING[1], gaps.clip(*_TRACKING)))
    quartiles = (ranked - lines)[firsts + counts // 4].astype(gaps.dtype)
    return np.where(counts >= _FEWEST_GAPS, quartiles, 0)[lines]


def spaces(gaps: Floats, word_gaps: Floats, ideographic: Bools) -> Bools:
    """For each mark or cluster: is the gap before it a space?"""
    if not ideographic.any():
        return gaps > word_gaps
    after_ideograph = shifted(ideographic)
    both, either = ideographic & after_ideograph, ideographic | after_ideograph
    least = np.where(either, _BESIDE_IDEOGRAPH, word_gaps)
    wide = gaps > np.where(both, _BETWEEN_IDEOGRAPHS, least)

    # A word spread evenly over its cell (均等割付) has the same gap twice in a row.
    if not (wide & both).any():
        return wide
    spread = both & (gaps < _WIDEST_EVEN_SPACING)
    even = spread & shifted(spread) & (np.abs(gaps - shifted(gaps)) < _SAME_GAP)
    even[:-1] |= even[1:]
    return wide & ~even


def with_numbers_apart(
    spaced: Bools, gaps: Floats, word_gaps: Floats, lines: Ints, texts: Texts
) -> Bools:
    """Add a space at each slight gap between two amounts, as in columns that nearly touch."""
    least = np.maximum(word_gaps - _BETWEEN_LETTERS, 0) + _BETWEEN_NUMBERS
    spaced = spaced.copy()
    for at in ((gaps > least) & ~spaced).nonzero()[0].tolist():
        if texts[at].isdecimal() and texts[at - 1].isdecimal():
            rows = range(max(0, at - _LONGEST_NUMBER), min(len(texts), at + _LONGEST_NUMBER))
            near = [
                " " * bool(spaced[n]) + texts[n] if lines[n] == lines[at] else " " for n in rows
            ]
            before, after = "".join(near[: at - rows.start]), "".join(near[at - rows.start :])
            first, second = _ENDS_AMOUNT.search(before), _BEGINS_AMOUNT.match(after)
            spaced[at] = bool(first and second and not re.fullmatch(_AMOUNT, first[0] + second[0]))
    return spaced


def without_letter_spacing(spaced: Bools, gaps: Floats, blank: Bools) -> Bools:
    """Remove the false spaces from letter-spaced text.

    Where a space glyph has the same gap on both sides, the gaps near it are only letter spacing.
    """
    blanks = (spaced[:-1] & blank[:-1]).nonzero()[0]
    if not len(blanks):
        return spaced
    loose = spaced & (gaps < _WIDEST_LETTER_SPACING)
    blanks = blanks[loose[blanks] & (np.abs(gaps[blanks] - gaps[blanks + 1]) < _SAME_GAP)]
    stretches = np.cumsum(~loose)
    return spaced & ~(loose & np.isin(stretches, stretches[blanks]))


def between_words(spaced: Bools, lines: Ints, words: Floats) -> Bools:
    """Put the spaces between words. `words` has the number of each one's word, or else NaN."""
    steps = np.diff(words, prepend=np.nan)
    return np.where(np.isnan(steps) | line_starts(lines), spaced, steps != 0)


def placeholders(flow: Flow, blank: Bools, ideographic: Bools) -> Ints:
    """The space glyphs between two ideographs that the second one covers. They are no spaces."""
    between = blank[1:-1] & ideographic[:-2] & ideographic[2:]
    if not len(rows := 1 + between.nonzero()[0]):
        return rows
    rows = rows[flow.lines[rows - 1] == flow.lines[rows + 1]]
    middles = (flow.heads[rows] + flow.tails[rows]) / 2
    return rows[((flow.heads[rows + 1] - middles) / flow.directions[rows]).real < 0]
