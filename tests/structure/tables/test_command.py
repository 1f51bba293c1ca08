import codecs
import csv
import io
import json
import pickle

import pytest

import detofu
from detofu._io.spreadsheet import csv_bytes
from tests.builders import Builder
from tests.builders.tables import STOCK, Sheet


def read(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_the_ledger_is_printed(command, ledger, ledger_text):
    done = command("tables", ledger, "--strict")
    assert read(done.stdout) == [line.split() for line in ledger_text.splitlines()[1:8]]
    assert done.returncode == 0


def test_a_file_has_a_byte_order_mark_and_a_pipe_has_none(command, write, tmp_path):
    write("a.pdf", Sheet().table(STOCK).grid().bytes())
    printed = command("tables", "a.pdf").stdout
    command("tables", "a.pdf", "-o", "a.csv")
    assert printed.startswith(b"Item,")
    assert (tmp_path / "a.csv").read_bytes() == codecs.BOM_UTF8 + printed


def test_each_table_is_a_file_in_a_mirror_of_the_inputs(command, write, tmp_path):
    sheet = Sheet().table(STOCK).grid().table(STOCK[:3], top=400).grid()
    write("in/2020/a.b.pdf", sheet.bytes())
    write("in/prose.pdf", Sheet().put("No table here.", 50, 700).bytes())
    done = command("tables", "in", "--output-dir", "out", "--report", "report")
    assert (done.returncode, done.out) == (0, "")
    assert done.err.strip().endswith("prose.pdf: no table was found")
    written = sorted(path for path in (tmp_path / "out").rglob("*.*") if path.is_file())
    names = [str(path.relative_to(tmp_path)) for path in written]
    assert names == [f"out/2020/a.b.page-1-table-{number}.csv" for number in (1, 2)]
    assert [read(path.read_bytes()) for path in written] == [STOCK, STOCK[:3]]

    command("tables", "in", "--output-dir", "out", "--report", "report", "--skip-existing")
    rows = list(map(json.loads, (tmp_path / "report").read_text().splitlines()))
    assert [row["status"] for row in rows] == ["done", "done", "skipped", "skipped"]
    assert [(row["output"], row["parts"]) for row in rows[:2]] == [(None, []), (None, names)]


def test_a_file_whose_tables_cannot_all_be_written_leaves_none(command, write, tmp_path):
    write("a.pdf", Sheet().table(STOCK).grid().table(STOCK, top=400).grid().bytes())
    (tmp_path / "out/a.page-1-table-2.csv").mkdir(parents=True)
    assert command("tables", "a.pdf", "--output-dir", "out").returncode == 5
    assert len(list((tmp_path / "out").iterdir())) == 1


def test_several_files_are_not_printed_as_one(command, ledger, write):
    done = command("tables", ledger, write("b.pdf", ledger.read_bytes()))
    assert (done.returncode, done.out) == (2, "")


@pytest.mark.parametrize("name", ["tables", "text"])
def test_json(command, ledger, name):
    [page] = json.loads(command(name, ledger, "--json", "--pages", "1").out)["pages"]
    [table] = page["tables"]
    assert table["rows"][1][3] == table["cells"][7]["text"] == "352,160"
    assert table["cells"][7].keys() == {
        *("text", "row", "column", "row_span", "column_span", "box", "confidence"),
        *("page", "value"),
    }


def with_an_unread_glyph(x, y):
    sheet = Sheet().table(STOCK).grid()
    font = sheet.builder.font("georgian", "ა")
    return sheet.draw(Builder.show(font, "ა", x, y)).bytes()


def test_an_unread_cell_is_named_and_fails_strict(command, write):
    done = command("tables", write("a.pdf", with_an_unread_glyph(160, 646)), "--strict")
    assert "a.pdf: page 1, table 1, row 3, column 2 is unread: “\ufffd 140”" in done.err
    assert (done.returncode, len(read(done.stdout))) == (6, len(STOCK))


def test_an_unread_glyph_outside_the_tables_is_no_fault_of_theirs(command, write):
    done = command("tables", write("a.pdf", with_an_unread_glyph(160, 300)), "--strict")
    assert (done.returncode, done.err) == (0, "")


@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-A1", "@SUM(A1)", "-2+3", " =A1", "＝A1"])
def test_a_formula_stays_text(formula):
    assert read(csv_bytes([[formula]])) == [[f"'{formula}"]]


@pytest.mark.parametrize("cell", ["x;=1+2", "x;=1+2;", "\t=A1", "-1\n=A1", 'a;"=A1', "a;-1+2"])
@pytest.mark.parametrize("separator", ",;\t")
def test_no_formula_appears_where_a_spreadsheet_splits_at_another_separator(cell, separator):
    text = io.StringIO(csv_bytes([["a", cell], [cell, "b"]]).decode("utf-8-sig"), newline="")
    parts = [part for row in csv.reader(text, delimiter=separator) for part in row]
    assert not [part for part in parts if part.lstrip().startswith(("=", "-"))]


@pytest.mark.parametrize("cell", ["[0.1; -0.3]", "Costs:\n- fuel (diesel)", "a; b = c"])
def test_ordinary_text_after_a_separator_is_unchanged(cell):
    assert read(csv_bytes([[cell]])) == [[cell]]


@pytest.mark.parametrize("cell", ["-1,200", "-0.5%", "+3", "-$4.50", "-1.2E-3", "-", 'a "b",\nc'])
def test_numbers_and_words_are_written_as_they_are(cell):
    assert read(csv_bytes([[cell, ""]])) == [[cell, ""]]


def test_a_typeset_minus_becomes_the_one_that_spreadsheets_know():
    assert read(csv_bytes([["−1,200", "–3", "–"]])) == [["-1,200", "-3", "–"]]


def test_a_table_is_a_plain_value(ledger):
    [table] = detofu.open(ledger).pages[0].tables
    assert pickle.loads(pickle.dumps(table)) == table
    assert isinstance(table, detofu.Table)


def test_paths_past_the_limit_stop_only_the_tables():
    sheet = Sheet().table(STOCK)
    form = sheet.builder.form("0 0 1 1 re f " * 100)
    data = sheet.draw(f"{form} Do " * 100).bytes()
    [page] = detofu.open(data, limits=detofu.Limits(characters=10_000)).pages
    assert "Cable" in page.text
    with pytest.raises(detofu.LimitError, match="too many paths"):
        _ = page.tables
