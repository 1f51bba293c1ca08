"""The text that a repair lays over a page's outlines."""

import numpy as np

from detofu._layout.page import PageText
from detofu._values import Bools, Overlay

_SPACE = 0.2  # ems


def overlays(page: PageText, outlined: Bools) -> list[Overlay]:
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
