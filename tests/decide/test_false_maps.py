import string

import pytest
from pikepdf import Name

import detofu
from detofu._values import Claim, MappingSource
from tests.builders import Builder, broken, healthy
from tests.decide.predictions import Drawing, decided
from tests.texts import ENGLISH, FIGURES, JAPANESE, RUSSIAN, as_read

LIES = {
    "swapped digits": {"7": "9", "9": "7"},
    "one digit twice": {"9": "7"},
    "partial": dict.fromkeys("eo3"),
    "shifted": {char: chr(ord(char) + 1) for char in FIGURES},
    "private use": {char: chr(0xF000 + ord(char)) for char in FIGURES},
    "controls": dict.fromkeys(FIGURES, "\x01"),
    "empty": dict.fromkeys(FIGURES, ""),
    "letters as Han": {char: chr(0x7280 + ord(char)) for char in string.ascii_letters},
}


@pytest.mark.parametrize("lie", LIES)
def test_a_false_map_is_overruled(lie):
    document = detofu.open(healthy("serif", FIGURES, but=LIES[lie]))
    assert document.pages[0].text == f"{FIGURES}\n"
    assert document.fonts[0].status in ("false map", "partial map")


def test_an_overruled_map_is_reported():
    [warning] = detofu.open(healthy("serif", FIGURES, but={"9": "7"})).warnings
    assert warning == "font Anonymous: its text was false for 1 glyph in 1 place: 7 → 9"


def test_trusting_maps_keeps_the_lie_but_fills_the_gaps():
    data = healthy("serif", FIGURES, but={"9": "7", "w": None})
    assert detofu.extract_text(data, trust_maps=True) == as_read(FIGURES.replace("9", "7"))


@pytest.mark.parametrize("told", ["O", "f", ""])
def test_a_ligature_mapped_to_one_letter_or_none(told):
    data = healthy("serif", "The ﬁrst proﬁt was made in May.", but={"ﬁ": told})
    assert detofu.extract_text(data) == as_read("The first profit was made in May.")


def test_a_legacy_cyrillic_font_that_claims_to_be_winansi():
    codes = {char: char.encode("cp1251")[0] for char in RUSSIAN}
    lies = {char: char.encode("cp1251").decode("cp1252") for char in RUSSIAN}
    assert detofu.extract_text(healthy("serif", RUSSIAN, "truetype", lies, codes=codes)) == as_read(
        RUSSIAN
    )


def test_a_maths_font_whose_operators_read_as_digits():
    builder = Builder()
    words = builder.font("serif", FIGURES).map(builder.pdf)
    signs = builder.font("serif", "=−×").map(builder.pdf, {"=": "5", "−": "2", "×": "3"})
    pieces = zip([words, signs] * 4, "8−1×4=4", strict=False)
    builder.page(
        *(builder.show(font, char, x=40 + 10 * n) for n, (font, char) in enumerate(pieces))
    )
    assert "".join(detofu.extract_text(builder.bytes()).split()) == "8−1×4=4"


def test_glyph_names_that_contradict_the_drawings():
    builder, font = Builder.of("serif", ENGLISH, "type3")
    names, procedures = font.dictionary.Encoding.Differences, font.dictionary.CharProcs
    for place, letter in zip(range(1, len(names), 2), string.ascii_letters, strict=False):
        procedures[f"/{letter}"], names[place] = procedures[names[place]], Name(f"/{letter}")
    assert detofu.extract_text(builder.bytes()) == as_read(ENGLISH)


def test_radicals_become_ideographs():
    assert detofu.extract_text(healthy("mincho", JAPANESE, but={"月": "⽉"})) == as_read(JAPANESE)


@pytest.mark.parametrize(("face", "text"), [("mincho", "①㈱﨑△ＡｱⅣ"), ("serif", "ﬁ ½ x² Ωµ")])
def test_right_text_is_never_normalised(face, text):
    data = healthy(face, text)
    assert detofu.extract_text(data) == as_read(text)
    assert detofu.open(data).to_bytes() == data


def test_capitals_drawn_for_small_letters_are_not_a_lie():
    data = healthy("serif", FIGURES.upper(), but={char.upper(): char for char in FIGURES})
    assert detofu.extract_text(data).lower() == as_read(FIGURES.lower())
    assert detofu.open(data).fonts[0].status == "healthy"


def test_an_invisible_layer_is_left_alone():
    builder = Builder()
    font = builder.font("serif", "abc").map(builder.pdf, {"a": "O", "b": "C", "c": "R"})
    builder.page("3 Tr", builder.show(font, "abc"))
    assert detofu.extract_text(builder.bytes()) == as_read("OCR")


def test_invisible_text_without_a_map_is_read_by_its_shapes():
    builder = Builder()
    builder.page("3 Tr", builder.show(builder.font("mincho", JAPANESE), JAPANESE))
    assert detofu.extract_text(builder.bytes()) == as_read(JAPANESE)


def test_a_false_map_is_false_for_its_fonts_invisible_glyphs_too():
    builder, shown, hidden = Builder(), "the broad meadow", "sky"
    font = builder.font("serif", shown + hidden)
    font.map(builder.pdf, {char: chr(ord(char) - 1) for char in font.codes if char != " "})
    builder.page(builder.show(font, shown), "3 Tr", builder.show(font, hidden, y=730))
    assert detofu.extract_text(builder.bytes()) == as_read(f"{shown}\n{hidden}")


def test_codes_that_fall_among_arabic_letters_claim_nothing():
    codes = {char: 0x627 + place for place, char in enumerate(sorted(set(JAPANESE)))}
    assert detofu.extract_text(broken("mincho", JAPANESE, codes=codes)) == as_read(JAPANESE)


def test_a_font_without_a_map_is_not_called_false():
    assert detofu.open(broken("mincho", JAPANESE)).fonts[0].status == "no map"


def test_a_full_width_digit_is_overruled_as_readily_as_a_narrow_one():
    sound = [
        Drawing(char, given=Claim(char, MappingSource.MAP), advance=1) for char in "第条の規定"
    ]
    three = Drawing({"３": 5.5, "６": -4}, given=Claim("６", MappingSource.MAP), advance=1)
    assert decided(three, *sound)[0].text == "３"
