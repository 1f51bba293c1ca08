"""Blocks: a document's paragraphs, headings, list items and tables, in reading order."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from detofu._structure.blocks import continuations, kinds, margins, parts
from detofu._structure.blocks.breaks import Paragraph
from detofu._structure.blocks.dehyphenation import Joiner
from detofu._structure.blocks.drafts import Draft
from detofu._structure.blocks.lines import Line, usual_size
from detofu._structure.blocks.sheets import Sheet
from detofu._structure.blocks.spelling import on_one_line
from detofu._structure.tables import PageTable
from detofu._text.replacements import CONTROLS
from detofu._text.styles import StyledText
from detofu.blocks import Block, BlockKind
from detofu.values import UNREAD

__all__ = ["BlockLayout", "Sheet"]


class StyledBlock(NamedTuple):
    """A block with the styles of its text, which Markdown needs."""

    block: Block
    text: StyledText
    cells: Sequence[Sequence[StyledText]] = ()  # of a table, row by row


class BlockLayout:
    """All the pages are taken together: they share a body size, running heads and words."""

    def __init__(self, sheets: list[Sheet], languages: tuple[str, ...]) -> None:
        self._sheets = {sheet.page.marks.number: sheet for sheet in sheets}
        self.page_numbers = list(self._sheets)
        lines = [line for sheet in sheets for line in sheet.lines]
        spelt = (line for s in sheets for line in s.page.spell(np.arange(len(s.page.clusters))))
        self._joiner = Joiner("\n".join(spelt), lines, languages)
        self._drafts = _drafts(sheets, usual_size(lines))
        self._sequels = {draft.sequel for drafts in self._drafts.values() for draft in drafts}

    def blocks(self, number: int) -> list[Block]:
        """Each holds only what stands on this page. One that is all struck out is left out."""
        return [styled.block for styled in self.on_page(number) if styled.block.text]

    def on_page(self, number: int) -> list[StyledBlock]:
        sheet = self._sheets[number]
        return [*(self._block(sheet, draft) for draft in self._drafts[number]), *_notes(sheet)]

    def beginning_on(self, number: int) -> list[StyledBlock]:
        """The blocks that begin on a page, each with its text to its end."""
        blocks = self.on_page(number)
        for at, draft in enumerate(self._drafts[number]):
            if draft.sequel and not blocks[at].block.continues:
                lines, rest = draft.lines, draft
                while rest.sequel:
                    rest = rest.sequel
                    lines += rest.lines
                blocks[at] = blocks[at]._replace(text=self._joiner.join(lines))
        return [styled for styled in blocks if not styled.block.continues]

    def _block(self, sheet: Sheet, draft: Draft) -> StyledBlock:
        page = sheet.page
        if found := draft.table:
            cells = _cells(found)
            rows = ("\t".join(cell.plain() for cell in row) for row in cells)
            sureness = round(float(page.clusters.confidences[found.clusters].min()), 4)
            text = "\n".join(row for row in rows if row.strip())
            block = Block(draft.kind, text, found.table.box, sureness, table=found.table)
            return StyledBlock(block, StyledText.of(text), cells)
        clusters = np.concatenate([line.rows for line in draft.lines])
        boxes = page.boxes[clusters]
        left, bottom = boxes[:, :2].min(axis=0).tolist()
        right, top = boxes[:, 2:].max(axis=0).tolist()
        styled = self._joiner.join(draft.lines)
        block = Block(
            draft.kind,
            styled.plain(),
            (left, bottom, right, top),
            round(float(page.clusters.confidences[clusters].min()), 4),
            draft.level,
            continues=draft in self._sequels,
        )
        return StyledBlock(block, styled)


def _cells(found: PageTable) -> list[list[StyledText]]:
    """Row by row, each on one line."""
    rows = [[StyledText.of("")] * len(row) for row in found.table.rows]
    for cell, lines in zip(found.table.cells, found.lines, strict=True):
        rows[cell.row][cell.column] = on_one_line(lines)
    return rows


def _drafts(sheets: list[Sheet], body_size: float) -> dict[int, list[Draft]]:
    marginal = margins.furniture(sheets, body_size)
    bodies: dict[int, list[Draft]] = {}
    for sheet in sheets:
        body = [line for line in sheet.lines if line not in marginal]
        drafts = list(map(Draft.of, parts.in_order(sheet, body, body_size)))
        kinds.name_kinds(drafts, body_size)
        bodies[sheet.page.marks.number] = drafts

    everything = [draft for drafts in bodies.values() for draft in drafts]
    kinds.rank_headings(everything)
    indents = continuations.indents_first_lines(everything)
    bodies = {
        number: continuations.join_columns(drafts, indents) for number, drafts in bodies.items()
    }
    for drafts in bodies.values():
        kinds.nest_items(drafts)
    for number, following in pairwise(bodies):
        if following == number + 1:
            continuations.link_pages(bodies[number], bodies[following], indents)
    return {
        number: body + _asides(sheet, marginal)
        for sheet, (number, body) in zip(sheets, bodies.items(), strict=True)
    }


def _asides(sheet: Sheet, marginal: dict[Line, BlockKind]) -> list[Draft]:
    """What stands between the lines or around them follows the body."""
    found = [(BlockKind.PARAGRAPH, line) for line in sheet.scraps]
    found += [(BlockKind.FURIGANA, line) for line in sheet.furigana]
    found += [(marginal[line], line) for line in sheet.lines if line in marginal]
    found += [(BlockKind.WATERMARK, line) for line in sheet.watermarks]
    return [Draft(kind, [Paragraph([line])]) for kind, line in found]


def _notes(sheet: Sheet) -> list[StyledBlock]:
    """Field values and comments that the page does not draw."""
    texts = (CONTROLS.sub(UNREAD, " ".join(note.split())) for note in sheet.page.marks.notes)
    left, bottom, right, top = sheet.box
    blocks = (Block(BlockKind.NOTE, text, (left, bottom, right, top), 1.0) for text in texts)
    return [StyledBlock(block, StyledText.of(block.text)) for block in blocks if block.text]
