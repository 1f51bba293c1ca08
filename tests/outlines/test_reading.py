from itertools import chain

import pytest

import detofu
from tests.builders import Builder
from tests.outlines.drawing import as_cairo, as_forms, as_illustrator, filled, page_of, turned
from tests.texts import CHINESE, ENGLISH, FIGURES, GREEK, JAPANESE, KOREAN, RUSSIAN, as_read

COLUMNS = "電力ケーブルの出荷は、\n一月から二月にかけて増えた。"


def text_of(*contents):
    return detofu.extract_text(page_of(*contents))


@pytest.mark.parametrize("per", ["glyph", "word", "line", "whole"])
@pytest.mark.parametrize(
    ("face", "text"),
    [
        ("serif", ENGLISH),
        ("serif", RUSSIAN),
        ("serif", GREEK),
        ("hei", FIGURES),
        ("mincho", JAPANESE),
        ("hei", CHINESE),
        ("batang", KOREAN),
    ],
    ids=["English", "Russian", "Greek", "figures", "Japanese", "Chinese", "Korean"],
)
def test_outlines_are_read_however_many_glyphs_one_fill_holds(face, text, per):
    assert text_of(filled(face, text, per)) == as_read(text)


@pytest.mark.parametrize("producer", [as_cairo, as_illustrator])
def test_the_habits_of_producers(producer):
    assert text_of(producer("serif", FIGURES)) == as_read(FIGURES)


def test_a_form_for_each_character():
    builder = Builder()
    builder.page(as_forms(builder, "serif", FIGURES))
    assert detofu.extract_text(builder.bytes()) == as_read(FIGURES)


@pytest.mark.parametrize("per", ["glyph", "line"])
@pytest.mark.parametrize("degrees", [90, 180, 270, 30, -45, 4])
def test_turned_text(degrees, per):
    content = filled("serif", FIGURES, per, x=200, y=400)
    assert text_of(turned(degrees, content)) == as_read(FIGURES)


@pytest.mark.parametrize("per", ["glyph", "line"])
def test_vertical_columns(per):
    assert text_of(filled("mincho", COLUMNS, per, x=300, vertical=True)) == as_read(COLUMNS)


@pytest.mark.parametrize("per", ["glyph", "line"])
def test_glyphs_drawn_from_the_last_to_the_first(per):
    line = FIGURES.split("\n")[0]
    assert text_of(filled("serif", line, per, backwards=True)) == as_read(line)


@pytest.mark.parametrize("size", [4, 60])
def test_any_size(size):
    assert text_of(filled("serif", "Sales rose\nin 2021", size=size)) == as_read(
        "Sales rose\nin 2021"
    )


def test_letters_that_are_spaced_out():
    assert text_of(filled("serif", FIGURES, tracking=0.1)) == as_read(FIGURES)
    heading = "Annual report of the harbour"
    assert text_of(filled("serif", heading, tracking=0.25)) == as_read(heading)


def test_a_shadow_is_not_read_again():
    shadow, text = filled("serif", FIGURES, x=40.5, y=749.5), filled("serif", FIGURES)
    assert text_of("0.6 g", shadow, "0 g", text) == as_read(FIGURES)


def test_fake_bold_that_draws_each_glyph_twice_is_read_once():
    first, second = (filled("serif", FIGURES, x=x).splitlines() for x in (40, 40.2))
    assert text_of(*chain(*zip(first, second, strict=True))) == as_read(FIGURES)


def test_a_ruled_table_keeps_its_short_cells_and_not_its_rules():
    rows = [("Sales by year", "2021", "Change"), ("Oil", "3,797", "-4"), ("Tin", "15", "7")]
    cells = [
        filled("serif", cell, "line", x=44 + 110 * across, y=700 - 20 * down)
        for down, row in enumerate(rows)
        for across, cell in enumerate(row)
    ]
    rules = [f"40 {714 - 20 * n} 330 0.6 re f {40 + 110 * n} 654 0.6 60 re f" for n in range(4)]
    assert text_of(*rules, *cells).split() == " ".join(map(" ".join, rows)).split()


def beside_live_text(*outlines):
    builder = Builder()
    font = builder.font("serif", "Before After").map(builder.pdf)
    builder.page(builder.show(font, "Before", y=780), *outlines, builder.show(font, "After", y=100))
    return builder.bytes()


def test_outlines_keep_their_place_among_live_text_and_are_noted():
    document = detofu.open(beside_live_text(filled("serif", FIGURES)))
    assert document.extract_text() == as_read(f"Before\n{FIGURES}\nAfter")
    [finding] = document.findings
    assert (finding.kind, finding.pages) == (detofu.FindingKind.OUTLINES, (1,))


@pytest.mark.parametrize(
    ("mode", "kinds"), [(0, []), (3, ["ocr layer"])], ids=["live", "invisible"]
)
def test_outlines_under_text_are_not_doubled(mode, kinds):
    builder = Builder()
    font = builder.font("serif", FIGURES).map(builder.pdf)
    builder.page(filled("serif", FIGURES), f"{mode} Tr", builder.show(font, FIGURES, size=12))
    document = detofu.open(builder.bytes())
    assert document.extract_text() == as_read(FIGURES)
    assert [finding.kind for finding in document.findings] == kinds


def test_nor_are_they_doubled_where_their_highlight_is_drawn_just_before():
    builder = Builder()
    font = builder.font("serif", FIGURES).map(builder.pdf)
    builder.page("0 748 38 10 re f", filled("serif", FIGURES), builder.show(font, FIGURES, size=12))
    assert detofu.extract_text(builder.bytes()) == as_read(FIGURES)


def moved(content, up):
    return f"q 1 0 0 1 0 {up} cm {content} Q"


def test_an_apostrophe_with_the_outline_of_the_comma():
    glyphs = [filled("serif", "Oslo"), moved(filled("serif", ",", x=65.5), 7.5)]
    line = filled("serif", "s mills, ships, and shops", x=68.5)
    assert text_of(*glyphs, line).replace("’", "'") == as_read("Oslo's mills, ships, and shops")


def test_latin_and_cyrillic_letters_with_one_outline_go_by_their_words():
    text = "В сентябре завод выпустил software\nfor good shops, чем в прошлом году."
    assert text_of(filled("hei", text)) == as_read(text)


def test_leaders_are_kept_and_do_not_hide_the_text():
    lines = [
        f"{word} {'.' * 110} {page}"
        for page, word in enumerate(["Sales", "Costs", "Oil", "Tin"], 5)
    ]
    assert text_of(filled("serif", "\n".join(lines))).split() == " ".join(lines).split()


def test_a_typed_row_of_hyphens_between_two_lines():
    text = FIGURES.replace("\n", f"\n{'-' * 30}\n")
    assert text_of(filled("serif", text)).replace(" ", "") == as_read(text).replace(" ", "")


def test_a_leader_of_ellipses():
    text = f"電力ケーブルの出荷{'…' * 24}3\n工場へは船で運ぶ{'…' * 25}7"
    assert text_of(filled("mincho", text)).replace(" ", "") == as_read(text)


def test_a_half_width_comma_in_a_japanese_number_is_not_followed_by_a_space():
    cells = (filled("serif", char, x=100 + 6 * n) for n, char in enumerate("24,385"))
    assert text_of(filled("mincho", "電力の出荷"), *cells) == as_read("電力の出荷24,385")
