"""Stage 6: put the glyphs of each page in reading order, and spell them out."""

import numpy as np

from detofu._layout import spacing
from detofu._layout.order import arrange
from detofu._layout.text import PageText, Spellings
from detofu._values import SPACE, Flow, Ints, PageMarks

__all__ = ["PageText", "Spellings", "arrange", "reading_sequence"]


def reading_sequence(pages: list[PageMarks], flows: list[Flow]) -> Ints:
    """The document's glyph numbers as they are read, before any has a text."""
    parts: list[Ints] = [np.zeros(0, np.int32)]
    for marks, flow in zip(pages, flows, strict=True):
        wide = marks.advances[flow.order] > 0.95  # stands in for being an ideograph
        breaks = spacing.line_starts(flow.lines) | spacing.spaces(flow, wide)
        parts.append(np.insert(marks.glyphs[flow.order], np.flatnonzero(breaks), SPACE))
    return np.concatenate(parts)
