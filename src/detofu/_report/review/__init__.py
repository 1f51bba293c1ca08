"""The review page, on which people correct glyphs and words: one HTML file that works offline.

The page carries the text layer and the glyphs' outlines, so its scripts can draw and search
passages without the PDF.
"""

import base64
import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pikepdf
from bidi.mirror import MIRRORED

from detofu._decide.corrections.corrections_file import (
    FIRST_VERSION,
    VERSION_WITH_ONLY,
    VERSION_WITH_WORDS,
)
from detofu._io.messages import printable
from detofu._pdf import objects
from detofu._pipeline import Analysis
from detofu._report.findings import in_brief
from detofu._report.findings.kinds import RULES, Remedy
from detofu._report.review.marks import marks
from detofu._report.review.previews import (
    LITERAL,
    Trial,
    in_right_to_left_lines,
    ordinary_characters,
    respellings,
    substitutes,
)
from detofu._report.review.questions import questions
from detofu._report.review.words import WordTable
from detofu._values import Ints
from detofu.values import DOUBTFUL, Finding, FindingKind

_FOLDER = Path(__file__).parent
_MOST_NOTICES = 4
_UNKNOWN_SCRIPT = (
    "This PDF has text in a script that detofu does not read. You can give each glyph's text here, "
    "but for a whole script OCR or --reference-fonts is quicker."
)


def page(name: str, analysis: Analysis, findings: Sequence[Finding]) -> str:
    asked, words, allowed = questions(analysis), WordTable(analysis), substitutes(analysis)
    trials = _trials(analysis, asked, allowed)
    data = {
        "file": printable(name),
        "draftName": f"detofu review {_fingerprint(analysis)}",
        "doubtful": DOUBTFUL,
        "notices": _notices(findings),
        "corrections": _earlier_corrections(analysis),
        "questions": asked,
        "words": words.rows(),
        "respellings": respellings(analysis, words, trials),
        "ordinary": ordinary_characters(),
        "mirrored": MIRRORED,
        **_drawings(analysis),
        "marks": marks(analysis.pages, words.by_page, allowed),
    }
    encoded = json.dumps(data, separators=(",", ":"), allow_nan=False)
    parts = {
        "/*style*/": (_FOLDER / "style.css").read_text("utf-8"),
        "/*scripts*/": json.dumps({"imports": _modules()}, indent=1),
        # The PDF's data goes in last, with "<" escaped, so it cannot fill a slot or end a script.
        "/*data*/": encoded.replace("<", "\\u003c"),
    }
    html = (_FOLDER / "page.html").read_text("utf-8")
    for slot, part in parts.items():
        html = html.replace(slot, part, 1)
    return html


def _trials(
    analysis: Analysis, asked: list[dict[str, Any]], allowed: list[Ints]
) -> Iterator[Trial]:
    """The readings whose effect the page cannot know by itself, the most useful first."""
    needs_trials = set()
    for each, bits in zip(analysis.pages, allowed, strict=True):
        needs_trials.update(each.marks.glyphs[bits & LITERAL == 0].tolist())
    texts = analysis.pages[0].spellings.texts
    members = [member for question in asked for member in question["members"]]
    doubtful = [member for member in members if member["confidence"] < DOUBTFUL]
    offered = [(m, text) for m in members for text, _ in m["readings"]]
    for member, text in (*offered, *((member, "") for member in doubtful)):
        for glyph in member["numbers"]:
            if text != texts[glyph] and (glyph in needs_trials or not text):
                is_bracket = not MIRRORED.keys().isdisjoint(text + texts[glyph])
                if not is_bracket:  # it could turn the brackets in the other words of its run
                    yield glyph, text


def _modules() -> dict[str, str]:
    """The scripts as an import map of data URLs, so that they stay modules within one file."""
    return {
        path.stem: f"data:text/javascript;base64,{base64.b64encode(path.read_bytes()).decode()}"
        for path in sorted((_FOLDER / "scripts").glob("*.js"))
    }


def _fingerprint(analysis: Analysis) -> str:
    """A digest of the pages' content, under which the browser keeps a draft of the answers."""
    digest = hashlib.sha256()
    for each in analysis.pdf.pages:
        for stream in objects.contents(each.obj):
            with suppress(pikepdf.PikepdfError):  # a damaged page is reported elsewhere
                digest.update(stream.read_raw_bytes())
    return digest.hexdigest()


def _notices(findings: Sequence[Finding]) -> list[str]:
    """Warnings about what the questions do not cover, such as scans or unused corrections."""
    unseen = [finding for finding in findings if _needs_a_notice(finding)]
    notices = list(map(printable, in_brief(unseen, _MOST_NOTICES)))
    if any(finding.kind is FindingKind.UNKNOWN_SCRIPT for finding in findings):
        notices.insert(0, _UNKNOWN_SCRIPT)
    return notices


def _needs_a_notice(finding: Finding) -> bool:
    if finding.kind in (FindingKind.AMBIGUOUS_CORRECTION, FindingKind.UNMATCHED_CORRECTION):
        return True
    return finding.severity != "note" and RULES[finding.kind].remedy is not Remedy.REVIEW


def _earlier_corrections(analysis: Analysis) -> dict[str, Any]:
    """The corrections files in use. The page saves their text again, comments included."""
    files = analysis.overrides.corrections
    return {
        "name": printable(Path(files[-1].path).name) if files else "corrections.toml",
        "version": max((file.version for file in files), default=FIRST_VERSION),
        "versionWithOnly": VERSION_WITH_ONLY,
        "versionWithWords": VERSION_WITH_WORDS,
        "body": "\n\n".join(file.body for file in files if file.body),
        "count": sum(len(file.entries) + len(file.words) for file in files),
    }


def _drawings(analysis: Analysis) -> dict[str, Any]:
    """Each glyph's text, advance and outline. Equal outlines are stored once."""
    outlines: dict[str, int] = {}
    glyphs, texts = {}, analysis.pages[0].spellings.texts
    in_right_to_left = np.zeros(len(texts), bool)
    for each in analysis.pages:
        in_right_to_left[each.marks.glyphs[in_right_to_left_lines(each)]] = True
    for font in analysis.fonts:
        for glyph in font.glyphs.values():
            outline = outlines.setdefault(glyph.outline, len(outlines)) if font.drawable else None
            advance = round(glyph.use.advance, 3)
            glyphs[glyph.number] = {
                "text": texts[glyph.number],
                "outline": outline,
                "advance": advance,
            }
            if in_right_to_left[glyph.number]:
                glyphs[glyph.number]["inRightToLeft"] = True
    return {"glyphs": glyphs, "outlines": list(outlines)}
