"""Spell the strings of a page's content as its text has them, with the gaps inside them."""

import numpy as np

from detofu._text.page import PageText

_CODE_POINTS = 0x110000


class Strings:
    """They are asked for in drawing order. Some have no marks, since no viewer shows them."""

    def __init__(self, page: PageText) -> None:
        self._page, self._next = page, 0
        self._drawn = _searchable(page.marks.glyphs.tolist())
        clusters = page.clusters
        self._in_text = np.zeros(len(self._drawn), bool)
        self._in_text[clusters.marks] = True
        self._first_marks = clusters.marks[clusters.starts]

    def spell(self, glyphs: list[int]) -> str:
        wanted = _searchable(glyphs)
        start = self._drawn.find(wanted, self._next)
        start = self._drawn.find(wanted) if start < 0 else start
        end = start + len(glyphs)
        if start < 0 or not self._in_text[start:end].any():
            return "".join(self._page.spellings.texts[glyphs])
        self._next = end
        rows = np.flatnonzero((start <= self._first_marks) & (self._first_marks < end))
        return " ".join(self._page.spell(rows))


def _searchable(glyphs: list[int]) -> str:
    return "".join(chr(glyph % _CODE_POINTS) for glyph in glyphs)
