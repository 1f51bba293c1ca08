import io

import pypdf
import pytest

import detofu
from tests.builders import Builder
from tests.outlines.drawing import as_cairo, as_forms, as_illustrator, filled, page_of, turned
from tests.outlines.test_reading import COLUMNS, beside_live_text
from tests.repair.readers import flat, pdfium_text, pixels, repaired
from tests.repair.test_repair import pdftotext
from tests.texts import ENGLISH, FIGURES, GEORGIAN, JAPANESE


def in_forms():
    builder = Builder()
    builder.page(as_forms(builder, "serif", FIGURES))
    return builder.bytes()


def beside_broken_text():
    builder = Builder()
    font = builder.font("serif", ENGLISH)
    builder.page(filled("serif", FIGURES), builder.show(font, ENGLISH, y=600))
    return builder.bytes()


FILES = {
    "glyphs": lambda: page_of(filled("mincho", JAPANESE)),
    "cairo": lambda: page_of(as_cairo("serif", FIGURES)),
    "illustrator": lambda: page_of(as_illustrator("serif", FIGURES)),
    "forms": in_forms,
    "turned": lambda: page_of(turned(90, filled("serif", FIGURES, x=200, y=400))),
    "columns": lambda: page_of(filled("mincho", COLUMNS, x=300, vertical=True)),
    "live": lambda: beside_live_text(filled("serif", FIGURES)),
    "broken": beside_broken_text,
}


@pytest.mark.parametrize("kind", FILES)
def test_a_repair_can_be_copied_and_looks_the_same_and_is_final(kind):
    before = detofu.open(data := FILES[kind]())
    after = detofu.open(mended := before.to_bytes())
    assert flat(pdfium_text(mended)) == flat(before.extract_text()) != ""
    assert pixels(mended) == pixels(data)
    assert (after.extract_text(), after.findings) == (before.extract_text(), [])
    assert after.to_bytes() == mended == before.to_bytes()


@pytest.mark.parametrize(
    "reader",
    [
        pdfium_text,
        pdftotext,
        lambda data: pypdf.PdfReader(io.BytesIO(data)).pages[0].extract_text(),
    ],
    ids=["pdfium", "pdftotext", "pypdf"],
)
def test_other_tools_get_the_words(reader):
    mended = repaired(beside_live_text(filled("serif", FIGURES)))
    assert reader(mended).split() == ["Before", *FIGURES.split(), "After"]


def test_the_invisible_words_lie_on_their_outlines():
    before = detofu.open(page_of(as_illustrator("serif", FIGURES)))
    after = detofu.open(before.to_bytes())
    for old, new in zip(before.pages[0].words, after.pages[0].words, strict=True):
        assert new.box == pytest.approx(old.box, abs=0.5)


def test_what_cannot_be_read_gets_no_text_and_is_reported_again():
    data = beside_live_text(filled("serif", FIGURES), filled("georgian", GEORGIAN, y=600))
    after = detofu.open(repaired(data))
    assert after.extract_text().split() == ["Before", *FIGURES.split(), "After"]
    assert [finding.kind for finding in after.findings] == [detofu.FindingKind.UNREAD_OUTLINES]
