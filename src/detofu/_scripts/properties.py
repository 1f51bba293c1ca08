"""What we know of writing systems: a character's script, width and direction."""

import unicodedata
from functools import cache
from typing import overload

from detofu._values import Bools, Floats

# The presentation forms that stand for several letters of one word.
ARABIC_LIGATURES = frozenset(
    map(chr, [*range(0xFC00, 0xFC5B), *range(0xFC64, 0xFCF2), 0xFDF2, *range(0xFEF5, 0xFEFD)])
)

_PITCH_TOLERANCE = 0.03  # ems; fonts round their widths
_FIRST_CJK = "\u2e80"  # the wide characters before it are emoji and jamo
_EMOJI = ("\U0001f000", "\U0001faff")


@cache
def script(char: str) -> str:
    """Its ISO 15924 code, such as Latn or Hani. What all scripts share is Zyyy or Zinh."""
    from fontTools.unicodedata import script as script_of  # slow to load, and seldom needed

    return script_of(char)


def width(text: str) -> int:
    """The columns that it takes in a terminal."""
    from wcwidth import wcwidth

    return sum(max(wcwidth(char), 0) for char in text)


@overload
def is_full_width(advance: float) -> bool: ...
@overload
def is_full_width(advance: Floats) -> Bools: ...
def is_full_width(advance: float | Floats) -> bool | Bools:
    """Is an advance, in ems, that of an ideograph's square?"""
    return (advance > 1 - _PITCH_TOLERANCE) & (advance < 1 + _PITCH_TOLERANCE)


def is_half_width(advance: float) -> bool:
    return abs(advance - 0.5) < _PITCH_TOLERANCE


def is_ideographic(char: str) -> bool:
    """Of Chinese or Japanese, with their punctuation: set in squares, with no word spaces."""
    if char < _FIRST_CJK or _EMOJI[0] <= char <= _EMOJI[1]:
        return False
    square = unicodedata.east_asian_width(char) in ("W", "F", "H")
    return square and "HANGUL" not in unicodedata.name(char, "")


def is_unspaced(char: str) -> bool:
    """Of an alphabet that has no word spaces, such as Thai."""
    return script(char) in ("Thai", "Laoo", "Khmr", "Mymr", "Tibt")


def is_right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(char) in ("R", "AL") for char in text)


def arabic_ligature(letters: str) -> str | None:
    """The presentation form that stands for several letters, if Unicode has one."""
    return _ligatures_by_letters().get(letters) if len(letters) > 1 else None


@cache
def _ligatures_by_letters() -> dict[str, str]:
    return {unicodedata.normalize("NFKC", f): f for f in sorted(ARABIC_LIGATURES, reverse=True)}


def is_combining(text: str) -> bool:
    """Does it begin with a mark that belongs to the letter before it?"""
    return bool(text) and unicodedata.category(text[0]).startswith("M")


@cache
def is_square_letter(text: str) -> bool:
    """Is it an ideograph, a kana or a Hangul syllable?"""
    return text.isalpha() and unicodedata.east_asian_width(text[0]) == "W"


def is_hangul_syllable(text: str) -> bool:
    return "가" <= text <= "힣"


def is_kana(text: str) -> bool:
    return "ぁ" <= text <= "ヿ"
