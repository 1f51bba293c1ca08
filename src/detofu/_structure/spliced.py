"""Find the structure of scanned pages apart from that of the others.

Pages share a body size, running heads and heading levels. If scans had a say in those, OCR would
change the paragraphs, headings and tables of the pages with live text.
"""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property

import numpy as np

from detofu._lines import arrange
from detofu._structure import DocumentStructure
from detofu._structure.blocks import BlockLayout, StyledBlock
from detofu._structure.tables import PageTable
from detofu._structure.whole_tables import WholeTable
from detofu._text import PageText
from detofu.blocks import Block


class SplicedStructure(DocumentStructure):
    """Answers for each page from the structure of its own kind of pages."""

    def __init__(
        self,
        structure_of: Callable[[list[PageText]], DocumentStructure],
        pages: list[PageText],
        scans: Collection[int],
    ) -> None:
        live = structure_of([_blank(p) if p.marks.number in scans else p for p in pages])
        scanned = structure_of([p if p.marks.number in scans else _blank(p) for p in pages])
        numbers = (page.marks.number for page in pages)
        self._owners = {number: scanned if number in scans else live for number in numbers}
        self._parts = live, scanned

    def tables(self, number: int) -> list[PageTable]:
        return self._owners[number].tables(number)

    @cached_property
    def whole_tables(self) -> list[WholeTable]:
        tables = (table for part in self._parts for table in part.whole_tables)
        return sorted(tables, key=lambda table: table.pieces[0][0])

    @cached_property
    def blocks(self) -> BlockLayout:
        return _SplicedLayout({number: owner.blocks for number, owner in self._owners.items()})


class _SplicedLayout(BlockLayout):
    def __init__(self, owners: Mapping[int, BlockLayout]) -> None:
        self._owners, self.page_numbers = owners, list(owners)

    def blocks(self, number: int) -> list[Block]:
        return self._owners[number].blocks(number)

    def on_page(self, number: int) -> list[StyledBlock]:
        return self._owners[number].on_page(number)

    def beginning_on(self, number: int) -> list[StyledBlock]:
        return self._owners[number].beginning_on(number)


def _blank(page: PageText) -> PageText:
    marks = page.marks.only(np.zeros(len(page.marks.glyphs), bool))
    return PageText(marks, arrange([marks])[0], page.spellings)
