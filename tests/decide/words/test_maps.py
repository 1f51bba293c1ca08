"""A true map stays, a false one is caught, and a repair reads as its original did."""

import pytest

import detofu
from tests.builders.documents import Builder
from tests.decide.words.passages import face, passage, text_of
from tests.decide.words.test_reading import likeness


def statuses(pdf):
    return [font.status for font in detofu.open(pdf).fonts]


def thai_but(lies):
    """Without sara am, whose two glyphs no map can get right."""
    return passage("th", text_of("th").replace("ำ", "า"), mapped=True, lies=lies)


@pytest.mark.parametrize("language", ["ar", "fa", "he"])
def test_a_true_map_is_kept(language):
    pdf = passage(language, mapped=True)
    document = detofu.open(pdf)
    assert document.extract_text().strip() == text_of(language)
    assert statuses(pdf) == ["healthy"]
    assert document.to_bytes() == pdf


@pytest.mark.parametrize("language", ["hi", "bn", "ta"])
def test_a_map_that_gives_moved_glyphs_their_neighbours_letters_is_overruled(language):
    pdf = passage(language, mapped=True)
    assert statuses(pdf) == ["false map"]
    believed = detofu.extract_text(pdf, trust_maps=True)
    assert likeness(believed, text_of(language)) < 0.95
    assert likeness(detofu.extract_text(pdf), text_of(language)) > 0.97


def test_a_gap_in_a_map_is_not_filled_with_the_glyphs_code():
    text = "จำนวนมาก การ"  # the glyph of า first comes as a piece of ำ, and gets no entry
    assert detofu.extract_text(passage("th", text, kind="type3", mapped=True)).strip() == text


def test_check_fails_a_map_that_lacks_only_a_tone_mark(command, write):
    assert command("check", write("thai.pdf", thai_but({"\u0e49": "\uf70b"}))).returncode == 6


def test_a_tone_mark_of_the_private_use_area_is_put_right():
    assert "ห้องสมุด" in detofu.extract_text(thai_but({"\u0e49": "\uf70b"}))


def test_check_fails_a_map_whose_text_is_plausible(command, write):
    assert command("check", write("hindi.pdf", passage("hi", mapped=True))).returncode == 6


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("ar", text_of("ar").replace("الجديدة", "الجــديـدة")),  # a kashida has no text
        ("he", None),
        ("hi", None),
        ("th", None),
    ],
    ids=["ar", "he", "hi", "th"],
)
def test_a_repair_reads_the_same_and_needs_no_other(language, text):
    original = detofu.open(passage(language, text))
    data = original.to_bytes()
    repaired = detofu.open(data)
    assert repaired.extract_text() == original.extract_text()
    assert repaired.to_bytes() == data
    assert "false map" not in statuses(data)


def test_a_letter_that_word_moves_to_a_font_of_its_own_is_read_with_its_words():
    """Word does so with the legacy code that it takes for µ."""
    builder, armenian = Builder(), face("armenian")
    lines = [armenian.line(line) for line in text_of("hy").split("\n")]
    [moved] = {mark.key for line in lines for mark in line if mark.said == "ր"}
    main = builder.font(armenian, "".join(mark.key for line in lines for mark in line))
    own = builder.font(armenian, moved)
    own.map(builder.pdf, {moved: "μ"})
    builder.page(
        *(
            builder.show(
                own if mark.key == moved else main, mark.key, 20 + 10 * mark.x, 700 - 20 * n
            )
            for n, line in enumerate(lines)
            for mark in line
        )
    )
    assert detofu.extract_text(builder.bytes()).startswith("Քաղաքի նոր գրադարանը")
