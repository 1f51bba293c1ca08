"""Fonts whose drawings say nothing of their text: bar codes, and boxes in place of letters."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from detofu._values import Guess

_FEWEST_GLYPHS = 3
_MOST = 0.8  # of a font's glyphs
_BARS = frozenset("ⅡⅢⅦⅧ▥Ш‖〢〣▅▆▇")  # what the recogniser may take them for
_ABOVE_A_CAPTION = 0.6  # of a bar's height: some bar codes print their digits below
_MOST_STEMS, _HALF_INK = 3, 128  # of any letter or numeral, and of 255
_INK_CHANGE = 8  # of 255, from one row of a picture to the next
_MOST_CHANGES = 7  # rows: the ends of bars of two heights, each blurred over a few


def is_uninformative(
    pictures: list[NDArray[np.uint8]], readings: list[Guess], clear: float
) -> bool:
    """Both lists have a row for each inked glyph of one font."""
    if len(pictures) < _FEWEST_GLYPHS:
        return bool(pictures) and all(_is_bars(each) and _has_many_stems(each) for each in pictures)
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
    """Are its sides all upright, so that it changes only where a bar ends?"""
    inked = picture[picture.any(axis=1)].astype(int)
    upper = inked[: round(len(inked) * _ABOVE_A_CAPTION) + 1]
    changes = np.abs(np.diff(upper, axis=0)).max(axis=1, initial=0)
    return bool((changes > _INK_CHANGE).sum() <= _MOST_CHANGES)


def _has_many_stems(picture: NDArray[np.uint8]) -> bool:
    across = picture[len(picture) // 2] > _HALF_INK
    return bool((across[1:] & ~across[:-1]).sum() > _MOST_STEMS)
