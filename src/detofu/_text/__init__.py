"""Turn marks and their glyphs' texts into clusters, words and lines, in logical order."""

from detofu._lines import arrange, overlaid, reading_sequence
from detofu._text.page import PageText
from detofu._text.spellings import Spellings

__all__ = ["PageText", "Spellings", "arrange", "overlaid", "reading_sequence"]
