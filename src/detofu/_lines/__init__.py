"""Put marks into lines and words, in reading order, by geometry alone. No glyph has a text yet."""

import numpy as np

from detofu._lines import spacing
from detofu._lines.order import arrange
from detofu._scripts.properties import is_full_width
from detofu._values import SPACE, Bools, Floats, Flow, Ints, PageMarks

__all__ = ["arrange", "overlaid", "reading_sequence", "word_starts"]

# In ems.
_LEAST_OVERLAP = 0.22  # kerned letters overlap by less
_HIGHEST_PERIOD = 0.25  # the top of a period's or comma's ink


def word_starts(marks: PageMarks, flow: Flow) -> Bools:
    """For each row of the flow: does it begin a line, or follow a gap as wide as a space?"""
    ideographic = is_full_width(marks.advances[flow.order])
    return spacing.line_starts(flow.lines) | spacing.spaces(flow.gaps, flow.word_gaps, ideographic)


def reading_sequence(pages: list[PageMarks], flows: list[Flow]) -> Ints:
    """The document's glyph numbers in reading order, with `SPACE` before each word."""
    parts: list[Ints] = [np.zeros(0, np.int32)]
    for marks, flow in zip(pages, flows, strict=True):
        breaks = np.flatnonzero(word_starts(marks, flow))
        parts.append(np.insert(marks.glyphs[flow.order], breaks, SPACE))
    return np.concatenate(parts)


def overlaid(pages: list[PageMarks], flows: list[Flow], tops: Floats) -> set[int]:
    """The glyphs that usually overlap a letter, as the accents that TeX draws separately do.

    `tops` has the top of each glyph's ink. A quotation mark that is kerned over a period does not
    count, because a period is too low to be a letter.
    """
    shown, overlapping = [np.zeros(0, int)], [np.zeros(0, bool)]
    for marks, flow in zip(pages, flows, strict=True):
        glyphs = marks.glyphs[flow.order]
        if not len(glyphs):
            continue
        steps = ((flow.heads[1:] - flow.tails[:-1]) / flow.directions[1:]).real
        overlaps = (steps < -_LEAST_OVERLAP * flow.sizes[1:]) & (np.diff(flow.lines) == 0)
        overlaps &= np.diff(glyphs) != 0
        tall = tops[glyphs] > _HIGHEST_PERIOD
        over_next = np.append(overlaps & tall[1:], False)
        over_previous = np.append(False, overlaps & tall[:-1])
        shown.append(glyphs)
        overlapping.append(over_next | over_previous)
    every = np.concatenate(shown)
    usually = np.bincount(every, np.concatenate(overlapping)) > np.bincount(every) / 2
    return set(np.flatnonzero(usually).tolist())
