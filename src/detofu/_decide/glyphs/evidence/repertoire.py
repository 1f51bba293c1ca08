"""Evidence from a font's other glyphs: their scripts, digits, capitals, operators and brackets."""

import string
import unicodedata
from collections import Counter
from functools import cache

from detofu._decide.glyphs.candidates import Candidate, plain_traits
from detofu._scripts.properties import script

_LATIN, _CYRILLIC, _GREEK, _HANGUL, _HAN = "Latn", "Cyrl", "Grek", "Hang", "Hani"
_SCRIPTS = {name: name for name in (_LATIN, _CYRILLIC, _GREEK, _HANGUL, _HAN)}
_SCRIPTS |= {"Hira": _HAN, "Kana": _HAN}
_PER_LETTER = 0.8  # nats against an absent script, for each of the font's plain letters
_ABSENT_SCRIPT = 5.0  # the most nats against a script that the font lacks
_ABSENT_LATIN = 2.0  # the same for Latin, since any text has a few Latin letters
_ABSENT_LATIN_IN_CJK = 1.0
# A document with few Greek or Cyrillic letters has them in formulas and names, which avoid the
# letters that look Latin. The three values are nats against those, and two counts of letters.
_STRAY_ALPHABET, _FEWEST_OF_AN_ALPHABET, _FEWEST_LETTERS = 3.0, 8, 20
_NO_COLUMNS = 6.0  # nats against a vertical form in a document with no East Asian text
_AMONG_DIGITS, _FEWEST_DIGITS, _MOSTLY = 4.0, 3, 0.7  # nats, glyphs, and a share of the font
_AMONG_CAPITALS, _FEWEST_CAPITALS = 2.0, 4
# I is left out because some typefaces draw 1 like it
_CAPITALS_OF_CODES = frozenset(string.ascii_uppercase) - {"I"}

_LONG_S, _NO_LONG_S = "ſ", 7.0  # nats against ſ, which the language model scores as s

# Mathematical operators. Some look like letters, digits or full stops.
_OPERATORS = frozenset("∀∃∈∉∩∪∧∨⊂⊃⊆⊇⊕⊗≤≥≠≈≡∼±∓×÷→⇒⇔∞∇∂−∅·∗′")
_AMONG_OPERATORS, _FEWEST_OPERATORS, _OPERATORS_SHARE = 4.0, 2, 0.25

_OPENING, _CLOSING = "([{〔【〈《「『", ")]}〕】〉》」』"
_PARTNERS = dict(zip(_OPENING + _CLOSING, _CLOSING + _OPENING, strict=True))
_PARTNERED = 2.5  # nats


class Repertoire:
    """What the clear glyphs of one font have in common."""

    def __init__(self, glyphs: dict[int, list[Candidate]]) -> None:
        self._script_of = plain_traits(glyphs, _script)
        self.scripts = Counter(self._script_of.values())
        # so a letter shared by the three alphabets counts as Latin
        if not self.scripts[_CYRILLIC] + self.scripts[_GREEK]:
            self.scripts[_LATIN] = Counter(plain_traits(glyphs, _twins_as_latin).values())[_LATIN]
        firsts = {glyph: candidates[0].text for glyph, candidates in glyphs.items()}
        self._brackets = {text for text in firsts.values() if text in _PARTNERS}
        inked = [text for text in firsts.values() if text.strip()]
        digits = {text for text in inked if text.isdecimal()}
        only_digits = len(digits) >= max(_FEWEST_DIGITS, _MOSTLY * len(inked))
        self._awaited_digits = set(string.digits) - digits if only_digits else set()
        self._operators = {glyph for glyph, text in firsts.items() if text in _OPERATORS}
        self._fewest_operators = max(_FEWEST_OPERATORS, _OPERATORS_SHARE * len(inked))
        self._has_long_s = _LONG_S in plain_traits(glyphs, _initial).values()
        cases = Counter(plain_traits(glyphs, _case).values())
        self._only_capitals = cases["Lu"] >= _FEWEST_CAPITALS and not cases["Ll"]

    @property
    def has_ideographs(self) -> bool:
        return self.scripts[_HAN] > 0

    def supports(self, glyph: int, candidates: list[Candidate], strays: set[str]) -> list[float]:
        """`strays` are the scripts that the document is not written in."""
        latin = {each.likelihood for each in candidates if _script(each) == _LATIN}
        # In a font of digits, a circle or a kana is probably a digit, but a capital may be in a
        # code.
        awaited = () if candidates[0].text in _CAPITALS_OF_CODES else self._awaited_digits
        among_operators = len(self._operators - {glyph}) >= self._fewest_operators
        supports = []
        for candidate in candidates:
            name = _script(candidate)
            support = self._by_script(glyph, name) if name else 0
            if candidate.form == "turned" and _HAN in strays:
                support -= _NO_COLUMNS
            if name in strays and candidate.likelihood in latin:
                support -= _STRAY_ALPHABET
            if candidate.text in awaited:
                support += _AMONG_DIGITS
            if among_operators and candidate.text in _OPERATORS:
                support += _AMONG_OPERATORS
            if _LONG_S in candidate.text and not self._has_long_s:
                support -= _NO_LONG_S
            if self._only_capitals and _case(candidate) == "Ll":
                support -= _AMONG_CAPITALS
            if _PARTNERS.get(candidate.text) in self._brackets:
                support += _PARTNERED
            supports.append(support)
        return supports

    def _by_script(self, glyph: int, name: str) -> float:
        own = self._script_of.get(glyph)
        if self.scripts[name] > (name == own):
            return 0
        others = len(self._script_of) - (own is not None)
        most = _ABSENT_SCRIPT
        if name == _LATIN:
            east_asian = self.scripts[_HAN] + self.scripts[_HANGUL]
            most = _ABSENT_LATIN_IN_CJK if east_asian else _ABSENT_LATIN
        return -min(_PER_LETTER * others, most)


def stray_scripts(fonts: list[Repertoire]) -> set[str]:
    letters = sum((font.scripts for font in fonts), Counter[str]())
    if letters.total() < _FEWEST_LETTERS:
        return set()
    strays = {name for name in (_CYRILLIC, _GREEK) if letters[name] < _FEWEST_OF_AN_ALPHABET}
    return strays if letters[_HAN] + letters[_HANGUL] else strays | {_HAN}


def _script(candidate: Candidate) -> str | None:
    return _script_of_text(candidate.text)


def _case(candidate: Candidate) -> str | None:
    return unicodedata.category(candidate.text[0]) if candidate.text.isalpha() else None


def _initial(candidate: Candidate) -> str:
    return candidate.text[:1]


def _twins_as_latin(candidate: Candidate) -> str | None:
    own = _script(candidate)
    return _LATIN if own in (_CYRILLIC, _GREEK) else own


@cache
def _script_of_text(text: str) -> str | None:
    if text in ("、", "。", "ー"):
        return _HAN
    return _SCRIPTS.get(script(text[0])) if text[:1].isalpha() else None
