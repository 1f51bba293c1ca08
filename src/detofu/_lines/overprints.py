"""Find the marks that are copies: producers fake bold and outlines by drawing text again."""

import numpy as np

from detofu._lines.segments import Segments
from detofu._values import Bools, Floats, Ints, PageMarks

_REACH = 0.1  # ems from the original
_REACH_OF_A_SIGN = 0.05  # which has no advance
_SAME_SPOT = 1e-3  # points
_SOON = 5  # moves of the text position
_BANDS_PER_EM = 2
_STEPS_PER_POINT, _PLACES = 1000, 1 << 24
_SCRAMBLE = 0x5851F42D4C957F2D  # any large odd number


def find(marks: PageMarks, segments: Segments) -> tuple[Bools, Bools]:
    """The marks that only embolden or outline an earlier one, and those that are drawn anew.

    A block that is drawn again much later, on the very same spot, counts as text of its own, as it
    does in other extractors.
    """
    room = np.where(marks.advances == 0, _REACH_OF_A_SIGN, marks.advances / 2)
    reach = segments.sizes * np.minimum(_REACH, room)
    originals = _originals(marks.glyphs, segments, reach)
    dropped, redrawn = np.zeros((2, len(originals)), bool)
    copies = np.flatnonzero(originals >= 0)
    if len(copies):
        copies = copies[~_in_other_text(copies, originals, marks.glyphs, segments)]
        distances = np.abs(segments.heads[copies] - segments.heads[originals[copies]])
        later = marks.moves[copies] - marks.moves[originals[copies]] > _SOON
        anew = later & (distances < _SAME_SPOT)
        dropped[copies[~anew]] = redrawn[copies[anew]] = True
    return dropped, redrawn


def _originals(glyphs: Ints, segments: Segments, reach: Floats) -> Ints:
    """For each mark, the last before it of the same glyph in nearly the same place, or -1."""
    piles = np.arange(len(glyphs))  # each is known by its first mark
    bands = segments.heads.imag / segments.sizes.round(1).clip(min=0.1) * _BANDS_PER_EM
    kinds = segments.pages << 32 | glyphs
    places = (segments.heads.real * _STEPS_PER_POINT).astype(np.int64) % _PLACES
    for shift in (0, 0.5):  # two grids, so that a pair that straddles one is whole in the other
        # One key sorts far quicker than three: a hash of the glyph and its band, then the place.
        hashes = (kinds * _SCRAMBLE + np.floor(bands + shift).astype(np.int64)) * _SCRAMBLE
        order = np.argsort(hashes & -_PLACES | places)
        one, other = order[:-1], order[1:]
        close = np.abs(segments.heads[one] - segments.heads[other]) < reach[one]
        close &= kinds[one] == kinds[other]
        if close.any():
            starts = np.append(True, ~close)
            firsts = np.minimum.reduceat(piles[order], np.flatnonzero(starts))
            piles[order] = firsts[np.cumsum(starts) - 1]
    originals, order = np.full(len(glyphs), -1), np.argsort(piles, kind="stable")
    originals[order[1:]] = np.where(piles[order[1:]] == piles[order[:-1]], order[:-1], -1)
    return originals


def _in_other_text(copies: Ints, originals: Ints, glyphs: Ints, segments: Segments) -> Bools:
    """Where "2.7" is drawn over "2.1", its "2." is no copy: beside it, the two texts differ."""
    sources = originals[copies]
    clash = np.zeros(len(copies), bool)
    for step in (-1, 1):
        mine, theirs = ((rows + step).clip(0, len(glyphs) - 1) for rows in (copies, sources))
        apart = np.abs(segments.heads[mine] - segments.heads[theirs]) / segments.sizes[mine]
        unrelated = (mine != sources) & (originals[mine] < 0) & (originals[theirs] < 0)
        clash |= unrelated & (apart < _REACH) & (glyphs[mine] != glyphs[theirs])
    stretches = np.cumsum(np.r_[True, (np.diff(copies) != 1) | (np.diff(sources) != 1)])
    return np.isin(stretches, stretches[clash])
