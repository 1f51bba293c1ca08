"""Write CSV that a spreadsheet opens correctly and safely."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable

_FORMULA_STARTS = ("=", "+", "-", "@")
_SIGNED_NUMBER = re.compile(r"[-+] ?[$€£¥]?[.,]?\d[\d., ]*(?:[eE][-+]?\d+)?%?")
_DASHES = re.compile(r"[-+]|--+")  # these mark an empty cell, and start no formula
# Many spreadsheets split a line at semicolons or tabs. They then miss the quotes around a cell, so
# a new cell begins after each of these characters in it. A sign there is mostly a dash or a minus,
# so it counts only before a function, a reference or a sum.
_INNER_FORMULA = re.compile(
    r"""(?<=[;\t\r\n])(?=[ "]*(?:[=＝@＠]
    |[-+－＋][^;\t\r\n]{0,200}?(?:\w\(|[|!&]|\b[A-Za-z]{1,3}\$?\d|[\d)][-+*/^][\d(])))""",
    re.VERBOSE,
)
_TYPESET_MINUS = re.compile(r"^[−–‐‑‒－]")


def csv_bytes(rows: Iterable[Iterable[str]]) -> bytes:
    """RFC 4180 in UTF-8, with the byte order mark that Excel needs to detect that encoding."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_harmless, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _harmless(cell: str) -> str:
    """A negative number stays a number, and an apostrophe keeps a formula from running."""
    signed = _TYPESET_MINUS.sub("-", cell)
    if _SIGNED_NUMBER.fullmatch(signed):
        return signed
    cell = _INNER_FORMULA.sub("'", cell)
    plain = unicodedata.normalize("NFKC", cell).lstrip()  # Japanese Excel takes ＝ for =
    if plain.startswith(_FORMULA_STARTS) and not _DASHES.fullmatch(plain):
        return f"'{cell}"
    return cell
