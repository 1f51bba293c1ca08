"""The severity, the exit code, the wording and the remedy of each kind of finding.

To add a kind: name it in `FindingKind`, give it a rule here and a row in docs/api.md, and have a
stage or `detection` hand over a `Notice`.
"""

from enum import Enum, Flag, auto
from typing import NamedTuple

from detofu.values import FindingKind, FontStatus, Reason, Severity


class Gate(Flag):
    """Which of `--strict` and `check` exit with 6 on a finding. `check` also judges each font."""

    NONE = 0
    STRICT = auto()
    CHECK = auto()


class Remedy(Enum):
    """The command that the user is advised to run next. The value says what it is for."""

    OCR = "run OCR"
    OCR_LANGUAGE = "name the language"
    FORCED_OCR = "run OCR on the whole page"
    UNPACK = "save the attached files"
    REVIEW = "settle the glyphs"
    INSPECT = "look at the page"
    TEXT = "get the true text"
    CHECK = "see each font's verdict"


class KindRule(NamedTuple):
    """How one kind of finding is reported. `headline` and `sentence` are templates with:

    {pages}     "page 3" or "pages 1-3,7"
    {have}      "has" or "have", to follow {pages}
    {count}     the count with its unit, as in "3 characters"
    {examples}  a few of the examples

    `sentence` may also use {tally} ("2 glyphs in 9 places") and the notice's `details`.
    """

    severity: Severity
    fails: Gate
    unit: str  # what a finding's count counts
    headline: str  # for all findings of the kind together; examples follow it, unless it has them
    sentence: str  # for one finding; its font's name precedes it
    remedy: Remedy | None = Remedy.CHECK


_UNREAD = "{tally} unread (U+FFFD): {cause}"
_FAILED_OCR = "OCR in {examples} cannot read {pages}: it is no print, or in another language"
_OCR_TEXT = "{pages} {have} text that was read by OCR in {examples}, and may be misread"
_OCR_LAYER = "{pages} {have} a hidden text layer from earlier OCR, which may be misread"

# The most serious kind comes first, and findings are shown in this order.
RULES = {
    FindingKind.DAMAGED_PAGE: KindRule(
        "error",
        Gate.STRICT | Gate.CHECK,
        unit="page",
        headline="damage on {pages}, where text may be lost",
        sentence="{pages} is damaged: text may be lost",
        remedy=Remedy.INSPECT,
    ),
    FindingKind.PORTFOLIO: KindRule(
        "error",
        Gate.STRICT | Gate.CHECK,
        unit="attached file",
        headline="it is a portfolio: its content is in {count}, which detofu does not read",
        sentence="it is a portfolio, and its pages are only a cover: "
        "its content is in {count} ({examples}), which detofu does not read",
        remedy=Remedy.UNPACK,
    ),
    FindingKind.DYNAMIC_XFA: KindRule(
        "error",
        Gate.STRICT | Gate.CHECK,
        unit="form",
        headline="it is a dynamic XFA form: its content is XML, which detofu does not read",
        sentence="it is a dynamic XFA form, and its pages are only a placeholder: its content is "
        "the XML in /AcroForm /XFA; print it to a new PDF from Adobe Reader or Firefox",
        remedy=None,
    ),
    FindingKind.SCANNED_PAGE: KindRule(
        "error",
        Gate.STRICT | Gate.CHECK,
        unit="page",
        headline="{pages} {have} pictures in place of text: a scanned page needs OCR",
        sentence="{pages} {have} pictures but no text{but}: a scanned page needs OCR",
        remedy=Remedy.OCR,
    ),
    FindingKind.FAILED_OCR: KindRule(
        "error",
        Gate.STRICT | Gate.CHECK,
        unit="page",
        headline=_FAILED_OCR,
        sentence=_FAILED_OCR,
        remedy=Remedy.OCR_LANGUAGE,
    ),
    FindingKind.UNREAD_OUTLINES: KindRule(
        "error",
        Gate.STRICT | Gate.CHECK,
        unit="shape",
        headline="{pages} {have} text in outlines that cannot be read",
        sentence="{pages} {have} {count} that look like text in outlines, but cannot be read",
        remedy=Remedy.FORCED_OCR,
    ),
    FindingKind.UNKNOWN_SCRIPT: KindRule(
        "error",
        Gate.STRICT,
        unit="character",
        headline="{count} unread (U+FFFD) in a script that detofu does not read, on {pages}",
        sentence=_UNREAD,
        remedy=Remedy.FORCED_OCR,
    ),
    FindingKind.UNREADABLE_FONT: KindRule(
        "error",
        Gate.STRICT,
        unit="character",
        headline="{count} unread (U+FFFD) for want of a sound embedded font, on {pages}",
        sentence=_UNREAD,
    ),
    FindingKind.FALSE_OCR: KindRule(
        "error",
        Gate.STRICT | Gate.CHECK,
        unit="page",
        headline="{pages} {have} a hidden text layer that is garbage: run OCR again",
        sentence="{pages} {have} a hidden text layer that {fault}: run OCR again",
        remedy=Remedy.OCR,
    ),
    FindingKind.UNREAD: KindRule(
        "error",
        Gate.STRICT,
        unit="character",
        headline="{count} unread (U+FFFD) on {pages}",
        sentence=_UNREAD,
        remedy=Remedy.REVIEW,
    ),
    FindingKind.DOUBTFUL: KindRule(
        "warning",
        Gate.STRICT,
        unit="character",
        headline="{count} doubtful on {pages}",
        sentence="{tally} doubtful: {readings}",
        remedy=Remedy.REVIEW,
    ),
    FindingKind.DOUBTFUL_WORD: KindRule(
        "warning",
        Gate.STRICT,
        unit="word",
        headline="{count} doubtful on {pages}",
        sentence="{count} on {pages} may be misspelt: {examples}",
        remedy=Remedy.REVIEW,
    ),
    FindingKind.OCR_TEXT: KindRule(
        "warning", Gate.NONE, unit="page", headline=_OCR_TEXT, sentence=_OCR_TEXT, remedy=None
    ),
    FindingKind.OCR_LAYER: KindRule(
        "warning", Gate.NONE, unit="page", headline=_OCR_LAYER, sentence=_OCR_LAYER, remedy=None
    ),
    FindingKind.MISCOPIED: KindRule(
        "warning",
        Gate.STRICT,
        unit="word",
        headline="other readers will miscopy {count} of the repaired PDF, on {pages}",
        sentence="other readers will miscopy {count} on {pages}, which no map can spell: "
        "{examples}",
        remedy=Remedy.TEXT,
    ),
    FindingKind.STRUCK_OUT: KindRule(
        "warning",
        Gate.NONE,
        unit="passage",
        headline="{count} struck out on {pages}, which only Markdown keeps",
        sentence="{pages} {have} {count} struck out, which only Markdown keeps: {examples}",
        remedy=None,
    ),
    FindingKind.AMBIGUOUS_CORRECTION: KindRule(
        "warning",
        Gate.NONE,
        unit="correction",
        headline="{count} not used, for want of a code to tell glyphs of one shape apart",
        sentence="several glyphs have the shape {shape}, "
        "so its correction to {text} was not used; give its code",
        remedy=Remedy.REVIEW,
    ),
    FindingKind.UNMATCHED_CORRECTION: KindRule(
        "warning",
        Gate.NONE,
        unit="correction",
        headline="{count} matched no glyph",
        sentence="{count} in {file} matched no glyph: {examples}",
        remedy=Remedy.REVIEW,
    ),
    FindingKind.ICON: KindRule(
        "note",
        Gate.STRICT,
        unit="icon",
        headline="{count} unread (U+FFFD) on {pages}",
        sentence=_UNREAD,
        remedy=Remedy.REVIEW,
    ),
    FindingKind.OUTLINES: KindRule(
        "note",
        Gate.CHECK,
        unit="character",
        headline="{count} read from outlines on {pages}",
        sentence="{pages} {have} text in outlines, which other tools miss: {count} read",
        remedy=Remedy.REVIEW,
    ),
    FindingKind.HIDDEN_TEXT: KindRule(
        "note",
        Gate.NONE,
        unit="character",
        headline="{count} left out on {pages}, which no reader sees",
        sentence="{pages} {have} text that is covered, cut off or in its background's colour: "
        "{count} left out",
        remedy=Remedy.INSPECT,
    ),
    FindingKind.REVERSED_LIGATURE: KindRule(
        "note",
        Gate.CHECK,
        unit="ligature",
        headline="other tools copy the letters of {count} in reverse, on {pages}",
        sentence="other tools copy the letters of {count} in reverse: {examples}",
        remedy=Remedy.TEXT,
    ),
    FindingKind.OVERRULED: KindRule(
        "note",
        Gate.NONE,
        unit="character",
        headline="false text mended for {count} on {pages}",
        sentence="its text was false for {tally}: {changes}",
    ),
}

CAUSES = {
    Reason.ICON: "the shapes are icons",
    Reason.UNKNOWN_SHAPE: "the shapes are not among the characters that detofu knows",
    Reason.UNSURE: "no reading reached the minimum confidence",
}
CAUSES_BY_STATUS = {
    FontStatus.NOT_EMBEDDED: "the font is not embedded, and its encoding gives no text",
    FontStatus.UNREADABLE: "the embedded font is damaged",
}
