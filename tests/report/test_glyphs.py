import json
from xml.etree import ElementTree

import numpy as np
import pytest
from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.recordingPen import replayRecording
from fontTools.ttLib import TTFont
from pikepdf import Name
from PIL import Image

import detofu
from tests.builders import KINDS, Builder, broken, face
from tests.texts import FIGURES, SUNDANESE


def test_the_sheet_the_outlines_and_the_table(command, ledger, tmp_path):
    done = command("glyphs", ledger, "--font", "C0_0", "-o", "s.png", "--svg", "svg", "--json")
    table = {glyph["code"]: glyph for glyph in json.loads(done.out)["fonts"][0]["glyphs"]}
    assert [table[code]["text"] for code in (0x1B, 0x19, 3)] == ["8", "6", " "]
    assert Image.open(tmp_path / "s.png").height > len(table) * 10
    [outline] = tmp_path.glob("svg/*/001B.svg")
    assert ElementTree.parse(outline).getroot()[0].get("d").count("M") == 3  # an 8 and its holes


def test_unread_glyphs_are_marked_on_the_sheet(command, write, tmp_path):
    command("glyphs", write("sundanese.pdf", broken("sundanese", SUNDANESE)))
    colours = dict(map(reversed, Image.open(tmp_path / "sundanese.glyphs.png").getcolors(1 << 16)))
    assert colours[255, 196, 189] > 100_000


def test_an_unknown_font_is_named_with_those_that_there_are(command, ledger):
    done = command("glyphs", ledger, "--font", "Arial")
    assert (done.returncode, "it has Mincho-Identity-H" in done.err) == (2, True)


@pytest.mark.parametrize("kind", KINDS)
def test_an_exported_font_has_the_outlines_under_their_true_characters(
    kind, command, write, tmp_path
):
    builder, font = Builder.of("serif", FIGURES, kind)
    font.dictionary.BaseFont = Name("/../../CON:x")
    command("fonts", write("a.pdf", builder.bytes()), "--export", "out")
    [file] = (tmp_path / "out").iterdir()
    exported, wanted, found = TTFont(file), BoundsPen(None), BoundsPen(None)
    assert file.name == "01-CON_x.otf"
    assert set(map(chr, exported.getBestCmap())) == set(FIGURES) - {"\n"}
    replayRecording(face("serif")["y"].outline, wanted)
    exported.getGlyphSet()[exported.getBestCmap()[ord("y")]].draw(found)
    assert found.bounds == pytest.approx(wanted.bounds, abs=20 if "type3" in kind else 2)


def test_glyphs_and_fonts_draw_themselves(ledger):
    font = detofu.open(ledger).fonts[0]
    eight, space = font.glyphs[0x1B], font.glyphs[3]
    assert eight.image(200).size == (200, 200)
    assert (np.min(eight.image()), np.min(space.image())) == (0, 255)
    assert eight._repr_svg_().startswith("<svg")
    assert font._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize("code", ["0x1B", "001B", "27"])
def test_one_glyph_is_drawn_large(code, command, ledger, tmp_path):
    done = command("glyphs", ledger, "--code", code, "-o", "8.png", "--json")
    assert [glyph["text"] for glyph in json.loads(done.out)["fonts"][0]["glyphs"]] == ["8"]
    inked_rows = (np.array(Image.open(tmp_path / "8.png").convert("L"))[:512] < 64).any(axis=1)
    assert inked_rows.sum() > 200


@pytest.mark.parametrize(("code", "message"), [("0xFFF0", "code 0xFFF0"), ("八", "is not a code")])
def test_a_code_that_is_not_there(code, message, command, ledger):
    done = command("glyphs", ledger, "--code", code)
    assert (done.returncode, message in done.err) == (2, True)
