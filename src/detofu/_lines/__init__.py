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
        starts = word_starts(marks, flow)
        parts.append(part := np.full(len(starts) + np.count_nonzero(starts), SPACE, np.int32))
        part[np.arange(len(starts)) + starts.cumsum()] = marks.glyphs.take(flow.order)
    return np.concatenate(parts)


def overlaid(pages: list[PageMarks], flows: list[Flow], tops: Floats) -> set[int]:
    """The glyphs that usually overlap a letter, as the accents that TeX draws separately do.

    `tops` has the top of each glyph's ink. A quotation mark that is kerned over a period does not
    count, because a period is too low to be a letter.
    """
    shown, overlapping = np.zeros((2, len(tops)), int)
    for marks, flow in zip(pages, flows, strict=True):
        glyphs = marks.glyphs.take(flow.order)
        np.add.at(shown, glyphs, 1)
        steps = ((flow.heads[1:] - flow.tails[:-1]) / flow.directions[1:]).real
        firsts = (steps < -_LEAST_OVERLAP * flow.sizes[1:]).nonzero()[0]
        firsts = firsts[flow.lines[firsts] == flow.lines[firsts + 1]]
        if len(firsts := firsts[glyphs[firsts] != glyphs[firsts + 1]]):
            over_next = firsts[tops[glyphs[firsts + 1]] > _HIGHEST_PERIOD]
            over_previous = firsts[tops[glyphs[firsts]] > _HIGHEST_PERIOD] + 1
            np.add.at(overlapping, glyphs[list({*over_next, *over_previous})], 1)
    return set(np.flatnonzero(overlapping > shown / 2).tolist())
