"""Superscripts, struck text and watermarks are worked out once, and every output agrees."""

import pytest
from pikepdf import Dictionary, Name

import detofu
from detofu._text.styles import Style, StyledText
from detofu.values import FindingKind
from tests.builders import Builder
from tests.repair.readers import pdfium_text, repaired
from tests.structure.blocks.compositor import SURVEY, Compositor, one_line, width
from tests.texts import ENGLISH

SHIFTS = {"^": 0.35, "_": -0.12}


def typeset(source, page=None, x=60, y=700, size=10):
    """`|` parts the pieces of a line. One that begins with ^ is raised, and with _ lowered."""
    page = page or Compositor()
    for piece in source.split("|"):
        shift = SHIFTS.get(piece[0], 0)
        text, own_size = (piece[1:], 0.65 * size) if shift else (piece, size)
        page.put(text, x, y + shift * size, own_size)
        x += width(text, own_size)
    return page


@pytest.mark.parametrize(
    ("source", "plain", "markdown"),
    [
        ("about 10|^19| grains", "about 10¹⁹ grains", "about 10<sup>19</sup> grains"),
        ("5 × 10|^−3| m", "5 × 10⁻³ m", "5 × 10<sup>−3</sup> m"),
        ("cost 870|^2,3| then", "cost 870²,³ then", "cost 870<sup>2,3</sup> then"),
        ("cost 870 |^2| then", "cost 870 ² then", "cost 870 <sup>2</sup> then"),
        ("of |^14|C and 12.7|^a", "of ¹⁴C and 12.7ᵃ", "of <sup>14</sup>C and 12.7<sup>a</sup>"),
        ("as H|_2|SO|_4| is", "as H₂SO₄ is", "as H<sub>2</sub>SO<sub>4</sub> is"),
        ("as Na|^+| or x|_i+1", "as Na⁺ or xᵢ₊₁", "as Na<sup>+</sup> or x<sub>i+1</sub>"),
        ("near V|_max| now", "near Vmax now", "near V<sub>max</sub> now"),
        ("計870|^※１|円", "計870※¹円", "計870<sup>※１</sup>円"),
        ("कुल ८७०|^२| है", "कुल ८७०(२) है", "कुल ८७०<sup>२</sup> है"),
    ],
)
def test_scripts_stay_apart_from_their_base(source, plain, markdown):
    page = typeset(source).open().pages[0]
    assert page.text == f"{plain}\n"
    assert page.extract_text(layout=True).split() == plain.split()
    assert [block.text for block in page.blocks] == [plain]
    assert [word.text for word in page.words] == plain.split()
    assert "".join(char.text for char in page.chars) == plain.replace(" ", "")
    assert page.extract_text(markdown=True) == f"{markdown}\n"


@pytest.mark.parametrize(
    "source",
    [
        "the 21|^st| of May",
        "le 1|^er| mai",
        "by M|^c|Leod",
        "in L|^A|TEX",
        "a Brand|^®| of",
        "m|^²",
    ],
)
def test_what_a_search_should_find_keeps_its_letters(source):
    page, text = typeset(source).open().pages[0], source.replace("|", "").replace("^", "")
    assert page.text == page.extract_text(markdown=True) == f"{text}\n"


@pytest.mark.parametrize(
    ("large", "size", "drop", "small"),
    [
        ("T", 30, 13, "12 men"),  # a drop cap
        ("A", 13, 0, "D 1066"),  # small capitals
        ("7", 20, 3.5, "25"),  # centred on a large figure
        ("• ", 16, 4, "25"),
        (")", 14, -4, "2"),  # a large bracket that hangs from its baseline
    ],
)
def test_text_beside_larger_text_is_no_script(large, size, drop, small):
    page = Compositor().put(large, 60, 700 - drop, size).put(small, 60 + width(large, size), 700)
    assert small in page.open().pages[0].text


def test_a_note_mark_may_be_tiny_beside_a_display_figure():
    page = Compositor().put("25", 60, 700, size=40).put("1", 108, 720).open().pages[0]
    assert page.text == "25¹\n"


def helvetica(operators):
    builder = Builder()
    builder.resources.Font.H = Dictionary(Subtype=Name.Type1, BaseFont=Name.Helvetica)
    builder.page(f"BT /H 10 Tf 40 700 Td {operators} ET")
    return builder.bytes()


def test_a_text_rise_alone_makes_a_superscript():
    data = helvetica("(some 10) Tj 4 Ts (6) Tj 0 Ts (5 ways) Tj")
    assert detofu.extract_text(data).strip() == "some 10⁶5 ways"


def test_a_repair_writes_ordinary_characters():
    builder = Builder()
    font = builder.font("serif", f"{ENGLISH} 0123456789")
    power = f"{font.string('some 10')} Tj {font.resource} 7 Tf 4 Ts {font.string('6')} Tj"
    builder.page(builder.show(font, ENGLISH), f"BT {font.resource} 10 Tf 40 300 Td {power} ET")
    after = repaired(builder.bytes())
    assert pdfium_text(after).split()[-1] == "106"
    assert detofu.extract_text(after).split()[-1] == "10⁶"


def table(page, cell):
    rows = [("Basin", "Depth", "Inflow"), ("Upper", "18.4", cell)]
    rows += [("Middle", "12.7", "290"), ("Lower", "9.6", "148"), ("Weir", "2.5", "75")]
    for number, row in enumerate(rows):
        for column, source in enumerate(row):
            typeset(source, page, x=60 + 90 * column, y=700 - 14 * number)
    return page


def test_a_note_mark_is_no_part_of_a_cells_figure():
    page = table(Compositor(), "356|^1").open().pages[0]
    assert page.tables[0].rows[1] == ["Upper", "18.4", "356¹"]
    assert "| 356<sup>1</sup> |" in page.extract_text(markdown=True)


def amended(source, page=None, x=60, y=700):
    """Every other piece has a line through it."""
    page = page or Compositor()
    for number, piece in enumerate(source.split("|")):
        if piece:
            page.put(piece, x, y)
        if number % 2:
            page.draw(f"{x} {y + 2.7} {width(piece)} 0.6 re f")
        x += width(piece)
    return page


@pytest.mark.parametrize(
    ("source", "plain", "markdown"),
    [
        ("up to |9|6 metres.", "up to 6 metres.", "up to ~~9~~6 metres."),
        ("in |sixty| ten days.", "in ten days.", "in ~~sixty~~ ten days."),
        ("|No fires.| Keep out.", "Keep out.", "~~No fires.~~ Keep out."),
        ("火は|禁止。|水は可。", "火は水は可。", "火は<del>禁止。</del>水は可。"),
    ],
)
def test_struck_text_is_never_read_as_live(source, plain, markdown):
    document = amended(source).open()
    page, struck = document.pages[0], source.split("|")[1]
    assert page.text == f"{plain}\n"
    assert page.extract_text(layout=True).split() == plain.split()
    assert page.extract_text(paragraphs=True) == f"{plain}\n"
    assert [word.text for word in page.words] == plain.split()
    assert "".join(char.text for char in page.chars if char.struck) == struck.replace(" ", "")
    assert page.extract_text(markdown=True) == f"{markdown}\n"
    [finding] = document.findings
    assert (finding.kind, finding.examples) == (FindingKind.STRUCK_OUT, (struck,))


def test_a_struck_paragraph_is_one_run_in_markdown_and_absent_elsewhere():
    compositor = Compositor()
    for number, line in enumerate(SURVEY):
        amended(f"|{line}", compositor, y=700 - 13 * number)
    page = compositor.open().pages[0]
    assert page.extract_text(markdown=True) == f"~~{one_line(SURVEY)}~~\n"
    assert (page.text, page.extract_text(layout=True), page.blocks, page.words) == ("", "", [], [])


def test_struck_lines_join_as_live_ones_do():
    page = amended("|The survey of the whole outer har-")
    amended("|bour began at the harbour mouth.", page, y=687)
    assert (
        page.markdown() == "~~The survey of the whole outer harbour began at the harbour mouth.~~\n"
    )


def test_a_cell_has_only_its_live_figure():
    page = amended("|9|6", table(Compositor(), " "), x=240, y=686).open().pages[0]
    assert page.tables[0].rows[1] == ["Upper", "18.4", "6"]
    assert "| 18.4 | ~~9~~6 |" in page.extract_text(markdown=True)


def test_a_watermark_is_in_no_line_or_cell():
    stamped = Compositor().draw("q 0.85 g").put("DRAFT", 70, 660, size=60).draw("Q")
    page = table(stamped, "356").open().pages[0]
    assert page.text.splitlines()[1::4] == ["Upper 18.4 356", "DRAFT"]
    assert page.extract_text(layout=True).splitlines()[-1] == "DRAFT"
    assert page.tables[0].rows[1] == ["Upper", "18.4", "356"]
    assert [(block.kind, block.text) for block in page.blocks[1:]] == [("watermark", "DRAFT")]
    assert "DRAFT" not in page.extract_text(markdown=True)


def test_a_style_outlasts_the_joining_of_a_split_word():
    page = typeset("The survey|^1| of the whole outer har-")
    typeset("bour|^2| began at the harbour mouth.", page, y=687)
    assert page.paragraphs() == [
        "The survey¹ of the whole outer harbour² began at the harbour mouth."
    ]


def test_no_style_begins_or_ends_in_white_space():
    text = StyledText.of("a") + StyledText.of(" b c ", Style.STRUCK) + StyledText.of("d")
    assert text.runs() == [("a ", 0, ""), ("b c", Style.STRUCK, ""), (" d", 0, "")]


def test_a_raised_circled_digit_keeps_its_circle():
    assert StyledText.of("①", Style.SUPERSCRIPT).plain() == "①"


def test_a_stacked_fraction_is_not_one_number():
    page, x = Compositor(), 61.2 + width("add ", 10)
    page.put("add", 60, 700, 10)
    page.put("1", x, 703.9, 7)
    page.put("4", x, 696.6, 7)
    page.put("cup", x + 8.5, 700, 10)
    assert page.open().pages[0].text == "add ¹₄ cup\n"
