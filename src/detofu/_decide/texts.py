"""Tests and normal spellings for the text of a glyph."""

import unicodedata

from detofu.values import UNREAD

WHITE_CONTROLS = frozenset("\t\n\r")

# Maps made from a font's cmap often name the radical that shares an ideograph's glyph.
_RADICALS = str.maketrans(
    "⺟⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻲⻳",
    "母民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙亀龟",
) | {point: ord(unicodedata.normalize("NFKC", chr(point))) for point in range(0x2F00, 0x2FD6)}
REGIONAL_FORMS = {
    "⼾": ("戶", "戸", "户"),
    "⿊": ("黑", "黒"),
    "⾭": ("靑", "青"),
    "⿈": ("黃", "黄"),
}


def is_radical_for(given: str, text: str) -> bool:
    return without_radicals(given) == text or text in REGIONAL_FORMS.get(given, ())


def without_radicals(text: str) -> str:
    return text if text.isascii() else text.translate(_RADICALS)


def spelt_out(text: str) -> str:
    """Replace ligatures, radicals and presentation forms by the characters that they stand for."""
    presentation_form = "\ufb00" <= text <= "\ufefc"
    return unicodedata.normalize("NFKC", text) if presentation_form else without_radicals(text)


def is_meaningful(text: str) -> bool:
    """Private-use, control and unassigned characters tell a reader nothing."""
    if text.isprintable():
        return bool(text) and UNREAD not in text
    return not any(
        char == UNREAD
        or (unicodedata.category(char) in ("Cc", "Co", "Cs") and char not in WHITE_CONTROLS)
        or ord(char) & 0xFFFE == 0xFFFE
        for char in text
    )


def is_inkless(text: str) -> bool:
    return all(char.isspace() or unicodedata.category(char) == "Cf" for char in text)


def is_shapely(text: str) -> bool:
    """Is this a character with a shape of its own? Any speckled drawing matches a shade block."""
    return bool(text) and text not in "░▒▓"
