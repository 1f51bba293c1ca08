"""Collecting /ActualText, wherever it stands."""

import io

import pikepdf
import pytest
from pikepdf import Dictionary, Name

import detofu
from detofu._pipeline import parse
from detofu.settings import Limits
from tests.builders import Builder
from tests.texts import ENGLISH


def spans(builder, page=1):
    marks = parse(builder.pdf, [page], Limits()).pages[0]
    return [(span.start, span.end, span.text) for span in marks.replacements]


def line(*parts):
    builder = Builder()
    builder.font("serif", "abc", "cff", codes={char: ord(char) for char in "abc"}).map(builder.pdf)
    return builder, builder.page("BT /F0 9 Tf 9 99 Td", *parts, "ET")


def tag(builder, page, parents):
    """`parents` has the structure element of each marked-content identifier."""
    page.StructParents = 7
    leaf = Dictionary(Limits=[7, 7], Nums=[7, pikepdf.Array(parents)])
    builder.pdf.Root.StructTreeRoot = Dictionary(ParentTree=Dictionary(Kids=[leaf]))


@pytest.mark.parametrize(
    ("string", "text"),
    [
        ("()", ""),
        ("<FEFF>", ""),
        ("<FEFF001B6672001B00E9>", "é"),
        ("<FEFF0061001B66724341001B00E9>", "aé"),
        ("<EFBBBF1B66721BC3A9>", "é"),
        ("<FEFF0000>", None),
    ],
)
def test_its_string_is_a_text_string(string, text):
    builder, _ = line(f"(a) Tj /Span <</ActualText {string}>> BDC (bc) Tj EMC")
    assert spans(builder) == ([] if text is None else [(1, 3, text)])


@pytest.mark.parametrize(
    "drawing",
    [
        "40 700 m 90 700 l 90 708 l f",
        "q 50 0 0 8 40 700 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q",
        "q 1 0 0 1 40 700 cm /X0 Do Q",
    ],
)
def test_it_speaks_for_a_drawing_in_its_place(drawing):
    builder = Builder()
    font = builder.font("serif", "Welcome to our").map(builder.pdf)
    builder.resources.XObject[builder.form("0 0 50 8 re f")].BBox = [0, 0, 50, 8]
    span = f"/Span <</ActualText (Pebble Cove)>> BDC {drawing} EMC"
    builder.page(builder.show(font, "Welcome to"), span, builder.show(font, "our", y=650))
    document = detofu.open(builder.bytes())
    assert document.pages[0].text.splitlines() == ["Welcome to", "Pebble Cove", "our"]
    assert not document.warnings


def test_it_speaks_for_nothing_that_is_hidden():
    builder, _ = line(
        "(a) Tj ET 0 0 1 1 re W n /Span <</ActualText (x)>> BDC BT 99 9 Td (b) Tj EMC"
    )
    assert spans(builder) == []


def test_an_element_speaks_for_all_the_content_below_it():
    builder, page = line("(a) Tj /P <</MCID 0>> BDC (bb) Tj EMC /P <</MCID 1>> BDC (c) Tj EMC")
    word = builder.pdf.make_indirect(Dictionary(S=Name.Span, ActualText="word"))
    part = builder.pdf.make_indirect(Dictionary(S=Name.Span, ActualText="part", P=word))
    tag(builder, page, [word, part])
    assert spans(builder) == [(1, 4, "word")]


@pytest.mark.parametrize("flaw", ["blank", "scattered", "on two pages"])
def test_an_element_that_could_cost_text_is_passed_over(flaw):
    between = "(a) Tj" * (flaw == "scattered")
    builder, page = line("/P <</MCID 0>> BDC (b) Tj EMC", between, "/P <</MCID 1>> BDC (c) Tj EMC")
    word = builder.pdf.make_indirect(Dictionary(ActualText=" " if flaw == "blank" else "word"))
    if flaw == "on two pages":
        word.Pg, word.K = page.obj, [0, 1, Dictionary(Pg=builder.page().obj, MCID=0)]
    tag(builder, page, [word, word])
    assert spans(builder) == []


def test_a_repair_takes_false_text_out_of_a_direct_property_list():
    builder = Builder()
    text = ENGLISH.split("\n")[0]
    lies = {char: chr(ord(char) + 1) for char in text if char.isalpha()}
    font = builder.font("serif", text).map(builder.pdf, lies)
    builder.resources.Properties = Dictionary(
        P=Dictionary(ActualText=text.translate(str.maketrans(lies)))
    )
    builder.page("/Span /P BDC", builder.show(font, text), "EMC")
    with pikepdf.open(io.BytesIO(detofu.open(builder.bytes()).to_bytes())) as repaired:
        assert Name.ActualText not in repaired.pages[0].Resources.Properties.P


def test_a_span_that_is_never_closed_swallows_nothing():
    builder, _ = line(
        "/Span<</ActualText(x)>>BDC (a)Tj", "/Span<</ActualText(y)>>BDC (b)Tj EMC", "(c)Tj"
    )
    assert detofu.extract_text(builder.bytes()) == "ayc\n\f"
