"""Text that no viewer shows stays out, and text that any viewer shows stays in."""

import io

import pikepdf
import pypdfium2 as pdfium
import pytest
from pikepdf import Array, Dictionary, Name

import detofu
from tests.builders import Builder
from tests.texts import ENGLISH

IMAGE = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q"


class Page(Builder):
    """It always shows "Open", and may show "Shut" below it. Layer /On is on, and /Off is off."""

    def __init__(self):
        super().__init__()
        self.face = self.font("serif", "Open Shut 0123456789").map(self.pdf)
        self.shut = self.show(self.face, "Shut", 100, 500)
        self.on, self.off = (self.pdf.make_indirect(Dictionary(Type=Name.OCG)) for _ in range(2))
        self.configuration = self.pdf.make_indirect(Dictionary(OFF=[self.off]))
        self.pdf.Root.OCProperties = Dictionary(OCGs=[self.on, self.off], D=self.configuration)
        self.resources.Properties = Dictionary(On=self.on, Off=self.off)

    def words(self, *contents, **entries):
        page = self.page(self.show(self.face, "Open"), *contents)
        for key, value in entries.items():
            page[f"/{key}"] = value
        opening, *rest = detofu.extract_text(self.bytes()).split()
        assert opening == "Open"
        return rest

    def pdfium_draws_it(self):
        with pdfium.PdfDocument(self.bytes()) as pdf:
            return bool(pdf[0].render(grayscale=True).to_numpy()[100:].min() < 200)


@pytest.mark.parametrize(
    ("clip", "shown"),
    [
        ("0 0 50 50 re W n", False),
        ("0 0 50 50 re W* n", False),
        ("150 550 -100 -100 re W n", True),
        ("0 0 m 50 0 l 50 50 20 60 0 50 c h W n", False),
        ("0 0 50 50 re 90 490 50 50 re W n", True),
        ("0 504 600 50 re W n", True),
        ("0 0 600 600 re W n 0 0 600 100 re W n", False),
        ("0 0 600 100 re W n 0 0 600 600 re W n", False),
        ("q 0 0 50 50 re W n Q", True),
        ("20 0 0 20 0 0 cm 0 0 30 30 re W n .05 0 0 .05 0 0 cm", True),
        ("0 0 50 50 re n", True),
        ("W n", True),
    ],
)
def test_a_clip_hides_what_lies_outside_it(clip, shown):
    page = Page()
    assert page.words(clip, page.shut) == ["Shut"] * shown
    assert page.pdfium_draws_it() == shown


@pytest.mark.parametrize(("corner", "side"), [(0, 2**31 - 1), (-(2**31), 2**32), (0, 2**128)])
def test_a_boundless_clip_hides_nothing(corner, side):
    page = Page()
    assert page.words(f"{corner} {corner} {side} {side} re W n", page.shut) == ["Shut"]


def test_a_clip_cuts_no_number_short():
    page = Page()
    line = page.show(page.face, "Shut 1234567890 Shut", 100, 500)
    assert page.words("0 0 135 600 re W n", line) == ["Shut", "1234567890"]


@pytest.mark.parametrize(("box", "shown"), [([0, 0, 50, 50], False), ([200, 600, 0, 0], True)])
def test_a_form_is_clipped_to_its_box(box, shown):
    page = Page()
    name = page.form(page.shut, Matrix=[1, 0, 0, 1, 0, -450])
    page.resources.XObject[name].BBox = box
    assert page.words(f"{name} Do") == ["Shut"] * shown
    assert page.pdfium_draws_it() == shown


def test_a_page_that_is_printed_in_bands_keeps_its_lines_whole():
    page = Page()
    lines = page.show(page.face, "Shut 12 34\nShut 56 78", 100, 500)
    bands = (f"q {left} 0 125 600 re W n {lines} Q" for left in (0, 125))
    assert page.words(*bands) == ["Shut", "12", "34", "Shut", "56", "78"]


def test_a_slug_beside_the_page_stays():
    page = Page()
    body, slug = page.show(page.face, "1234567890", y=700), page.show(page.face, "12", y=-50)
    assert page.words(body, slug) == ["1234567890", "12"]


def test_the_pages_edge_hides_another_page_but_cuts_no_line():
    page = Page()
    running_over = page.show(page.face, "1 2 3 4 5 6 7 8 9", 580, 700)
    other = page.show(page.face, "Shut Shut", y=300)
    assert page.words(running_over, page.shut, other, CropBox=[0, 600, 600, 800]) == list(
        "123456789"
    )


def test_a_field_keeps_what_does_not_fit_into_it():
    page = Page()
    form = page.resources.XObject[
        page.form(f"0 0 9 9 re W n {page.shut}", Resources=page.resources)
    ]
    field = Dictionary(Subtype=Name.Widget, Rect=[0, 0, 600, 800], AP=Dictionary(N=form))
    assert page.words(Annots=[field]) == ["Shut"]


@pytest.mark.parametrize(
    ("condition", "shown"),
    [
        (lambda on, off: {"OCGs": off}, False),
        (lambda on, off: {"OCGs": [on, off]}, True),
        (lambda on, off: {"OCGs": [on, off], "P": Name.AllOn}, False),
        (lambda on, off: {"OCGs": [on, off], "P": Name.AnyOff}, True),
        (lambda on, off: {"OCGs": [on, off], "P": Name.AllOff}, False),
        (lambda on, off: {"OCGs": [off], "P": Name.AllOff}, True),
        (lambda on, off: {"OCGs": []}, True),
        (lambda on, off: {"VE": [Name.And, on, Array([Name.Not, off])]}, True),
        (lambda on, off: {"OCGs": on, "VE": [Name.Or, off, Array([Name.Not, on])]}, False),
    ],
)
def test_a_membership_dictionary_decides_for_a_form(condition, shown):
    page = Page()
    name = page.form(page.shut, OC=Dictionary(Type=Name.OCMD, **condition(page.on, page.off)))
    assert page.words(f"{name} Do") == ["Shut"] * shown
    assert page.pdfium_draws_it() == shown


def test_a_layer_that_is_off_hides_all_that_is_nested_in_it():
    page = Page()
    nested = f"/OC /On BDC /P BMC EMC {page.form(page.shut)} Do EMC"
    after = page.show(page.face, "12", y=300)
    assert page.words("/OC /Off BDC", nested, "EMC /OC /On BDC", after, "EMC") == ["12"]


def test_layers_may_be_off_by_default():
    page = Page()
    page.configuration.BaseState = Name.OFF
    assert page.words("/OC /On BDC", page.shut, "EMC") == []


@pytest.mark.parametrize("automatic", [True, False])
def test_a_layer_that_is_only_printed_is_hidden_where_viewers_are_told_so(automatic):
    page = Page()
    page.on.Usage = Dictionary(View=Dictionary(ViewState=Name.OFF))
    if automatic:
        page.configuration.AS = [Dictionary(Event=Name.View, Category=[Name.View], OCGs=[page.on])]
    assert page.words("/OC /On BDC", page.shut, "EMC") == ["Shut"] * (not automatic)


def test_an_annotation_in_a_layer_that_is_off_is_hidden():
    page = Page()
    form = page.resources.XObject[page.form(page.shut, Resources=page.resources)]
    stamp = Dictionary(
        Subtype=Name.Stamp, Rect=[0, 0, 600, 800], AP=Dictionary(N=form), OC=page.off
    )
    note = Dictionary(Subtype=Name.Text, Contents="Shut", OC=page.off)
    assert page.words(Annots=[stamp, note]) == []


def test_a_scans_invisible_text_stays_though_its_layer_is_off():
    page = Page()
    assert page.words(IMAGE, "/OC /Off BDC 3 Tr", page.shut, "EMC") == ["Shut"]


def test_hidden_glyphs_get_true_entries_in_a_repair():
    page = Page()
    assert page.words("/OC /Off BDC", page.show(page.font("serif", ENGLISH), ENGLISH), "EMC") == []
    with pikepdf.open(io.BytesIO(detofu.open(page.bytes()).to_bytes())) as repaired:
        del repaired.Root.OCProperties
        repaired.save(file := io.BytesIO())
    with pdfium.PdfDocument(file.getvalue()) as pdf:
        assert ENGLISH.split("\n")[0] in pdf[0].get_textpage().get_text_range()


def test_text_in_a_pattern_or_a_soft_mask_is_read_once():
    page = Page()
    tile = page.resources.XObject[page.form(page.shut, Resources=page.resources, PatternType=1)]
    tile.PaintType, tile.TilingType, tile.XStep, tile.YStep = 1, 1, 600, 800
    mask = page.resources.XObject[page.form(f"1 g {page.show(page.face, '12', y=600)}")]
    page.resources.Pattern = Dictionary(P=tile, Unused=mask)
    page.resources.ExtGState = Dictionary(M=Dictionary(SMask=Dictionary(S=Name.Luminosity, G=mask)))
    masked, tiled = "q /M gs 0 0 600 700 re f Q", "q /Pattern cs /P scn 0 0 600 700 re f Q"
    assert page.words(masked, masked, tiled, tiled) == ["12", "Shut"]


@pytest.mark.parametrize(
    ("before", "after", "text"),
    [
        ("7 Tr", "", "Pear"),
        ("q 7 Tr", "Q 0 0 9 9 re f", "Pear"),
        ("/Clear gs", "", "Pear"),
        ("q 7 Tr", "q Q 0 0 600 800 re f Q", "Shut"),
        ("7 Tr", IMAGE, "Shut"),
        ("/Clear gs 1 Tr", "", "Shut"),
    ],
)
def test_the_shapes_of_text_that_leaves_no_ink_mean_nothing(before, after, text):
    page = Builder()
    font = page.font("serif", "Shut").map(page.pdf, dict(zip("Shut", "Pear", strict=True)))
    page.resources.ExtGState = Dictionary(Clear=Dictionary(ca=0))
    page.page(before, page.show(font, "Shut"), after)
    assert detofu.extract_text(page.bytes()).split() == [text]
