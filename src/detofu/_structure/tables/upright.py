"""A page as tables are looked for on it: turned upright, as words, rules and curves."""

import re
from dataclasses import dataclass

import numpy as np

from detofu._structure.tables.geometry import TOUCHING, Box, Region, Rules, around, turned
from detofu._structure.tables.words import Word, words_of
from detofu._text.page import PageText
from detofu._values import Bools, Floats, Ints, Points, Ruling

# In ems.
_UNDERLINE = 0.3  # from the foot of a word's box
_WIDEST_SPACE = 0.8
_ONE_LINE = 1.8
_WITHIN = 0.2

_LEADER = re.compile(r"[.·・．‥…](?: ?[.·・．‥…]){3,}|[‥…]{2,}")
_SHORT_LEADER = re.compile(r"(?<=[^\W\d]) ?\.(?: ?\.)+")
_TYPED_RULE = re.compile(r"[-_=–—]{6,}|[─━═┄┈]{2,}")
_TYPED_BAR = re.compile(r"[│┃║┌-╋╒-╬]")


@dataclass(frozen=True)
class Type:
    """What is needed of a page's clusters. Directions are of length one."""

    texts: list[str]
    boxes: Floats
    sizes: Floats
    baselines: Points  # the direction of each glyph's own
    directions: Points  # of its line, which may be a column of upright glyphs
    drawn: Ints  # rises in the order of the page's content
    watermark: Bools

    @classmethod
    def of(cls, page: PageText) -> "Type":
        clusters = page.clusters
        texts, segments = clusters.texts.tolist(), clusters.segments
        drawn = clusters.marks[clusters.starts]
        directions = page.ups * -1j, segments.directions
        return cls(texts, page.boxes, segments.sizes, *directions, drawn, clusters.watermark)


@dataclass(frozen=True)
class Sheet:
    words: list[Word]
    region: Region
    curves: Floats


def upright(type_: Type, wanted: Bools, ruling: Ruling, turn: complex) -> Sheet | None:
    """With those of the wanted clusters that are text. None if there is none."""
    boxes, edges = turned(type_.boxes, turn), turned(ruling.edges, turn)
    leaders, dashes, bars = _ornaments(type_.texts)
    blank = np.array([text.isspace() for text in type_.texts], bool)
    rows = np.flatnonzero(wanted & ~(blank | leaders | dashes | bars))
    if not len(rows):
        return None
    is_level = edges[:, 1] == edges[:, 3]
    horizontal = _rules(np.vstack([edges[is_level], boxes[dashes]]))
    vertical = _rules(np.vstack([edges[~is_level], boxes[bars]])[:, [1, 0, 3, 2]])
    runs_across = np.abs((type_.directions / turn).real) > np.abs((type_.directions / turn).imag)
    words = words_of(
        rows, boxes, type_.sizes, type_.texts, type_.drawn, runs_across, vertical, horizontal
    )
    horizontal = horizontal[~_underlines(horizontal, vertical, words)]
    vertical = vertical[~_strays(vertical, words)]
    region = Region(Box(*around(words)), horizontal, vertical)
    return Sheet(words, region, turned(ruling.curves, turn))


def _ornaments(texts: list[str]) -> tuple[Bools, Bools, Bools]:
    """The clusters that are leaders, and those that are typed horizontal or vertical rules."""
    text = "".join(each[0] for each in texts)

    def matching(*patterns: re.Pattern[str]) -> Bools:
        found = np.zeros(len(texts), bool)
        for match in (match for pattern in patterns for match in pattern.finditer(text)):
            found[match.start() : match.end()] = True
        return found

    leaders = matching(_LEADER, _SHORT_LEADER) if _LEADER.search(text) else matching()
    return leaders, matching(_TYPED_RULE), matching(_TYPED_BAR)


def _rules(boxes: Floats) -> Rules:
    return Rules((boxes[:, 1] + boxes[:, 3]) / 2, boxes[:, 0], boxes[:, 2]).joined()


def _strays(rules: Rules, words: list[Word]) -> Bools:
    """The vertical rules that cut through a word and go no further, as a highlight's edges do."""
    sides = np.array([(word.left, word.right, word.middle, word.size) for word in words])
    lefts, rights, middles, sizes = sides.T
    found = np.zeros(len(rules), bool)
    for number in np.flatnonzero(rules.ends - rules.starts < _ONE_LINE * sizes.max()).tolist():
        level, start, end = rules.levels[number], rules.starts[number], rules.ends[number]
        is_within = np.minimum(level - lefts, rights - level) > _WITHIN * sizes
        is_short = (start < middles) & (middles < end) & (end - start < _ONE_LINE * sizes)
        found[number] = (is_short & is_within).any()
    return found


def _underlines(rules: Rules, vertical: Rules, words: list[Word]) -> Bools:
    """The rules that run under words from end to end, and meet no other."""
    lefts, rights, feet, sizes = np.array([(w.left, w.right, w.bottom, w.size) for w in words]).T
    reach, found = _UNDERLINE * sizes, np.zeros(len(rules), bool)
    spans = zip(rules.levels.tolist(), rules.starts.tolist(), rules.ends.tolist(), strict=True)
    for number, (level, start, end) in enumerate(spans):
        over = np.flatnonzero((np.abs(feet - level) < reach) & (lefts < end) & (rights > start))
        if not len(over):
            continue
        over = over[np.argsort(lefts[over])]
        gaps = np.r_[lefts[over], end] - np.r_[start, rights[over]]
        if gaps.max() < _WIDEST_SPACE * sizes[over].max():
            met = vertical.between(start - TOUCHING, end + TOUCHING)
            found[number] = not len(met.reaching(level - TOUCHING, level + TOUCHING))
    return found
