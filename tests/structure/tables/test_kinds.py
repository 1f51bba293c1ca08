"""Each kind of table, and each thing that only looks like one."""

import pytest

from tests.builders.tables import STOCK, Sheet

PROSE = """The mills of the northern valley sold more oil in the
summer than in any season before it, and the roads to
the coast were full of carts from early morning until
late at night, when the harbour closed its iron gates
and the drivers went to look for beds in the old town."""


def spans(table):
    merged = (cell for cell in table.cells if cell.row_span * cell.column_span > 1)
    return {cell.text: (cell.row_span, cell.column_span) for cell in merged}


def rule_as_image(sheet, row):
    matrix = f"{sheet.xs[-1] - sheet.xs[0]} 0 0 0.5 {sheet.xs[0]} {sheet.ys[row]} cm"
    return sheet.draw(f"q {matrix} BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 00> EI Q")


@pytest.mark.parametrize(
    "mark",
    [
        pytest.param(Sheet.grid, id="a grid"),
        pytest.param(lambda s: s.across(0, 1, -1), id="three rules"),
        pytest.param(lambda s: s.across(*range(6)), id="a rule for each row"),
        pytest.param(lambda s: s.across(1).down(1), id="a cross"),
        pytest.param(lambda s: s.across(0, 1, -1).down(*range(5)), id="ruled columns"),
        pytest.param(lambda s: s.across(0, 1).down(*range(5), last=1), id="ruled headings"),
        pytest.param(lambda s: s.across(*range(1, 6)).down(*range(5), first=1), id="a ruled body"),
        pytest.param(lambda s: s.shade(1, 3), id="stripes"),
        pytest.param(lambda s: s.shade(0, 2, 4, colour="1 g"), id="white stripes"),
        pytest.param(lambda s: s, id="nothing"),
    ],
)
def test_however_it_is_marked(mark):
    sheet = Sheet().put(PROSE, 50, 780).put(PROSE, 50, 570).table(STOCK)
    assert mark(sheet).rows() == [STOCK]


def test_rules_that_are_images():
    rows = [["Code", "Meaning"], ["AB", "Accepted"], ["RE", "Refused"]]
    sheet = Sheet().table(rows, align=0)
    for row in (0, 1, -1):
        rule_as_image(sheet, row)
    [table] = sheet.tables()
    assert table.rows == rows
    assert table.box == pytest.approx((50, 640, 220, 700), abs=1)


def test_white_rules_on_shading():
    rows = [["Name", "Role"], ["Ada\nKing", "Chair\nFounder"], ["Bo", "Clerk"]]
    sheet = Sheet().table(rows).shade(0, 1, 2).draw("1 G")
    assert sheet.grid().rows() == [rows]


def test_a_table_drawn_with_a_typewriter():
    sheet = Sheet().table(STOCK).put("-" * 75, 50, 677)
    assert sheet.rows() == [STOCK]


def test_leaders_are_left_out():
    dotted = [STOCK[0], *([f"{label} . . . . .", *rest] for label, *rest in STOCK[1:])]
    assert Sheet().table(dotted, widths=(120, 70)).rows() == [STOCK]


def test_a_currency_sign_stays_with_its_sum():
    sheet = Sheet().table(STOCK, widths=(100, 80)).put("$", 315, 666).put("$", 315, 606)
    [rows] = sheet.rows()
    assert [row[3] for row in rows[1:]] == ["$ 352,160", "1,098,475", "-27,013", "$ 610,904"]


def test_empty_cells_keep_their_places():
    rows = [STOCK[0], ["Cable", "", "71", ""], ["Tyres", "", "", "610"], *STOCK[1:]]
    assert Sheet().table(rows).across(0, 1, -1).rows() == [rows]


def test_merged_cells_in_a_grid():
    rows = [
        ["", "", "", ""],
        ["", "", "2020", "2021"],
        ["", "Oil", "1", "2"],
        ["", "Gas", "3", "4"],
    ]
    sheet = Sheet().table(rows).across(0, 2, 4).across(1, first=2).across(3, first=1)
    sheet.down(0, 2, 4).down(1, first=2).down(3, first=1)
    sheet.put("Goods", 135, 676, 0.5).put("Sales", 290, 686, 0.5).put("Fuel", 54, 636)
    [table] = sheet.tables()
    assert table.rows == [
        ["Goods", "", "Sales", ""],
        ["", "", "2020", "2021"],
        ["Fuel", "Oil", "1", "2"],
        ["", "Gas", "3", "4"],
    ]
    assert spans(table) == {"Goods": (2, 2), "Sales": (1, 2), "Fuel": (2, 1)}
    assert table.box == pytest.approx((50, 620, 360, 700), abs=1)
    assert table.cells[1].box == pytest.approx((220, 680, 360, 700), abs=1)


def test_a_heading_spans_the_columns_that_its_rule_runs_over():
    sheet = Sheet().table([[""] * 4, *STOCK]).across(0, 2, -1).across(1, first=1)
    [table] = sheet.put("2021", 255, 686, 0.5).tables()
    assert table.rows == [["", "2021", "", ""], *STOCK]
    assert spans(table) == {"2021": (1, 3)}


@pytest.mark.parametrize("mark", [Sheet.grid, lambda sheet: sheet.across(0, 1, -1)])
def test_cells_of_several_lines(mark):
    rows = [["Item", "New\nOrders", "Firms", "Value\n(euros)"], *STOCK[1:]]
    rows[2] = ["Cable for power\nand for light", "140", "71", "1,098,475"]
    rows.insert(3, ["Metals", "", "", ""])
    assert mark(Sheet().table(rows)).rows() == [rows]


def test_the_order_of_drawing_tells_the_lines_of_a_row():
    rows = [
        ["Name", "Role", "Town"],
        ["Ada\nKing", "Chair\nFounder", "Leeds"],
        ["Bo", "Clerk", "York"],
        ["Cy\nLane", "Guard", "New\nYork"],
    ]
    assert Sheet().table(rows, pitch=12, align=0).across(0, 1, -1).rows() == [rows]


def test_a_table_drawn_one_column_after_another():
    rows = [["Name", "Role", "Town"], *[["Ada", "Chair", "Leeds"], ["Bo", "Clerk", "York"]] * 2]
    sheet = Sheet()
    for number, column in enumerate(zip(*rows, strict=True)):
        sheet.put("\n".join(column), 50 + 90 * number, 700)
    assert sheet.rows() == [rows]


def test_numbers_centred_beside_labels_of_two_lines():
    rows = [["Cable for\nships", "140"], ["Nickel and\ntin", "9"], ["Tyres for\ncarts", "53"]]
    sheet = Sheet()
    for number, (label, count) in enumerate(rows):
        sheet.put(label, 50, 700 - 30 * number).put(count, 200, 694 - 30 * number, 1)
    assert sheet.rows() == [rows]


def test_a_caption_marks_a_table_of_words():
    rows = [["Term", "Meaning"], ["Summer", PROSE], ["Cart", "A wagon."]]
    sheet = Sheet().table(rows, widths=(70, 290), align=0)
    assert sheet.put("Table 1. Terms", 54, 705).rows() == [rows]


def test_each_set_of_repeated_headings_has_one_over_it():
    rows = [
        ["", "", "Oil", "", "Gas"],
        ["Port", "Tons", "Share", "Tons", "Share"],
        ["Hull", "86", "6.2", "35", "2.1"],
        ["Leith", "14", "7.1", "98", "4.7"],
    ]
    [table] = Sheet().table(rows).across(0, 2, -1).tables()
    assert table.rows[0] == ["", "Oil", "", "Gas", ""]
    assert spans(table) == {"Oil": (1, 2), "Gas": (1, 2)}


def test_paragraphs_in_cells_between_rules():
    rows = [["Term", "Meaning"], ["Summer", PROSE], ["Cart", "A wagon."], ["Harbour", PROSE]]
    assert Sheet().table(rows, widths=(70, 290), align=0).across(*range(5)).rows() == [rows]


def test_a_label_spread_over_its_cell_stays_one():
    rows = [["工場", "出荷", "人口"], ["電力機械", "12", "34"], ["船", "5", "6"], ["", "17", "40"]]
    sheet = Sheet("mincho").table(rows).across(0, 1, -1).put("合", 54, 626).put("計", 84, 626)
    assert sheet.rows()[0][3] == ["合 計", "17", "40"]


def test_headings_set_vertically():
    sheet = Sheet("mincho").table([["\n\n", "", ""], ["工場", "12", "34"], ["船", "5", "6"]]).grid()
    for x, heading in ((95, "市"), (180, "出荷"), (250, "電力計")):
        for number, char in enumerate(heading):
            sheet.put(char, x, 686 - 10 * number)
    assert sheet.rows()[0][0] == ["市", "出荷", "電力計"]


def test_headings_turned_on_their_side():
    sheet = Sheet().table([["Item\n\n\n", "", "", ""], *STOCK[1:]]).grid()
    for x, heading in zip((190, 260, 330), STOCK[0][1:], strict=True):
        sheet.put(heading, x, 650, matrix="0 1 -1 0")
    assert sheet.rows() == [STOCK]


@pytest.mark.parametrize(
    ("matrix", "rotate"), [("0 1 -1 0 780 0", 90), ("0 -1 1 0 -200 700", 0), ("1 0 0 1 0 0", 270)]
)
def test_a_turned_page(matrix, rotate):
    assert Sheet().table(STOCK).across(0, 1, -1).rows(matrix=matrix, rotate=rotate) == [STOCK]


def test_tables_above_and_beside_each_other():
    narrow = [row[:2] for row in STOCK]
    sheet = Sheet().table(narrow).grid().table(narrow[:3], left=320).grid()
    sheet.table(STOCK, top=560).across(0, 1, -1).put("Table 4. The year before", 50, 440)
    assert sheet.table(STOCK, top=430).across(0, 1, -1).rows() == [narrow, narrow[:3], STOCK, STOCK]


def test_a_block_that_stands_apart_goes_on_unless_it_has_headings():
    assert Sheet().table(STOCK[:3]).grid().table(STOCK[3:], top=630).grid().rows() == [STOCK]
    assert Sheet().table(STOCK).grid().table(STOCK, top=590).grid().rows() == [STOCK, STOCK]


def test_a_caption_and_a_note_in_the_frame_are_no_rows():
    rows = [["Table 2. Orders", "", "", ""], *STOCK, ["Source: our books", "", "", ""]]
    sheet = Sheet().table(rows).across(*range(8)).down(0, 4).down(1, 2, 3, first=1, last=-2)
    assert sheet.rows() == [STOCK]


def test_a_table_beside_a_column_of_prose():
    sheet = Sheet().put(f"{PROSE}\n{PROSE}", 20, 700)
    assert sheet.table(STOCK, left=300, widths=(80, 60), pitch=12).rows() == [STOCK]


def columns_of_prose(sheet):
    return sheet.put(f"{PROSE}\n{PROSE}", 20, 700).put(f"{PROSE}\n{PROSE}", 310, 700)


def bar_chart(sheet):
    for step in range(5):
        y = 500 + 40 * step
        sheet.put(str(25 * step), 75, y - 3, 1).draw(f"80 {y} m 400 {y} l S")
    for number, height in enumerate((60, 130, 90, 150)):
        x = 100 + 75 * number
        sheet.draw(f"{x} 500 40 {height} re f").put(str(height), x + 20, 505 + height, 0.5)
        sheet.put(str(2001 + number), x + 20, 485, 0.5)
    return sheet.draw("80 500 320 160 re S")


def framed_page(sheet):
    rows = [["Issue 4", "The valley"], ["By Ada", "\n".join([PROSE] * 3)], ["Price", "Free"]]
    return sheet.table(rows, widths=(70, 290), align=0).grid()


def blank_form(sheet):
    rows = [["Name", "", "", ""], ["Town", "", "Code", ""], ["Phone", "", "Fax", ""]]
    return sheet.table([*rows, ["Signed", "", "", ""]], align=0).grid()


def contents(sheet):
    rows = [["1", "The valley", "1"], ["2", "Oil", "7"], ["3", "Roads", "19"], ["4", "Beds", "23"]]
    return sheet.table(rows, widths=(30, 200), align=0)


def choices(sheet):
    rows = [["a) 12 tons", "b) 14 tons", "c) none"]] * 4
    return sheet.table(rows, widths=(100,), align=0)


@pytest.mark.parametrize(
    "draw",
    [
        columns_of_prose,
        pytest.param(
            lambda s: columns_of_prose(s).draw("10 570 580 145 re 300 570 m 300 715 l S"),
            id="ruled columns of prose",
        ),
        pytest.param(lambda s: s.put(PROSE, 50, 700).draw("45 640 300 75 re S"), id="a frame"),
        pytest.param(
            lambda s: s.table([["-", "Oil"], ["-", "Gas"], ["-", "Coal"]], widths=(60,), align=0),
            id="a list",
        ),
        bar_chart,
        framed_page,
        blank_form,
        contents,
        choices,
    ],
)
def test_what_is_no_table(draw):
    assert draw(Sheet()).rows() == []


def test_a_page_without_text():
    assert Sheet().draw("50 50 200 200 re S").rows() == []


def test_years_over_pairs_of_columns_belong_to_the_grid_below_them():
    body = [["Item", *["Tons", "Cost"] * 4]]
    body += [[row[0], *row[1:3] * 4] for row in STOCK[1:]]
    sheet = Sheet().table(body, widths=(90, 50)).grid()
    for pair in range(4):
        sheet.put(str(2011 + pair), sheet.xs[2 + 2 * pair], 704, align=0.5)
    [rows] = sheet.rows()
    assert list(filter(str.isdecimal, rows[0])) == ["2011", "2012", "2013", "2014"]
    assert rows[2:] == body[1:]
