"""Find the regions whose rules hang together, as those of a grid do."""

import numpy as np

from detofu._structure.tables.geometry import TOUCHING, Box, Region, Rules
from detofu._values import Ints

BRIDGED = 1.6  # ems: the gap between the blocks of one table, or between the boxes of its cells
_LEAST_BRIDGES = 2
_STRIPE = 0.55  # of a frame's width
_MOST_CROSSINGS = 25_000_000  # more rules than make so many are a drawing


def frames(page: Region, em: float) -> list[Region]:
    """The smallest first, since a frame may lie within another."""
    horizontal, vertical = page.horizontal, page.vertical
    if not 0 < len(horizontal) * len(vertical) < _MOST_CROSSINGS:
        return []
    meet = _passes(horizontal, vertical) & _passes(vertical, horizontal).T
    links = np.argwhere(meet) + np.array([0, len(horizontal)])
    groups = components(len(horizontal) + len(vertical), links)

    bridges = np.vstack([_bridges(horizontal, em), _bridges(vertical, em) + len(horizontal)])
    pairs, counts = np.unique(np.sort(groups[bridges]), axis=0, return_counts=True)
    has_single = np.bincount(groups)[pairs].min(axis=1) == 1
    groups = components(len(groups), pairs[(counts >= _LEAST_BRIDGES) | has_single])[groups]

    across, down = groups[: len(horizontal)], groups[len(horizontal) :]
    is_loose, lengths = ~np.isin(across, down), horizontal.ends - horizontal.starts
    found = []
    for group in np.intersect1d(across, down).tolist():
        box = _box(horizontal[across == group], vertical[down == group])
        # Of another group within it, only a stripe counts, and not a box to tick.
        counts = (across == group) | is_loose | (lengths > _STRIPE * box.width)
        found.append(Region(box, horizontal[counts], vertical[down == group]).part(box))
    return sorted(found, key=lambda region: region.box.width * region.box.height)


def components(count: int, links: Ints) -> Ints:
    """For each of so many things, the first that a chain of links leads to."""
    groups = np.arange(count)
    while (groups[links[:, 0]] != groups[links[:, 1]]).any():
        ends = groups[links]
        np.minimum.at(groups, ends.max(axis=1), ends.min(axis=1))
        while (groups != groups[groups]).any():
            groups = groups[groups]
    return groups


def _passes(rules: Rules, others: Rules) -> np.ndarray:
    starts, ends = rules.starts[:, None] - TOUCHING, rules.ends[:, None] + TOUCHING
    return (starts <= others.levels) & (others.levels <= ends)


def _bridges(rules: Rules, em: float) -> Ints:
    """The pairs in which one rule takes up the line of the other."""
    lines = np.cumsum(np.diff(rules.levels, prepend=-np.inf) > TOUCHING / 2)
    order = np.lexsort((rules.starts, lines))
    one, other = order[:-1], order[1:]
    near = (lines[one] == lines[other]) & (rules.starts[other] - rules.ends[one] < BRIDGED * em)
    return np.c_[one[near], other[near]]


def _box(horizontal: Rules, vertical: Rules) -> Box:
    xs = np.r_[horizontal.starts, horizontal.ends, vertical.levels]
    ys = np.r_[vertical.starts, vertical.ends, horizontal.levels]
    return Box(xs.min(), ys.min(), xs.max(), ys.max())
