"""Find a document's blocks: its paragraphs, headings, list items and tables, in reading order.

Each line is turned to run to the right, so the same steps serve vertical and right-to-left text:

1. Cut lines at the gutters between columns (`page_lines`, `columns`).
2. Set running heads and page numbers aside (`margins`).
3. Stack lines into columns (`columns`), and cut each stack into paragraphs (`breaks`).
4. Put paragraphs and tables in reading order (`order`).
5. Name each block's kind (`kinds`), and gather listings and formulas (`displays`).
6. Rank headings and items (`levels`).
7. Follow paragraphs into the next column or page (`continuations`).
8. Join each paragraph's lines, and mend its split words (`dehyphenation`).

Steps 2, 3 and 5 each ask a small model (`features`). Sound tags and bookmarks add to steps 2, 5
and 6 (`declared`).
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from detofu._scripts.properties import is_ideographic
from detofu._structure.blocks import continuations, displays, kinds, levels, margins, order
from detofu._structure.blocks.breaks import Paragraph
from detofu._structure.blocks.declared import Declarations, DeclaredStructure
from detofu._structure.blocks.dehyphenation import LineJoiner
from detofu._structure.blocks.drafts import DraftBlock
from detofu._structure.blocks.features import BodyType
from detofu._structure.blocks.page_lines import PageLines
from detofu._structure.tables import PageTable
from detofu._structure.upright import TextLine, UprightPage, normalised
from detofu._text.page import PageText
from detofu._text.replacements import CONTROLS
from detofu._text.styles import StyledText
from detofu._values import Ints
from detofu.blocks import Block, BlockKind
from detofu.values import UNREAD

__all__ = ["BlockLayout", "StyledBlock"]

_WHITE_SPACE = re.compile(r"\s+")


class StyledBlock(NamedTuple):
    """A block with the styles of its text, which Markdown needs."""

    block: Block
    text: StyledText
    cells: Sequence[Sequence[StyledText]] = ()  # a table's cells, row by row
    pages: Sequence[int] = ()  # of a block that is given whole


class BlockLayout:
    """The blocks of all pages, found together since pages share a body size, heads and words."""

    def __init__(
        self,
        upright: list[UprightPage],
        tables: list[list[PageTable]],
        languages: tuple[str, ...],
        declared: Mapping[int, Declarations],
    ) -> None:
        pages = [PageLines.of(page, own) for page, own in zip(upright, tables, strict=True)]
        self._pages = {page.upright.number: page for page in pages}
        self.page_numbers = list(self._pages)
        lines = [line for page in pages for line in page.lines]
        spelt = (line for p in upright for line in p.text.spell(np.arange(len(p.text.clusters))))
        self._joiner = LineJoiner("\n".join(spelt), lines, languages)
        self._drafts = _drafts(pages, BodyType.of(lines), DeclaredStructure(pages, declared))
        self._continuations = {
            draft.continuation for drafts in self._drafts.values() for draft in drafts
        }

    def blocks(self, number: int) -> list[Block]:
        """A page's public blocks. A block whose text is all struck out is left out."""
        return [styled.block for styled in self.on_page(number) if styled.block.text]

    def on_page(self, number: int) -> list[StyledBlock]:
        """A page's blocks, each with only the text that stands on this page."""
        page = self._pages[number]
        return [*(self._block(page, draft) for draft in self._drafts[number]), *_notes(page)]

    def beginning_on(self, number: int) -> list[StyledBlock]:
        """The blocks that begin on a page, each with its whole text, pages and confidence."""
        blocks = [styled._replace(pages=[number]) for styled in self.on_page(number)]
        for at, draft in enumerate(self._drafts[number]):
            if draft.continuation and not blocks[at].block.continues:
                lines, rest, block, pages = draft.lines, draft, blocks[at].block, [number]
                while rest.continuation:
                    rest = rest.continuation
                    lines += rest.lines
                    pages.append(pages[-1] + 1)
                    own = self._block(self._pages[pages[-1]], rest).block.confidence
                    block = replace(block, confidence=min(block.confidence, own))
                blocks[at] = StyledBlock(block, self._joiner.join(lines), pages=pages)
        return [styled for styled in blocks if not styled.block.continues]

    def _block(self, page: PageLines, draft: DraftBlock) -> StyledBlock:
        layer = page.upright.text
        if draft.table:
            return _table_block(draft.table, layer)
        clusters = np.concatenate([line.clusters for line in draft.lines])
        boxes = layer.boxes[clusters]
        box = (*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist())
        text, confidence = self._text(draft, layer), _confidence(layer, clusters)
        continues = draft in self._continuations
        block = Block(draft.kind, text.plain(), box, confidence, draft.level, continues)
        return StyledBlock(block, text)

    def _text(self, draft: DraftBlock, layer: PageText) -> StyledText:
        if draft.kind is BlockKind.CODE:
            return displays.listing(layer, draft.lines)
        if draft.kind is BlockKind.FORMULA:
            return StyledText.join((line.styled for line in draft.lines), " ")
        return self._joiner.join(draft.lines)


def _confidence(layer: PageText, clusters: Ints) -> float:
    return round(float(layer.clusters.confidences[clusters].min()), 4)


def _table_block(found: PageTable, layer: PageText) -> StyledBlock:
    """A table's block, whose text has a line for each row and tabs between the cells."""
    table = found.table
    cells = [[StyledText.of("")] * len(row) for row in table.rows]
    for cell, lines in zip(table.cells, found.lines, strict=True):
        cells[cell.row][cell.column] = _on_one_line(lines)
    rows = ("\t".join(cell.plain() for cell in row) for row in cells)
    text = "\n".join(row for row in rows if row.strip())
    block = Block(BlockKind.TABLE, text, table.box, _confidence(layer, found.clusters), table=table)
    return StyledBlock(block, StyledText.of(text), cells)


def _on_one_line(cell: list[StyledText]) -> StyledText:
    lines = [normalised(line).sub(_WHITE_SPACE, " ").strip() for line in cell]
    return reduce(_continued, filter(None, lines), StyledText.of("")).strip()


def _continued(cell: StyledText, line: StyledText) -> StyledText:
    is_unspaced = is_ideographic(cell.text[-1:]) and is_ideographic(line.text[0])
    return StyledText.join([cell, line], "" if is_unspaced else " ")


def _drafts(
    pages: list[PageLines], body: BodyType, declared: DeclaredStructure
) -> dict[int, list[DraftBlock]]:
    """The blocks of each page, by page number: its body in reading order, and then its asides."""
    marginal = margins.running_heads(pages, body) | declared.furniture(body.size)
    parts = (order.ordered_parts(page, page.stacks(marginal), body) for page in pages)
    drafted = [
        (page, list(map(DraftBlock.of, own))) for page, own in zip(pages, parts, strict=True)
    ]
    kinds.name_kinds(drafted, body)
    bodies = {
        page.upright.number: displays.joined(drafts + _small_print(page), page.turn, body)
        for page, drafts in drafted
    }

    bodies = declared.with_headings(bodies)
    everything = [draft for drafts in bodies.values() for draft in drafts]
    levels.rank_headings(everything)
    declared.relevel(everything)
    indents = continuations.indents_first_lines(everything)
    bodies = {
        number: continuations.join_columns(drafts, indents) for number, drafts in bodies.items()
    }
    for drafts in bodies.values():
        levels.nest_items(drafts)
    for number, following in pairwise(bodies):
        if following == number + 1:
            continuations.link_pages(bodies[number], bodies[following], indents)
    return {
        number: drafts + _asides(page, marginal)
        for page, (number, drafts) in zip(pages, bodies.items(), strict=True)
    }


def _small_print(page: PageLines) -> list[DraftBlock]:
    """A block for each piece of print between the lines. A formula may take some for its own."""
    return [DraftBlock(BlockKind.PARAGRAPH, [Paragraph([line])]) for line in page.interlinear]


def _asides(page: PageLines, marginal: dict[TextLine, BlockKind]) -> list[DraftBlock]:
    """A block for each line that is not in the body, such as a running head or a watermark."""
    found = [(BlockKind.FURIGANA, line) for line in page.furigana]
    found += [(marginal[line], line) for line in page.lines if line in marginal]
    found += [(BlockKind.LINE_NUMBER, line) for line in page.line_numbers]
    found += [(BlockKind.WATERMARK, line) for line in page.watermarks]
    return [DraftBlock(kind, [Paragraph([line])]) for kind, line in found]


def _notes(page: PageLines) -> list[StyledBlock]:
    """A block for each field value and comment that the page does not draw."""
    texts = (CONTROLS.sub(UNREAD, " ".join(note.split())) for note in page.upright.text.marks.notes)
    left, bottom, right, top = page.upright.box
    blocks = (Block(BlockKind.NOTE, text, (left, bottom, right, top), 1.0) for text in texts)
    return [StyledBlock(block, StyledText.of(block.text)) for block in blocks if block.text]
