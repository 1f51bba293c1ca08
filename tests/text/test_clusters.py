import pytest
from pikepdf import Dictionary, Name

import detofu
from tests.builders import Builder, healthy
from tests.builders.typewriter import Typewriter


def test_the_first_word_of_a_line_keeps_its_space():
    typewriter = Typewriter().type("Long enough", y=700).type("A dog", y=686).type("7 up", y=672)
    assert typewriter.lines() == ["Long enough", "A dog", "7 up"]


def test_letter_spacing_makes_no_spaces():
    assert Typewriter().type("CONTENTS", step=8).lines() == ["CONTENTS"]


def shown(operators):
    builder = Builder()
    builder.resources.Font.H = Dictionary(Subtype=Name.Type1, BaseFont=Name.Helvetica)
    builder.page(f"BT /H 10 Tf 40 700 Td {operators} ET")
    return detofu.extract_text(builder.bytes()).strip()


@pytest.mark.parametrize(
    ("first", "second", "text"),
    [
        ("1,140.5", "2,053.5", "1,140.5 2,053.5"),
        ("1.140,5", "0,25", "1.140,5 0,25"),
        ("1,14", "0.5", "1,140.5"),
        ("192.16", "8.10.1", "192.168.10.1"),
        ("20", "24", "2024"),
    ],
)
def test_a_slight_gap_separates_two_amounts_but_no_other_digits(first, second, text):
    assert shown(f"[(Oil {first}) -100 ({second})] TJ") == f"Oil {text}"


@pytest.mark.parametrize("narrowing", ["50 Tz", ".5 0 0 1 40 700 Tm"])
def test_condensed_text_has_narrow_spaces(narrowing):
    assert shown(f"{narrowing} [(A) -250 (do) -60 (g) -250 (barks)] TJ") == "A dog barks"


@pytest.mark.parametrize(
    ("operators", "text"),
    [
        ("4 Tc [(A) -900 (W) 80 (AY OUT)] TJ", "A WAY OUT"),
        ("4 Tc (1234) Tj", "1 2 3 4"),
        ("20 Tc (12 34) Tj", "1 2 3 4"),
    ],
)
def test_wide_letter_spacing_is_known_by_its_own_spaces(operators, text):
    assert shown(operators) == text


@pytest.mark.parametrize(
    ("accent", "letter", "joined"),
    [("ˆ", "e", "ê"), ("¨", "ı", "ï"), ("¸", "c", "ç"), ("\u0301", "a", "á"), ("ˆ", "p", "p̂")],
)
@pytest.mark.parametrize("accent_first", [True, False])
def test_an_accent_joins_the_letter_that_it_lies_over(accent, letter, joined, accent_first):
    typewriter = Typewriter().type("a t", x=40)
    for text in [accent, letter][:: 1 if accent_first else -1]:
        typewriter.type(text, x=58)
    page = typewriter.type("te", x=64).page()
    assert page.text == f"a t{joined}te\n"
    assert [char.text for char in page.chars] == ["a", "t", joined, "t", "e"]


@pytest.mark.parametrize(("drop", "text"), [(2, "Kṛta."), (0, "Kr.ta.")])
def test_a_stop_that_is_lowered_under_a_letter_is_its_dot(drop, text):
    typewriter = Typewriter().type("Kr").type(".", x=46, y=700 - drop).type("ta.", x=52)
    assert typewriter.lines() == [text]


def test_a_dotted_line_gives_no_dots_to_what_is_written_on_it():
    text = Typewriter().type("Name ..........").type("Susan", x=76, y=702).page().text
    assert text.count(".") == 10


def test_an_accent_beside_a_letter_stays():
    assert Typewriter().type("`ls` x^2 ~me").lines() == ["`ls` x^2 ~me"]


def test_an_empty_actual_text_leaves_a_gap():
    typewriter = Typewriter().type("one").type("***", x=58, actual_text="").type("two", x=76)
    assert typewriter.lines() == ["one two"]


def test_actual_text_is_one_char_with_the_box_of_all_its_marks():
    (char,) = Typewriter().type("xyz", actual_text="sum").page().chars
    assert (char.text, char.box[0], char.box[2], char.confidence) == ("sum", 40, 58, 1)


def test_actual_text_that_says_what_the_glyphs_do_leaves_them_apart():
    page = Typewriter().type("to be", actual_text="to be").page()
    assert [word.text for word in page.words] == ["to", "be"]


def test_text_over_other_text_keeps_what_they_have_in_common():
    builder = Builder()
    font = builder.font("serif", "2.17").map(builder.pdf)
    builder.page(builder.show(font, "2.1", y=700), builder.show(font, "2.7", y=700.4))
    assert detofu.extract_text(builder.bytes()).split() == ["2.1", "2.7"]


def test_an_upright_number_that_is_drawn_last_stays_in_its_column():
    builder = Builder()
    down = builder.font("mincho", "令和年の出荷", vertical=True).map(builder.pdf)
    across = builder.font("mincho", "12").map(builder.pdf)
    builder.page(
        builder.show(down, "令和", 300, 700),
        builder.show(down, "年の出荷", 300, 670),
        builder.show(across, "12", 295, 671.5),
    )
    assert detofu.extract_text(builder.bytes()).split() == ["令和12年の出荷"]


def test_dot_leaders_do_not_widen_the_letter_spacing_of_their_line():
    dots = "(.) -190 " * 30
    line = shown(f"[(Tidal) -250 (range) -190 {dots} (12)] TJ")
    assert line == f"Tidal range {'. ' * 30}12"


@pytest.mark.parametrize(("space", "text"), [("( ) Tj", "ab\u200c cd"), ("", "ab\u200ccd")])
def test_a_non_joiner_that_is_drawn_as_a_space_takes_no_room(space, text):
    joined = "/Span<</ActualText<FEFF0062200C>>>BDC [(b ) 278] TJ EMC"
    assert shown(f"(a) Tj {joined} {space} (cd) Tj") == text


def test_a_confidence_is_a_float_where_every_glyph_is_certain():
    page = detofu.open(healthy("serif", "Sure"), trust_maps=True).pages[0]
    assert {repr(each.confidence) for each in (*page.chars, *page.words)} == {"1.0"}
