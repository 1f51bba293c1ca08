"""Find a page's rules, drawn or typed, and the frames in which they meet as a grid does."""

import re
from dataclasses import dataclass

import numpy as np

from detofu._structure import cues
from detofu._structure.geometry import TOUCHING, Box, Region, Rules, around, turned
from detofu._structure.upright import TextWord, UprightPage
from detofu._values import Bools, Floats, Ints

# In ems.
_UNDERLINE = 0.3  # the most that an underline lies from the bottom of a word's box
_WIDEST_SPACE = 0.8
_ONE_LINE = 1.8  # a shorter vertical rule spans only one line of text
_WITHIN = 0.2  # a rule that is so far from both ends of a word cuts through it

_LEADER = re.compile(rf"[{cues.LEADER_DOTS}](?: ?[{cues.LEADER_DOTS}]){{3,}}|[‥…]{{2,}}")
_SHORT_LEADER = re.compile(r"(?<=[^\W\d]) ?\.(?: ?\.)+")
_TYPED_RULE = re.compile(r"[-_=–—]{6,}|[─━═┄┈]{2,}")
_TYPED_BAR = re.compile(r"[│┃║┌-╋╒-╬]")

BRIDGED = 1.6  # ems: the gap between the blocks of one table, or between the boxes of its cells
_LEAST_BRIDGES = 2
_STRIPE = 0.55  # a rule longer than this share of a frame's width is the edge of a shaded row
_MOST_CROSSINGS = (
    25_000_000  # pairs of a horizontal and a vertical rule; a page with more is a drawing
)


@dataclass(frozen=True)
class RuledWords:
    """A page's words and rules in upright space. Leaders and typed rules are not words."""

    words: list[TextWord]
    region: Region
    curves: Floats


def ruled_words(page: UprightPage, wanted: Bools, turn: complex) -> RuledWords | None:
    """The words that the wanted clusters make, and all rules. None if there is no word."""
    boxes, edges = page.boxes(turn), turned(page.ruling.edges, turn)
    leaders, dashes, bars = _ornaments(page.text.clusters.texts.tolist())
    is_text = wanted & ~(page.text.clusters.blank | leaders | dashes | bars)
    if not is_text.any():
        return None
    is_level = edges[:, 1] == edges[:, 3]
    horizontal = _rules(np.vstack([edges[is_level], boxes[dashes]]))
    vertical = _rules(np.vstack([edges[~is_level], boxes[bars]])[:, [1, 0, 3, 2]])
    words = page.words(is_text, turn, horizontal, vertical)
    horizontal = horizontal[~_underlines(horizontal, vertical, words)]
    vertical = vertical[~_strays(vertical, words)]
    region = Region(Box(*around(words)), horizontal, vertical)
    return RuledWords(words, region, turned(page.ruling.curves, turn))


def _ornaments(texts: list[str]) -> tuple[Bools, Bools, Bools]:
    """Which clusters are leader dots, which are typed horizontal rules, and which vertical."""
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


def _strays(rules: Rules, words: list[TextWord]) -> Bools:
    """Which vertical rules cut through a word and go no further, as a highlight's edges do?"""
    sides = np.array([(word.left, word.right, word.middle, word.size) for word in words])
    lefts, rights, middles, sizes = sides.T
    found = np.zeros(len(rules), bool)
    for number in np.flatnonzero(rules.ends - rules.starts < _ONE_LINE * sizes.max()).tolist():
        level, start, end = rules.levels[number], rules.starts[number], rules.ends[number]
        is_within = np.minimum(level - lefts, rights - level) > _WITHIN * sizes
        is_short = (start < middles) & (middles < end) & (end - start < _ONE_LINE * sizes)
        found[number] = (is_short & is_within).any()
    return found


def _underlines(rules: Rules, vertical: Rules, words: list[TextWord]) -> Bools:
    """Which horizontal rules run under words from end to end, and meet no vertical rule?"""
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


def frames(page: Region, em: float) -> list[Region]:
    """The regions whose rules are connected, the smallest first, as one may lie in another."""
    horizontal, vertical = page.horizontal, page.vertical
    if not 0 < len(horizontal) * len(vertical) < _MOST_CROSSINGS:
        return []
    meet = _passes(horizontal, vertical) & _passes(vertical, horizontal).T
    links = np.argwhere(meet) + np.array([0, len(horizontal)])
    groups = components(len(horizontal) + len(vertical), links)

    # Join two groups if several rules go on from one to the other, or if one is a single rule.
    bridges = np.vstack([_bridges(horizontal, em), _bridges(vertical, em) + len(horizontal)])
    pairs, counts = np.unique(np.sort(groups[bridges]), axis=0, return_counts=True)
    has_single = np.bincount(groups)[pairs].min(axis=1) == 1
    groups = components(len(groups), pairs[(counts >= _LEAST_BRIDGES) | has_single])[groups]

    across, down = groups[: len(horizontal)], groups[len(horizontal) :]
    is_loose, lengths = ~np.isin(across, down), horizontal.ends - horizontal.starts
    found = []
    for group in np.intersect1d(across, down).tolist():
        box = _box(horizontal[across == group], vertical[down == group])
        # Shaded rows inside the frame count as its rules, but check boxes do not.
        counts = (across == group) | is_loose | (lengths > _STRIPE * box.width)
        found.append(Region(box, horizontal[counts], vertical[down == group]).part(box))
    return sorted(found, key=lambda region: region.box.width * region.box.height)


def components(count: int, links: Ints) -> Ints:
    """The connected components of a graph: for each node, the lowest node that it is linked to."""
    groups = np.arange(count)
    while (groups[links[:, 0]] != groups[links[:, 1]]).any():
        ends = groups[links]
        np.minimum.at(groups, ends.max(axis=1), ends.min(axis=1))
        while (groups != groups[groups]).any():
            groups = groups[groups]
    return groups


def _passes(rules: Rules, others: Rules) -> np.ndarray:
    """For each rule and each of the others, at right angles: does it reach the other's level?"""
    starts, ends = rules.starts[:, None] - TOUCHING, rules.ends[:, None] + TOUCHING
    return (starts <= others.levels) & (others.levels <= ends)


def _bridges(rules: Rules, em: float) -> Ints:
    """The pairs of rules that lie in one line, with only a small gap between them."""
    lines = np.cumsum(np.diff(rules.levels, prepend=-np.inf) > TOUCHING / 2)
    order = np.lexsort((rules.starts, lines))
    one, other = order[:-1], order[1:]
    near = (lines[one] == lines[other]) & (rules.starts[other] - rules.ends[one] < BRIDGED * em)
    return np.c_[one[near], other[near]]


def _box(horizontal: Rules, vertical: Rules) -> Box:
    xs = np.r_[horizontal.starts, horizontal.ends, vertical.levels]
    ys = np.r_[vertical.starts, vertical.ends, horizontal.levels]
    return Box(xs.min(), ys.min(), xs.max(), ys.max())
