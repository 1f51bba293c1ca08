"""Find the frames in which a page's rules meet as a grid. They need no model."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from detofu._structure import cues
from detofu._structure.geometry import (
    SIDES,
    TOUCHING,
    Box,
    Region,
    Rules,
    around,
    measures,
    side_by_side,
)
from detofu._structure.tables.phrases import PhraseSet
from detofu._structure.text_lines import WIDE_GAP
from detofu._structure.upright import TextWord
from detofu._values import Floats, Ints

# In ems.
BRIDGED = 1.6  # the gap between the blocks of one table, or between the boxes of its cells
_BETWEEN_TABLES = 0.45
_NEXT_ROW = 1.5  # the widest gap between a grid and a row outside its rules
_TITLE = 1.4  # a line in type so much larger than the table's is a title

_LEAST_BRIDGES = 2
_STRIPE = 0.55  # a rule longer than this share of a frame's width is the edge of a shaded row
_FILLED_ROW = 0.6  # a row has text in this share of the columns
_FEWEST_SPANNERS, _WIDEST_SPAN = 3, 4  # headings over groups of columns, and columns in a group
_SENTENCE = 0.5  # a line wider than this share of a frame is a sentence
_MOST_CROSSINGS = 25_000_000  # of a horizontal and a vertical rule; a page with more is a drawing


def ruled_grids(page: Region, words: list[TextWord], em: float) -> list[Region]:
    """The regions whose text is divided into columns by rules, the inner ones first."""
    if not 0 < len(page.horizontal) * len(page.vertical) < _MOST_CROSSINGS:
        return []
    found, boxes = [], measures(words, *SIDES)

    def lines_in(region: Region) -> PhraseSet | None:
        inside = [words[n] for n in np.flatnonzero(region.box.holds_each(boxes)).tolist()]
        return PhraseSet.of(inside).joined(np.zeros(len(inside) - 1, bool)) if inside[1:] else None

    for frame in _frames(page, em):
        if lines := lines_in(frame):
            for block in _stacked(frame, lines):
                own = lines if block is frame else lines_in(block)
                if own and (body := _between_caption_and_notes(block, own)):
                    found.append(body)
    return found


def with_outer_rows(frame: Region, words: list[TextWord]) -> Box:
    """A grid's box, with any headings above its first rule and any rows below its last."""
    box, rules = frame.box, frame.vertical
    levels = rules.between(box.left + TOUCHING, box.right - TOUCHING).levels
    levels = levels[np.diff(levels, prepend=-np.inf) > TOUCHING]
    beyond = [w for w in words if box.left < w.right and w.left < box.right and not box.holds(w)]
    lines = side_by_side(beyond, by_largest=True)
    above = [line for line in reversed(lines) if line[0].middle < box.top]
    for outwards in (above, [line for line in lines if line[0].middle > box.bottom]):
        for line in outwards:
            own = Box(*around(line))
            gap = max(own.top - box.bottom, box.top - own.bottom)
            is_near = gap <= _NEXT_ROW * line[0].size
            if not is_near or not _is_row(PhraseSet.of(line), levels, may_span=outwards is above):
                break
            box = Box(*around([box, own]))
    return box


def _is_row(words: PhraseSet, gutters: Floats, may_span: bool) -> bool:
    """Has a line text in most columns, and none that runs from one into the next?

    With `may_span`, a heading over each group of columns is enough, such as a year over two.
    """
    firsts, lasts = np.searchsorted(gutters, words.boxes.T[::2])
    crosses = (firsts[:-1] != lasts[1:]) & (words.gaps < WIDE_GAP)
    filled, columns = len(set(firsts.tolist())), len(gutters) + 1
    is_full = filled >= max(2, _FILLED_ROW * columns)
    is_full |= may_span and filled >= max(_FEWEST_SPANNERS, columns / _WIDEST_SPAN)
    return is_full and not crosses.any() and not cues.is_caption_or_note(" ".join(words.texts))


def _stacked(frame: Region, lines: PhraseSet) -> Iterator[Region]:
    """Split a frame at each gap in its vertical rules, if new headings follow it."""
    box, rules, top = frame.box, frame.vertical, frame.box.top
    order = np.argsort(rules.starts)
    ends, starts = np.maximum.accumulate(rules.ends[order])[:-1], rules.starts[order][1:]
    for end, start in np.c_[ends, starts][starts > ends].tolist():
        first, following = np.searchsorted(lines.middles, [top, start]).tolist()
        if not first < following < len(lines):
            continue
        above, below = rules.reaching(end - TOUCHING, end), rules.reaching(start, start + TOUCHING)
        meet = np.abs(above.levels[:, None] - below.levels) < TOUCHING
        differ = not meet.any(axis=0).all() and not meet.any(axis=1).all()
        is_heading = not any(cues.is_value(word.text) for word in lines.groups[following])
        is_heading |= lines.texts[following] == lines.texts[first]
        if is_heading and (differ or start - end > _BETWEEN_TABLES * lines.em):
            yield frame.part(Box(box.left, top, box.right, end))
            top = start
    yield frame if top == box.top else frame.part(Box(box.left, top, box.right, box.bottom))


def _between_caption_and_notes(frame: Region, lines: PhraseSet) -> Region | None:
    """Trim a caption and notes off a frame. None if no rule divides its text into columns."""
    box, middles, centres = frame.box, lines.middles, [word.centre for word in lines.words]
    ruled = middles[frame.vertical.between(min(centres), max(centres)).cover(middles)]
    if not len(ruled):
        return None
    is_sentence = np.array(list(map(cues.is_caption_or_note, lines.texts)))
    is_sentence |= lines.sizes > _TITLE * lines.em
    for line, words in enumerate(lines.groups):
        is_solid = all(b.left - a.right < a.size for a, b in pairwise(words))
        is_sentence[line] |= is_solid and lines.widths[line] > _SENTENCE * box.width
    caption = max(middles[is_sentence & (middles < ruled[0])], default=np.inf)
    note = min(middles[is_sentence & (middles > ruled[-1])], default=-np.inf)
    levels = frame.horizontal.reaching(box.centre, box.centre).levels
    top = min(levels[(levels > caption) & (levels < ruled[0])], default=box.top)
    bottom = max(levels[(levels > ruled[-1]) & (levels < note)], default=box.bottom)
    return frame.part(Box(box.left, top, box.right, bottom))


def _frames(page: Region, em: float) -> list[Region]:
    """The regions whose rules are connected, the smallest first, as one may lie in another."""
    horizontal, vertical = page.horizontal, page.vertical
    meet = _passes(horizontal, vertical) & _passes(vertical, horizontal).T
    links = np.argwhere(meet) + np.array([0, len(horizontal)])
    groups = components(len(horizontal) + len(vertical), links)

    # Join two groups if several rules go on from one to the other, or if one is a single rule.
    bridges = np.vstack([_bridges(horizontal, em), _bridges(vertical, em) + len(horizontal)])
    counts, sizes = Counter(map(tuple, np.sort(groups[bridges]).tolist())), np.bincount(groups)
    pairs = [p for p, n in counts.items() if n >= _LEAST_BRIDGES or 1 in (sizes[p[0]], sizes[p[1]])]
    groups = components(len(groups), np.array(pairs, int).reshape(-1, 2))[groups]

    across, down = groups[: len(horizontal)], groups[len(horizontal) :]
    is_loose = np.bincount(down, minlength=len(groups))[across] == 0
    lengths = horizontal.ends - horizontal.starts
    found = []
    for group in sorted(set(across[~is_loose].tolist())):
        box = _box(horizontal[across == group], vertical[down == group])
        # Shaded rows inside the frame count as its rules, but check boxes do not.
        is_own = (across == group) | is_loose | (lengths > _STRIPE * box.width)
        found.append(Region(box, horizontal[is_own], vertical[down == group]).part(box))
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
    return np.array([one[near], other[near]]).T


def _box(horizontal: Rules, vertical: Rules) -> Box:
    xs = np.concatenate([horizontal.starts, horizontal.ends, vertical.levels])
    ys = np.concatenate([vertical.starts, vertical.ends, horizontal.levels])
    return Box(*map(float, (xs.min(), ys.min(), xs.max(), ys.max())))
