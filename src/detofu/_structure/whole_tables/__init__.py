"""Make whole tables of the pieces that were cut on each page, and read what they say.

1. Follow each table over page breaks (`continuation`), also where only a row or two were carried
   over.
2. Put the columns of a right-to-left table in reading order.
3. Find its caption and the note of its unit (`surroundings`).
4. Read its numbers (`figures`), and compare its printed totals with their sums (`totals`).
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from detofu._scripts.properties import is_right_to_left
from detofu._structure.tables import PageTable, find_tables
from detofu._structure.upright import UprightPage
from detofu._structure.whole_tables import continuation
from detofu._structure.whole_tables.continuation import Link
from detofu._structure.whole_tables.figures import Figure, decimal_mark, read_figures
from detofu._structure.whole_tables.surroundings import Piece
from detofu._structure.whole_tables.totals import Totals, compare_totals
from detofu._text.page import PageText
from detofu._text.styles import StyledText
from detofu.tables import Cell, Table

__all__ = ["DocumentTables", "Figure", "WholeTable"]


@dataclass(frozen=True)
class WholeTable:
    """A table of all its pages, with what the exports need besides its public form."""

    table: Table
    lines: list[list[StyledText]]  # the lines of text in each cell
    figures: list[Figure | None]  # the number in each cell
    pieces: list[tuple[int, PageTable]]  # each with the number of its page
    right_to_left: bool
    totals: Totals


@dataclass(eq=False)
class _Chain:
    """The pieces of one table, each with its place among the tables of its page."""

    pieces: list[Piece] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)

    def add(self, piece: Piece, link: Link, number: int) -> None:
        self.pieces.append(piece)
        self.links.append(link)
        self.numbers.append(number)


class DocumentTables:
    """A document's tables. Pages are searched when their tables or their neighbours' are wanted."""

    def __init__(self, pages: dict[int, PageText], view: Callable[[int], UprightPage]) -> None:
        self._pages, self._view = pages, view
        self._cuts: dict[int, list[PageTable]] = {}
        self._chains: dict[int, list[_Chain]] = {}
        self._wholes: dict[_Chain, WholeTable] = {}

    def on_page(self, number: int) -> list[PageTable]:
        """The pieces on a page, from the top down."""
        return [dict(self._whole(chain).pieces)[number] for chain in self._chains_on(number)]

    def beginning_on(self, number: int) -> list[WholeTable]:
        chains = self._chains_on(number)
        return [self._whole(chain) for chain in chains if chain.pieces[0].page.number == number]

    def _cut(self, number: int) -> list[PageTable]:
        if number not in self._cuts:
            self._cuts[number] = find_tables(self._view(number)) if number in self._pages else []
        return self._cuts[number]

    def _chains_on(self, number: int) -> list[_Chain]:
        """The tables that have a piece on a page. Their earlier pieces are known, the later not."""
        start = number
        while start not in self._chains and start - 1 not in self._chains and self._cut(start - 1):
            start -= 1
        for each in range(start, number + 1):
            if each not in self._chains:
                self._chains[each] = list(self._linked(each))
        return self._chains[number]

    def _linked(self, number: int) -> Iterable[_Chain]:
        page, tables = self._view(number), self._cut(number)
        earlier = self._chains.get(number - 1, []) if self._cut(number - 1) else []
        for chain in earlier:
            if carried := continuation.carried_rows(chain.pieces[-1], page, tables):
                piece, columns = Piece(carried, page, tables), chain.links[-1].columns
                if continuation.ends_page(chain.pieces[-1], page):
                    chain.add(piece, Link(columns, 0), 1)
                    yield chain
                    earlier, tables = [], [carried, *tables]
                    break
        for at, found in enumerate(tables, 1):
            if found is tables[0] and len(tables) > len(self._cut(number)):
                continue
            piece = Piece(found, page, [other for other in tables if other is not found])
            for chain in earlier:
                if link := continuation.link(chain.pieces, chain.links[-1].columns, piece):
                    earlier = []
                    break
            else:
                width = max(cell.column + cell.column_span for cell in found.table.cells)
                chain, link = _Chain(), Link(list(range(width)), 0)
            chain.add(piece, link, at)
            yield chain

    def _whole(self, chain: _Chain) -> WholeTable:
        if chain not in self._wholes:
            number = chain.pieces[-1].page.number + 1
            while number in self._pages and chain in self._chains_on(number):
                number += 1
            self._wholes[chain] = _joined(chain, lambda: self._decimal_mark)
        return self._wholes[chain]

    @cached_property
    def _decimal_mark(self) -> str | None:
        return decimal_mark("".join(page.plain() for page in self._pages.values()))


def _joined(chain: _Chain, document_mark: Callable[[], str | None]) -> WholeTable:
    first, last = chain.pieces[0], chain.pieces[-1]
    width = len(chain.links[0].columns)
    right_to_left = _is_right_to_left(first)
    headings = first.found.table.heading_rows
    if len(chain.links) > 1:  # Rows that are repeated are headings, whatever they look like.
        headings = max(headings, min(chain.links[1].repeated_rows, first.found.table.cells[-1].row))

    # Each piece's cells in the columns of the whole table, and then in its rows too.
    placed = [
        _placed(piece, link.columns, width, right_to_left)
        for piece, link in zip(chain.pieces, chain.links, strict=True)
    ]
    in_whole: dict[Cell, Cell] = {}
    offset = 0
    for own, link in zip(placed, chain.links, strict=True):
        offset -= link.repeated_rows
        in_whole |= {c: replace(c, row=c.row + offset) for c in own if c.row >= link.repeated_rows}
        offset += max(cell.row for cell in own) + 1
    lines = {in_whole[c]: text for own in placed for c, text in own.items() if c in in_whole}

    body = [cell for cell in lines if cell.row >= headings]
    figures = read_figures(body, [lines[cell] for cell in body], document_mark)
    totals = compare_totals(body, figures)
    cut_confidence = min(piece.found.table.cut_confidence for piece in chain.pieces)

    def with_value(cell: Cell, whole: Cell | None) -> Cell:
        return replace(cell, value=figures[whole].value) if whole in figures else cell

    table = Table(
        first.found.table.box,
        tuple(with_value(cell, cell) for cell in lines),
        heading_rows=headings,
        cut_confidence=totals.weighed(cut_confidence),
        pages=tuple(piece.page.number for piece in chain.pieces),
        number=chain.numbers[0],
        caption=first.caption if first.label or not last.label else last.caption,
        unit=first.unit,
    )
    pieces = []
    for piece, link, number, own in zip(
        chain.pieces, chain.links, chain.numbers, placed, strict=True
    ):
        part = replace(
            table,
            box=piece.found.table.box,
            cells=tuple(with_value(cell, in_whole.get(cell)) for cell in own),
            heading_rows=headings if piece is first else link.repeated_rows,
            pages=(piece.page.number,),
            number=number,
            continues=piece is not first,
        )
        found = replace(piece.found, table=part, lines=list(own.values()))
        pieces.append((piece.page.number, found))
    return WholeTable(
        table, list(lines.values()), list(map(figures.get, lines)), pieces, right_to_left, totals
    )


def _placed(
    piece: Piece, columns: Sequence[int], width: int, right_to_left: bool
) -> dict[Cell, list[StyledText]]:
    """A piece's cells, each with its lines, in the whole table's columns and in reading order."""
    cells = {}
    for cell, lines in zip(piece.found.table.cells, piece.found.lines, strict=True):
        start, end = columns[cell.column], columns[cell.column + cell.column_span - 1] + 1
        column = width - end if right_to_left else start
        cells[replace(cell, column=column, column_span=end - start, page=piece.page.number)] = lines
    return dict(sorted(cells.items(), key=lambda item: (item[0].row, item[0].column)))


def _is_right_to_left(piece: Piece) -> bool:
    """Are most of the table's letters those of a right-to-left script?"""
    text = "".join(cell.text for cell in piece.found.table.cells)
    letters = [] if text.isascii() else list(filter(str.isalpha, text))
    return 2 * sum(map(is_right_to_left, letters)) > len(letters)
