import detofu
from tests.builders.tables import STOCK, Sheet
from tests.structure.blocks.compositor import CHARTS, SURVEY, Compositor, one_line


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
