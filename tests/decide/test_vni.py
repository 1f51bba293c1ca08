"""Vietnamese whose marks are glyphs of their own, under the codes of Latin-1."""

import pytest
from pikepdf import Dictionary, Name

import detofu
from tests.builders import Builder, face, healthy
from tests.builders.fonts import Glyph
from tests.decide.test_mapping_errors import Respelt
from tests.texts import as_read

POSING = "Tieáng Vieät ñöôïc vieát baèng chöõ caùi\nBAÛN ÑOÀ chæ roõ vò trí"
MEANT = "Tiếng Việt được viết bằng chữ cái\nBẢN ĐỒ chỉ rõ vị trí"
MARKS = "áäïèõùÛÀ"


def mark(bottom):
    corners = [(-350, bottom), (-200, bottom), (-200, bottom + 120)]
    outline = [("lineTo" if n else "moveTo", (at,)) for n, at in enumerate(corners)]
    return Glyph([*outline, ("closePath", ())], 0)


def typeface():
    letters = {char: face("serif")[own] for char, own in zip("ñöôÑæòí", "đươĐỉịí", strict=True)}
    return Respelt("serif", letters | {char: mark(-200 if char == "ï" else 600) for char in MARKS})


def test_marks_join_their_vowels_and_stay_so_after_a_repair():
    document = detofu.open(healthy(typeface(), POSING))
    assert f"{document.pages[0].text}\f" == as_read(MEANT)
    assert detofu.extract_text(document.to_bytes()) == as_read(MEANT)


def not_embedded(text, without_width):
    builder = Builder()
    font = Dictionary(Type=Name.Font, Subtype=Name.TrueType, Encoding=Name.WinAnsiEncoding)
    font.BaseFont, font.FirstChar, font.LastChar = Name("/VNI-Times"), 0, 255
    font.Widths = [0 if chr(code) in without_width else 500 for code in range(256)]
    builder.resources.Font.F = font
    lines = (f"<{line.encode('cp1252').hex()}> '" for line in text.split("\n"))
    builder.page("BT /F 10 Tf 14 TL 40 700 Td", *lines, "ET")
    return builder.bytes()


def test_the_font_need_not_be_embedded():
    assert detofu.extract_text(not_embedded(POSING, MARKS)) == as_read(MEANT)


@pytest.mark.parametrize(("text", "without_width"), [("aéreo año", ""), ("señal très tôt", "è")])
def test_letters_with_a_width_or_after_a_consonant_are_no_marks(text, without_width):
    assert detofu.extract_text(not_embedded(text, without_width)) == as_read(text)
