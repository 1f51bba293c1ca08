"""What colours, paths and images do to the text: they hide it, strike it out or repeat it."""

import random

import numpy as np
import pypdfium2 as pdfium
import pytest
from pikepdf import Dictionary, Name, Object

import detofu
from detofu._pipeline import parse
from detofu.settings import Limits
from tests.builders import Builder
from tests.builders.fonts import face

LETTERS = "Open Shut DRAFT 0123456789./"
BOX = "90 490 100 30 re f"
PICTURE = "BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI"
STATES = b"""<<
/Half <</ca .5>> /Whole <</ca 1 /BM /Normal /SMask /None>> /Overprint <</OP true>>
/Multiply <</BM /Multiply>> /Difference <</BM [/Difference]>>
>>"""


class Page(Builder):
    """It shows "Open", and then its content, in which {shut} shows "Shut" within BOX."""

    def __init__(self, kind="cid-cff"):
        super().__init__()
        self.face = self.font("serif", LETTERS, kind).map(self.pdf)
        self.resources.ExtGState = Object.parse(STATES)
        self.resources.ColorSpace = Dictionary(
            Spot=[Name.Separation, Name.Gold, Name.DeviceGray, Dictionary()]
        )

    def text(self, text, x=100, y=500, size=10):
        return self.show(self.face, text, x, y, size)

    def draw(self, content, **entries):
        page = self.page(self.text("Open", y=750), content.replace("{shut}", self.text("Shut")))
        for key, value in entries.items():
            page[f"/{key}"] = value
        return self

    def words(self):
        return detofu.extract_text(self.bytes()).split()[1:]

    def flagged(self, column):
        found = parse(self.pdf, [1], Limits())
        marks = found.pages[0]
        return "".join(found.glyphs[n].given.text for n in marks.glyphs[getattr(marks, column)])


@pytest.mark.parametrize(
    "content",
    [
        "1 g {shut}",
        "0 0 0 0 k {shut}",
        "/DeviceRGB cs 1 .99 1 sc {shut}",
        "/Half gs /Whole gs 1 g {shut}",
        f"0 0 1 rg {BOX} {{shut}}",
        f"{BOX} 1 g {BOX} {{shut}}",
        "50 50 500 600 re S 0 0 600 100 re f 1 g {shut}",
        f"{{shut}} 1 g {BOX}",
        f"{{shut}} {BOX}",
        "{shut} 1 g 90 490 m 190 490 l 190 520 l 90 520 l h f",
        f"q 100 0 0 30 90 490 cm {PICTURE} Q 1 g {BOX} {{shut}}",
    ],
)
def test_text_that_nobody_can_see_is_left_out(content):
    assert Page().draw(content).words() == []


@pytest.mark.parametrize(
    "content",
    [
        ".9 g {shut}",
        f"{BOX} 1 g {{shut}}",
        "90 490 15 30 re f 1 g {shut}",
        "30 w 90 505 m 190 505 l S 1 g {shut}",
        "90 490 m 300 490 l 90 600 l f 1 g {shut}",
        f"q 100 0 0 30 90 490 cm {PICTURE} Q 1 g {{shut}}",
        f"1 g {{shut}} q 600 0 0 800 0 0 cm {PICTURE} Q",
        f"{{shut}} 1 g {BOX} q 600 0 0 800 0 0 cm {PICTURE} Q",
        "/Shading sh 1 g {shut}",
        f"/Pattern cs /P scn {BOX} 1 g {{shut}}",
        f"/Spot cs 1 sc {BOX} 0 g {{shut}}",
        f"/DeviceCMYK cs {BOX} 1 g {{shut}}",
        "1 g 2 Tr {shut}",
        "1 g 3 Tr {shut}",
        "1 g /Difference gs {shut}",
        f"1 g {{shut}} /Difference gs {BOX}",
        f"1 g {BOX} 0 g {{shut}}",
        f"{{shut}} /Half gs {BOX}",
        f"{{shut}} /Multiply gs 1 1 0 rg {BOX}",
        f"{{shut}} /Overprint gs 0 0 1 0 k {BOX}",
        f"{{shut}} /Pattern cs /P scn {BOX}",
        "{shut} 90 490 100 30 re S",
        "{shut} 90 490 100 30 re 95 495 90 20 re f*",
        "{shut} 90 490 15 30 re f",
        "{shut} 90 490 100 13 re f",
        f"{{shut}} 0 0 50 50 re W n {BOX}",
        f"{{shut}} 0 0 600 800 re 95 495 90 20 re W* n {BOX}",
        "{shut} 1 1 -1 1 200 400 cm -80 -80 160 160 re f",
    ],
)
def test_text_that_is_seen_or_in_doubt_stays(content):
    assert Page().draw(content).words() == ["Shut"]


STEPS = [
    *["1 g", "0 g", "1 0 0 rg", "0 0 0 0 k", "1 G", "0 G", BOX] * 3,
    *("q", "Q", "25 w", "1 Tr", "2 Tr", "0 Tr", "/Half gs", "/Whole gs", "/Multiply gs"),
    *("/Difference gs", "/Spot cs 1 sc", "/DeviceRGB cs", "1 1 sc", "0 0 600 800 re B", "f", "S"),
    *("90 490 100 30 re S", "90 490 15 30 re f", "90 490 100 30 re 95 495 90 20 re f*"),
    *("90 505 m 190 505 l S", "90 490 m 190 490 l 190 520 l f", "0 0 110 800 re W n"),
    *("0 0 m 600 0 l 0 620 l W n", "90 490 100 30 re", "1 .1 0 1 0 -10 cm"),
    f"q 100 0 0 30 90 490 cm {PICTURE} Q",
]


def test_what_is_left_out_makes_no_difference_to_pdfiums_picture():
    page, choices, count = Page(), random.Random(1), 150
    for _ in range(count):
        before, after = (" ".join(choices.choices(STEPS, k=k)) for k in (5, 3))
        for shown in ("Shut", ""):
            page.page(before, page.text(shown), after)
    found = parse(page.pdf, range(1, 2 * count, 2), Limits())
    emptied = [
        marks.number - 1 for marks in found.pages if marks.obscured and not len(marks.glyphs)
    ]
    assert len(emptied) > count / 10
    with pdfium.PdfDocument(page.bytes()) as pdf:
        for index in emptied:
            one, other = (
                pdf[at].render(crop=(80, 480, 400, 270)).to_numpy() for at in (index, index + 1)
            )
            assert np.abs(one.astype(int) - other).max() < 8, page.pdf.pages[
                index
            ].Contents.read_bytes()


def test_a_transparent_group_covers_nothing():
    page = Page()
    form = page.form(
        f"/Whole gs {BOX} {page.text('12', y=300)}", Group=Dictionary(S=Name.Transparency)
    )
    assert page.draw(f"{{shut}} /Half gs {form} Do").words() == ["Shut", "12"]


def test_a_form_without_text_may_be_a_dark_band():
    page = Page()
    assert page.draw(f"{page.form(BOX)} Do 1 g {{shut}}").words() == ["Shut"]


def test_white_on_a_dark_glyph_stays():
    page = Page()
    assert page.draw(f"{page.text('0', 90, 490, 40)} 1 g {page.text('7')}").words() == ["07"]


def test_white_type_3_text_stays():
    assert Page("type3").draw("1 g {shut}").words() == ["Shut"]


def test_a_finding_counts_what_was_left_out():
    page = Page()
    (finding,) = detofu.open(page.draw(f"1 g {page.text('Shut 12')}").bytes()).findings
    assert (finding.kind, finding.pages, finding.count) == ("hidden text", (1,), 6)


def test_text_that_is_covered_and_drawn_again_gets_no_finding():
    page = Page().draw(f"{{shut}} .9 g {BOX} 0 g {{shut}}")
    assert (page.words(), list(detofu.open(page.bytes()).findings)) == (["Shut"], [])


@pytest.mark.parametrize(("entries", "is_ocr"), [({}, True), ({"Mask": [0, 0]}, False)])
def test_text_under_an_opaque_scan_is_an_ocr_layer(entries, is_ocr):
    page = Page()
    scan = page.pdf.make_stream(b"\x80", Subtype=Name.Image, Width=1, Height=1, **entries)
    page.resources.XObject = Dictionary(Scan=scan)
    page.draw("{shut} 600 0 0 800 0 0 cm /Scan Do")
    assert {glyph.visible for glyph in parse(page.pdf, [1], Limits()).glyphs} == {not is_ocr}
    assert page.words() == ["Shut"]


def test_text_under_a_small_picture_is_no_ocr_layer():
    page = Page()
    page.resources.XObject = Dictionary(
        Logo=page.pdf.make_stream(b"\x80", Subtype=Name.Image, Width=1, Height=1)
    )
    page.draw("{shut} 100 0 0 30 90 490 cm /Logo Do")
    assert all(glyph.visible for glyph in parse(page.pdf, [1], Limits()).glyphs)


def test_a_line_that_no_band_has_whole_is_put_together():
    page = Page()
    figure = face("serif")["1"].advance / 100
    tops = page.text("12") + " " + page.text("45", 100 + 3 * figure)
    upper, lower = f"q 0 504 600 50 re W n {tops} Q", f"q 0 0 600 504 re W n {page.text('123')} Q"
    assert page.draw(upper + " " + lower).words() == ["12345"]


def test_two_clipped_lines_that_share_one_glyph_by_chance_are_not_joined():
    page = Page()
    upper = f"q 0 504 600 50 re W n {page.text('123456')} Q"
    lower = f"q 0 0 600 504 re W n {page.text('178907')} Q"
    marks = parse(page.draw(f"{upper} {lower}").pdf, [1], Limits()).pages[0]
    assert len(marks.glyphs) == len("Open123456178907")


def test_a_word_that_is_covered_and_drawn_again_under_a_clip_stays_in_its_line():
    page = Page()
    line = f"{{shut}} {page.text('12', 200)} {page.text('34', y=300)}"
    again = f"q .9 g {BOX} 0 g 90 499 100 9 re W n {{shut}} Q"
    marks = parse(page.draw(f"{line} {again}").pdf, [1], Limits()).pages[0]
    assert marks.origins.imag.tolist() == [750] * 4 + [500] * 6 + [300] * 2


def test_the_hidden_end_of_a_cell_joins_no_figure():
    page = Page()
    long = f"q 90 490 29 30 re W n {page.text('1234567890')} Q"
    assert page.draw(f"{long} {page.text('77', 135)}").words() == ["1234", "77"]
    assert [finding.count for finding in detofu.open(page.bytes()).findings] == [6]


def test_the_page_is_where_its_two_boxes_overlap():
    page = Page()
    beside = page.text("1234567890", 700)
    assert page.draw(f"{{shut}} {beside}", CropBox=[0, 0, 1200, 800]).words() == ["Shut"]


@pytest.mark.parametrize(
    ("rule", "struck"),
    [
        ("100 502.5 22 .6 re f", "Shut"),
        ("1 0 0 RG 100 503 m 122 503 l S", "Shut"),
        ("100 502 22 .4 re 100 504 22 .4 re f", "Shut"),
        ("100 498.5 22 .6 re f", ""),  # an underline
        ("100 508 22 .6 re f", ""),  # a fraction's bar
        ("50 503 m 300 503 l S", ""),  # a chart's grid
        ("100 502.5 22 .6 re 100 480 .6 23 re f", ""),  # the corner of a frame
        (".3 w 100 502.5 22 .6 re S", ""),  # the outline of a dash
        ("110 490 m 110 520 l S", ""),
        ("1 g 100 502.5 22 .6 re f", ""),
        ("95 502.5 31 .6 re f", ""),  # longer than the word
        ("100 501 22 4 re f", ""),  # a bar
        ("101.5 502.5 2.5 .6 re f", ""),  # shorter than the letter
    ],
)
def test_only_a_rule_that_fits_the_letters_strikes_them_out(rule, struck):
    assert Page().draw(f"{{shut}} {rule}").flagged("struck") == struck


def test_a_line_between_two_distant_figures_strikes_neither():
    page = Page()
    page.draw(f"{page.text('1')} {page.text('2', 200)} 100 502.5 106 .6 re f")
    assert page.flagged("struck") == ""


def test_tiny_text_under_a_rule_stays():
    page = Page()
    assert page.draw(f"{page.text('Shut', size=2)} 90 499.8 100 1.8 re f").words() == ["Shut"]


def test_a_rule_under_a_cells_shading_strikes_nothing():
    assert Page().draw(f"100 502.5 22 .6 re f .9 g {BOX} 0 g {{shut}}").flagged("struck") == ""


@pytest.mark.parametrize(("kind", "struck"), [(Name.StrikeOut, "Shut"), (Name.Underline, "")])
def test_an_annotation_strikes_out_its_quadrilaterals(kind, struck):
    corners = [99, 509, 121, 509, 99, 497, 121, 497]
    note = Dictionary(Subtype=kind, Rect=[0, 0, 600, 800], QuadPoints=corners)
    assert Page().draw("{shut}", Annots=[note]).flagged("struck") == struck


SLANT = ".866 .5 -.5 .866"


@pytest.mark.parametrize(
    ("before", "size", "flagged"),
    [
        (f".8 g {SLANT} 110 400 cm", 60, True),
        (f"{SLANT} 110 400 cm", 60, True),
        (f"/Half gs {SLANT} 110 395 cm", 15, True),
        (".8 g 1 0 0 1 110 400 cm", 60, True),
        (f".8 g {SLANT} 110 50 cm", 60, True),
        (f".5 g {SLANT} 110 50 cm", 60, True),
        ("1 0 0 1 110 50 cm /Artifact <</Type/Pagination/Subtype/Watermark>> BDC", 10, True),
        (".8 g 1 0 0 1 110 50 cm", 60, False),  # a heading
        (f"{SLANT} 110 50 cm", 10, False),  # a chart's label
        (".8 g 0 1 -1 0 50 400 cm", 30, False),  # a note in the margin
    ],
)
def test_a_watermark_is_told_from_headings_and_labels(before, size, flagged):
    page = Page()
    body = page.text("\n".join(["Open 0123456789 " * 4] * 14), y=560)
    page.draw(f"{body} {before} {page.text('DRAFT', 0, 0, size)} EMC")
    assert page.flagged("watermark") == "DRAFT" * flagged
