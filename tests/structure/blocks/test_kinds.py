import json

import pytest

from tests.structure.blocks.compositor import CHARTS, SURVEY, Compositor, one_line

BODY = [("paragraph", one_line(SURVEY)), ("paragraph", one_line(CHARTS))]


def book(heads):
    pages = Compositor()
    for number, head in enumerate(heads, 1):
        pages.put(head, y=770).lines(SURVEY + CHARTS).put(f"- {number} -", 290, 40).new_page()
    return pages


def test_running_heads_and_page_numbers_are_marked_and_left_out():
    pages = book(["Harbour Board Report"] * 2)
    assert pages.blocks()[:4] == [
        *BODY,
        ("running head", "Harbour Board Report"),
        ("page number", "- 1 -"),
    ]
    assert pages.paragraphs() == [text for _, text in BODY] * 2


def test_heads_that_differ_are_known_by_the_pages_that_they_count():
    pages = Compositor()
    for head in ["12        Harbour Board", "Annual Report        13"]:
        pages.put(head, y=690).lines(SURVEY + CHARTS, y=660).new_page()
    assert pages.paragraphs() == [text for _, text in BODY] * 2


def test_a_title_that_each_page_has_anew_is_kept():
    assert {"Question 1", "Question 2"} < set(book(["Question 1", "Question 2"]).paragraphs())


def test_the_scale_of_a_chart_is_no_page_number():
    page = Compositor().lines(SURVEY).put("200", y=90).put("100", y=50)
    assert page.paragraphs()[1:] == ["200", "100"]


def test_furigana_are_marked_and_left_out():
    page = Compositor().put("港の測量は春に始まり秋の嵐が来るまで毎日続").put("けられた。", y=682)
    page.put("そくりょう", 78, 709.5, size=5)
    sentence = "港の測量は春に始まり秋の嵐が来るまで毎日続けられた。"
    assert page.blocks() == [("paragraph", sentence), ("furigana", "そくりょう")]
    assert page.paragraphs() == [sentence]


@pytest.mark.parametrize(
    ("title", "style"),
    [
        ("The Charts", {"size": 14}),
        ("The Charts", {"face": "bold"}),
        ("The Charts", {"face": "sans"}),
        ("The Charts", {}),
        ("2.1 The Charts", {}),
        ("Article 2", {}),
    ],
)
def test_a_heading(title, style):
    page = Compositor().lines(SURVEY).lines([title], space=12, **style).lines(CHARTS, space=4)
    assert page.blocks() == [BODY[0], ("heading", title), BODY[1]]


def test_a_heading_that_is_drawn_twice_is_read_once():
    page = Compositor().put("The Survey", y=730, size=14).lines(SURVEY + CHARTS)
    assert page.put("The Survey", y=730, size=14).blocks() == [("heading", "The Survey"), *BODY]


def test_captions_and_footnotes():
    page = Compositor().lines(SURVEY).lines(["Figure 1: The harbour"], space=80)
    page.lines(CHARTS, space=20).lines(["1 See the log."], size=8, space=40)
    assert [kind for kind, _ in page.blocks()] == ["paragraph", "caption", "paragraph", "footnote"]


def test_the_command_gives_blocks_as_json(command, write):
    path = write("a.pdf", Compositor().lines(SURVEY).bytes())
    [page] = json.loads(command("text", path, "--paragraphs", "--json", "--trust-maps").out)[
        "pages"
    ]
    assert page["text"] == f"{one_line(SURVEY)}\n"
    assert page["blocks"] == [
        {
            "kind": "paragraph",
            "text": one_line(SURVEY),
            "box": [60, 672.5, 330, 708.5],
            "confidence": 1,
            "level": 0,
            "continues": False,
        }
    ]


def test_layout_does_not_go_with_paragraphs(command, ledger):
    done = command("text", ledger, "--layout", "--paragraphs")
    assert (done.returncode, done.out) == (2, "")


@pytest.mark.parametrize("pitch", [16, 24])
@pytest.mark.parametrize("count", [2, 6])
def test_loosely_spaced_text_at_the_top_of_a_page_is_no_head(pitch, count):
    page, lines = Compositor(), (SURVEY + CHARTS)[:count]
    for number, line in enumerate(lines):
        page.put(line, y=760 - pitch * number)
    assert " ".join(page.paragraphs()) == one_line(lines)
