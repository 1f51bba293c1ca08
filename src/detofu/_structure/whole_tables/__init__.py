"""Make whole tables of the pieces that were cut on each page, and read what they say.

1. Follow each table over page breaks (`continuation`), also where only a row or two went over
   (`carried_rows`).
2. Join its pieces, with the columns in reading order (`joining`).
3. Find its caption and the note of its unit (`captions`).
4. Read its numbers (`figures`), and compare its printed totals with their sums (`totals`).

Running text needs only the first two steps, so the others wait until a table itself is asked for.
"""

from collections.abc import Callable, Iterator
from functools import cached_property

from detofu._structure.tables import PageTable, find_tables
from detofu._structure.upright import UprightPage
from detofu._structure.whole_tables.carried_rows import carried_rows
from detofu._structure.whole_tables.continuation import Link, link
from detofu._structure.whole_tables.figures import Figure, decimal_mark
from detofu._structure.whole_tables.joining import Chain, PlacedTable, WholeTable, joined
from detofu._structure.whole_tables.pieces import Piece
from detofu._text.page import PageText

__all__ = ["DocumentTables", "Figure", "PlacedTable", "WholeTable"]


class DocumentTables:
    """A document's tables. Pages are searched when their tables or their neighbours' are wanted."""

    def __init__(self, pages: dict[int, PageText], view: Callable[[int], UprightPage]) -> None:
        self._pages, self._view = pages, view
        self._cuts: dict[int, list[PageTable]] = {}
        self._chains: dict[int, list[Chain]] = {}
        self._wholes: dict[Chain, WholeTable] = {}

    def on_page(self, number: int) -> list[PlacedTable]:
        """The pieces on a page, from the top down."""
        chains = self._chains_on(number)
        return [PlacedTable(c, number - c.pieces[0].page.number, self._whole) for c in chains]

    def beginning_on(self, number: int) -> list[WholeTable]:
        wholes = map(self._whole, self._chains_on(number))
        return [whole for whole in wholes if whole.table.pages[0] == number]

    def _cut(self, number: int) -> list[PageTable]:
        if number not in self._cuts:
            self._cuts[number] = find_tables(self._view(number)) if number in self._pages else []
        return self._cuts[number]

    def _chains_on(self, number: int) -> list[Chain]:
        """The tables that have a piece on a page. Their later pieces may still be unknown."""
        start = number
        while not self._chains.keys() & {start, start - 1} and self._cut(start - 1):
            start -= 1
        for each in range(start, number + 1):
            if each not in self._chains:
                self._chains[each] = list(self._extended_to(each))
        return self._chains[number]

    def _extended_to(self, number: int) -> Iterator[Chain]:
        """Add each piece on a page to a table of the page before, or else to a new one."""
        page, tables = self._view(number), self._cut(number)
        earlier = self._chains[number - 1] if self._cut(number - 1) else []
        carried: list[PageTable] = []
        for chain in earlier:
            if not carried and (rows := carried_rows(chain.pieces[-1], page, tables)):
                carried, earlier = [rows], []
                yield chain.extended(Piece(rows, page, tables), Link(chain.links[-1].columns), 1)
        for place, found in enumerate(tables, len(carried) + 1):
            piece = Piece(found, page, carried + [other for other in tables if other is not found])
            for chain in earlier:
                if how := link(chain.pieces[0], chain.pieces[-1], chain.links[-1].columns, piece):
                    earlier = []
                    yield chain.extended(piece, how, place)
                    break
            else:
                yield Chain().extended(piece, Link(list(range(piece.width))), place)

    def _whole(self, chain: Chain) -> WholeTable:
        if chain not in self._wholes:
            number = chain.pieces[-1].page.number + 1
            while number in self._pages and chain in self._chains_on(number):
                number += 1
            self._wholes[chain] = joined(chain, lambda: self._decimal_mark)
        return self._wholes[chain]

    @cached_property
    def _decimal_mark(self) -> str | None:
        return decimal_mark("".join(page.plain() for page in self._pages.values()))
