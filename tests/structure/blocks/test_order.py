from tests.structure.blocks.compositor import CHARTS, SURVEY, Compositor, one_line


def test_what_was_drawn_out_of_turn_is_read_from_the_top():
    page = Compositor().lines(CHARTS, y=640).lines(SURVEY, y=700).put("The Harbour", y=730, size=14)
    assert page.paragraphs() == ["The Harbour", one_line(SURVEY), one_line(CHARTS)]
    assert page.open().pages[0].text.splitlines() == ["The Harbour", *SURVEY, *CHARTS]


def test_lines_that_were_drawn_later_return_to_their_notes():
    page = Compositor().put(SURVEY[0]).put(CHARTS[0], y=655)
    page.lines(SURVEY[1:], y=687).lines(CHARTS[1:], y=642)
    assert page.paragraphs() == [one_line(SURVEY), one_line(CHARTS)]
    assert page.open().pages[0].text.splitlines() == SURVEY + CHARTS


def test_plain_text_keeps_the_order_of_columns_that_pause_together():
    page = Compositor()
    for x, lines in [(20, SURVEY), (310, CHARTS)]:
        page.lines(lines, x, 700).put("Fig.", x + 200, 600).lines(lines, x, 560)
    assert page.open().pages[0].text.splitlines() == [
        *(*SURVEY, "Fig.", *SURVEY),
        *(*CHARTS, "Fig.", *CHARTS),
    ]


def test_columns_are_read_from_the_left_whichever_was_drawn_first():
    page = Compositor().lines(CHARTS, 310, 700).lines(SURVEY, 20, 700)
    assert page.paragraphs() == [one_line(SURVEY), one_line(CHARTS)]


def test_columns_that_were_drawn_a_row_at_a_time_are_parted():
    page = Compositor()
    for row, (left, right) in enumerate(zip(SURVEY * 2, CHARTS * 2, strict=True)):
        page.put(left, 20, 700 - 13 * row).put(right, 310, 700 - 13 * row)
    assert page.paragraphs() == [one_line(SURVEY)] * 2 + [one_line(CHARTS)] * 2


def test_aligned_text_keeps_columns_apart_where_small_print_crowds_them():
    page = Compositor().put("Monday", 60).put("Tuesday", 110).put("Wednesday", 160)
    page.put("boiled rice and seaweed", 60, 692, size=3).put("bread", 110, 690).put(
        "soup", 160, 690
    )
    days, dishes = page.open().pages[0].extract_text(layout=True).splitlines()
    assert days.index("Tuesday") == dishes.index("bread")
    assert days.index("Wednesday") == dishes.index("soup")
