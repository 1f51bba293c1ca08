"""Find the paragraphs that run on, into the next column or onto the next page.

The signs are a full last line and a first line with no indent. Footnotes, figures and tables may
stand between the two parts.
"""

from itertools import pairwise

from detofu._structure import cues
from detofu._structure.blocks.breaks import ALIGNED, RAGGED
from detofu._structure.blocks.drafts import DraftBlock
from detofu._structure.text_lines import SHORTEST_PROSE, like_sized
from detofu.blocks import BlockKind

_RUNNING_TEXT = (BlockKind.PARAGRAPH, BlockKind.LIST_ITEM)
_NEVER_SKIPPED = (BlockKind.HEADING, BlockKind.CODE, BlockKind.FORMULA)
_CALL_OUT_SIZE = 1.3  # times the size of the text
_NEXT_LINE = 2  # ems
_LIKE_MEASURE = 0.6  # a line under this share of another's width is in a narrower column


def join_columns(drafts: list[DraftBlock], indents: bool) -> list[DraftBlock]:
    """Join a page's paragraphs across its columns. `indents` says that first lines are indented."""
    joined: list[DraftBlock] = []
    for draft in drafts:
        if start := _unfinished(joined, draft, indents):
            start.paragraphs += draft.paragraphs
        else:
            joined.append(draft)
    return joined


def link_pages(before: list[DraftBlock], after: list[DraftBlock], indents: bool) -> None:
    """Link the last paragraph of a page to its continuation on the next page, if it has one."""
    for at, draft in enumerate(after):
        if start := _unfinished(before + after[:at], draft, indents):
            start.continuation = draft if start in before else None
            return
        if draft.kind is BlockKind.HEADING:
            return


def indents_first_lines(drafts: list[DraftBlock]) -> bool:
    """Do paragraphs that follow each other in a column begin with an indent?"""
    indents = [
        draft.paragraphs[0].indent > ALIGNED
        for before, draft in pairwise(drafts)
        if before.kind is draft.kind is BlockKind.PARAGRAPH
        and len(draft.lines) > 1
        and not draft.paragraphs[0].opens_column
    ]
    return sum(indents) > 3 * (len(indents) - sum(indents))


def _unfinished(earlier: list[DraftBlock], draft: DraftBlock, indents: bool) -> DraftBlock | None:
    """The earlier paragraph that a block continues, if there is one."""
    if draft.kind is not BlockKind.PARAGRAPH or not draft.paragraphs[0].opens_column:
        return None
    size, turn = draft.size, draft.lines[0].turn
    in_sentence = draft.lines[0].text[0].islower() and len(draft.lines) > 1
    for other in reversed(earlier):
        if other.kind in _NEVER_SKIPPED or other.size > _CALL_OUT_SIZE * size:
            break
        if in_sentence and _is_narrower(other, draft):  # Skip a figure's labels.
            continue
        if other.kind in _RUNNING_TEXT and other.lines[0].turn == turn:
            if like_sized(other.size, size):
                return other if _goes_on(other, draft, indents, other is earlier[-1]) else None
            if other.size > size:
                break
    return None


def _is_narrower(draft: DraftBlock, other: DraftBlock) -> bool:
    return all(line.width < _LIKE_MEASURE * other.lines[0].width for line in draft.lines)


def _goes_on(start: DraftBlock, rest: DraftBlock, indents: bool, adjacent: bool) -> bool:
    """Does `rest` continue `start`? `adjacent` says that no block stands between them."""
    end, beginning = start.paragraphs[-1], rest.paragraphs[0]
    last, first = end.lines[-1], beginning.lines[0]
    if not end.closes_column or end.room > first.first_word + RAGGED * last.size:
        return False
    if last.width < SHORTEST_PROSE * last.size and len(end.lines) == 1:
        return False
    if cues.is_numbered(first.text) or last.has_cells or first.has_cells:
        return False
    if cues.is_contents_entry(last.text) or cues.weights_differ(last.faces, first.faces):
        return False
    if cues.runs_on(last.text, first.text):
        return True
    if first.middle > last.middle:  # further down, so a figure or a table must have come between
        only_space_between = adjacent and first.middle - last.middle > _NEXT_LINE * last.size
        if only_space_between or first.left > last.right or first.right < last.left:
            return False
    is_whole = len(beginning.lines) > 1
    if abs(beginning.indent) > ALIGNED or (is_whole and first.width < _LIKE_MEASURE * last.width):
        return False
    if cues.ends_sentence(last.text):
        return indents and is_whole and start.kind is BlockKind.PARAGRAPH
    return is_whole or cues.ends_sentence(first.text)
