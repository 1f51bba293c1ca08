"""Content that breaks the standard, but that viewers show."""

import zlib

import pikepdf
import pytest
from pikepdf import Dictionary, Name

import detofu
from tests.builders import Builder

HELVETICA = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica)


def lines(content, **stream):
    builder = Builder()
    builder.resources.Font.F = builder.pdf.make_indirect(HELVETICA.copy())
    builder.resources.ExtGState = Dictionary(G=Dictionary(Font=[builder.resources.Font.F, 12]))
    builder.page().Contents = builder.pdf.make_stream(content, **stream)
    return detofu.open(builder.bytes(compress_streams=False)).pages[0].text.splitlines()


@pytest.mark.parametrize(
    "content",
    [
        b"BT /F 12 Tf 9 99 Td [(Ra) 0 Tc (in)] TJ 0 -20 Td [/F 9 Tf (Sun) T*] TJ ET",
        b"BT /F 12 Tf 9 99 Td (Rain) Tj 0 --20 Td (Sun) Tj ET",
        b"BT/F 12Tf 9 99Td(Rain)Tj 0 -20.Td(Sun)Tj ET",
        b"/G gs BT 9 99 Td (Rain) Tj 0 -20 Td (Sun) Tj ET",
        b"1 0 0 cm BT /F 12 Tf 9 99 Td (Rain) Tj 0 -20 Td (Sun) Tj ET",
        b"BT /F 12 Tf 9 70 Td q 1 0 0 1 9 99 Tm (Rain) Tj Q (Su) Tj ET BT 23.7 70 Td (n) Tj",
        b"BT /F 12 Tf 9 99 Td (Ra) Tj q 0 -50 Td Q q 1 0 0 rg (i) Tj Q (n) Tj 0 -20 Td (Sun) Tj",
    ],
)
def test_sloppy_operators(content):
    assert lines(content) == ["Rain", "Sun"]


@pytest.mark.parametrize(
    "image",
    [
        b"/W 2/H 1/BPC 8/CS/G ID \x80AEI",
        b"/W 4/H 1/BPC 8/CS/RGB ID  EI (x)Tj 12\nEI",
        b"/W 9/H 2/IM true ID (((( EI",
        b"/W 900/H 900/BPC 8/CS/G ID \x80(\xff EI",
        b"/W 1/H 1/F/A85 ID ab\nEI\n(x)Tj abc~>EI",
        b"/W 1/H 1/F/Fl ID x\x9c(\x01AEI",
        b"/W 1/H 1/F/DCT/L 13 ID  EI (x)Tj 123EI",
    ],
)
def test_an_inline_image_ends_where_its_data_does(image):
    content = b"BT /F 12 Tf 9 99 Td (BI /a ID b) Tj ET q BI %b Q BT 9 50 Td (Sun) Tj ET" % image
    assert lines(b"/F 12 Tf " + content) == ["BI /a ID b", "Sun"]


def test_a_raw_carriage_return_in_a_string_is_a_code():
    builder = Builder()
    builder.font("serif", "se", "cff", codes={"s": 0x28, "e": 0x0D}).map(builder.pdf)
    builder.page("BT /F0 12 Tf 9 99 Td (\\(\r\\\r\n\r\\() Tj ET")
    assert detofu.extract_text(builder.bytes()).split() == ["sees"]


def test_a_name_may_hold_a_stray_number_sign():
    builder, _ = Builder.of("serif", "Paint")
    data = builder.bytes(compress_streams=False).replace(b"/F0", b"/#z")
    assert detofu.extract_text(data).split() == ["Paint"]


def test_content_may_be_run_length_encoded():
    content = b"BT /F 12 Tf 9 99 Td (Rain) Tj ET"
    encoded = bytes([len(content) - 1]) + content + b"\x80"
    assert lines(encoded, Filter=Name.RunLengthDecode) == ["Rain"]


def test_content_that_is_cut_off_gives_what_there_is():
    packer = zlib.compressobj()
    cut = packer.compress(b"BT /F 12 Tf 9 99 Td (Rain) Tj ") + packer.flush(zlib.Z_SYNC_FLUSH)
    assert lines(cut, Filter=Name.FlateDecode) == ["Rain"]


def test_a_push_buttons_face_is_read_but_not_a_check_boxs():
    builder = Builder()
    font = builder.font("serif", "Send4").map(builder.pdf)

    def button(text, flags):
        name = builder.form(builder.show(font, text), Resources=builder.resources)
        face = Dictionary(N=builder.resources.XObject[name])
        box = pikepdf.Array([0, 0, 600, 800])
        return Dictionary(Subtype=Name.Widget, FT=Name.Btn, Ff=flags, Rect=box, AP=face)

    builder.page().Annots = [button("Send", 1 << 16), button("4", 0)]
    assert detofu.extract_text(builder.bytes()).split() == ["Send", "☐"]


@pytest.mark.parametrize(
    "ending", ["9 0 0 9", "0 0 1 1 re W", "q 0 0 0 0 0 0 cm", "BT 3 Tr (", "<"]
)
def test_nothing_that_a_page_leaves_unfinished_reaches_the_next(ending):
    builder, font = Builder.of("serif", "Illinois mills")
    del builder.pdf.pages[0]
    builder.page(builder.show(font, "Illinois"), ending)
    builder.page("cm", builder.show(font, "mills"))
    alone, second = (detofu.open(builder.bytes(), pages=p).pages[-1] for p in ([2], [1, 2]))
    assert second.text == "mills\n"
    assert second.chars == alone.chars
