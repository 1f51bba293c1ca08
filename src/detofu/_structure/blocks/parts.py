"""A page's paragraphs and tables, in reading order."""

import numpy as np

from detofu._structure.blocks import breaks, sequence, stacks
from detofu._structure.blocks.breaks import Paragraph
from detofu._structure.blocks.lines import Line, extents, seen_along
from detofu._structure.blocks.sheets import Sheet, by_direction
from detofu._structure.tables import PageTable


def in_order(sheet: Sheet, body: list[Line], body_size: float) -> list[Paragraph | PageTable]:
    """`body` is the lines of the sheet that are not in its margins."""
    found = [stack for parallel in by_direction(body) for stack in stacks.stacked(parallel)]
    pitches, turn = breaks.usual_pitches(found), sheet.turn
    runs: list[list[Paragraph] | list[PageTable]] = []
    boxes, drawn = [], []
    for stack in found:
        runs.append(breaks.paragraphs(stack, pitches, body_size))
        own = extents(stack, turn)
        boxes.append([*own[:, :2].min(axis=0), *own[:, 2:].max(axis=0)])
        drawn.append([extreme(line.drawn for line in stack) for extreme in (min, max)])
    for table in sheet.tables:
        runs.append([table])
        boxes.append(list(seen_along(np.array([table.table.box]), turn)[0]))
        clusters = sheet.page.clusters
        drawn.append([clusters.marks[clusters.starts[table.clusters]].min()] * 2)
    if not runs:
        return []
    sides = np.array(boxes)
    if sheet.page.right_to_left.mean() > 1 / 2:
        sides[:, ::2] = -sides[:, 2::-2]
    return [part for at in sequence.in_reading_order(sides, np.array(drawn)) for part in runs[at]]
