"""Tell headings, list items, captions and footnotes from paragraphs, and give them their levels.

The evidence is size, weight, numbering and the neighbouring blocks.
"""

import re
from collections import Counter
from dataclasses import dataclass

from detofu._scripts.properties import width
from detofu._structure import cues
from detofu._structure.blocks.breaks import Paragraph
from detofu._structure.tables import PageTable
from detofu._structure.upright import TextLine, like_sized, usual_size
from detofu.blocks import BlockKind

_HEADING_SIZE, _TITLE_SIZE, _FOOTNOTE_SIZE = 1.12, 1.5, 0.93  # times the body's size
_LONGEST_HEADING, _LONGEST_PLAIN_HEADING = 160, 70  # characters; a wide one counts as two
_LONGEST_BARE_HEADING = 50
_MOST_HEADING_LINES = 3
_DEEPEST_HEADING = 6
_RARE_FACE = 0.02  # a typeface that sets less than this share of the prose is rare
_NESTED = 0.7  # ems
_FULL_STOP = re.compile(r"[.。．,，、;；।]$")
_NOT_BARE = re.compile(r"[\d:：=(（[「“\"/]|以\s*上")
_BRACKETED = re.compile("（[^（）]+）|【[^【】]+】")
_DIVISION = re.compile(
    r"(?i)(?:chapter|chapitre|kapitel|capítulo|part|section|article|artikel|artículo|appendix"
    r"|глава|раздел|статья|κεφάλαιο|άρθρο) \d"
    r"|\d{1,2} (?-i:[A-ZА-Я])\D+$"
)
_SECTION = re.compile(
    r"\d{1,2}(?:[.．]\d{1,2})+|[第제]\s?\w{1,4}\s?(?:[編编部章節节편장절](?:\s|$)|[条條]\s?（.+）$)"
)


@dataclass(eq=False)
class DraftBlock:
    """A block whose kind, level and continuation are still being worked out."""

    kind: BlockKind
    paragraphs: list[Paragraph]  # one for each column that the block runs through
    table: PageTable | None = None
    level: int = 0
    continuation: "DraftBlock | None" = None  # the rest of the block, on the next page

    @classmethod
    def of(cls, part: Paragraph | PageTable) -> "DraftBlock":
        if isinstance(part, Paragraph):
            return cls(BlockKind.PARAGRAPH, [part])
        return cls(BlockKind.TABLE, [], part)

    @property
    def lines(self) -> list[TextLine]:
        return [line for paragraph in self.paragraphs for line in paragraph.lines]

    @property
    def size(self) -> float:
        return usual_size(self.lines)


def name_kinds(drafts: list[DraftBlock], body_size: float) -> None:
    """Set the kind of each block in one page's body. The blocks are in reading order."""
    texts = [draft for draft in drafts if draft.kind is BlockKind.PARAGRAPH]
    prose = [line for draft in texts if len(draft.lines) > 1 for line in draft.lines]
    used = sum((line.faces for line in prose), Counter[str]())
    # A slide or a cover has a body size of its own.
    own_size = usual_size([line for draft in texts for line in draft.lines])
    size = max(body_size, own_size) if len(texts) > _MOST_HEADING_LINES else body_size
    for at, draft in enumerate(texts):
        first = draft.lines[0].text
        if cues.is_caption(first):
            draft.kind = BlockKind.CAPTION
        elif _is_heading(draft, size, used) or _heads_a_section(texts, at, body_size, used):
            draft.kind = BlockKind.HEADING
        elif _is_footnote(draft, texts, body_size):
            draft.kind = BlockKind.FOOTNOTE
        elif cues.is_item(first):
            draft.kind = BlockKind.LIST_ITEM


def _is_heading(draft: DraftBlock, body_size: float, prose_faces: Counter[str]) -> bool:
    """Is the block a heading by its own size, weight or section number?"""
    lines = draft.lines
    text = " ".join(line.text for line in lines)
    if len(lines) > _MOST_HEADING_LINES or width(text) > _LONGEST_HEADING:
        return False
    if not _is_wordy(text) or cues.is_contents_entry(text):
        return False
    if draft.size > _TITLE_SIZE * body_size:
        return True
    if _FULL_STOP.search(text) or text[0].islower() or draft.size < _FOOTNOTE_SIZE * body_size:
        return False
    if draft.size > _HEADING_SIZE * body_size:
        return not cues.BULLET.match(text) or len(lines) == 1
    if cues.BULLET.match(text) or any(line.has_cells for line in lines):
        return False
    own = sum((line.faces for line in lines), Counter[str]())
    if cues.is_bold(own) and not (prose_faces and cues.is_bold(prose_faces)):
        return True
    if len(lines) > 1 or width(text) > _LONGEST_PLAIN_HEADING:
        return False
    is_rare = _is_rare(own.most_common(1)[0][0], prose_faces)
    return bool(_SECTION.match(text)) or (is_rare and cues.is_numbered(text))


def _heads_a_section(
    drafts: list[DraftBlock], at: int, body_size: float, prose_faces: Counter[str]
) -> bool:
    """Is the block a heading in the body's size: one short, distinct line over a paragraph?"""
    line, *more = drafts[at].lines
    text, following = line.text, drafts[at + 1 : at + 3]
    if more or width(text) > _LONGEST_BARE_HEADING or line.size < _FOOTNOTE_SIZE * body_size:
        return False
    if line.has_cells or cues.is_contents_entry(text) or cues.BULLET.match(text):
        return False
    if cues.ends_sentence(text) or _FULL_STOP.search(text) or not _is_wordy(text) or not following:
        return False
    over_prose = any(len(draft.lines) > 1 for draft in following)
    if _DIVISION.match(text):
        return over_prose
    if cues.is_numbered(text):  # unless a list goes on around it
        around = [draft.lines[0].text for draft in drafts[max(at - 1, 0) : at] + following[:1]]
        return over_prose and _numbering(text) not in map(_numbering, around)
    below = following[0].lines[0]
    if (
        following[0].paragraphs[0].opens_column
        and not 0 < below.middle - line.middle < 3 * line.size
    ):
        return False
    if _BRACKETED.fullmatch(text):  # as Japanese laws title their articles
        opens_text = len(following[0].lines) > 1 or cues.is_numbered(below.text)
        is_flush = abs(below.left - line.left) < 2 * line.size
        return is_flush and opens_text and not cues.is_item(below.text)
    is_unused = all(_is_rare(face, prose_faces) for face in line.faces)
    is_apart = is_unused or (at > 0 and _stands_between(drafts[at - 1], line, below))
    return is_apart and len(following[0].lines) > 1 and not text[0].islower()


def _stands_between(before: DraftBlock, line: TextLine, below: TextLine) -> bool:
    """Is the line a few plain words after a finished paragraph, and at least as near the next?"""
    above = before.lines[-1]
    is_bare = not _NOT_BARE.search(line.text) and line.width < below.width / 2
    is_nearer = below.middle - line.middle < line.middle - above.middle + line.size / 4
    return is_bare and is_nearer and len(before.lines) > 1 and bool(_FULL_STOP.search(above.text))


def _is_wordy(text: str) -> bool:
    return sum(map(str.isalpha, text)) >= max(2, len(text.replace(" ", "")) / 3)


def _is_rare(face: str, prose_faces: Counter[str]) -> bool:
    return prose_faces[face] < _RARE_FACE * prose_faces.total()


def _numbering(text: str) -> str:
    """The pattern of a text's first two characters, which the items of one list share."""
    start = re.sub(r"\d+", "0", text[:6])
    return "".join(
        "0" if char.isnumeric() else "a" if char.isalpha() else char for char in start[:2]
    )


def _is_footnote(draft: DraftBlock, others: list[DraftBlock], body_size: float) -> bool:
    """Is the block small print with a mark, and below all the body text of its column?"""
    first = draft.lines[0]
    if draft.size > _FOOTNOTE_SIZE * body_size or not cues.has_footnote_mark(first.text):
        return False
    column = [
        line.middle
        for other in others
        for line in other.lines
        if line.size > _FOOTNOTE_SIZE * body_size and _share_a_column(line, first)
    ]
    return bool(column) and max(column) < first.middle and any(map(str.isalpha, first.text))


def _share_a_column(line: TextLine, other: TextLine) -> bool:
    return line.turn == other.turn and line.left < other.right and other.left < line.right


def rank_headings(drafts: list[DraftBlock]) -> None:
    """Set the levels of a document's headings: by size, and then by the depth of their numbers."""
    headings = [draft for draft in drafts if draft.kind is BlockKind.HEADING]
    steps: dict[float, float] = {}
    step = 0.0
    for size in sorted({draft.size for draft in headings}, reverse=True):
        steps[size] = step = step if like_sized(size, step) else size
    styles = {draft: (-steps[draft.size], _depth(draft.lines[0].text)) for draft in headings}
    ranks = {style: rank for rank, style in enumerate(sorted(set(styles.values())), 1)}
    above: list[DraftBlock] = []
    for draft, style in styles.items():
        above = [heading for heading in above if styles[heading] < style]
        next_level = above[-1].level + 1 if above else 2  # no level is skipped
        draft.level = min(ranks[style], next_level, _DEEPEST_HEADING)
        above.append(draft)


def _depth(heading: str) -> int:
    number = _SECTION.match(heading)
    return len(re.findall("[.．節节절条條（]", number[0])) if number else 0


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
