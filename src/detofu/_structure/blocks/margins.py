"""Find running heads and page numbers: outermost on their page, and repeated or plainly marginal.

They are left out of the text, so a line that might be anything else is not taken for one.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np

from detofu._structure import cues
from detofu._structure.blocks.page_lines import PageLines, by_direction
from detofu._structure.geometry import side_by_side, turned
from detofu._structure.upright import TextLine, extents
from detofu.blocks import BlockKind

# "Question 2" heads each page of an exam, and is not to be lost.
_COUNTED_TITLE = re.compile(r"(?:[^\W\d]+\s?)\d+\s?[^\W\d]?[.:]?")
_NUMBER_AT_AN_END = re.compile(r"^\d{1,5}(?=\s)|(?<=[\s–/])\d{1,5}$")

# As shares of the page, from its edge.
_NUMBER_MARGIN, _MARGIN, _OUTER_MARGIN = 0.3, 0.2, 0.1
_SAME_PLACE = 0.012

_SET_APART, _WELL_APART, _TAB, _LABEL = 0.5, 1.0, 2.0, 4.0  # ems of the body
_TITLE_SIZE, _SMALL_PRINT = 1.2, 0.95  # of the body's size
_LARGEST_TAB = 1.5
_MOST_ROWS = 6
_LONGEST_NUMERAL = 3  # clusters
_PAGES_AROUND = 2  # left and right pages have heads of their own


@dataclass(frozen=True)
class _EdgeRow:
    """Lines on one level near an edge of the page."""

    lines: list[TextLine]
    page: int
    edge: tuple[complex, int]  # the direction of the text, and 1 for the top or -1 for the foot
    depth: float  # the distance from that edge, as a share of the page
    clearance: float  # the distance from the rest of the page, in points
    crosswise: bool  # the row runs across most of the page's text, as a thumb tab does

    @property
    def is_page_number(self) -> bool:
        return len(self.lines) == 1 and cues.is_page_number(self.lines[0].text)

    @property
    def page_offsets(self) -> set[int]:
        """For each number at an end of the row, how far it is from the page's place in the file."""
        ends = _NUMBER_AT_AN_END.findall(" ".join(line.text for line in self.lines))
        return {int(number) - self.page for number in ends}

    @property
    def wording(self) -> str:
        return "".join(filter(str.isalpha, "".join(line.text for line in self.lines)))


def running_heads(pages: list[PageLines], body_size: float) -> dict[TextLine, BlockKind]:
    """The lines that are running heads or page numbers, each with its kind."""
    edges = [list(_edges(page)) for page in pages]
    found: dict[TextLine, BlockKind] = {}
    for at, own in enumerate(edges):
        around = edges[max(at - _PAGES_AROUND, 0) : at] + edges[at + 1 : at + 1 + _PAGES_AROUND]
        others = [row for page in around for rows in page for row in rows]
        for rows in own:
            for row in _marginal(rows, others, body_size):
                for line in row.lines + _on_tab(row, pages[at]):
                    is_number = cues.is_page_number(line.text)
                    found[line] = BlockKind.PAGE_NUMBER if is_number else BlockKind.RUNNING_HEAD
    return found


def _edges(page: PageLines) -> Iterator[list[_EdgeRow]]:
    """The outermost rows at the top and at the foot of the page, for each direction of writing."""
    tables = np.array([table.table.box for table in page.tables]).reshape(-1, 4)
    main_turn = page.turn
    for parallel in by_direction(page.lines):
        turn, rows = parallel[0].turn, side_by_side(parallel)
        # A tab in the margin may have a numeral set upright above it.
        body = [n for n in page.lines if turn == main_turn or len(n.clusters) > _LONGEST_NUMERAL]
        boxes = np.vstack([extents(body, turn), turned(tables, turn)])
        top_and_foot = turned(np.array([page.upright.box]), turn)[0, 1::2]
        for side in (1, -1):
            edge, far_edge = np.sort(side * top_and_foot)
            starts, ends = np.sort(side * boxes[:, 1::2], axis=1).T
            outermost = []
            for row in rows[::side][:_MOST_ROWS]:
                level, size = side * row[0].middle, max(line.size for line in row)
                inner = np.r_[[line not in row for line in body], [True] * len(tables)] > 0
                inner &= ends > level
                depth = (level - edge) / max(far_edge - edge, 1)
                if depth < _NUMBER_MARGIN and inner.any():
                    if turn != main_turn:  # the heads along the other edges do not count
                        inner &= (boxes[:, 0] < row[-1].right) & (boxes[:, 2] > row[0].left)
                    clearance = starts[inner].min(initial=far_edge) - level - size / 2
                    place = page.upright.number, (turn, side), depth
                    outermost.append(_EdgeRow(row, *place, clearance, turn != main_turn))
            yield outermost


def _marginal(rows: list[_EdgeRow], others: list[_EdgeRow], body_size: float) -> list[_EdgeRow]:
    """The rows, from the edge inwards, up to the last that is set apart from the body."""
    count = 0
    for at, row in enumerate(rows):
        is_far_in = row.depth > _MARGIN  # as on a small page that was printed on large paper
        if row.is_page_number and any(n.is_page_number for n in rows[at + 1 : at + 2]):
            break  # Two numbers, one above the other, are the scale of a chart.
        if row.is_page_number and not (is_far_in and at):
            least = _WELL_APART if is_far_in else 0
        elif not is_far_in and (_is_repeated(row, others, body_size) or _is_head(row, body_size)):
            least = _SET_APART
        else:
            break
        if row.clearance > least * body_size:
            count = at + 1
    return rows[:count]


def _on_tab(row: _EdgeRow, page: PageLines) -> list[TextLine]:
    """The upright numerals of a thumb tab, which is a head that runs down the margin."""
    numerals = [line for line in page.lines if len(line.clusters) <= _LONGEST_NUMERAL]
    if not row.crosswise or not numerals:
        return []
    head = row.lines[0]
    left, top, right, bottom = extents(numerals, head.turn).T
    is_near = (left < head.right + _LABEL * head.size) & (right > head.left - _LABEL * head.size)
    return list(compress(numerals, is_near & (top < head.middle) & (head.middle < bottom)))


def _is_repeated(row: _EdgeRow, others: list[_EdgeRow], body_size: float) -> bool:
    """Has a nearby page a row in the same place, with the same words or the same page count?"""
    is_title = min(line.size for line in row.lines) > _TITLE_SIZE * body_size
    if (is_title and row.edge[1] > 0) or not row.wording or cues.is_caption(row.lines[0].text):
        return False
    if row.edge[1] > 0 and _COUNTED_TITLE.fullmatch(" ".join(line.text for line in row.lines)):
        return False
    level = [n for n in others if n.edge == row.edge and abs(n.depth - row.depth) < _SAME_PLACE]
    if any(other.wording == row.wording for other in level):
        return True
    is_tabbed = len(row.lines) > 1 or row.lines[0].widest_gap > _TAB
    return is_tabbed and any(other.page_offsets & row.page_offsets for other in level)


def _is_head(row: _EdgeRow, body_size: float) -> bool:
    """Does the row look like a running head: far out, apart, and numbered or in small print?"""
    first, last = row.lines[0], row.lines[-1]
    size = max(
        line.size for line in row.lines if not cues.is_page_number(line.text) or line is first
    )
    if row.depth > _OUTER_MARGIN or row.clearance < _WELL_APART * min(size, body_size):
        return False
    if size > (_LARGEST_TAB if row.crosswise else _TITLE_SIZE) * body_size:
        return False
    if cues.is_caption(first.text) or cues.ends_sentence(last.text):
        return False
    if row.crosswise or cues.is_page_number(first.text) or cues.is_page_number(last.text):
        return True
    if any(line.widest_gap > _TAB and _NUMBER_AT_AN_END.search(line.text) for line in row.lines):
        return not cues.is_contents_entry(last.text)
    if size > _SMALL_PRINT * body_size or cues.is_numbered(first.text):
        return False
    if row.edge[1] > 0:
        return not cues.is_bold(first.faces) and last.right - first.left > _LABEL * size
    return not cues.has_footnote_mark(first.text) and bool(_NUMBER_AT_AN_END.search(last.text))
