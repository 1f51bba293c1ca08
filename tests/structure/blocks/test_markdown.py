import string

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import detofu
from detofu._export.markdown import markdown
from detofu._structure.blocks import StyledBlock
from detofu._text.styles import Style, StyledText
from detofu.blocks import Block, BlockKind
from tests.builders.tables import STOCK, Sheet
from tests.structure.blocks.compositor import CHARTS, SURVEY, Compositor, one_line

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
BOX = (0, 0, 1, 1)


def test_headings_rank_by_size():
    page = Compositor().lines(["The Harbour"], size=20).lines(["The Survey"], size=14, space=10)
    page.lines(SURVEY, space=4).lines(["The Charts"], size=14, space=16).lines(CHARTS, space=4)
    assert page.markdown() == (
        f"# The Harbour\n\n## The Survey\n\n{one_line(SURVEY)}\n\n"
        f"## The Charts\n\n{one_line(CHARTS)}\n"
    )


def test_lists_nest_and_keep_their_numbers():
    items = [
        "1. Sound the channel.",
        "   • By day.",
        "   • By night.",
        "2. Draw it.",
        "7. Print it.",
    ]
    assert Compositor().lines(items).markdown().split("\n\n") == [
        "1. Sound the channel.",
        "   - By day.",
        "   - By night.",
        "2. Draw it.",
        "- 7\\. Print it.\n",
    ]


def test_a_table_stands_in_its_place():
    sheet = Sheet().put("All figures are rounded.", 50, 600).table(STOCK[:3]).grid()
    data = sheet.put("Orders rose in the spring.", 50, 730).bytes()
    assert detofu.extract_text(data, markdown=True, trust_maps=True) == (
        "Orders rose in the spring.\n\n"
        "| Item | Orders | Firms | Value |\n"
        "| --- | --- | --- | --- |\n"
        "| Machine tools | 86 | 62 | 352,160 |\n"
        "| Cable | 140 | 71 | 1,098,475 |\n\n"
        "All figures are rounded.\n"
    )


def test_the_lines_of_a_japanese_cell_join_without_a_space():
    rows = [["工場の\n出荷", "合計"], ["電力", "12"], ["機械", "34"]]
    data = Sheet("mincho").table(rows).grid().bytes()
    assert detofu.extract_text(data, markdown=True, trust_maps=True).startswith("| 工場の出荷 |")


def test_a_batch_writes_md_files(command, ledger, tmp_path):
    command("text", ledger, "--markdown", "--output-dir", "out")
    assert "| 合計 | 305 | 196 | 2,872,943 |\n" in (tmp_path / "out/ledger.md").read_text("utf-8")


MARKUP = ["<b>", "&amp;", "![a](b)", "[a]: b", "```", "~~", "**", "_a_", "1.", "---", "a", " "]
TEXTS = st.lists(st.sampled_from([*string.punctuation, *MARKUP]), min_size=1, max_size=6).map(
    lambda parts: " ".join("".join(parts).split()) or "a"
)


@pytest.mark.parametrize("kind", ["paragraph", "heading", "list item", "table"])
@given(text=TEXTS)
@example(text="# a #")
@example(text="<script>alert(1)</script>")
@example(text="a \\| b")
def test_text_never_becomes_markup(kind, text):
    tokens = parsed(kind, StyledText.of(text))
    assert [(token.type, token.content) for token in tokens] == [("text", text)]


def parsed(kind, text):
    """The inline tokens of a block with that text."""
    cells = [[text]] if kind == "table" else ()
    text = StyledText.of("• ") + text if kind == "list item" else text
    block = Block(BlockKind(kind), text.plain(), BOX, 1, level=1)
    [written] = markdown([StyledBlock(block, text, cells)])
    [inline] = [token for token in PARSER.parse(written) if token.type == "inline"]
    return inline.children


TAGS = {"s": Style.STRUCK, "del": Style.STRUCK, "sup": Style.SUPERSCRIPT, "sub": Style.SUBSCRIPT}
STYLES = [Style.NONE, *TAGS.values(), Style.STRUCK | Style.SUPERSCRIPT]
RUNS = st.builds(
    StyledText.of,
    st.sampled_from([*string.punctuation, *MARKUP, "9", "。", "「", "税", "€", "\u3000"]),
    st.sampled_from(STYLES),
)


@pytest.mark.parametrize("kind", ["paragraph", "heading", "list item", "table"])
@given(text=st.lists(RUNS, min_size=1, max_size=6).map(StyledText.join).map(StyledText.strip))
def test_a_parser_finds_each_character_in_its_style(kind, text):
    assume(text)
    found, style = [], Style.NONE
    for token in parsed(kind, text):
        if token.type == "text":
            found += [(char, style) for char in token.content if not char.isspace()]
        else:
            style ^= TAGS[token.tag or token.content.strip("</>")]
    written = zip(text.text, text.styles, strict=True)
    assert found == [(char, style) for char, style in written if not char.isspace()]
