"""A repair leaves no reader worse off."""

import io
import re
import subprocess
from dataclasses import replace

import pytest
from pdfminer.high_level import extract_text
from pikepdf import Dictionary, Name, String

import detofu
from detofu._fonts import probe
from detofu._repair.copying import best_entries
from detofu._values import Decision, Span
from detofu.api import analysis_of
from detofu.values import FindingKind, Reason
from tests.builders import Builder, face, healthy
from tests.decide.words.passages import passage, text_of
from tests.outlines.drawing import filled
from tests.repair.readers import flat, pdfium_text, pixels, repaired
from tests.repair.test_repair import pdftotext
from tests.texts import ENGLISH

INVISIBLE = set("\u2060\u00ad")


def pdfminer_text(data):
    return extract_text(io.BytesIO(data))


def with_ligature(letters):
    """The glyph of b stands for the letters, between two others."""
    return healthy("serif", "abc", but={"a": "م", "b": letters, "c": "س"})


@pytest.mark.parametrize("letters", ["لا", "لإ", "لم"])
def test_a_ligature_that_readers_reverse_fails_check_and_is_repaired(letters, command, write):
    before, word = with_ligature(letters), f"س{letters}م"
    assert word not in pdfium_text(before)
    document = detofu.open(before, trust_maps=True)
    assert [finding.kind for finding in document.findings] == [FindingKind.REVERSED_LIGATURE]
    assert command("check", write("word.pdf", before), "--trust-maps").returncode == 6
    after = document.to_bytes()
    assert pdfium_text(after) == word
    again = detofu.open(after, trust_maps=True)
    assert (again.pages[0].text.strip(), again.findings) == (word, [])


def test_letters_without_a_presentation_form_are_mapped_in_visual_order():
    data = healthy("serif", "abcd", but={"a": "م", "b": "لمح", "c": "لا", "d": "س"})
    after = repaired(data, trust_maps=True)
    assert pdfium_text(after) == detofu.extract_text(after, trust_maps=True).strip() == "سلالمحم"


def test_a_kashida_is_copied_as_one():
    after = repaired(passage("ar", text_of("ar").replace("الجديدة", "الجــديـدة")))
    for text in (pdfium_text(after), pdftotext(after), pdfminer_text(after)):
        assert INVISIBLE.isdisjoint(text)
    assert "الجديدة" in pdfium_text(after).replace("\u0640", "")


def with_textless_glyph(between, after=""):
    """The glyph follows "Illinois mi", and has no ink, width or text."""
    builder = Builder()
    font = builder.font("serif", ENGLISH + "Illinois mills sold oil")
    font.dictionary.DescendantFonts[0].DW = 0
    start = f"BT {font.resource} 10 Tf 40 750 Td {font.string('sold oil')} Tj 0 -20 Td"
    shows = f"{font.string('Illinois mi')} Tj {between} <7fff> Tj {after} {font.string('lls')} Tj"
    builder.page(f"{start} {shows} ET", builder.show(font, ENGLISH, y=600))
    return builder.bytes()


@pytest.mark.parametrize("reader", [pdfium_text, pdftotext, pdfminer_text])
@pytest.mark.parametrize("marking", [("", ""), ("/Span BMC", "EMC")], ids=["plain", "marked"])
def test_a_glyph_without_text_puts_nothing_into_its_word(reader, marking):
    assert "Illinoismills" in flat(reader(repaired(with_textless_glyph(*marking))))


def test_a_word_that_reaches_out_of_a_text_object_of_several_lines_gets_its_spans():
    builder = Builder()
    font = builder.font("serif", ENGLISH + "Illinois mills sold oil")
    font.dictionary.DescendantFonts[0].DW = 0
    width = sum(face("serif")[char].advance for char in "mi") / 100
    builder.page(
        f"BT {font.resource} 10 Tf 40 750 Td {font.string('sold oil')} Tj",
        f"0 -20 Td [{font.string('m')} <7fff> {font.string('i')}] TJ ET",
        f"BT {40 + width} 730 Td {font.string('lls')} Tj ET",
        builder.show(font, ENGLISH, y=600),
    )
    after = repaired(before := builder.bytes())
    assert "mills" in flat(pdfium_text(after))
    assert pixels(after) == pixels(before)


def test_a_piece_of_a_letter_gets_the_entry_that_spells_the_most_words():
    """The glyph that is r by itself always spells m here."""
    reading = analysis_of(detofu.open(healthy("serif", "rnap rnop no")))
    [page] = reading.pages
    page = replace(page, spans=[Span((0, 1), "mn", 1), Span((5, 6), "mn", 1)])
    decisions = [Decision(each.text, 1, Reason.SHAPE) for each in reading.decisions]
    entries = best_entries([page], decisions)
    assert "".join(entries[page.marks.glyphs]) == "mnap mnop no"


def test_glyphs_drawn_out_of_order_keep_the_exchanged_entries_that_word_gave_them():
    """The word that is drawn "rn" is typed "nr", as some Indic signs are drawn out of order."""
    analysis = analysis_of(detofu.open(healthy("serif", "rnap rnop", but={"r": "n", "n": "r"})))
    [page] = analysis.pages
    assert page.plain() == "rnap rnop\n"
    page = replace(page, spans=[Span((0, 1), "nr", 1), Span((5, 6), "nr", 1)])
    entries = best_entries([page], analysis.decisions)
    assert "".join(entries[page.marks.glyphs]) == "nrap nrop"


def under_predefined_cmap(name, codec, text, false):
    """The text is drawn rightly, but the code of its first character is that of `false`."""
    codes = {char: (false if char == text[0] else char).encode(codec) for char in text}
    cids = probe.cids(name, list(codes.values()), vertical=name.endswith("V"))
    builder = Builder()
    font = builder.font("mincho", text, codes=dict(zip(codes, cids, strict=True)))
    font.codes, font.dictionary.Encoding = codes, Name(f"/{name}")
    font.dictionary.DescendantFonts[0].CIDSystemInfo.Ordering = String("Japan1")
    builder.page(builder.show(font, text))
    return builder.bytes()


@pytest.mark.parametrize(
    ("name", "codec"),
    [("90ms-RKSJ-H", "cp932"), ("90ms-RKSJ-V", "cp932"), ("UniJIS-UCS2-H", "utf-16-be")],
)
def test_a_map_for_a_predefined_cmap_serves_pdfminer_too(name, codec):
    text = "電力ケーブルの出荷は一月から"
    before = under_predefined_cmap(name, codec, text, false="亜")
    assert flat(pdfminer_text(before)) == "亜" + text[1:]
    after = repaired(before)
    assert flat(pdfminer_text(after)) == flat(pdfium_text(after)) == text
    assert flat(detofu.extract_text(after)) == text


def test_no_map_is_added_where_a_cid_has_the_number_of_another_code():
    text = "電力ケーブルの出荷は1P"  # the CID of P is 49, which is the code of 1
    before = under_predefined_cmap("UniJIS-UCS2-H", "utf-16-be", text, false="亜")
    after = repaired(before)
    assert pdfminer_text(after) == pdfminer_text(before)
    assert flat(pdfium_text(after)) == flat(detofu.extract_text(after)) == text


def test_the_text_for_outlines_goes_into_the_element_that_holds_them():
    builder = Builder()
    lines = ["Mills of Illinois", "The mills sold more oil\nthis year", "Printed in the north"]
    heading, paragraph, footer = (filled("serif", lines[n], y=750 - 60 * n) for n in range(3))
    page = builder.page(
        f"/H1<</MCID 0>>BDC {heading} EMC /P<</MCID 1>>BDC {paragraph} EMC",
        f"/Artifact BMC {footer} EMC",
    )
    pdf = builder.pdf
    root = pdf.Root.StructTreeRoot = pdf.make_indirect(Dictionary(Type=Name.StructTreeRoot))
    root.K = [
        pdf.make_indirect(Dictionary(Type=Name.StructElem, S=kind, P=root, Pg=page.obj, K=number))
        for number, kind in enumerate([Name.H1, Name.P])
    ]
    root.ParentTree, page.StructParents = Dictionary(Nums=[0, root.K]), 0
    pdf.Root.MarkInfo = Dictionary(Marked=True)
    tree = subprocess.check_output(
        ["pdfinfo", "-struct-text", "-"], input=repaired(builder.bytes())
    )
    texts = [text.strip() for text in re.findall('"(.*)"', tree.decode())]
    assert texts == [lines[0], lines[1].replace("\n", " ")]


@pytest.mark.parametrize(("first", "stays"), [("ಕ", True), ("a", False)], ids=["Kannada", "Latin"])
def test_unread_glyphs_keep_entries_that_may_be_right(first, stays):
    mapped = {char: chr(ord(first) + number) for number, char in enumerate("bcdf")}
    document = detofu.open(healthy("serif", "bcdf", but=mapped), trust_maps=True)
    analysis_of(document).decisions[:] = [Decision("\ufffd", 0, Reason.UNKNOWN_SHAPE)] * 4
    expected = "".join(mapped.values()) if stays else "\ufffd" * 4
    assert pdfium_text(document.to_bytes()) == expected
