"""Type 3 fonts have no em, and nothing that they say of their size need be true."""

import pikepdf
import pytest
from fontTools.agl import UV2AGL
from pikepdf import Name

import detofu
from detofu._pdf.objects import differences
from tests.builders import Builder, face
from tests.texts import ENGLISH, as_read

TEXT = f"{ENGLISH}\nCows cross six sunny meadows."


def spaced_by_gaps(font, size, text):
    """With no space glyphs, the words can be told apart only if the em is about right."""
    lines = []
    for row, line in enumerate(text.split("\n")):
        x = 40
        for word in line.split():
            lines.append(f"1 0 0 1 {x} {700 - 16 * row} Tm {font.string(word)} Tj")
            x += sum(face("serif")[char].advance for char in word) / 100 + 2.7
    return f"BT {font.resource} {size:f} Tf {' '.join(lines)} ET"


@pytest.mark.parametrize("kind", ["type3", "type3-bitmap"])
@pytest.mark.parametrize("em", [0.002, 0.25, 0.75, 1.35, 1.9, 300])
def test_any_em(kind, em):
    assert read_at(em, TEXT, kind) == as_read(TEXT)


@pytest.mark.parametrize("em", [0.1, 1, 1.5])
@pytest.mark.parametrize("text", ["some ounces or more", "В новом составе есть много пилотов"])
def test_letters_that_have_the_shapes_of_capitals(text, em):
    assert read_at(em, text, "type3") == as_read(text)


def read_at(em, text, kind):
    builder = Builder()
    font = builder.font("serif", text, kind)
    font.dictionary.FontMatrix = [float(number) * em for number in font.dictionary.FontMatrix]
    builder.page(spaced_by_gaps(font, 10 / em, text))
    return detofu.extract_text(builder.bytes())


@pytest.mark.parametrize("box", [b"-9000 -9000 9000 9000 d1", b"0 0 1 1 d1"])
def test_any_box(box):
    builder, font = Builder.of("serif", TEXT, "type3")
    for procedure in font.dictionary.CharProcs.values():
        procedure.write(procedure.read_bytes().replace(b"d0", box))
    assert detofu.extract_text(builder.bytes()) == as_read(TEXT)


def test_a_font_matrix_may_move_glyphs_back_to_their_origin():
    builder, font = Builder.of("serif", TEXT, "type3")
    for procedure in font.dictionary.CharProcs.values():
        procedure.write(procedure.read_bytes().replace(b"d0", b"d0 1 0 0 1 0 -3000 cm"))
    font.dictionary.FontMatrix[5] = 3000 * font.dictionary.FontMatrix[3]
    assert detofu.extract_text(builder.bytes()) == as_read(TEXT)


def test_glyphs_may_hang_far_below_their_origin():
    builder, font = Builder.of("serif", TEXT, "type3")
    for procedure in font.dictionary.CharProcs.values():
        procedure.write(procedure.read_bytes().replace(b"d0", b"d0 1 0 0 1 0 -1300 cm"))
    assert detofu.extract_text(builder.bytes()) == as_read(TEXT)


def test_glyphs_of_many_sizes_gathered_into_two_fonts():
    """As old Ghostscript has them: without advances, and hanging from the top of their line."""
    lines = [("Cows cross six sunny meadows", 24), *((line, 10) for line in ENGLISH.split("\n"))]
    builder, glyphs, shown = Builder(), {}, []
    drawn = builder.font("serif", TEXT, "type3")
    fonts = [builder.font("serif", "a", "type3") for _ in range(2)]
    for font in fonts:
        font.dictionary.FontMatrix, font.dictionary.Widths = [1, 0, 0, 1, 0, 0], [0] * 256
        font.dictionary.Encoding.Differences = [0, *(Name(f"/a{code}") for code in range(256))]
    for row, (line, size) in enumerate(lines):
        x = 40
        for char in line:
            code = glyphs.setdefault((char, size), len(glyphs))
            font = fonts[code > 35]
            source = drawn.dictionary.CharProcs[f"/g{drawn.codes[char][0]}"].read_bytes()
            head = b"0 0 d0 %f 0 0 %f 0 %d cm" % (size / 100, size / 100, -8 * size)
            procedure = builder.pdf.make_stream(head + source.partition(b"d0")[2])
            font.dictionary.CharProcs[f"/a{code}"] = procedure
            if char != " ":
                place = f".1 0 0 .1 {x} {700 - 40 * row} Tm"
                shown.append(f"{font.resource} 1 Tf {place} <{code:02x}> Tj")
            x += face("serif")[char].advance * size / 1000
    builder.page("BT", *shown, "ET")
    assert detofu.extract_text(builder.bytes()) == as_read("\n".join(line for line, _ in lines))


def test_glyphs_that_only_a_base_encoding_names_are_drawn():
    text = "Amount in EUR"
    builder, font = Builder.of("serif", text, "type3", codes={char: ord(char) for char in text})
    names, procedures = differences(font.dictionary), font.dictionary.CharProcs
    font.dictionary.CharProcs = pikepdf.Dictionary(
        {f"/{UV2AGL[code[0]]}": procedures[name] for code, name in names.items()}
    )
    font.dictionary.Encoding = pikepdf.Name.WinAnsiEncoding
    assert detofu.extract_text(builder.bytes()) == f"{text}\n\f"
