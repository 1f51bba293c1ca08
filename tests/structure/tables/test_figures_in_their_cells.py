"""Tables in which a wrong cut would put a figure under another heading, or beside another label."""

import pytest

from tests.builders.tables import STOCK, Sheet


def booktabs(sheet):
    return sheet.across(0, 1, -1)


def test_a_ruled_column_stays_though_it_is_blank():
    rows = [[label, first, "", "", last] for label, first, _, last in STOCK[1:]]
    [table] = Sheet().table(rows).grid().tables()
    assert (table.rows, table.heading_rows) == (rows, 0)


def test_a_blank_column_keeps_its_heading():
    rows = [STOCK[0], *([label, "", *rest] for label, _, *rest in STOCK[1:])]
    assert booktabs(Sheet().table(rows)).rows() == [rows]


def test_a_ruled_row_is_one_row_whatever_lines_its_cells_have():
    rows = [
        ["Plant", "Use", "Land", "Staff"],
        ["North works\n(Hull)", "Oil and\ngas", "3,936\n(412)", "247"],
        ["South works\n(Leith)", "Tin and\nlead", "1,204\n(96)", "58"],
        ["Laboratory\n(York)", "Research", "847\n(12)", "31"],
    ]
    assert Sheet().table(rows).grid().rows() == [rows]


def test_diagonals_in_empty_cells_do_not_hide_a_table():
    rows = [STOCK[0], *([label, first, "", ""] for label, first, *_ in STOCK[1:])]
    sheet = Sheet().table(rows, pitch=26).grid()
    for left, right in zip(sheet.xs[2:], sheet.xs[3:], strict=False):
        for top, bottom in zip(sheet.ys[1:], sheet.ys[2:], strict=False):
            sheet.draw(f"{left} {top} m {right} {bottom} l S")
    assert sheet.rows() == [rows]


def test_grids_that_nearly_touch_are_two_tables():
    lower = [["Port", "Ships"], ["Hull", "12"], ["Leith", "7"]]
    sheet = Sheet().table(STOCK).grid().table(lower, top=596, widths=(135, 175)).grid()
    assert sheet.rows() == [STOCK, lower]


def test_a_row_of_dashes_is_data():
    rows = [["Area", *"ABCDEF"], ["East", *"123456"], ["South", *"------"], ["West", *"654321"]]
    assert booktabs(Sheet().table(rows, widths=(80, 40))).rows() == [rows]


@pytest.mark.parametrize("mark", [Sheet.grid, booktabs])
def test_a_lone_figure_stays_in_its_row(mark):
    rows = [STOCK[0], ["Oil", "1", "", "4"], ["Gas", "2", "71", "5"], ["Tin", "3", "", "6"]]
    assert mark(Sheet().table(rows)).rows() == [rows]


def test_long_turned_headings_do_not_turn_the_table():
    headings = ["Precipitation", "Temperature", "Evaporation"]
    body = [["Moor", "61", "4", "9"], ["Fen", "38", "9", "2"]]
    sheet = Sheet().table([["\n" * 5, "", "", ""], *body], widths=(60, 30)).grid()
    for x, heading in zip(sheet.xs[1:], headings, strict=False):
        sheet.put(heading, x + 18, sheet.ys[1] + 4, matrix="0 1 -1 0")
    assert sheet.rows() == [[["", *headings], *body]]


def test_heading_rows_are_counted():
    sheet = Sheet().table([[""] * 4, *STOCK]).across(0, 2, -1).across(1, first=1)
    assert sheet.put("2021", 255, 686, 0.5).tables()[0].heading_rows == 2
    assert booktabs(Sheet().table(STOCK)).tables()[0].heading_rows == 1


def test_a_plain_grid_is_surer_than_ragged_text():
    [plain] = Sheet().table(STOCK).grid().tables()
    rows = [
        ["Item and\nkind", "Net orders", "Firms\n12"],
        *([a, f"{b}\n{c}", d] for a, b, c, d in STOCK[1:]),
    ]
    [ragged] = Sheet().table(rows, widths=(62, 46), pitch=12).tables()
    assert ragged.cut_confidence < 0.8 < plain.cut_confidence


def test_numbered_sections_are_contents_unless_amounts_follow_them():
    def rows(*ends):
        titles = zip(
            ["2.1", "2.2", "2.3", "2.4"], ["Oil", "Roads", "Beds", "Carts"], ends, strict=True
        )
        return Sheet().table(list(titles), widths=(40, 120, 60), align=0).across(0, -1).rows()

    assert rows("9", "14", "", "12") == []
    assert rows("9.50", "14.25", "3.10", "12.00") != []
