"""Check boxes that are drawn as glyphs, of which one may be the box and another its tick."""

from collections.abc import Iterator

import numpy as np

from detofu._lines.segments import Segments
from detofu._values import Bools, Texts

EMPTY, TICKED, CROSSED = "☐", "☑", "☒"
DINGBAT_SQUARES = "❏❐❑❒"  # ZapfDingbats has no other boxes, but these are also bullets
SQUARES = frozenset(f"{EMPTY}□▢◻⬜{DINGBAT_SQUARES}")

_MARKED = dict.fromkeys("✓✔🗸√", TICKED) | dict.fromkeys("✕✖✗✘×☓xX", CROSSED)
_WITHIN = 0.4  # ems between the middles of a box and its tick


def ticks(squares: Bools, texts: Texts, marks: Segments) -> Iterator[tuple[int, int, str]]:
    """Each box that has a tick or a cross drawn over it, that mark, and their text together."""
    candidates = np.array([row for row, text in enumerate(texts) if text in _MARKED], int)
    middles = marks.middles
    for box in np.flatnonzero(squares).tolist() if len(candidates) else ():
        distances = np.abs(middles[candidates] - middles[box])
        if distances.min() < _WITHIN * marks.sizes[box]:
            tick = int(candidates[distances.argmin()])
            yield box, tick, _MARKED[texts[tick]]
