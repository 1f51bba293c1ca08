"""What a font's plain glyphs say of its unclear ones: its scripts, heights and digit width."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from statistics import median

from detofu._decide.candidates import Candidate
from detofu._decide.language.ngrams import kind
from detofu._values import Floats
from detofu.values import UNREAD

_PLAIN = 3.0  # nats by which a glyph's other readings must trail
_FEWEST = 2
_FULL_WIDTH = 0.97  # such letters and digits are a set of their own, and all are as wide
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
_SCRIPTS = {script: script for script in ("LATIN", "CYRILLIC", "GREEK", "HANGUL", "CJK")}
_SCRIPTS |= {"HIRAGANA": "CJK", "KATAKANA": "CJK"}
_BELOW_THE_BASELINE = frozenset("gpqyруцщдγηρςχμJQЦЩД")


class FontMetrics:
    def __init__(self, options: dict[int, list[Candidate]], geometry: Floats) -> None:
        """`options` has each glyph of one font. A settled glyph has only one."""
        self._geometry = geometry
        self._script_of = _plain(options, _script)
        self._scripts = Counter(self._script_of.values())
        if not self._scripts["CYRILLIC"] + self._scripts["GREEK"]:  # then an A speaks for Latin
            self._scripts["LATIN"] = Counter(_plain(options, _twins_as_latin).values())["LATIN"]
        by_height = defaultdict(list)
        for glyph, height in _plain(options, _height).items():
            by_height[height, geometry[glyph, 4] > _FULL_WIDTH].append(glyph)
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
            support += _by_height(top, self._tops.get((height, advance > _FULL_WIDTH)))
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
        may_be_full_width = self._scripts["CJK"] and not option.form
        return _LONGEST_WIDE_HYPHEN if may_be_full_width else _LONGEST_HYPHEN

    def _by_script(self, glyph: int, script: str | None) -> float:
        own = self._script_of.get(glyph)
        if script is None or self._scripts[script] > (script == own):
            return 0
        others = len(self._script_of) - (own is not None)
        quoted = script == "LATIN" and self._scripts["CJK"] + self._scripts["HANGUL"]
        return -min(math.log1p(others), _ABSENT_LATIN if quoted else _ABSENT_SCRIPT)

    def _by_width(self, advance: float) -> float:
        if not self._digit_widths or advance > _FULL_WIDTH:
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
        least = max(option.shape for option in readings) - _PLAIN
        first, *others = {trait(option) for option in readings if option.shape > least}
        if first and not others:
            found[glyph] = first
    return found


def _script(option: Candidate) -> str | None:
    return _script_of_text(option.text)


def _twins_as_latin(option: Candidate) -> str | None:
    script = _script(option)
    return "LATIN" if script in ("CYRILLIC", "GREEK") else script


@cache
def _script_of_text(text: str) -> str | None:
    if text in ("、", "。"):
        return "CJK"
    return None if text in ("", UNREAD) else _SCRIPTS.get(kind(text[0]).split()[0])


def _sitting(option: Candidate) -> str | None:
    return "baseline" if _height(option) and option.text not in _BELOW_THE_BASELINE else None


def _height(option: Candidate) -> str | None:
    return None if option.form else _HEIGHT_OF.get(option.text)
