"""`ocr=True` reads the scanned pages with the real Tesseract, and leaves the others alone."""

import io

import pikepdf
import pypdfium2
import pytest
from pikepdf import Dictionary

import detofu
from tests.builders import Builder, broken, healthy, saved
from tests.builders.scans import bound, hidden, scanned
from tests.builders.tables import STOCK, Sheet
from tests.texts import FIGURES, JAPANESE, RUSSIAN

pytestmark = pytest.mark.usefixtures("tesseract")

LETTER = "The harbour was closed for three days in March,\nand the total loss came to 4,865 pounds."
GARBAGE = "xqzj vvkq wjxz qqkz zxvj kkqx jzzq xvqk\nwqzx jjvk zqxw kvvj qzzx xjkq vwqz kxzj"
SCAN = scanned(healthy("serif", LETTER))


def kinds(document):
    return {finding.kind: finding.pages for finding in document.findings}


def pixels(data, password=None):
    with pypdfium2.PdfDocument(data, password) as document:
        return [page.render().to_numpy().tobytes() for page in document]


def copied(data, password=None):
    """The words of each page, as PDFium gives them."""
    with pypdfium2.PdfDocument(data, password) as document:
        return [page.get_textpage().get_text_range().split() for page in document]


@pytest.fixture(scope="module")
def mixed():
    garbled = scanned(healthy("serif", LETTER), over=hidden(GARBAGE))
    earlier = scanned(healthy("serif", LETTER), over=hidden("the tota1 loss"))
    return bound(healthy("serif", FIGURES), SCAN, broken("serif", FIGURES), garbled, earlier)


@pytest.fixture(scope="module")
def read(mixed):
    return detofu.open(mixed, ocr=True)


def test_only_scans_and_garbage_layers_are_read(read):
    texts = [FIGURES, LETTER, FIGURES, LETTER, "the tota1 loss"]
    assert [page.text for page in read.pages] == [f"{text}\n" for text in texts]
    found = kinds(read)
    assert (found["ocr text"], found["ocr layer"]) == ((2, 4), (5,))
    assert not found.keys() & {"scanned page", "false ocr"}
    assert "pages 2,4 have text that was read by OCR in eng, and may be misread" in read.warnings


def test_a_page_with_live_text_is_the_same_with_and_without(mixed, read):
    without = detofu.open(mixed)
    for one, other in zip(read.pages[::2], without.pages[::2], strict=True):
        assert (one.chars, one.blocks, one.tables) == (other.chars, other.blocks, other.tables)


def test_a_scans_print_does_not_set_the_body_size_of_the_live_pages():
    builder = Builder()
    font = builder.font("serif", LETTER).map(builder.pdf)
    builder.page(builder.show(font, "The harbour", size=16), builder.show(font, LETTER, y=720))
    live = builder.bytes()
    builder.page(builder.show(font, f"{LETTER}\n" * 4, size=16))
    del builder.pdf.pages[0]
    data = bound(live, scanned(builder.bytes()))
    texts = [detofu.extract_text(data, markdown=True, ocr=ocr) for ocr in (False, True)]
    assert texts[0].startswith("# The harbour")
    assert texts[1].removeprefix(texts[0]).split() == LETTER.split() * 4


def test_text_from_ocr_is_less_sure_than_checked_text(read):
    live, ours, _, _, earlier = read.pages
    for page in (ours, earlier):
        parts = [page, *page.chars, *page.words, *page.blocks]
        assert min(part.confidence for part in parts) > 0.5
        assert max(part.confidence for part in parts) <= 0.9 < live.confidence


def test_a_repair_looks_the_same_and_is_searchable_on_every_page(mixed, read):
    repaired = read.to_bytes()
    assert pixels(repaired) == pixels(mixed)
    assert copied(repaired) == [page.text.split() for page in read.pages]
    again = detofu.open(repaired, ocr=True)
    assert again.extract_text() == read.extract_text()
    assert (kinds(again)["ocr layer"], again.to_bytes()) == ((2, 4, 5), repaired)


def test_a_file_that_was_repaired_without_ocr_can_be_repaired_with_it():
    once = detofu.open(bound(broken("serif", FIGURES), SCAN)).to_bytes()
    assert copied(detofu.open(once, ocr=True).to_bytes()) == [FIGURES.split(), LETTER.split()]


def test_a_locked_file_stays_locked():
    lock = pikepdf.Encryption(owner="o", user="u", allow=pikepdf.Permissions(modify_other=False))
    repaired = detofu.open(bound(SCAN, encryption=lock), password="u", ocr=True).to_bytes()
    assert copied(repaired, "u") == [LETTER.split()]
    with pikepdf.open(io.BytesIO(repaired), password="u") as pdf:
        assert (pdf.is_encrypted, pdf.allow.modify_other) == (True, False)


def test_a_signed_file_is_read_but_repaired_only_on_request():
    pdf = pikepdf.open(io.BytesIO(SCAN))
    pdf.Root.Perms = Dictionary(DocMDP=Dictionary(ByteRange=[0, 10, 20, 30]))
    document = detofu.open(saved(pdf), ocr=True)
    with pytest.raises(detofu.OutputError, match="it is signed"):
        document.to_bytes()
    assert copied(document.to_bytes(invalidate_signatures=True)) == [LETTER.split()]


def test_a_stamp_is_kept_and_not_read_twice():
    stamped = scanned(healthy("serif", LETTER), over="BT /F 10 Tf 280 30 Td (Exhibit 12) Tj ET")
    page = detofu.open(stamped, ocr=True).pages[0]
    assert page.text == f"{LETTER}\nExhibit 12\n"
    assert page.words[-1].confidence == 1


@pytest.mark.parametrize(("quarter_turns", "rotate"), [(1, 90), (1, 0), (2, 0)])
def test_a_turned_scan_is_read_and_its_words_lie_on_their_print(quarter_turns, rotate):
    data = scanned(healthy("serif", f"{LETTER}\n" * 4), quarter_turns, rotate)
    page = detofu.open(data, ocr=True).pages[0]
    assert page.text == f"{LETTER}\n" * 4
    x, y = {1: (47, 48), 2: (552, 47)}[quarter_turns]  # the middle of the first word
    left, bottom, right, top = page.words[0].box
    assert (left < x < right, bottom < y < top) == (True, True)


@pytest.mark.parametrize("ruled", [False, True])
def test_a_scanned_table(ruled):
    sheet = Sheet().table(STOCK)
    data = scanned((sheet.grid() if ruled else sheet).bytes())
    assert [table.rows for table in detofu.open(data, ocr=True).pages[0].tables] == [STOCK]


def test_a_blank_sheet_is_no_fault():
    builder = Builder()
    builder.page()
    document = detofu.open(scanned(builder.bytes()), ocr=True)
    assert (document.extract_text(), kinds(document)) == ("\f", {"ocr text": (1,)})


def test_a_scan_in_another_script_fails_and_gives_no_garbage():
    document = detofu.open(scanned(healthy("mincho", JAPANESE)), ocr=True)
    assert (document.extract_text(), kinds(document)) == ("\f", {"failed ocr": (1,)})
    assert document.pages[0].confidence == 0


def test_the_live_text_chooses_the_language_unless_the_user_does():
    scan = scanned(healthy("serif", RUSSIAN))
    mixed = bound(broken("serif", RUSSIAN), scan)
    for data, options in ((mixed, {}), (mixed, {"pages": [2]}), (scan, {"languages": ["ru"]})):
        document = detofu.open(data, ocr=True, **options)
        assert document.pages[-1].text.splitlines()[0] == RUSSIAN.splitlines()[0]
        assert [f.examples for f in document.findings if f.kind == "ocr text"] == [("rus",)]
