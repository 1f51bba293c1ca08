"""Write tables as an Excel workbook, with a sheet for each. Text is never written as a formula."""

import io
import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from itertools import product
from typing import Any

import xlsxwriter

from detofu._scripts.properties import width
from detofu._structure.whole_tables import Figure, WholeTable
from detofu.tables import UNSURE_CUT, Table
from detofu.values import DOUBTFUL

_CREATED = datetime(2000, 1, 1)  # a fixed date, so that the same PDF gives the same bytes
_DIGITS = re.compile(r"\W*\d[\W\d]*")  # with any signs, but no letters
_MARKED = "#FFEB9C"
_NARROWEST, _WIDEST = 8, 50  # characters
_LONGEST_TEXT = 32_767  # characters; Excel's limit for a cell


def workbook(tables: Sequence[WholeTable]) -> bytes:
    """The bytes of an .xlsx file. Each table begins at A1, and its notes stand under it."""
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        book.set_properties({"created": _CREATED})
        style = cache(lambda **properties: book.add_format(properties))
        for whole in tables:
            sheet = book.add_worksheet(f"page {whole.table.pages[0]} table {whole.table.number}")
            _write_cells(sheet, whole, style)
            for row, note in enumerate(_notes(whole.table), len(whole.table.rows) + 1):
                sheet.write_string(row, 0, note, style(italic=True))
    return data.getvalue()


def _write_cells(sheet: Any, whole: WholeTable, style: Any) -> None:
    table, doubts, widths = whole.table, _doubts(whole), dict[int, int]()
    taken = {(cell.row, cell.column) for cell in table.cells}
    for cell, figure in zip(table.cells, whole.figures, strict=True):
        place = cell.row, cell.column
        looks: dict[str, Any] = {"valign": "top", "bold": cell.row < table.heading_rows}
        looks |= {"num_format": _number_format(figure)} if figure else {"text_wrap": True}
        if place in doubts:
            looks["bg_color"] = _MARKED
            sheet.write_comment(*place, doubts[place])
        last = cell.row + cell.row_span - 1, cell.column + cell.column_span - 1
        covered = set(product(range(cell.row, last[0] + 1), range(cell.column, last[1] + 1)))
        if last != place and covered & taken == {place}:  # Excel refuses ranges that overlap.
            sheet.merge_range(*place, *last, "", style(**looks))
            taken |= covered
        if figure:
            sheet.write_number(*place, figure.value, style(**looks))
        else:
            sheet.write_string(*place, cell.text[:_LONGEST_TEXT], style(**looks))
        if cell.column_span == 1:
            longest = max(map(width, cell.text.split("\n")))
            widths[cell.column] = max(widths.get(cell.column, _NARROWEST), longest + 2)
    for column, characters in widths.items():
        sheet.set_column(column, column, min(characters, _WIDEST))
    if table.heading_rows:
        sheet.freeze_panes(table.heading_rows, 0)
    if whole.right_to_left:
        sheet.right_to_left()


def _number_format(figure: Figure) -> str:
    """A percentage is not divided by 100, since a column may show its sign in one row only."""
    fraction = "." + "0" * figure.places if figure.places else ""
    return ("#,##0" if figure.is_grouped else "0") + fraction + (figure.unit and f'"{figure.unit}"')


def _doubts(whole: WholeTable) -> dict[tuple[int, int], str]:
    """A comment for each cell that a reader should check, by row and column."""
    table = whole.table
    body = [cell for cell in table.cells if cell.row >= table.heading_rows]
    left_as_text = [cell for cell in body if cell.value is None and _DIGITS.fullmatch(cell.text)]
    numbers = Counter(cell.column for cell in body if cell.value is not None)
    texts = Counter(cell.column for cell in left_as_text)
    comments = {
        "This is text among numbers, so a sum leaves it out.": [
            cell for cell in left_as_text if numbers[cell.column] > texts[cell.column]
        ],
        "The figures above do not add up to this total.": whole.totals.disagreeing,
        "This text is doubtful or unread. Compare it with the PDF.": [
            cell for cell in table.cells if cell.confidence < DOUBTFUL
        ],
    }
    return {(cell.row, cell.column): text for text, cells in comments.items() for cell in cells}


def _notes(table: Table) -> list[str]:
    first, last = table.pages[0], table.pages[-1]
    pages = f"Page {first}" if first == last else f"Pages {first} to {last}"
    unsure = "The rows and columns are unsure. Compare them with the PDF."
    notes = [
        table.caption,
        table.unit,
        pages,
        unsure if table.cut_confidence < UNSURE_CUT else None,
    ]
    return list(filter(None, notes))
