"""Cut a region into columns: at its rules, and at the gaps that run through its lines."""

from bisect import bisect
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from detofu._structure.geometry import Region, Rules
from detofu._structure.tables.phrases import CellPhrase, PhraseLine, are_spread
from detofu._structure.upright import TextWord
from detofu._values import Bools, Floats

_CROSSINGS_PER_PARTING = 1.5  # a gutter is crossed by fewer lines than this, for each that it parts
_PARTED_BETWEEN_RULES = 0.5  # the share of a ruled column's lines that a gutter in it must part
_HEADING_LINES = 3
_FILLED_ROW = 0.6  # a row has text in this share of the columns

# In ems.
_EXACTLY_ALIGNED, _ALIGNED, _ROUGHLY_ALIGNED = 0.05, 0.35, 1.0
_OVERHANG = 0.2  # how far a glyph's box may reach beyond its ink


@dataclass(frozen=True)
class Gutter:
    """The gap between two columns, with any rules that stand in it."""

    left: float
    right: float
    rules: Rules

    @property
    def place(self) -> float:
        return (self.left + self.right) / 2


class Columns:
    """The columns of a region, and where the text in each usually stands."""

    def __init__(self, region: Region, lines: list[PhraseLine]) -> None:
        self.gutters = _gutters(region, lines)
        self.places = [gutter.place for gutter in self.gutters]
        self.are_ruled = any(len(gutter.rules) for gutter in self.gutters)
        self.edges = np.array([region.box.left, *self.places, region.box.right])
        own: list[list[tuple[float, float, float]]] = [[] for _ in self.edges[1:]]
        for phrase in (phrase for line in lines for phrase in line.phrases):
            first, last = self.span(phrase)
            if first == last:
                own[first].append((phrase.left, phrase.centre, phrase.right))
        for each, (left, right) in zip(own, pairwise(self.edges), strict=True):
            each += [] if each else [(left, (left + right) / 2, right)]
        self._own = list(map(np.array, own))
        self._usual = np.array([np.median(each, axis=0) for each in self._own])
        self.centres: Floats = self._usual[:, 1]
        self.widths: list[float] = [float(np.ptp(each)) for each in own]  # of each column's text

    def __len__(self) -> int:
        return len(self.edges) - 1

    def at(self, place: float) -> int:
        """The column that holds an x."""
        return bisect(self.places, place)

    def span(self, phrase: CellPhrase) -> tuple[int, int]:
        """The first and the last column that a phrase covers."""
        margin = min(_OVERHANG * phrase.size, phrase.width / 2)
        return self.at(phrase.left + margin), self.at(phrase.right - margin)

    def ruled_at(self, levels: Floats) -> Bools:
        """For each y and each gutter: does a vertical rule stand there?"""
        return np.array([gutter.rules.cover(levels) for gutter in self.gutters]).T

    def fits(self, line: PhraseLine) -> bool:
        """Might the line be a row, with text in most columns and aligned with the text there?"""
        spans = [self.span(phrase) for phrase in line.phrases]
        if len({first for first, _ in spans}) < max(2, _FILLED_ROW * len(self)):
            return False
        edges = [(phrase.left, phrase.centre, phrase.right) for phrase in line.phrases]
        offsets = np.abs(self._usual[[first for first, _ in spans]] - edges).min(axis=1)
        is_aligned = np.median(offsets) < _ROUGHLY_ALIGNED * line.size
        return is_aligned and all(first == last for first, last in spans)

    def are_headed_by(self, line: PhraseLine) -> bool:
        """Might the line be headings that each stand over a few of the columns?"""
        columns = [column for phrase in line.phrases for column in set(self.span(phrase))]
        is_spread = line.width > np.ptp(self.edges) / 2 and line.left > self.edges[1]
        return is_spread and len(line.phrases) > 2 and len(set(columns)) == len(columns)

    def parted(self, line: PhraseLine) -> PhraseLine:
        """Split each phrase whose parts align with several columns, as close cells do."""
        return PhraseLine.of([part for phrase in line.phrases for part in self._parts(phrase)])

    def _parts(self, phrase: CellPhrase) -> list[CellPhrase]:
        groups = groupby(phrase.words, lambda word: self.at(word.centre))
        columns = [(column, list(words)) for column, words in groups]
        if len(columns) == 1:
            return [phrase]
        parts = [CellPhrase.of(words) for _, words in columns]
        are_figures = sum(any(map(str.isdigit, part.text)) for part in parts) > 1
        reach = phrase.size * (_ROUGHLY_ALIGNED if are_figures else _ALIGNED)
        for (column, _), part in zip(columns, parts, strict=True):
            offset = np.abs(self._usual[column] - (part.left, part.centre, part.right)).min()
            off_centre = np.abs(self._own[column][:, 1] - part.centre).min()
            if offset > reach and off_centre > _EXACTLY_ALIGNED * phrase.size:
                return [phrase]
        return parts


def _gutters(region: Region, lines: list[PhraseLine]) -> list[Gutter]:
    """The gutters from the left: those with rules, and the gaps between them."""
    ruled = _ruled(region.vertical, [word for line in lines for word in line.words])
    found, tiers = list(ruled), _tiers(lines)
    for left, right in pairwise([-np.inf, *(gutter.place for gutter in ruled), np.inf]):
        within = [[p for p in tier if left < p.centre < right] for tier in tiers]
        gaps = _gaps([phrases for phrases in within if phrases], between_rules=bool(ruled))
        found += (Gutter(*gap, region.vertical.between(0, -1)) for gap in gaps)
    return sorted(found, key=lambda gutter: gutter.place)


def _tiers(lines: list[PhraseLine]) -> list[list[CellPhrase]]:
    """Each line's phrases, together with those of the next line if they are centred beside them."""
    tiers = [lines[0].phrases]
    for above, below in pairwise(lines):
        both = sorted(tiers[-1] + below.phrases, key=lambda phrase: phrase.left)
        are_apart = all(one.right < other.left for one, other in pairwise(both))
        is_level = all(phrase.height < 2 * phrase.size for phrase in both)  # not set vertically
        if above.interleaves(below) and are_apart and is_level:
            tiers[-1] = both
        else:
            tiers.append(below.phrases)
    return tiers


def _ruled(rules: Rules, words: list[TextWord]) -> list[Gutter]:
    """The gutters that have rules. Rules with no text between them are one gutter."""
    words_before = np.searchsorted(np.sort([word.centre for word in words]), rules.levels)
    inner = np.unique(words_before[(words_before > 0) & (words_before < len(words))])
    groups = (rules[words_before == count] for count in inner.tolist())
    return [Gutter(group.levels[0], group.levels[-1], group) for group in groups]


def _gaps(lines: list[list[CellPhrase]], between_rules: bool) -> list[tuple[float, float]]:
    """The left and right of each gap that separates columns.

    The candidates are the valleys of the lines' projection profile. The weakest is dropped, again
    and again, until each one separates enough lines and is crossed by few.
    """
    pairs = [(n, *pair) for n, phrases in enumerate(lines) for pair in pairwise(phrases)]
    pairs = [(n, one, other) for n, one, other in pairs if not are_spread(one, other)]
    if between_rules:  # A single letter is no cell here: it may be a bullet in a symbol font.
        pairs = [pair for pair in pairs if len(pair[1].text) > 1 or pair[1].text.isdigit()]
    if not pairs:
        return []
    lefts, rights = np.array([(p.left, p.right) for phrases in lines for p in phrases]).T
    numbers, before, after = np.array([(n, a.centre, b.centre) for n, a, b in pairs]).T
    starts, ends = np.array([(one.right, other.left) for _, one, other in pairs]).T
    gaps, crossings = _valleys(lefts, rights)
    centres = (lefts + rights) / 2
    least = max(2, _PARTED_BETWEEN_RULES * len(lines)) if between_rules else 1
    while len(gaps):
        places = gaps.mean(axis=1)
        # A pair of phrases supports a gap if that gap alone lies between them.
        columns = np.digitize(before, places)
        parts = (np.searchsorted(places, after) == columns + 1) & (
            (starts < np.append(gaps[:, 1], 0)[columns])
            & (ends > np.append(gaps[:, 0], 0)[columns])
        )
        partings = np.bincount(columns[parts], minlength=len(gaps))
        filled = np.bincount(np.searchsorted(places, centres), minlength=len(gaps) + 1)
        holds = (partings >= least) & (crossings < _CROSSINGS_PER_PARTING * partings)
        holds &= np.minimum(filled[:-1], filled[1:]) > 1
        if between_rules:
            holds &= np.isin(range(len(gaps)), columns[parts & (numbers < _HEADING_LINES)])
        if holds.all():
            break
        weakest = np.lexsort((gaps[:, 1] - gaps[:, 0], -crossings, holds))[0]
        gaps, crossings = np.delete(gaps, weakest, axis=0), np.delete(crossings, weakest)
    return [(left, right) for left, right in gaps.tolist()]


def _valleys(lefts: Floats, rights: Floats) -> tuple[Floats, Floats]:
    """The ranges of x that fewer phrases cover than on either side, and how many cover each."""
    edges, steps = np.r_[lefts, rights], np.repeat([1, -1], len(lefts))
    order = np.argsort(edges, kind="stable")
    edges, steps = edges[order], steps[order]
    lows = np.flatnonzero((steps[:-1] < 0) & (steps[1:] > 0))
    return np.c_[edges[lows], edges[lows + 1]], np.cumsum(steps)[lows]
