"""Fonts whose drawings say nothing of their text: bar codes, and boxes in place of letters."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from detofu._values import Guess

_FEWEST_GLYPHS = 3
_MOST = 0.8  # a font is uninformative if this share of its glyphs is
_BARS = frozenset("ⅡⅢⅦⅧ▥Ш‖〢〣▅▆▇")  # the classifier may read bars as these
_ABOVE_A_CAPTION = 0.6  # of a bar's height: some bar codes print their digits below
_MOST_STEMS = 3  # no letter or numeral has more upright strokes
_HALF_INK = 128
_INK_CHANGE = 8  # a larger difference between two rows of pixels is an edge
_MOST_CHANGES = 7  # bars of two heights have so many rows with an edge, allowing for blur


def is_uninformative(pictures: NDArray[np.uint8], readings: list[Guess], clear: float) -> bool:
    """`pictures` and `readings` have a row for each inked glyph of one font."""
    if len(pictures) < _FEWEST_GLYPHS:
        return all(_is_bars(each) and _has_many_stems(each) for each in pictures)
    enough = _MOST * len(pictures)
    [(_, alike)] = Counter(readings).most_common(1)
    if alike >= enough and max(Counter(each.tobytes() for each in pictures).values()) >= enough:
        return True
    unread = [
        picture
        for picture, reading in zip(pictures, readings, strict=True)
        if reading.likelihood < clear or reading.text in _BARS
    ]
    return len(unread) >= enough and sum(map(_is_bars, unread)) >= enough


def _is_bars(picture: NDArray[np.uint8]) -> bool:
    """Is this a picture of upright bars? Its rows then differ only where a bar ends."""
    inked = picture[picture.any(axis=1)].astype(int)
    upper = inked[: round(len(inked) * _ABOVE_A_CAPTION) + 1]
    changes = np.abs(np.diff(upper, axis=0)).max(axis=1, initial=0)
    return bool((changes > _INK_CHANGE).sum() <= _MOST_CHANGES)


def _has_many_stems(picture: NDArray[np.uint8]) -> bool:
    across = picture[len(picture) // 2] > _HALF_INK
    return bool((across[1:] & ~across[:-1]).sum() > _MOST_STEMS)
