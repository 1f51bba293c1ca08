"""Get the true text out of PDFs whose fonts have no Unicode map, or a false one."""

import importlib
from typing import TYPE_CHECKING

from detofu.errors import (
    DetofuError,
    InputError,
    LimitError,
    ModelError,
    OutputError,
    PasswordError,
    UsageError,
)

if TYPE_CHECKING:
    from detofu.api import Document, extract_text, open, repair  # noqa: A004
    from detofu.blocks import Block, BlockKind, Section
    from detofu.results import Char, Font, Glyph, Page, Word
    from detofu.settings import Limits
    from detofu.tables import Cell, Table
    from detofu.values import Finding, FindingKind, FontStatus, Reason

__all__ = [
    "Block",
    "BlockKind",
    "Cell",
    "Char",
    "DetofuError",
    "Document",
    "Finding",
    "FindingKind",
    "Font",
    "FontStatus",
    "Glyph",
    "InputError",
    "LimitError",
    "Limits",
    "ModelError",
    "OutputError",
    "Page",
    "PasswordError",
    "Reason",
    "Section",
    "Table",
    "UsageError",
    "Word",
    "extract_text",
    "open",
    "repair",
]


def __getattr__(name: str) -> object:
    """The command's supervising process starts quickly because it never loads the heavy part."""
    for home in (
        ("settings", "values", "tables", "blocks", "results", "api") if name in __all__ else ()
    ):
        if hasattr(module := importlib.import_module(f"detofu.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module 'detofu' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
