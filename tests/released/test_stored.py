"""What users stored with version 0.1.0 (f4cfcbf). The files beside this one never change."""

import json
import tomllib
from pathlib import Path

import pytest

import detofu
from tests.builders import broken
from tests.released.surface import fields
from tests.released.test_surface import breaks

CORRECTIONS = Path(__file__).with_name("corrections.toml")
REPORT = Path(__file__).with_name("report.jsonl")
KEYS = {e["note"]: e["shape"] for e in tomllib.loads(CORRECTIONS.read_text("utf-8"))["glyph"]}
KINDS = [note for note in KEYS if note != "ledger"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_stored_correction_finds_its_glyph_in_each_kind_of_font(kind):
    document = detofu.open(broken("serif", "Sales 865", kind), corrections=CORRECTIONS)
    [glyph] = [g for g in document.fonts[0].glyphs.values() if g.reason == "corrected"]
    assert (glyph.shape, document.pages[0].text) == (KEYS[kind], "Sales ⑧65\n")


def test_a_stored_correction_finds_its_glyph_in_the_ledger(command, ledger, ledger_text):
    done = command("text", ledger, "--corrections", CORRECTIONS)
    assert (done.out.count("⑧") > 0, done.out.replace("⑧", "8")) == (True, f"{ledger_text}\f")


def test_a_stored_report_is_resumed_with_rows_that_have_its_fields(command, write, ledger):
    """It was written for these inputs, but for d.pdf."""
    for name in "abd":
        write(f"in/{name}.pdf", ledger.read_bytes())
    write("in/c.pdf", "not a PDF")
    write("out/a.txt", "done before")
    write("out/b.txt", "done before")
    report = write("r.jsonl", stored := REPORT.read_bytes())
    command("text", "in", "--output-dir", "out", "--skip-existing", "--report", report)
    assert report.read_bytes().startswith(stored)
    rows = list(map(json.loads, report.read_bytes().splitlines()))
    old, new = rows[:3], rows[3:]
    assert [row["status"] for row in old] == ["skipped", "done", "failed"]
    assert [row["status"] for row in new] == ["skipped", "skipped", "failed", "done"]
    like = {row["status"]: fields(row) for row in new}
    assert [line for row in old for line in breaks(fields(row), like[row["status"]])] == []
