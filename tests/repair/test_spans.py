"""What a map cannot spell is put under /ActualText."""

import io
import re
import subprocess

import pikepdf
import pytest
from pikepdf import Array, Dictionary, Name

import detofu
from tests.builders import Builder
from tests.repair.readers import flat, pdfium_text, pixels, repaired
from tests.texts import SUNDANESE

COLUMNS = ["電力の出荷は一月から", "二月にかけて増えた"]
WAYS = {
    "an object for each": lambda shows: [f"q BT {show} ET Q" for show in shows],
    "one object": lambda shows: ["BT", *shows, "ET"],
    "tagged": lambda shows: ["/P<</MCID 0>>BDC", *(f"BT {show} ET" for show in shows), "EMC"],
}


def columns(way="one object"):
    builder = Builder()
    font = builder.font("mincho", "".join(COLUMNS))
    shows = [
        f"{font.resource} 10 Tf 1 0 0 1 {500 - 16 * x} {700 - 10 * y} Tm {font.string(char)} Tj"
        for x, column in enumerate(COLUMNS)
        for y, char in enumerate(column)
    ]
    return builder, WAYS[way](shows)


def assert_sound(before, after):
    assert pixels(after) == pixels(before)
    assert repaired(after) == after
    assert detofu.extract_text(after) == detofu.extract_text(before)


@pytest.mark.parametrize("way", WAYS)
def test_columns_set_character_by_character_can_be_searched(way):
    builder, content = columns(way)
    builder.page(*content)
    after = repaired(before := builder.bytes())
    poppler = subprocess.run(["pdftotext", "-", "-"], input=after, capture_output=True, check=True)
    for column in COLUMNS:
        assert column in pdfium_text(after)
        assert column in poppler.stdout.decode()
    assert_sound(before, after)


@pytest.mark.parametrize("way", WAYS)
def test_spans_nest_with_text_objects_and_saved_states(way):
    builder, content = columns(way)
    builder.page(*content)
    with pikepdf.open(io.BytesIO(repaired(builder.bytes()))) as pdf:
        operators = [str(step.operator) for step in pikepdf.parse_content_stream(pdf.pages[0])]
    brackets = {"q": "(", "Q": ")", "BT": "[", "ET": "]", "BDC": "<", "EMC": ">"}
    nesting = "".join(brackets.get(operator, "") for operator in operators)
    assert "<" in nesting
    while nesting != (nesting := re.sub(r"\(\)|\[\]|<>", "", nesting)):
        pass
    assert nesting == ""


def test_no_span_holds_other_marked_content_which_would_hide_it_from_pdfium():
    builder, content = columns("an object for each")
    builder.page(*(f"/P<</MCID {n}>>BDC {show} EMC" for n, show in enumerate(content)))
    assert flat(pdfium_text(repaired(builder.bytes()))) == "".join(COLUMNS)


def test_spans_go_into_forms_and_split_contents_past_inline_images():
    builder, content = columns()
    image = "q 9 0 0 9 0 0 cm BI /W 2 /H 1 /BPC 8 /CS /G ID (( EI Q"
    form = builder.form("\n".join(["BT", *content[11:]]))
    parts = [image, *content[:5]], [*content[5:11], "ET", f"{form} Do"]
    streams = [builder.pdf.make_stream("\n".join(part).encode()) for part in parts]
    builder.page().Contents = Array(streams)
    after = repaired(before := builder.bytes())
    assert all(column in pdfium_text(after) for column in COLUMNS)
    assert_sound(before, after)


def test_a_span_around_an_unread_glyph_is_written_once_and_hides_no_warning():
    builder, content = columns()
    strange = builder.font("sundanese", SUNDANESE)
    content[3] = f"{strange.resource} 10 Tf 1 0 0 1 502 680 Tm {strange.string(SUNDANESE[0])} Tj"
    builder.page(*content)
    builder.page(builder.show(strange, SUNDANESE))
    after = repaired(before := builder.bytes())
    assert "出荷は一月から" in pdfium_text(after)
    assert detofu.open(after).warnings
    assert_sound(before, after)


def test_a_glyph_without_text_gets_an_entry_and_stays_out_of_its_word():
    builder, font = Builder.of("serif", "Illinois mills sold oil")
    font.dictionary.DescendantFonts[0].DW = 0
    blank = "<7fff>"  # no glyph has this code
    shows = f"{font.string('Illinois mi')} {blank} {font.string('lls sold oil')}"
    builder.page(f"BT {font.resource} 10 Tf 40 700 Td [{shows}] TJ ET")
    del builder.pdf.pages[0]
    after = repaired(before := builder.bytes())
    with pikepdf.open(io.BytesIO(after)) as pdf:
        assert b"<>" not in pdf.pages[0].Resources.Font.F0.ToUnicode.read_bytes()
    assert pdfium_text(after) == "Illinois mills sold oil"
    assert_sound(before, after)


def test_a_usage_rights_signature_is_not_broken_unasked():
    builder, _ = Builder.of("serif", "Illinois mills sold oil")
    builder.pdf.Root.Perms = Dictionary(UR3=Dictionary(Type=Name.Sig, ByteRange=[0, 9, 20, 9]))
    with pytest.raises(detofu.OutputError, match="signed"):
        repaired(builder.bytes())


@pytest.mark.parametrize("shared", [("q", "Q"), ("q BT", "ET Q")])
def test_no_span_opens_or_closes_in_a_stream_that_another_page_shares(shared):
    builder, content = columns("an object for each")
    if "BT" in shared[0]:  # the first column begins in the shared stream
        content = [content[0].removeprefix("q BT"), *content[1:], "q BT"]
    opening, closing = (builder.pdf.make_stream(part.encode()) for part in shared)
    other = (
        f"BT /F0 10 Tf 40 700 Td {builder.font('mincho', ''.join(COLUMNS)).string('電力')} Tj ET"
    )
    for own in ("\n".join(content), other):
        builder.page().Contents = Array([opening, builder.pdf.make_stream(own.encode()), closing])
    after = repaired(before := builder.bytes())
    assert pdfium_text(after, page=1) == "電力"
    assert COLUMNS[1] in pdfium_text(after)
    assert_sound(before, after)


def test_pages_that_share_a_stream_each_get_their_own_spans():
    builder, content = columns("an object for each")
    count = len(COLUMNS[0])
    heading = builder.pdf.make_stream("\n".join(content[:count]).encode())
    for _ in range(2):
        own = builder.pdf.make_stream("\n".join(content[count:]).encode())
        builder.page().Contents = Array([heading, own])
    after = repaired(before := builder.bytes())
    assert all(column in pdfium_text(after, page=page) for column in COLUMNS for page in (0, 1))
    assert_sound(before, after)


def test_no_span_goes_inside_a_true_one_that_the_file_has():
    builder, content = columns()
    text = f"\ufeff{''.join(COLUMNS)}".encode("utf-16-be").hex()
    builder.page(f"/Span<</ActualText<{text}>>>BDC", *content, "EMC")
    with pikepdf.open(io.BytesIO(repaired(builder.bytes()))) as pdf:
        assert pdf.pages[0].Contents.read_bytes().count(b"/ActualText") == 1
