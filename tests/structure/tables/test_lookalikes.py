"""Things that only one of the judge's rules tells from a table."""

import cmath
import random

import detofu
from detofu._structure.tables import models
from detofu.api import analysis_of
from tests.builders import Builder
from tests.builders.tables import STOCK, Sheet
from tests.outlines.drawing import filled
from tests.structure.blocks.compositor import HARBOUR, Compositor


def test_lines_of_vertical_text_between_rules_are_no_table():
    page = Compositor()
    for row, line in enumerate(["港春秋冬", "のにのの", "測始嵐間", "量めがは"]):
        for column, char in enumerate(line):
            page.put(char, 100 + 30 * column, 700 - 14 * row)
    for column, number in enumerate("ABCD"):
        page.put(number, 102 + 30 * column, 714).put(number, 102 + 30 * column, 644)
    page.draw("90 728 m 210 728 l 90 711 m 210 711 l 90 638 m 210 638 l S")
    assert page.open().pages[0].tables == []


def numbered_columns():
    page = Compositor().columns([f"  {HARBOUR[n % 2][: 6 + n]}" for n in range(8)])
    for number in range(8):
        page.put(f"({number + 1})", 497.5 - 16 * number, 700, size=8)
    return page


def test_vertical_prose_with_item_numbers_is_not_put_to_the_models(monkeypatch):
    monkeypatch.setattr(models, "ask", None)
    assert numbered_columns().open().pages[0].tables == []


def test_a_table_without_rules_is_found_on_a_page_of_vertical_prose():
    page = numbered_columns().columns(HARBOUR * 4, x=360)
    for y, row in zip(range(300, 0, -14), STOCK, strict=False):
        for x, text in zip(range(60, 500, 100), row, strict=False):
            page.put(text, x, y)
    assert STOCK in [table.rows for table in page.open().pages[0].tables]


def test_squared_writing_paper_is_no_table():
    rows = [list("TheOld"), list("Mills."), list("Closed")]
    assert Sheet().table(rows, widths=(16,), pitch=18, align=0).grid().rows() == []


def test_a_grid_with_an_axis_is_a_chart():
    def rows(labels):
        cells = [[label, "Oil", "Gas"] for label in labels]
        return Sheet().table(cells, widths=(70,), pitch=30).grid().rows()

    assert rows(["75", "50", "25", "0"]) == []
    assert rows(["75", "50", "20", "0"]) != []


def test_the_labels_of_a_map_make_no_table_but_its_key_does():
    sheet, chance = Sheet().table(STOCK, top=780).grid(), random.Random(0)
    for _ in range(300):
        way = cmath.rect(0.3, chance.uniform(-1.5, 1.5))  # small print at any angle
        matrix = f"{way.real:f} {way.imag:f} {-way.imag:f} {way.real:f}"
        name = f"{chance.choice(['Mill', 'Oak', 'Harbour', 'North'])} Road"
        sheet.put(name, chance.randrange(20, 520), chance.randrange(60, 600), matrix=matrix)
    assert sheet.rows() == [STOCK]


def test_the_stems_of_letters_in_outlines_are_no_rules():
    builder = Builder()
    builder.page(
        filled("serif", "Hill mills filled the little inlet\nwith timber and illicit silk")
    )
    document = detofu.open(builder.bytes())
    assert document.pages[0].text.startswith("Hill mills")
    structure = analysis_of(document).structure("a.pdf")
    assert len(structure._upright(1).ruling.edges) == 0


def test_a_ruled_table_in_outlines_keeps_its_rules():
    sheet = Sheet()
    sheet.put = lambda text, x, y, align=0: sheet.draw(
        filled("serif", text, size=10, x=x - align * sheet.width(text), y=y)
    )
    assert sheet.table(STOCK).grid().rows() == [STOCK]


def test_items_with_bare_numbers_are_a_table_only_under_headings():
    items = [[str(n), row[0]] for n, row in enumerate(STOCK[1:], 1)]
    headed = [["Rank", "Item"], *items]
    assert Sheet().table(items, widths=(40, 90), align=0).across(0, -1).rows() == []
    assert Sheet().table(headed, widths=(40, 90), align=0).across(0, 1, -1).rows() == [headed]
