"""The page on which people settle doubtful glyphs. It is one file, and needs only a browser."""

import base64
import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pikepdf

from detofu._decide.corrections.corrections_file import FIRST_VERSION, VERSION
from detofu._io.messages import printable
from detofu._pdf import objects
from detofu._pipeline import Analysis
from detofu._report.findings import summary
from detofu._report.findings.kinds import RULES, Remedy
from detofu._report.review.marks import marks
from detofu._report.review.questions import questions
from detofu.values import DOUBTFUL, Finding, FindingKind

_FOLDER = Path(__file__).parent
_MOST_NOTICES = 4
_UNKNOWN_SCRIPT = (
    "This PDF has text in a script that detofu does not read. You can give each glyph's text here, "
    "but for a whole script OCR or --reference-fonts is quicker."
)


def page(name: str, analysis: Analysis, findings: Sequence[Finding]) -> str:
    data = {
        "file": printable(name),
        "draftName": f"detofu review {_fingerprint(analysis)}",
        "doubtful": DOUBTFUL,
        "notices": _notices(findings),
        "corrections": _earlier_corrections(analysis),
        "questions": questions(analysis),
        **_drawings(analysis),
        "marks": marks(analysis.pages),
    }
    spelt = json.dumps(data, separators=(",", ":"), allow_nan=False)
    parts = {
        "/*style*/": (_FOLDER / "style.css").read_text("utf-8"),
        "/*scripts*/": json.dumps({"imports": _modules()}, indent=1),
        # Last, and without a "<": nothing from the PDF can end its element or be taken for a slot.
        "/*data*/": spelt.replace("<", "\\u003c"),
    }
    html = (_FOLDER / "page.html").read_text("utf-8")
    for slot, part in parts.items():
        html = html.replace(slot, part, 1)
    return html


def _modules() -> dict[str, str]:
    """An import map of data URLs lets the scripts stay modules within one file."""
    return {
        path.stem: f"data:text/javascript;base64,{base64.b64encode(path.read_bytes()).decode()}"
        for path in sorted((_FOLDER / "scripts").glob("*.js"))
    }


def _fingerprint(analysis: Analysis) -> str:
    """The same whatever the PDF is called, and whichever pages and options were asked for."""
    digest = hashlib.sha256()
    for each in analysis.pdf.pages:
        for stream in objects.contents(each.obj):
            with suppress(pikepdf.PikepdfError):  # a damaged page is reported elsewhere
                digest.update(stream.read_raw_bytes())
    return digest.hexdigest()


def _notices(findings: Sequence[Finding]) -> list[str]:
    """What the glyphs on the page do not show: text that is not among them, and unused entries."""
    unseen = [finding for finding in findings if _is_beyond_the_glyphs(finding)]
    notices = list(map(printable, summary.in_brief(unseen, _MOST_NOTICES)))
    if any(finding.kind is FindingKind.UNKNOWN_SCRIPT for finding in findings):
        notices.insert(0, _UNKNOWN_SCRIPT)
    return notices


def _is_beyond_the_glyphs(finding: Finding) -> bool:
    if finding.kind in (FindingKind.AMBIGUOUS_CORRECTION, FindingKind.UNMATCHED_CORRECTION):
        return True
    return finding.severity != "note" and RULES[finding.kind].remedy is not Remedy.REVIEW


def _earlier_corrections(analysis: Analysis) -> dict[str, Any]:
    """They are saved again as they were written, with their comments."""
    files = analysis.overrides.corrections
    return {
        "name": printable(Path(files[-1].path).name) if files else "corrections.toml",
        "version": max((file.version for file in files), default=FIRST_VERSION),
        "versionWithOnly": VERSION,
        "body": "\n\n".join(file.body for file in files if file.body),
        "count": sum(len(file.entries) for file in files),
    }


def _drawings(analysis: Analysis) -> dict[str, Any]:
    """Each glyph by its number. Fonts share outlines, and one that is not embedded has none."""
    outlines: dict[str, int] = {}
    glyphs = {}
    for font in analysis.fonts:
        for glyph in font.glyphs.values():
            outline = outlines.setdefault(glyph.outline, len(outlines)) if font.drawable else None
            advance = round(glyph.use.advance, 3)
            glyphs[glyph.number] = {"text": glyph.text, "outline": outline, "advance": advance}
    return {"glyphs": glyphs, "outlines": list(outlines)}
