import pytest
from pikepdf import Dictionary, Name

import detofu
from tests.builders import Builder, healthy
from tests.texts import as_read

COLUMNS = ["電力の出荷は一月から", "二月にかけて増えた。"]


def placed(builder, font, marks):
    builder.page(*(builder.show(font, *mark) for mark in marks))
    return builder.bytes()


def mapped(face, text, **options):
    builder = Builder()
    return builder, builder.font(face, text, **options).map(builder.pdf)


@pytest.mark.parametrize("drawn", [(0, 1), (1, 0)], ids=["from the right", "from the left"])
def test_a_vertical_font_reads_down_and_right_to_left(drawn):
    builder = Builder()
    font = builder.font("mincho", "".join(COLUMNS), vertical=True)
    builder.pdf.Root.ViewerPreferences = Dictionary(Direction=Name.R2L)
    data = placed(builder, font, [(COLUMNS[n], 500 - 16 * n) for n in drawn])
    assert detofu.extract_text(data) == as_read("\n".join(COLUMNS))


def test_glyphs_placed_one_by_one_make_columns_with_upright_digits():
    cells = [[*"令和", "12", *"年の出荷"], [*"工場へは船で"]]
    builder, font = mapped("mincho", "".join(cells[0] + cells[1]))
    marks = [
        (c, 500 - 16 * x, 700 - 10 * y)
        for x, column in enumerate(cells)
        for y, c in enumerate(column)
    ]
    assert detofu.extract_text(placed(builder, font, marks)) == as_read(
        "令和12年の出荷\n工場へは船で"
    )


def test_tiers_read_one_after_the_other():
    builder, font = mapped("mincho", "".join(COLUMNS), vertical=True)
    pieces = [COLUMNS[0][:5], COLUMNS[0][5:], COLUMNS[1][:5], COLUMNS[1][5:]]
    marks = [(piece, 500 - 16 * (n % 2), 700 - 80 * (n // 2)) for n, piece in enumerate(pieces)]
    assert detofu.extract_text(placed(builder, font, marks)) == as_read("\n".join(pieces))


def test_furigana_do_not_break_into_their_word():
    builder, font = mapped("mincho", "電力の出荷でんりょく")
    marks = [("電力", 40, 700), ("でんりょく", 38, 709.5, 5), ("の出荷", 60, 700)]
    assert detofu.extract_text(placed(builder, font, marks)) == as_read("電力の出荷\nでんりょく")


def test_spaces_part_cells_but_not_spaced_out_ideographs():
    builder, font = mapped("mincho", "合計86")
    marks = [("合", 40), ("計", 54), ("8", 100), ("6", 120)]
    assert detofu.extract_text(placed(builder, font, marks)) == as_read("合計 8 6")


def test_a_copy_that_fakes_bold_counts_once():
    builder, font = mapped("serif", "Sales")
    assert detofu.extract_text(placed(builder, font, [("Sales", 40), ("Sales", 40.3)])) == as_read(
        "Sales"
    )


def test_copies_count_once_in_whatever_order_they_are_shifted():
    builder, font = mapped("serif", "Sales")
    marks = [("Sales", 40 + shift) for shift in (0, 0.4, 0.2, 0.1)]
    assert detofu.extract_text(placed(builder, font, marks)) == as_read("Sales")


def test_four_copies_around_a_square_count_once():
    builder, font = mapped("serif", "Sales")
    corners = [(40.3, 700.3), (40, 700), (40.3, 700), (40, 700.3)]
    pdf = placed(builder, font, [("Sales", *corner) for corner in corners])
    assert detofu.extract_text(pdf) == as_read("Sales")


def test_a_block_that_is_drawn_anew_does_not_mix_with_the_first():
    builder, font = mapped("serif", "Sales")
    marks = [("Sales", 40, 700 - 20 * row) for row in range(7)]
    assert detofu.extract_text(placed(builder, font, marks * 2)) == as_read(
        "\n".join(["Sales"] * 14)
    )


def test_text_too_small_to_see_is_left_out():
    builder, font = mapped("serif", "Sales<>")
    assert detofu.extract_text(
        placed(builder, font, [("Sales", 40), ("<>", 70, 750, 0.001)])
    ) == as_read("Sales")


def test_a_line_end_hyphen_stays_unless_asked():
    data = healthy("serif", "the manu-\nfacture of Baden-\nWürttemberg steel")
    assert detofu.extract_text(data) == as_read("the manu-\nfacture of Baden-\nWürttemberg steel")
    assert detofu.extract_text(data, dehyphenate=True) == as_read(
        "the manufacture\nof Baden-Württemberg\nsteel"
    )


def test_a_tables_columns_line_up(ledger):
    rows = detofu.extract_text(ledger, layout=True).splitlines()[2:8]
    ends = {sum(1 if char.isascii() else 2 for char in row) for row in rows}
    assert len(ends) == 1


def test_a_title_that_is_drawn_last_comes_first():
    builder, font = mapped("mincho", "".join(COLUMNS) + "電力")
    marks = [(COLUMNS[0], 50, 650), (COLUMNS[1], 50, 635), ("電力", 50, 700)]
    lines = detofu.extract_text(placed(builder, font, marks)).split()
    assert lines == ["電力", *as_read("\n".join(COLUMNS)).split()]


@pytest.mark.parametrize(("places", "words"), [((50, 70, 90), 1), ((50, 68, 90), 3)])
def test_a_word_that_is_spread_evenly_over_its_cell_has_no_spaces(places, words):
    builder, font = mapped("mincho", "出荷月")
    marks = [(char, x, 700) for char, x in zip("出荷月", places, strict=True)]
    assert len(detofu.extract_text(placed(builder, font, marks)).split()) == words


@pytest.mark.parametrize(("second", "words"), [(60, ["出荷"]), (70, ["出", "荷"])])
def test_a_space_that_the_next_ideograph_covers_separates_nothing(second, words):
    builder, font = mapped("mincho", "出 荷")
    marks = [("出 ", 50, 700), ("荷", second, 700)]
    assert detofu.extract_text(placed(builder, font, marks)).split() == words
