"""Move the marks of complex scripts onto the baseline of their line.

Nastaliq steps down from letter to letter, and many scripts stack signs high over a letter. Where
they are drawn, such marks would make lines of their own, or join two lines into one.
"""

from dataclasses import replace

import numpy as np

from detofu._lines.segments import parallel, within
from detofu._values import Bools, Floats, Ints, PageMarks
from detofu._values.columns import begins_run

# In ems.
NO_ADVANCE = 0.02
_SAME_LEVEL = 0.02
_STEP = (-0.75, 1.1)  # from one letter up to the next one drawn
_TOUCHING, _WIDEST_GAP = 0.1, 0.45  # between two letters of a word, and of a phrase
_TALLEST_DOTS = 0.25  # fonts without OpenType rules give their dots an advance
_SIGN_RISE = (-1.0, 1.6)  # from a letter's origin to that of its sign
_SPACING_SIGN_RISE = (-0.6, 1.1)  # beyond this, one that advances may be a dash on its own line
_SIGN_REACH = 0.3  # from a letter to its sign, along the line
_MOST_OVERLAP = 0.9  # a longer step back would begin a new line
_LEAST_RISE = 0.25  # marks that are nearer to the baseline stay on its line anyway

_SAME_SIZE = 0.05  # as a share; a superscript is smaller than its base
_SLOPING = 0.1  # of the joins between a font's letters
_COMMON = 1 / 3  # of the advance that a phrase has at its commonest level
_LONGEST_CLIMB = 8  # letters


def on_baselines(page: PageMarks, boxes: Floats, fonts: Ints) -> PageMarks:
    """The page with its marks levelled, or itself if none must move.

    For each glyph, `boxes` has its ink box, and `fonts` its font, or -1 to leave it alone. A mark
    that advances moves only in a font that slopes, since in others it would be on another line.
    """
    rows = np.flatnonzero((fonts[page.glyphs] >= 0) & ~page.vertical)
    marks = _MarksAlong(page.taken(rows), boxes)
    advancing = marks.advances > NO_ADVANCE
    is_letter = advancing & ~marks.are_dots
    if not is_letter.any():
        return page
    letters = np.flatnonzero(is_letter)
    is_sloping = marks.in_sloping_fonts(letters, fonts[page.glyphs[rows]])
    is_fixed, joins = advancing & ~is_sloping, marks.joins(letters)
    levels = np.where(is_fixed, marks.levels, marks.phrase_levels(letters, joins))
    pens = marks.pens.copy()
    signs, bases = marks.signs_with_letters(is_letter)
    levels[signs] = np.where(is_fixed[signs], levels[signs], levels[bases])
    is_far = np.abs(pens[signs] - pens[bases]) > _MOST_OVERLAP * marks.sizes[signs]
    is_far &= is_sloping[signs] & ~advancing[signs]
    pens[signs[is_far]] = pens[bases[is_far]]
    shifts = pens - marks.pens + 1j * (levels - marks.levels)
    excess = marks.excess_advances(letters, joins) * ~is_fixed[letters[:-1]]
    if not (np.abs(shifts) > _LEAST_RISE * marks.sizes).any() and not excess.any():
        return page
    origins, advances = page.origins.copy(), page.advances.copy()
    origins[rows] += shifts * marks.directions
    advances[rows[letters[:-1]]] -= excess
    return replace(page, origins=origins, advances=advances)


class _MarksAlong:
    """Marks in drawing order, measured along their own direction and across it."""

    def __init__(self, page: PageMarks, boxes: Floats) -> None:
        self.directions = np.exp(1j * np.angle(page.forward))
        self.sizes, self.advances = np.abs(page.across).clip(1e-3), page.advances
        self._glyphs = page.glyphs
        turned, widths = page.origins / self.directions, np.abs(page.forward)
        self.levels, self.pens = turned.imag, turned.real
        self._ends = self.pens + page.advances * widths
        left, bottom, right, top = boxes[page.glyphs].T
        self._ink_lefts, self._ink_rights = self.pens + left * widths, self.pens + right * widths
        self.are_dots = within(top - bottom, (0, _TALLEST_DOTS))

    def in_sloping_fonts(self, letters: Ints, fonts: Ints) -> Bools:
        """For each mark: in its font, do letters that touch often stand at different heights?"""
        one, other, sizes = letters[:-1], letters[1:], self.sizes[letters[1:]]
        gaps = self._gaps(one, other)
        steps = np.abs(self.levels[other] - self.levels[one]) / sizes
        touch = (np.abs(gaps).min(axis=0) < _TOUCHING * sizes) & (steps < -_STEP[0])
        touch &= self._alike(one, other) & (fonts[one] == fonts[other])
        joins, stepped = (
            np.bincount(fonts[one], each, fonts.max() + 1)
            for each in (touch, touch & (steps > _SAME_LEVEL))
        )
        return (stepped > _SLOPING * joins)[fonts]

    def phrase_levels(self, letters: Ints, joins: Bools) -> Floats:
        """Each mark's level. The letters of a phrase take the lowest one that is common in it."""
        phrases = np.cumsum(np.r_[False, ~joins])
        steps = np.round(self.levels[letters] / self.sizes[letters] / _SAME_LEVEL)
        # Complex numbers sort by phrase, and then by level.
        _, firsts, alike = np.unique(phrases + 1j * steps, return_index=True, return_inverse=True)
        widths, most = np.bincount(alike, self.advances[letters]), np.zeros(phrases[-1] + 1)
        np.maximum.at(most, phrases[firsts], widths)
        common = firsts[widths >= _COMMON * most[phrases[firsts]]]
        lowest = common[begins_run(phrases[common])]
        levels = self.levels.copy()
        levels[letters] = self.levels[letters[lowest]][phrases]
        return levels

    def signs_with_letters(self, is_letter: Bools) -> tuple[Ints, Ints]:
        """The signs that lie over or under the letter drawn before or after them, and that one."""
        signs, letters = np.flatnonzero(~is_letter), np.flatnonzero(is_letter)
        beside = letters[(np.searchsorted(letters, signs) - [[1], [0]]).clip(0, len(letters) - 1)]
        gaps = np.maximum(
            self._ink_lefts[signs] - self._ink_rights[beside],
            self._ink_lefts[beside] - self._ink_rights[signs],
        )
        rises = (self.levels[signs] - self.levels[beside]) / self.sizes[beside]
        is_dash = (self.advances[signs] > NO_ADVANCE) & ~within(rises, _SPACING_SIGN_RISE)
        fits = self._alike(signs, beside) & within(rises, _SIGN_RISE) & ~is_dash
        is_blank = self._ink_lefts[signs] == self._ink_rights[signs]
        fits &= is_blank | (gaps < _SIGN_REACH * self.sizes[beside])
        chosen = np.where(fits, np.abs(rises), np.inf).argmin(axis=0)
        found = np.flatnonzero(fits.any(axis=0))
        return signs[found], beside[chosen[found], found]

    def excess_advances(self, letters: Ints, joins: Bools) -> Floats:
        """For each letter but the last, in ems, how much too far it reaches under the next one."""
        one, other = letters[:-1], letters[1:]
        overlaps = (self._ends[one] - self.pens[other]) / self.sizes[one]
        is_under = joins & (self.pens[one] < self.pens[other])
        is_under &= self._glyphs[one] != self._glyphs[other]  # fake bold draws a letter twice
        return np.where(is_under & (overlaps > _MOST_OVERLAP), overlaps, 0)

    def joins(self, letters: Ints) -> Bools:
        """For each letter: does the next one go on with its phrase, on either side of it?

        A steep drop begins a new line, unless it returns to where the letters climbed from.
        """
        one, other, sizes = letters[:-1], letters[1:], self.sizes[letters[1:]]
        gaps = np.maximum(*self._gaps(one, other))
        earlier = letters[(np.arange(len(one)) - np.arange(_LONGEST_CLIMB)[:, None]).clip(0)]
        steps = (self.levels[other] - self.levels[earlier]) / sizes
        returns = (np.abs(steps) < _LEAST_RISE).any(axis=0)
        is_beside = (gaps < _WIDEST_GAP * sizes) & self._alike(one, other)
        return is_beside & (within(steps[0], _STEP) | returns)

    def _gaps(self, one: Ints, other: Ints) -> tuple[Floats, Floats]:
        """The gap between two marks if the other lies to the right, and if it lies to the left."""
        return self.pens[other] - self._ends[one], self.pens[one] - self._ends[other]

    def _alike(self, one: Ints, other: Ints) -> Bools:
        is_same_size = np.abs(self.sizes[one] / self.sizes[other] - 1) < _SAME_SIZE
        return is_same_size & parallel(self.directions[one], self.directions[other])
