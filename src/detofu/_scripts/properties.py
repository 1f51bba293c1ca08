"""A character's script, width and direction, from Unicode and from `scripts.toml`.

Most files need neither the registry nor the tables of fontTools and wcwidth. Those are imported
where they are used, to save their start-up time.
"""

import unicodedata
from functools import cache
from typing import overload

from detofu._values import Bools, Floats

# The presentation forms that stand for several letters of one word.
ARABIC_LIGATURES = frozenset(
    map(chr, [*range(0xFC00, 0xFC5B), *range(0xFC64, 0xFCF2), 0xFDF2, *range(0xFEF5, 0xFEFD)])
)

# The blocks of Latin, Greek, Cyrillic, symbols and CJK. Their characters need no registry.
_COMMON_BLOCKS = (
    ("", "\u052f"),
    ("\u1d00", "\u2bff"),
    ("\u2e00", "\u9fff"),
    ("\uac00", "\ufb06"),
    ("\ufe00", "\ufe6f"),
    ("\ufeff", "\uffff"),
    ("\U0001d400", "\U0010ffff"),
)
_PITCH_TOLERANCE = 0.03  # ems; fonts round their widths
_FIRST_CJK = "\u2e80"  # the wide characters before it are emoji and jamo
_EMOJI = ("\U0001f000", "\U0001faff")


@cache
def script(char: str) -> str:
    """The ISO 15924 code of its script, such as Latn. Shared characters are Zyyy or Zinh."""
    from fontTools.unicodedata import script as script_of

    return script_of(char)


def width(text: str) -> int:
    """The number of columns that the text takes in a terminal."""
    return len(text) if text.isascii() and text.isprintable() else sum(map(_char_width, text))


@cache
def _char_width(char: str) -> int:
    from wcwidth import wcwidth

    return max(wcwidth(char), 0)


@overload
def is_full_width(advance: float) -> bool: ...
@overload
def is_full_width(advance: Floats) -> Bools: ...
def is_full_width(advance: float | Floats) -> bool | Bools:
    """Is an advance, in ems, as wide as an ideograph?"""
    return (advance > 1 - _PITCH_TOLERANCE) & (advance < 1 + _PITCH_TOLERANCE)


def is_half_width(advance: float) -> bool:
    return abs(advance - 0.5) < _PITCH_TOLERANCE


def is_ideographic(char: str) -> bool:
    """Is it Chinese or Japanese, punctuation included? Such text has no word spaces."""
    if char < _FIRST_CJK or _EMOJI[0] <= char <= _EMOJI[1]:
        return False
    square = unicodedata.east_asian_width(char) in ("W", "F", "H")
    return square and "HANGUL" not in unicodedata.name(char, "")


@cache
def is_unspaced(char: str) -> bool:
    """Is it of an alphabet that has no word spaces, such as Thai?"""
    if _is_in_common_block(char):
        return False
    from detofu._scripts.registry import script_codes

    return script(char) in script_codes("unspaced")


@cache
def is_read_by_words(char: str) -> bool:
    """Does it belong to a script that has an entry in the registry, Latin apart?"""
    if _is_in_common_block(char):
        return False
    from fontTools.unicodedata import script_extension

    from detofu._scripts.registry import LATIN, scripts

    users = script_extension(char) - {LATIN}
    return any(code in users or char in entry.own for code, entry in scripts().items())


def _is_in_common_block(char: str) -> bool:
    return any(first <= char <= last for first, last in _COMMON_BLOCKS)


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
