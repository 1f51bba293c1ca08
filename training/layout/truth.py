"""The truth about a generated PDF, and its JSON file. Every producer gives the same form."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

SPLITS = ("train", "valid", "test-style", "test-producer")


class Kind(StrEnum):
    TITLE = auto()
    BYLINE = auto()  # a subtitle, an author or an address
    HEADING = auto()
    PARAGRAPH = auto()
    LIST_ITEM = auto()
    QUOTE = auto()
    CODE = auto()
    FORMULA = auto()
    CONTENTS = auto()
    REFERENCE = auto()
    FORM = auto()
    CALLOUT = auto()
    FIGURE_LABEL = auto()
    CAPTION = auto()
    CELL = auto()
    UNIT_NOTE = auto()
    TABLE_NOTE = auto()
    FOOTNOTE = auto()
    MARGIN_NOTE = auto()
    LINE_NUMBER = auto()
    HEADER = auto()
    FOOTER = auto()
    PAGE_NUMBER = auto()
    WATERMARK = auto()


class Role(StrEnum):
    """What a word is within its block. BOLD and ITALIC mark inline emphasis only."""

    TEXT = auto()
    BOLD = auto()
    ITALIC = auto()
    CODE = auto()
    LINK = auto()
    MARKER = auto()  # a bullet, or the number of an item, heading, caption or formula
    NOTE_MARK = auto()
    LEADER = auto()
    DROP_CAP = auto()


class Block(NamedTuple):
    """A paragraph, cell or other unit of text. Its id is its place in reading order."""

    id: int
    kind: Kind
    text: str = ""
    level: int = 0  # of a heading, list item or contents entry, from 1
    table: int | None = None  # also set on a table's caption and notes
    row: int = 0
    column: int = 0  # in reading order, so from the right in a right-to-left table
    rowspan: int = 1
    colspan: int = 1
    row_kind: str = ""  # heading, data, section or total
    value: float | None = None  # of a cell in a column of amounts


class Table(NamedTuple):
    id: int
    rows: int
    columns: int
    heading_rows: int
    genre: str
    rules: str


class Word(NamedTuple):
    """Glyphs of one block and role between spaces. The box is their ink, in PDF user space."""

    left: float
    bottom: float
    right: float
    top: float
    text: str
    block: int
    role: Role


@dataclass(frozen=True)
class Page:
    index: int
    width: float
    height: float
    sound: bool  # False if a glyph has no label, leaves the page or collides with another block
    words: list[Word]

    def match(self, boxes: ArrayLike) -> NDArray[np.intp]:
        """For each (left, bottom, right, top), the index of the word it overlaps most, or -1."""
        asked = np.asarray(boxes, dtype=np.float32).reshape(-1, 4)
        if not self.words:
            return np.full(len(asked), -1)
        words = np.array([word[:4] for word in self.words], dtype=np.float32)
        # Intersection over union, since a watermark's box covers other words whole.
        shared = overlaps(asked, words)
        asked_area, word_area = ((b[:, 2:] - b[:, :2]).prod(axis=1) for b in (asked, words))
        shared /= np.maximum(asked_area[:, None] + word_area - shared, 1e-6)
        return np.where(shared.max(axis=1) > 0, shared.argmax(axis=1), -1)


def overlaps(boxes: ArrayLike, others: ArrayLike) -> NDArray[np.float32]:
    """The area that each box shares with each of the others."""
    a, b = np.asarray(boxes, np.float32).T[:, :, None], np.asarray(others, np.float32).T[:, None]
    width = np.minimum(a[2], b[2]) - np.maximum(a[0], b[0])
    height = np.minimum(a[3], b[3]) - np.maximum(a[1], b[1])
    return width.clip(0) * height.clip(0)


@dataclass(frozen=True)
class Truth:
    pdf: Path
    about: dict[str, str | int | bool]  # producer, language, genre, columns and other styles
    blocks: list[Block]  # indexed by id
    tables: list[Table]  # indexed by id
    pages: list[Page]

    def grid(self, table: int) -> list[list[str]]:
        """A whole table's text, with each spanning cell's in its first slot."""
        shape = self.tables[table]
        rows = [[""] * shape.columns for _ in range(shape.rows)]
        for block in self.blocks:
            if block.kind is Kind.CELL and block.table == table:
                rows[block.row][block.column] = block.text
        return rows

    def save(self) -> None:
        fields = {"about": self.about, "blocks": self.blocks, "tables": self.tables}
        fields["pages"] = [vars(page) for page in self.pages]
        partial = self.pdf.with_suffix(".partial")
        partial.write_text(json.dumps(fields, ensure_ascii=False, separators=(",", ":")), "utf-8")
        partial.replace(self.pdf.with_suffix(".json"))

    @classmethod
    def read(cls, pdf: Path) -> Self:
        fields = json.loads(pdf.with_suffix(".json").read_bytes())
        blocks = [Block(number, Kind(kind), *rest) for number, kind, *rest in fields["blocks"]]
        pages = [
            Page(**page | {"words": [Word(*word, Role(role)) for *word, role in page["words"]]})
            for page in fields["pages"]
        ]
        return cls(pdf, fields["about"], blocks, [Table(*t) for t in fields["tables"]], pages)


def load(folder: Path | str, splits: Sequence[str] | str = SPLITS) -> Iterator[Truth]:
    """The finished documents of these splits. It is safe to call while more are generated."""
    for split in [splits] if isinstance(splits, str) else splits:
        for path in sorted(Path(folder, split).glob("*.json")):
            yield Truth.read(path.with_suffix(".pdf"))
