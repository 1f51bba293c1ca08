"""Findings: what a user should not rely on in a document's text, put into words.

A stage reports a fault as a `Notice`, which is only data. The table in `kinds` gives each kind its
severity, its wording and the command that helps. Pages and example words come from the text.
"""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from detofu._io.messages import EXAMPLES, counted, printable, ranges, some
from detofu._pipeline import Analysis
from detofu._report.findings.detection import notices, of_repair
from detofu._report.findings.kinds import RULES, Gate
from detofu._report.findings.places import Places
from detofu._values import Notice
from detofu.values import UNREAD, Finding

_MOST_SEPARATE_LINES = 2  # more findings of one kind than this share a line
_MOST_RANGES = 8


def findings(analysis: Analysis) -> list[Finding]:
    return _as_findings(notices(analysis), analysis)


def repair_findings(analysis: Analysis) -> list[Finding]:
    """The findings about what other readers will copy from the repaired PDF."""
    return _as_findings(of_repair(analysis), analysis)


def failing(found: Iterable[Finding], gate: Gate) -> list[Finding]:
    """The findings that make `check` or `--strict` exit with 6."""
    return [finding for finding in found if gate in RULES[finding.kind].fails]


def _as_findings(found: Iterable[Notice], analysis: Analysis) -> list[Finding]:
    places = Places(analysis.pages, len(analysis.decisions))
    return [_finding(notice, analysis, places) for notice in found]


def _finding(notice: Notice, analysis: Analysis, places: Places) -> Finding:
    rule, glyphs = RULES[notice.kind], notice.glyphs
    font = None if notice.font is None else analysis.fonts[notice.font].name
    pages, examples, count = notice.pages, notice.examples, notice.count
    if glyphs:
        pages = pages or tuple(page.marks.number for page in places.pages(glyphs))
        examples = examples or _example_words(glyphs, places)
    if count is None:
        count = sum(analysis.counts[glyph] for glyph in glyphs) if glyphs else len(pages)
    examples = tuple(dict.fromkeys(examples))
    sentence = rule.sentence.format(
        **_template_fields(pages, ranges(pages), count, rule.unit),
        tally=f"{counted(len(glyphs), 'glyph')} in {counted(count, 'place')}",
        examples=some(examples),
        **notice.details,
    )
    message = printable(sentence if font is None else f"font {font}: {sentence}")
    return Finding(notice.kind, rule.severity, font, pages, count, examples[:EXAMPLES], message)


def _example_words(glyphs: tuple[int, ...], places: Places) -> tuple[str, ...]:
    """A word for each of the first glyphs, leaving out words too unread to be found on the page."""
    words = map(places.word, glyphs[:EXAMPLES])
    return tuple(word for word in words if 2 * word.count(UNREAD) < len(word))


def worst_first(findings: Sequence[Finding]) -> list[list[Finding]]:
    """Group findings by kind: the most serious kind first, and within it the largest count."""
    by_count = sorted(findings, key=lambda finding: -finding.count)
    kinds = ([finding for finding in by_count if finding.kind is kind] for kind in RULES)
    return list(filter(None, kinds))


def in_full(findings: Sequence[Finding]) -> list[str]:
    ordered = chain.from_iterable(worst_first(findings))
    return [_line(finding, ranges(finding.pages)) for finding in ordered]


def in_brief(findings: Sequence[Finding], most_lines: int) -> list[str]:
    """Summarise findings in `most_lines` lines, by merging those of one kind where needed."""
    kinds, lines = worst_first(findings), list[str]()
    spare = most_lines - len(kinds)
    for of_one_kind in kinds:
        if len(of_one_kind) <= min(_MOST_SEPARATE_LINES, max(spare, 0) + 1) and not any(
            map(_lists_its_pages, of_one_kind)
        ):
            lines += (_line(finding, _few_ranges(finding.pages)) for finding in of_one_kind)
            spare -= len(of_one_kind) - 1
        else:
            lines.append(_headline(of_one_kind))
    if len(lines) > most_lines:
        left = sum(map(len, kinds[most_lines - 1 :]))
        lines[most_lines - 1 :] = [f"{counted(left, 'lesser finding')}; --verbose lists them"]
    return lines


def _lists_its_pages(finding: Finding) -> bool:
    """Does the finding's message list all its pages? Such a list may be too long for a summary."""
    return finding.font is None and bool(finding.pages)


def _line(finding: Finding, pages: str) -> str:
    if finding.font is None or not finding.pages:
        return finding.message
    place = f"on {'page' if len(finding.pages) == 1 else 'pages'} {pages}"
    return f"{finding.message}; {place}{_as_in(finding.examples)}"


def _headline(of_one_kind: list[Finding]) -> str:
    rule = RULES[of_one_kind[0].kind]
    pages = sorted({page for finding in of_one_kind for page in finding.pages})
    count = sum(finding.count for finding in of_one_kind)
    interleaved = chain.from_iterable(zip_longest(*(finding.examples for finding in of_one_kind)))
    examples = list(dict.fromkeys(filter(None, interleaved)))
    fields = _template_fields(pages, _few_ranges(pages), count, rule.unit)
    line = rule.headline.format(**fields, examples=some(examples))
    if fonts := {finding.font for finding in of_one_kind if finding.font is not None}:
        line += f", in {counted(len(fonts), 'font')}" if len(fonts) > 1 else f", in {min(fonts)}"
    return line if "{examples}" in rule.headline else line + _as_in(examples)


def _as_in(examples: Sequence[str]) -> str:
    return f", as in {some([f'“{example}”' for example in examples])}" if examples else ""


def _few_ranges(pages: Sequence[int]) -> str:
    parts = ranges(pages).split(",")
    if len(parts) <= _MOST_RANGES:
        return ",".join(parts)
    return f"{','.join(parts[:_MOST_RANGES])},… ({len(pages):,} in all)"


def _template_fields(pages: Sequence[int], listed: str, count: int, unit: str) -> dict[str, str]:
    noun, verb = ("page", "has") if len(pages) == 1 else ("pages", "have")
    return {"pages": f"{noun} {listed}", "have": verb, "count": counted(count, unit)}
