"""Turn marks and their glyphs' texts into clusters, words and lines, in logical order."""

from detofu._text.page import PageText
from detofu._text.spellings import Spellings

__all__ = ["PageText", "Spellings"]
