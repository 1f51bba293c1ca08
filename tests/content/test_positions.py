"""Where glyphs lie, against PDFium's own interpreter."""

import ctypes

import numpy as np
import pypdfium2 as pdfium
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detofu._pipeline import parse
from detofu.settings import Limits
from tests.builders import Builder

OUTSIDE_TEXT = ["q", "Q", "1 0 0 1 7 -9 cm", "0 1 -1 0 500 0 cm", ".5 0 0 .75 3 4 cm", "/X0 Do"]
INSIDE_TEXT = [
    "/F0 12 Tf", "/F1 7.5 Tf", "3 Tc", "0 Tc", "5 Tw", "14 TL", "2 Ts", "5 -20 Td", "-3 -17 TD",
    "T*", "1 0 .2 1 90 400 Tm", "(ab)Tj", "<6120 62> Tj", "[(a)-300(b )250<61>]TJ",
    "[-500(b)90]TJ", "(ba)'", '2 1(a b)"', "0 g % (a) Tj\n",
]  # fmt: skip
TEXT = st.lists(st.sampled_from(INSIDE_TEXT), max_size=10).map(lambda ops: f"BT {' '.join(ops)} ET")


@given(st.lists(st.sampled_from(OUTSIDE_TEXT) | TEXT, max_size=12))
def test_origins_agree_with_pdfium(parts):
    builder = Builder()
    for _ in range(2):
        builder.font("serif", "ab ", "cff", codes={char: ord(char) for char in "ab "}).map(
            builder.pdf
        )
    form = "q Q BT /F1 9 Tf 0 Tc 0 Tw 0 Ts 11 13 Td (ab) Tj ET q 2 0 0 2 0 0 cm"
    builder.form(form, Matrix=[1, 0, 0, 1, 30, 40], Resources=builder.resources)
    builder.page("/F0 10 Tf", *parts)
    found = parse(builder.pdf, [1], Limits())
    ours = np.concatenate([marks.origins for marks in found.pages + found.hidden])
    for origin in pdfium_origins(builder.bytes()):  # it drops a copy on the same spot
        assert abs(ours - origin).min() == pytest.approx(0, abs=0.01)


def pdfium_origins(data):
    x, y = ctypes.c_double(), ctypes.c_double()
    with pdfium.PdfDocument(data) as pdf:
        text = pdf[0].get_textpage()
        for index in range(text.count_chars()):
            if chr(pdfium.raw.FPDFText_GetUnicode(text, index)) in "ab":
                pdfium.raw.FPDFText_GetCharOrigin(text, index, x, y)
                yield complex(x.value, y.value)
