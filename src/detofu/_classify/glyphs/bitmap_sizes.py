"""Find the size and baseline of bitmaps that were gathered from several fonts without either.

Each is measured by the letters that stand beside it on the page, which are of its own size.
"""

import numpy as np

from detofu._values import Bools, Floats, Ints, PageMarks, Points

_REACH = 4  # marks on either side
_LISTED_NEAR = 5  # glyphs on either side
# In ems.
_BEARING, _SIGN_BEARING = 0.035, 0.07  # the room beside a letter, and beside a stop or a bracket
_OVERHANG = 0.08  # of an f
_ABOVE_X_HEIGHT = 0.6
_OVERLAP, _WORD_GAP, _LINE_GAP, _LINE_STEP = 0.5, 0.2, 1.5, 0.9
# A letter of the same word has a weight of 1.
_OTHER_WORD, _LISTED = 0.2, 0.05


class Neighbours:
    """Pairs of inked glyphs. A font that is full goes on in another, so all are taken together."""

    def __init__(self, glyphs: Ints, geometry: Floats, pages: list[PageMarks]) -> None:
        """`glyphs` are in order. Their fonts' ems differ, so the commonest is used for all."""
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

    def measured(self, texts: list[str], usual: Floats, is_ruler: Bools) -> Floats:
        """Geometry as an ordinary font has it, given each shape's text, usual bottom and top."""
        widths, heights = (self._boxes[:, 2:4] - self._boxes[:, :2]).T
        own, is_short = (usual[:, 1] - usual[:, 0]) / heights, usual[:, 1] < _ABOVE_X_HEIGHT
        if (is_ruler & is_short).any() and (is_tall := is_ruler & ~is_short).any():
            # Typefaces differ far more in the height of x than in that of their capitals.
            own[is_short] *= np.median((self._scales(own, is_tall) / own)[is_ruler & is_short])
        scales = self._scales(own, is_ruler)
        telling = is_ruler[self._others]
        ones, others = self._ones[telling], self._others[telling]
        bottoms = usual[:, 0].copy()
        suggested = self._rises[telling] * scales[ones] + usual[others, 0]
        _put_medians(bottoms, ones, suggested, self._weights[telling])
        lefts, widths = np.where(is_ruler, _BEARING, _SIGN_BEARING), widths * scales
        tops = bottoms + heights * scales
        advances = widths + 2 * lefts - _OVERHANG * np.array([text.endswith("f") for text in texts])
        return np.column_stack([lefts, bottoms, lefts + widths, tops, advances])

    def _scales(self, own: Floats, is_ruler: Bools) -> Floats:
        """A font lists its glyphs as they first came up, which tells of one that stands alone."""
        rows, offsets = np.arange(len(own)), np.arange(-_LISTED_NEAR, _LISTED_NEAR + 1)
        ones = np.concatenate([self._ones, rows, np.repeat(rows, len(offsets))])
        listed = (rows[:, None] + offsets).ravel() % len(own)
        others = np.concatenate([self._others, rows, listed])
        weights = np.concatenate([self._weights, np.ones(len(own)), np.full(len(listed), _LISTED)])
        scales, telling = np.full(len(own), np.median(own[is_ruler])), is_ruler[others]
        _put_medians(scales, ones[telling], own[others[telling]], weights[telling])
        return scales


def _pairs(rows: Ints, steps: Points, boxes: Floats) -> Floats:
    """Four rows: a glyph, its neighbour, their weight, and how much higher its ink begins."""
    gaps = steps.real + boxes[rows[1:], 0] - boxes[rows[:-1], 2]
    rises = steps.imag + np.diff(boxes[rows, 1])
    is_break = (gaps > _LINE_GAP) | (gaps < -_OVERLAP) | (np.abs(rises) > _LINE_STEP)
    lines, words, levels = (
        np.cumsum(np.append(0, changes)) for changes in (is_break, gaps > _WORD_GAP, rises)
    )
    offsets = np.delete(np.arange(-_REACH, _REACH + 1), _REACH)
    ones = np.repeat(np.arange(len(rows)), len(offsets))
    others = (ones + np.tile(offsets, len(rows))).clip(0, len(rows) - 1)
    beside = (lines[ones] == lines[others]) & (rows[ones] != rows[others])
    ones, others = ones[beside], others[beside]
    weights = np.where(words[ones] == words[others], 1, _OTHER_WORD)
    return np.array([rows[ones], rows[others], weights, levels[ones] - levels[others]])


def _put_medians(medians: Floats, groups: Ints, values: Floats, weights: Floats) -> None:
    """The weighted median of each group that has values."""
    order = np.lexsort((values, groups))
    totals = np.bincount(groups, weights, len(medians))
    middles = np.cumsum(totals) - totals / 2
    present = totals > 0
    medians[present] = values[order][np.searchsorted(np.cumsum(weights[order]), middles[present])]
