"""Evidence from size and position, for bars, dots, bullets and accents that share a shape."""

import math
import unicodedata
from collections.abc import Set

from detofu._decide.glyphs.candidates import Candidate
from detofu._decide.glyphs.evidence.context import Surroundings
from detofu._decide.glyphs.evidence.repertoire import Repertoire
from detofu._values import SPACE, Floats

# The least and the greatest width of a mark's ink, in ems.
_WIDTHS = {
    "-": (0, 0.7),
    "•": (0, 0.41),
    "●": (0.41, math.inf),
    "▪": (0, 0.41),
    "■": (0.41, math.inf),
}
_LONGEST_WIDE_HYPHEN = 0.9  # ems, in a font that may have a full-width hyphen
_LONGEST_TYPED_HYPHEN = 0.52  # ems; a monospaced hyphen is as long as the plus sign
_WRONG_SIZE = 5.0  # nats
_OPERATORS = ("+", "=", "±")
# nats against a dash that matches a plus sign, and the tolerance in ems
_LIKE_AN_OPERATOR, _PIXEL = 6.0, 0.021
_DASHES = ("–", "—")
# A 1 that is drawn as a bare stem has the advance of a digit, while l and I are narrower.
_BARE_ONE, _STEM, _ROOMY, _ROOMIEST = 5.5, 0.13, 0.44, 0.7  # nats, and ems
_BELOW_THE_LINE = -0.05
_SAME_ADVANCE = 0.004
# A minus sign has an advance in this range, and side bearings that a dash lacks. In ems.
_NARROWEST_MINUS, _WIDEST_MINUS, _OPERATOR_BEARING = 0.74, 0.85, 0.06
_HIGHEST_STOP = 0.15  # ems; a dot whose bottom is higher than this is a middle dot
_THICKEST_BAR = 0.28  # ems
# Half-width katakana have separate voicing marks, which look like quotes and full stops.
_VOICING, _VOICED = {"゛": "\u3099", "゜": "\u309a"}, 14.0  # nats
# An accent looks like a far commoner quote or degree sign, so its position must count much.
_ACCENTS, _OVER_A_LETTER = frozenset("`´ˆ˜¯˘˙¨˚˝ˇ¸˛"), 14.0  # nats
_WIDEST_ACCENT = 0.75  # ems of advance
_MARKS = frozenset({*_WIDTHS, *_DASHES, *_VOICING, *_ACCENTS, "1", ".", "一"})


class Marks:
    def __init__(
        self,
        glyphs: dict[int, list[Candidate]],
        geometry: Floats,
        text: Surroundings,
        overlaid: Set[int],
    ) -> None:
        self._glyphs, self._geometry, self._text = glyphs, geometry, text
        self._overlaid = overlaid
        # TeX takes its plus and its minus from different fonts.
        self._operators = [n for n, (first, *_) in glyphs.items() if first.text in _OPERATORS]

    def supports(self, glyph: int, candidates: list[Candidate], font: Repertoire) -> list[float]:
        return [
            self._support(glyph, each, font.has_ideographs) if each.text in _MARKS else 0
            for each in candidates
        ]

    def _support(self, glyph: int, candidate: Candidate, has_ideographs: bool) -> float:
        text = candidate.text
        if text in _ACCENTS:  # full-width punctuation overlaps too, where it is set tightly
            is_narrow = self._geometry[glyph, 4] < _WIDEST_ACCENT
            return _OVER_A_LETTER if is_narrow and glyph in self._overlaid else 0
        if text in _VOICING:
            return _VOICED if self._voices(glyph, _VOICING[text]) else 0
        left, bottom, right, top, advance = self._geometry[glyph].tolist()
        width = right - left
        if text == "1":
            return _as_a_bare_one(bottom, advance) if width < _STEM else 0
        misplaced_stop = text == "." and not candidate.form and bottom > _HIGHEST_STOP
        too_thick = text == "一" and top - bottom > _THICKEST_BAR
        spaced_as_minus = _NARROWEST_MINUS < advance < _WIDEST_MINUS and left > _OPERATOR_BEARING
        if misplaced_stop or too_thick or (text in _DASHES and spaced_as_minus):
            return -_WRONG_SIZE
        least, most = _WIDTHS.get(text, (0, math.inf))
        if text == "-" and candidate.form == "turned":
            most = top - bottom
        elif text == "-" and has_ideographs:
            most = _LONGEST_WIDE_HYPHEN
        if not least <= width <= most:
            return -_WRONG_SIZE
        is_dash = text in _DASHES or (text == "-" and width > _LONGEST_TYPED_HYPHEN)
        if is_dash and any(self._matches(glyph, operator) for operator in self._operators):
            return -_LIKE_AN_OPERATOR
        return 0

    def _voices(self, glyph: int, mark: str) -> bool:
        """Does the glyph always follow a kana that takes this voicing mark?"""
        before = {"" if n == SPACE else self._glyphs[n][0].text for n in self._text.before(glyph)}
        return {len(unicodedata.normalize("NFC", (kana or " ") + mark)) for kana in before} == {1}

    def _matches(self, glyph: int, operator: int) -> bool:
        """Is the glyph a minus sign: as long, as high and as widely spaced as this operator?"""
        left, bottom, right, top, advance = (
            self._geometry[glyph] - self._geometry[operator]
        ).tolist()
        in_place = max(abs(left), abs(right), abs(bottom + top) / 2) < _PIXEL
        return bool(in_place and abs(advance) < _SAME_ADVANCE)


def _as_a_bare_one(bottom: float, advance: float) -> float:
    if bottom < _BELOW_THE_LINE:
        return -_WRONG_SIZE
    return _BARE_ONE if _ROOMY < advance < _ROOMIEST else 0
