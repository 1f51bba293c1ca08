"""Cut the lines of a flow into the pictures that the word reader reads.

The lines are those of `arrange`. Gaps are measured again here, by ink where a glyph has no advance,
because in these scripts a sign is often drawn far from its pen position.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from detofu._lines.baselines import NO_ADVANCE
from detofu._values import Bools, Floats, Flow, Ints, PageMarks, Points
from detofu._values.words import GlyphWord, WordOccurrence

_WORD_GAP, _KERNED_SPACE = 0.12, 0.04  # ems; the second holds where a glyph is drawn between
_COVERED, _USUALLY = 0.6, 0.7  # a filler is this far under ink, in this share of its occurrences
_USUAL_LENGTH = 12  # glyphs; a longer word is cut at the next place where no ink overlaps
_MAX_LENGTH = 40  # glyphs; a longer word is cut even through ink
_LINE_PITCH = 1e7  # points between lines, when all are placed on one axis


def covered_blanks(
    pages: list[PageMarks], flows: list[Flow], boxes: Floats, inked: Bools, blank: Bools
) -> Bools:
    """For each glyph: is it a filler, a blank that usually lies under the previous glyph's ink?

    Legacy fonts advance by half a letter to place a sign, and then by a filler to the letter's end.
    """
    shown, covered = np.zeros((2, len(blank)))
    for marks, flow in zip(pages, flows, strict=True):
        rows, pens, widths = along_lines(marks, flow, inked | blank)
        glyphs = marks.glyphs[rows]
        ink_ends = np.where(inked[glyphs], pens + boxes[glyphs, 2] * widths, -np.inf)
        overhangs = np.maximum.accumulate(ink_ends) - pens
        np.add.at(shown, glyphs, 1)
        np.add.at(covered, glyphs, overhangs > _COVERED * marks.advances[rows] * widths)
    return blank & (covered > _USUALLY * shown)


def cut_words(
    pages: list[PageMarks],
    levelled: list[PageMarks],
    flows: list[Flow],
    boxes: Floats,
    wanted: Bools,
    fillers: Bools,
) -> tuple[list[GlyphWord], list[WordOccurrence]]:
    """The distinct words that the `wanted` glyphs make, and every occurrence of one.

    `levelled` are the pages with each mark on its baseline. `boxes` has each glyph's ink box.
    `fillers` are the blanks that do not separate words.
    """
    numbers: dict[tuple[int, ...], int] = {}
    words: list[GlyphWord] = []
    occurrences = []
    for index, (marks, flow) in enumerate(zip(pages, flows, strict=True)):
        glyphs = marks.glyphs.tolist()
        for stretches in _unbroken_runs(marks, flow, boxes, wanted, fillers):
            keys = [tuple(glyphs[row] for row in rows) for rows in stretches]
            for key, rows in zip(keys, stretches, strict=True):
                if numbers.setdefault(key, len(words)) == len(words):
                    words.append(_word(marks, rows, levelled[index].origins))
            all_rows = tuple(row for rows in stretches for row in rows)
            occurrences.append(WordOccurrence(index, tuple(numbers[key] for key in keys), all_rows))
    return words, occurrences


def along_lines(marks: PageMarks, flow: Flow, wanted: Bools) -> tuple[Ints, Floats, Floats]:
    """The rows of the wanted glyphs' marks, where each begins, and the width of its em."""
    chosen = wanted[marks.glyphs[flow.order]] & ~marks.vertical[flow.order]
    rows, lines = flow.order[chosen], np.unique(flow.lines[chosen], return_inverse=True)[1]
    along = (marks.origins[rows] * np.exp(-1j * np.angle(marks.forward[rows]))).real
    return rows, along + lines * _LINE_PITCH, np.abs(marks.forward[rows])


def _unbroken_runs(
    marks: PageMarks, flow: Flow, boxes: Floats, wanted: Bools, fillers: Bools
) -> Iterator[list[list[int]]]:
    """Each gapless run, cut into words from the left. A word is its marks in drawing order."""
    rows, pens, widths = along_lines(marks, flow, wanted | fillers)
    if not len(rows):
        return
    advances = marks.advances[rows]
    ink_left, ink_right = (pens + boxes[marks.glyphs[rows], side] * widths for side in (0, 2))
    is_spacing = advances > NO_ADVANCE
    left = np.where(is_spacing, pens, ink_left)
    right = np.where(is_spacing, pens + advances * widths, ink_right)

    order = np.argsort(left, kind="stable")
    gaps = clearances(left[order], right[order]) / np.abs(marks.across[rows[order]]).clip(1e-3)
    has_ink = wanted[marks.glyphs[rows[order]]]
    is_between = ~(wanted | fillers)[marks.glyphs] & (marks.advances > _WORD_GAP)
    after_space = np.diff(np.cumsum(is_between)[rows[order]], prepend=0) != 0
    least = np.where(after_space, _KERNED_SPACE, _WORD_GAP)
    runs, order = np.cumsum(gaps > least)[has_ink], order[has_ink]
    is_clear = (clearances(ink_left[order], ink_right[order]) > 0).tolist()
    ordered = rows[order].tolist()
    for start, end in pairwise([*np.flatnonzero(np.diff(runs, prepend=0)).tolist(), len(order)]):
        cuts = [start]
        for at in range(start + _USUAL_LENGTH, end - _USUAL_LENGTH // 2):
            if at - cuts[-1] >= (_USUAL_LENGTH if is_clear[at] else _MAX_LENGTH):
                cuts.append(at)
        yield [sorted(ordered[first:last]) for first, last in pairwise([*cuts, end])]


def clearances(left: Floats, right: Floats) -> Floats:
    """For each interval, the gap between all the earlier intervals and all the rest."""
    before = np.r_[-np.inf, np.maximum.accumulate(right)[:-1]]
    return np.minimum.accumulate(left[::-1])[::-1] - before


def _word(marks: PageMarks, rows: list[int], on_baseline: Points) -> GlyphWord:
    forward, heights = marks.forward[rows], marks.across[rows]
    turn = np.exp(-1j * np.angle(forward))
    heights = np.abs((heights * turn).imag).clip(1e-3)  # a slanted letter is drawn upright
    advances, origins = marks.advances[rows], marks.origins[rows]
    main, em = np.argmax(heights * advances), heights.max()
    return GlyphWord(
        tuple(marks.glyphs[rows].tolist()),
        tuple(((origins - on_baseline[rows[main]]) * turn[main] / em).tolist()),
        tuple(((np.abs(forward) + 1j * heights) / em).tolist()),
        tuple((advances * np.abs(forward) / em).tolist()),
    )
