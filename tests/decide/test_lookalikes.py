"""Glyphs that their shapes alone do not settle."""

from dataclasses import replace

import pytest

from detofu.values import DOUBTFUL
from tests.decide.predictions import Drawing, decided, spelt

PLAIN_OVAL = {"0": 8, "O": 5.4}  # as the recogniser reads a monospaced O
DOTTED_OVAL = {"ʘ": 6, "0": 5, "Θ": 3.5, "6": -1}


def digits(text, **measures):
    return {char: Drawing(char, **measures) for char in text}


def test_words_and_the_other_oval_settle_the_o_of_a_part_number():
    text = "Open Office in 2010 with 7O40-3O5 and 9O02"
    assert spelt(text, {"O": Drawing(PLAIN_OVAL), "0": Drawing(DOTTED_OVAL)})[0] == text


def test_an_oval_wider_than_the_digits_is_doubtful_among_them():
    oval = Drawing({"0": 8, "O": 6.5}, advance=0.66)
    _, decisions = spelt("73O5-2O8", digits("23578", advance=0.5) | {"O": oval})
    assert decisions["O"].confidence < DOUBTFUL
    assert {decisions["O"].text, decisions["O"].runners_up[0][0]} == {"0", "O"}


def test_a_clear_o_that_stands_only_in_a_number_is_doubtful():
    oval = Drawing({"O": 9, "0": 5}, advance=0.78)
    text, decisions = spelt("73O5", digits("357", advance=0.5) | {"O": oval})
    assert (text, decisions["O"].runners_up[0][0]) == ("73O5", "0")
    assert decisions["O"].confidence < DOUBTFUL


def test_an_oval_as_wide_as_the_digits_is_a_sure_zero():
    oval = Drawing({"0": 8, "O": 6}, advance=0.5)
    text, decisions = spelt("7305", digits("357", advance=0.5) | {"0": oval})
    assert (text, decisions["0"].confidence > 0.99) == ("7305", True)


def test_a_zero_may_be_a_little_wider_than_proportional_digits():
    others = {d: Drawing(d, advance=w) for d, w in zip("735", (0.47, 0.5, 0.52), strict=True)}
    text, decisions = spelt("7305", others | {"0": Drawing({"0": 8, "O": 6}, advance=0.55)})
    assert (text, decisions["0"].confidence > DOUBTFUL) == ("7305", True)


def test_a_round_oval_among_digits_of_no_known_width_is_doubtful():
    _, decisions = spelt(
        "7O1O1 1O7", {"O": Drawing({"O": 7, "0": 6}), "1": Drawing({"1": 9, "l": 7})}
    )
    assert decisions["O"].confidence < DOUBTFUL


def test_a_stem_among_digits_that_is_drawn_more_like_a_capital_is_doubtful():
    stem = Drawing({"I": 8, "1": 7}, advance=0.5)
    _, decisions = spelt("7I7 7I", {"I": stem})
    assert decisions["I"].confidence < DOUBTFUL


def test_a_plain_oval_of_a_monospaced_font_with_no_other_is_doubtful():
    assert spelt("Serial 83O4", {"O": Drawing({"0": 8, "O": 4.8})})[1]["O"].confidence < DOUBTFUL


def test_two_glyphs_that_want_one_character_alike_are_both_doubtful():
    tie = {"3": 10, "8": 9}
    assert max(each.confidence for each in decided(tie, tie, apart=True)) < DOUBTFUL


def test_a_circle_in_a_font_of_wide_digits_is_zero():
    circle = Drawing({"〇": 7, "○": 6, "0": 4.5}, advance=1)
    words = {char: Drawing(char, font=1, advance=1) for char in "第号"}
    assert spelt("第2730号", digits("237", advance=1) | words | {"0": circle})[0] == "第２７３０号"


@pytest.mark.parametrize(("top", "meant"), [(0.58, "COO"), (0.44, "coo")])
def test_a_tiny_subset_takes_its_case_from_the_text_around(top, meant):
    around = digits("aemnr", top=0.44) | digits("BH", top=0.58)
    subset = {
        "1": Drawing({"c": 6, "C": 5.5}, font=1, top=top),
        "2": Drawing({"o": 6, "O": 5.5}, font=1, top=top),
    }
    assert spelt("Barn 122 Hem", around | subset)[0] == f"Barn {meant} Hem"


def test_the_text_around_lends_its_heights_as_they_were_drawn():
    around = digits("aemnr", top=0.55, advance=0.75) | digits("BH", top=0.72, advance=0.75)
    for enlarged in around.values():
        enlarged.use = replace(enlarged.use, advance=0.6)
    subset = {"1": Drawing({"s": 6, "S": 6}, font=1, top=0.58)}
    assert spelt("Barn 1 Hem", around | subset)[0] == "Barn S Hem"


def test_low_capitals_with_nothing_taller_are_not_small_ones():
    subset = {char: Drawing({char: 5, (char.lower(), "small"): 8}, top=0.58) for char in "DHL"}
    assert spelt("DHL", subset)[0] == "DHL"


def test_a_bar_as_long_as_that_of_the_plus_is_a_minus():
    bar = {"–": 8, "−": 7.5}
    assert spelt("7+2 5−3", {"−": Drawing(bar)})[0] == "7+2 5−3"
    assert spelt("7+2 5–3", {"–": Drawing(bar, advance=0.5)})[0] == "7+2 5–3"


def test_a_bar_that_takes_an_operators_room_is_a_minus():
    bar = Drawing({"–": 8, "−": 7.5}, advance=0.78, left=0.08)
    assert spelt("5−3", {"−": bar})[0] == "5−3"


def test_a_short_bar_of_a_monospaced_font_is_a_hyphen():
    assert spelt("Part 37-52", {"-": Drawing({"–": 9, "-": 6.5}, right=0.45)})[0] == "Part 37-52"


def test_a_raised_dot_is_no_stop():
    dot = Drawing({"·": 7, ".": 5}, bottom=0.2, top=0.3)
    assert spelt("2·5", {"·": dot})[0] == "2·5"


def test_two_bars_are_too_thick_for_one():
    bars = Drawing({"二": 4, "一": 4}, bottom=0.2, top=0.55, advance=1)
    assert spelt("二般", {"二": bars})[0] == "二般"


def test_a_cup_in_a_font_of_operators_is_a_union():
    signs = {char: Drawing(char, font=1) for char in "∈∩"}
    signs["∪"] = Drawing({"∪": 7, "U": 4}, font=1)
    assert spelt("let x ∈ A ∩ B ∪ C hold", signs)[0] == "let x ∈ A ∩ B ∪ C hold"


def test_a_ring_after_a_half_width_katakana_voices_it():
    ring = Drawing({"˚": 6, "゜": 5.5, ("。", "turned"): 4}, bottom=0.65, top=0.85, advance=0.25)
    assert spelt("コヒﾟー", {"ﾟ": ring})[0][2] == "ﾟ"


def test_text_that_is_not_east_asian_has_no_vertical_forms():
    tilde = Drawing({("(", "turned"): 6, "~": 4}, font=1)
    text = "a quick brown fox jumped over ~80 LAZY BIG dogs"
    assert spelt(text, {"~": tilde})[0] == text


@pytest.mark.parametrize(("text", "meant"), [("ſo we pa_ed", "ſſ"), ("so we pu_ed", "ff")])
def test_a_ligature_of_long_s_needs_a_font_that_has_the_letter(text, meant):
    assert spelt(text, {"_": Drawing({"ſſ": 8, "ff": 7})})[1]["_"].text == meant


def test_context_reaches_across_the_gap_between_two_ideographs():
    assert spelt("土 地", {"土": Drawing({"士": 8, "土": 7})})[0] == "土 地"


def test_a_rare_ideograph_is_looked_at_more_closely_before_a_common_one_replaces_it():
    rare = Drawing({"裹": 9, "裏": 4.5}, advance=1)
    assert decided(*"その", rare, *"側には")[2].text == "裏"
    rare.closer = Drawing({"裹": 13, "裏": 1}, advance=1)
    assert decided(*"その", rare, *"側には")[2].text == "裹"
