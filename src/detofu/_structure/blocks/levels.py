"""Give headings and list items their levels."""

from collections import Counter, defaultdict
from typing import NamedTuple

from detofu._structure import cues
from detofu._structure.blocks.drafts import DraftBlock
from detofu._structure.blocks.features import main_font, text_of
from detofu._structure.text_lines import TextLine, like_sized
from detofu.blocks import BlockKind

_DEEPEST_HEADING = 6
_NESTED = 0.7  # ems


class _Prominence(NamedTuple):
    """A heading's style. Styles sort from the most prominent to the least."""

    smallness: float
    depth: int  # of its number, as 2 for "3.1"
    is_light: bool
    is_italic: bool
    has_small_letters: bool


def rank_headings(drafts: list[DraftBlock]) -> None:
    """Set the levels of a document's headings. All headings in one style get one level."""
    styles = _styles([draft for draft in drafts if draft.kind is BlockKind.HEADING])
    parents: defaultdict[_Prominence, Counter[_Prominence]] = defaultdict(Counter)
    above: list[_Prominence] = []
    for style in styles.values():
        above = [other for other in above if other < style]
        parents[style].update(above[-1:])
        above.append(style)
    # A style lies one level below the style that it most often follows, so that the many styles of
    # a title page use up no levels. One that follows none is at the top, or else just below it.
    levels: dict[_Prominence, int] = {}
    for style in sorted(parents):
        outer = [levels[parent] for parent, _ in parents[style].most_common(1)]
        levels[style] = min(max(outer, default=bool(levels)) + 1, _DEEPEST_HEADING)
    for heading, style in styles.items():
        heading.level = levels[style]


def _styles(headings: list[DraftBlock]) -> dict[DraftBlock, _Prominence]:
    steps: dict[float, float] = {}
    step = 0.0
    for size in sorted({heading.size for heading in headings}, reverse=True):
        steps[size] = step = step if like_sized(size, step) else size
    looks, depths = {}, {}
    for heading in headings:
        (face, _), text = main_font(heading.lines), text_of(heading.lines)
        looks[heading] = _Prominence(-steps[heading.size], 0, not face.bold, face.italic, True)
        depths[heading] = cues.section_depth(text)
    alike = defaultdict(list)
    for heading, look in looks.items():
        alike[look].append(heading)

    styles = {}
    for look, group in alike.items():
        # A heading without a number, such as "References", ranks with the highest like it.
        least = min((depths[heading] for heading in group if depths[heading]), default=1)
        capitals = {heading for heading in group if _is_in_capitals(text_of(heading.lines))}
        for heading in group:
            small = len(capitals) < 2 or heading not in capitals
            styles[heading] = look._replace(depth=depths[heading] or least, has_small_letters=small)
    return {heading: styles[heading] for heading in headings}


def _is_in_capitals(text: str) -> bool:
    """Is the text in capitals, and more than an abbreviation or a name among ideographs?"""
    return text.isupper() and sum(map(str.isupper, text)) > max(len(text) / 2, len("HTTPS"))


def nest_items(drafts: list[DraftBlock]) -> None:
    """Set the levels of list items. An item lies within the last one that is indented less."""
    outer: list[TextLine] = []
    for draft in drafts:
        if draft.kind is not BlockKind.LIST_ITEM:
            outer = []
            continue
        line = draft.lines[0].mirrored() if draft.lines[0].right_to_left else draft.lines[0]
        while outer and not _lies_within(line, outer[-1]):
            outer.pop()
        outer.append(line)
        draft.level = len(outer)


def _lies_within(line: TextLine, outer: TextLine) -> bool:
    return line.middle > outer.middle and outer.left + _NESTED * line.size < line.left < outer.right
