import pytest
from bidi.algorithm import get_display
from hypothesis import given, settings
from hypothesis import strategies as st

import detofu
from tests.builders import Builder
from tests.builders.typewriter import PITCH, Typewriter


def read(*typed, direction="R"):
    """Lay the lines out as a word processor would, and read them back."""
    typewriter = Typewriter()
    for row, line in enumerate(typed):
        typewriter.type(get_display(line, base_dir=direction), y=700 - 13 * row)
    return typewriter.lines()


@pytest.mark.parametrize(
    "line",
    [
        "בגן יש 17 עצים",
        "השכר עלה 12.5% מאז מאי",
        "התקשרו 03-1234567 היום",
        "קנינו מסך HD 720 חדש",
        "הכיסא (הישן) נשבר, אז [זרקנו] אותו.",
        "הקובץ נשמר Save (F2) שוב ושוב",
        "بلغت الزيادة 40% هذا العام",
        "ولد في ١٩٨٧/٣/٢ في الريف",
        "قال «نعم» ثم ذهب.",
    ],
)
def test_a_line_is_read_as_it_was_typed(line):
    assert read(line) == [line]


def test_hebrew_words_in_an_english_line():
    line = "The sign on the door said ברוכים הבאים, in blue."
    assert read(line, direction="L") == [line]


def test_a_line_takes_its_paragraphs_direction():
    lines = ["את התוכנה הזאת כתבנו בעצמנו בשפת", "Plain Old Standard Pascal בלבד."]
    assert read(*lines) == lines


def test_brackets_that_are_mapped_as_typed_are_not_mirrored_again():
    assert Typewriter().type("הכיסא (הישן) נשבר"[::-1]).lines() == ["הכיסא (הישן) נשבר"]


def test_brackets_that_are_mapped_as_typed_may_close_on_a_later_line():
    lines = ["הכיסא (הישן", "מאוד) נשבר"]
    typewriter = Typewriter()
    for row, line in enumerate(lines):
        typewriter.type(line[::-1], y=700 - 13 * row)
    assert typewriter.lines() == lines


def test_a_ligature_keeps_its_letters_in_order():
    assert Typewriter().type(["م", "لا", "ك"]).lines() == ["كلام"]


def test_actual_text_is_in_logical_order_already():
    typewriter = (
        Typewriter().type("abc", x=40, actual_text="كبير").type("de", 70, actual_text="بيت")
    )
    assert typewriter.lines() == ["بيت كبير"]


def test_glyphs_may_be_drawn_from_the_right():
    assert Typewriter().type("بيت كبير", x=200, step=-PITCH).lines() == ["بيت كبير"]


@pytest.mark.parametrize("mark_first", [True, False])
def test_a_vowel_mark_follows_the_letter_that_it_lies_over(mark_first):
    strokes = [("\u064f", 52), ("ك", 52)][:: 1 if mark_first else -1]
    typewriter = Typewriter().type("بت", x=40)
    for text, x in strokes:
        typewriter.type(text, x)
    assert typewriter.lines() == ["ك\u064fتب"]


def test_a_rows_cells_run_from_the_right_and_stay_whole():
    page = Typewriter().type("12", x=40).type("A4", x=100).type("ריינ", x=160).page()
    assert page.text == "נייר A4 12\n"
    assert page.extract_text(layout=True).split() == ["12", "A4", "נייר"]


WORDS = st.sampled_from(["שלום", "עולם,", "(בית)", "ספר.", "25%", "3.14", "PDF", "A4", "-", "1-2"])


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(WORDS, max_size=6))
def test_what_is_read_lays_out_as_the_page_does(words):
    typed = " ".join(["אם", "כן", "אז", *words, "סוף"])
    (line,) = read(typed)
    assert get_display(line, base_dir="R") == get_display(typed, base_dir="R")


def test_kerned_letters_that_are_drawn_leftwards_keep_their_order():
    typewriter = Typewriter()
    for letter, x in zip("عربية", (100, 94, 90, 84, 78), strict=True):
        typewriter.type(letter, x)
    assert typewriter.lines() == ["عربية"]


def test_vowelled_letters_that_are_drawn_leftwards_keep_their_order():
    builder, word = Builder(), "كَتَبَ"
    font = builder.font("serif", "nuh'").map(
        builder.pdf, dict(zip("nuh'", "كتب\u064e", strict=True))
    )
    widths = {"n": 400, "u": 400, "h": 400, "'": 0}
    font.dictionary.DescendantFonts[0].W = [
        item
        for char, width in widths.items()
        for item in (int.from_bytes(font.codes[char]), [width])
    ]
    places = zip("n'u'h'", (100, 101, 96, 97, 92, 93), strict=True)
    builder.page(*(builder.show(font, char, x) for char, x in places))
    assert detofu.extract_text(builder.bytes(), trust_maps=True) == f"{word}\n\f"
