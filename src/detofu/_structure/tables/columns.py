"""Cut a table into columns: at its vertical rules, and at the gaps that run through its lines.

A model rates each gap between two words by what stands above and below it. The gaps that separate
cells then choose the gutters.
"""

import re
from itertools import pairwise

import numpy as np

from detofu._structure import cues
from detofu._structure.examples import Features, at, means, named, prefixed
from detofu._structure.geometry import Region, Rules
from detofu._structure.tables.models import Ask, Question, doubts
from detofu._structure.tables.phrases import PhraseSet, extents
from detofu._values import Bools, Floats, Ints

# In ems.
_STEP = 0.1  # between the places at which a gutter is tried
_WORD_SPACE = 0.45  # the widest that is usual
_IN_LINE = 0.06
_OVERHANG = 0.2  # how far a glyph's box may reach beyond its ink
_NARROWEST_BLANK = 1.2  # rules that stand closer, with no text between, are one gutter

_MOST_STEPS = 2000
_CROSSINGS_PER_PARTING = 1.5  # a gutter is crossed by fewer lines than this, for each that it parts
_PARTED_BETWEEN_RULES = 0.3  # the share of a ruled column's lines that a gutter in it must part
_FULL_HEIGHT = 0.7  # the rules beside a blank column run down this share of the table

_OF_CHANNELS = ("is_value", "is_marker", "is_currency", "begins_bracket", "length")

# Japanese accounts set brackets, note marks and "from" and "to" far from what they belong to.
_ONE_CELL = re.compile(r"(?:[(（\[〔]|(?:[※＊]\d*[,，、]?)+|[(（]?[自至]) .+|.+ [)）\]〕]")
_TWO_AMOUNTS = re.compile(r"\d[\d.,]*\d \d{1,2}(?:[.,]\d+)+")  # unlike 1 250,5


class Columns:
    """A table's columns, and its phrases: the text of one line in one cell."""

    def __init__(self, region: Region, words: PhraseSet, ask: Ask) -> None:
        rules = _ruled_gutters(region, words)
        ruled = np.array([each.levels.sum() / len(each) for each in rules])
        is_apart = words.are_ruled_apart(region.vertical)
        asked = np.flatnonzero(~is_apart & words.has_next)
        partings = _partings(words, asked, len(ruled), ask) if len(asked) else np.zeros(0)
        is_apart[asked] = partings > 0.5
        pieces = words.joined(is_apart)

        gaps, shares = _unruled_gutters(pieces, ruled)
        if len(gaps) <= len(ruled):  # Where rules are the norm, a gutter without one needs more.
            gaps = gaps[shares >= _PARTED_BETWEEN_RULES]
        self.are_ruled = len(ruled) > 0 and not len(gaps)
        self._places: Floats = np.sort(np.append(ruled, gaps))
        self._rules = dict(zip(self.at(ruled).tolist(), rules, strict=True))
        self.edges: Floats = np.array([region.box.left, *self._places, region.box.right])
        self.phrases = pieces.joined(np.diff(self.at(pieces.centres)) > 0)
        self.firsts, self.lasts = self._spans()

        is_single = self.firsts == self.lasts
        left, _, right, _ = self.phrases.boxes[is_single].T
        lefts, rights = extents(self.firsts[is_single], left, right, len(self))
        self.lefts: Floats = np.where(np.isnan(lefts), self.edges[:-1], lefts)  # of the text
        self.rights: Floats = np.where(np.isnan(rights), self.edges[1:], rights)
        self.evidence: dict[str, float] = doubts("gap", partings * (not self.are_ruled)) | {
            "gaps_overruled": (len(pieces) - len(self.phrases)) * (not self.are_ruled),
            "gutters_crossed": (~is_single).sum(),
            "gutters_unruled": len(gaps),
            "emptiest_column": np.bincount(self.firsts, minlength=len(self)).min(),
        }

    def __len__(self) -> int:
        return len(self.edges) - 1

    def at(self, places: Floats) -> Ints:
        return np.searchsorted(self._places, places)

    def ruled_at(self, levels: Floats) -> Bools:
        """For each y and each gutter: does a vertical rule stand there?"""
        found = np.zeros((len(levels), len(self._places)), bool)
        for gutter, rules in self._rules.items():
            found[:, gutter] = rules.cover(levels)
        return found

    def _spans(self) -> tuple[Ints, Ints]:
        """The first and last column of each phrase. None crosses a rule or shares a column."""
        phrases = self.phrases
        margins = np.minimum(_OVERHANG * phrases.sizes, phrases.widths / 2)
        firsts, lasts = self.at(phrases.boxes.T[::2] + np.array([margins, -margins]))
        own = self.at(phrases.centres)
        for row in np.flatnonzero(firsts < lasts).tolist():
            walls = np.flatnonzero(self.ruled_at(phrases.middles[[row]])[0])
            firsts[row] = walls[walls < own[row]].max(initial=firsts[row] - 1) + 1
            lasts[row] = walls[walls >= own[row]].min(initial=lasts[row])
        before = np.flatnonzero(phrases.has_next)
        lasts[before] = np.minimum(lasts[before], own[before + 1] - 1)
        firsts[before + 1] = np.maximum(firsts[before + 1], lasts[before] + 1)
        return np.minimum(firsts, own), np.maximum(lasts, own)


def _partings(words: PhraseSet, asked: Ints, ruled_gutters: int, ask: Ask) -> Floats:
    """The probability that the gap after each asked word separates two cells."""
    partings = ask(Question.GAP, _gap_features(words, asked, ruled_gutters), (words, asked))
    for number, word in enumerate(asked.tolist()):
        one, other = words.texts[word : word + 2]
        if _ONE_CELL.fullmatch(f"{one} {other}") or (ruled_gutters and _are_spread(one, other)):
            partings[number] = 0
        elif _TWO_AMOUNTS.fullmatch(f"{one} {other}"):
            partings[number] = 1
    return partings


def _are_spread(word: str, following: str) -> bool:
    """Might these be two characters of a CJK label that is spread over its cell (均等割付)?"""
    return cues.is_cjk_character(word) and cues.is_cjk_character(following)


def _ruled_gutters(region: Region, words: PhraseSet) -> list[Rules]:
    """The rules of each gutter that has some. A ruled column stays, even if it is blank."""
    box, rules, least = region.box, region.vertical, _NARROWEST_BLANK * words.em
    levels = np.concatenate(([box.left], rules.levels, [box.right]))
    has_text = np.diff(np.searchsorted(np.sort(words.centres), levels)) > 0
    lengths = np.minimum(rules.ends, box.bottom) - np.maximum(rules.starts, box.top)
    is_full = np.concatenate(([False], lengths > _FULL_HEIGHT * box.height, [False]))
    is_blank = (np.diff(levels) > least) & is_full[:-1] & is_full[1:]
    # The gap between two shaded columns is no column, since no rule crosses it.
    centres, across = (levels[1:, None] + levels[:-1, None]) / 2, region.horizontal
    crossing = ((across.starts < centres) & (centres < across.ends)).sum(axis=1)
    is_blank &= 2 * crossing > crossing.max()
    gutters = np.cumsum(has_text | is_blank)
    firsts = gutters[:-1].searchsorted(range(1, gutters[-1] + 1)).tolist()
    return [rules[first:end] for first, end in pairwise(firsts)]


def _gap_features(words: PhraseSet, asked: Ints, ruled_gutters: int) -> Features:
    """For the gap after each asked word: its width, its words, and the other lines at that x."""
    left, _, right, _ = words.boxes.T
    lines, count, own = words.lines, words.lines[-1] + 1, words.features
    step = max(_STEP * words.em, (right.max() - left.min()) / _MOST_STEPS)
    firsts, ends = (np.rint((x - left.min()) / step).astype(int) for x in (left, right))

    # For each line and x: the word after which a gap lies there, or else ink or margin.
    ink, margin = -1, -2
    shown = np.full((count, ends.max() + 2), margin)
    line_ends = np.maximum.reduceat(ends, lines.searchsorted(range(count)))
    places = np.array([lines, firsts, ends, line_ends[lines]]).T.tolist()
    for word, (line, first, end, line_end) in enumerate(places):
        shown[line, first:end] = ink
        shown[line, end:line_end] = word
    widths = np.concatenate((words.gaps, [0, np.nan, 0]))  # of the gap that a value there shows
    inked, wide = (shown == ink).sum(axis=0), (widths > _WORD_SPACE).take(shown).sum(axis=0)
    clearness = wide / (count + 1) - inked
    bounds = ends[asked].tolist(), np.maximum(firsts[asked + 1], ends[asked] + 1).tolist()
    xs = np.array([a + clearness[a:b].argmax() for a, b in zip(*bounds, strict=True)], int)

    line, gap, channel = lines[asked], words.gaps[asked], shown[:, xs]
    is_open, own_column = channel >= 0, np.arange(len(asked))
    opened = np.maximum(is_open.sum(axis=0), 1)
    spaces = np.concatenate((widths[channel], np.full((2, len(asked)), np.nan)))
    is_space = words.has_next & (words.gaps < _WORD_SPACE)
    stretches = np.append(0, np.cumsum(~is_space))  # words that only spaces separate
    stretch_widths = np.bincount(stretches, words.widths)[stretches] / words.em
    gaps_in_lines = np.where(words.has_next, words.gaps, np.nan)
    features = named(own, before=asked, after=asked + 1)
    features |= {
        "gap": gap,
        "gap_over_spaces": gap - means(lines[:-1][is_space], words.gaps[is_space], count)[line],
        "gap_before": at(gaps_in_lines, asked - 1),
        "gap_after": at(gaps_in_lines, asked + 1),
        "stretch_before": stretch_widths[asked],
        "stretch_after": stretch_widths[asked + 1],
        "drawn_next": np.abs(words.drawn[0][asked + 1] - words.drawn[0][asked]) == 1,
        "line": line,
        "lines": np.full(len(asked), count),
        "inked": inked[xs],
        "inked_share": inked[xs] / (inked[xs] + opened),
        "opened": opened,
        "opened_share": opened / count,
        "wide_share": wide[xs] / opened,
        "narrowest": np.fmin.reduce(np.where(is_open, spaces[:count], np.nan), axis=0),
        "ruled_gutters": np.full(len(asked), ruled_gutters),
        "line_above": spaces[line - 1, own_column],
        "line_below": spaces[line + 1, own_column],
        "first_line": spaces[0],
        "second_line": spaces[1],
        "last_line": spaces[count - 1],
    }
    reaches = np.array([[-_IN_LINE], [_IN_LINE]]) * words.em
    # The last column adds nothing, and stands for a line that has no gap at that x.
    table = np.zeros((len(_OF_CHANNELS), len(words) + 1), np.float32)
    table[:, :-1] = [own[name] for name in _OF_CHANNELS]
    for side, shift in (("before", 0), ("after", 1)):
        totals = table.take(np.where(is_open, channel + shift, -1), axis=1).sum(axis=1)
        features.update(zip(prefixed(f"{side}_mean", *_OF_CHANNELS), totals / opened, strict=True))
        for name, x in (("left", left), ("centre", words.centres), ("right", right)):
            first, end = np.sort(x).searchsorted(x[asked + shift] + reaches)
            features[f"{side}_aligned_{name}"] = (end - first - 1) / count
    return features


def _unruled_gutters(pieces: PhraseSet, ruled: Floats) -> tuple[Floats, Floats]:
    """The x of each gutter that has no rule, and the share of the lines there that it parts.

    The candidates are the valleys of the projection profile. The weakest is dropped, again and
    again, until each is the only one between some neighbours, and is crossed by few lines.
    """
    left, _, right, _ = pieces.boxes.T
    neighbours, _ = pieces.nearest("right")
    ones = np.flatnonzero(neighbours >= 0)
    others = neighbours[ones]
    between_rules = ruled.searchsorted(pieces.centres)
    is_open = between_rules[ones] == between_rules[others]
    for row in np.flatnonzero(is_open).tolist():
        last, first = pieces.groups[ones[row]][-1], pieces.groups[others[row]][0]
        is_open[row] = not _are_spread(last.text, first.text)
    ones, others = ones[is_open], others[is_open]
    found: list[tuple[float, float]] = []
    for column in sorted(set(between_rules[ones].tolist())):
        within = between_rules == column
        own, next_to = ones[within[ones]], others[within[ones]]
        gaps, crossings = _valleys(left[within], right[within])
        while len(gaps):
            parts = (right[own, None] <= gaps[:, 1]) & (left[next_to, None] >= gaps[:, 0])
            partings = parts[parts.sum(axis=1) == 1].sum(axis=0)
            holds = crossings < _CROSSINGS_PER_PARTING * partings
            if holds.all():
                shares = partings / len(set(pieces.lines[within].tolist())) * (partings > 1)
                found += zip(gaps.mean(axis=1), shares, strict=True)
                break
            weakest = np.lexsort((gaps[:, 1] - gaps[:, 0], parts.sum(axis=0) - crossings, holds))[0]
            gaps, crossings = np.delete(gaps, weakest, axis=0), np.delete(crossings, weakest)
    places, shares = np.reshape(found, (-1, 2)).T
    return places, shares


def _valleys(lefts: Floats, rights: Floats) -> tuple[Floats, Floats]:
    """The ranges of x that fewer phrases cover than on either side, and how many cover each."""
    edges, steps = np.append(lefts, rights), np.repeat([1, -1], len(lefts))
    order = np.argsort(edges, kind="stable")
    edges, steps = edges[order], steps[order]
    lows = np.flatnonzero((steps[:-1] < 0) & (steps[1:] > 0))
    return np.array([edges[lows], edges[lows + 1]]).T, np.cumsum(steps)[lows]
