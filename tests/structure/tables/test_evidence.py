"""Tables that one kind of evidence alone cuts rightly."""

from tests.builders.tables import STOCK, Sheet


def test_numbers_that_nearly_touch_are_two_cells():
    rows = [["Item", "Low", "High"], *([item, "1,140.5", "2,053.5"] for item, *_ in STOCK[1:])]
    width = Sheet().width("1,140.5") + 4
    assert Sheet().table(rows, widths=(100, width)).across(0, 1, -1).rows() == [rows]


def test_a_wrapped_last_entry_stays_whole():
    rows = [*STOCK, ["Spare parts and", "7", "5", "20,118"]]
    sheet = Sheet().table(rows)
    sheet.put("repairs", 54, sheet.ys[-2] - 26)
    assert sheet.rows() == [[*STOCK, ["Spare parts and\nrepairs", "7", "5", "20,118"]]]


def test_a_heading_over_the_columns_of_an_unruled_table():
    [rows] = Sheet().put("Last year", 255, 702, 0.5).table(STOCK).rows()
    assert "Last year" in " ".join(rows[0])


def test_a_label_that_is_spread_over_its_cell_is_one_cell():
    rows = [["", "合計"], ["", "12"], ["", "34"], ["", "56"]]
    sheet = Sheet("mincho").table(rows).across(0, 1, -1)
    for (first, last), y in zip(["工場", "電力", "機械", "人口"], sheet.ys, strict=False):
        sheet.put(first, 54, y - 14).put(last, 94, y - 14)
    assert [len(row) for row in sheet.rows()[0]] == [2] * 4


def test_rising_numbers_under_a_heading_are_no_table_of_contents():
    rows = [["Item", "Orders"], ["Cable", "9"], ["Tyres", "53"], ["Oil", "86"], ["Gas", "140"]]
    assert Sheet().table(rows).rows() == [rows]


def test_a_numbered_list_with_wide_gaps_is_no_table():
    rows = [["(1)", "Oil"], ["(2)", "Gas"], ["(3)", "Coal"]]
    assert Sheet().table(rows, widths=(70,), align=0).across(0, 1, -1).rows() == []
