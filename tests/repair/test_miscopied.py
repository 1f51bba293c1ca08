"""A right-to-left line takes no /ActualText, so a word that its map cannot spell is reported."""

from dataclasses import replace

import pytest

import detofu
from detofu._report.findings import failing, repair_findings
from detofu._report.findings.kinds import Gate
from detofu._values import Span
from detofu.api import analysis_of
from detofu.values import FindingKind
from tests.builders import healthy

DRAWN = "abc def"


def findings(mapped, read):
    """The first two glyphs are read together, as the word reader takes a letter and its dots."""
    data = healthy("serif", DRAWN, but=dict(zip(DRAWN, mapped, strict=True)))
    reading = analysis_of(detofu.open(data, trust_maps=True))
    page = replace(reading.pages[0], spans=[Span((0, 1), read, confidence=1)])
    return repair_findings(replace(reading, pages=[page]))


def test_a_word_with_other_letters_than_its_glyphs_have_is_named():
    (finding,) = found = findings("تيب حتف", read="بي")
    assert (finding.kind, finding.pages) == (FindingKind.MISCOPIED, (1,))
    assert "1 word on page 1" in finding.message
    assert "ببي" in finding.message
    assert failing(found, Gate.STRICT) == found


@pytest.mark.parametrize(
    ("mapped", "read"),
    [("تيب حتف", "يت"), ("\u0640يب حتف", "ي"), ("abc def", "xy")],
    ids=["the same letters", "a kashida", "a line that can take a span"],
)
def test_what_readers_can_copy_is_not_reported(mapped, read):
    assert findings(mapped, read) == []
