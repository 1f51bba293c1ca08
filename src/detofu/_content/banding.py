"""Join the pieces of a line that a printer driver drew in bands.

A driver clips to one band of the page at a time, and draws the glyphs that reach into it. So a
line on the border of two bands is drawn twice, and each time some of its glyphs may be missing.
"""

import numpy as np

from detofu._content.visibility import PlacedMarks, changes
from detofu._values import Bools, Ints

_SAME_BASELINE = 0.1  # in ems
# the share of the smaller piece's glyphs that two pieces of a line have in common
_LEAST_SHARED = 0.25


def joined(placed: PlacedMarks, seen: Bools, redrawn: Bools) -> tuple[Ints, Ints] | None:
    """The marks to keep, in their new order, and for each the mark whose place it takes.

    Returns None if no line is split. `redrawn` marks are covered but drawn again later. They count
    as pieces, so that their copies rejoin the rest of their line.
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

    # A piece is the part of a line drawn under one clip. Pieces that share enough are one line.
    steps = np.abs(np.diff(places.imag, prepend=np.inf))
    starts = changes(placed.clips) | (steps > _SAME_BASELINE * placed.sizes)
    pieces = np.cumsum(starts) - starts[0]
    letters = np.bincount(pieces, shown & ~placed.blank)
    links, shared = np.unique(pieces[[copies, originals[copies]]], axis=1, return_counts=True)
    lines = _components(
        len(letters), *links[:, shared >= _LEAST_SHARED * letters[links].min(axis=0)]
    )
    is_split = np.bincount(lines)[lines[pieces]] > 1

    # Of each glyph's copies, keep the one in the longest piece.
    split = np.flatnonzero(is_split & shown)
    split = split[np.argsort(-letters[pieces[split]], kind="stable")]
    kept = seen & ~is_split
    kept[split[np.unique(originals[split], return_index=True)[1]]] = True

    # A line made of several pieces is sorted by position. A single piece keeps its order.
    is_mixed = np.bincount(lines, np.bincount(pieces, kept) > 0)[lines[pieces]] > 1
    paint_order = np.where(is_split, np.searchsorted(pieces, lines[pieces]), rows)
    order = np.lexsort((np.where(is_mixed, places.real, rows), paint_order))
    order = order[kept[order]]
    return order, paint_order[order]


def _components(count: int, these: Ints, those: Ints) -> Ints:
    """Label the connected components of a graph, each with its lowest node."""
    least = np.arange(count)
    while (least[these] != least[those]).any():
        lower = np.minimum(least[these], least[those])
        np.minimum.at(least, np.append(these, those), np.tile(lower, 2))
        least = least[least]
    return least
