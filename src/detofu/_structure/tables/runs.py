"""Find the regions that no grid marks: runs of lines that have gaps in them.

A run is looked for in a lane, a strip down the page. The rules that have one length give a lane,
and so do the whole page and the room beside each paragraph.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile

import numpy as np

from detofu._structure.tables import kinds
from detofu._structure.tables.columns import are_spread
from detofu._structure.tables.frames import BRIDGED
from detofu._structure.tables.geometry import Box, Region, Rules, around
from detofu._structure.tables.words import Line, Phrase
from detofu._structure.tables.wrapping import wraps

# In ems.
_SAME_END = 1.5
_IN_LINE = 0.3
_INDENT = 3.0
_LEADING = 0.6
_NARROWEST_LANE = 8.0
_WIDEST_GAP = 2.6  # between two lines of a table
_WIDEST_RULED_GAP = 5.0
_LONGEST_LABEL = 16.0
_SENTENCE, _GAP_IN_SENTENCE = 12.0, 2.5

_IN_COLUMNS = 0.8  # of a lane's width, in a line of prose in columns
_WIDE = 0.6  # of a table's width: such a line is a sentence, not a label
_MOST_LABEL_LINES = 3  # in a row, where no rule says that the table goes on


@dataclass(frozen=True)
class Lane:
    left: float
    right: float
    levels: tuple[float, ...] = ()  # of the rules that run right across it


def ruled_lanes(rules: Rules, em: float) -> list[Lane]:
    """The widest first."""
    rules = rules.joined(BRIDGED * em)
    rules = rules[rules.ends - rules.starts > _NARROWEST_LANE * em]
    lanes = []
    while len(rules):
        widest = np.argmax(rules.ends - rules.starts)
        left, right = rules.starts[widest], rules.ends[widest]
        alike = np.maximum(np.abs(rules.starts - left), np.abs(rules.ends - right)) < _SAME_END * em
        if alike.sum() > 1:
            lanes.append(Lane(left, right, tuple(rules.levels[alike].tolist())))
        rules = rules[~alike]
    return lanes


def open_lanes(paragraphs: list[list[Phrase]], page: Box, em: float) -> list[Lane]:
    """The widest first."""
    sides = {(page.left, page.right)}
    for left, _, right, _ in map(around, paragraphs):
        sides |= {(page.left, left // em * em), (-(-right // em) * em, page.right)}
    wide = (Lane(left, right) for left, right in sides if right - left > _NARROWEST_LANE * em)
    return sorted(wide, key=lambda lane: (lane.left - lane.right, lane.left))


def runs(
    lane: Lane, lines: list[Line], prose: set[Phrase], page: Region
) -> Iterator[tuple[Region, list[Line], int]]:
    """Each with its lines, and how many of the lane's rules it has. A double rule is one."""
    for stretch in _stretches(lane, lines, prose):
        gapped = _gapped(lane, stretch)
        if len(gapped) < 2:
            continue
        for run in _parted_at_sentences(lane, stretch, gapped):
            if found := _bounded(lane, run, gapped):
                box, kept = found
                levels = [y for y in lane.levels if box.top <= y <= box.bottom]
                places = np.searchsorted([line.middle for line in kept], levels)
                yield page.part(box), kept, len(set(places.tolist()))


def _stretches(lane: Lane, lines: list[Line], prose: set[Phrase]) -> Iterator[list[Line]]:
    """What the lane holds of the lines, parted at prose, at captions and at wide gaps."""
    stretch: list[Line] = []
    for whole in lines:
        phrases = [p for p in whole.phrases if p.right > lane.left and p.left < lane.right]
        if not phrases:
            continue
        line = whole if len(phrases) == len(whole.phrases) else Line.of(phrases)
        reach = _SAME_END * line.size
        ends = line.left < lane.left - reach or line.right > lane.right + reach
        ends |= kinds.is_caption_or_note(phrases[0].text)
        ends |= _is_prose(lane, line, prose)
        widest = _WIDEST_RULED_GAP if lane.levels else _WIDEST_GAP
        if stretch and (ends or line.top - stretch[-1].bottom > widest * line.size):
            yield stretch
            stretch = []
        if not ends:
            stretch.append(line)
    if stretch:
        yield stretch


def _is_prose(lane: Lane, line: Line, prose: set[Phrase]) -> bool:
    """Between rules, a cell may hold a paragraph."""
    if not lane.levels:
        return any(phrase in prose for phrase in line.phrases)
    width = sum(phrase.width for phrase in line.phrases) / (lane.right - lane.left)
    is_full = width > (_WIDE if len(line.phrases) == 1 else _IN_COLUMNS)
    is_flush = line.left < lane.left + _INDENT * line.size
    return is_full and is_flush and prose.issuperset(line.phrases)


def _gapped(lane: Lane, lines: list[Line]) -> set[Line]:
    """Prose has gaps too, after a clause's number or at a blank, but they are not in line."""
    found = set()
    for number, line in enumerate(lines):
        gaps = [b.left - a.right for a, b in pairwise(line.phrases) if not are_spread(a, b)]
        longest = max(phrase.width for phrase in line.phrases)
        is_long = longest > _SENTENCE * line.size and not lane.levels
        if gaps and is_long and max(gaps) < _GAP_IN_SENTENCE * line.size:
            others = lines[max(number - 1, 0) : number] + lines[number + 1 : number + 2]
            if any(_is_in_line(line.phrases[-1], other) for other in others):
                found.add(line)
        elif gaps:
            found.add(line)
    return found | _beside(lines, found)


def _beside(lines: list[Line], gapped: set[Line]) -> set[Line]:
    """The lines that have no gap, but are of cells that stand beside others."""
    found = set()
    for above, below in pairwise(lines):
        is_apart = max(below.left - above.right, above.left - below.right) > above.size
        if is_apart and above.interleaves(below):
            found |= {above, below}
    for number, line in enumerate(lines):
        if line in gapped:
            found.update(takewhile(line.is_drawn_around, lines[number + 1 :]))
            found.update(takewhile(line.is_drawn_around, reversed(lines[:number])))
    return found


def _is_in_line(phrase: Phrase, line: Line) -> bool:
    reach = _IN_LINE * phrase.size
    return kinds.is_value(phrase.text) or any(
        abs(phrase.left - other.left) < reach for other in line.phrases[1:]
    )


def _parted_at_sentences(lane: Lane, lines: list[Line], gapped: set[Line]) -> Iterator[list[Line]]:
    left, _, right, _ = around(gapped)
    run: list[Line] = []
    for has_gap, group in groupby(lines, gapped.__contains__):
        plain = list(group)
        if has_gap:
            run += plain
            continue
        wide = [
            n
            for n, line in enumerate(plain)
            if line.width > max(_WIDE * (right - left), _LONGEST_LABEL * line.size)
            and line.left < left + _SAME_END * line.size
        ]
        if wide:
            yield run + plain[: wide[0]]
            run = plain[wide[-1] + 1 :]
        elif len(plain) > _MOST_LABEL_LINES and not (lane.levels or _is_cell(plain, run)):
            yield run
            run = []
        else:
            run += plain
    yield run


def _is_cell(lines: list[Line], run: list[Line]) -> bool:
    """They go on under the last cell of the line above."""
    cells = [line.phrases[-1] for line in run[-1:]]
    return any(all(abs(ln.left - c.left) < _IN_LINE * c.size for ln in lines) for c in cells)


def _bounded(lane: Lane, lines: list[Line], with_gaps: set[Line]) -> tuple[Box, list[Line]] | None:
    """A table begins and ends with a line that has a gap, or at the rule beyond that."""
    gapped = [n for n, line in enumerate(lines) if line in with_gaps]
    if len(gapped) < 2:
        return None
    first, last = gapped[0], gapped[-1]
    while last + 1 < len(lines) and _ends_cell(lines[last + 1], lines[last]):
        last += 1
    if not lane.levels:
        left = min(line.left for line in lines[first : last + 1])
        while first and _is_heading(lines[first - 1], lines[first], left, lines[gapped[1]]):
            first -= 1
        return Box(*around(lines[first : last + 1])), lines[first : last + 1]

    reach = _WIDEST_GAP * lines[0].size
    levels = [y for y in lane.levels if lines[0].top - reach < y < lines[-1].bottom + reach]
    if len(levels) < 2:
        return None
    top = max((y for y in levels if y < lines[first].middle), default=lines[first].top)
    bottom = min((y for y in levels if y > lines[last].middle), default=lines[last].bottom)
    box = Box(lane.left, top, lane.right, bottom)
    return box, [line for line in lines if top < line.middle < bottom]


def _ends_cell(line: Line, above: Line) -> bool:
    """It is the rest of a wrapped cell, close under it."""
    first, reach = line.phrases[0], _IN_LINE * line.size
    cells = (phrase for phrase in above.phrases if abs(phrase.left - first.left) < reach)
    is_close = line.top - above.bottom < _LEADING * line.size
    return is_close and any(wraps(cell, first, max(cell.width, first.width)) for cell in cells)


def _is_heading(line: Line, below: Line, left: float, record: Line) -> bool:
    """Of columns, and not of the table: it is close above them, and clear of the labels."""
    is_close = below.top - line.bottom < line.size
    return is_close and line.left > max(left, record.phrases[0].right)
