"""What serves sloping scripts must not disturb the lines, numbers and spans of sound text."""

import pytest

import detofu
from tests.builders import fonts
from tests.builders.documents import Builder
from tests.decide.words.passages import face, passage, text_of


class WithLatin:
    """One typeface that has a script's glyphs and Latin ones, as Arial does."""

    def __init__(self, name):
        self._own, self._latin = face(name), fonts.face("serif")

    def __getitem__(self, key):
        return (self._latin if key < "\u2fff" else self._own)[key]


def page(name, language, latin=(), copies=(0,), mapped=True):
    """The language's passage, and then each Latin text at its place, in one font."""
    builder, lines = Builder(), [face(name).line(line) for line in text_of(language).split("\n")]
    marks = [mark for line in lines for mark in line]
    keys = [*(mark.key for mark in marks), *(text for text, _, _ in latin)]
    font = builder.font(WithLatin(name), "".join(keys))
    if mapped:
        font.map(builder.pdf, {mark.key: mark.said or None for mark in reversed(marks)})
    shown = [
        (mark.key, 20 + 12 * mark.x + right, 770 - 26 * number + 12 * mark.y)
        for number, line in enumerate(lines)
        for mark in line
        for right in copies
    ]
    builder.page(*(builder.show(font, text, x, y, size=12) for text, x, y in [*shown, *latin]))
    return builder.bytes()


def last_lines(pdf, count):
    return detofu.extract_text(pdf).strip().split("\n")[-count:]


def test_wide_letters_in_fake_bold_are_not_doubled():
    assert detofu.extract_text(page("arabic", "ar", copies=(0, 0.3))).strip() == text_of("ar")


def test_a_dash_in_a_tight_column_does_not_become_a_minus():
    column = [("350", 100, 600), ("-", 100, 587), ("530", 100, 574)]
    assert last_lines(page("hebrew", "he", column), 3) == ["350", "-", "530"]


def test_a_tight_column_that_is_drawn_upwards_keeps_its_numbers_apart():
    column = [("12", 100, 574), ("47", 100, 587), ("89", 100, 600)]
    assert last_lines(page("hebrew", "he", column), 3) == ["89", "47", "12"]


@pytest.mark.parametrize("gap", [3, 7])
def test_numbers_in_nastaliq_keep_the_gap_between_them(gap):
    width = sum(fonts.face("serif")[digit].advance for digit in "350") * 12 / 1000
    numbers = [("350", 100, 600), ("127", 100 + width + gap, 600)]
    assert last_lines(page("nastaliq", "ur", numbers), 1) == ["350 127"]


def test_a_letter_that_is_mapped_to_a_blank_is_not_given_twice():
    assert detofu.extract_text(passage("ur", mapped=True)).startswith("شہر کا نیا کتب")


def test_actual_text_that_copies_a_partial_map_hides_no_letters():
    text, builder = "The quick brown fox jumps over the lazy dog", Builder()
    font = builder.font("serif", f"{text} 2024 Total")
    font.map(builder.pdf, {char: "\x01" for char in font.codes if char.isalpha()})
    total = builder.show(font, "Total 2024", y=700)
    builder.page(builder.show(font, text), f"/Span <</ActualText ( 2024)>> BDC {total} EMC")
    assert last_lines(builder.bytes(), 1) == ["Total 2024"]


def test_a_section_sign_is_not_read_as_the_nearest_letter():
    signs = [(f"§{number}", 100, 620 - 20 * number) for number in range(1, 4)]
    assert last_lines(page("armenian", "hy", signs, mapped=False), 3) == ["§1", "§2", "§3"]


def test_a_sign_that_bridges_a_gap_after_a_wide_letter_leaves_no_space():
    builder, myanmar = Builder(), face("myanmar")
    ka, sign, ta = (myanmar.line(text)[-1].key for text in ("က", "ကိ", "တ"))
    font = builder.font(myanmar, ka + sign + ta)
    font.map(builder.pdf, {ka: "က", sign: "ိ", ta: "တ"})
    end = 20 + myanmar[ka].advance * 12 / 1000
    places = (ka, 20, 700), (sign, end + 1.2, 700), (ta, end + 2.4, 700)
    builder.page(*(builder.show(font, key, x, y, size=12) for key, x, y in places))
    assert detofu.extract_text(builder.bytes()).strip() == "ကိတ"
