import json

import pytest

import detofu
from tests.structure.blocks.compositor import CHARTS, SURVEY, Compositor, one_line


def report():
    """The paragraph of its second section runs over a page, and its third page is blank."""
    page = Compositor().lines(["The Harbour"], size=20).lines(["The Survey"], size=14, space=10)
    page.lines(SURVEY, space=4).lines(["The Charts"], size=14, space=16).lines(CHARTS[:2], space=4)
    page.new_page().lines(CHARTS[2:]).lines(["The Cost"], size=14, space=16).lines(SURVEY, space=4)
    return page.new_page()


def test_a_section_has_its_headings_its_pages_and_whole_paragraphs():
    document = report().open()
    assert [(section.headings, section.pages) for section in document.sections] == [
        (("The Harbour", "The Survey"), (1,)),
        (("The Harbour", "The Charts"), (1, 2)),
        (("The Harbour", "The Cost"), (2,)),
    ]
    assert document.sections[1].markdown == f"## The Charts\n\n{one_line(CHARTS)}\n"
    whole = "\n".join(section.markdown for section in document.sections)
    assert whole == document.extract_text(markdown=True)


def test_text_before_any_heading_is_a_section():
    [section] = Compositor().lines(SURVEY).open().sections
    assert section == detofu.Section((), f"{one_line(SURVEY)}\n", (1,), 1.0)
    assert Compositor().open().sections == []


def test_a_section_has_the_confidence_of_the_rest_of_its_paragraph():
    page = Compositor().lines(CHARTS[:2]).new_page().lines(["as had been \ufffdgreed."])
    [section] = page.open().sections
    assert (section.pages, section.confidence) == ((1, 2), 0)


def test_page_marks_cut_no_paragraph():
    blocks = report().open().extract_text(markdown=True, page_marks=True).strip().split("\n\n")
    assert blocks[:2] == ["<!-- page 1 -->", "# The Harbour"]
    assert blocks[5:] == [
        one_line(CHARTS), "<!-- page 2 -->", "## The Cost", one_line(SURVEY), "<!-- page 3 -->"
    ]  # fmt: skip


def test_page_marks_need_markdown():
    with pytest.raises(detofu.UsageError, match="page_marks needs markdown"):
        report().open().extract_text(page_marks=True)


def test_the_command_gives_marks_and_sections(command, write):
    write("a.pdf", report().bytes())
    assert b"<!-- page 2 -->" in command("text", "a.pdf", "--markdown", "--page-marks").stdout
    assert command("text", "a.pdf", "--page-marks").returncode == 2
    assert json.loads(command("text", "a.pdf", "--json").stdout)["sections"][1] == {
        "headings": ["The Harbour", "The Charts"],
        "markdown": f"## The Charts\n\n{one_line(CHARTS)}\n",
        "pages": [1, 2],
        "confidence": 1.0,
    }


def test_a_table_that_runs_over_a_page_is_one_with_its_heading_once():
    rows = [[f"Buoy {number}", f"{number}0", f"{number}5"] for number in range(1, 9)]
    page = Compositor()
    for top, own in ((130, rows[:4]), (740, rows[4:])):
        for at, row in enumerate([["Mark", "Depth", "Range"], *own]):
            for column, text in enumerate(row):
                x, y = 60 + 100 * column, top - 20 * at
                page.put(text, x + 5, y + 6).draw(f"{x} {y} 100 20 re S")
        page.new_page()
    document = page.open()
    [section] = document.sections
    assert section.pages == (1, 2)
    assert section.markdown == document.extract_text(markdown=True)
    assert section.markdown.splitlines() == [
        f"| {' | '.join(row)} |" for row in (["Mark", "Depth", "Range"], ["---"] * 3, *rows)
    ]
    assert document.extract_text(paragraphs=True).count("Depth") == 1
    assert "Depth" in document.pages[1].extract_text(markdown=True)
