"""Follow a table over a page break.

A table goes on if nothing but running heads and footnotes stands between its two pieces, their
columns line up, and the second has no headings or title other than the first one's. A false join
puts figures under the wrong heading, so a doubtful break is left as two tables.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from detofu._structure import cues
from detofu._structure.geometry import TOUCHING, Box
from detofu._structure.text_lines import TextLine
from detofu._structure.whole_tables.captions import is_unit_note
from detofu._structure.whole_tables.pieces import OUTER_MARGIN, TITLE_SIZE, Piece
from detofu._structure.whole_tables.totals import is_total
from detofu._values import Floats

# As shares of the page's height.
MARGIN = 0.12  # running heads and feet stand within it
_FOOT = 0.25  # a table that ends higher had room for more rows

# In ems of the table.
ALIGNED = 1.0
_SET_APART = 0.8  # the least gap between a table and a running head or a footnote
_SMALL_PRINT = 1.1

_MOSTLY = 0.6
_MOST_HEADING_ROWS = 5
_FEWEST_LABELS = 4

_CONTINUED = re.compile(
    r"(?:^|[(\[,–—-] ?)(?:cont(?:inued|['’]?d|\.|inu(?:ação|ación|azione|a)|inúa)"
    r"|fortsetzung|suite|segue|vervolg|продолжение|окончание)(?:[.)\]:]|$| (?:on|from|табл))"
    r"|\bcontinued$|続き|つづき|[续續][表上]|[(（][续續続][)）]|계속",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<![\d.,])(?:19|20)\d\d(?![\d.,]?\d)|\d\d?[./]\d\d?[./](?:19|20)\d\d")
_AT_AN_END = re.compile(
    r"^\d{1,3}(?!\d)|(?<!\d)\d{1,3}$"
)  # where a running head has its page number


class Link(NamedTuple):
    """How a piece goes on from the one before."""

    columns: list[int]  # for each of its columns, the column of the whole table
    repeated_rows: int = 0  # so many of its first rows repeat the headings


def link(first: Piece, last: Piece, columns: Sequence[int], piece: Piece) -> Link | None:
    """How `piece` goes on from a table's pieces so far, of which `last` has these `columns`."""
    if piece.turn != last.turn or not _is_last(last):
        return None
    if any(_comes_after(piece.box, box) for box in piece.neighbour_boxes):
        return None
    repeated = _repeated_rows(first, piece)
    if repeated and piece.width == first.width:
        own: list[int] | None = list(range(piece.width))
    else:
        own = _matched_columns(piece, last, columns) or _matched_columns(piece, first, None)
    if not own or not ends_page(last):
        return None
    if not repeated and _has_own_headings(first, last, columns, piece, own):
        return None
    if not _begins_page(piece, first, last, may_be_new=bool(repeated)):
        return None
    is_announced = any(_CONTINUED.search(line.text) for line in piece.above)
    was_complete = any(map(is_total, last.table.rows[-1])) or not repeated
    if not is_announced and ((was_complete and not is_at_foot(last)) or _same_labels(last, piece)):
        return None
    return Link(own, repeated)


def is_at_foot(piece: Piece) -> bool:
    return _is_last(piece) and piece.depth(piece.box.bottom) > 1 - _FOOT


def ends_page(piece: Piece) -> bool:
    """Does nothing follow the piece on its page but running feet and footnotes?"""
    box = piece.box
    lines = piece.lines(Box(box.left, box.bottom, np.inf, np.inf))
    lines |= piece.lines(Box(box.right, box.top, np.inf, box.bottom))
    after = {n: b for n, b in lines.items() if not (_is_aside(n, piece) or _is_in_margin(b, piece))}
    if not after:
        return True
    first = min(after, key=lambda line: after[line].top)
    is_apart = after[first].top - piece.box.bottom > _SET_APART * piece.em
    is_small = all(line.size <= _SMALL_PRINT * piece.em for line in after)
    is_low = piece.depth(max(box.bottom for box in after.values())) > 1 - _FOOT
    return is_apart and is_small and is_low and cues.has_footnote_mark(first.text)


def _begins_page(piece: Piece, first: Piece, last: Piece, may_be_new: bool) -> bool:
    """Does nothing precede the piece on its page but running heads and the table's own title?

    If the piece `may_be_new`, as one with headings may, a line close above it could be its title.
    """
    near = piece.above[-1].middle - piece.above[-1].size if piece.above else piece.box.top
    is_announced = any(_CONTINUED.search(line.text) for line in piece.above)
    others: list[TextLine] = []
    for line, box in piece.lines(Box(-np.inf, -np.inf, piece.box.right, piece.box.bottom)).items():
        is_near = box.middle > near and piece.is_in_line(box)
        is_title = cues.is_caption(line.text) or line.size > TITLE_SIZE * piece.em
        is_title |= may_be_new and (is_near or piece.depth(box.middle) > OUTER_MARGIN)
        is_head = _is_in_margin(box, piece) and not is_title
        if not (is_head or _is_aside(line, piece) or (is_near and is_announced)):
            others.append(line)
    if not others:
        return True
    earlier = _wordings_above(first) | _wordings_above(last)
    return all(_numberless(line, piece) in earlier for line in others)


def _wordings_above(piece: Piece) -> set[str]:
    lines = piece.lines(Box(-np.inf, -np.inf, np.inf, piece.box.top))
    return {_numberless(line, piece) for line in lines}


def _numberless(line: TextLine, piece: Piece) -> str:
    """A line's wording, less the page number if the line stands as high as a running head."""
    text = "".join(unicodedata.normalize("NFKC", line.text).casefold().split())
    is_head = piece.depth(line.middle) < OUTER_MARGIN and not cues.is_caption(line.text)
    return _AT_AN_END.sub("", text) if is_head else text


def _is_last(piece: Piece) -> bool:
    return not any(_comes_after(box, piece.box) for box in piece.neighbour_boxes)


def _comes_after(box: Box, other: Box) -> bool:
    """Is the box under the other, or in a later column of the page?"""
    return box.left > other.right or (box.middle > other.bottom and box.right > other.left)


def _is_in_margin(box: Box, piece: Piece) -> bool:
    gap = max(box.top - piece.box.bottom, piece.box.top - box.bottom)
    return gap > _SET_APART * piece.em and not MARGIN < piece.depth(box.middle) < 1 - MARGIN


def _is_aside(line: TextLine, piece: Piece) -> bool:
    """Is the line a page number, a thumb tab, or a note such as "continued"?"""
    text = line.text
    is_note = is_unit_note(text) or bool(_CONTINUED.search(text))
    return is_note or line.turn != piece.turn or cues.is_page_number(text)


def _matched_columns(
    piece: Piece, earlier: Piece, columns: Sequence[int] | None
) -> list[int] | None:
    """For each column of `piece`, the column of the table under which it stands.

    `columns` are those of the earlier piece, unless it is the first. A column that is blank on one
    page may not be found there, so `piece` may have fewer. Words line up by chance too often for
    that, so it must then have figures.
    """
    if piece.width > earlier.width or (piece.width < earlier.width and not piece.figure_columns):
        return None
    # Left and right pages may have other margins.
    for shift in (0, earlier.box.left - piece.box.left, earlier.box.right - piece.box.right):
        if found := _same_edges(piece, shift, earlier) or _lined_up(piece.ink + shift, earlier):
            return [columns[column] for column in found] if columns else found
    return None


def _same_edges(piece: Piece, shift: float, earlier: Piece) -> list[int] | None:
    """All columns, if their edges are where they were, as the rules of a grid are."""
    if piece.width != earlier.width:
        return None
    is_moved = np.abs(piece.edges + shift - earlier.edges) > TOUCHING
    return None if is_moved.any() else list(range(piece.width))


def _lined_up(ink: Floats, earlier: Piece) -> list[int] | None:
    """The earlier column of each column, if their texts share a left, a centre or a right."""
    edges, reach = earlier.edges, ALIGNED * earlier.em
    if len(ink) == earlier.width:
        found = np.arange(len(ink))
    else:
        centres = ink.mean(axis=1)[:, None]
        holds = (edges[:, 0] < centres) & (centres < edges[:, 1])
        found = holds.argmax(axis=1)
        if not holds.any(axis=1).all() or (np.diff(found) <= 0).any():
            return None
    offsets = ink - earlier.ink[found]
    distances = np.abs(np.c_[offsets, offsets.mean(axis=1)]).min(axis=1)
    is_inside = (ink[:, 0] > edges[found, 0] - reach) & (ink[:, 1] < edges[found, 1] + reach)
    is_known = ~np.isnan(distances)
    is_aligned = distances[is_known] < reach
    fits = is_known.sum() > 1 and (is_aligned | is_inside[is_known]).all()
    return found.tolist() if fits and is_aligned.mean() > _MOSTLY else None


def _repeated_rows(first: Piece, piece: Piece) -> int:
    """How many of a piece's first rows say what the first rows of the table say.

    The same headings may be cut into other rows, so their words are compared in any order.
    """

    def words(rows: Iterable[list[str]]) -> list[str]:
        return sorted(word for row in rows for text in row for word in text.split())

    ours, theirs = piece.table.rows, first.table.rows
    most = max(first.table.heading_rows, piece.table.heading_rows, 1)
    # A row without a label may be a heading that the finder missed. Any other is data, even if the
    # table has had the same row before.
    while most < min(len(ours), _MOST_HEADING_ROWS) and not ours[most][0]:
        most += 1
    headings = [words(theirs[:count]) for count in range(1, most + 1)]
    counts = range(min(most, len(ours)), 0, -1)
    return next((count for count in counts if words(ours[:count]) in headings), 0)


def _has_own_headings(
    first: Piece, last: Piece, columns: Sequence[int], piece: Piece, own: Sequence[int]
) -> bool:
    """Has the piece's first row words or years where the table has had figures?"""
    head, top = first.table.rows[0], piece.table.rows[0]
    if first.table.heading_rows and top[0] and top[0] == head[0]:
        return True
    figures = {columns[at] for at in last.figure_columns}
    if not figures:
        return _is_bold(piece, 0) and not _is_bold(piece, piece.table.cells[-1].row)
    texts = [text for at, text in zip(own, top, strict=False) if text and at in figures]
    has_years = any(map(_YEAR.search, head))
    headings = [t for t in texts if not cues.is_numeric(t) or (has_years and _YEAR.search(t))]
    return 2 * len(headings) > len(texts)


def _is_bold(piece: Piece, row: int) -> bool:
    boxes = (cell.box for cell in piece.table.cells if cell.row == row)
    inside = [Box(*box).holds_each(piece.page.text.boxes) for box in boxes]
    lines = piece.page.lines(np.any(inside, axis=0)) if inside else []
    return bool(lines) and all(cues.is_bold(line.faces) for line in lines)


def _same_labels(last: Piece, piece: Piece) -> bool:
    """Do the rows have the same labels, as those of this year's table and last year's have?"""
    ours, theirs = ([row[0] for row in each.table.rows] for each in (piece, last))
    return ours == theirs and len(set(ours)) >= _FEWEST_LABELS
