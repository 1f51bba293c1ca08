"""Blocks as CommonMark, with GitHub's tables. Text from the PDF never becomes markup."""

import re
from collections.abc import Iterable, Iterator

from detofu._layout.blocks.cues import BULLET
from detofu._layout.blocks.spelling import on_one_line
from detofu.blocks import Block, BlockKind
from detofu.tables import Table

# An underscore within a word, and an ampersand that begins no entity, mean nothing.
_INLINE = re.compile(r"[\\`*\[\]<|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(r"^(?:\d{1,9}(?=[.)](?:\s|$))|(?=[#>=+-]))")
_CLOSING_HASHES = re.compile(r"(?<!\S)(?=#+$)")
_NUMBER = re.compile(r"([1-9]\d{0,2})[.)] (?=\S)")


def markdown(blocks: Iterable[Block]) -> Iterator[str]:
    markers: list[str] = []  # of the last item, and of those that it lies within
    for block in blocks:
        if block.kind is BlockKind.LIST_ITEM:
            outer, before = markers[: block.level - 1], markers[block.level - 1 : block.level]
            marker, text = _item(block.text, *before)
            markers = [*outer, marker]
            yield " " * len("".join(outer)) + marker + _escaped(text)
            continue
        markers = []
        if block.table:
            yield _table(block.table)
        elif block.kind is BlockKind.HEADING:
            text = _CLOSING_HASHES.sub(r"\\", _escaped_inline(block.text))
            yield f"{'#' * block.level} {text}"
        else:
            yield _escaped(block.text)


def _item(text: str, marker_before: str = "") -> tuple[str, str]:
    """Its marker and its text. Renderers count for themselves, so a number out of turn is text."""
    if bullet := BULLET.match(text):
        return "- ", text[bullet.end() :]
    if number := _NUMBER.match(text):
        counted = marker_before[:-2]
        if not counted or int(counted) + 1 == int(number[1]):
            return number[0], text[number.end() :]
    return "- ", text


def _table(table: Table) -> str:
    head, *body = ([_cell(text) for text in row] for row in table.rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))


def _cell(text: str) -> str:
    return _escaped_inline(on_one_line(text))


def _escaped(text: str) -> str:
    return _BLOCK_START.sub(r"\g<0>\\", _escaped_inline(text))


def _escaped_inline(text: str) -> str:
    return _INLINE.sub(r"\\\g<0>", text)
