"""Find the paragraphs that run on, into the next column or onto the next page."""

from itertools import pairwise

from detofu._structure.blocks import cues, faces
from detofu._structure.blocks.breaks import ALIGNED, RAGGED
from detofu._structure.blocks.drafts import Draft
from detofu._structure.blocks.lines import PROSE, like_sized
from detofu.blocks import BlockKind

_RUNNING_TEXT = (BlockKind.PARAGRAPH, BlockKind.LIST_ITEM)
_NEXT_LINE = 2  # ems
_LIKE_MEASURE = 0.6


def join_columns(drafts: list[Draft], indents: bool) -> list[Draft]:
    """A page's blocks, each paragraph whole. `indents` says that first lines are indented."""
    joined: list[Draft] = []
    for draft in drafts:
        if start := _unfinished(joined, draft, indents):
            start.paragraphs += draft.paragraphs
        else:
            joined.append(draft)
    return joined


def link_pages(before: list[Draft], after: list[Draft], indents: bool) -> None:
    for at, draft in enumerate(after):
        if start := _unfinished(before + after[:at], draft, indents):
            start.sequel = draft if start in before else None
            return
        if draft.kind is BlockKind.HEADING:
            return


def indents_first_lines(drafts: list[Draft]) -> bool:
    """Do paragraphs that follow each other in a column begin with an indent?"""
    indents = [
        draft.paragraphs[0].indent > ALIGNED
        for before, draft in pairwise(drafts)
        if before.kind is draft.kind is BlockKind.PARAGRAPH
        and len(draft.lines) > 1
        and not draft.paragraphs[0].opens_column
    ]
    return sum(indents) > 3 * (len(indents) - sum(indents))


def _unfinished(earlier: list[Draft], draft: Draft, indents: bool) -> Draft | None:
    """The paragraph that a draft goes on with, past any notes, figures and tables."""
    if draft.kind is not BlockKind.PARAGRAPH or not draft.paragraphs[0].opens_column:
        return None
    size, turn = draft.size, draft.lines[0].turn
    in_sentence = draft.lines[0].text[0].islower() and len(draft.lines) > 1
    for other in reversed(earlier):
        if other.kind is BlockKind.HEADING:
            break
        if in_sentence and _is_narrower(other, draft):  # the labels of a figure, in any size
            continue
        if other.kind in _RUNNING_TEXT and other.lines[0].turn == turn:
            if like_sized(other.size, size):
                return other if _goes_on(other, draft, indents, other is earlier[-1]) else None
            if other.size > size:
                break
    return None


def _is_narrower(draft: Draft, other: Draft) -> bool:
    return all(line.width < _LIKE_MEASURE * other.lines[0].width for line in draft.lines)


def _goes_on(start: Draft, rest: Draft, indents: bool, adjacent: bool) -> bool:
    end, beginning = start.paragraphs[-1], rest.paragraphs[0]
    last, first = end.lines[-1], beginning.lines[0]
    if not end.closes_column or end.room > first.first_word + RAGGED * last.size:
        return False
    if last.width < PROSE * last.size and len(end.lines) == 1:
        return False
    if cues.is_numbered(first.text) or last.is_row or first.is_row:
        return False
    if cues.is_contents_entry(last.text) or faces.weights_differ(last.faces, first.faces):
        return False
    if cues.runs_on(last.text, first.text):
        return True
    if first.level > last.level:  # further down, so a figure or a table must have come between
        only_space_between = adjacent and first.level - last.level > _NEXT_LINE * last.size
        if only_space_between or first.left > last.right or first.right < last.left:
            return False
    is_whole = len(beginning.lines) > 1
    if abs(beginning.indent) > ALIGNED or (is_whole and first.width < _LIKE_MEASURE * last.width):
        return False
    if cues.ends_sentence(last.text):
        return indents and is_whole and start.kind is BlockKind.PARAGRAPH
    return is_whole or cues.ends_sentence(first.text)
