import pytest

import detofu
from tests.builders import broken, healthy
from tests.decide.predictions import decided
from tests.texts import FIGURES, SUNDANESE, as_read


@pytest.mark.parametrize(("around", "meant"), [("fi_ed", "l"), ("20_9th", "1")])
def test_context_breaks_a_tie(around, meant):
    tie = {"I": 10, "l": 10, "1": 10}
    decision = decided(*(tie if char == "_" else char for char in around))[2]
    assert (decision.text, decision.reason) == (meant, "context")


def test_what_nothing_settles_is_doubtful_and_has_runners_up():
    [decision] = decided({"3": 10, "8": 10})
    assert decision.confidence == pytest.approx(0.5, abs=0.05)
    assert {decision.text, decision.runners_up[0][0]} == {"3", "8"}


def test_the_minimum_confidence_sets_what_is_unread():
    [decision] = decided({"3": 10, "8": 10}, min_confidence=0.9)
    assert (decision.text, decision.reason) == ("\ufffd", "unsure")


def test_clear_digits_are_sure():
    chars = detofu.open(broken("serif", FIGURES)).pages[0].chars
    assert min(char.confidence for char in chars if char.text in "23456789") > 0.99


def test_another_script_is_unread_and_not_passed_off():
    document = detofu.open(broken("sundanese", SUNDANESE))
    assert set(document.pages[0].text) == {"\ufffd", "\n"}
    assert "not among the characters that detofu knows" in document.warnings[0]


def test_another_script_keeps_its_own_right_map():
    document = detofu.open(healthy("sundanese", SUNDANESE))
    assert (f"{document.pages[0].text}\f", document.warnings) == (as_read(SUNDANESE), [])
