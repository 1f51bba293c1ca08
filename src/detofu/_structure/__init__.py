"""Find a document's tables and blocks in the text layers of its pages."""

from functools import cached_property
from typing import TYPE_CHECKING

import pikepdf

from detofu._content.content import ContentContext
from detofu._fonts import FontTable
from detofu._io.limits import PastLimitError
from detofu._pdf.handles import ParsedDocument
from detofu._pdf.objects import page_box
from detofu._pdf.streams import bounded_streams
from detofu._text.page import PageText
from detofu._values import Paths
from detofu.errors import LimitError
from detofu.settings import Limits

if TYPE_CHECKING:
    from detofu._structure.blocks import BlockLayout
    from detofu._structure.blocks.declared import Declarations
    from detofu._structure.blocks.page_lines import PageLines
    from detofu._structure.tables import PageTable
    from detofu._structure.typefaces import FaceTable
    from detofu._structure.upright import UprightPage
    from detofu._structure.whole_tables import DocumentTables, WholeTable


class DocumentStructure:
    """A document's tables and blocks. Each is found when it is first asked for.

    The finders are also imported only then, so that plain text starts sooner.
    """

    def __init__(
        self,
        pdf: pikepdf.Pdf,
        parsed: ParsedDocument,
        pages: list[PageText],
        languages: tuple[str, ...],
        limits: Limits,
        file: str,
    ) -> None:
        """`languages` are the user's hints, and `file` is for errors."""
        self._pdf, self._limits, self._file = pdf, limits, file
        self._pages = {page.marks.number: page for page in pages}
        self._parsed, self._languages = parsed, languages
        self._views: dict[int, UprightPage] = {}

    def tables(self, number: int) -> "list[PageTable]":
        """The tables of one page, or its pieces of them, from the top down."""
        return [piece.as_read() for piece in self._tables.on_page(number)]

    @cached_property
    def whole_tables(self) -> "list[WholeTable]":
        """The tables of all pages, in the order in which they begin."""
        return [table for number in self._pages for table in self._tables.beginning_on(number)]

    @cached_property
    def _tables(self) -> "DocumentTables":
        from detofu._structure.whole_tables import DocumentTables

        return DocumentTables(self._pages, self._upright)

    @cached_property
    def blocks(self) -> "BlockLayout":
        """The blocks of all pages."""
        from detofu._structure.blocks import BlockLayout

        return BlockLayout(self.page_lines(), self._languages, self._declarations())

    def page_lines(self) -> "list[PageLines]":
        """Each page's tables and other lines, of which blocks are made."""
        from detofu._structure.blocks.page_lines import PageLines

        return [PageLines.of(self._upright(n), self._tables.on_page(n)) for n in self._pages]

    def _declarations(self) -> "dict[int, Declarations]":
        from detofu._content.bookmarks import bookmarks
        from detofu._content.tags import page_tags
        from detofu._structure.blocks.declared import Declarations

        outline, pages, tree = bookmarks(self._pdf), self._objects, self._context.structure
        with bounded_streams(self._limits):
            tags = {n: page_tags(pages[n - 1], self._pdf.Root, tree) for n in self._pages}
        return {n: Declarations(outline.get(n, ()), tags.get(n, {})) for n in outline | tags}

    def _upright(self, number: int) -> "UprightPage":
        from detofu._content.rules import ruling
        from detofu._structure.markup import marked_up
        from detofu._structure.upright import UprightPage

        if number not in self._views:
            page = self._objects[number - 1]
            text = marked_up(self._pages[number], page, self._typefaces, self._body_styles)
            rules = ruling(text.marks, lambda: self._paths(page))
            self._views[number] = UprightPage(text, page_box(page), rules, self._typefaces)
        return self._views[number]

    @cached_property
    def _typefaces(self) -> "FaceTable":
        from detofu._structure.typefaces import FaceTable, typefaces

        return FaceTable(typefaces(self._parsed, next(iter(self._pages.values())).spellings.texts))

    @cached_property
    def _body_styles(self) -> int:
        from detofu._structure.markup import body_styles

        return body_styles(self._pages.values(), self._typefaces)

    def _paths(self, page: pikepdf.Object) -> Paths:
        from detofu._content.paths import painted_paths

        try:
            with bounded_streams(self._limits):
                return painted_paths(page, self._context)
        except PastLimitError as error:
            raise LimitError(f"{self._file}: {error}") from None

    @cached_property
    def _objects(self) -> list[pikepdf.Object]:
        return [page.obj for page in self._pdf.pages]

    @cached_property
    def _context(self) -> ContentContext:
        return ContentContext(self._pdf, FontTable(self._pdf, self._limits.glyphs), self._limits)
