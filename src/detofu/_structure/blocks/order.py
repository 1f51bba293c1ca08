"""Put a page's paragraphs and tables in reading order.

What lies above or to the left comes first. Where that leaves a choice, as between reading on down a
column or across to the next, the drawing order decides.
"""

from collections.abc import Container, Iterator, Sequence

import numpy as np

from detofu._structure.blocks import breaks
from detofu._structure.blocks.breaks import Paragraph
from detofu._structure.blocks.columns import Stack
from detofu._structure.blocks.features import BodyType
from detofu._structure.blocks.page_lines import PageLines
from detofu._structure.geometry import turned
from detofu._structure.text_lines import TextLine, extents_of_groups
from detofu._structure.whole_tables import PlacedTable
from detofu._values import Floats, Ints

_MOST_PARTS = 3000  # a page with more parts is a map, whose labels have no order
_OVERLAP = 0.2  # parts that overlap by this share of the smaller lie over or beside each other


_Part = Paragraph | PlacedTable


def ordered_parts(
    pages: Sequence[PageLines], left_out: Container[TextLine], body: BodyType
) -> Iterator[list[_Part]]:
    """Each page's paragraphs and tables. Heads and page numbers are to be `left_out`."""
    stacks = [page.stacks(left_out) for page in pages]
    return map(_ordered, pages, stacks, breaks.paragraphs(stacks, body))


def _ordered(page: PageLines, stacks: list[Stack], cut: list[list[Paragraph]]) -> list[_Part]:
    turn = page.turn
    runs: list[Sequence[_Part]] = [*cut, *([table] for table in page.tables)]
    if len(runs) <= 1:
        return [part for run in runs for part in run]
    boxes = extents_of_groups(stacks, turn).tolist()
    drawn = [[extreme(line.drawn for line in stack) for extreme in (min, max)] for stack in stacks]
    for table in page.tables:
        boxes.append(list(turned(np.array([table.box]), turn)[0]))
        drawn.append([page.upright.drawn[table.clusters].min()] * 2)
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
    waiting, period = precedes.sum(axis=0), int(ended.max()) + 1
    order: list[int] = []
    down_the_column = False
    for _ in range(len(boxes)):
        ready = np.flatnonzero(waiting == waiting.min())
        if down_the_column and over[order[-1], ready].any():
            ready = ready[over[order[-1], ready]]
        else:
            down_the_column = False
        since = (began[ready] - (began[order[-1]] if order else 0)) % period
        order.append(chosen := int(ready[since.argmin()]))
        down_the_column |= interleaved[chosen]
        waiting -= precedes[chosen]
        waiting[chosen] = 2 * len(boxes)  # It is never ready again.
    return order


def _overlaps(lows: Floats, highs: Floats) -> Floats:
    """How far each pair of intervals overlaps, as a share of the shorter."""
    lengths = (highs - lows).clip(min=1e-3)
    shared = np.minimum.outer(highs, highs) - np.maximum.outer(lows, lows)
    return shared / np.minimum.outer(lengths, lengths)
