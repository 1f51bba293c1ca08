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
from detofu._structure.text_lines import TextLine, normalised
from detofu._structure.whole_tables import PlacedTable
from detofu._text.replacements import CONTROLS
from detofu._text.styles import StyledText
from detofu.blocks import Block, BlockKind
from detofu.values import UNREAD

__all__ = ["BlockLayout", "StyledBlock", "tab_separated"]

_WHITE_SPACE = re.compile(r"\s{2,}|[^\S ]")  # a lone space stays
_BLANK = StyledText.of("")


class StyledBlock(NamedTuple):
    """A block as running text needs it, with the styles of its text."""

    kind: BlockKind
    text: StyledText
    level: int = 0
    confidence: float = 1.0
    pages: Sequence[int] = ()
    cells: Sequence[Sequence[StyledText]] = ()  # a table's cells, row by row
    table: PlacedTable | None = None


class BlockLayout:
    """The blocks of all pages, found together since pages share a body size, heads and words."""

    def __init__(
        self,
        pages: list[PageLines],
        languages: tuple[str, ...],
        declared: Mapping[int, Declarations],
    ) -> None:
        self._pages = {page.upright.number: page for page in pages}
        self.page_numbers = list(self._pages)
        lines = [line for page in pages for line in page.lines]
        self._joiner = LineJoiner([page.upright.text for page in pages], lines, languages)
        self._drafts = _drafts(pages, BodyType.of(lines), DeclaredStructure(pages, declared))
        self._continuations = {
            draft.continuation for drafts in self._drafts.values() for draft in drafts
        }

    def blocks(self, number: int) -> list[Block]:
        """A page's public blocks. A block whose text is all struck out is left out."""
        page = self._pages[number]
        found = [self._public(page, draft) for draft in self._drafts[number]]
        left, bottom, right, top = page.upright.box
        found += (Block(n.kind, n.text.text, (left, bottom, right, top), 1.0) for n in _notes(page))
        return [block for block in found if block.text]

    def on_page(self, number: int) -> list[StyledBlock]:
        """A page's blocks, each with only the text that stands on this page."""
        page = self._pages[number]
        return [*(self._styled(page, draft) for draft in self._drafts[number]), *_notes(page)]

    def beginning_on(self, number: int) -> list[StyledBlock]:
        """The blocks that begin on a page, each with its whole text, pages and confidence."""
        drafts = (draft for draft in self._drafts[number] if draft not in self._continuations)
        return [*(self._whole(number, draft) for draft in drafts), *_notes(self._pages[number])]

    def _whole(self, number: int, draft: DraftBlock) -> StyledBlock:
        if not draft.continuation:
            return self._styled(self._pages[number], draft)
        parts = [draft]
        while rest := parts[-1].continuation:
            parts.append(rest)
        numbers = range(number, number + len(parts))
        confidence = min(map(_confidence, (self._pages[n] for n in numbers), parts))
        text = self._joiner.join([line for part in parts for line in part.lines])
        return StyledBlock(draft.kind, text, draft.level, confidence, numbers)

    def _styled(self, page: PageLines, draft: DraftBlock) -> StyledBlock:
        cells = [list(map(_on_one_line, row)) for row in draft.table.rows()] if draft.table else []
        if draft.table:
            text = StyledText.of(tab_separated(cells))
        elif draft.kind is BlockKind.CODE:
            text = displays.listing(page.upright.text, draft.lines)
        elif draft.kind is BlockKind.FORMULA:
            text = StyledText.join((line.styled for line in draft.lines), " ")
        else:
            text = self._joiner.join(draft.lines)
        confidence, pages = _confidence(page, draft), [page.upright.number]
        return StyledBlock(draft.kind, text, draft.level, confidence, pages, cells, draft.table)

    def _public(self, page: PageLines, draft: DraftBlock) -> Block:
        kind, text, level, confidence, *_ = self._styled(page, draft)
        if draft.table:
            table = draft.table.as_read().table
            return Block(kind, text.text, table.box, confidence, table=table)
        boxes = page.upright.text.boxes[np.concatenate([line.clusters for line in draft.lines])]
        box = (*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist())
        return Block(kind, text.plain(), box, confidence, level, draft in self._continuations)


def _confidence(page: PageLines, draft: DraftBlock) -> float:
    if draft.table:
        return round(float(page.upright.text.clusters.confidences[draft.table.clusters].min()), 4)
    return round(min(line.confidence for line in draft.lines), 4)


def tab_separated(cells: Sequence[Sequence[StyledText]]) -> str:
    """A table as plain text: a line for each row that has any text, and tabs between the cells."""
    rows = ("\t".join(map(StyledText.plain, row)) for row in cells)
    return "\n".join(row for row in rows if row.strip())


def _on_one_line(cell: list[StyledText]) -> StyledText:
    lines = [normalised(line).sub(_WHITE_SPACE, " ").strip() for line in cell]
    return reduce(_continued, filter(None, lines), _BLANK)


def _continued(cell: StyledText, line: StyledText) -> StyledText:
    if not cell:
        return line
    is_unspaced = is_ideographic(cell.text[-1]) and is_ideographic(line.text[0])
    return StyledText.join([cell, line], "" if is_unspaced else " ")


def _drafts(
    pages: list[PageLines], body: BodyType, declared: DeclaredStructure
) -> dict[int, list[DraftBlock]]:
    """The blocks of each page, by page number: its body in reading order, and then its asides."""
    marginal = margins.running_heads(pages, body) | declared.furniture(body.size)
    parts = order.ordered_parts(pages, marginal, body)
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
    pages = [page.upright.number]
    return [StyledBlock(BlockKind.NOTE, StyledText.of(text), pages=pages) for text in texts if text]
