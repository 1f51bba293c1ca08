"""The signs of formulas are named by TeX, hang from the baseline, or come in pieces."""

import pytest
from pikepdf import Dictionary, Name

import detofu
from tests.builders import Builder, fonts, healthy, programs


def polygon(*points, advance=800):
    lines = [("lineTo", (point,)) for point in points[1:]]
    return fonts.Glyph([("moveTo", (points[0],)), *lines, ("closePath", ())], advance)


PRIME = polygon((40, 55), (85, 40), (310, 490), (295, 550), (240, 570), (190, 520), advance=340)
SQUARE_SUBSET = polygon(
    (90, -40), (690, -40), (690, 0), (130, 0), (130, 500), (690, 500), (690, 540), (90, 540)
)
TALL_BRACKET = polygon(
    (200, -1160), (400, -1160), (400, -1120), (240, -1120), (240, 0), (400, 0), (400, 40), (200, 40)
)
EXTENDER = polygon((390, 0), (500, 0), (500, 750), (390, 750), advance=900)


@pytest.mark.parametrize(
    ("name", "code", "glyph", "text"),
    [
        ("prime", 48, PRIME, "′"),
        ("squareimage", 64, SQUARE_SUBSET, "⊏"),
        ("bracketleftbig", 2, TALL_BRACKET, "["),
    ],
)
def test_a_name_in_the_programs_own_encoding_is_heard(name, code, glyph, text):
    builder = Builder()
    letters = builder.font("serif", "the set C").map(builder.pdf)
    encoding = (
        f"256 array 0 1 255 {{1 index exch /.notdef put}} for\ndup {code} /{name} put\nreadonly"
    )
    program = programs.type1({".notdef": fonts.Glyph([], 0), name: glyph})
    program = program.replace(b"StandardEncoding", encoding.encode())
    descriptor = Dictionary(FontName=Name.Signs, Flags=4, FontFile=builder.pdf.make_stream(program))
    builder.resources.Font.Signs = builder.pdf.make_indirect(
        Dictionary(
            Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Signs, FontDescriptor=descriptor,
            FirstChar=code, LastChar=code, Widths=[glyph.advance],
        )
    )  # fmt: skip
    line = builder.show(letters, "the set C").replace("ET", f"/Signs 10 Tf <{code:02x}> Tj ET")
    builder.page(line)
    assert detofu.extract_text(builder.bytes()) == f"the set C{text}\n\f"


class WithExtender(fonts.Face):
    def __getitem__(self, char):
        return EXTENDER if char == "|" else super().__getitem__(char)


def test_a_piece_of_a_tall_brace_keeps_its_map():
    face = WithExtender(fonts.face("serif").path)
    pdf = healthy(face, "the set {a, b} has\n|\ntwo members", but={"|": "{"})
    assert detofu.extract_text(pdf) == "the set {a, b} has\n{\ntwo members\n\f"
