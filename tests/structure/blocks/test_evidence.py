"""Pages that one kind of evidence alone decides."""

import pytest

from tests.structure.blocks.compositor import CHARTS, SURVEY, Compositor, one_line, width

FULL = [SURVEY[0], SURVEY[1], "work at sea impossible for every ship we had."]
UNFINISHED = "Notes From The Survey Of The Northern Harbour"


def test_a_bold_line_is_a_heading_where_bold_is_common():
    page = Compositor().lines(CHARTS, face="bold").lines(SURVEY, space=10)
    page.lines(["The Northern Harbour"], face="bold", space=10).lines(["It is deep."], space=4)
    assert ("heading", "The Northern Harbour") in page.blocks()


@pytest.mark.parametrize("style", [{"face": "bold"}, {"size": 13}])
def test_a_change_of_type_ends_a_full_line(style):
    page = Compositor().lines([UNFINISHED], **style).lines(SURVEY, space=-2)
    assert page.paragraphs() == [UNFINISHED, one_line(SURVEY)]


def test_small_print_after_a_full_line_is_a_paragraph_of_its_own():
    page = Compositor().lines(FULL).lines(CHARTS, size=8)
    assert page.paragraphs() == [one_line(FULL), one_line(CHARTS)]


def test_a_numbered_line_in_a_rare_typeface_is_a_heading():
    page = Compositor().lines(SURVEY).lines(["2. The Charts"], face="sans", space=10)
    assert page.lines(["None was lost."], space=4).blocks()[1] == ("heading", "2. The Charts")


def test_a_single_page_has_a_running_head():
    page = Compositor().put("Harbour Commissioners", y=770, size=8).lines(SURVEY)
    assert page.blocks()[-1] == ("running head", "Harbour Commissioners")


def test_the_short_lines_of_an_address_stay_apart():
    lines = ["12 North Pier Road", "Old Harbour", "Westport"]
    assert Compositor().lines(lines).paragraphs() == lines


@pytest.mark.parametrize("share", [0.5, 1], ids=["centred", "flush right"])
def test_lines_that_do_not_begin_at_the_left(share):
    lines = [
        "The survey was ordered in March by Admiral Sir",
        "Christopher Featherstonehaugh of Westport",
        "Harbourside, who wrote to the office of King",
        "William about the very old charts from",
        "Northumberland.",
    ]
    page = Compositor()
    for line in lines:
        page.lines([line], x=400 - share * width(line))
    assert page.paragraphs() == [one_line(lines)]


def test_a_bullet_opens_an_item_after_a_full_line():
    lines = ["Every ship that joined the survey had to carry", "• Rope", "• Lead"]
    assert Compositor().lines(lines).paragraphs() == lines


def test_an_unindented_page_continues_a_paragraph_where_paragraphs_are_indented():
    opening = ["  The survey of the harbour began in a spring", *FULL[1:]]
    page = Compositor().lines(opening * 3).new_page().lines(CHARTS)
    assert page.paragraphs()[-1] == one_line(opening + CHARTS)


def test_a_word_of_the_document_mends_a_split_before_a_capital():
    lines = ["McDonald surveyed the harbour, and it was Mc-", "Donald who drew it."]
    assert Compositor().lines(lines).paragraphs()[0].endswith("was McDonald who drew it.")
