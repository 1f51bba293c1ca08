"""Read the numbers in a table's cells, by the conventions that the table itself shows.

`1,234` is a thousand or a little over one. Its column decides which, then its table, and then the
rest of its document. If none of them does, the cell has no value.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from detofu._scripts.properties import is_ideographic, is_kana
from detofu._text.styles import Style, StyledText
from detofu.tables import Cell

_MOST_DIGITS = 15  # a float holds no more, and a longer number is a code
_CLEAR_MAJORITY = 0.8
_ENGLISH = re.compile(r"\b(?:the|and|of|with|from|that)\b")
_FEWEST_ENGLISH, _ENGLISH_SHARE = 5, 0.002  # of these words: in all, and to a character

# Arabic's own separators have one meaning each, so they get marks that no other number has.
_PLAIN_FORMS = str.maketrans(
    dict.fromkeys("−–‐‑‒", "-")
    | dict.fromkeys("’ʼ٬", "'")
    | dict.fromkeys("\u200b\u200e\u200f\u061c", "")
    | {"٪": "%", "·": "٫"}
)
_CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[¢-¥₠-₿฿៛﷼円元원]|USD|EUR|GBP|JPY|CHF|CNY|RMB|INR|CAD|AUD|SEK|NOK|DKK|PLN"
    r"|Rs\.?|Rp|kr\.?|zł|Kč|Ft|руб\.?)"
)
_AMOUNT = re.compile(
    rf"""(?:(?:※\d*|\*\d|[*†‡]+)[, ]+)*[*†‡]*  # note marks
    (?P<before>(?:(?:[-+(△▲]|{_CURRENCY})\ ?){{0,3}})
    (?P<digits>[.,]?\d(?:[\d.,٫' ]*\d)?)(?P<exponent>[eE][-+]\d{{1,2}})?
    (?P<after>(?:\ ?(?:[)%‰]|{_CURRENCY})|-){{0,3}})
    (?:\ ?[*†‡]+|\ ?※\d*)?""",
    re.VERBOSE,
)
_DIGITS = {  # by decimal mark. Groups have three digits, or in India two before the last three.
    mark: re.compile(
        rf"""(?P<whole>0|[1-9]\d*|(?=[{mark}])
        |[1-9]\d{{0,2}}(?P<group>[{other}' ])\d{{3}}(?:(?P=group)\d{{3}})*
        {indian})(?:[{mark}٫](?P<fraction>\d+))?""",
        re.VERBOSE,
    )
    for mark, other, indian in ((".", ",", r"|[1-9]\d?(?:,\d\d)+,\d{3}"), (",", ".", ""))
}
_POWER_OF_TEN = re.compile(r"10[⁻⁺]?[⁰¹²³⁴-⁹]+")
_LEADING_ZERO = re.compile(r"0\d+|0\d\.\d\d|(?:19|20)\d\d\.0\d")  # a code, a day or a month
_DATE_OR_CODE = re.compile(r"\d+|[0-3]\d\.[01]\d|(?:19|20)\d\d\.[01]\d")
_NOTE_NUMBER = re.compile(r"\(\d\d?\)")
_SPACED_GROUPS = re.compile(r"\d[ ']\d{3}")
# In prose, 2.1 may be a section and 31.12 a day, so only these forms show a decimal mark.
_MARK_IN_PROSE = {
    mark: re.compile(
        rf"(?<![\d.,])\d{{1,3}}(?:(?:[{other}]\d{{3}})+[{mark}]\d|[{mark}]\d\d? ?%"
        rf"|(?:[{other}]\d{{3}}){{2,}}(?![.,]?\d))"
    )
    for mark, other in (".,", ",.")
}


class Figure(NamedTuple):
    """A cell's number, with what a workbook needs to show it as the page does."""

    value: float
    places: int
    is_grouped: bool
    unit: str  # "%", "‰" or nothing


class _Amount(NamedTuple):
    """A cell's text, cut into its digits and the signs around them."""

    digits: str
    exponent: str
    signs: str

    @classmethod
    def of(cls, text: str) -> "_Amount | None":
        if not (found := _AMOUNT.fullmatch(text)):
            return None
        signs = found["before"] + found["after"]
        if signs.count("(") != signs.count(")") or sum(map(signs.count, "-+(△▲")) > 1:
            return None
        return cls(found["digits"], found["exponent"] or "", signs)

    @property
    def marks(self) -> str:
        """The decimal marks with which its digits make a number."""
        return "".join(mark for mark, form in _DIGITS.items() if form.fullmatch(self.digits))

    def read(self, mark: str) -> Figure | None:
        found = _DIGITS[mark].fullmatch(self.digits)
        if not found:
            return None
        whole, fraction = re.sub(r"\D", "", found["whole"]), found["fraction"] or ""
        if len(whole + fraction) > _MOST_DIGITS:
            return None
        value = float(f"{whole}.{fraction}{self.exponent}")
        value = value if fraction or self.exponent else int(value)
        if value and any(sign in self.signs for sign in "-(△▲"):
            value = -value
        unit = "".join(sign for sign in "%‰" if sign in self.signs)
        places = max(len(fraction) - int(self.exponent[1:] or 0), 0)
        return Figure(value, places, whole != found["whole"], unit)


def read_figures(
    cells: Mapping[Cell, Sequence[StyledText]], document_mark: Callable[[], str | None]
) -> dict[Cell, Figure]:
    """The figures in the cells of a table's body, each of which is given with its lines."""
    amounts = {cell: amount for cell, lines in cells.items() if (amount := _amount(cell, lines))}
    for cell in list(_not_amounts(list(cells), amounts)):
        amounts.pop(cell, None)
    columns = _by_column(amounts)
    # The first column often counts its rows as 1.1 and 1.2, whatever the decimal mark is.
    table_mark = _shown_mark(amount for cell, amount in amounts.items() if cell.column)
    figures = {}
    for column in columns:
        mark, is_mixed = _shown_mark(column.values()), _mixes_separators(column.values())
        for cell, amount in column.items():
            readings = set(filter(None, map(amount.read, mark or ".,")))
            if len(readings) > 1:
                assumed = table_mark or document_mark() or _implied_mark(columns)
                readings = set(filter(None, map(amount.read, assumed or "")))
            figure = readings.pop() if readings else None
            if figure and not (is_mixed and figure.places):
                figures[cell] = figure
    return figures


def decimal_mark(text: str) -> str | None:
    """The decimal mark of a whole document, if its numbers or its language show one.

    English, Chinese, Japanese and Korean have the point. Other languages vary with the country.
    """
    counts = Counter({mark: len(form.findall(text)) for mark, form in _MARK_IN_PROSE.items()})
    if counts.total():
        return _majority(counts)
    if len(_ENGLISH.findall(text)) >= max(_FEWEST_ENGLISH, _ENGLISH_SHARE * len(text)):
        return "."
    letters = [char for char in text if char.isalpha()]
    east_asian = sum(is_ideographic(char) or "가" <= char <= "힣" for char in letters)
    return "." if 2 * east_asian > len(letters) else None


def _amount(cell: Cell, lines: Sequence[StyledText]) -> _Amount | None:
    if not any(map(str.isdecimal, cell.text)) or _POWER_OF_TEN.fullmatch(cell.text):
        return None
    texts = list(filter(None, map(_without_note_marks, lines)))
    whole = _Amount.of("".join(texts))
    if len(texts) < 2 or not whole:
        return whole
    # A narrow cell may wrap one long number, but two numbers on two lines are not one.
    start = _Amount.of(texts[0])
    if not start:
        return whole if not any(map(str.isdecimal, texts[0])) or whole.marks else None
    is_cut_short = not start.marks or re.search(r",\d{3}\.\d$", start.digits)
    is_one = start.digits == whole.digits or (is_cut_short and len(whole.marks) == 1)
    return whole if is_one or texts[1][0] in ".," else None


def _without_note_marks(line: StyledText) -> str:
    """The line in ASCII where it can be, less what is raised or struck out."""
    if line.text.isascii() and not any(line.styles):
        return " ".join(line.text.split())
    kept = (run.text for run in line.runs() if not run.style & (Style.SUPERSCRIPT | Style.STRUCK))
    text = "".join(char for char in "".join(kept) if not _is_raised(char))
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN_FORMS)
    return " ".join("".join(str(int(c)) if c.isdecimal() else c for c in text).split())


def _is_raised(char: str) -> bool:
    return unicodedata.decomposition(char).startswith(("<super>", "<sub>"))


def _not_amounts(cells: Sequence[Cell], amounts: dict[Cell, _Amount]) -> Iterable[Cell]:
    """The cells that look like amounts, but whose neighbours show them to be something else."""
    for column in _by_column(amounts):
        digits = [amount.digits for amount in column.values()]
        is_padded = any(map(_LEADING_ZERO.fullmatch, digits))
        if is_padded and all(map(_DATE_OR_CODE.fullmatch, digits)) and _same_length(digits):
            yield from column  # 120 is a code if it stands under 007
        if all(_NOTE_NUMBER.fullmatch(cell.text) for cell in column) and _counts_up(digits):
            yield from column
    text = "".join(cell.text for cell in cells)
    if "▼" in text or "▽" in text:  # Triangles then point up and down, and none is a minus.
        yield from (cell for cell, amount in amounts.items() if set(amount.signs) & set("△▲"))
    bracketed = [cell for cell, amount in amounts.items() if "(" in amount.signs]
    if bracketed and _are_asides(bracketed, cells, amounts):
        yield from bracketed


def _are_asides(bracketed: list[Cell], cells: Sequence[Cell], amounts: dict[Cell, _Amount]) -> bool:
    """Do a table's brackets hold errors, shares or parts of other figures, and not negatives?"""
    signs = {sign for amount in amounts.values() for sign in amount.signs}
    if signs & set("△▲") and any(is_kana(char) for cell in cells for char in cell.text):
        return True
    others = set(cells).difference(bracketed)
    own_rows = {cell.row for cell in bracketed} - {cell.row for cell in others}
    own_columns = {cell.column for cell in bracketed} - {c.column for c in others if c in amounts}
    in_own_rows = sum(cell.row in own_rows for cell in bracketed)
    if len(own_rows) > 1 and in_own_rows >= _CLEAR_MAJORITY * len(bracketed):
        return True
    return len(bracketed) > 2 and all(cell.column in own_columns for cell in bracketed)


def _same_length(texts: list[str]) -> bool:
    return Counter(map(len, texts)).most_common(1)[0][1] >= _CLEAR_MAJORITY * len(texts)


def _counts_up(numbers: list[str]) -> bool:
    return len(numbers) > 1 and numbers == sorted(numbers, key=int)


def _by_column(amounts: dict[Cell, _Amount]) -> list[dict[Cell, _Amount]]:
    columns: dict[int, dict[Cell, _Amount]] = defaultdict(dict)
    for cell, amount in amounts.items():
        columns[cell.column][cell] = amount
    return list(columns.values())


def _shown_mark(amounts: Iterable[_Amount]) -> str | None:
    """The decimal mark of the numbers that can be read in one way only."""
    return _majority(Counter(marks for each in amounts if len(marks := each.marks) == 1))


def _mixes_separators(amounts: Collection[_Amount]) -> bool:
    """Has a column both 7.704 and 16,947, and no number that is certainly a fraction?

    Its author may have typed thousands in both ways, so neither is read as a fraction.
    """
    ambiguous = "".join(each.digits for each in amounts if len(each.marks) > 1)
    certain = (each.read(each.marks) for each in amounts if len(each.marks) == 1)
    has_fraction = any(figure and figure.places for figure in certain)
    return "." in ambiguous and "," in ambiguous and not has_fraction


def _implied_mark(columns: list[dict[Cell, _Amount]]) -> str | None:
    """The decimal mark that the other numbers beside `1,234` imply.

    Under 1 234 it is a fraction. Under 86 and 140 it is a thousand, as a column keeps its places.
    """
    votes: Counter[str] = Counter()
    for column in columns:
        digits = [amount.digits for amount in column.values()]
        for separator, other in (".,", ",."):
            if any(separator in each for each in digits):
                votes[other] += sum(each.isdecimal() and 1 < len(each) < 4 for each in digits)
                votes[separator] += sum(bool(_SPACED_GROUPS.search(each)) for each in digits)
    return _majority(votes)


def _majority(votes: Counter[str]) -> str | None:
    winners = (mark for mark, n in votes.items() if n and n >= _CLEAR_MAJORITY * votes.total())
    return next(winners, None)
