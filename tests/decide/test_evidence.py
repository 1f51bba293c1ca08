"""For each kind of evidence, a glyph that only it puts right."""

import math
from dataclasses import fields, replace
from string import ascii_lowercase

import pytest

from detofu._decide.glyphs.evidence import font_metrics, marks, repertoire, shapes
from detofu._decide.glyphs.tuning import FITTED, Weights
from detofu._values import Claim, MappingSource
from detofu.values import UNREAD
from tests.decide.predictions import Drawing, decided, spelt
from tests.texts import JAPANESE

# By weight: the true text of the first glyph, the glyphs, and whether they stand apart.
CASES = {
    "shape": ("q", [{"q": 12, "e": 6}], True),
    "frequency": ("e", [{"ě": 11, "e": 8}, Drawing("e", font=1), Drawing("w", font=1)], True),
    "ideograph_frequency": ("時", [{"塒": 12, "時": 7}], True),
    "context": ("q", [{"g": 10, "q": 10}, *"uestion"], False),
    "font_metrics": (
        "s",
        [Drawing({"S": 10, "s": 7}, top=0.5), Drawing("a", top=0.5), Drawing("n", top=0.5), *"AB"],
        True,
    ),
    "repertoire": ("〕", [{"]": 8, "〕": 7}, "〔"], True),
    "marks": ("●", [{"•": 8, "●": 7}], True),
    "glyph_order": (
        "8",
        [
            Drawing({"3": 10, "8": 8}, place=28),
            Drawing("7", place=27),
            Drawing("9", place=29),
            *"ab",
        ],
        True,
    ),
    "outline": (
        "8",
        [
            Drawing({"3": 10, "8": 9}, outline="eight"),
            Drawing(
                {"8": 10, "3": 9}, font=1, given=Claim("8", MappingSource.MAP), outline="eight"
            ),
        ],
        True,
    ),
    "duplicate": ("8", [{"3": 10, "8": 9}, "3"], True),
}


@pytest.mark.parametrize("weight", [field.name for field in fields(Weights)])
def test_a_glyph_is_right_with_the_evidence_and_wrong_without(weight):
    truth, glyphs, apart = CASES[weight]
    assert decided(*glyphs, apart=apart)[0].text == truth
    assert decided(*glyphs, apart=apart, weights=replace(FITTED, **{weight: 0}))[0].text != truth


# By the constant that sets a rule's strength: its module, a text, and the drawing and truth of "_".
DETAILS = {
    "_BARE_ONE": (marks, "_ cat", Drawing({"l": 8.5, "1": 8}, right=0.1, advance=0.6), "1"),
    "_WIDE_L": (font_metrics, "_ cat", Drawing({"l": 9, "1": 8}, advance=0.5), "1"),
    "_AMONG_DIGITS": (repertoire, "2 7 3 _", Drawing({"〇": 16, "0": 8}), "0"),
    "_AMONG_CAPITALS": (repertoire, "B D G R _", Drawing({"l": 9.5, "I": 8}), "I"),
    "_PER_LETTER": (repertoire, "жёлтый дождь _", Drawing({"n": 9.5, "п": 8}), "п"),
    "_STRAY_ALPHABET": (
        repertoire,
        "a quick brown fox jumped over LZY BIG DUCK Δ_Σ",
        Drawing({"A": 8, "Α": 8}),
        "A",
    ),
    "_NARROW_O": (font_metrics, "bad _", Drawing({"0": 9, "O": 8}), "O"),
    "_IN_LINE": (font_metrics, "B D _", Drawing({"!": 11, "I": 8}), "I"),
    "_NOT_A_BAR": (font_metrics, "bad _", Drawing({"|": 11.5, "l": 8}), "l"),
}


@pytest.mark.parametrize("constant", DETAILS)
def test_each_detail_puts_a_glyph_right(constant, monkeypatch):
    module, text, drawing, truth = DETAILS[constant]
    assert spelt(text, {"_": drawing})[1]["_"].text == truth
    monkeypatch.setattr(module, constant, 0)
    assert spelt(text, {"_": drawing})[1]["_"].text != truth


def mapped(guesses, text):
    return Drawing(guesses, given=Claim(text, MappingSource.MAP))


def coded(guesses, text):
    return Drawing(guesses, given=Claim(text, MappingSource.CODE))


TRUE_MAP = {char: mapped(char, char) for char in "abc"}
TABULAR_DIGITS = {char: Drawing(char, advance=0.5) for char in "27"}
# By rule: the value that switches it off, a text, some of its drawings, and the truth of "_".
RULES = {
    "font_metrics._NOT_SMALL": (0, "b d _", {"_": Drawing({("b", "small"): 15, "6": 8})}, "6"),
    "font_metrics._give_shape": (
        lambda *_: None,
        "b d _",
        {"_": Drawing({("r", "small"): 20, "P": 12, "R": 8})},
        "R",
    ),
    "font_metrics._DIGIT_WIDTH": (
        0,
        "2 7 cat _",
        TABULAR_DIGITS | {"_": Drawing({"B": 10, "8": 8}, advance=0.5)},
        "8",
    ),
    "font_metrics._TOO_WIDE": (
        0,
        "2 7 cat _",
        {"2": Drawing("2", advance=0.5), "_": Drawing({"0": 11, "O": 8}, advance=0.8)},
        "O",
    ),
    "repertoire._ABSENT_SCRIPT": (0, "bring _", {"_": Drawing({"и": 11, "u": 8})}, "u"),
    "repertoire._ABSENT_LATIN_IN_CJK": (
        0,
        "時 間 語 _",
        {"_": Drawing({"丁": 8, "T": 6.75})},
        "丁",
    ),
    "glyph_order._IN_ORDER": (
        0,
        "7 ab _",
        {"7": Drawing("7", place=27), "_": Drawing({"3": 9, "8": 8}, place=28)},
        "8",
    ),
    "claims._ANOTHER_DIGIT": (0, "_", {"_": mapped({"B": 11.5, "8": 10, "3": 0}, "3")}, "8"),
    "claims._STRONGEST_CLAIM": (0, "_", {"_": coded({"3": 9, "8": 8}, "8")}, "8"),
    "shapes._STRANGE_FONT": (
        0,
        "abcdef _",
        dict.fromkeys("abcdef", Drawing({"#": 1, "%": 0})) | {"_": Drawing({"o": 7, "#": -9})},
        UNREAD,
    ),
    "context._IN_A_CODE": (1, "d_g 12_45 67_89 31_27", {"_": Drawing({"o": 8, "0": 4})}, "o"),
    "context._SHORTEST_LEADER": (
        math.inf,
        "cat _________ 7",
        {"_": Drawing({"·": 8, ".": 4})},
        "·",
    ),
    "agreement._may_pass_for": (
        lambda *_: False,
        "abc _",
        TRUE_MAP | {"_": mapped({"ε": 12, "e": 0}, "ɛ")},
        "ɛ",
    ),
    "agreement._LIGATURES_SURER": (
        1,
        "abc _",
        TRUE_MAP | {"_": mapped({"fi": 9, "f": 1}, "f")},
        "fi",
    ),
    "agreement.Agreement.is_chance": (
        False,
        f"{ascii_lowercase} _",
        {char: coded({char: 4, "#": -6}, "#") for char in ascii_lowercase}
        | {"_": coded({"§": 8, "8": 6.5}, "§")},
        "8",
    ),
}


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_puts_a_glyph_right(rule, monkeypatch):
    switched_off, text, drawings, truth = RULES[rule]
    assert spelt(text, drawings)[1]["_"].text == truth
    monkeypatch.setattr(f"detofu._decide.glyphs.evidence.{rule}", switched_off)
    assert spelt(text, drawings)[1]["_"].text != truth


def test_a_large_font_with_no_other_vertical_form_is_taken_to_have_none(monkeypatch):
    text, numeral = f"{JAPANESE} _".replace("\n", " "), Drawing({("=", "turned"): 9.2, "Ⅱ": 8})
    assert spelt(text, {"_": numeral})[1]["_"].text == "Ⅱ"
    monkeypatch.setattr(shapes, "_LARGE_FONT", math.inf)
    assert spelt(text, {"_": numeral})[1]["_"].text != "Ⅱ"


def test_a_claim_settles_a_close_call():
    close = {"3": 10, "8": 9.5}
    assert decided(close)[0].text == "3"
    assert decided(Drawing(close, given=Claim("8", MappingSource.MAP)))[0].text == "8"


def test_both_digits_of_a_swap_are_put_right_though_one_is_less_clear():
    sound = [Drawing(char, given=Claim(char, MappingSource.MAP)) for char in "124578abcdefghijk"]
    three = Drawing({"3": 6, "0": 2.8}, given=Claim("0", MappingSource.MAP))
    zero = Drawing({"0": 10, "3": 0}, given=Claim("3", MappingSource.MAP))
    assert [each.text for each in decided(three, zero, *sound, apart=True)[:2]] == ["3", "0"]
