"""Evidence from a font's x-height, cap height, baseline and digit width, as clear glyphs show."""

import math
from collections import Counter, defaultdict
from statistics import median

from detofu._decide.glyphs.candidates import Candidate, plain_traits
from detofu._scripts.properties import is_full_width
from detofu._values import Floats
from detofu.values import UNREAD

_SNUG = 0.5  # nats; the misfit of an edge that is about a pixel off
_FEWEST, _FEWEST_MONOSPACED = 2, 3
_OFF_HEIGHT, _HEIGHT_TOLERANCE = 5.0, 0.022  # nats at most, and ems
_BORROWED_TOLERANCE = 0.035  # ems: the text around may be in another typeface
_OTHER_CASE = 2.0  # nats by which borrowed heights must favour the other case
_NOT_SMALL, _TALLEST_SMALL_CAPITAL = 10.0, 0.88  # nats, and a share of the tall letters' height
_LOWEST_CAPITAL = 0.55  # ems
_NOT_A_BAR = 3.0  # nats against a | that stands on the baseline
_DIGIT_WIDTH, _WIDTH_TOLERANCE = 2.5, 0.004  # nats, and ems
# nats against another width, where this many digits share one
_TABULAR_WIDTH, _FEWEST_TABULAR = 6.0, 3
_NARROW_O = 2.2  # nats for O in a monospaced font, which the classifier takes for a zero
_WIDE_L, _WIDEST_L, _AT_ONE_PITCH = 5.0, 0.45, 0.4  # nats, ems, and a share of the letters
# nats against a monospaced dash that fills less than this share of its advance
_TYPED_HYPHEN, _FULL_DASH = 5.0, 0.85
# A proportional digit may be this much wider than the others. Each unit beyond costs these nats.
_WIDEST_DIGIT, _TOO_WIDE = 1.05, 25.0
_SURE_DIGIT = 4.5  # a digit with this lead in log likelihood is accepted at any width
_IN_LINE = 1.5  # nats for a letter or digit whose top and bottom both fit the font's lines

_X, _ASCENDER, _DIGIT, _CAPITAL = "x", "ascender", "digit", "capital"
_HEIGHTS = {
    _X: "acegmnopqrsuvwxyz" + "авгдежзиклмнопрстухцчшщъыьэюя" + "αγεηικμνοπρςστυχω",
    _ASCENDER: "bdhkl",
    _DIGIT: "0123456789",
    _CAPITAL: "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    + "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ"
    + "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ",
}
_HEIGHT_OF = {char: height for height, chars in _HEIGHTS.items() for char in chars}
_ALIKE_IN_CASE = frozenset("cosuvwxzCOSUVWXZ" + "вгжзиклмнопстхшэюяВГЖЗИКЛМНОПСТХШЭЮЯ" + "οκΟΚ")
_LETTERS_O = frozenset("OОΟ")
_EITHER_WAY, _DESCENT = frozenset("JQ"), 0.08  # ems
_BELOW_THE_BASELINE = frozenset("gpqyруцщдγηρςχμJQЦЩД")


class FontMetrics:
    def __init__(self, glyphs: dict[int, list[Candidate]], geometry: Floats) -> None:
        """`glyphs` are those of one font. A settled one has a single candidate."""
        self._geometry = geometry
        by_height = defaultdict(list)  # full-width characters have heights of their own
        for glyph, height in plain_traits(glyphs, _height).items():
            by_height[height, is_full_width(float(geometry[glyph, 4]))].append(glyph)
        self._tops: dict[tuple[str | None, bool], float] = {
            height: median(geometry[members, 3].tolist())
            for height, members in by_height.items()
            if len(members) >= _FEWEST
        }
        self._borrowed: dict[str | None, float] = {}
        self._own_tops = {key: geometry[found, 3].tolist() for key, found in by_height.items()}
        tall = (self._tops.get((height, False)) for height in (_CAPITAL, _ASCENDER))
        self._tallest = next(filter(None, tall), math.inf)
        letters = [glyph for glyph, (first, *_) in glyphs.items() if first.text.isalpha()]
        self._letters = letters
        self._highest_letter = float(geometry[letters, 3].max(initial=0))
        # A subset with only one or two letters shows its pitch through its other glyphs.
        spaced = list(glyphs) if 0 < len(letters) < _FEWEST_MONOSPACED else letters
        advances = [w for w in geometry[spaced, 4].round(2).tolist() if not is_full_width(w)]
        self.is_monospaced = len(advances) >= _FEWEST and len(set(advances)) == 1
        bottoms = geometry[list(plain_traits(glyphs, _sitting)), 1].tolist()
        self._baseline = median(bottoms) if len(bottoms) >= _FEWEST else None
        self._digit_widths = {n: round(float(geometry[n, 4]), 3) for n in by_height[_DIGIT, False]}

    @property
    def lacks_heights(self) -> bool:
        return not self._tops

    def borrow_heights(self, host: "FontMetrics", scale: float) -> None:
        """Take heights from the surrounding font, for a subset too small to have its own."""
        tops = {key[0]: median(found) for key, found in host._own_tops.items() if not key[1]}
        if _X in tops and (tall := tops.get(_CAPITAL) or tops.get(_ASCENDER)):
            self._borrowed = {_X: tops[_X] * scale, _CAPITAL: tall * scale}

    def supports(self, glyph: int, candidates: list[Candidate]) -> list[float]:
        left, bottom, right, top, advance = self._geometry[glyph].tolist()
        supports = [self._by_height(each, bottom, top, advance) for each in candidates]
        for index, candidate in enumerate(candidates):
            if _height(candidate) == _DIGIT:
                by_width = self.by_digit_width(glyph)
                supports[index] += max(by_width, 0) if _leads(candidate, candidates) else by_width
            elif candidate.text == "l" and self._is_too_wide_for_an_l(glyph):
                supports[index] -= _WIDE_L
            elif self.is_monospaced and candidate.text in _LETTERS_O:
                supports[index] += _NARROW_O
            elif self.is_monospaced and candidate.text == "–":
                supports[index] -= _TYPED_HYPHEN if right - left < _FULL_DASH * advance else 0
            if candidate.form == "small" and self._is_full_height(top):
                supports[index] -= _NOT_SMALL
                _give_shape(candidate, candidate.text.upper(), candidates, supports)
            elif self._borrowed and candidate.text in _ALIKE_IN_CASE and not candidate.form:
                other = Candidate(candidate.text.swapcase())
                misfit = self._borrowed_misfit(candidate, top) - self._borrowed_misfit(other, top)
                supports[index] -= max(misfit, 0)
                if misfit > _OTHER_CASE:
                    _give_shape(candidate, other.text, candidates, supports, with_twins=False)
        return supports

    def _by_height(self, candidate: Candidate, bottom: float, top: float, advance: float) -> float:
        if candidate.text == "|":
            return -_NOT_A_BAR if abs(bottom - (self._baseline or 0)) < _HEIGHT_TOLERANCE else 0
        if not (height := _height(candidate)):
            return 0
        usual_top = self._tops.get((height, is_full_width(advance)))
        misfit = _misfit(top, usual_top)
        if _sitting(candidate):
            misfit += _misfit(bottom, self._baseline)
        elif candidate.text not in _EITHER_WAY and bottom > (self._baseline or 0) - _DESCENT:
            return -misfit
        in_line = usual_top and self._baseline is not None and misfit < _SNUG
        return _IN_LINE - misfit if in_line else -misfit

    def _borrowed_misfit(self, candidate: Candidate, top: float) -> float:
        return _misfit(top, self._borrowed.get(_height(candidate)), _BORROWED_TOLERANCE)

    def by_digit_width(self, glyph: int) -> float:
        """The support in nats for a digit, from comparing this advance with the other digits'."""
        advance = float(self._geometry[glyph, 4])
        widths = [width for other, width in self._digit_widths.items() if other != glyph]
        if len(widths) < _FEWEST or is_full_width(advance):
            return 0
        shared = [width for width, count in Counter(widths).items() if count >= _FEWEST]
        if any(abs(advance - width) < _WIDTH_TOLERANCE for width in shared):
            return 0 if self.is_monospaced else _DIGIT_WIDTH / 2
        if len(widths) >= _FEWEST_TABULAR and max(widths) - min(widths) < _WIDTH_TOLERANCE:
            return -_TABULAR_WIDTH
        mostly_tabular = sum(width in shared for width in widths) > len(widths) / 2
        too_wide = min(
            _TOO_WIDE * max(advance / (max(widths) or 1) - _WIDEST_DIGIT, 0), _TABULAR_WIDTH
        )
        return -max(_DIGIT_WIDTH if mostly_tabular else 0, too_wide)

    def _is_too_wide_for_an_l(self, glyph: int) -> bool:
        """Is the advance too wide for an l? A serif 1 looks like l, but is wider."""
        advance = float(self._geometry[glyph, 4])
        others = self._geometry[[each for each in self._letters if each != glyph], 4]
        others = others[~is_full_width(others)]
        if advance < _WIDEST_L or is_full_width(advance) or len(others) < _FEWEST:
            return False
        return bool((abs(others - advance) < _WIDTH_TOLERANCE).mean() < _AT_ONE_PITCH)

    def _is_full_height(self, top: float) -> bool:
        """Is a glyph with this top too tall to be a small capital?"""
        none_taller = top > max(_LOWEST_CAPITAL, _TALLEST_SMALL_CAPITAL * self._highest_letter)
        return none_taller or top > _TALLEST_SMALL_CAPITAL * self._tallest


def _leads(digit: Candidate, candidates: list[Candidate]) -> bool:
    others = (each for each in candidates if each.text not in (digit.text, UNREAD))
    return all(digit.likelihood > other.likelihood + _SURE_DIGIT for other in others)


def _give_shape(
    giver: Candidate,
    text: str,
    candidates: list[Candidate],
    supports: list[float],
    with_twins: bool = True,
) -> None:
    """Give `text` the shape score of `giver`, whose case the classifier misjudged by its height."""
    shapes = {each.shape for each in candidates if each.text == text and not each.form}
    for index, candidate in enumerate(candidates):
        if candidate.text == text or (with_twins and candidate.shape in shapes):
            supports[index] += max(giver.shape - candidate.shape, 0)


def _misfit(edge: float, usual: float | None, tolerance: float = _HEIGHT_TOLERANCE) -> float:
    return 0 if usual is None else min(((edge - usual) / tolerance) ** 2 / 2, _OFF_HEIGHT)


def _sitting(candidate: Candidate) -> str | None:
    return "baseline" if _height(candidate) and candidate.text not in _BELOW_THE_BASELINE else None


def _height(candidate: Candidate) -> str | None:
    return None if candidate.form else _HEIGHT_OF.get(candidate.text)
