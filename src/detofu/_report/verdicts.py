"""The result of `detofu check`: a verdict on each font, with its cause and a sample."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from detofu._decide.decided_fonts import DecidedFont, DecidedGlyph
from detofu._decide.texts import is_radical_for
from detofu._io.messages import counted, printable, ranges
from detofu._pipeline import Analysis
from detofu._report.findings import failing
from detofu._report.findings.detection import changes
from detofu._report.findings.kinds import CAUSES, CAUSES_BY_STATUS, Gate
from detofu._report.findings.places import Places, word_around
from detofu._scripts.properties import width
from detofu._text.text import spell
from detofu.values import UNREAD, Finding, FontStatus, Reason

_BULLETS = "∙⋅⋆∗◦▷◁◻◼◽◾→⇒⇨"  # used as bullets, though Unicode classes them as operators
_SYMBOL_AREA = "\uf020", "\uf0ff"  # where Word puts the bullets of Symbol and Wingdings
_SAMPLE_LENGTH, _SAMPLE_LEAD = 24, 6  # clusters in all, and before the changed glyph


def verdict(analysis: Analysis, findings: Sequence[Finding]) -> dict[str, Any]:
    """Whether the text is broken, and each font's verdict, as docs/json.md describes them."""
    places = Places(analysis.pages, len(analysis.decisions))
    fonts = [_of_font(font, analysis.settings.trust_maps, places) for font in analysis.fonts]
    is_broken = any(font["broken"] for font in fonts) or bool(failing(findings, Gate.CHECK))
    return {"broken": is_broken, "fonts": fonts}


def _of_font(font: DecidedFont, trusted: bool, places: Places) -> dict[str, Any]:
    changed = [g for g in font.glyphs.values() if g.reason is not Reason.KEPT and g.count]
    serious = list(filter(_is_serious, changed))
    before, after = _sample(font, serious or changed, places)
    return {
        "name": font.name,
        "kind": font.kind,
        "encoding": font.encoding,
        "pages": font.use.pages,
        "glyphs": len(font.glyphs),
        "status": font.status.value,
        "broken": bool(serious),
        "cause": _cause(font, changed, trusted) + _causes_of_unread(serious),
        "before": before,
        "after": after,
    }


def _is_serious(glyph: DecidedGlyph) -> bool:
    """Is this changed glyph a letter, a vowel sign, a digit or an operator, or is it unread?"""
    given = glyph.given or ""
    if glyph.text == UNREAD:
        low, high = _SYMBOL_AREA
        return glyph.reason is not Reason.ICON and not low <= given <= high
    if is_radical_for(given, glyph.text) or glyph.text in _BULLETS:
        return False
    return any(
        char.isalnum() or unicodedata.category(char) in ("Sm", "Mn", "Mc") for char in glyph.text
    )


def _cause(font: DecidedFont, changed: list[DecidedGlyph], trusted: bool) -> str:
    share = f"{len(changed)} of {counted(len(font.glyphs), 'glyph')}"
    source = "ToUnicode map" if "/ToUnicode" in font.use.dictionary else "encoding"
    match font.status:
        case FontStatus.HEALTHY:
            return "its text was taken on trust" if trusted else "its text agrees with its glyphs"
        case FontStatus.NO_MAP:
            return f"it has no usable ToUnicode map, and its encoding gives no text for {share}"
        case FontStatus.PARTIAL_MAP:
            return f"its {source} gives no text for {share}"
        case FontStatus.FALSE_MAP:
            examples = changes(font.overruled)
            return f"its {source} is wrong for {share}" + (f": {examples}" if examples else "")
        case FontStatus.NOT_EMBEDDED if all(glyph.text != UNREAD for glyph in changed):
            return f"its {source} gives its text, which cannot be checked without the glyphs"
        case status:
            return f"{CAUSES_BY_STATUS[status]}, so {share} cannot be read"


def _causes_of_unread(glyphs: list[DecidedGlyph]) -> str:
    reasons = Counter(glyph.reason for glyph in glyphs if glyph.reason in CAUSES)
    return "".join(f"; {n} unread, as {CAUSES[reason]}" for reason, n in reasons.items())


def _summary(result: dict[str, Any], analysis: Analysis, findings: Sequence[Finding]) -> str:
    fonts = result["fonts"]
    if broken := sum(font["broken"] for font in fonts):
        doubts = (glyph for font in analysis.fonts for glyph in font.uncertain)
        lost = any(glyph.text == UNREAD and _is_serious(glyph) for glyph in doubts)
        outlook = "some of it cannot be recovered" if lost else "`detofu text` recovers it"
        return f"BROKEN text in {broken} of {counted(len(fonts), 'font')}; {outlook}"
    if faults := failing(findings, Gate.CHECK):
        return f"BROKEN: {faults[0].message}"
    if not fonts:
        return "it has no text"
    return (
        "its maps were not checked" if analysis.settings.trust_maps else "the text can be trusted"
    )


def table(
    file: str, result: dict[str, Any], analysis: Analysis, findings: Sequence[Finding]
) -> str:
    """The result as text. Broken fonts come first, and healthy fonts get no explanation."""
    fonts = sorted(
        result["fonts"], key=lambda f: (not f["broken"], f["status"] == FontStatus.HEALTHY)
    )
    rows = [("font", "verdict", "kind", "encoding", "glyphs", "pages")]
    rows += [
        (
            printable(f["name"]),
            f["status"],
            f["kind"],
            printable(f["encoding"]),
            str(f["glyphs"]),
            ranges(f["pages"]),
        )
        for f in fonts
    ]
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    head, *body = ("  " + "  ".join(map(_padded, row, widths)).rstrip() for row in rows)
    lines = [f"{file}: {_summary(result, analysis, findings)}"]
    if fonts:
        lines.append(head)
    for font, row in zip(fonts, body, strict=True):
        lines.append(row)
        if font["status"] != FontStatus.HEALTHY:
            lines.append(f"      {'cause:' if font['broken'] else 'note: '}  {font['cause']}")
        if font["before"] != font["after"]:
            before = "".join(char if char.isprintable() else "▯" for char in font["before"])
            lines += [f"      before: {before}", f"      after:  {font['after']}"]
    return "".join(f"{printable(line)}\n" for line in lines)


def _padded(cell: str, columns: int) -> str:
    return cell + " " * (columns - width(cell))


def _sample(font: DecidedFont, changed: list[DecidedGlyph], places: Places) -> tuple[str, str]:
    """A short piece of a font's text, first as other tools read it and then as it truly is.

    It starts at the first word with a changed glyph, or at the font's first word if none changed.
    """
    place = places.first([glyph.number for glyph in changed] or font.use.glyphs.tolist())
    if place is None:
        return "", ""
    page, row = place
    rows = np.arange(max(word_around(page, row)[0], row - _SAMPLE_LEAD), len(page.clusters))[
        :_SAMPLE_LENGTH
    ]
    rows = rows[np.isin(page.glyphs[rows], font.use.glyphs) | (rows == row)]

    clusters, given = page.clusters, page.clusters.texts.copy()
    for at in rows:
        glyphs = page.marks.glyphs[clusters.marks[clusters.starts[at] : clusters.ends[at]]]
        if not page.spellings.kept[glyphs].all():
            given[at] = "".join(text or UNREAD for text in page.spellings.given[glyphs])
    before = spell(replace(clusters, texts=given), rows)
    return " ".join(before), " ".join(page.spell(rows))
