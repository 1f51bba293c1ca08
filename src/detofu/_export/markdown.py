"""Blocks as CommonMark, with GitHub's tables and task lists."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from detofu._export.inline_markdown import inline
from detofu._structure.blocks import StyledBlock
from detofu._structure.blocks.cues import BULLET
from detofu._text import checkboxes
from detofu._text.styles import StyledText
from detofu.blocks import BlockKind

_BLOCK_START = re.compile(r"^(?:\d{1,9}(?=[.)](?:\s|$))|(?=[#>=+-]))")
_CLOSING_HASHES = re.compile(r"(?<!\S)(?=#+$)")
_NUMBER = re.compile(r"([1-9]\d{0,2})[.)] (?=\S)")

_TICKED_BOXES = frozenset(f"{checkboxes.TICKED}{checkboxes.CROSSED}✅")
_CHECK_BOXES = _TICKED_BOXES | {checkboxes.EMPTY}
_CHOSEN = _TICKED_BOXES | set("✓✔■")  # beside empty squares; elsewhere the last three are bullets


def markdown(blocks: Iterable[StyledBlock]) -> Iterator[str]:
    for is_list, group in groupby(blocks, lambda each: each.block.kind is BlockKind.LIST_ITEM):
        alike = list(group)
        yield from _list(alike) if is_list else map(_block, alike)


def _block(styled: StyledBlock) -> str:
    if styled.cells:
        head, *body = (list(map(inline, row)) for row in styled.cells)
        return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))
    if styled.block.kind is BlockKind.HEADING:
        text = _CLOSING_HASHES.sub(r"\\", inline(styled.text))
        return f"{'#' * styled.block.level} {text}"
    return _paragraph(styled.text)


def _list(items: list[StyledBlock]) -> Iterator[str]:
    bullets = {(item.block.level, item.text.text[:1]) for item in items}
    task_levels = {level for level, bullet in bullets if bullet in checkboxes.SQUARES}
    task_levels &= {level for level, bullet in bullets if bullet in _CHOSEN}
    markers: list[str] = []  # of the last item, and of those that it lies within
    for block, text, _ in items:
        outer, before = markers[: block.level - 1], markers[block.level - 1 : block.level]
        marker, content = _item(text, block.level in task_levels, *before)
        markers = [*outer, marker]
        yield " " * len("".join(outer)) + marker + content


def _item(item: StyledText, among_tasks: bool, marker_before: str = "") -> tuple[str, str]:
    """Its marker and the rest. Renderers count for themselves, so a number out of turn is text."""
    if bullet := BULLET.match(item.text):
        sign, rest = item.text[0], item[bullet.end() :]
        if sign not in _CHECK_BOXES and not (among_tasks and sign in _CHOSEN | checkboxes.SQUARES):
            return "- ", _paragraph(rest)
        if (_CHECK_BOXES | checkboxes.SQUARES).isdisjoint(rest.text):  # and not "☐ Yes ☑ No"
            return "- ", f"[{'x' if sign in _CHOSEN else ' '}] {inline(rest)}"
    elif number := _NUMBER.match(item.text):
        counted = marker_before[:-2]
        if not counted or int(counted) + 1 == int(number[1]):
            return number[0], _paragraph(item[number.end() :])
    return "- ", _paragraph(item)


def _paragraph(text: StyledText) -> str:
    return _BLOCK_START.sub(r"\g<0>\\", inline(text))
