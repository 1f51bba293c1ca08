"""Settle where a ruled table ends, since its frame may include a caption or leave out a row."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from statistics import median

import numpy as np

from detofu._structure import cues
from detofu._structure.geometry import Box, Region, around
from detofu._structure.tables.columns import Columns
from detofu._structure.tables.phrases import PhraseLine, lines_of
from detofu._structure.upright import TextWord

# In ems.
_NEXT_ROW = 1.3  # the widest gap between a table and a row outside its rules
_BETWEEN_TABLES = 0.6
_CAPTION = 3.0  # the furthest that a caption stands above its table
_TITLE = 1.4  # a line in type so much larger than the table's is a title

_ROOMY = 1.2  # an outer row may also be so many times the usual gap between lines away
_SENTENCE = 0.5  # a phrase wider than this share of the table is a sentence


def stacked_tables(
    frame: Region, lines: list[PhraseLine]
) -> Iterator[tuple[Region, list[PhraseLine]]]:
    """Split a frame into tables, at each gap in its vertical rules that has headings below it."""
    box, top, first = frame.box, frame.box.top, 0
    rules = frame.vertical
    for number, (above, line) in enumerate(pairwise(lines), 1):
        end = rules.ends[rules.starts < above.middle].max(initial=-np.inf)
        start = rules.starts[rules.starts >= above.middle].min(initial=np.inf)
        is_apart = above.middle < end < start - _BETWEEN_TABLES * line.size and start < line.middle
        texts = [phrase.text for phrase in line.phrases]
        is_repeat = texts == [phrase.text for phrase in lines[first].phrases]
        if is_apart and (is_repeat or not any(map(cues.is_value, texts))):
            yield frame.part(Box(box.left, top, box.right, end)), lines[first:number]
            top, first = start, number
    yield frame.part(Box(box.left, top, box.right, box.bottom)), lines[first:]


def between_caption_and_notes(
    frame: Region, lines: list[PhraseLine]
) -> tuple[Region, list[PhraseLine]] | None:
    """Trim a caption and notes off a frame. None if no rule divides its text into columns."""
    if len(lines) < 2:
        return None
    box, middles = frame.box, np.array([line.middle for line in lines])
    centres = [phrase.centre for line in lines for phrase in line.phrases]
    has_rule = np.flatnonzero(frame.vertical.between(min(centres), max(centres)).cover(middles))
    if not len(has_rule):
        return None
    levels = frame.horizontal.reaching(box.centre, box.centre).levels
    first, last = middles[has_rule[0]], middles[has_rule[-1]]
    em = median(line.size for line in lines)
    sentences = [line.middle for line in lines if _is_caption_or_note(line, box, em)]
    caption = max((y for y in sentences if y < first), default=np.inf)
    note = min((y for y in sentences if y > last), default=-np.inf)
    top = min(levels[(levels > caption) & (levels < first)], default=box.top)
    bottom = max(levels[(levels > last) & (levels < note)], default=box.bottom)
    kept = [line for line in lines if top < line.middle < bottom]
    return frame.part(Box(box.left, top, box.right, bottom)), kept


def _is_caption_or_note(line: PhraseLine, box: Box, em: float) -> bool:
    first = line.phrases[0]
    is_title = len(line.phrases) == 1 and line.size > _TITLE * em
    return is_title or cues.is_caption_or_note(first.text) or first.width > _SENTENCE * box.width


def has_caption(box: Box, lines: list[PhraseLine]) -> bool:
    """Does a label such as "Table 2" stand just above the box?"""
    return any(
        0 < box.top - phrase.middle < _CAPTION * phrase.size
        and max(phrase.left, box.left) < min(phrase.right, box.right)
        and cues.has_table_label(phrase.text)
        for line in lines
        for phrase in line.phrases
    )


def with_outer_rows(
    region: Region, lines: list[PhraseLine], columns: Columns, words: list[TextWord]
) -> tuple[Region, list[PhraseLine]]:
    """Extend a table by the headings above its first rule and the rows below its last."""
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

    def rows(outwards: list[PhraseLine], is_row: Callable[[PhraseLine], bool]) -> list[PhraseLine]:
        for count, (inner, line) in enumerate(zip([box, *outwards], outwards, strict=False)):
            is_near = max(line.top - inner.bottom, inner.top - line.bottom) < reach
            if not is_near or not is_row(line) or cues.is_caption_or_note(line.phrases[0].text):
                return outwards[:count]
        return outwards

    above = rows(
        [line for line in reversed(others) if line.middle < box.top],
        lambda line: columns.fits(line) or columns.are_headed_by(line),
    )
    below = rows([line for line in others if line.middle > box.bottom], columns.fits)
    lines = [*reversed(above), *lines, *below]
    return Region(Box(*around([box, *above, *below])), region.horizontal, region.vertical), lines
