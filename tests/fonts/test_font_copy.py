import zlib
from pathlib import Path

import pikepdf
import pytest
from fontTools.ttLib import TTFont
from pikepdf import Dictionary, Name

from detofu._fonts import probe
from detofu._pdf.font_copy import FontCopier
from detofu._render import font_file


def helvetica(pdf, **entries):
    font = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica, **entries)
    return pdf.make_indirect(font)


def test_numbers_that_are_indirect_objects_are_copied():
    with pikepdf.new() as pdf:
        widths = pdf.make_indirect(pikepdf.Array([pdf.make_indirect(250), 750]))
        font = helvetica(pdf, FirstChar=pdf.make_indirect(65), LastChar=66, Widths=widths)
        copy = FontCopier(pdf).copy(font)
    advances = probe.measure(copy, [b"A", b"B"], vertical=False).advances
    assert advances.round(3).tolist() == [0.25, 0.75]


def test_a_font_that_refers_to_itself_and_to_a_page_does_not_bring_the_pages_along():
    with pikepdf.new() as pdf:
        page = pdf.add_blank_page()
        page.Contents = pdf.make_stream(b"the page's own content")
        font = helvetica(pdf, Page=page.obj)
        font.Self = font
        copy = FontCopier(pdf).copy(font)
    assert [data for _, data in copy.objects if data] == []
    assert probe.read(copy, [b"A"])[b"A"].text == "A"


@pytest.mark.parametrize("note", ["a 0 0 R b", "a 999999999 65535 R b", ") 1 0 R ( /Length "])
def test_a_string_that_looks_like_a_reference_does_no_harm(note):
    with pikepdf.new() as pdf:
        copy = FontCopier(pdf).copy(helvetica(pdf, Note=pikepdf.String(note)))
    assert probe.read(copy, [b"A"])[b"A"].text == "A"


def test_a_digest_depends_on_the_font_and_not_on_its_object_numbers():
    def digest(program, objects_before):
        with pikepdf.new() as pdf:
            for _ in range(objects_before):
                pdf.make_stream(b"")
            file = pdf.make_stream(zlib.compress(program), Filter=Name.FlateDecode)
            font = helvetica(pdf, FontDescriptor=pdf.make_indirect(Dictionary(FontFile=file)))
            return FontCopier(pdf).copy(font).digest

    assert digest(b"one", 0) == digest(b"one", 12) != digest(b"two", 0)


def test_codes_that_map_to_nothing_are_read_as_pdfium_reads_them():
    font = font_file.embed(TTFont(Path(__file__).parents[1] / "faces" / "serif.ttf"))
    codes = [point.to_bytes(2) for point in (*range(0x900), *range(0x900, 0x10000, 61), 0xFB01)]
    known = probe.read_as_codes(codes)
    assert len(known) > 0.9 * len(codes)
    assert known == probe.read(font, list(known))
