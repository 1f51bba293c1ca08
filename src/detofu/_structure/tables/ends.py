"""Where a ruled table ends: its frame may take in a caption, and leave out a row."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from statistics import median

import numpy as np

from detofu._structure.tables import kinds
from detofu._structure.tables.columns import Columns
from detofu._structure.tables.geometry import Box, Region, around
from detofu._structure.tables.words import Line, Word, lines_of

# In ems.
_NEXT_ROW = 1.3  # from the table, or from the row before
_BETWEEN_TABLES = 0.6
_CAPTION = 3.0  # above its table
_TITLE = 1.4  # the size of its type

_ROOMY = 1.2  # of the usual gap between the table's lines
_SENTENCE = 0.5  # of the table's width


def stacked_tables(frame: Region, lines: list[Line]) -> Iterator[tuple[Region, list[Line]]]:
    """A block that stands apart from the one above goes on with it, unless it has headings."""
    box, top, first = frame.box, frame.box.top, 0
    rules = frame.vertical
    for number, (above, line) in enumerate(pairwise(lines), 1):
        end = rules.ends[rules.starts < above.middle].max(initial=-np.inf)
        start = rules.starts[rules.starts >= above.middle].min(initial=np.inf)
        is_apart = above.middle < end < start - _BETWEEN_TABLES * line.size and start < line.middle
        texts = [phrase.text for phrase in line.phrases]
        is_repeat = texts == [phrase.text for phrase in lines[first].phrases]
        if is_apart and (is_repeat or not any(map(kinds.is_value, texts))):
            yield frame.part(Box(box.left, top, box.right, end)), lines[first:number]
            top, first = start, number
    yield frame.part(Box(box.left, top, box.right, box.bottom)), lines[first:]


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
    em = median(line.size for line in lines)
    sentences = [line.middle for line in lines if _is_caption_or_note(line, box, em)]
    caption = max((y for y in sentences if y < first), default=np.inf)
    note = min((y for y in sentences if y > last), default=-np.inf)
    top = min(levels[(levels > caption) & (levels < first)], default=box.top)
    bottom = max(levels[(levels > last) & (levels < note)], default=box.bottom)
    kept = [line for line in lines if top < line.middle < bottom]
    return frame.part(Box(box.left, top, box.right, bottom)), kept


def _is_caption_or_note(line: Line, box: Box, em: float) -> bool:
    first = line.phrases[0]
    is_title = len(line.phrases) == 1 and line.size > _TITLE * em
    return is_title or kinds.is_caption_or_note(first.text) or first.width > _SENTENCE * box.width


def has_caption(box: Box, lines: list[Line]) -> bool:
    return any(
        0 < box.top - phrase.middle < _CAPTION * phrase.size
        and max(phrase.left, box.left) < min(phrase.right, box.right)
        and kinds.is_table_caption(phrase.text)
        for line in lines
        for phrase in line.phrases
    )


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
    gaps = [below.top - above.bottom for above, below in pairwise(lines)]
    reach = max(_NEXT_ROW * lines[0].size, _ROOMY * median(gaps or [0]))

    def rows(outwards: list[Line], is_row: Callable[[Line], bool]) -> list[Line]:
        for count, (inner, line) in enumerate(zip([box, *outwards], outwards, strict=False)):
            is_near = max(line.top - inner.bottom, inner.top - line.bottom) < reach
            if not is_near or not is_row(line) or kinds.is_caption_or_note(line.phrases[0].text):
                return outwards[:count]
        return outwards

    above = rows(
        [line for line in reversed(others) if line.middle < box.top],
        lambda line: columns.fits(line) or columns.are_headed_by(line),
    )
    below = rows([line for line in others if line.middle > box.bottom], columns.fits)
    lines = [*reversed(above), *lines, *below]
    return Region(Box(*around([box, *above, *below])), region.horizontal, region.vertical), lines
