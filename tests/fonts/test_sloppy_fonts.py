"""Fonts and CMaps that are unusual, or wrong in ways that viewers forgive."""

import pypdfium2 as pdfium
import pytest
from pikepdf import Dictionary, Name

import detofu
from detofu._fonts import cmaps, probe
from tests.builders import Builder
from tests.texts import ENGLISH, JAPANESE, as_read


def absent_font(string, encoding, to_unicode=None, ordering="Identity"):
    """The words of a string in a composite font that is not embedded. Bytes are for streams."""
    builder = Builder()
    label = Dictionary(Registry="Adobe", Ordering=ordering, Supplement=0)
    holder = Dictionary(Subtype=Name.CIDFontType2, BaseFont=Name.Absent, CIDSystemInfo=label)
    font = Dictionary(Type=Name.Font, Subtype=Name.Type0, DescendantFonts=[holder])
    for key, value in (("/Encoding", encoding), ("/ToUnicode", to_unicode)):
        if value is not None:
            font[key] = builder.pdf.make_stream(value) if isinstance(value, bytes) else Name(value)
    builder.resources.Font.F = font
    builder.page(f"BT /F 9 Tf 99 99 Td <{string.hex()}> Tj ET")
    return detofu.extract_text(builder.bytes()).split()


@pytest.mark.parametrize(
    "to_unicode",
    [
        "/Identity-H",
        b"/Identity-H usecmap",
        b"1 begincidrange <0000> <FFFF> 0 endcidrange",
        b"1 beginbfrange <0000> <FFFF> <0000> endbfrange",
    ],
)
def test_a_map_may_say_that_the_codes_are_unicode(to_unicode):
    assert absent_font("Dům 12".encode("utf-16-be"), "/Identity-H", to_unicode) == ["Dům", "12"]


def test_a_map_may_give_glyph_names_and_lack_its_ends():
    found = cmaps.to_unicode(b"2 beginbfchar <01> /eacute <02> <41> 1 beginbfrange <03> <03> <42>")
    assert found == cmaps.UnicodeMap({b"\1": "é", b"\2": "A", b"\3": "B"}, is_malformed=True)


@pytest.mark.parametrize(
    ("cmap", "is_malformed"),
    [
        (b"1 beginbfchar <01> <0041> endbfchar 1 beginbfrange <02> <03> <0042> endbfrange", False),
        (b"2 beginbfchar <01> <0041> endbfchar", True),
        (b"1 beginbfrange <00FF> <0100> <0041> endbfrange", True),
    ],
)
def test_a_map_that_pdfium_may_refuse_is_known(cmap, is_malformed):
    assert cmaps.to_unicode(cmap).is_malformed == is_malformed


@pytest.mark.parametrize(
    ("name", "string", "lengths"),
    [
        ("GBpc-EUC-H", b"\xfd\xb0\xa1\xfe", [1, 2, 1]),
        ("B5pc-V", b"\xfd\xa4\x40", [1, 2]),
        ("KSCpc-EUC-H", b"\x83\xb0\xa1\xfe\xfd\xa1", [1, 2, 1, 2]),
        ("90pv-RKSJ-H", b"\xfd\x82\xa0", [1, 2]),
    ],
)
def test_the_mac_cmaps_have_high_codes_of_one_byte(name, string, lengths):
    assert list(map(len, cmaps.predefined_splitter(name).findall(string))) == lengths


def test_a_cmap_adds_to_the_predefined_one_that_it_uses():
    [east] = probe.cids("90ms-RKSJ-H", ["東".encode("cp932")])
    cmap = b"/90ms-RKSJ-H usecmap 1 begincidchar <40> %d endcidchar" % east
    assert absent_font("@京A".encode("cp932"), cmap, ordering="Japan1") == ["東京A"]


@pytest.mark.parametrize("parent", ["named", "embedded"])
def test_glyphs_are_drawn_through_a_cmaps_parent(parent):
    text = JAPANESE.split("\n")[0]
    builder, codes = Builder(), [char.encode("utf-16-be") for char in text]
    cids = dict(zip(text, probe.cids("UniJIS-UCS2-H", codes), strict=True))
    font = builder.font("mincho", text, codes=cids)
    font.codes = dict(zip(text, codes, strict=True))
    used = Name("/UniJIS-UCS2-H")
    if parent == "embedded":
        entries = " ".join(f"<{font.codes[char].hex()}> {cid}" for char, cid in cids.items())
        used = builder.pdf.make_stream(f"begincidchar {entries} endcidchar".encode())
    font.dictionary.Encoding = builder.pdf.make_stream(b"begincmap endcmap", UseCMap=used)
    builder.page(builder.show(font, text))
    document = detofu.open(builder.bytes())
    assert document.pages[0].text.strip() == text
    with pdfium.PdfDocument(document.to_bytes()) as pdf:
        assert pdf[0].get_textpage().get_text_range() == text


@pytest.mark.parametrize("colour", [b"1 g", b"1 1 .9 rg", b"/DeviceCMYK cs 0 0 0 0 scn"])
def test_type3_glyphs_may_be_white(colour):
    builder, font = Builder.of("serif", ENGLISH, "type3")
    for procedure in font.dictionary.CharProcs.values():
        procedure.write(procedure.read_bytes().replace(b"d0", b"d0 " + colour))
    assert detofu.extract_text(builder.bytes()) == as_read(ENGLISH)


def test_type3_glyphs_may_use_the_pages_resources():
    builder, font = Builder.of("serif", ENGLISH, "type3")
    for procedure in font.dictionary.CharProcs.values():
        head, _, drawing = procedure.read_bytes().decode().partition("d0")
        name = builder.form(drawing)
        builder.resources.XObject[name].BBox = [-500, -500, 1500, 1500]
        procedure.write(f"{head} d0 {name} Do".encode())
    assert detofu.extract_text(builder.bytes()) == as_read(ENGLISH)
