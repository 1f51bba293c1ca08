"""Bars and bullets, which have one shape for several characters and differ in their measures."""

import math

from detofu._decide.candidates import Candidate
from detofu._values import Floats

# The least and the greatest width of a mark's ink, in ems.
_WIDTHS = {
    "-": (0, 0.7),
    "•": (0, 0.41),
    "●": (0.41, math.inf),
    "▪": (0, 0.41),
    "■": (0.41, math.inf),
}
_LONGEST_WIDE_HYPHEN = 0.9  # in a font that may have a full-width one
_LONGEST_TYPED_HYPHEN = 0.52  # in a monospaced font, where it is as long as the plus
_WRONG_SIZE = 5.0  # nats
_OPERATORS = ("+", "=", "±")
_LIKE_AN_OPERATOR, _PIXEL = 6.0, 0.021  # nats, and ems: a little over what we can measure
_DASHES = ("–", "—")
# A 1 that is a bare stem takes a digit's room, which l and I do not.
_BARE_ONE, _STEM, _ROOMY, _ROOMIEST = 4.0, 0.13, 0.44, 0.7  # nats, and ems
_BELOW_THE_LINE = -0.05
_SAME_ADVANCE = 0.004
_MARKS = frozenset({*_WIDTHS, *_DASHES, "1"})


class Marks:
    """Of one document."""

    def __init__(self, glyphs: dict[int, list[Candidate]], geometry: Floats) -> None:
        self._geometry = geometry
        # TeX takes its plus and its minus from different fonts.
        self._operators = [n for n, (first, *_) in glyphs.items() if first.text in _OPERATORS]

    def supports(
        self, glyph: int, candidates: list[Candidate], has_ideographs: bool
    ) -> list[float]:
        """`has_ideographs` is said of the glyph's font."""
        return [self._support(glyph, candidate, has_ideographs) for candidate in candidates]

    def _support(self, glyph: int, candidate: Candidate, has_ideographs: bool) -> float:
        text = candidate.text
        if text not in _MARKS:
            return 0
        left, bottom, right, top, advance = self._geometry[glyph].tolist()
        width = right - left
        if text == "1":
            return _as_a_bare_one(bottom, advance) if width < _STEM else 0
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

    def _matches(self, glyph: int, operator: int) -> bool:
        """A minus is the bar of its typeface's plus, and takes as much room."""
        left, bottom, right, top, advance = (
            self._geometry[glyph] - self._geometry[operator]
        ).tolist()
        in_place = max(abs(left), abs(right), abs(bottom + top) / 2) < _PIXEL
        return bool(in_place and abs(advance) < _SAME_ADVANCE)


def _as_a_bare_one(bottom: float, advance: float) -> float:
    if bottom < _BELOW_THE_LINE:
        return -_WRONG_SIZE
    return _BARE_ONE if _ROOMY < advance < _ROOMIEST else 0
