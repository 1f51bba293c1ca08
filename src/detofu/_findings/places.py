"""Where glyphs stand in the text."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from detofu._pipeline import Reading
from detofu._values import SPACE, Bools, Ints

_REACH = 8  # glyphs on either side, in a script that is written without spaces


class Places:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading

    def pages(self, glyphs: Sequence[int]) -> tuple[int, ...]:
        showing = np.flatnonzero(self._shown[:, glyphs].any(axis=1))
        return tuple(self._reading.survey.pages[index].number for index in showing)

    def word(self, glyph: int) -> str:
        """The first that holds it."""
        sequence = self._reading.sequence
        at = int(np.argmax(sequence == glyph))
        before, after = self._spelt(sequence[max(at - _REACH, 0) : at]), sequence[at:][: _REACH + 1]
        return before.rpartition(" ")[2] + self._spelt(after).partition(" ")[0]

    def _spelt(self, glyphs: Ints) -> str:
        return "".join(" " if n == SPACE else self._reading.decisions[n].text for n in glyphs)

    @cached_property
    def _shown(self) -> Bools:
        """A row for each page, and a column for each glyph."""
        shown = np.zeros((len(self._reading.pages), len(self._reading.decisions)), bool)
        for row, page in zip(shown, self._reading.pages, strict=True):
            row[page.glyphs_in_text()] = True
        return shown
