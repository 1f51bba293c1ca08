"""The text that a repair lays over a page's outlines."""

import numpy as np

from detofu._text.page import PageText
from detofu._text.spellings import IDEOGRAPHIC
from detofu._values import Bools, Overlay

_SPACE = 0.2  # ems
_HYPHENS = ["-", "\u2010"]


def overlays(page: PageText, outlined: Bools, is_tagged: bool) -> list[Overlay]:
    """In drawing order, with their spaces. `outlined` has a row for each glyph."""
    marks, clusters = page.marks, page.clusters
    is_outline = outlined[marks.glyphs]
    turns = np.zeros(len(is_outline), int)
    turns[is_outline] = marks.turns
    stretches = np.cumsum(~is_outline)
    firsts = clusters.marks[clusters.starts]
    lengths = clusters.segments.lengths / clusters.segments.sizes
    advances = np.where(clusters.ends - clusters.starts == 1, marks.advances[firsts], lengths)
    is_followed = np.append(clusters.spaced[1:] & (np.diff(firsts) > 0), False)
    if is_tagged:  # there even a line break needs its space (ISO 32000-1, 14.8.2.5)
        runs_on = clusters.traits[:, IDEOGRAPHIC] | np.isin(clusters.texts, _HYPHENS)
        is_followed |= np.append(np.diff(clusters.lines) > 0, False) & ~runs_on

    found = []
    for row in sorted(np.flatnonzero(is_outline[firsts]).tolist(), key=firsts.__getitem__):
        mark = firsts[row]
        origin, forward = complex(marks.origins[mark]), complex(marks.forward[mark])
        advance, where = float(advances[row]), (int(turns[mark]), int(stretches[mark]))
        found.append(Overlay(clusters.texts[row], origin, forward, advance, *where))
        is_across = abs(clusters.segments.directions[row] - forward / abs(forward)) < 1
        if is_followed[row] and is_across:
            found.append(Overlay(" ", origin + forward * advance, forward, _SPACE, *where))
    return found
