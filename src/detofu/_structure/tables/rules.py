"""Find a page's rules, drawn or typed, and the words between them."""

import re
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from detofu._structure import cues
from detofu._structure.geometry import SIDES, TOUCHING, Box, Region, Rules, around, measures, turned
from detofu._structure.upright import TextWord, UprightPage
from detofu._text.page import PageText
from detofu._values import Bools, Floats, Texts

# In ems.
_UNDERLINE = 0.3  # the most that an underline lies from the bottom of a word's box
_BETWEEN_CELLS = 1.0
_WIDEST_SPACE = 0.8
_ONE_LINE = 1.8  # a shorter vertical rule spans only one line of text
_WITHIN = 0.2  # a rule that is so far from both ends of a word cuts through it

_LEAST_SLANT = 0.3  # the sine of an angle to the line, or to its normal

_LEADER = re.compile(rf"[{cues.LEADER_DOTS}](?: ?[{cues.LEADER_DOTS}]){{3,}}|[‥…]{{2,}}")
_SHORT_LEADER = re.compile(r"(?<=[^\W\d]) ?\.(?: ?\.)+")
_TYPED_RULE = re.compile(r"[-_=–—]{6,}|[─━═┄┈]{2,}")
_TYPED_BAR = re.compile(r"[│┃║┌-╋╒-╬]")


@dataclass(frozen=True)
class RuledWords:
    """A page's words and rules in upright space. Leaders and typed rules are not words."""

    words: list[TextWord]
    region: Region
    curves: Floats


def ruled_words(page: UprightPage, wanted: Bools, turn: complex) -> RuledWords | None:
    """The words that the wanted clusters make, and all rules. None if there is no word."""
    boxes, edges = page.boxes(turn), turned(page.ruling.edges, turn)
    leaders, dashes, bars = _ornaments(page.text.clusters.texts, boxes)
    is_text = wanted & ~(page.text.clusters.blank | leaders | dashes | bars)
    if not is_text.any():
        return None
    is_level = edges[:, 1] == edges[:, 3]
    horizontal = _rules(*np.concatenate((edges[is_level], boxes[np.flatnonzero(dashes)])).T)
    left, top, right, bottom = np.concatenate((edges[~is_level], boxes[np.flatnonzero(bars)])).T
    vertical = _rules(top, left, bottom, right)
    words = _with_whole_headings(page.words(is_text, turn, horizontal, vertical), page.text, turn)
    if len(horizontal) or len(vertical):
        places = measures(words, *SIDES, "size").T
        horizontal = horizontal[~_underlines(horizontal, vertical, places)]
        vertical = vertical[~_strays(vertical, places)]
    region = Region(Box(*around(words)), horizontal, vertical)
    return RuledWords(words, region, turned(page.ruling.curves, turn))


def _with_whole_headings(words: list[TextWord], page: PageText, turn: complex) -> list[TextWord]:
    """Make one word of each turned line. A slanted one is narrowed to its foot, over its column."""
    firsts = [word.clusters[0] for word in words]
    directions = (page.clusters.segments.directions[firsts] / turn).tolist()
    if all(abs(direction.imag) <= _LEAST_SLANT for direction in directions):
        return words
    lines, runs = page.clusters.lines[firsts].tolist(), [(directions[0], words[:1])]
    for at, (last, word) in enumerate(pairwise(words), 1):
        goes_on = abs(directions[at].imag) > _LEAST_SLANT and lines[at] == lines[at - 1]
        if goes_on and max(word.top - last.bottom, last.top - word.bottom) < word.size:
            runs[-1][1].append(word)
        else:
            runs.append((directions[at], [word]))
    return [_joined(run, way) if abs(way.imag) > _LEAST_SLANT else run[0] for way, run in runs]


def _joined(words: list[TextWord], direction: complex) -> TextWord:
    is_slanted = abs(direction.real) > _LEAST_SLANT
    if len(words) == 1 and not is_slanted:
        return words[0]
    left, top, right, bottom = around(words)
    size, drawn, bold = words[0].size, words[0].drawn, words[0].bold
    if is_slanted:
        left = left if direction.imag > 0 else right - size
        right = left + size
    text, clusters = " ".join(w.text for w in words), np.concatenate([w.clusters for w in words])
    return TextWord(left, top, right, bottom, size, text, clusters, drawn, bold)


def _ornaments(texts: Texts, boxes: Floats) -> tuple[Bools, Bools, Bools]:
    """Which clusters are leader dots, which are typed horizontal rules, and which vertical."""
    text, (left, top, right, bottom) = "".join(texts.tolist()), boxes.T
    if len(text) > len(texts):
        text = "".join([each[0] for each in texts.tolist()])

    def matching(*patterns: re.Pattern[str]) -> Bools:
        """The first pattern must be found somewhere, for the others to count."""
        found = np.zeros(len(texts), bool)
        if not patterns[0].search(text):
            return found
        # Dashes or dots that stand far apart are cells that say "nil".
        breaks = np.flatnonzero(left[1:] - right[:-1] > _BETWEEN_CELLS * (bottom - top)[1:]) + 1
        for pattern, stretch in product(patterns, pairwise([0, *breaks.tolist(), len(text)])):
            for match in pattern.finditer(text, *stretch):
                found[match.start() : match.end()] = True
        return found

    return matching(_LEADER, _SHORT_LEADER), matching(_TYPED_RULE), matching(_TYPED_BAR)


def _rules(starts: Floats, near_sides: Floats, ends: Floats, far_sides: Floats) -> Rules:
    return Rules((near_sides + far_sides) / 2, starts, ends).joined()


def _strays(rules: Rules, words: Floats) -> Bools:
    """Which vertical rules cut through a word and go no further, as a highlight's edges do?"""
    lefts, tops, rights, feet, sizes = words
    middles, found = (tops + feet) / 2, np.zeros(len(rules), bool)
    for number in np.flatnonzero(rules.ends - rules.starts < _ONE_LINE * sizes.max()).tolist():
        level, start, end = rules.levels[number], rules.starts[number], rules.ends[number]
        is_within = np.minimum(level - lefts, rights - level) > _WITHIN * sizes
        is_short = (start < middles) & (middles < end) & (end - start < _ONE_LINE * sizes)
        found[number] = (is_short & is_within).any()
    return found


def _underlines(rules: Rules, vertical: Rules, words: Floats) -> Bools:
    """Which horizontal rules run under words from end to end, and meet no vertical rule?"""
    lefts, _, rights, feet, sizes = words
    reach, found = _UNDERLINE * sizes, np.zeros(len(rules), bool)
    # A rule is near some word's foot if more of the ranges around the feet begin than end above it.
    begun, ended = (np.sort(y).searchsorted(rules.levels) for y in (feet - reach, feet + reach))
    for number in np.flatnonzero(begun > ended).tolist():
        level, start, end = rules.levels[number], rules.starts[number], rules.ends[number]
        over = np.flatnonzero((np.abs(feet - level) < reach) & (lefts < end) & (rights > start))
        if not len(over):
            continue
        over = over[np.argsort(lefts[over])]
        gaps = np.append(lefts[over], end) - np.append(start, rights[over])
        if gaps.max() < _WIDEST_SPACE * sizes[over].max():
            met = vertical.between(start - TOUCHING, end + TOUCHING)
            found[number] = not len(met.reaching(level - TOUCHING, level + TOUCHING))
    return found
