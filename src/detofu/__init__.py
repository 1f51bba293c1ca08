"""Get the true text out of PDFs whose fonts have no Unicode map, or a false one."""

from detofu.api import Document, extract_text, open, repair  # noqa: A004
from detofu.errors import (
    DetofuError,
    InputError,
    ModelError,
    OutputError,
    PasswordError,
    UsageError,
)
from detofu.results import Char, Font, Glyph, Page
from detofu.values import FontStatus, Reason

__all__ = [
    "Char",
    "DetofuError",
    "Document",
    "Font",
    "FontStatus",
    "Glyph",
    "InputError",
    "ModelError",
    "OutputError",
    "Page",
    "PasswordError",
    "Reason",
    "UsageError",
    "extract_text",
    "open",
    "repair",
]
