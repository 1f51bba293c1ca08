"""Accents that TeX sets apart, in a font that does not say what they are."""

from unittest import mock

import pytest

import detofu
from detofu._decide.glyphs import decide
from tests.builders import Builder, face
from tests.builders.fonts import Glyph
from tests.decide.predictions import Drawing, spelt
from tests.decide.test_mapping_errors import Respelt
from tests.texts import as_read


def set_as_tex_does(text, typeface="serif", mapped=False):
    """Each accent is centred over the letter after it."""
    builder, steps = Builder(), []
    font = builder.font(typeface, text, "cff")
    for char, following in zip(text, f"{text[1:]} ", strict=True):
        if char in "`´ˆ˝":
            own, letter = (face("serif")[each].advance for each in (char, following))
            steps += [str((own - letter) / 2), font.string(char), str((own + letter) / 2)]
        else:
            steps.append(font.string(char))
    if mapped:
        font.map(builder.pdf)
    builder.page(f"BT {font.resource} 10 Tf 40 700 Td [{' '.join(steps)}] TJ ET")
    return builder.bytes()


def test_a_mark_over_a_letter_is_an_accent_and_one_beside_it_a_quote():
    data = set_as_tex_does("L’´et´e, d´ej`a en aoˆut, Erd˝os ´etait l`a")
    assert detofu.extract_text(data) == as_read("L’été, déjà en août, Erdős était là")


def test_an_italic_accent_joins_a_narrow_letter_though_its_ink_leans_past_it():
    def slanted(glyph):
        outline = [(op, tuple((x + y / 3, y) for x, y in at)) for op, at in glyph.outline]
        return Glyph(outline, glyph.advance)

    text = "Mart´inez dˆine"
    italic = Respelt("serif", {char: slanted(face("serif")[char]) for char in text})
    assert detofu.extract_text(set_as_tex_does(text, italic, True)) == as_read("Martínez dîne")


def test_a_wide_comma_that_is_set_tight_is_no_accent():
    comma = Drawing({"、": 8, "¸": 7}, bottom=-0.1, top=0.15, advance=1)
    assert spelt("本、日", {"、": comma}, overlaid="、")[0] == "本、日"


@pytest.mark.parametrize(("under", "is_accent"), [("o", True), (",", False), (".", False)])
def test_a_stop_that_is_tucked_under_a_quote_does_not_make_that_an_accent(under, is_accent):
    builder = Builder()
    font = builder.font("serif", f"May”{under}", "cff")
    shown = f"{font.string('May”')} 350 {font.string(under)}"
    builder.page(f"BT {font.resource} 10 Tf 40 700 Td [{shown}] TJ ET")
    with mock.patch("detofu._pipeline.decide", wraps=decide) as deciding:
        detofu.open(builder.bytes())
    quote = len("May")
    assert (quote in deciding.call_args.args[0].overlaid) == is_accent
