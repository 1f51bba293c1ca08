"""Build each page's text layer, in logical order."""

import numpy as np

from detofu._lines import spacing
from detofu._lines.order import arrange
from detofu._scripts.properties import is_full_width
from detofu._text.accents import overlaid
from detofu._text.page import PageText
from detofu._text.spellings import Spellings
from detofu._values import SPACE, Bools, Flow, Ints, PageMarks

__all__ = ["PageText", "Spellings", "arrange", "overlaid", "reading_sequence", "word_starts"]


def word_starts(marks: PageMarks, flow: Flow) -> Bools:
    """For each row of the flow: does a line or a gap come before it? No text is needed."""
    ideographic = is_full_width(marks.advances[flow.order])
    return spacing.line_starts(flow.lines) | spacing.spaces(flow.gaps, flow.word_gaps, ideographic)


def reading_sequence(pages: list[PageMarks], flows: list[Flow]) -> Ints:
    """The document's glyph numbers, line after line, before any has a text."""
    parts: list[Ints] = [np.zeros(0, np.int32)]
    for marks, flow in zip(pages, flows, strict=True):
        breaks = np.flatnonzero(word_starts(marks, flow))
        parts.append(np.insert(marks.glyphs[flow.order], breaks, SPACE))
    return np.concatenate(parts)
