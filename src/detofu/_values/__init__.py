"""The values that pass between the stages. None is changed once it is made.

A glyph is one code of one font, and a mark is one place where a page shows a glyph. Glyphs are
numbered through the document, and an array with a row "for each glyph" is in that order.

Plain values are named tuples, here and elsewhere, because each dataclass slows start-up.
"""

from detofu._values.arrays import Bools, Floats, Ints, Points, Texts
from detofu._values.glyphs import (
    NO_TEXT,
    Claim,
    Decision,
    Drawings,
    FontInfo,
    GlyphMetrics,
    GlyphUse,
    Guess,
    MappingSource,
    Notice,
    Thresholds,
)
from detofu._values.pages import (
    CORRECTION_KEY,
    SPACE,
    ActualText,
    ContentSource,
    Flow,
    PageMarks,
    Paths,
    Ruling,
    Span,
)

__all__ = [
    "CORRECTION_KEY",
    "NO_TEXT",
    "SPACE",
    "ActualText",
    "Bools",
    "Claim",
    "ContentSource",
    "Decision",
    "Drawings",
    "Floats",
    "Flow",
    "FontInfo",
    "GlyphMetrics",
    "GlyphUse",
    "Guess",
    "Ints",
    "MappingSource",
    "Notice",
    "PageMarks",
    "Paths",
    "Points",
    "Ruling",
    "Span",
    "Texts",
    "Thresholds",
]
