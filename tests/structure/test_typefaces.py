"""Weight, slant and pitch are told from fonts whose names and descriptors say nothing."""

import pytest
from pikepdf import Name

import detofu
from detofu._structure.typefaces import typefaces
from detofu.api import analysis_of
from tests.builders import Builder, face
from tests.builders.fonts import Glyph

TEXT = "Illuminated harbour lights"


class Altered:
    """The serif face, thickened by a second copy of each outline, sheared, or of one pitch."""

    def __init__(self, thicker=0, shear=0, pitch=0):
        self._thicker, self._shear, self._pitch = thicker, shear, pitch

    def __getitem__(self, char):
        glyph = face("serif")[char]
        outline = [
            (operator, tuple((round(x + shift + self._shear * y), y) for x, y in points))
            for shift in {0, self._thicker}
            for operator, points in glyph.outline
        ]
        return Glyph(outline, self._pitch or glyph.advance)


def typeface_of(builder):
    analysis = analysis_of(detofu.open(builder.bytes(), trust_maps=True))
    found = typefaces(analysis.parsed, analysis.pages[0].spellings.texts)[0]
    return found.bold, found.italic, found.monospaced


def page_in(altered, kind="cid-cff", text=TEXT):
    builder = Builder()
    font = builder.font(altered, text, kind).map(builder.pdf)
    builder.page(builder.show(font, text))
    return builder, font.dictionary


@pytest.mark.parametrize("kind", ["cid-truetype", "cff", "type3"])
@pytest.mark.parametrize(
    ("altered", "expected"),
    [
        (Altered(), (False, False, False)),
        (Altered(thicker=55), (True, False, False)),
        (Altered(shear=0.2), (False, True, False)),
        (Altered(thicker=55, shear=0.25), (True, True, False)),
        (Altered(pitch=600), (False, False, True)),
    ],
)
def test_the_glyphs_tell_the_style(altered, expected, kind):
    assert typeface_of(page_in(altered, kind)[0]) == expected


def test_an_encoding_in_the_name_is_no_weight():
    builder, font = page_in(Altered())
    font.BaseFont = Name("/Serif-Regular-Identity-H")
    assert typeface_of(builder) == (False, False, False)


def test_the_descriptor_tells_a_light_bold():
    builder, font = page_in(Altered(), "cff")
    font.FontDescriptor.FontWeight = 700
    assert typeface_of(builder) == (True, False, False)


@pytest.mark.parametrize(("name", "text"), [("hei", "一二工土"), ("mincho", "のてにとくへ工")])
def test_horizontal_and_slanting_strokes_are_no_stems(name, text):
    assert typeface_of(page_in(name, text=text)[0]) == (False, False, False)


def test_digits_of_one_width_are_no_fixed_pitch():
    assert typeface_of(page_in(Altered(pitch=600), text="1234567890")[0]) == (False, False, False)
