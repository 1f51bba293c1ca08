"""Write blocks as CommonMark, with GitHub's tables and task lists.

Text from the PDF is escaped, so that it never becomes markup.
"""

import re
import string
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from detofu._structure.blocks import StyledBlock
from detofu._structure.cues import BULLET
from detofu._text import checkboxes
from detofu._text.styles import Run, Style, StyledText
from detofu.blocks import BlockKind

_BLOCK_START = re.compile(r"^(?:\d{1,9}(?=[.)](?:\s|$))|(?=[#>=+-]))")
_CLOSING_HASHES = re.compile(r"(?<!\S)(?=#+$)")
_NUMBER = re.compile(r"([1-9]\d{0,2})[.)] (?=\S)")

_TICKED_BOXES = frozenset(f"{checkboxes.TICKED}{checkboxes.CROSSED}✅")
_CHECK_BOXES = _TICKED_BOXES | {checkboxes.EMPTY}
_CHOSEN = _TICKED_BOXES | set("✓✔■")  # ✓✔■ are bullets, unless their list has empty squares

# An underscore within a word, and an ampersand that begins no entity, mean nothing.
_SPECIAL = re.compile(r"[\\`*\[\]<|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")


def markdown(blocks: Iterable[StyledBlock]) -> Iterator[str]:
    """The Markdown of each block."""
    for is_list, group in groupby(blocks, lambda each: each.block.kind is BlockKind.LIST_ITEM):
        alike = list(group)
        yield from _list(alike) if is_list else map(_block, alike)


def _block(styled: StyledBlock) -> str:
    if styled.cells:
        head, *body = (list(map(_inline, row)) for row in styled.cells)
        return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))
    if styled.block.kind is BlockKind.HEADING:
        text = _CLOSING_HASHES.sub(r"\\", _inline(styled.text))
        return f"{'#' * styled.block.level} {text}"
    return _paragraph(styled.text)


def _list(items: list[StyledBlock]) -> Iterator[str]:
    bullets = {(item.block.level, item.text.text[:1]) for item in items}
    task_levels = {level for level, bullet in bullets if bullet in checkboxes.SQUARES}
    task_levels &= {level for level, bullet in bullets if bullet in _CHOSEN}
    markers: list[str] = []  # the markers of the last item and of the items around it
    for block, text, _ in items:
        outer, before = markers[: block.level - 1], markers[block.level - 1 : block.level]
        marker, content = _item(text, block.level in task_levels, *before)
        markers = [*outer, marker]
        yield " " * len("".join(outer)) + marker + content


def _item(item: StyledText, among_tasks: bool, marker_before: str = "") -> tuple[str, str]:
    """An item's marker and its content.

    Renderers count for themselves, so a number out of sequence stays text.
    """
    if bullet := BULLET.match(item.text):
        sign, rest = item.text[0], item[bullet.end() :]
        if sign not in _CHECK_BOXES and not (among_tasks and sign in _CHOSEN | checkboxes.SQUARES):
            return "- ", _paragraph(rest)
        if (_CHECK_BOXES | checkboxes.SQUARES).isdisjoint(rest.text):  # and not "☐ Yes ☑ No"
            return "- ", f"[{'x' if sign in _CHOSEN else ' '}] {_inline(rest)}"
    elif number := _NUMBER.match(item.text):
        counted = marker_before[:-2]
        if not counted or int(counted) + 1 == int(number[1]):
            return number[0], _paragraph(item[number.end() :])
    return "- ", _paragraph(item)


def _paragraph(text: StyledText) -> str:
    return _BLOCK_START.sub(r"\g<0>\\", _inline(text))


class _Markup(NamedTuple):
    style: Style
    tag: str  # the HTML tag, used where there is no delimiter or the delimiter would not parse
    delimiter: str = ""


# These are nested in this order, from the outermost.
_MARKUPS = (
    _Markup(Style.STRUCK, "del", "~~"),
    _Markup(Style.SUPERSCRIPT, "sup"),
    _Markup(Style.SUBSCRIPT, "sub"),
)


def _inline(text: StyledText) -> str:
    return _marked_up(text.runs(), _MARKUPS)


def _marked_up(runs: list[Run], markups: Sequence[_Markup]) -> str:
    if not markups:
        return _SPECIAL.sub(r"\\\g<0>", "".join(run.text for run in runs))
    markup, *inner = markups
    groups = groupby(runs, lambda run: markup.style in run.style)
    parts = [(is_styled, _marked_up(list(group), inner)) for is_styled, group in groups]
    texts = [" ", *(text for _, text in parts), " "]
    return "".join(
        _enclosed(markup, *texts[at : at + 3]) if is_styled else text
        for at, (is_styled, text) in enumerate(parts)
    )


def _enclosed(markup: _Markup, before: str, text: str, after: str) -> str:
    if markup.delimiter and _flanks(text[0], before[-1]) and _flanks(text[-1], after[0]):
        return f"{markup.delimiter}{text}{markup.delimiter}"
    return f"<{markup.tag}>{text}</{markup.tag}>"


def _flanks(inside: str, outside: str) -> bool:
    """Would a delimiter between these characters be parsed as one (GFM, 6.4)?"""
    if unicodedata.category(inside)[0] not in "PS":
        return True
    category = unicodedata.category(outside)
    return category == "Zs" or category[0] == "P" or outside in string.punctuation
