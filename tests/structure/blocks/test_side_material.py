"""Code, formulas, line numbers, drop caps, margin notes and call-outs."""

from tests.structure.blocks.compositor import CHARTS, SURVEY, Compositor, one_line, width

PROGRAM = [
    "def depth(soundings):",
    "    total = 0  # in fathoms",
    "    for sounding in soundings:",
    "        total += sounding",
    "",
    "    return total / len(soundings)",
]


def manual(numbered=False):
    page = Compositor().lines(SURVEY + CHARTS, face="sans").lines([], space=8)
    for number, line in enumerate(PROGRAM, 1):
        if numbered:
            page.put(str(number), 44, page.y, size=6, face="sans")
        page.lines([line], size=9)
    return page.lines(CHARTS, face="sans", space=8)


def test_code_keeps_its_lines_indents_and_spaces():
    assert manual().blocks()[2] == ("code", "\n".join(PROGRAM))


def test_the_numbers_of_a_listing_are_set_aside():
    blocks = manual(numbered=True).blocks()
    assert blocks[2] == ("code", "\n".join(PROGRAM))
    assert blocks[-6:] == [("line number", str(number)) for number in range(1, 7)]


def test_the_line_numbers_of_a_manuscript_stay_out_of_its_sentences():
    page = Compositor()
    for number, line in enumerate(SURVEY + CHARTS, 8):
        page.put(str(number), 40 - width(str(number)), page.y).lines([line])
    assert page.paragraphs() == [one_line(SURVEY), one_line(CHARTS)]


def test_the_numbers_of_a_list_are_no_line_numbers():
    page, names = Compositor(), ["Rope", "Lead", "Sailcloth", "Tar"]
    for number, name in enumerate(names, 1):
        page.put(str(number), 40, page.y).lines([name])
    assert " ".join(page.paragraphs()) == "1 Rope 2 Lead 3 Sailcloth 4 Tar"


def test_a_drop_cap_joins_its_word_whenever_it_was_drawn():
    lines = [
        "he survey of the harbour began in spring,",
        "and went on until the autumn storms came.",
    ]
    page = Compositor().put("T", y=687, size=32).put("The Harbour", y=740, size=14)
    page.lines(lines, x=82, y=700).lines(["Then the ships were laid up."])
    assert page.paragraphs() == ["The Harbour", f"T{one_line(lines)} Then the ships were laid up."]


def test_a_margin_note_stays_out_of_the_line_that_it_is_drawn_with():
    page = Compositor().lines(SURVEY[:1]).put("Storms ended the", 380, 700, size=8)
    page.lines(["season early in", "that year."], x=380, y=690, size=8)
    paragraphs = page.lines(SURVEY[1:] + CHARTS, y=687).paragraphs()
    note = "Storms ended the season early in that year."
    assert sorted(paragraphs) == sorted([one_line(SURVEY), one_line(CHARTS), note])


def test_call_outs_side_by_side_are_read_one_by_one():
    page = Compositor().lines(SURVEY)
    for x, figure, words in (60, "2.5", "miles of"), (170, "1st", "chart of"):
        page.put(figure, x, 620, size=30).lines([words, "the coast"], x, 595)
    assert " ".join(page.paragraphs()[1:]) == "2.5 miles of the coast 1st chart of the coast"


def test_a_displayed_formula_is_one_block():
    page = (
        Compositor()
        .lines(SURVEY + CHARTS, y=739)
        .put("d =", 140, 645)
        .put("a + b", 166, 652)
        .put("2", 178, 638)
    )
    page.put("× (t − 1)", 202, 645).put("(3)", 312, 645).lines(CHARTS, y=615)
    [_, _, (kind, text), _] = page.blocks()
    assert (kind, text.replace(" ", "")) == ("formula", "d=a+b2×(t−1)(3)")


def test_headings_in_one_style_have_one_level():
    page = Compositor()
    for title, size in ("Ports", 18), ("Piers", 12), ("Coasts", 18), ("Capes", 14), ("Rocks", 12):
        page.lines([title], size=size, face="bold", space=14).lines(SURVEY, space=2)
    page.lines(["Reefs"], size=12, face="bold", space=14).lines(CHARTS, space=2)
    blocks = page.open().pages[0].blocks
    assert [block.level for block in blocks if block.kind == "heading"] == [1, 3, 1, 2, 3, 3]


def test_a_chapters_label_and_its_title_are_one_heading():
    page = Compositor().put("Chapter 4", y=640, size=18, face="bold")
    page.put("The Charts", y=595, size=24, face="bold").lines(SURVEY + CHARTS, y=550)
    assert page.blocks()[0] == ("heading", "Chapter 4 The Charts")


def test_a_line_number_that_the_pdf_hides_from_copying_is_still_reported():
    page = Compositor().lines(SURVEY + CHARTS, face="sans").draw("/Span <</ActualText ()>> BDC")
    page.put("1", 48, 610, size=6, face="sans").draw("EMC").put("sound --all piers", y=610, size=9)
    assert page.blocks()[-1] == ("line number", "1")
    assert page.paragraphs()[-1] == "sound --all piers"


def test_a_foot_under_the_page_number_is_left_out():
    page = Compositor().lines(SURVEY).put("2 of 4", 280, 52).put("Institute of Pilots", 240, 40)
    assert page.paragraphs() == [one_line(SURVEY)]


def test_a_list_of_keywords_is_no_heading():
    keywords = "Keywords: harbours, tides, charts"
    page = Compositor().lines(SURVEY).lines([keywords], face="bold", space=12)
    assert page.lines(CHARTS, space=4).blocks()[1] == ("paragraph", keywords)
