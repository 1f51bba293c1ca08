"""Check boxes that are drawn as glyphs. The box and its tick may be two separate glyphs."""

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
    """For each box with a tick or cross over it: its row, the tick's row, and their joint text."""
    candidates = np.array([row for row, text in enumerate(texts) if text in _MARKED], int)
    middles = marks.middles
    for box in np.flatnonzero(squares).tolist() if len(candidates) else ():
        distances = np.abs(middles[candidates] - middles[box])
        if distances.min() < _WITHIN * marks.sizes[box]:
            tick = int(candidates[distances.argmin()])
            yield box, tick, _MARKED[texts[tick]]
