"""For each kind of evidence, a glyph that only it puts right."""

from dataclasses import fields, replace

import pytest

from detofu._decide.tuning import FITTED, Weights
from detofu._values import Claim, Witness
from tests.decide.seen import Drawing, decided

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
            Drawing({"8": 10, "3": 9}, font=1, given=Claim("8", Witness.MAP), outline="eight"),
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


def test_a_claim_settles_a_close_call():
    close = {"3": 10, "8": 9.5}
    assert decided(close)[0].text == "3"
    assert decided(Drawing(close, given=Claim("8", Witness.MAP)))[0].text == "8"
