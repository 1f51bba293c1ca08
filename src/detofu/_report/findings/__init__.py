"""Say what in a reading should not be relied on."""

from collections.abc import Iterable

from detofu._io.messages import EXAMPLES, counted, printable, ranges, some
from detofu._pipeline import Analysis
from detofu._report.findings.detection import notices, of_repair
from detofu._report.findings.kinds import RULES, Gate
from detofu._report.findings.places import Places
from detofu._values import Notice
from detofu.values import UNREAD, Finding

__all__ = ["Gate", "failing", "findings", "repair_findings"]


def findings(analysis: Analysis) -> list[Finding]:
    return _worded(notices(analysis), analysis)


def repair_findings(analysis: Analysis) -> list[Finding]:
    """Those that hold only for what other readers make of the repaired PDF."""
    return _worded(of_repair(analysis), analysis)


def failing(found: Iterable[Finding], gate: Gate) -> list[Finding]:
    return [finding for finding in found if gate in RULES[finding.kind].fails]


def _worded(found: Iterable[Notice], analysis: Analysis) -> list[Finding]:
    places = Places(analysis.pages, len(analysis.decisions))
    return [_finding(notice, analysis, places) for notice in found]


def _finding(notice: Notice, analysis: Analysis, places: Places) -> Finding:
    rule, glyphs = RULES[notice.kind], notice.glyphs
    font = None if notice.font is None else analysis.fonts[notice.font].name
    pages, examples, count = notice.pages, notice.examples, notice.count
    if glyphs:
        pages = pages or tuple(page.marks.number for page in places.pages(glyphs))
        examples = examples or _words(glyphs, places)
    if count is None:
        count = sum(analysis.counts[glyph] for glyph in glyphs) if glyphs else len(pages)
    examples = tuple(dict.fromkeys(examples))
    sentence = rule.sentence.format(
        pages=f"page {pages[0]}" if len(pages) == 1 else f"pages {ranges(pages)}",
        have="has" if len(pages) == 1 else "have",
        count=counted(count, rule.unit),
        tally=f"{counted(len(glyphs), 'glyph')} in {counted(count, 'place')}",
        examples=some(examples),
        **notice.details,
    )
    message = printable(sentence if font is None else f"font {font}: {sentence}")
    return Finding(notice.kind, rule.severity, font, pages, count, examples[:EXAMPLES], message)


def _words(glyphs: tuple[int, ...], places: Places) -> tuple[str, ...]:
    """A word that is mostly unread helps nobody to find it."""
    words = map(places.word, glyphs[:EXAMPLES])
    return tuple(word for word in words if 2 * word.count(UNREAD) < len(word))
