"""Put the clusters of Arabic and Hebrew lines into logical order.

The direction comes from the paragraph. Whole clusters move, so the letters of a ligature or of an
/ActualText are never reversed.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise

import numpy as np
from bidi.mirror import MIRRORED

from detofu._lines import spacing
from detofu._scripts import bidi
from detofu._text.clusters import Clusters
from detofu._text.spellings import RIGHT_TO_LEFT
from detofu._values import Bools, Ints

# In ems.
_BETWEEN_CELLS = 1.5
_LEADING = 2.2  # the most between two lines of a paragraph

# A paragraph runs from the right if this share of its words do. The share is low because Latin
# terms are common in Arabic text, while Arabic terms are rare in Latin text..
_RIGHT_TO_LEFT_SHARE = 0.3
_SIDES = {"Ps": "(", "Pi": "(", "Pe": ")", "Pf": ")"}  # by Unicode category
_PAIR = re.compile(r"\([^()]*\)")


def in_logical_order(clusters: Clusters, fonts: Ints) -> tuple[Clusters, Bools]:
    """The reordered clusters, and for each whether its line is read from the right.

    `fonts` has the font of each cluster.
    """
    bounds = [*np.flatnonzero(spacing.line_starts(clusters.lines)).tolist(), len(clusters)]
    lines = [range(start, end) for start, end in pairwise(bounds)]
    order, spaced = np.arange(len(clusters)), clusters.spaced.copy()
    leftwards, from_the_right = np.zeros((2, len(clusters)), bool)
    for line, right_to_left in zip(lines, _directions(clusters, lines), strict=True):
        if clusters.traits[line, RIGHT_TO_LEFT].any():
            order[line], spaced[line], leftwards[line] = _reordered(clusters, line, right_to_left)
            from_the_right[line] = right_to_left
    typed = replace(clusters[order], spaced=spaced)
    _mirror_brackets(typed, fonts[order], leftwards)
    return typed, from_the_right


def _directions(clusters: Clusters, lines: list[range]) -> list[bool]:
    """For each line: is its paragraph written from right to left?"""
    firsts = clusters.segments[np.array([line.start for line in lines])]
    drops = -firsts[:-1].offset_to(firsts[1:]).across
    paragraphs = np.cumsum(np.r_[True, (drops < 0) | (drops > _LEADING)])

    is_rtl = clusters.traits[:, RIGHT_TO_LEFT]
    letters = is_rtl | np.array([text[0].isalpha() for text in clusters.texts])
    begins = clusters.spaced | spacing.line_starts(clusters.lines) | np.roll(~letters, 1)
    owners = np.repeat(paragraphs, [len(line) for line in lines])
    words, rtl_words = (np.bincount(owners, begins & kind) for kind in (letters, is_rtl))
    return (rtl_words > _RIGHT_TO_LEFT_SHARE * words)[paragraphs].tolist()


def _reordered(
    clusters: Clusters, line: range, right_to_left: bool
) -> tuple[list[int], list[bool], list[bool]]:
    """The line's rows in logical order, which follow a space, and which run leftwards."""
    rows: list[int | None] = []  # None for a gap
    texts = []
    for row in line:
        between_cells = clusters.gaps[row] > _BETWEEN_CELLS
        if clusters.spaced[row] or between_cells:
            rows.append(None)
            texts.append(bidi.CELL_BREAK if between_cells else " ")
        rows.append(row)
        texts.append(clusters.texts[row])
    order, leftwards = bidi.logical_order(texts, right_to_left)
    typed, spaced, turned = [], [], []
    after_gap = after_blank = False
    for at in order:
        if (found := rows[at]) is not None:
            blank = bool(clusters.blank[found])
            typed.append(found)
            spaced.append(after_gap and not blank and not after_blank)
            turned.append(leftwards[at])
            after_blank = blank
        after_gap = found is None
    return typed, spaced, turned


def _mirror_brackets(typed: Clusters, fonts: Ints, leftwards: Bools) -> None:
    """Mirror the brackets of right-to-left text, in the fonts that need it.

    Most ToUnicode maps give the bracket that a glyph looks like, but some give the one that was
    typed. Each font is read in the way that closes more pairs within lines or, on a tie, across
    them.
    """
    mirrorable = [row for row in np.flatnonzero(leftwards).tolist() if typed.texts[row] in MIRRORED]
    by_line: defaultdict[tuple[int, int], str] = defaultdict(str)
    for row in mirrorable:
        category = unicodedata.category(typed.texts[row])
        by_line[fonts[row], typed.lines[row]] += _SIDES.get(category, "")
    as_typed: Counter[int] = Counter()
    by_font: defaultdict[int, str] = defaultdict(str)
    for (font, _), sides in by_line.items():
        as_typed[font] += _pairs_over_mirrored(sides)
        by_font[font] += sides
    if not any(as_typed.values()):
        as_typed.update({font: _pairs_over_mirrored(sides) for font, sides in by_font.items()})
    for row in mirrorable:
        if (as_typed[fonts[row]] or as_typed.total()) <= 0:
            typed.texts[row] = MIRRORED[typed.texts[row]]


def _pairs_over_mirrored(sides: str) -> int:
    """How many more pairs these brackets close than their mirror images would."""
    mirrored = sides.translate(str.maketrans("()", ")("))
    return len(_PAIR.findall(sides)) - len(_PAIR.findall(mirrored))
