"""What a font's plain glyphs say of its unclear ones: its scripts, heights and digit width."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from statistics import median

from detofu._decide.candidates import Candidate
from detofu._scripts import is_full_width, script
from detofu._values import Floats

_PLAIN = 3.0  # nats by which a glyph's other readings must trail
_FEWEST = 2
_ABSENT_SCRIPT = 3.5  # nats, at most
_ABSENT_LATIN = 1.0  # East Asian text has the odd Latin letter anywhere
_OFF_HEIGHT, _HEIGHT_TOLERANCE = 5.0, 0.022  # nats at most, and ems
_NOT_SMALL, _TALLEST_SMALL_CAPITAL = 10.0, 0.88  # nats, and a share of the tall letters' height
_NOT_A_HYPHEN, _LONGEST_HYPHEN, _LONGEST_WIDE_HYPHEN = 5.0, 0.7, 0.9  # nats, and ems
_DIGIT_WIDTH, _WIDTH_TOLERANCE = 2.5, 0.004

_HEIGHTS = {
    "x": "acegmnopqrsuvwxyz" + "авгдежзиклмнопрстухцчшщъыьэюя" + "αγεηικμνοπρςστυχω",
    "ascender": "bdhkl",
    "digit": "0123456789",
    "capital": "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    + "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ"
    + "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ",
}
_HEIGHT_OF = {char: height for height, chars in _HEIGHTS.items() for char in chars}
_LATIN, _CYRILLIC, _GREEK, _HANGUL, _HAN = "Latn", "Cyrl", "Grek", "Hang", "Hani"
_SCRIPTS = {name: name for name in (_LATIN, _CYRILLIC, _GREEK, _HANGUL, _HAN)}
_SCRIPTS |= {"Hira": _HAN, "Kana": _HAN}
_BELOW_THE_BASELINE = frozenset("gpqyруцщдγηρςχμJQЦЩД")


class FontMetrics:
    def __init__(self, options: dict[int, list[Candidate]], geometry: Floats) -> None:
        """`options` has each glyph of one font. A settled glyph has only one."""
        self._geometry = geometry
        self._script_of = _plain(options, _script)
        self._scripts = Counter(self._script_of.values())
        if not self._scripts[_CYRILLIC] + self._scripts[_GREEK]:  # then an A speaks for Latin
            self._scripts[_LATIN] = Counter(_plain(options, _twins_as_latin).values())[_LATIN]
        by_height = defaultdict(list)  # full-width letters and digits are a set of their own
        for glyph, height in _plain(options, _height).items():
            by_height[height, is_full_width(float(geometry[glyph, 4]))].append(glyph)
        self._tops: dict[tuple[str | None, bool], float] = {
            height: median(geometry[glyphs, 3].tolist())
            for height, glyphs in by_height.items()
            if len(glyphs) >= _FEWEST
        }
        tall = (self._tops.get((height, False)) for height in ("capital", "ascender"))
        self._tallest = next(filter(None, tall), math.inf)
        bottoms = geometry[list(_plain(options, _sitting)), 1].tolist()
        self._baseline = median(bottoms) if len(bottoms) >= _FEWEST else None
        widths = Counter(geometry[by_height["digit", False], 4].round(3).tolist())
        self._digit_widths = [width for width, count in widths.items() if count >= _FEWEST]

    def supports(self, glyph: int, options: list[Candidate]) -> list[float]:
        left, bottom, right, top, advance = self._geometry[glyph].tolist()
        supports = []
        for option in options:
            height = _height(option)
            support = self._by_script(glyph, _script(option))
            support += _by_height(top, self._tops.get((height, is_full_width(advance))))
            support += _by_height(bottom, self._baseline) if _sitting(option) else 0
            if height == "digit":
                support += self._by_width(advance)
            if option.form == "small" and top > _TALLEST_SMALL_CAPITAL * self._tallest:
                support -= _NOT_SMALL
            if option.text == "-" and right - left > self._longest_hyphen(option):
                support -= _NOT_A_HYPHEN
            supports.append(support)
        return supports

    def _longest_hyphen(self, option: Candidate) -> float:
        may_be_full_width = self._scripts[_HAN] and not option.form
        return _LONGEST_WIDE_HYPHEN if may_be_full_width else _LONGEST_HYPHEN

    def _by_script(self, glyph: int, name: str | None) -> float:
        own = self._script_of.get(glyph)
        if name is None or self._scripts[name] > (name == own):
            return 0
        others = len(self._script_of) - (own is not None)
        quoted = name == _LATIN and self._scripts[_HAN] + self._scripts[_HANGUL]
        return -min(math.log1p(others), _ABSENT_LATIN if quoted else _ABSENT_SCRIPT)

    def _by_width(self, advance: float) -> float:
        if not self._digit_widths or is_full_width(advance):
            return 0
        same = any(abs(advance - width) < _WIDTH_TOLERANCE for width in self._digit_widths)
        return _DIGIT_WIDTH / 2 if same else -_DIGIT_WIDTH


def _by_height(edge: float, usual: float | None) -> float:
    return 0 if usual is None else -min(((edge - usual) / _HEIGHT_TOLERANCE) ** 2 / 2, _OFF_HEIGHT)


def _plain(
    options: dict[int, list[Candidate]], trait: Callable[[Candidate], str | None]
) -> dict[int, str]:
    """The trait of each glyph whose likely shapes all have the same one."""
    found = {}
    for glyph, readings in options.items():
        least = max(option.likelihood for option in readings) - _PLAIN
        first, *others = {trait(option) for option in readings if option.likelihood > least}
        if first and not others:
            found[glyph] = first
    return found


def _script(option: Candidate) -> str | None:
    return _script_of_text(option.text)


def _twins_as_latin(option: Candidate) -> str | None:
    own = _script(option)
    return _LATIN if own in (_CYRILLIC, _GREEK) else own


@cache
def _script_of_text(text: str) -> str | None:
    if text in ("、", "。", "ー"):
        return _HAN
    return _SCRIPTS.get(script(text[0])) if text[:1].isalpha() else None


def _sitting(option: Candidate) -> str | None:
    return "baseline" if _height(option) and option.text not in _BELOW_THE_BASELINE else None


def _height(option: Candidate) -> str | None:
    return None if option.form else _HEIGHT_OF.get(option.text)
