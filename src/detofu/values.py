"""The values that results are made of."""

from enum import StrEnum

UNREAD = "\ufffd"
DOUBTFUL = 0.9  # a glyph below this confidence is worth a look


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
