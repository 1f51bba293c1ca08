"""Make a mark (a stand-in) for each /ActualText that replaces only paths or images (14.9.4)."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from detofu._content import operations as step
from detofu._content.marked_content import HIDDEN, PlacedSpans
from detofu._fonts import FontTable
from detofu._pdf.objects import EVERYWHERE
from detofu._values import Floats, Ints, PageMarks

# Typical measures of text, in ems: the ink's height, its descent, and a letter's width.
_INK_HEIGHT, _INK_DEPTH, _LETTER_WIDTH = 0.8, 0.1, 0.5


class StandIn(NamedTuple):
    row: int  # its row in the operations
    marks_before: int  # not counting other stand-ins
    glyph: int
    origin: complex
    em: float
    advance: float  # in ems


def find(
    spans: PlacedSpans,
    operations: step.Operations,
    boxes_of: Callable[[Ints], Floats],
    counts: Ints,
    fonts: FontTable,
) -> list[StandIn]:
    """The stand-ins in painting order. `counts` has the number of marks in each row."""
    without_marks = [
        s for s in spans.replacements(counts) if s[0].start == s[0].end and s[0].text.strip()
    ]
    if not without_marks:
        return []
    paints = np.isin(operations.steps, (step.PAINT, step.IMAGE)) & ~spans.within(HIDDEN)
    paints &= operations.numbers[:, 0] > EVERYWHERE[0]
    found = []
    for span, begin, end in without_marks:
        if not len(rows := begin + np.flatnonzero(paints[begin:end])):
            continue
        boxes = boxes_of(rows)
        corner = boxes[:, :2].min(axis=0)
        width, height = (boxes[:, 2:].max(axis=0) - corner).tolist()
        if 0 < width * height < math.inf:
            # A drawing that is too narrow for its text has several lines, or is a picture.
            fitting = math.sqrt(width * height / (_LETTER_WIDTH * len(span.text)))
            em = min(height / _INK_HEIGHT, fitting)
            origin = complex(*corner) + 1j * _INK_DEPTH * em
            found.append(
                StandIn(rows[0], span.start, fonts.drawing_glyph(), origin, em, width / em)
            )
            paints[begin:end] = False  # an enclosing span reuses this mark
    return sorted(found, key=lambda stand_in: stand_in.row)


def inserted(marks: PageMarks, stand_ins: list[StandIn]) -> PageMarks:
    places = [stand_in.marks_before for stand_in in stand_ins]
    ems = np.array([stand_in.em for stand_in in stand_ins])
    moved = np.insert(np.diff(marks.moves, prepend=0) != 0, places, True)
    return replace(
        marks,
        glyphs=np.insert(marks.glyphs, places, [stand_in.glyph for stand_in in stand_ins]),
        origins=np.insert(marks.origins, places, [stand_in.origin for stand_in in stand_ins]),
        forward=np.insert(marks.forward, places, ems),
        across=np.insert(marks.across, places, 1j * ems),
        advances=np.insert(marks.advances, places, [stand_in.advance for stand_in in stand_ins]),
        vertical=np.insert(marks.vertical, places, False),
        moves=np.cumsum(moved, dtype=np.int32),
        strings=np.insert(marks.strings, places, -1),
        struck=np.insert(marks.struck, places, False),
        watermark=np.insert(marks.watermark, places, False),
        ocr_percents=np.insert(marks.ocr_percents, places, 0),
    )
