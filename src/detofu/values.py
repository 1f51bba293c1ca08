"""The values that results are made of."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

UNREAD = "\ufffd"
DOUBTFUL = 0.9  # a glyph below this confidence is worth a look

Severity = Literal["error", "warning", "note"]


class FontStatus(StrEnum):
    HEALTHY = "healthy"
    NO_MAP = "no map"
    PARTIAL_MAP = "partial map"
    FALSE_MAP = "false map"
    NOT_EMBEDDED = "not embedded"
    UNREADABLE = "unreadable"


class Reason(StrEnum):
    """Why a glyph has its text, or why it has none."""

    KEPT = "kept"
    SHAPE = "shape"
    CONTEXT = "context"
    FONT = "font"
    BLANK = "blank"
    REFERENCE = "reference"
    CORRECTED = "corrected"
    UNSURE = "unsure"
    ICON = "icon"
    UNKNOWN_SHAPE = "unknown shape"
    NO_DRAWING = "no drawing"


class FindingKind(StrEnum):
    """Later releases may add kinds. `Finding.severity` tells how grave any of them is."""

    DAMAGED_PAGE = "damaged page"
    PORTFOLIO = "portfolio"
    DYNAMIC_XFA = "dynamic xfa"
    SCANNED_PAGE = "scanned page"
    UNKNOWN_SCRIPT = "unknown script"
    UNREADABLE_FONT = "unreadable font"
    FALSE_OCR = "false ocr"
    FAILED_OCR = "failed ocr"
    OCR_TEXT = "ocr text"
    OCR_LAYER = "ocr layer"
    UNREAD_OUTLINES = "unread outlines"
    UNREAD = "unread"
    DOUBTFUL = "doubtful"
    DOUBTFUL_WORD = "doubtful word"
    STRUCK_OUT = "struck out"
    MISCOPIED = "miscopied"
    AMBIGUOUS_CORRECTION = "ambiguous correction"
    UNMATCHED_CORRECTION = "unmatched correction"
    ICON = "icon"
    OVERRULED = "overruled"
    OUTLINES = "outlines"
    REVERSED_LIGATURE = "reversed ligature"
    HIDDEN_TEXT = "hidden text"


@dataclass(frozen=True, slots=True)
class Finding:
    """Something in a document that should not be relied on."""

    kind: FindingKind
    severity: Severity
    """Text is missing (error), may be wrong (warning), or needs nothing done (note)."""
    font: str | None
    pages: tuple[int, ...]
    count: int
    examples: tuple[str, ...]
    """A few of the words that are affected."""
    message: str
    """Its sentence in `Document.warnings`. The wording may change."""
