"""Find the pages and the words in which a glyph occurs, to give examples to the user."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from detofu._scripts.properties import is_ideographic
from detofu._text import PageText
from detofu._values import Bools, Ints

_LONGEST_WORD = 24  # clusters
_CONTEXT = 5  # the clusters that are kept on each side of the glyph in a longer word


class Places:
    def __init__(self, pages: list[PageText], glyph_count: int) -> None:
        self._pages, self._glyph_count = pages, glyph_count

    def pages(self, glyphs: Sequence[int]) -> list[PageText]:
        return [self._pages[index] for index in np.flatnonzero(self._shown[:, glyphs].any(axis=1))]

    def first(self, glyphs: Sequence[int]) -> tuple[PageText, int] | None:
        """The page and the cluster where any of the glyphs first occurs."""
        for page in self.pages(glyphs):
            if len(rows := _clusters_with(page, glyphs)):
                return page, int(rows[0])
        return None

    def word(self, glyph: int) -> str:
        """The first word that holds a glyph. A long word, or a run of ideographs, is cut short."""
        if (place := self.first([glyph])) is None:
            return ""
        page, row = place
        word = word_around(page, row)
        if len(word) > _LONGEST_WORD or any(
            is_ideographic(t[0]) for t in page.clusters.texts[word]
        ):
            word = word[abs(word - row) <= _CONTEXT]
        return "".join(page.spell(word))

    @cached_property
    def _shown(self) -> Bools:
        """Whether each page (a row) shows each glyph (a column)."""
        shown = np.zeros((len(self._pages), self._glyph_count), bool)
        for row, page in zip(shown, self._pages, strict=True):
            row[page.glyphs_in_text()] = True
        return shown


def _clusters_with(page: PageText, glyphs: Sequence[int]) -> Ints:
    clusters = page.clusters
    before = np.r_[0, np.cumsum(np.isin(page.marks.glyphs[clusters.marks], glyphs))]
    return np.flatnonzero(before[clusters.ends] > before[clusters.starts])


def word_around(page: PageText, row: int) -> Ints:
    """The clusters of the word that holds cluster `row`. A blank cluster is returned alone."""
    holders = np.flatnonzero((page.words.starts <= row) & (row < page.words.ends))
    if not len(holders):
        return np.array([row])
    return np.arange(page.words.starts[holders[0]], page.words.ends[holders[0]])
