"""The numbers in cells, and the workbooks and data frames that hold them."""

import io

import openpyxl
import pytest

from detofu import Cell, Table
from detofu._structure.whole_tables.figures import decimal_mark, read_figures
from detofu._text.styles import StyledText
from tests.builders.tables import STOCK, Sheet


def cell(text, row, column, span=1, value=None):
    return Cell(text, row, column, 1, span, (0, 0, 0, 0), 1.0, value=value)


def values(*columns, prose=""):
    """The values of the last column, in a table whose rows have labels."""
    columns = [["Label"] * len(columns[0]), *columns]
    cells = [cell(text, y, x) for x, texts in enumerate(columns) for y, text in enumerate(texts)]
    lines = {each: list(map(StyledText.of, each.text.split("\n"))) for each in cells}
    figures = read_figures(lines, lambda: decimal_mark(prose))
    return [figures[c].value if c in figures else None for c in cells[-len(columns[0]) :]]


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "1,234.5": 1234.5, "1.234,5": 1234.5, "1 234,5": 1234.5, "1\u202f234": 1234,
        "1’234.50": 1234.5, "12,34,567": 1234567, "0,125": 0.125, ".5": 0.5, "1.2e-3": 0.0012,
        "(120)": -120, "△120": -120, "▲ 120": -120, "−120": -120, "120-": -120, "+3": 3,
        "12.5%": 12.5, "(4.5)%": -4.5, "$ (1,200.00)": -1200, "-€4,50": -4.5, "500円": 500,
        "１２３": 123, "١٢٬٣٤٥٫٦": 12345.6, "१२३": 123, "870²": 870, "87.5**": 87.5, "※１ 82": 82,
        "1,234,5\n67.89": 1234567.89,
    }.items(),
)  # fmt: skip
def test_a_number(text, value):
    assert values([text]) == [value]


@pytest.mark.parametrize(
    "text",
    "007|2024-01-31|31.12.2024|29/03|A12|1-2|12 ± 3|10¹⁹|-|<5|1.|(12|12\n34|5 kg|1,23,4|1\ufffd0"
    "|1234567890123456|3千円|1,234".split("|"),
)
def test_no_number(text):
    assert values([text]) == [None]


@pytest.mark.parametrize(
    ("columns", "prose", "value"),
    [
        ([["1,234", "1,234,567"]], "", 1234),
        ([["1,234", "0,5"]], "", 1.234),
        ([["2,5", "3,5"], ["1.234", "5.678"]], "", 1234),
        ([["1,234", "86"]], "", 1234),
        ([["1.234", "5.678"]], "Der Umsatz stieg um 3,5 %.", 1234),
        ([["1,234", "5,678"]], "the cost of the ship and the size of its crew", 1234),
        ([["1,234", "5,678"]], "売上高", 1234),
        ([["1.234", "5.678"]], "Siehe Abschnitt 2.1", None),
    ],
)
def test_an_ambiguous_number_follows_its_column_its_table_or_its_document(columns, prose, value):
    assert values(*columns, prose=prose)[0] == value


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["007", "120", "315"], [None, None, None]),
        (["03.05", "28.11"], [None, None]),
        (["(1)", "(2)", "(5)"], [None, None, None]),
        (["▲3", "▼4"], [None, None]),
        (["1,200.5", "3.25", "4.5", "7.75", "1,23"], [1200.5, 3.25, 4.5, 7.75, None]),
    ],
)
def test_neighbours_show_what_is_no_amount(column, expected):
    assert values(column) == expected


def test_standard_errors_in_brackets_are_not_negative():
    cells = [cell("Age", 0, 0), cell("0.52", 0, 1), cell("(0.11)", 1, 1)]
    cells += [cell("Sex", 2, 0), cell("-0.30", 2, 1), cell("(0.09)", 3, 1)]
    figures = read_figures({each: [StyledText.of(each.text)] for each in cells}, lambda: None)
    assert [figure.value for figure in figures.values()] == [0.52, -0.3]


def test_a_data_frame_has_numeric_columns_under_their_headings():
    [table] = Sheet().table([*STOCK, ["Rope", "-", "3", "(500)"]]).grid().tables()
    frame = table.to_pandas()
    assert list(frame.columns) == STOCK[0]
    assert frame[["Orders", "Value"]].sum().tolist() == [288, 2_034_026]


def test_a_data_frame_joins_headings_and_keeps_a_figure_that_was_not_read():
    cells = [cell("Sales", 0, 1, span=2), cell("May", 1, 1), cell("June", 1, 2)]
    for row, (text, value) in enumerate([("1", 1), ("2", 2), ("3\ufffd", None)], 2):
        cells += [cell("a", row, 0), cell("7", row, 1, value=7), cell(text, row, 2, value=value)]
    frame = Table((0, 0, 0, 0), tuple(cells), heading_rows=2).to_pandas()
    assert list(frame.columns) == ["Unnamed: 0", "Sales May", "Sales June"]
    assert frame["Sales June"].tolist() == [1, 2, "3\ufffd"]


def test_a_workbook_has_numbers_merged_cells_notes_and_no_formula(command, write, tmp_path):
    rows = [["Item", "", "Both", ""], *STOCK[1:], ["=1+2", "007", "12.50", "(9)"]]
    sheet = Sheet().put("Table 1. Orders", 50, 712).table(rows).across(*range(7))
    write("a.pdf", sheet.down(0, 1, 4).down(2, 3, first=1).bytes())
    assert command("tables", "a.pdf", "--xlsx", "-o", "book.xlsx").returncode == 0
    [page] = openpyxl.load_workbook(tmp_path / "book.xlsx")
    assert (page.title, list(map(str, page.merged_cells))) == ("page 1 table 1", ["B1:D1"])
    assert [each.value for each in page[4]] == ["Nickel alloy", 9, 8, -27013]
    assert [each.value for each in page[6]] == ["=1+2", "007", 12.5, -9]
    assert (page["A6"].data_type, page["C6"].number_format) == ("s", "0.00")
    assert (page["A8"].value, page["A9"].value) == ("Table 1. Orders", "Page 1")


def test_a_folder_gets_a_workbook_for_each_pdf_with_doubts_marked(command, write, tmp_path):
    sheet = Sheet().table([*STOCK, ["Rope", "1", "2", "3,4,5"]]).grid()
    unread = sheet.builder.show(sheet.builder.font("georgian", "ა"), "ა", 160, 646)
    write("in/a.pdf", sheet.draw(unread).bytes())
    command("tables", "in", "--xlsx", "--output-dir", "out")
    [page] = openpyxl.load_workbook(io.BytesIO((tmp_path / "out/a.xlsx").read_bytes()))
    assert [each.coordinate for row in page for each in row if each.comment] == ["B3", "D6"]


def test_a_workbook_is_not_printed(command, ledger):
    done = command("tables", ledger, "--xlsx")
    assert (done.returncode, done.out) == (2, "")


def test_thousands_that_are_typed_in_both_ways_are_not_guessed_to_be_fractions():
    assert values(["7.704", "16,947", "1,248,804"]) == [None, 16947, 1248804]
    assert values(["7.704", "16,947", "0.125"]) == [7.704, 16947, 0.125]
