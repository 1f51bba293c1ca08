"""The view of a page that tables and blocks share: its words and lines, in upright space.

Both are made from the text layer's own words and lines, and are only cut further: words where two
cells could meet, and lines where two columns could.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, starmap

import numpy as np

from detofu._structure.geometry import SAME_LINE, TURNS, Box, Rules, turned
from detofu._structure.text_lines import TextLine, cut_lines
from detofu._structure.typefaces import FaceTable
from detofu._text.page import PageText
from detofu._text.styles import Style
from detofu._text.words import enclosing, word_starts
from detofu._values import Bools, Floats, Ints, Ruling

WITHIN_WORD = 0.15  # ems; a wider gap is visible
_SET_SOLID = 0.01  # ems; a rule over glyphs that follow each other so exactly does not cut them


@dataclass(slots=True, eq=False)
class TextWord(Box):
    """A word of the text layer, or the part of one that lies between two cuts."""

    size: float
    text: str
    clusters: Ints
    drawn: int  # its place in the drawing order
    bold: bool


@dataclass(frozen=True)
class UprightPage:
    """A page as the finders of tables and of blocks read it. Both get their text from here."""

    text: PageText
    box: tuple[float, ...]  # what a viewer shows, in user space
    ruling: Ruling
    typefaces: FaceTable

    @property
    def number(self) -> int:
        return self.text.marks.number

    @cached_property
    def drawn(self) -> Ints:
        """For each cluster, its place in the drawing order."""
        return self.text.clusters.marks[self.text.clusters.starts]

    def baselines(self, clusters: Ints | slice = slice(None)) -> Floats:
        """The direction of the baseline of some clusters' glyphs, in degrees anticlockwise."""
        marks, rows = self.text.marks, self.drawn[clusters]
        ups = np.where(marks.vertical[rows], -marks.forward[rows], marks.across[rows])
        return np.angle(ups * -1j, deg=True)

    def boxes(self, turn: complex) -> Floats:
        """For each cluster, its box in upright space."""
        return turned(self.text.boxes, turn)

    def lines(self, wanted: Bools) -> list[TextLine]:
        return cut_lines(self.text, self.typefaces, wanted) if wanted.any() else []

    @cached_property
    def pieces(self) -> list[TextLine]:
        """The `lines` of all text but the watermark."""
        return self.lines(~self.text.clusters.watermark)

    def words(
        self, wanted: Bools, turn: complex, horizontal: Rules, vertical: Rules
    ) -> list[TextWord]:
        """The words that the wanted clusters make, cut wherever two cells could meet.

        The text layer spaces some scripts sparingly, so a word is also cut at any visible gap.
        """
        clusters, rows = self.text.clusters, np.flatnonzero(wanted)
        sides, sizes = self.boxes(turn).T.take(rows, axis=1), clusters.segments.sizes[rows]
        lows, highs = sides[:2], sides[2:]
        centres, ems = (lows + highs) / 2, np.maximum(sizes[1:], sizes[:-1])

        # Measure each cluster against the one before it, along their line and across it.
        directions = clusters.segments.directions[rows[1:]] * turn.conjugate()
        is_across = np.abs(directions.real) > np.abs(directions.imag)
        gaps = np.maximum(lows[:, 1:] - highs[:, :-1], lows[:, :-1] - highs[:, 1:])
        shifts = np.abs(centres[:, 1:] - centres[:, :-1])
        gap, shift = np.where(is_across, *gaps) / ems, np.where(is_across, *shifts[::-1]) / ems

        joined = ~word_starts(clusters)[rows[1:]] & (rows[1:] - rows[:-1] == 1)
        joined &= (gap < WITHIN_WORD) & (shift < SAME_LINE)
        loose = joined & (np.abs(gap) > _SET_SOLID)
        x, y = centres
        joined &= ~vertical.separate(x, y, loose) & ~horizontal.separate(y, x, loose)

        firsts = np.flatnonzero(np.append(True, ~joined))
        spans = list(starmap(slice, pairwise([*firsts.tolist(), len(rows)])))
        texts, drawn = clusters.texts[rows].tolist(), self.drawn[rows[firsts]]
        fonts = self.text.spellings.fonts[self.text.marks.glyphs[drawn]]
        found = map(
            TextWord,
            *enclosing(sides.T, firsts).T.tolist(),
            np.maximum.reduceat(sizes, firsts).tolist(),
            ["".join(texts[span]) for span in spans],
            map(rows.__getitem__, spans),
            drawn.tolist(),
            (self.typefaces.styles[fonts] & int(Style.BOLD) > 0).tolist(),
        )
        return list(found)


def nearest_turns(degrees: Floats) -> Ints:
    """For each direction, the index of the nearest of `TURNS`."""
    return np.rint(degrees / 90).astype(int) % len(TURNS)
