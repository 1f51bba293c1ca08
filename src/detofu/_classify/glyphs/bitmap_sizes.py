"""Find the size and baseline of each glyph in a font of mixed bitmaps.

Old versions of Ghostscript gather bitmaps of many fonts and sizes into one Type 3 font. Each bitmap
is measured by the letters beside it on the page, which usually have the same size.
"""

import numpy as np

from detofu._values import Bools, Floats, Ints, PageMarks, Points

_REACH = 4  # so many marks on either side of a mark are its neighbours
_LISTED_NEAR = 5  # so many glyphs on either side in the font's order are weak neighbours
# In ems.
_BEARING, _SIGN_BEARING = 0.035, 0.07  # the side bearings of a letter and of punctuation
_OVERHANG = 0.08  # an f reaches this far beyond its advance
_ABOVE_X_HEIGHT = 0.6
_OVERLAP, _WORD_GAP, _LINE_GAP, _LINE_STEP = 0.5, 0.2, 1.5, 0.9
# The weights of more distant neighbours. A letter of the same word has a weight of 1.
_OTHER_WORD, _LISTED = 0.2, 0.05


class BitmapNeighbours:
    """Pairs of neighbouring glyphs, across fonts, since a full font continues in another."""

    def __init__(self, glyphs: Ints, geometry: Floats, pages: list[PageMarks]) -> None:
        """`glyphs` must be sorted. Their boxes are converted to the median em of their fonts."""
        marks = PageMarks.joined(pages)
        marks = marks.only(np.isin(marks.glyphs, glyphs) & (marks.forward != 0))
        rows, ems = np.searchsorted(glyphs, marks.glyphs), np.abs(marks.forward)
        em = float(np.median(ems)) if len(ems) else 1
        sizes = np.ones(len(glyphs))
        sizes[rows] = ems / em
        self._boxes = geometry[glyphs] * sizes[:, None]
        steps = np.diff(marks.origins) / (marks.forward / ems * em)[1:]
        pairs = _pairs(rows, steps, self._boxes)
        self._ones, self._others = pairs[:2].astype(int)
        self._weights, self._rises = pairs[2:]

    def geometry(self, texts: list[str], usual: Floats, is_reference: Bools) -> Floats:
        """Each glyph's geometry in ems, given its text and its shape's usual bottom and top."""
        widths, heights = (self._boxes[:, 2:4] - self._boxes[:, :2]).T
        own, is_short = (usual[:, 1] - usual[:, 0]) / heights, usual[:, 1] < _ABOVE_X_HEIGHT
        if (is_reference & is_short).any() and (is_tall := is_reference & ~is_short).any():
            # Typefaces differ far more in the height of x than in that of their capitals.
            own[is_short] *= np.median((self._scales(own, is_tall) / own)[is_reference & is_short])
        scales = self._scales(own, is_reference)
        has_reference = is_reference[self._others]
        subjects, others = self._ones[has_reference], self._others[has_reference]
        bottoms = usual[:, 0].copy()
        suggested = self._rises[has_reference] * scales[subjects] + usual[others, 0]
        _put_medians(bottoms, subjects, suggested, self._weights[has_reference])
        lefts, widths = np.where(is_reference, _BEARING, _SIGN_BEARING), widths * scales
        tops = bottoms + heights * scales
        advances = widths + 2 * lefts - _OVERHANG * np.array([text.endswith("f") for text in texts])
        return np.column_stack([lefts, bottoms, lefts + widths, tops, advances])

    def _scales(self, own: Floats, is_reference: Bools) -> Floats:
        """Each glyph's scale: the weighted median of those that nearby size references suggest.

        A font lists its glyphs in order of first use, which helps with a glyph that stands alone.
        """
        rows, offsets = np.arange(len(own)), np.arange(-_LISTED_NEAR, _LISTED_NEAR + 1)
        subjects = np.concatenate([self._ones, rows, np.repeat(rows, len(offsets))])
        listed = (rows[:, None] + offsets).ravel() % len(own)
        others = np.concatenate([self._others, rows, listed])
        weights = np.concatenate([self._weights, np.ones(len(own)), np.full(len(listed), _LISTED)])
        scales, has_reference = (
            np.full(len(own), np.median(own[is_reference])),
            is_reference[others],
        )
        _put_medians(
            scales, subjects[has_reference], own[others[has_reference]], weights[has_reference]
        )
        return scales


def _pairs(rows: Ints, steps: Points, boxes: Floats) -> Floats:
    """Four rows: a glyph, its neighbour, the pair's weight, and the difference of their bottoms."""
    gaps = steps.real + boxes[rows[1:], 0] - boxes[rows[:-1], 2]
    rises = steps.imag + np.diff(boxes[rows, 1])
    is_break = (gaps > _LINE_GAP) | (gaps < -_OVERLAP) | (np.abs(rises) > _LINE_STEP)
    lines, words, levels = (
        np.cumsum(np.append(0, changes)) for changes in (is_break, gaps > _WORD_GAP, rises)
    )
    offsets = np.delete(np.arange(-_REACH, _REACH + 1), _REACH)
    subjects = np.repeat(np.arange(len(rows)), len(offsets))
    others = (subjects + np.tile(offsets, len(rows))).clip(0, len(rows) - 1)
    beside = (lines[subjects] == lines[others]) & (rows[subjects] != rows[others])
    subjects, others = subjects[beside], others[beside]
    weights = np.where(words[subjects] == words[others], 1, _OTHER_WORD)
    return np.array([rows[subjects], rows[others], weights, levels[subjects] - levels[others]])


def _put_medians(medians: Floats, groups: Ints, values: Floats, weights: Floats) -> None:
    """Write into `medians` the weighted median of each group that has values."""
    order = np.lexsort((values, groups))
    totals = np.bincount(groups, weights, len(medians))
    middles = np.cumsum(totals) - totals / 2
    present = totals > 0
    medians[present] = values[order][np.searchsorted(np.cumsum(weights[order]), middles[present])]
