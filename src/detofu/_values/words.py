"""The values that pass between the stages that read whole words."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from detofu._values import Floats

# A "style" is a script's code, Arabic's sloping style, or any script that cannot be read.
NASTALIQ, OTHER = "Nastaliq", "Other"


@dataclass(frozen=True)
class Ink:
    """A glyph's drawing, and its box in ems from its origin."""

    pixels: NDArray[np.uint8]
    left: float
    bottom: float
    right: float
    top: float


@dataclass(frozen=True)
class GlyphWord:
    """Glyphs with no gap between them, in drawing order. Lengths are in ems of the largest.

    In a script without spaces, it is a run of about a dozen glyphs.
    """

    glyphs: tuple[int, ...]
    origins: tuple[complex, ...]  # from a point on the baseline
    scales: tuple[complex, ...]  # each glyph's own em: its width, plus j times its height
    advances: tuple[float, ...]


@dataclass(frozen=True)
class WordOccurrence:
    """One place where a page shows a word, or the pieces of a long word from left to right."""

    page: int  # its index among the pages that were read
    words: tuple[int, ...]
    marks: tuple[int, ...]  # a row of PageMarks for each of the words' glyphs


@dataclass(frozen=True)
class WordImage:
    pixels: NDArray[np.uint8]
    extents: list[tuple[float, float]]  # the columns between which each glyph has ink


@dataclass(frozen=True)
class WordPrediction:
    """The word reader's output for one word. A slot is a narrow vertical slice of its picture."""

    # Probabilities, given the code of the word's script, with a row for each slot from the left.
    # The columns are the blank, which stands for no new label, and then the script's alphabet.
    chances: Callable[[str], Floats]
    extents: list[tuple[float, float]]  # the slots between which each glyph has ink
    letters: dict[str, float]  # about how many it has in each style
