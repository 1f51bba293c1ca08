"""Follow a table over a page break.

A table goes on if nothing but running heads and footnotes stands between its two pieces, their
columns line up, and the second has no headings or caption other than the first one's.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from detofu._structure import cues
from detofu._structure.geometry import Box, side_by_side, turned
from detofu._structure.tables import PageTable
from detofu._structure.upright import TextLine, UprightPage, joined_line
from detofu._structure.whole_tables.surroundings import Piece, is_unit_note
from detofu._text.styles import StyledText
from detofu._values import Floats
from detofu.tables import Cell, Table

# As shares of the page's height.
_MARGIN = 0.1  # running heads stand within it
_FOOT = 0.25  # a table that ends higher had room for more rows
_SAME_PLACE = 0.012

# In ems.
_ALIGNED = 1.0
_SET_APART = 1.0  # between a table and a running head or a footnote
_NEXT_ROW = 2.5  # the widest gap between two carried rows

_SMALL_PRINT = 1.05  # of the table's size; a footnote is no larger
_NEAREST_ROWS = 40
_MOSTLY = 0.6
_MOST_CARRIED = 3  # rows; more would have been found as a table

_CONTINUED = re.compile(
    r"\bcont(?:inued|['’]?d|\.|inu[ae]\w*|inúa)|fortsetzung|\(suite\)|\(segue\)|vervolg|продолжение"
    r"|続き|つづき|[续續]表|[续續]上|[(（][续續続][)）]|계속",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(frozen=True)
class Link:
    """How a piece goes on from the one before."""

    columns: list[int]  # for each of its columns, the column of the whole table
    repeated_rows: int  # so many of its first rows repeat the headings


def ends_page(piece: Piece, following: UprightPage) -> bool:
    """Does nothing follow the piece on its page but running feet and footnotes?"""
    if any(_comes_after(piece.upright(other.table.box), piece.box) for other in piece.neighbours):
        return False
    after = {n: box for n, box in piece.lines().items() if _comes_after(box, piece.box)}
    rest = _without_furniture(after, piece, _margins(following, piece.turn))
    if not rest:
        return True
    first = min(rest, key=lambda line: after[line].top)
    is_apart = after[first].top - piece.box.bottom > _SET_APART * piece.em
    is_small = all(line.size <= _SMALL_PRINT * piece.em for line in rest)
    is_low = _room_below(max(after[line].bottom for line in rest), piece) < _FOOT
    return is_apart and is_small and is_low and cues.has_footnote_mark(first.text)


def link(chain: Sequence[Piece], columns: Sequence[int], piece: Piece) -> Link | None:
    """How `piece` goes on from a table's pieces so far. `columns` are those of the last one."""
    first, last = chain[0], chain[-1]
    if piece.turn != last.turn or not (own := _matched_columns(first, last, columns, piece)):
        return None
    if not _begins_page(piece, first, last) or not ends_page(last, piece.page):
        return None
    repeated = _repeated_rows(first.found.table, piece.found.table)
    if not repeated and _has_own_headings(first, last, columns, piece, own):
        return None
    is_announced = any(_CONTINUED.search(line.text) for line in piece.above)
    if _room_below(last.box.bottom, last) > _FOOT and not (is_announced or repeated):
        return None
    return Link(own, repeated)


def _comes_after(box: Box, table: Box) -> bool:
    """Is the box under the table, or in a later column of the page?"""
    return box.left > table.right or (box.middle > table.bottom and box.right > table.left)


def _room_below(level: float, piece: Piece) -> float:
    page = piece.upright(piece.page.box)
    return (page.bottom - level) / page.height


def _wording(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def _margins(page: UprightPage, turn: complex) -> list[tuple[str, float]]:
    """The letters and the level of each line in the top and bottom fifths of a page."""
    _, top, _, bottom = turned(np.array([page.box]), turn)[0]
    levels = (page.boxes(turn)[:, 1] - top) / max(bottom - top, 1)
    lines = page.lines(np.minimum(levels, 1 - levels) < 2 * _MARGIN)
    return [(_letters(line.text), line.middle) for line in lines]


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def _without_furniture(
    lines: dict[TextLine, Box], piece: Piece, others: list[tuple[str, float]]
) -> list[TextLine]:
    """The lines, less running heads, page numbers and notes such as "continued"."""
    page = piece.upright(piece.page.box)

    def is_furniture(line: TextLine, box: Box) -> bool:
        if line.turn != piece.turn or cues.is_page_number(line.text):
            return True
        if _CONTINUED.search(line.text) or is_unit_note(line.text):
            return True
        is_above = box.middle < piece.box.top
        if cues.is_caption(line.text) or (is_above and line.size > _TITLE_SIZE * piece.em):
            return False
        gap = max(box.top - piece.box.bottom, piece.box.top - box.bottom)
        depth = min(box.middle - page.top, page.bottom - box.middle) / page.height
        if depth < _MARGIN and gap > _SET_APART * piece.em and not is_above:
            return True
        letters, reach = _letters(line.text), _SAME_PLACE * page.height
        level = [text for text, middle in others if abs(middle - line.middle) < reach]
        if letters in level:
            return depth < _MARGIN or not is_above
        return depth < _MARGIN and gap > _SET_APART * piece.em and line not in piece.label

    return [line for line, box in lines.items() if not is_furniture(line, box)]


_TITLE_SIZE = 1.3


def _begins_page(piece: Piece, first: Piece, last: Piece) -> bool:
    """Does nothing precede the piece on its page but running heads and the table's own title?"""
    if any(_comes_after(piece.box, piece.upright(n.table.box)) for n in piece.neighbours):
        return False
    before = {n: box for n, box in piece.lines().items() if _comes_after(piece.box, box)}
    rest = _without_furniture(before, piece, _margins(last.page, piece.turn))
    if any(_CONTINUED.search(line.text) for line in piece.above):
        rest = [line for line in rest if line.middle < piece.above[-1].middle - line.size]
    title = _wording("".join(line.text for line in first.lines(bottom=first.box.top)))
    return all(_wording(line.text) in title for line in rest)


def _column_ink(piece: Piece, last_rows: bool) -> Floats:
    """For each column, the median left and right of its cells' text. NaN if it has none."""
    table = piece.found.table
    rows = table.cells[-1].row + 1
    near = range(rows - _NEAREST_ROWS, rows) if last_rows else range(_NEAREST_ROWS)
    cells = [cell for cell in table.cells if cell.column_span == 1 and cell.row in near]
    clusters = piece.found.clusters[~piece.page.text.clusters.blank[piece.found.clusters]]
    glyphs = piece.page.boxes(piece.turn)[clusters]
    spans: list[list[tuple[float, float]]] = [[] for _ in range(_width(table))]
    for cell in cells:
        if len(own := glyphs[piece.upright(cell.box).holds_each(glyphs)]):
            spans[cell.column].append((own[:, 0].min(), own[:, 2].max()))
    return np.array([np.median(own, axis=0) if own else [np.nan] * 2 for own in spans])


def _width(table: Table) -> int:
    return max(cell.column + cell.column_span for cell in table.cells)


def _column_edges(piece: Piece) -> Floats:
    """The left and right of each column's cells. NaN if only merged cells cover it."""
    table = piece.found.table
    edges = np.full((_width(table), 2), np.nan)
    boxes = turned(np.array([cell.box for cell in table.cells]), piece.turn)
    for cell, (left, _, right, _) in zip(table.cells, boxes, strict=True):
        edges[cell.column, 0], edges[cell.column + cell.column_span - 1, 1] = left, right
    return edges


def _matched_columns(
    first: Piece, last: Piece, columns: Sequence[int], piece: Piece
) -> list[int] | None:
    """For each column of `piece`, the column of the table under which it stands.

    A column that is blank on one page is not found there, so the piece may have fewer.
    """
    table = piece.found.table
    if _width(table) == _width(first.found.table) and _repeated_rows(first.found.table, table):
        return list(range(_width(table)))
    ink = _column_ink(piece, last_rows=False)
    for earlier, numbers in ((last, columns), (first, range(_width(first.found.table)))):
        edges, theirs = _column_edges(earlier), _column_ink(earlier, last_rows=True)
        # Left and right pages may have other margins.
        for shift in (0, earlier.box.left - piece.box.left, earlier.box.right - piece.box.right):
            if found := _lined_up(ink + shift, theirs, edges, _ALIGNED * piece.em):
                return [numbers[column] for column in found]
    return None


def _lined_up(ink: Floats, earlier: Floats, edges: Floats, reach: float) -> list[int] | None:
    """The earlier column of each column, if their texts share a left, a centre or a right."""
    if len(ink) == len(earlier):
        found = np.arange(len(ink))
    else:
        centres = ink.mean(axis=1)[:, None]
        holds = (edges[:, 0] < centres) & (centres < edges[:, 1])
        found = holds.argmax(axis=1)
        if not holds.any(axis=1).all() or (np.diff(found) <= 0).any():
            return None
    offsets = ink - earlier[found]
    distances = np.abs(np.c_[offsets, offsets.mean(axis=1)]).min(axis=1)
    is_inside = (ink[:, 0] > edges[found, 0] - reach) & (ink[:, 1] < edges[found, 1] + reach)
    is_known = ~np.isnan(distances)
    is_aligned = distances[is_known] < reach
    fits = (is_aligned | is_inside[is_known]).all()
    return found.tolist() if is_known.sum() > 1 and fits and is_aligned.mean() > _MOSTLY else None


def _repeated_rows(first: Table, table: Table) -> int:
    """How many of a table's first rows say what the first rows of `first` say.

    The same headings may be cut into other rows, so their characters are compared in any order.
    """
    ours, theirs = table.rows, first.rows
    most = max(first.heading_rows, table.heading_rows, 1) + 2
    wanted = {_characters(theirs[:count]) for count in range(1, most + 1)}
    counts = (n for n in range(min(most, len(ours) - 1), 0, -1) if _characters(ours[:n]) in wanted)
    return next((n for n in counts if sum(map(bool, _flat(ours[:n]))) > 1), 0)


def _flat(rows: Iterable[list[str]]) -> list[str]:
    return [text for row in rows for text in row]


def _characters(rows: Iterable[list[str]]) -> str:
    return "".join(sorted(_wording("".join(_flat(rows)))))


def _figure_columns(table: Table) -> set[int]:
    """The columns in which most cells of the body are figures."""
    columns = zip(*table.rows[table.heading_rows :], strict=True)
    filled = ([text for text in column if text] for column in columns)
    return {
        at
        for at, texts in enumerate(filled)
        if sum(map(cues.is_numeric, texts)) > _MOSTLY * len(texts)
    }


def _has_own_headings(
    first: Piece, last: Piece, columns: Sequence[int], piece: Piece, own: Sequence[int]
) -> bool:
    """Has the piece's first row words or years where the table has had figures?"""
    head, top = first.found.table.rows[0], piece.found.table.rows[0]
    if first.found.table.heading_rows and top[0] and top[0] == head[0]:
        return True
    figures = {columns[at] for at in _figure_columns(last.found.table)} - {0}
    texts = [text for at, text in zip(own, top, strict=False) if text and at in figures]
    has_years = any(map(_YEAR.search, head))
    headings = sum(
        not cues.is_numeric(t)
        or (has_years and bool(_YEAR.search(t)) and not any(sign in t for sign in ","))
        for t in texts
    )
    return 2 * headings > len(texts)


def carried_rows(last: Piece, page: UprightPage, tables: Sequence[PageTable]) -> PageTable | None:
    """The last rows of a table at the top of the next page, too few to be found on their own."""
    if _room_below(last.box.bottom, last) > _FOOT:
        return None
    free = ~page.text.clusters.watermark
    for table in tables:
        free[table.clusters] = False
    frame = last.upright(page.box)
    limit = min((last.upright(table.table.box).top for table in tables), default=np.inf)
    free &= page.boxes(last.turn)[:, 1] < min(limit, frame.top + _FOOT * frame.height)
    others = _margins(last.page, last.turn)
    rows = side_by_side(line for line in page.lines(free) if line.turn == last.turn)
    edges, figures = _column_edges(last), _figure_columns(last.found.table)
    ink = _column_ink(last, last_rows=True)
    found: list[dict[int, TextLine]] = []
    for row in rows:
        is_head = (row[0].middle - frame.top) / frame.height < _MARGIN and (
            all(cues.is_page_number(n.text) or (_letters(n.text), n.middle) in others for n in row)
        )
        cells = None if is_head else _in_columns(row, page, edges, ink, figures, last.em)
        previous = next(iter(found[-1].values())) if found else None
        if previous and (not cells or row[0].middle - previous.middle > _NEXT_ROW * 1.5 * last.em):
            break
        if cells:
            found.append(cells)
        elif (row[0].middle - frame.top) / frame.height > _MARGIN:
            break
    if not found or len(found) > _MOST_CARRIED:
        return None
    return _table_of(found, page, last, edges)


def _in_columns(
    row: list[TextLine], page: UprightPage, edges: Floats, ink: Floats, figures: set[int], em: float
) -> dict[int, TextLine] | None:
    """The row's text by column, if it has figures under the table's figures and nothing else."""
    parts: dict[int, list[TextLine]] = {}
    for line in row:
        holds = (edges[:, 0] - em / 2 < line.left) & (line.right < edges[:, 1] + em / 2)
        if not holds.any():
            return None
        parts.setdefault(int(holds.argmax()), []).append(line)
    cells = {column: joined_line(page.text, own) for column, own in parts.items()}
    amounts = {column: line for column, line in cells.items() if column in figures and column}
    for column, line in amounts.items():
        left, right = line.left - ink[column, 0], line.right - ink[column, 1]
        is_aligned = min(abs(left), abs(right), abs(left + right) / 2) < _ALIGNED * em
        if not (is_aligned and cues.is_numeric(line.text)):
            return None
    return cells if len(cells) > 1 and amounts else None


def _table_of(
    rows: list[dict[int, TextLine]], page: UprightPage, last: Piece, edges: Floats
) -> PageTable:
    def in_user_space(*sides: float) -> tuple[float, float, float, float]:
        left, bottom, right, top = turned(np.array([sides]), last.turn)[0].round(2).tolist()
        return left, bottom, right, top

    middles = [next(iter(row.values())).middle for row in rows]
    between = (sum(pair) / 2 for pair in pairwise(middles))
    levels = [middles[0] - last.em * 0.75, *between, middles[-1] + last.em * 0.75]
    cells, lines = [], list[list[StyledText]]()
    for at, row in enumerate(rows):
        for column, line in sorted(row.items()):
            box = in_user_space(edges[column, 0], levels[at], edges[column, 1], levels[at + 1])
            confidence = round(float(page.text.clusters.confidences[line.clusters].min()), 4)
            cells.append(Cell(line.styled.plain(), at, column, 1, 1, box, confidence))
            lines.append([line.styled])
    clusters = np.sort(np.concatenate([line.clusters for row in rows for line in row.values()]))
    box = in_user_space(last.box.left, levels[0], last.box.right, levels[-1])
    table = Table(box, tuple(cells), 0, last.found.table.cut_confidence)
    return PageTable(table, clusters, lines)
