"""Find running heads and page numbers: outermost on their page, and repeated or plainly marginal.

They are left out of the text, so a line that might be anything else is not taken for one.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np

from detofu._structure.blocks import cues, faces
from detofu._structure.blocks.gutters import rows_of
from detofu._structure.blocks.lines import Line, extents, seen_along
from detofu._structure.blocks.sheets import Sheet, by_direction
from detofu.blocks import BlockKind

_NUMBER = r"(?:\d{1,4}|[ivx]{1,6}|[IVX]{2,6}|[一二三四五六七八九十〇]{1,4})"
_PAGE_NUMBER = re.compile(
    rf"[-‐–—―−~●•·(\[<|]*(?:(?i:page|p\.|seite|стр\.?|página|pag\.)|第)?{_NUMBER}[頁页쪽]?"
    r"(?:(?:/|of|von|de|di|из|sur|,?共)\d{1,4}[頁页]?)?[-‐–—―−~●•·)\]>|]*"
)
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
class _Row:
    """Lines on one level near an edge of the page."""

    lines: list[Line]
    page: int
    edge: tuple[complex, int]
    depth: float  # from that edge, as a share of the page
    clearance: float  # from the rest of the page, in points
    crosswise: bool  # to most of the page's text, as a thumb tab is

    @property
    def is_page_number(self) -> bool:
        return len(self.lines) == 1 and _is_page_number(self.lines[0].text)

    @property
    def page_offsets(self) -> set[int]:
        """How far the numbers at its ends are from the page's own."""
        ends = _NUMBER_AT_AN_END.findall(" ".join(line.text for line in self.lines))
        return {int(number) - self.page for number in ends}

    @property
    def wording(self) -> str:
        return "".join(filter(str.isalpha, "".join(line.text for line in self.lines)))


def furniture(sheets: list[Sheet], body_size: float) -> dict[Line, BlockKind]:
    edges = [list(_edges(sheet)) for sheet in sheets]
    found: dict[Line, BlockKind] = {}
    for at, own in enumerate(edges):
        around = edges[max(at - _PAGES_AROUND, 0) : at] + edges[at + 1 : at + 1 + _PAGES_AROUND]
        others = [row for page in around for rows in page for row in rows]
        for rows in own:
            for row in _marginal(rows, others, body_size):
                for line in row.lines + _on_tab(row, sheets[at]):
                    is_number = _is_page_number(line.text)
                    found[line] = BlockKind.PAGE_NUMBER if is_number else BlockKind.RUNNING_HEAD
    return found


def _edges(sheet: Sheet) -> Iterator[list[_Row]]:
    """For the top and the foot of the page, in each direction of writing: the outermost rows."""
    tables = np.array([table.table.box for table in sheet.tables]).reshape(-1, 4)
    main_turn = sheet.turn
    for parallel in by_direction(sheet.lines):
        turn, rows = parallel[0].turn, list(rows_of(parallel))
        # A tab in the margin may have a numeral set upright above it.
        body = [n for n in sheet.lines if turn == main_turn or len(n.rows) > _LONGEST_NUMERAL]
        boxes = np.vstack([extents(body, turn), seen_along(tables, turn)])
        page = seen_along(np.array([sheet.box]), turn)[0, 1::2]
        for side in (1, -1):
            edge, far_edge = np.sort(side * page)
            starts, ends = np.sort(side * boxes[:, 1::2], axis=1).T
            outermost = []
            for row in rows[::side][:_MOST_ROWS]:
                level, size = side * row[0].level, max(line.size for line in row)
                inner = np.r_[[line not in row for line in body], [True] * len(tables)] > 0
                inner &= ends > level
                depth = (level - edge) / max(far_edge - edge, 1)
                if depth < _NUMBER_MARGIN and inner.any():
                    if turn != main_turn:  # the heads along the other edges do not count
                        inner &= (boxes[:, 0] < row[-1].right) & (boxes[:, 2] > row[0].left)
                    clearance = starts[inner].min(initial=far_edge) - level - size / 2
                    place = sheet.page.marks.number, (turn, side), depth
                    outermost.append(_Row(row, *place, clearance, turn != main_turn))
            yield outermost


def _marginal(rows: list[_Row], others: list[_Row], body_size: float) -> list[_Row]:
    """The rows, from the edge inwards, up to the last that is set apart from the body."""
    count = 0
    for at, row in enumerate(rows):
        is_far_in = row.depth > _MARGIN  # as on a small page that was printed on large paper
        if row.is_page_number and any(n.is_page_number for n in rows[at + 1 : at + 2]):
            break  # the scale of a chart
        if row.is_page_number and not (is_far_in and at):
            least = _WELL_APART if is_far_in else 0
        elif not is_far_in and (_is_repeated(row, others, body_size) or _is_head(row, body_size)):
            least = _SET_APART
        else:
            break
        if row.clearance > least * body_size:
            count = at + 1
    return rows[:count]


def _on_tab(row: _Row, sheet: Sheet) -> list[Line]:
    """The numerals that are set upright in line with a head that runs down the margin."""
    numerals = [line for line in sheet.lines if len(line.rows) <= _LONGEST_NUMERAL]
    if not row.crosswise or not numerals:
        return []
    head = row.lines[0]
    left, top, right, bottom = extents(numerals, head.turn).T
    is_near = (left < head.right + _LABEL * head.size) & (right > head.left - _LABEL * head.size)
    return list(compress(numerals, is_near & (top < head.level) & (head.level < bottom)))


def _is_repeated(row: _Row, others: list[_Row], body_size: float) -> bool:
    is_title = min(line.size for line in row.lines) > _TITLE_SIZE * body_size
    if (is_title and row.edge[1] > 0) or not row.wording or cues.CAPTION.match(row.lines[0].text):
        return False
    if row.edge[1] > 0 and _COUNTED_TITLE.fullmatch(" ".join(line.text for line in row.lines)):
        return False
    level = [n for n in others if n.edge == row.edge and abs(n.depth - row.depth) < _SAME_PLACE]
    if any(other.wording == row.wording for other in level):
        return True
    is_tabbed = len(row.lines) > 1 or row.lines[0].widest_gap > _TAB
    return is_tabbed and any(other.page_offsets & row.page_offsets for other in level)


def _is_head(row: _Row, body_size: float) -> bool:
    """By its looks alone: far out, well apart, and with a page number or in small print."""
    first, last = row.lines[0], row.lines[-1]
    size = max(line.size for line in row.lines if not _is_page_number(line.text) or line is first)
    if row.depth > _OUTER_MARGIN or row.clearance < _WELL_APART * min(size, body_size):
        return False
    if size > (_LARGEST_TAB if row.crosswise else _TITLE_SIZE) * body_size:
        return False
    if cues.CAPTION.match(first.text) or cues.ends_sentence(last.text):
        return False
    if row.crosswise or _is_page_number(first.text) or _is_page_number(last.text):
        return True
    if any(line.widest_gap > _TAB and _NUMBER_AT_AN_END.search(line.text) for line in row.lines):
        return not cues.is_contents_entry(last.text)
    if size > _SMALL_PRINT * body_size or cues.is_numbered(first.text):
        return False
    if row.edge[1] > 0:
        return not faces.is_bold(first.faces) and last.right - first.left > _LABEL * size
    return not cues.NOTE_MARK.match(first.text) and bool(_NUMBER_AT_AN_END.search(last.text))


def _is_page_number(text: str) -> bool:
    bare = "".join(unicodedata.normalize("NFKC", text).split())
    return bool(_PAGE_NUMBER.fullmatch(bare)) or (len(text) == 1 and "Ⅰ" <= text <= "Ⅻ")
