"""Whose em is in doubt, and which of a font's glyphs show its true size."""

import re
from typing import NamedTuple

import numpy as np

from detofu._values import Floats, FontInfo, Thresholds

_FEWEST = 3
_ALPHABET = 10  # so many letters are text, of which few may tell their case
_MOST = 0.8  # of a font's glyphs
_SPECK, _DWARF = 0.2, 0.42  # ems; small capitals reach higher
_LETTER_OR_DIGIT = re.compile("[A-Za-z2-9]")
_ALIKE_IN_BOTH_CASES = frozenset("copsuvwxz0°ºвгджзиклмнопстхцчшщъыьэюяικοτχ")


class BestShape(NamedTuple):
    texts: list[str]  # of a glyph's best shape
    likelihood: float


def has_doubtful_em(info: FontInfo, tops: Floats) -> bool:
    """Measured by an em that is too large, digits pass for subscripts and G for a small one."""
    if info.type3 or info.outlined:
        return not info.outlined
    return len(tops) > 0 and bool(_SPECK < np.sort(tops)[int(_MOST * len(tops))] < _DWARF)


def chosen(
    readings: dict[int, BestShape], thresholds: Thresholds, unmeasured: bool, type3: bool
) -> tuple[list[int], int]:
    """The glyphs that show a font's size, and how many it takes to overrule its em.

    Where they were seen without measures, o could not be told from O, nor Cyrillic н from H.
    """
    clear = [glyph for glyph, each in readings.items() if each.likelihood > thresholds.clear]
    if not unmeasured:
        return clear, _FEWEST
    telling = [glyph for glyph, each in readings.items() if _tells_its_case(each)]
    if not type3:  # it may rightly be low, as a font of stops and bullets is
        least = (thresholds.vague + thresholds.clear) / 2  # small drawings are blurred
        likely = (glyph for glyph in telling if readings[glyph].likelihood > least)
        return [g for g in likely if any(map(_LETTER_OR_DIGIT.fullmatch, readings[g].texts))], 1
    rulers = [glyph for glyph in telling if glyph in clear]
    letters = {glyph for glyph, each in readings.items() if any(map(str.isalpha, each.texts))}
    if len(rulers) < _FEWEST and 2 * len(letters) > len(readings):
        fair = (glyph for glyph in telling if readings[glyph].likelihood > thresholds.vague)
        rulers = [glyph for glyph in fair if glyph in letters or glyph in clear]
        if rulers and len(letters) >= _ALPHABET:
            return rulers, 1
    return rulers or clear, _FEWEST


def _tells_its_case(reading: BestShape) -> bool:
    return _ALIKE_IN_BOTH_CASES.isdisjoint(map(str.lower, reading.texts))
