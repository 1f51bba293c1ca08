"""Write blocks as CommonMark, with GitHub's tables and task lists.

Text from the PDF is escaped, so that it never becomes markup.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from detofu._export.inline import EMPHASIS, backticks, inline
from detofu._structure.blocks import StyledBlock
from detofu._structure.cues import BULLET
from detofu._text import checkboxes
from detofu._text.styles import Style, StyledText
from detofu.blocks import BlockKind

_BLOCK_START = re.compile(r"^(?:\d{1,9}(?=[.)](?:\s|$))|(?=[#>=+-]))")
_CLOSING_HASHES = re.compile(r"(?<!\S)(?=#+$)")
_LINE_BREAK, _LETTER = re.compile(r"\s*\n\s*"), re.compile(r"[^\W\d_]")
_NUMBER = re.compile(r"([1-9]\d{0,2})[.)] (?=\S)")

_TICKED_BOXES = frozenset(f"{checkboxes.TICKED}{checkboxes.CROSSED}✅")
_CHECK_BOXES = _TICKED_BOXES | {checkboxes.EMPTY}
_CHOSEN = _TICKED_BOXES | set("✓✔■")  # ✓✔■ are bullets, unless their list has empty squares

_SHORTEST_FENCE = 3


def markdown(blocks: Iterable[StyledBlock]) -> Iterator[str]:
    """The Markdown of each block."""
    for is_list, group in groupby(blocks, lambda each: each.kind is BlockKind.LIST_ITEM):
        alike = list(group)
        yield from _list(alike) if is_list else map(_block, alike)


def _block(styled: StyledBlock) -> str:
    if styled.cells:
        return _table(styled.cells)
    match styled.kind:
        case BlockKind.HEADING:
            text = _CLOSING_HASHES.sub(r"\\", inline(_title(styled.text)))
            return f"{'#' * styled.level} {text}"
        case BlockKind.CODE:
            code = styled.text.plain()
            fence = backticks(code, _SHORTEST_FENCE)
            return f"{fence}\n{code}\n{fence}" if code else ""
        case BlockKind.FORMULA:
            return _paragraph(styled.text.without(EMPHASIS | Style.CODE).sub(_LINE_BREAK, " "))
        case BlockKind.SIDE_NOTE:
            return f"> {_paragraph(styled.text)}"
    return _paragraph(styled.text)


def _table(cells: Sequence[Sequence[StyledText]]) -> str:
    texts = (map(_title, cells[0]), *cells[1:])
    width = max(map(len, cells))  # the last columns may be blank on one of a table's pages
    rows = ([inline(cell, in_table=True) for cell in row] for row in texts)
    head, *body = (row + [""] * (width - len(row)) for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * width, *body))


def _title(text: StyledText) -> StyledText:
    """A heading's text, without the emphasis that only shows it to be a heading."""
    is_italic = all(Style.ITALIC in run.style for run in text.runs() if _LETTER.search(run.text))
    return text.without(EMPHASIS if is_italic else Style.BOLD)


def _list(items: list[StyledBlock]) -> Iterator[str]:
    bullets = {(item.level, item.text.text[:1]) for item in items}
    task_levels = {level for level, bullet in bullets if bullet in checkboxes.SQUARES}
    task_levels &= {level for level, bullet in bullets if bullet in _CHOSEN}
    markers: list[str] = []  # the markers of the last item and of the items around it
    for _, text, level, *_ in items:
        outer, before = markers[: level - 1], markers[level - 1 : level]
        marker, content = _item(text, level in task_levels, *before)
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
            return "- ", f"[{'x' if sign in _CHOSEN else ' '}] {inline(rest)}"
    elif number := _NUMBER.match(item.text):
        counted = marker_before[:-2]
        if not counted or int(counted) + 1 == int(number[1]):
            return number[0], _paragraph(item[number.end() :])
    return "- ", _paragraph(item)


def _paragraph(text: StyledText) -> str:
    return _BLOCK_START.sub(r"\g<0>\\", inline(text))
