"""Join the pieces of a line that a printer driver drew in bands.

A driver clips to one band of the page at a time, and draws the glyphs that reach into it. So a
line on the border of two bands is drawn twice, and each time some of its glyphs may be missing.
"""

import numpy as np

from detofu._content.visibility import PlacedMarks, changes
from detofu._values import Bools, Ints

_SAME_BASELINE = 0.1  # ems
_LEAST_SHARED = 0.25  # of the smaller piece; two texts that overlap may share a glyph by chance


def joined(placed: PlacedMarks, seen: Bools, redrawn: Bools) -> tuple[Ints, Ints] | None:
    """The marks to keep, in their new order, and the mark at whose turn each is now drawn.

    None if no line is in pieces. Words that are covered and `redrawn` count as pieces, so that
    their copies return to the rest of their line.
    """
    clips = placed.record.clips
    if clips is None or not changes(clips).any() or not placed.is_cut.any():
        return None
    shown = seen | redrawn
    originals, places, rows = placed.originals, placed.places, np.arange(len(shown))
    copies = np.flatnonzero((originals != rows) & shown & shown[originals] & ~placed.blank)
    copies = copies[(placed.clips[copies] != placed.clips[originals[copies]]).any(axis=1)]
    copies = copies[placed.is_cut[copies] | placed.is_cut[originals[copies]]]
    if not len(copies):
        return None

    # A piece is what is drawn of one line under one clip. Pieces that share enough are one line.
    steps = np.abs(np.diff(places.imag, prepend=np.inf))
    starts = changes(placed.clips) | (steps > _SAME_BASELINE * placed.sizes)
    pieces = np.cumsum(starts) - starts[0]
    letters = np.bincount(pieces, shown & ~placed.blank)
    links, shared = np.unique(pieces[[copies, originals[copies]]], axis=1, return_counts=True)
    lines = _least_linked(
        len(letters), *links[:, shared >= _LEAST_SHARED * letters[links].min(axis=0)]
    )
    is_split = np.bincount(lines)[lines[pieces]] > 1

    # Of a glyph's copies, the one in the fullest piece stays.
    split = np.flatnonzero(is_split & shown)
    split = split[np.argsort(-letters[pieces[split]], kind="stable")]
    kept = seen & ~is_split
    kept[split[np.unique(originals[split], return_index=True)[1]]] = True

    # A line that is left with one piece keeps that piece's order.
    is_mixed = np.bincount(lines, np.bincount(pieces, kept) > 0)[lines[pieces]] > 1
    turns = np.where(is_split, np.searchsorted(pieces, lines[pieces]), rows)
    order = np.lexsort((np.where(is_mixed, places.real, rows), turns))
    order = order[kept[order]]
    return order, turns[order]


def _least_linked(count: int, these: Ints, those: Ints) -> Ints:
    """For each of some numbers, the least that a chain of links joins it to."""
    least = np.arange(count)
    while (least[these] != least[those]).any():
        lower = np.minimum(least[these], least[those])
        np.minimum.at(least, np.append(these, those), np.tile(lower, 2))
        least = least[least]
    return least
