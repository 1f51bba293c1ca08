"""Is a file's text trustworthy as it stands? A verdict on each font, with its cause."""

import unicodedata
from collections import Counter
from dataclasses import asdict
from typing import Any

from detofu._decide.decided_fonts import DecidedFont, DecidedGlyph
from detofu._decide.texts import is_radical_for
from detofu._io.messages import counted, printable, ranges
from detofu._report.findings import Gate, failing
from detofu._report.findings.detection import changes
from detofu._report.findings.kinds import CAUSES, CAUSES_BY_STATUS
from detofu._report.findings.places import Places
from detofu._report.samples import sample
from detofu._scripts.properties import width
from detofu.api import Document, analysis_of
from detofu.values import UNREAD, FontStatus, Reason

VERSION = 1
_BULLETS = "∙⋅⋆∗◦▷◁◻◼◽◾→⇒⇨"  # Unicode counts these among the operators
_SYMBOL_AREA = "\uf020", "\uf0ff"  # where Word puts the bullets of Symbol and Wingdings


def verdict(file: str, document: Document) -> dict[str, Any]:
    reading = analysis_of(document)
    places = Places(reading.pages, len(reading.decisions))
    fonts = [_of_font(font, reading.settings.trust_maps, places) for font in reading.fonts]
    faults = failing(document.findings, Gate.CHECK)
    return {
        "version": VERSION,
        "file": file,
        "broken": any(font["broken"] for font in fonts) or bool(faults),
        "fonts": fonts,
        "warnings": document.warnings,
        "findings": list(map(asdict, document.findings)),
    }


def _of_font(font: DecidedFont, trusted: bool, places: Places) -> dict[str, Any]:
    changed = [g for g in font.glyphs.values() if g.reason is not Reason.KEPT and g.count]
    serious = list(filter(_matters, changed))
    return {
        "name": font.name,
        "kind": font.kind,
        "encoding": font.encoding,
        "pages": font.use.pages,
        "glyphs": len(font.glyphs),
        "status": font.status.value,
        "broken": bool(serious),
        "cause": _cause(font, changed, trusted) + _beyond_recovery(serious),
        **sample(font, serious or changed, places)._asdict(),
    }


def _matters(glyph: DecidedGlyph) -> bool:
    """Is a letter, a vowel sign, a digit or an operator wrong or unread?"""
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


def _beyond_recovery(glyphs: list[DecidedGlyph]) -> str:
    reasons = Counter(glyph.reason for glyph in glyphs if glyph.reason in CAUSES)
    return "".join(f"; {n} unread, as {CAUSES[reason]}" for reason, n in reasons.items())


def _summary(found: dict[str, Any], document: Document) -> str:
    fonts, reading = found["fonts"], analysis_of(document)
    if broken := sum(font["broken"] for font in fonts):
        doubts = (glyph for font in reading.fonts for glyph in font.uncertain)
        lost = any(glyph.text == UNREAD and _matters(glyph) for glyph in doubts)
        outlook = "some of it cannot be recovered" if lost else "`detofu text` recovers it"
        return f"BROKEN text in {broken} of {counted(len(fonts), 'font')}; {outlook}"
    if faults := failing(document.findings, Gate.CHECK):
        return f"BROKEN: {faults[0].message}"
    if not fonts:
        return "it has no text"
    return "its maps were not checked" if reading.settings.trust_maps else "the text can be trusted"


def table(found: dict[str, Any], document: Document) -> str:
    """Broken fonts come first, and only they and the notes are explained."""
    fonts = sorted(
        found["fonts"], key=lambda f: (not f["broken"], f["status"] == FontStatus.HEALTHY)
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
    lines = [f"{found['file']}: {_summary(found, document)}"]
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
