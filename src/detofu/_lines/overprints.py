"""Find the marks that are copies of others. Producers fake bold type by drawing text twice."""

import numpy as np

from detofu._lines.segments import Segments
from detofu._values import Bools, Floats, Ints, PageMarks

_REACH = 0.1  # ems between a copy and its original
_REACH_WITHOUT_ADVANCE = 0.05  # ems, for a glyph such as a combining accent
_SAME_SPOT = 1e-3  # points
_MOST_MOVES = 5  # changes of the text position between an original and its bold copy
_BANDS_PER_EM = 2
_STEPS_PER_POINT, _PLACES = 1000, 1 << 24
_HASH_MULTIPLIER = 0x5851F42D4C957F2D  # any large odd number


def find(marks: PageMarks, segments: Segments) -> tuple[Bools, Bools]:
    """Two masks: the copies that only embolden or outline a mark, and those that redraw it.

    A block that is drawn again much later, on exactly the same spot, counts as text of its own, as
    it does in other extractors.
    """
    room = np.where(marks.advances == 0, _REACH_WITHOUT_ADVANCE, marks.advances / 2)
    reach = segments.sizes * np.minimum(_REACH, room)
    originals = _originals(marks.glyphs, segments, reach)
    dropped, redrawn = np.zeros((2, len(originals)), bool)
    copies = np.flatnonzero(originals >= 0)
    if len(copies):
        copies = copies[~_in_other_text(copies, originals, marks.glyphs, segments)]
        distances = np.abs(segments.heads[copies] - segments.heads[originals[copies]])
        later = marks.moves[copies] - marks.moves[originals[copies]] > _MOST_MOVES
        is_redrawn = later & (distances < _SAME_SPOT)
        dropped[copies[~is_redrawn]] = redrawn[copies[is_redrawn]] = True
    return dropped, redrawn


def _originals(glyphs: Ints, segments: Segments, reach: Floats) -> Ints:
    """For each mark, the latest earlier mark of the same glyph in nearly the same place, or -1."""
    groups = np.arange(len(glyphs))  # each group of copies is numbered by its first mark
    bands = segments.heads.imag / segments.sizes.round(1).clip(min=0.1) * _BANDS_PER_EM
    kinds = segments.pages << 32 | glyphs
    places = (segments.heads.real * _STEPS_PER_POINT).astype(np.int64) % _PLACES
    for shift in (0, 0.5):  # a pair that one grid of bands splits is together in the other
        # One sort key is much faster than three. Its high bits hash the glyph and its band, and its
        # low bits are the horizontal position.
        hashes = (
            kinds * _HASH_MULTIPLIER + np.floor(bands + shift).astype(np.int64)
        ) * _HASH_MULTIPLIER
        order = np.argsort(hashes & -_PLACES | places)
        close = np.abs(np.diff(segments.heads[order])) < reach[order[:-1]]
        close[close] = kinds[order[:-1][close]] == kinds[order[1:][close]]
        if close.any():
            starts = np.append(True, ~close)
            firsts = np.minimum.reduceat(groups[order], np.flatnonzero(starts))
            groups[order] = firsts[np.cumsum(starts) - 1]
    originals, order = np.full(len(glyphs), -1), np.argsort(groups, kind="stable")
    originals[order[1:]] = np.where(groups[order[1:]] == groups[order[:-1]], order[:-1], -1)
    return originals


def _in_other_text(copies: Ints, originals: Ints, glyphs: Ints, segments: Segments) -> Bools:
    """For each copy: is it part of a different text that happens to overlap the first?

    Where "2.7" is drawn over "2.1", the "2." is no copy, because the marks beside it differ.
    """
    sources = originals[copies]
    clash = np.zeros(len(copies), bool)
    for step in (-1, 1):
        mine, theirs = ((rows + step).clip(0, len(glyphs) - 1) for rows in (copies, sources))
        apart = np.abs(segments.heads[mine] - segments.heads[theirs]) / segments.sizes[mine]
        unrelated = (mine != sources) & (originals[mine] < 0) & (originals[theirs] < 0)
        clash |= unrelated & (apart < _REACH) & (glyphs[mine] != glyphs[theirs])
    stretches = np.cumsum(np.r_[True, (np.diff(copies) != 1) | (np.diff(sources) != 1)])
    return np.isin(stretches, stretches[clash])
