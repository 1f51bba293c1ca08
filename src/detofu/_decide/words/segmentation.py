"""Find where the words of Nastaliq end.

Nastaliq is set with spaces that are too narrow to count as such in other type, and InPage sets it
with none. So spaces are measured against the document's own gaps or, where those tell nothing,
placed by the language and by the letters that would join if no space followed them.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from operator import attrgetter
from statistics import median

import numpy as np

from detofu._decide.words.evidence import WordEvidence
from detofu._decide.words.lexicon import Lexicon
from detofu._language.word_ngrams import Language
from detofu._lines.baselines import NO_ADVANCE
from detofu._lines.word_shapes import along_lines, clearances
from detofu._values.words import WordOccurrence

# In ems.
_LEAST_SPACE = 0.04  # beyond the usual gap between letters
_SURE_SPACE = 0.35
_APART = 0.5  # a wider gap separates words even where glyphs draw the spaces
_OVERLAP = -0.2  # glyphs that overlap by more are pieces of one ligature
_SAME_LEVEL = 0.03

_FINAL = "ں", "ے", "ى"  # the labels of forms that end a word
_MOSTLY_SPACED = 0.75  # the share of those that a sign of spaces must follow
_LONGEST_WORD = 14  # letters
_NON_JOINING = frozenset("ءآأؤإاٱةۃدذڈرزڑژوۀۂۓ")
# Nats in favour of a space: after a letter that would have joined, and at a wide gap.
_AFTER_JOINING, _AT_GAP = 6.0, 1.5


@dataclass
class Unit:
    """What no space can divide: a glyph that advances, with its dots and points."""

    page: int
    marks: list[int]
    labels: str
    gap: float = math.inf  # in ems, to the unit that is read before it
    is_after_blank: bool = False
    is_lower: bool = False  # it is drawn below that unit, as the next letter of a ligature is

    @property
    def is_letter(self) -> bool:
        return self.labels.isalpha()


def word_numbers(lexicon: Lexicon, evidence: WordEvidence, words: set[int]) -> list[dict[int, int]]:
    """For each page, by mark, a number that the marks of one word share.

    `words` are those that the reader took for Nastaliq, which may each hold several.
    """
    units: list[Unit] = []
    occurrences = (each for each in reversed(evidence.occurrences) if words.issuperset(each.words))
    for page, own in groupby(occurrences, attrgetter("page")):
        on_page = [unit for each in own for unit in _units(each, lexicon, evidence)]
        _measure(on_page, page, evidence)
        units += _without_unlabelled(on_page)
    numbers: list[dict[int, int]] = [{} for _ in evidence.pages]
    for unit, number in zip(
        units, accumulate(map(int, word_starts(units, lexicon.language))), strict=True
    ):
        if not any(map(str.isdecimal, unit.labels)):  # figures are spaced as in any other text
            numbers[unit.page] |= dict.fromkeys(unit.marks, number)
    return numbers


def word_starts(units: list[Unit], language: Language) -> list[bool]:
    """For each unit: does it begin a word? The first sign of spaces that proves sound is used."""
    after_ends = [at + 1 for at, unit in enumerate(units[:-1]) if unit.labels.endswith(_FINAL)]
    tested = [at for at in after_ends if units[at].is_letter and units[at].gap < _APART]

    def is_sound(starts: list[bool]) -> bool:
        return sum(starts[at] for at in tested) >= _MOSTLY_SPACED * len(tested)

    by_blanks = [unit.is_after_blank or unit.gap > _APART for unit in units]
    if any(unit.is_after_blank for unit in units) and is_sound(by_blanks):
        return by_blanks
    gaps = [unit.gap for unit in units if unit.gap < _SURE_SPACE]
    usual = float(np.quantile(gaps or [0], 0.25).clip(min=0))
    wide = [gap - usual for gap in gaps if gap > usual + _LEAST_SPACE]
    least = usual + max(_LEAST_SPACE, median(wide or [0]) / 2)
    by_gaps = [unit.is_after_blank or unit.gap > least for unit in units]
    return by_gaps if is_sound(by_gaps) else _starts_by_language(units, by_gaps, language.spaced)


def _units(occurrence: WordOccurrence, lexicon: Lexicon, evidence: WordEvidence) -> list[Unit]:
    script, end = lexicon.script, len(occurrence.marks)
    advances = evidence.drawn_pages[occurrence.page].advances
    units: list[Unit] = []
    for word in reversed(occurrence.words):
        end -= len(evidence.words[word].glyphs)
        for piece in lexicon.pieces(word):
            mark = occurrence.marks[end + piece.place]
            if not units or advances[mark] > NO_ADVANCE:
                units.append(Unit(occurrence.page, [], ""))
            units[-1].marks.append(mark)
            units[-1].labels += piece.part.strip(script.points)
    return units


def _without_unlabelled(units: list[Unit]) -> Iterator[Unit]:
    """Add each unit that spells nothing, such as a piece of a letter, to its nearer neighbour."""
    kept = units[0]
    for unit, after in pairwise([*units[1:], Unit(0, [], "")]):
        distances = [(each.is_after_blank, each.gap) for each in (unit, after)]
        if not kept.labels or (not unit.labels and distances[0] <= distances[1]):
            kept.marks += unit.marks
            kept.labels += unit.labels
        else:
            yield kept
            kept = unit
    yield kept


def _measure(units: list[Unit], page: int, evidence: WordEvidence) -> None:
    """Set the gap before each unit. Only the marks that advance count, since dots overhang."""
    marks, everything = evidence.drawn_pages[page], np.ones(len(evidence.glyphs), bool)
    rows, pens, widths = along_lines(marks, evidence.flows[page], everything)
    ends = pens + marks.advances[rows] * widths
    ink_ends = pens + evidence.ink_boxes[marks.glyphs[rows], 2] * widths
    heights = (marks.origins[rows] * np.exp(-1j * np.angle(marks.forward[rows]))).imag
    places = dict(zip(rows.tolist(), range(len(rows)), strict=True))
    bodies = [
        [places[mark] for mark in unit.marks if marks.advances[mark] > NO_ADVANCE]
        or [places[unit.marks[0]]]
        for unit in units
    ]
    extents = [(pens[body].min(), ends[body].max(), ink_ends[body].max()) for body in bodies]
    lefts, rights, ink_rights = np.transpose(extents)
    firsts = [body[0] for body in bodies]
    # The units run from the right, so they are measured in a mirror.
    gaps, ink_gaps = (
        clearances(-each, -lefts) / widths[firsts].clip(1e-3) for each in (rights, ink_rights)
    )
    # InPage's fonts give some glyphs a whole em, so an overlap counts only as far as ink has it.
    gaps = np.maximum(gaps, ink_gaps.clip(max=0))
    are_lower = np.diff(heights[firsts], prepend=-np.inf) < -_SAME_LEVEL * widths[firsts]
    blanks = np.cumsum(evidence.spaces[marks.glyphs])[rows[firsts]]
    facts = gaps.tolist(), (np.diff(blanks, prepend=blanks[0]) != 0).tolist(), are_lower.tolist()
    for unit, *own in zip(units, *facts, strict=True):
        unit.gap, unit.is_after_blank, unit.is_lower = own


def _starts_by_language(units: list[Unit], wide: list[bool], language: Language) -> list[bool]:
    """For each unit: does it begin a word? This is the likeliest division of each stretch."""
    starts = list(wide)
    stretches = list(_stretches(units))
    spellings = sorted({word for each in stretches for _, _, word in _words(units, each)})
    chances = dict(zip(spellings, language.log_chances(spellings).tolist(), strict=True))
    for stretch in stretches:
        best = {stretch.start: (0.0, stretch.start)}  # by end: the score, and the last word's start
        for start, end, word in _words(units, stretch):
            score = best[start][0] + chances[word]
            if start > stretch.start:
                score += _for_space(units[start - 1], units[start]) + _AT_GAP * wide[start]
            best[end] = max(best.get(end, (-math.inf, start)), (score, start))
        starts[stretch.start + 1 : stretch.stop] = [False] * (len(stretch) - 1)
        at = stretch.stop
        while (at := best[at][1]) > stretch.start:
            starts[at] = True
    return starts


def _stretches(units: list[Unit]) -> Iterator[range]:
    """The runs of letters in which no gap is surely a space."""
    start = 0
    for at, (before, unit) in enumerate(pairwise([*units, Unit(0, [], "")]), 1):
        if (
            unit.is_after_blank
            or unit.gap > _SURE_SPACE
            or not (before.is_letter and unit.is_letter)
        ):
            yield range(start, at)
            start = at


def _words(units: list[Unit], stretch: range) -> Iterable[tuple[int, int, str]]:
    """Each word that the stretch may hold, with its first unit and the one after its last."""
    for start in stretch:
        word = ""
        for at in range(start, stretch.stop):
            word += units[at].labels
            yield start, at + 1, word
            if len(word) >= _LONGEST_WORD:
                break


def _for_space(before: Unit, unit: Unit) -> float:
    """Nats for a space between two letters, by their forms. Most glyphs are whole ligatures."""
    if before.labels[-1] in _NON_JOINING:
        return 0
    is_joined = (unit.gap < _OVERLAP or unit.is_lower) and not before.labels.endswith(_FINAL)
    return -_AFTER_JOINING if is_joined else _AFTER_JOINING
