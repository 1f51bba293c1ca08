import pickle
import re
from pathlib import Path

import detofu
from detofu import FindingKind
from detofu._findings.kinds import RULES
from tests.builders import Builder
from tests.texts import FIGURES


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


def test_every_kind_has_a_rule_and_is_documented():
    manual = (Path(__file__).parents[2] / "docs/api.md").read_text("utf-8")
    assert set(RULES) == set(FindingKind)
    assert set(FindingKind) <= set(re.findall(r"`([\w ]+)`", manual))


def test_characters_can_be_sent_to_another_process(ledger):
    chars = detofu.open(ledger).pages[0].chars
    copies = pickle.loads(pickle.dumps(chars))
    assert copies == chars
    assert (copies[0].glyph.text, copies[0].glyph.reason) == ("第", chars[0].glyph.reason)
