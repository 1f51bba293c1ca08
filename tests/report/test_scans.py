import zlib

import numpy as np
import pypdfium2
import pytest
from pikepdf import Name

import detofu
from tests.builders import Builder, healthy
from tests.texts import ENGLISH

PHOTOGRAPH = np.add.outer(np.arange(100), np.arange(100)).astype(np.uint8)


@pytest.fixture(scope="module")
def scan():
    with pypdfium2.PdfDocument(healthy("serif", f"{ENGLISH}\n" * 8)) as document:
        return document[0].render(2, grayscale=True).to_numpy().copy()


def page_with(picture, text, place="600 0 0 800 0 0", state="", hidden="", crop=None, **where):
    builder = Builder()
    height, width = picture.shape
    builder.resources.XObject.Picture = builder.pdf.make_stream(
        zlib.compress(picture.tobytes()), Subtype=Name.Image, Filter=Name.FlateDecode,
        Width=width, Height=height, ColorSpace=Name.DeviceGray, BitsPerComponent=8,
    )  # fmt: skip
    font = builder.font("serif", text + hidden).map(builder.pdf)
    last = f"3 Tr {builder.show(font, hidden)}" if hidden else ""
    builder.page(f"q {place} cm /Picture Do Q {state}", builder.show(font, text, **where), last)
    if crop:
        builder.pdf.pages[0].CropBox = crop
    return builder.bytes()


def needs_ocr(data):
    document = detofu.open(data)
    found = [finding.pages for finding in document.findings if finding.kind == "scanned page"]
    assert (found == [(1,)]) == (document.pages[0].confidence == 0)
    return bool(found)


def test_a_page_number_or_a_stamp_does_not_hide_a_scan(scan):
    assert needs_ocr(page_with(scan, "12", x=295, y=30))
    assert needs_ocr(page_with(scan, "Sold in July 2010", x=150, y=300, size=40))


def test_nor_does_a_long_footer_a_hidden_blank_or_a_crop_box_past_the_sheet(scan):
    footer = (
        "This copy was downloaded from the library on Monday, and its terms apply to all use.\n"
    )
    assert needs_ocr(page_with(scan, footer * 6, y=70, size=6))
    assert needs_ocr(page_with(scan, "12", hidden=" ", x=295, y=30))
    assert needs_ocr(page_with(scan, "12", crop=[-2000, -2000, 3000, 3000], x=295, y=30))


def test_a_title_on_a_photograph_is_no_scan():
    assert not needs_ocr(page_with(PHOTOGRAPH, "Sales in 2021", x=150, y=400, size=40))
    assert not needs_ocr(page_with(PHOTOGRAPH // 20 + 240, "Sales in 2021", x=150, y=400))


def test_nor_is_a_small_figure_a_page_of_text_or_a_page_that_has_had_ocr(scan):
    assert not needs_ocr(page_with(scan, "12", place="200 0 0 260 200 400", x=295, y=30))
    assert not needs_ocr(page_with(scan, f"{ENGLISH}\n" * 8))
    assert not needs_ocr(page_with(scan, "Illinois", state="3 Tr"))


def test_a_slide_that_shows_a_printed_page_is_no_scan(scan):
    slide = [0, 350, 600, 800]  # four by three
    assert not needs_ocr(page_with(scan, "Sales in 2021", crop=slide, x=150, y=500, size=40))


def test_a_large_title_in_the_margin_of_a_photograph_is_no_page_number():
    assert not needs_ocr(page_with(PHOTOGRAPH, "Sales in 2021", x=150, y=30, size=40))


def test_a_title_on_a_busy_pattern_is_no_scan():
    stripes = np.tile(np.array([255, 255, 255, 0, 0], np.uint8), (100, 20))
    assert not needs_ocr(page_with(stripes, "Sales in 2021", x=150, y=400, size=40))


def test_a_scan_fails_strict_and_check(scan, command, write):
    file = write("a.pdf", page_with(scan, "12", x=295, y=30))
    lax, strict, check = (
        command("text", file),
        command("text", file, "--strict"),
        command("check", file),
    )
    assert (lax.returncode, strict.returncode, check.returncode) == (0, 6, 6)
    assert "needs OCR" in lax.err
    assert "BROKEN: page 1 has pictures but no text beyond a page number" in check.out
