"""What a piece of text looks like."""

import re

_AMOUNT = r"[-+−–‐－±△▲<>≤≥~]? ?[$€£¥￥₩]? ?[-−]?[.,]?\d[\d.,，．' ]*+"
_UNIT = r"(?:[%％‰€$*†‡]*|[千万億]?[円人件元원명]|(?<= )[a-zµ°]{1,3})"
_MARGIN = rf"(?: ?[±~〜–] ?{_AMOUNT}%?| ?[(（]{_AMOUNT}%?[)）])?"
_NUMBER = re.compile(rf"[*†]*[(（]?{_AMOUNT}{_MARGIN}{_UNIT}[)）]?[*†‡]*")
_GROUPED = re.compile(r"[-−]?\d+(?:[.,]\d+)+%?")
_NO_VALUE = re.compile(r"[-–—―−－‐.…*†‡#]{1,5}|\(?(?:[nN][./]?[aA]\.?|X)\)?")
_BULLET = r"[•●○◦▪■□◆◇►▶➢➤✓❖・·∙*※\-–—\ue000-\uf8ff\ufffd]"
_COUNT = r"(?:\d{1,2}|[^\W\d_]|[ivx]{2,4})"
_MARKER = re.compile(rf"{_BULLET}|[(（\[]?{_COUNT}[)）\]]|{_COUNT}[.．、]|[①-⒛㉠-㉻]|※\d+")
_ITEM = re.compile(rf"(?:{_MARKER.pattern})(?: +[^\d\s]|(?<![.．\-–—*\ufffd])[^\W\d])")
_CURRENCY = re.compile(r"[$€£¥￥₩△▲]")
_NUMBERED = r" ?[A-Z]{0,3}[-–. ]?[\dⅠ-Ⅻ]"
_TABLE = re.compile(
    rf"(?:(?i:tab(?:le|elle|leau|la|ella|ela|\.)|cuadro|таблица)|[【<〈\[]?[表표]){_NUMBERED}|第.{{1,3}}表"
)
_FIGURE = re.compile(
    rf"(?:(?i:exhibit|fig(?:ure|\.)|chart)|[【<〈\[]?[図图圖]表?){_NUMBERED}|第.{{1,3}}図"
)
_NOTE = re.compile(
    r"(?i:sources?|notes?|quelle|fuente) ?[:：]|[(（]?(?:注|出典|出所|資料|资料来源|자료)"
)
_ROMAN = re.compile(r"[ivxIVXⅠ-Ⅻⅰ-ⅻ ]+")
_PLAIN_AMOUNT = re.compile(r"[$€£¥]?(-?\d+(?:\.\d+)?)%?")
_IDEOGRAPH = re.compile(r"[\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff]")


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def are_two_numbers(one: str, other: str) -> bool:
    """And not the groups of one, nor a number and a remark on it."""
    return bool(_GROUPED.fullmatch(one) and _GROUPED.fullmatch(other))


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def is_value(text: str) -> bool:
    """A number, or a sign that stands for a missing one."""
    return is_number(text) or bool(_NO_VALUE.fullmatch(text))


def is_marker(text: str) -> bool:
    """Of an item in a list."""
    return bool(_MARKER.fullmatch(text))


def is_item(text: str) -> bool:
    """Of a list: a marker, and then words."""
    return bool(_ITEM.match(text))


def is_currency(text: str) -> bool:
    """Or the triangle that is a minus in Japanese accounts. Either may stand far from its sum."""
    return bool(_CURRENCY.fullmatch(text))


def is_caption_or_note(text: str) -> bool:
    return bool(_TABLE.match(text) or _FIGURE.match(text) or _NOTE.match(text))


def is_table_caption(text: str) -> bool:
    return bool(_TABLE.match(text))


def is_page_number(text: str) -> bool:
    return text.isdecimal() and len(text) < 5


def is_heading(text: str) -> bool:
    """Of a column of whole numbers, which may begin with Roman ones."""
    return any(map(str.isalpha, text)) and not _ROMAN.fullmatch(text)


def is_figure(text: str) -> bool:
    """A number, with no more than a short unit or a remark."""
    return is_value(text) or 2 * sum(map(str.isdigit, text)) >= len(text.replace(" ", ""))


def amount(text: str) -> float | None:
    digits = _PLAIN_AMOUNT.fullmatch(text.replace(",", ""))
    return float(digits[1]) if digits else None


def is_ideograph(text: str) -> bool:
    """One character of a script whose short labels are spread to fill their cells."""
    return bool(_IDEOGRAPH.fullmatch(text))
