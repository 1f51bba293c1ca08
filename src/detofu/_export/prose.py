"""Write blocks as running text: plain paragraphs, Markdown, or sections of Markdown."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from detofu._export.markdown import markdown
from detofu._structure import DocumentStructure
from detofu._structure.blocks import BlockLayout, StyledBlock, tab_separated
from detofu._structure.whole_tables.joining import Chain
from detofu._text.styles import StyledText
from detofu.blocks import BlockKind, Section

_LEFT_OUT = (
    BlockKind.RUNNING_HEAD,
    BlockKind.PAGE_NUMBER,
    BlockKind.LINE_NUMBER,
    BlockKind.FURIGANA,
    BlockKind.WATERMARK,
)


def page_prose(layout: BlockLayout, number: int, as_markdown: bool) -> str:
    """The text that stands on one page, even where a paragraph begins or ends on another."""
    blocks = _body(layout.on_page(number))
    return _joined(markdown(blocks) if as_markdown else _plain(blocks))


def document_paragraphs(structure: DocumentStructure) -> str:
    """The text of all pages. A paragraph or a table stands, whole, on the page where it begins."""
    pages: dict[int, list[StyledBlock]] = {number: [] for number in structure.blocks.page_numbers}
    for styled in _whole_blocks(structure):
        pages[styled.pages[0]].append(styled)
    *others, last = [_joined(_plain(blocks)) for blocks in pages.values()] or [""]
    return "".join(f"{text}\n\f" if text else "\f" for text in others) + f"{last}\f"


def document_markdown(structure: DocumentStructure, page_marks: bool) -> str:
    """It has no form feeds, since one before a heading would make the heading plain text."""
    blocks = _whole_blocks(structure)
    if page_marks:
        return _joined(_with_page_marks(blocks, structure.blocks.page_numbers))
    return _joined(markdown(blocks))


def sections(structure: DocumentStructure, unread_pages: Collection[int]) -> list[Section]:
    """A heading that has no text before its first subheading is in that subheading's section."""
    groups: list[tuple[list[StyledBlock], list[StyledBlock]]] = []  # headings above, and content
    path: list[StyledBlock] = []
    for styled in _whole_blocks(structure):
        is_new = not groups
        if styled.kind is BlockKind.HEADING:
            outer = [heading for heading in path if heading.level < styled.level]
            is_new = is_new or not outer or groups[-1][1][-1] is not outer[-1]
            path = [*outer, styled]
        blocks = [] if is_new else groups.pop()[1]
        blocks.append(styled)
        groups.append((path, blocks))
    return [_section(headings, blocks, unread_pages) for headings, blocks in groups]


def _section(
    headings: list[StyledBlock], blocks: list[StyledBlock], unread_pages: Collection[int]
) -> Section:
    pages = sorted({number for styled in blocks for number in styled.pages})
    is_unread = any(number in unread_pages for number in pages)
    confidence = 0.0 if is_unread else min(styled.confidence for styled in blocks)
    path = tuple(heading.text.plain() for heading in headings)
    return Section(path, _joined(markdown(blocks)), tuple(pages), confidence)


def _with_page_marks(blocks: list[StyledBlock], numbers: Sequence[int]) -> Iterator[str]:
    """Put a comment before the first block that begins on each page."""
    waiting = list(reversed(numbers))
    for styled, text in zip(blocks, markdown(blocks), strict=True):
        indent = text[: len(text) - len(text.lstrip(" "))]  # so that a nested list goes on
        while waiting and waiting[-1] <= styled.pages[0]:
            yield f"{indent}<!-- page {waiting.pop()} -->"
        yield text
    yield from (f"<!-- page {number} -->" for number in reversed(waiting))


def _whole_blocks(structure: DocumentStructure) -> list[StyledBlock]:
    """The body of all pages, in which the pieces of a table make one block."""
    layout, blocks = structure.blocks, list[StyledBlock]()
    places: dict[Chain, int] = {}  # of each whole table, among the blocks
    for styled in _body(each for n in layout.page_numbers for each in layout.beginning_on(n)):
        if (piece := styled.table) and piece.chain in places:
            at = places[piece.chain]
            blocks[at] = _extended(blocks[at], styled, piece.repeated_rows)
            continue
        if piece:
            places[piece.chain] = len(blocks)
        blocks.append(styled)
    return blocks


def _extended(table: StyledBlock, piece: StyledBlock, repeated_rows: int) -> StyledBlock:
    rows = piece.cells[repeated_rows:]
    lines = tab_separated(rows)
    return table._replace(
        text=table.text + StyledText.of(f"\n{lines}" if lines else ""),
        confidence=min(table.confidence, piece.confidence),
        pages=[*table.pages, *piece.pages],
        cells=[*table.cells, *rows],
    )


def _body(blocks: Iterable[StyledBlock]) -> list[StyledBlock]:
    return [styled for styled in blocks if styled.kind not in _LEFT_OUT]


def _plain(blocks: list[StyledBlock]) -> Iterator[str]:
    return (styled.text.plain() for styled in blocks)


def _joined(texts: Iterable[str]) -> str:
    return "\n".join(f"{text}\n" for text in texts if text)
