"""Tables that run over pages, and the text around a table."""

import pytest

import detofu
from tests.builders.tables import STOCK, Sheet

HEAD, *BODY = STOCK
MORE = [["Pumps", "12", "11", "40,500"], ["Valves", "33", "20", "7,250"], ["Wire", "5", "4", "990"]]
TOTAL = ["Total", "288", "181", "2,034,526"]
FOOT, TOP = 170, 770


def read(sheet):
    return detofu.open(sheet.bytes(), trust_maps=True)


def first_page(rows=STOCK, top=FOOT):
    return Sheet().table(rows, top=top).grid().put("7", 300, 30).next_page()


@pytest.mark.parametrize("repeated", [[HEAD], []])
def test_a_table_over_two_pages_is_one_with_one_heading(repeated):
    document = read(first_page().table(repeated + MORE, top=TOP).grid())
    [table] = document.tables
    assert (table.rows, table.pages, table.heading_rows) == (STOCK + MORE, (1, 2), 1)
    assert [cell.page for cell in table.cells if not cell.column] == [1] * 5 + [2] * 3

    [first], [second] = (page.tables for page in document.pages)
    assert (first.continues, second.continues) == (False, True)
    assert (second.rows, second.heading_rows) == (repeated + MORE, len(repeated))
    assert [cell.value for cell in second.cells[-4:]] == [None, 5, 4, 990]


def test_a_later_page_may_be_asked_for_first():
    document = read(first_page().table(MORE, top=TOP).grid())
    assert document.pages[1].tables[0].continues
    assert len(document.tables) == 1


def test_a_total_that_is_carried_over_alone():
    [table] = read(first_page().table([TOTAL], top=TOP)).tables
    assert table.rows == [*STOCK, TOTAL]


def test_a_running_head_is_no_carried_row():
    [table] = read(first_page().table([["Annual report", "", "", "2-3"]], top=TOP)).tables
    assert table.rows == STOCK


def test_a_column_that_is_blank_on_the_second_page_keeps_its_place():
    rows = [[name, "", firms, value] for name, _, firms, value in MORE]
    [table] = read(first_page().table(rows, top=TOP).grid()).tables
    assert table.rows == STOCK + rows


@pytest.mark.parametrize(
    "sheet",
    [
        lambda: first_page().table([["Part", "Made", "Sold", "Kept"], *MORE], top=TOP).grid(),
        lambda: first_page().put("Table 2. Exports", 50, 750).table([HEAD, *MORE], top=740).grid(),
        lambda: first_page().put("Western region", 50, 780).table([HEAD, *MORE], top=TOP).grid(),
        lambda: first_page().table(MORE, top=TOP, widths=(160, 100)).grid(),
        lambda: first_page(top=700).table(MORE, top=TOP).grid(),
        lambda: first_page().table(STOCK, top=TOP).grid(),
    ],
    ids=["headings", "caption", "title", "columns", "room left", "same labels"],
)
def test_another_table_on_the_next_page_is_not_joined(sheet):
    assert [table.pages for table in read(sheet()).tables] == [(1,), (2,)]


def test_text_after_a_table_ends_it():
    sheet = Sheet().table(STOCK, top=260).grid().put("That was the first quarter.", 50, 140)
    assert len(read(sheet.next_page().table(MORE, top=TOP).grid()).tables) == 2


def test_other_years_are_other_headings():
    sheet = first_page([["", "2021", "2022", "2023"], *BODY])
    assert len(read(sheet.table([["", "2018", "2019", "2020"], *MORE], top=TOP).grid()).tables) == 2


def test_a_caption_that_says_continued_does_not_part_them():
    sheet = first_page().put("Table 1 (continued)", 50, 750).table([HEAD, *MORE], top=740).grid()
    assert [table.rows for table in read(sheet).tables] == [STOCK + MORE]


def test_the_command_writes_one_file_named_for_the_first_page(command, write, tmp_path):
    sheet = first_page().table(MORE, top=TOP).grid().table(STOCK, top=400).grid()
    command("tables", write("a.pdf", sheet.bytes()), "--output-dir", "out")
    names = sorted(path.name for path in (tmp_path / "out").glob("*.csv"))
    assert names == ["a.page-1-table-1.csv", "a.page-2-table-2.csv"]


@pytest.mark.parametrize(
    ("above", "below", "caption", "unit"),
    [
        (
            "Table 3. Orders by\nproduct\n(in thousands)",
            "",
            "Table 3. Orders by product",
            "(in thousands)",
        ),
        ("Orders (in millions)", "", "Orders (in millions)", "(in millions)"),
        ("", "Table 4: Orders", "Table 4: Orders", None),
        ("The orders rose in May.", "", None, None),
        ("Sales ran in thousands of shops.", "", None, None),
    ],
)
def test_caption_and_unit(above, below, caption, unit):
    sheet = Sheet().put(above, 50, 712 + 12 * above.count("\n")).put(below, 50, 582)
    [table] = read(sheet.table(STOCK).grid()).tables
    assert (table.caption, table.unit, table.rows) == (caption, unit, STOCK)


def test_a_right_to_left_table_begins_at_the_right():
    drawn = [["cba", "fed"], ["12", "hg"], ["7", "ji"], ["30", "lk"]]
    sheet = Sheet(texts=dict(zip("abcdefghijkl", "אבגדהוזחטיכל", strict=True)))
    [table] = read(sheet.table(drawn).grid()).tables
    assert table.rows == [["דהו", "אבג"], ["זח", "12"], ["טי", "7"], ["כל", "30"]]


def test_a_total_that_does_not_add_up_makes_the_table_unsure(command, write):
    right = write("right.pdf", Sheet().table([*STOCK, TOTAL]).grid().bytes())
    done = command("tables", right, "--strict")
    assert (done.returncode, done.err) == (0, "")

    rows = [HEAD, ["Machine tools", "", "62", "352,160"], *BODY[1:], TOTAL]
    done = command("tables", write("a.pdf", Sheet().table(rows).grid().bytes()), "--strict")
    assert "page 1, table 1 is unsure: the total in row 6, column 2 does not add up" in done.err
    assert (done.returncode, len(done.out.splitlines())) == (6, 6)


def test_an_average_in_the_row_of_totals_is_no_fault():
    [table] = read(Sheet().table([*STOCK, ["Total", "288", "45", "2,034,526"]]).grid()).tables
    assert table.cut_confidence > 0.5


def test_rows_that_break_another_down_are_not_in_the_total():
    rows = [*STOCK[:3], ["of which copper", "60", "", ""], *STOCK[3:], TOTAL]
    [table] = read(Sheet().table(rows).grid()).tables
    assert table.cut_confidence > 0.5
