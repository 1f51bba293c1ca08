"""Find tables that have no grid of rules, as runs of lines with gaps in them.

Runs are looked for in lanes, which are vertical strips of the page. Horizontal rules of one length
give a lane, and so do the whole page and the space beside each paragraph.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile

import numpy as np

from detofu._structure import cues
from detofu._structure.geometry import Box, Region, Rules, around
from detofu._structure.tables.phrases import CellPhrase, PhraseLine, are_spread, wraps
from detofu._structure.tables.rules import BRIDGED

# In ems.
_SAME_END = 1.5  # rules or lines whose ends are so close end together
_IN_LINE = 0.3
_INDENT = 3.0
_LEADING = 0.6
_NARROWEST_LANE = 8.0
_WIDEST_GAP = 2.6  # between two lines of a table
_WIDEST_RULED_GAP = 5.0
_LONGEST_LABEL = 16.0
_SENTENCE, _GAP_IN_SENTENCE = 12.0, 2.5

_IN_COLUMNS = 0.8  # a line of prose in several columns fills this share of its lane
_WIDE = 0.6  # a line wider than this share of a table is a sentence, and not a label
_MOST_LABEL_LINES = 3  # more lines in a row without a gap end a table that has no rules


@dataclass(frozen=True)
class Lane:
    left: float
    right: float
    levels: tuple[float, ...] = ()  # the y of each rule that runs right across the lane


def ruled_lanes(rules: Rules, em: float) -> list[Lane]:
    """A lane for each set of horizontal rules that begin and end together, the widest first."""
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


def open_lanes(paragraphs: list[list[CellPhrase]], page: Box, em: float) -> list[Lane]:
    """The whole page and the space on each side of each paragraph, the widest first."""
    sides = {(page.left, page.right)}
    for left, _, right, _ in map(around, paragraphs):
        sides |= {(page.left, left // em * em), (-(-right // em) * em, page.right)}
    wide = (Lane(left, right) for left, right in sides if right - left > _NARROWEST_LANE * em)
    return sorted(wide, key=lambda lane: (lane.left - lane.right, lane.left))


def runs(
    lane: Lane, lines: list[PhraseLine], prose: set[CellPhrase], page: Region
) -> Iterator[tuple[Region, list[PhraseLine], int]]:
    """Each run's region, its lines, and its count of the lane's rules. A double rule is one."""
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


def _stretches(
    lane: Lane, lines: list[PhraseLine], prose: set[CellPhrase]
) -> Iterator[list[PhraseLine]]:
    """The parts of the lines that are in the lane, split at prose, captions and wide gaps."""
    stretch: list[PhraseLine] = []
    for whole in lines:
        phrases = [p for p in whole.phrases if p.right > lane.left and p.left < lane.right]
        if not phrases:
            continue
        line = whole if len(phrases) == len(whole.phrases) else PhraseLine.of(phrases)
        reach = _SAME_END * line.size
        ends = line.left < lane.left - reach or line.right > lane.right + reach
        ends |= cues.is_caption_or_note(phrases[0].text)
        ends |= _is_prose(lane, line, prose)
        widest = _WIDEST_RULED_GAP if lane.levels else _WIDEST_GAP
        if stretch and (ends or line.top - stretch[-1].bottom > widest * line.size):
            yield stretch
            stretch = []
        if not ends:
            stretch.append(line)
    if stretch:
        yield stretch


def _is_prose(lane: Lane, line: PhraseLine, prose: set[CellPhrase]) -> bool:
    """Is the line prose? Between rules it must fill the lane, as a cell may hold a paragraph."""
    if not lane.levels:
        return any(phrase in prose for phrase in line.phrases)
    width = sum(phrase.width for phrase in line.phrases) / (lane.right - lane.left)
    is_full = width > (_WIDE if len(line.phrases) == 1 else _IN_COLUMNS)
    is_flush = line.left < lane.left + _INDENT * line.size
    return is_full and is_flush and prose.issuperset(line.phrases)


def _gapped(lane: Lane, lines: list[PhraseLine]) -> set[PhraseLine]:
    """The lines with gaps between cells. A small gap in a long line must align with another gap."""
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


def _beside(lines: list[PhraseLine], gapped: set[PhraseLine]) -> set[PhraseLine]:
    """The lines that have no gap themselves, but belong to cells that stand beside other cells."""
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


def _is_in_line(phrase: CellPhrase, line: PhraseLine) -> bool:
    """Is the phrase a value, or does it begin where one of the line's later phrases begins?"""
    reach = _IN_LINE * phrase.size
    return cues.is_value(phrase.text) or any(
        abs(phrase.left - other.left) < reach for other in line.phrases[1:]
    )


def _parted_at_sentences(
    lane: Lane, lines: list[PhraseLine], gapped: set[PhraseLine]
) -> Iterator[list[PhraseLine]]:
    """Split lines into runs, at each sentence and at each long series of lines without gaps."""
    left, _, right, _ = around(gapped)
    run: list[PhraseLine] = []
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
        elif len(plain) > _MOST_LABEL_LINES and not (lane.levels or _continue_cell(plain, run)):
            yield run
            run = []
        else:
            run += plain
    yield run


def _continue_cell(lines: list[PhraseLine], run: list[PhraseLine]) -> bool:
    """Do the lines all begin under the run's last cell, as a long entry in a glossary does?"""
    if not run:
        return False
    cell = run[-1].phrases[-1]
    return all(abs(line.left - cell.left) < _IN_LINE * cell.size for line in lines)


def _bounded(
    lane: Lane, lines: list[PhraseLine], with_gaps: set[PhraseLine]
) -> tuple[Box, list[PhraseLine]] | None:
    """Trim a run to its first and last lines with gaps, or to the rules just beyond them."""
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


def _ends_cell(line: PhraseLine, above: PhraseLine) -> bool:
    """Is the line the rest of a wrapped cell in the line above?"""
    first, reach = line.phrases[0], _IN_LINE * line.size
    cells = (phrase for phrase in above.phrases if abs(phrase.left - first.left) < reach)
    is_close = line.top - above.bottom < _LEADING * line.size
    return is_close and any(wraps(cell, first, max(cell.width, first.width)) for cell in cells)


def _is_heading(line: PhraseLine, below: PhraseLine, left: float, record: PhraseLine) -> bool:
    """Is the line a column heading: close above the table, and clear of its row labels?"""
    is_close = below.top - line.bottom < line.size
    return is_close and line.left > max(left, record.phrases[0].right)
