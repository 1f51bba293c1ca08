"""Findings in a few lines, for a person."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from detofu._io.messages import counted, ranges, some
from detofu._report.findings.kinds import RULES
from detofu.values import Finding

_MOST_APART = 2  # findings of one kind that each get a line
_MOST_RANGES = 8


def worst_first(findings: Sequence[Finding]) -> list[list[Finding]]:
    """By kind."""
    by_count = sorted(findings, key=lambda finding: -finding.count)
    kinds = ([finding for finding in by_count if finding.kind is kind] for kind in RULES)
    return list(filter(None, kinds))


def in_full(findings: Sequence[Finding]) -> list[str]:
    ordered = chain.from_iterable(worst_first(findings))
    return [_line(finding, ranges(finding.pages)) for finding in ordered]


def in_brief(findings: Sequence[Finding], most_lines: int) -> list[str]:
    """The findings of a kind share a line, unless they are few and there is room."""
    kinds, lines = worst_first(findings), list[str]()
    spare = most_lines - len(kinds)
    for alike in kinds:
        if len(alike) <= min(_MOST_APART, max(spare, 0) + 1) and not any(map(_is_of_pages, alike)):
            lines += (_line(finding, _few_ranges(finding.pages)) for finding in alike)
            spare -= len(alike) - 1
        else:
            lines.append(_headline(alike))
    if len(lines) > most_lines:
        left = sum(map(len, kinds[most_lines - 1 :]))
        lines[most_lines - 1 :] = [f"{counted(left, 'lesser finding')}; --verbose lists them"]
    return lines


def _is_of_pages(finding: Finding) -> bool:
    """Its own sentence names its pages, however many."""
    return finding.font is None and bool(finding.pages)


def _line(finding: Finding, pages: str) -> str:
    if finding.font is None or not finding.pages:
        return finding.message
    place = f"on {'page' if len(finding.pages) == 1 else 'pages'} {pages}"
    return f"{finding.message}; {place}{_as_in(finding.examples)}"


def _headline(alike: list[Finding]) -> str:
    rule = RULES[alike[0].kind]
    pages = sorted({page for finding in alike for page in finding.pages})
    line = rule.headline.format(
        pages=f"{'page' if len(pages) == 1 else 'pages'} {_few_ranges(pages)}",
        have="has" if len(pages) == 1 else "have",
        count=counted(sum(finding.count for finding in alike), rule.unit),
    )
    if fonts := {finding.font for finding in alike if finding.font is not None}:
        line += f", in {counted(len(fonts), 'font')}" if len(fonts) > 1 else f", in {min(fonts)}"
    in_turns = chain.from_iterable(zip_longest(*(finding.examples for finding in alike)))
    return line + _as_in(list(dict.fromkeys(filter(None, in_turns))))


def _as_in(examples: Sequence[str]) -> str:
    return f", as in {some([f'“{example}”' for example in examples])}" if examples else ""


def _few_ranges(pages: Sequence[int]) -> str:
    parts = ranges(pages).split(",")
    if len(parts) <= _MOST_RANGES:
        return ",".join(parts)
    return f"{','.join(parts[:_MOST_RANGES])},… ({len(pages):,} in all)"
