"""Measure where each block lies: among the page's other blocks, its rules and its drawings."""

import numpy as np

from detofu._structure.blocks.drafts import DraftBlock
from detofu._structure.blocks.page_lines import PageLines
from detofu._structure.examples import Features
from detofu._structure.geometry import turned
from detofu._structure.text_lines import SHORTEST_PROSE, extents_of_groups, like_sized
from detofu._values import Bools, Floats

_CLOSE, _NEAR = 1, 4  # ems
_MOST_EDGES = 2000  # so many of a drawing's edges show where it is
_OF_RULES = ("rule_above", "rule_below", "rule_beside")


def boxes_of(drafts: list[DraftBlock], turn: complex) -> Floats:
    """The left, top, right and bottom of each block, in the upright space of `turn`."""
    is_table = np.array([draft.table is not None for draft in drafts], bool)
    if not is_table.any():
        return extents_of_groups([draft.lines for draft in drafts], turn)
    tables = np.array([draft.table.box for draft in drafts if draft.table]).reshape(-1, 4)
    boxes = np.empty((len(drafts), 4))
    boxes[is_table] = turned(tables, turn)
    boxes[~is_table] = extents_of_groups([draft.lines for draft in drafts if not draft.table], turn)
    return boxes


def gaps(boxes: Floats, others: Floats) -> tuple[Floats, Floats]:
    """The gap across and the gap down from each box to each other. An overlap is negative."""
    own, their = boxes.T[:, :, None], np.ascontiguousarray(others.T)[:, None]
    across, down = np.maximum(their[:2] - own[2:], own[:2] - their[2:])
    return across, down


def surroundings(page: PageLines, drafts: list[DraftBlock], em: float) -> Features:
    """The features of each block's place. Distances are in ems of the body."""
    turn, ruling = page.turn, page.upright.ruling
    boxes = boxes_of(drafts, turn) / em
    edges = turned(ruling.edges[:: len(ruling.edges) // _MOST_EDGES + 1], turn) / em
    is_prose = np.array([_is_prose(draft, em) for draft in drafts])
    columns = _among_blocks(boxes, is_prose) | _among_edges(boxes, edges)
    if 2 * sum(line.right_to_left for line in page.lines) > len(page.lines):
        columns["inset"], columns["room"] = columns["room"], columns["inset"]
    columns["crosswise"] = np.array([any(n.turn != turn for n in d.lines) for d in drafts])
    return columns


def _is_prose(draft: DraftBlock, em: float) -> bool:
    first = draft.lines[:2]
    return len(first) > 1 and first[0].width > SHORTEST_PROSE * em and like_sized(first[0].size, em)


def _among_blocks(boxes: Floats, is_prose: Bools) -> dict[str, Floats]:
    left, top, right, _ = boxes.T
    across, down = gaps(boxes, boxes)
    is_other = ~np.eye(len(boxes), dtype=bool)
    over, under = (across < 0) & (top < top[:, None]), (across < 0) & (top > top[:, None])
    beside = (down < 0) & is_other
    above, below = _least(down, over), _least(down, under)
    # A block's column is that of the nearest prose above or below it.
    in_column = (across < 0) & is_prose
    nearest = np.where(in_column, down, np.inf).argmin(axis=1)
    column = np.where(in_column.any(axis=1, keepdims=True), boxes[nearest], np.nan)
    inset, room = left - column[:, 0], column[:, 2] - right
    is_short = (right - left < SHORTEST_PROSE) & is_other
    return {
        "space_above": above,
        "space_below": below,
        "nearer_below": above - below,
        "inset": inset,
        "room": room,
        "off_centre": np.abs(inset - room),
        "prose_above": _least(down, over & is_prose),
        "prose_below": _least(down, under & is_prose),
        "prose_beside": _least(across, beside & is_prose),
        "space_beside": _least(across, beside),
        "blocks_beside": beside.sum(axis=1),
        "short_blocks_near": (is_short & (across < _NEAR) & (down < _NEAR)).sum(axis=1),
        "page_has_prose": np.full(len(boxes), is_prose.any()),
    }


def _among_edges(boxes: Floats, edges: Floats) -> dict[str, Floats]:
    if not len(edges):
        return dict.fromkeys(_OF_RULES, np.full(len(boxes), np.nan))
    across, down = gaps(boxes, edges)
    lengths = edges[:, 2:] - edges[:, :2]
    is_level = lengths[:, 0] > lengths[:, 1]
    is_higher = edges[:, 1] < (boxes[:, 1:2] + boxes[:, 3:]) / 2
    passes = is_level & (across < 0) & (down < _NEAR)
    above, below = _least(down, passes & is_higher), _least(down, passes & ~is_higher)
    beside = _least(across, ~is_level & (down < _CLOSE) & (across < _NEAR))
    return dict(zip(_OF_RULES, (above, below, beside), strict=True))


def _least(distances: Floats, wanted: Bools) -> Floats:
    """For each row, the least of its wanted distances, or NaN if it has none."""
    return np.fmin.reduce(distances, axis=1, where=wanted, initial=np.nan)
