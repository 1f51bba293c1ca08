"""A document's prose: each page's paragraphs and other blocks, and the sections that they make."""

from dataclasses import dataclass, field
from enum import StrEnum

from detofu.tables import Table


class BlockKind(StrEnum):
    """Later releases may add kinds."""

    PARAGRAPH = "paragraph"
    HEADING = "heading"
    LIST_ITEM = "list item"
    CAPTION = "caption"
    TABLE = "table"
    FOOTNOTE = "footnote"
    NOTE = "note"
    CODE = "code"
    FORMULA = "formula"
    SIDE_NOTE = "side note"
    FIGURE_TEXT = "figure text"
    LINE_NUMBER = "line number"
    RUNNING_HEAD = "running head"
    PAGE_NUMBER = "page number"
    FURIGANA = "furigana"
    WATERMARK = "watermark"


@dataclass(frozen=True, slots=True)
class Block:
    kind: BlockKind
    text: str
    """On one line, except for code and tables. Tabs part the cells of a row."""
    box: tuple[float, float, float, float]
    """Left, bottom, right and top, in the page's default user space."""
    confidence: float
    """The lowest of its characters'."""
    level: int = 0
    """How deep a heading or a list item lies, from 1."""
    continues: bool = False
    """It is the rest of a paragraph from the page before."""
    table: Table | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Section:
    """A heading, and what follows it up to the next heading."""

    headings: tuple[str, ...]
    """Those that it lies under, from the outermost to its own. Empty before the first heading."""
    markdown: str = field(repr=False)
    pages: tuple[int, ...]
    """The numbers of the pages on which its text stands."""
    confidence: float
    """The lowest of its characters'. It is 0 if one of its pages needs OCR."""
