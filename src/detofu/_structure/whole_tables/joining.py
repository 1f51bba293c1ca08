"""Make one table of the pieces that continue each other, and tell each piece what it is part of."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from detofu._scripts.properties import is_right_to_left
from detofu._structure.tables import PageTable
from detofu._structure.whole_tables import captions
from detofu._structure.whole_tables.continuation import Link
from detofu._structure.whole_tables.figures import Figure, read_figures
from detofu._structure.whole_tables.pieces import Piece
from detofu._structure.whole_tables.totals import Totals, compare_totals
from detofu._text.styles import StyledText
from detofu._values import Ints
from detofu.tables import Cell, Table


@dataclass(eq=False)
class Chain:
    """The pieces of one table, on pages that follow each other."""

    pieces: list[Piece] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)  # their places among their pages' tables

    def extended(self, piece: Piece, link: Link, number: int) -> Self:
        self.pieces.append(piece)
        self.links.append(link)
        self.numbers.append(number)
        return self

    @cached_property
    def right_to_left(self) -> bool:
        """Are most of the first piece's letters those of a right-to-left script?"""
        text = "".join(cell.text for cell in self.pieces[0].table.cells)
        if text.isascii() or not is_right_to_left("".join(set(text))):
            return False
        letters = list(filter(str.isalpha, text))
        return 2 * sum(map(is_right_to_left, letters)) > len(letters)

    def columns(self, at: int) -> Iterator[range]:
        """The whole table's columns, in reading order, that each cell of one piece covers."""
        columns, width = self.links[at].columns, self.pieces[0].width
        for cell in self.pieces[at].table.cells:
            start, end = columns[cell.column], columns[cell.column + cell.column_span - 1] + 1
            yield range(width - end, width - start) if self.right_to_left else range(start, end)


@dataclass(frozen=True, eq=False)
class PlacedTable:
    """A page's piece of a table, as blocks need it. Its caption and numbers are not read yet."""

    chain: Chain
    place: int  # among the chain's pieces
    read: Callable[[Chain], "WholeTable"]

    @property
    def box(self) -> tuple[float, float, float, float]:
        return self.chain.pieces[self.place].table.box

    @property
    def clusters(self) -> Ints:
        return self.chain.pieces[self.place].found.clusters

    @property
    def repeated_rows(self) -> int:
        return self.chain.links[self.place].repeated_rows

    def rows(self) -> list[list[list[StyledText]]]:
        """The lines of each slot, row by row. A merged cell's stand in its first slot."""
        found, columns = self.chain.pieces[self.place].found, list(self.chain.columns(self.place))
        width, height = max(own.start for own in columns) + 1, found.table.cells[-1].row + 1
        rows: list[list[list[StyledText]]] = [[[]] * width for _ in range(height)]
        for cell, own, lines in zip(found.table.cells, columns, found.lines, strict=True):
            rows[cell.row][own.start] = lines
        return rows

    def as_read(self) -> PageTable:
        """The piece with its numbers, its caption and all else that its whole table says."""
        return self.read(self.chain).pieces[self.place][1]


@dataclass(frozen=True)
class WholeTable:
    """A table of all its pages, with what the exports need besides its public form."""

    table: Table
    lines: list[list[StyledText]]  # the lines of text in each cell
    figures: list[Figure | None]  # the number in each cell
    pieces: list[tuple[int, PageTable]]  # each with the number of its page
    right_to_left: bool
    totals: Totals


def joined(chain: Chain, document_mark: Callable[[], str | None]) -> WholeTable:
    """`document_mark` gives the decimal mark of the whole document, if the table shows none."""
    first, right_to_left = chain.pieces[0], chain.right_to_left
    placed = [_placed(chain, at) for at in range(len(chain.pieces))]
    # Rows that every page repeats are headings, whatever they look like.
    headings = max([first.table.heading_rows, *(link.repeated_rows for link in chain.links[1:2])])

    lines: dict[Cell, list[StyledText]] = {}
    in_whole: dict[Cell, Cell] = {}  # a repeated heading is not in it
    offset = 0
    for own, link in zip(placed, chain.links, strict=True):
        offset -= link.repeated_rows
        for cell in (cell for cell in own if cell.row >= link.repeated_rows):
            in_whole[cell] = replace(cell, row=cell.row + offset) if offset else cell
            lines[in_whole[cell]] = own[cell]
        offset += max(cell.row for cell in own) + 1

    body = {cell: text for cell, text in lines.items() if cell.row >= headings}
    figures = read_figures(body, document_mark)
    totals = compare_totals(list(body), figures)

    def with_value(cell: Cell, whole: Cell | None) -> Cell:
        return replace(cell, value=figures[whole].value) if whole in figures else cell

    caption = captions.caption(first, chain.pieces[-1])
    table = replace(
        first.table,
        cells=tuple(with_value(cell, cell) for cell in lines),
        heading_rows=headings,
        cut_confidence=totals.weighed(min(piece.table.cut_confidence for piece in chain.pieces)),
        pages=tuple(piece.page.number for piece in chain.pieces),
        number=chain.numbers[0],
        caption=caption,
        unit=captions.unit_note(first, caption),
    )
    pieces = []
    for at, (piece, own) in enumerate(zip(chain.pieces, placed, strict=True)):
        part = table
        if len(placed) > 1:
            part = replace(
                table,
                box=piece.table.box,
                cells=tuple(with_value(cell, in_whole.get(cell)) for cell in own),
                heading_rows=chain.links[at].repeated_rows if at else headings,
                pages=(piece.page.number,),
                number=chain.numbers[at],
                continues=at > 0,
            )
        pieces.append((piece.page.number, replace(piece.found, table=part, lines=[*own.values()])))
    return WholeTable(
        table, list(lines.values()), list(map(figures.get, lines)), pieces, right_to_left, totals
    )


def _placed(chain: Chain, at: int) -> dict[Cell, list[StyledText]]:
    """A piece's cells, each with its lines, in the whole table's columns and in reading order."""
    piece, cells = chain.pieces[at], {}
    for cell, own, lines in zip(
        piece.table.cells, chain.columns(at), piece.found.lines, strict=True
    ):
        cells[replace(cell, column=own.start, column_span=len(own), page=piece.page.number)] = lines
    return dict(sorted(cells.items(), key=lambda item: (item[0].row, item[0].column)))
