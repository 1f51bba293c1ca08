import json
import pickle
import re
import shlex
from dataclasses import asdict, replace
from pathlib import Path

from pikepdf import Name

import detofu
from detofu import Finding, FindingKind, Reason
from detofu._cli.batch.advice import advice
from detofu._report import findings
from detofu._report.findings.kinds import RULES
from detofu._values import Decision
from detofu.api import analysis_of
from tests.builders import Builder
from tests.texts import FIGURES

GREY_PICTURE = "600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI"


def test_a_finding_has_its_font_pages_count_and_words():
    builder = Builder()
    font = builder.font("serif", FIGURES).map(builder.pdf, {"9": "7"})
    for text in ("Sales rose", FIGURES, "in 2021", "to 9"):
        builder.page(builder.show(font, text))
    document = detofu.open(builder.bytes())
    [finding] = document.findings
    assert (finding.kind, finding.severity, finding.font) == ("overruled", "note", "Anonymous")
    assert (finding.pages, finding.count, finding.examples) == ((2, 4), 2, ("3,797",))
    assert document.warnings == [finding.message]


def test_a_doubt_whether_a_glyph_has_text_is_put_in_words(ledger):
    reading = analysis_of(detofu.open(ledger))
    reading.decisions[0] = Decision("", 0.5, Reason.SHAPE, runners_up=(("'", 0.4),))
    [finding] = findings.findings(replace(reading))
    assert finding.message.endswith("doubtful: no text or '")


def test_every_kind_has_a_rule_and_is_documented():
    manual = (Path(__file__).parents[2] / "docs/api.md").read_text("utf-8")
    assert set(RULES) == set(FindingKind)
    assert set(FindingKind) <= set(re.findall(r"`([\w ]+)`", manual))


def test_characters_can_be_sent_to_another_process(ledger):
    chars = detofu.open(ledger).pages[0].chars
    copies = pickle.loads(pickle.dumps(chars))
    assert copies == chars
    assert (copies[0].glyph.text, copies[0].glyph.reason) == ("第", chars[0].glyph.reason)


def test_words_have_their_boxes_and_their_lowest_confidence(ledger, command):
    [page] = detofu.open(ledger).pages
    assert [word.text for word in page.words] == page.text.split()
    word = next(word for word in page.words if word.text == "352,160")
    left, bottom, right, top = word.box
    inside = [c for c in page.chars if left <= c.box[0] < right and c.box[1::2] == (bottom, top)]
    assert "".join(char.text for char in inside) == word.text
    assert word.confidence == min(char.confidence for char in inside)
    [as_json] = json.loads(command("text", ledger, "--json").out)["pages"]
    assert json.loads(json.dumps(asdict(word))) in as_json["words"]


def many_false_fonts(count=30):
    builder = Builder()
    for index in range(count):
        font = builder.font("serif", FIGURES, seed=index).map(builder.pdf, {"9": "7"})
        font.dictionary.BaseFont = Name(f"/Serif{index}")
        builder.page(builder.show(font, FIGURES))
        builder.page(GREY_PICTURE)
    return builder.bytes()


def test_standard_error_gets_a_summary_that_ends_with_the_next_command(command, write, tmp_path):
    write("my report.pdf", many_false_fonts())
    brief = command("text", "my report.pdf", "--json", "--report", "report.jsonl")
    scans, false_text, last = brief.err.splitlines()
    assert scans.startswith("detofu: my report.pdf: pages 2,4,6,8,10,12,14,16,… (30 in all) have")
    assert false_text.endswith("pages 1,3,5,7,9,11,13,15,… (30 in all), in 30 fonts, as in “3,797”")
    assert shlex.split(last)[-4:] == ["detofu", "text", "my report.pdf", "--ocr"]

    result, row = json.loads(brief.out), json.loads((tmp_path / "report.jsonl").read_text("utf-8"))
    assert [finding["message"] for finding in result["findings"]] == result["warnings"]
    assert (row["findings"], row["warnings"]) == (result["findings"], result["warnings"])
    full = command("text", "my report.pdf", "--verbose").err
    assert len(full.splitlines()) == 32
    assert all(warning in full for warning in result["warnings"])


def test_no_summary_is_longer_than_twelve_lines_and_the_worst_comes_first():
    findings = [
        Finding(kind, RULES[kind].severity, f"Font{page}", (page,), 1, ("word",), f"{kind}!")
        for kind in reversed(FindingKind)
        for page in (1, 2)
    ]
    options = {"password": "secret", "languages": [], "trust_maps": False}
    options |= {"min_confidence": 0.5, "corrections": [Path("c.toml")], "reference_fonts": []}
    source = Path("a.pdf")
    lines = advice(findings, source, options, verbose=False)
    assert len(lines) == 12
    assert "damage" in lines[0]
    assert len(advice(findings, source, options, verbose=False, lines_used=7)) == 5
    doubts = [finding for finding in findings if finding.kind is FindingKind.DOUBTFUL]
    assert advice(doubts, source, options, verbose=False) == [
        "doubtful!; on page 1, as in “word”",
        "doubtful!; on page 2, as in “word”",
        "next, settle the glyphs: "
        "detofu review a.pdf --password PASSWORD --min-confidence 0.5 --corrections c.toml",
    ]
