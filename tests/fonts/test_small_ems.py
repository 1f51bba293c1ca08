"""Fonts that draw small for their em, as Founder's do."""

import pytest

import detofu
from tests.builders import broken, face
from tests.builders.fonts import Glyph
from tests.decide.test_mapping_errors import Respelt
from tests.texts import as_read


def halved(glyph):
    outline = [(op, tuple((x / 2, y / 2 + 50) for x, y in at)) for op, at in glyph.outline]
    return Glyph(outline, glyph.advance // 2)


@pytest.mark.parametrize("text", ["GB/T 23058", "GB", "N", "2009 and 100 g"])
def test_capitals_and_digits_at_half_the_size(text):
    small = Respelt("serif", {char: halved(face("serif")[char]) for char in text})
    assert detofu.extract_text(broken(small, text)) == as_read(text)


def test_a_font_of_stops_is_not_enlarged():
    assert detofu.extract_text(broken("serif", "-.,")) == as_read("-.,")
