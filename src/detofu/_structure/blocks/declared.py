"""Use the structure that a file declares, in its tags and its bookmarks, where that is sound.

Authors leave many headings without a tag or a bookmark, so the lack of one says nothing.
They also misuse heading styles for prose, and tools write bookmarks such as "Page 1". So the tags
of each level, and the bookmarks, count only if most of them fit what the pages show.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from detofu._content.bookmarks import Bookmark
from detofu._content.tags import Tag
from detofu._structure import cues
from detofu._structure.blocks.breaks import Paragraph
from detofu._structure.blocks.drafts import DraftBlock
from detofu._structure.blocks.page_lines import PageLines
from detofu._structure.text_lines import TextLine, like_sized
from detofu._structure.typefaces import Typeface
from detofu.blocks import BlockKind

_SOUND_SHARE = 0.6  # of the declared headings must fit the pages
_MOST_LINES, _LONGEST = 4, 200  # of a heading; its length is in characters
_DEEPEST = 6
_NEARLY_ALL = 0.9
_MARGIN = 0.15  # of the page's height
_LARGEST_HEAD, _LARGEST_ARTIFACT = 1.05, 1.3  # times the body's size; larger type may be a title
_MOST_ARTIFACTS = 0.3  # of a document's text; with more, a tool has given up on tagging it
_NEVER_HEADINGS = (BlockKind.TABLE, BlockKind.CAPTION, BlockKind.FOOTNOTE)
_FULL_STOP = re.compile(r"[.。．,，、;；।]$")
# A number, perhaps after a word such as "Chapter". A page and its bookmark may differ in it.
_LABEL = re.compile(
    r"(?:[^\W\d]+\.? )?(?:[A-Z]?[\d.]*\d|[IVX]+|[A-Z])\b[.:)]?\s|[§\d.]+"
    r"|[第제]\s?\w{1,4}?\s?[章節节部장절]"
)


class Declarations(NamedTuple):
    """What a file says of one page."""

    bookmarks: Sequence[Bookmark] = ()
    tags: Mapping[int, Tag] = {}  # by the number of a string


class _Heading(NamedTuple):
    lines: list[TextLine]
    level: int


class DeclaredStructure:
    def __init__(self, pages: list[PageLines], declared: Mapping[int, Declarations]) -> None:
        self._pages, self._declared = pages, declared
        self._tags = {
            line: tag
            for page in pages
            if page.upright.number in declared
            for line, tag in _line_tags(page, declared[page.upright.number].tags)
        }
        self._levels: dict[TextLine, int] = {}  # by a heading's first line
        self._targets = defaultdict(set)  # the pages of each bookmark's title
        for number, own in declared.items():
            for key in (key for bookmark in own.bookmarks for key in _keys(bookmark.title)):
                self._targets[key].add(number)

    def furniture(self, body_size: float) -> dict[TextLine, BlockKind]:
        """The running heads and page numbers that the tags or the bookmarks point out."""
        lines = [*self._marginal_artifacts(body_size), *self._repeated_titles(body_size)]
        return {
            line: BlockKind.PAGE_NUMBER
            if cues.is_page_number(line.text)
            else BlockKind.RUNNING_HEAD
            for line in lines
        }

    def with_headings(self, bodies: dict[int, list[DraftBlock]]) -> dict[int, list[DraftBlock]]:
        """Each page's blocks, in which each declared heading is one block."""
        for number, drafts in bodies.items():
            for draft in drafts:
                if draft.kind is BlockKind.HEADING and self._is_contents_entry(draft, number):
                    draft.kind = BlockKind.PARAGRAPH
        headings = max(self._tagged(bodies), self._bookmarked(bodies), key=len)
        self._levels = {heading.lines[0]: heading.level for heading in headings}
        owners = {line: at for at, heading in enumerate(headings) for line in heading.lines}
        return {number: list(_regrouped(drafts, owners)) for number, drafts in bodies.items()}

    def relevel(self, drafts: list[DraftBlock]) -> None:
        """Put the declared levels in place of the ranks by style, unless they are all alike."""
        headings = [draft for draft in drafts if draft.kind is BlockKind.HEADING]
        known = {h: self._levels[h.lines[0]] for h in headings if h.lines[0] in self._levels}
        if len(set(known.values())) <= 1:
            return
        by_look: defaultdict[tuple[Typeface, float], Counter[int]] = defaultdict(Counter)
        for heading, level in known.items():
            by_look[_look(heading)][level] += 1
        usual = {look: levels.most_common(1)[0][0] for look, levels in by_look.items()}
        ranks = {h: known[h] if h in known else _rank(_look(h), usual) for h in headings}
        steps = sorted(set(ranks.values()))
        for heading, rank in ranks.items():
            heading.level = min(steps.index(rank) + 1, _DEEPEST)

    def _marginal_artifacts(self, body_size: float) -> Iterator[TextLine]:
        artifacts = {line for line, tag in self._tags.items() if tag.artifact}
        total = sum(len(line.text) for page in self._pages for line in page.lines)
        if 0 < sum(len(line.text) for line in artifacts) < _MOST_ARTIFACTS * total:
            for page in self._pages:
                outer = _outermost(page, artifacts)
                yield from (line for line in outer if line.size < _LARGEST_ARTIFACT * body_size)

    def _repeated_titles(self, body_size: float) -> Iterator[TextLine]:
        """The lines that head a page with the title of a section that begins elsewhere."""
        pages = {page.upright.number: page for page in self._pages}
        for number, page in pages.items() if self._targets else ():
            heads = {line for line in _top_row(page) if line.size < _LARGEST_HEAD * body_size}
            for line in _outermost(page, heads) if heads else ():
                keys = _keys(line.text) | _keys(_without_page_number(line.text))
                targets = self._pages_of(keys)
                # A bookmark may point to the end of the page before its heading.
                near = targets & {number - 1, number}
                others = (other for n in near & pages.keys() for other in pages[n].lines)
                if targets and (
                    not near or any(n.size > line.size and keys & _keys(n.text) for n in others)
                ):
                    yield line

    def _pages_of(self, keys: set[str]) -> set[int]:
        """The pages that bookmarks with one of these titles lead to."""
        return {number for key in keys for number in self._targets.get(key, ())}

    def _is_contents_entry(self, heading: DraftBlock, number: int) -> bool:
        """Is it the title of a section on a later page, with a page number after it?"""
        title, _, last = _text(heading.lines).rpartition(" ")
        return last.isdecimal() and min(self._pages_of(_keys(title)), default=0) > number

    def _tagged(self, bodies: dict[int, list[DraftBlock]]) -> list[_Heading]:
        by_level = defaultdict(list)
        for drafts in bodies.values():
            lines = (line for d in drafts if d.kind not in _NEVER_HEADINGS for line in d.lines)
            for tag, own in groupby(lines, self._tags.get):
                if tag and tag.heading:
                    by_level[tag.level].append(_Heading(list(own), tag.level))
        found = []
        for headings in by_level.values():
            fitting = [heading for heading in headings if _reads_as_heading(heading.lines)]
            found += fitting if len(fitting) >= _SOUND_SHARE * len(headings) else []
        return found

    def _bookmarked(self, bodies: dict[int, list[DraftBlock]]) -> list[_Heading]:
        found, count = list[_Heading](), 0
        for number, drafts in bodies.items():
            if bookmarks := self._declared.get(number, Declarations()).bookmarks:
                count += len(bookmarks)
                found += _matched(bookmarks, drafts)
        if len(found) < _SOUND_SHARE * count:
            return []
        return [heading for heading in found if heading.lines]


def _line_tags(page: PageLines, tags: Mapping[int, Tag]) -> Iterator[tuple[TextLine, Tag]]:
    """The tag of each line that has nearly one throughout. A heading that runs in has none."""
    for line in page.lines if tags else ():
        strings = page.upright.text.marks.strings[page.upright.drawn[line.clusters]]
        [(tag, count)] = Counter(map(tags.get, strings.tolist())).most_common(1)
        if tag and count >= _NEARLY_ALL * len(strings):
            yield line, tag


def _top_row(page: PageLines) -> list[TextLine]:
    level = [line for line in page.lines if line.turn == 1]
    top = min((line.middle for line in level), default=0)
    return [line for line in level if line.middle < top + line.size / 2]


def _without_page_number(text: str) -> str:
    words = text.split() or [""]
    return " ".join(
        words[:-1] if cues.is_page_number(words[-1]) else words[cues.is_page_number(words[0]) :]
    )


def _outermost(page: PageLines, candidates: set[TextLine]) -> Iterator[TextLine]:
    """Those that lie in the page's top or bottom margin, beyond all its other text."""
    boxes = page.upright.text.boxes
    middles = {line: float(boxes[line.clusters, 1::2].mean()) for line in page.lines}
    content = [middle for line, middle in middles.items() if line not in candidates]
    content += [side for table in page.tables for side in table.box[1::2]]
    _, bottom, _, top = page.upright.box
    margin = _MARGIN * (top - bottom)
    low, high = min([bottom + margin, *content]), max([top - margin, *content])
    return (line for line, middle in middles.items() if content and not low <= middle <= high)


def _text(lines: Sequence[TextLine]) -> str:
    return " ".join(line.text for line in lines)


def _reads_as_heading(lines: list[TextLine]) -> bool:
    text = _text(lines)
    is_short = len(lines) <= _MOST_LINES and len(text) <= _LONGEST
    return is_short and any(map(str.isalpha, text)) and not _FULL_STOP.search(text)


def _keys(text: str) -> set[str]:
    """The letters and digits of a heading, with its number and without."""
    text = unicodedata.normalize("NFKC", text).strip()
    label = _LABEL.match(text)
    forms = text, text[label.end() if label else 0 :]
    return {"".join(filter(str.isalnum, form.casefold())) for form in forms} - {""}


def _matched(bookmarks: Sequence[Bookmark], drafts: list[DraftBlock]) -> Iterator[_Heading]:
    """A heading for each bookmark whose title the page shows. One for a caption has no lines."""
    candidates = defaultdict(list)
    for draft, lines in _openings(drafts):
        for key in _keys(_text(lines)):
            candidates[key].append((draft, lines))
    taken: set[TextLine] = set()
    for title, level in bookmarks:
        keys = sorted(_keys(title))
        free = (each for key in keys for each in candidates[key] if taken.isdisjoint(each[1]))
        if match := min(free, key=_prominence, default=None):
            draft, lines = match
            taken.update(lines)
            is_heading = draft.kind is BlockKind.HEADING or (
                draft.kind not in _NEVER_HEADINGS and _reads_as_heading(lines)
            )
            yield _Heading(lines if is_heading else [], level)


def _prominence(opening: tuple[DraftBlock, list[TextLine]]) -> tuple[bool, float, int]:
    """Of two matches, prefer a heading, then the larger, and then the one with its label."""
    draft, lines = opening
    return draft.kind is not BlockKind.HEADING, -lines[-1].size, -len(lines)


def _openings(drafts: list[DraftBlock]) -> Iterator[tuple[DraftBlock, list[TextLine]]]:
    """The first few lines of each block. After "Chapter 1" they go on into the next heading."""
    for draft, following in zip(drafts, [*drafts[1:], None], strict=False):
        lines = draft.lines
        if following and following.kind is BlockKind.HEADING:
            is_label = _LABEL.fullmatch(f"{_text(lines)} ") or _LABEL.fullmatch(_text(lines))
            if draft.kind is BlockKind.HEADING or is_label:
                yield replace(draft, kind=BlockKind.HEADING), lines + following.lines
        for count in range(1, min(len(lines), _MOST_LINES) + 1):
            # The first lines of a longer block must also differ from the rest in type.
            if count == len(lines) or lines[count - 1].last_font != lines[count].first_font:
                yield draft, lines[:count]


def _regrouped(drafts: list[DraftBlock], owners: dict[TextLine, int]) -> Iterator[DraftBlock]:
    """`owners` gives each line of a declared heading that heading's number."""
    headings: dict[int, Paragraph] = {}
    for draft in drafts:
        if not any(line in owners for line in draft.lines):
            yield draft
            continue
        for owner, own in groupby(draft.lines, owners.get):
            if owner is None:
                yield DraftBlock(draft.kind, [replace(draft.paragraphs[-1], lines=list(own))])
            elif owner in headings:
                headings[owner].lines.extend(own)
            else:
                headings[owner] = Paragraph(list(own))
                yield DraftBlock(BlockKind.HEADING, [headings[owner]])


def _look(heading: DraftBlock) -> tuple[Typeface, float]:
    return heading.lines[-1].faces.main, round(heading.size, 1)


def _rank(look: tuple[Typeface, float], usual: dict[tuple[Typeface, float], int]) -> int:
    """The level of an undeclared heading: that of its look, or below all that are as large."""
    if look in usual:
        return usual[look]
    own = look[1]
    outer = (level for (_, size), level in usual.items() if size > own or like_sized(size, own))
    return max(outer, default=-1) + 1
