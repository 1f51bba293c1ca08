"""Where a ruled table ends: its frame may take in a caption, and leave out a row."""

import numpy as np

from detofu._layout.tables import kinds
from detofu._layout.tables.columns import Columns
from detofu._layout.tables.geometry import Box, Region, around
from detofu._layout.tables.words import Line, Word, lines_of

_NEXT_ROW = 1.3  # ems from the table, or from the row before
_SENTENCE = 0.5  # of the table's width


def between_caption_and_notes(frame: Region, lines: list[Line]) -> tuple[Region, list[Line]] | None:
    """None if no rule parts the frame's text into columns."""
    if len(lines) < 2:
        return None
    box, middles = frame.box, np.array([line.middle for line in lines])
    centres = [phrase.centre for line in lines for phrase in line.phrases]
    walled = np.flatnonzero(frame.vertical.between(min(centres), max(centres)).cover(middles))
    if not len(walled):
        return None
    levels = frame.horizontal.reaching(box.centre, box.centre).levels
    first, last = middles[walled[0]], middles[walled[-1]]
    sentences = [line.middle for line in lines if _is_sentence(line, box)]
    caption = max((y for y in sentences if y < first), default=np.inf)
    note = min((y for y in sentences if y > last), default=-np.inf)
    top = min(levels[(levels > caption) & (levels < first)], default=box.top)
    bottom = max(levels[(levels > last) & (levels < note)], default=box.bottom)
    kept = [line for line in lines if top < line.middle < bottom]
    return frame.part(Box(box.left, top, box.right, bottom)), kept


def _is_sentence(line: Line, box: Box) -> bool:
    first = line.phrases[0]
    return kinds.is_caption_or_note(first.text) or first.width > _SENTENCE * box.width


def with_outer_rows(
    region: Region, lines: list[Line], columns: Columns, words: list[Word]
) -> tuple[Region, list[Line]]:
    """Headings may stand above the first rule, and records below the last."""
    box = region.box
    beyond = [
        word
        for word in words
        if box.left < word.right
        and word.left < box.right
        and not box.top < word.middle < box.bottom
    ]
    others = lines_of(beyond, region.vertical)
    above = _rows([line for line in reversed(others) if line.middle < box.top], box, columns)
    below = _rows([line for line in others if line.middle > box.bottom], box, columns)
    lines = [*reversed(above), *lines, *below]
    return Region(Box(*around([box, *above, *below])), region.horizontal, region.vertical), lines


def _rows(lines: list[Line], edge: Box, columns: Columns) -> list[Line]:
    """The lines are in order of their distance from the table."""
    for count, line in enumerate(lines):
        gap = max(line.top - edge.bottom, edge.top - line.bottom)
        is_row = columns.fits(line) and not kinds.is_caption_or_note(line.phrases[0].text)
        if gap > _NEXT_ROW * line.size or not is_row:
            return lines[:count]
        edge = line
    return lines
