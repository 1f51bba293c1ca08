"""Put a page's paragraphs and tables in reading order.

What lies above or to the left comes first. Where that leaves a choice, as between reading on down a
column or across to the next, the drawing order decides.
"""

import numpy as np

from detofu._structure.blocks import breaks
from detofu._structure.blocks.breaks import Paragraph
from detofu._structure.blocks.columns import Stack
from detofu._structure.blocks.features import BodyType
from detofu._structure.blocks.page_lines import PageLines
from detofu._structure.geometry import turned
from detofu._structure.tables import PageTable
from detofu._structure.upright import extents_of_groups
from detofu._values import Floats, Ints

_MOST_PARTS = 3000  # a page with more parts is a map, whose labels have no order
_OVERLAP = 0.2  # parts that overlap by this share of the smaller lie over or beside each other


def ordered_parts(
    page: PageLines, stacks: list[Stack], body: BodyType
) -> list[Paragraph | PageTable]:
    """The page's paragraphs and tables. `stacks` hold its lines, less heads and page numbers."""
    turn = page.turn
    runs: list[list[Paragraph] | list[PageTable]] = [*breaks.paragraphs(stacks, body)]
    boxes = extents_of_groups(stacks, turn).tolist()
    drawn = [[extreme(line.drawn for line in stack) for extreme in (min, max)] for stack in stacks]
    for table in page.tables:
        runs.append([table])
        boxes.append(list(turned(np.array([table.table.box]), turn)[0]))
        drawn.append([page.upright.drawn[table.clusters].min()] * 2)
    if not runs:
        return []
    sides = np.array(boxes)
    if page.upright.text.right_to_left.mean() > 1 / 2:
        sides[:, ::2] = -sides[:, 2::-2]
    return [part for at in _reading_order(sides, np.array(drawn)) for part in runs[at]]


def _reading_order(boxes: Floats, drawn: Ints) -> list[int]:
    """Sort parts by their boxes. `drawn` says when the drawing of each began and ended."""
    began, ended = drawn.T
    if len(boxes) > _MOST_PARTS:
        return np.argsort(began, kind="stable").tolist()
    left, top, right, bottom = boxes.T
    across, down = _overlaps(left, right), _overlaps(top, bottom)
    over = (across > _OVERLAP) & (across >= down) & (top[:, None] < top)
    beside = (down > _OVERLAP) & (down > across) & (left[:, None] < left)
    precedes = over | beside
    # Columns that are drawn a row at a time say nothing of their order.
    interleaved = (beside & (began[:, None] < ended) & (began < ended[:, None])).any(axis=1)

    # This is a topological sort. Of the parts that are ready, the one drawn next is taken.
    waiting, unread = precedes.sum(axis=0), np.ones(len(boxes), bool)
    order: list[int] = []
    down_the_column = False
    for _ in range(len(boxes)):
        ready = np.flatnonzero(unread & (waiting == waiting[unread].min()))
        if down_the_column and over[order[-1], ready].any():
            ready = ready[over[order[-1], ready]]
        else:
            down_the_column = False
        since = began[ready] - (began[order[-1]] if order else 0)
        order.append(chosen := int(ready[np.argmin(since % (ended.max() + 1))]))
        down_the_column |= interleaved[chosen]
        unread[chosen] = False
        waiting -= precedes[chosen]
    return order


def _overlaps(lows: Floats, highs: Floats) -> Floats:
    """How far each pair of intervals overlaps, as a share of the shorter."""
    lengths = (highs - lows).clip(min=1e-3)
    shared = np.minimum.outer(highs, highs) - np.maximum.outer(lows, lows)
    return shared / np.minimum.outer(lengths, lengths)
