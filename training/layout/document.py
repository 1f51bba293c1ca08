"""A styled document, in terms that every producer can print. Lengths are in points."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from training.layout.styles import Style
from training.layout.truth import Block, Kind, Role, Table

# Text is printed in the colour (FIRST_RED + role, id // 256, id % 256). No palette has such a red.
FIRST_RED = 200
ROLES = list(Role)
PAGE = "\N{OBJECT REPLACEMENT CHARACTER}"  # stands for the page number in a running head or foot


def label_colour(block: int, role: Role = Role.TEXT) -> str:
    return f"{FIRST_RED + ROLES.index(role):02x}{block:04x}"


def colour_label(red: int, green: int, blue: int) -> tuple[int, Role] | None:
    is_label = FIRST_RED <= red < FIRST_RED + len(ROLES)
    return (green * 256 + blue, ROLES[red - FIRST_RED]) if is_label else None


class Run(NamedTuple):
    text: str  # a newline is a forced line break
    role: Role = Role.TEXT


class Term(NamedTuple):
    """A piece of a formula. A large operator has its limits as `below` and `above`."""

    base: str
    below: str = ""
    above: str = ""
    denominator: str = ""


@dataclass
class Paragraph:
    block: int
    runs: list[Run]
    font: str
    size: float
    leading: float = 1.2  # times the size
    bold: bool = False
    italic: bool = False
    turned: bool = False
    align: str = "left"  # left and right swap in a right-to-left document
    before: float = 0
    after: float = 0
    inset: float = 0
    indent: float = 0  # of the first line; negative hangs
    marker: str = ""  # fills the hanging indent
    tail: str = ""  # set flush right on the last line
    leader: bool = False  # dots lead to the tail
    fill: str = ""
    underlined: bool = False
    keep_with_next: bool = False
    level: int = 0  # of a heading, for producers with heading styles of their own
    footnote: Paragraph | None = None
    margin_note: Paragraph | None = None


@dataclass
class Formula:
    block: int
    terms: list[Term]
    number: str


@dataclass
class Cell:
    row: int
    column: int
    content: list[Node]
    rowspan: int = 1
    colspan: int = 1
    valign: str = "top"
    fill: str = ""
    borders: str = ""  # some of "tblr"


@dataclass
class Grid:
    """A table, or other blocks set side by side."""

    widths: list[float]
    cells: list[Cell]
    padding: tuple[float, float] = (4, 2)  # across, down
    rule: float = 0.5
    rule_colour: str = "000000"
    repeated_rows: int = 0
    centred: bool = False
    booktabs: bool = False
    before: float = 6
    after: float = 6

    def rows(self) -> list[list[Cell]]:
        rows: list[list[Cell]] = [[] for _ in range(max(c.row + c.rowspan for c in self.cells))]
        for cell in self.cells:
            rows[cell.row].append(cell)
        return rows

    def slots(self) -> Iterator[list[Cell]]:
        """For each row, the cell that covers each column."""
        covering = {
            (cell.row + down, cell.column + across): cell
            for cell in self.cells
            for down in range(cell.rowspan)
            for across in range(cell.colspan)
        }
        for row in range(len(self.rows())):
            yield [covering[row, column] for column in range(len(self.widths))]

    def inner_width(self, cell: Cell) -> float:
        return sum(self.widths[cell.column : cell.column + cell.colspan]) - 2 * self.padding[0]


class Rectangle(NamedTuple):
    x: float
    y: float  # down from the top of the figure
    width: float
    height: float
    fill: str


class Label(NamedTuple):
    x: float
    y: float
    width: float
    text: Paragraph


@dataclass
class Figure:
    width: float
    height: float
    rectangles: list[Rectangle]
    labels: list[Label]


Node = Paragraph | Formula | Grid | Figure
Slots = list[Paragraph | None]  # left, centre and right


@dataclass
class Document:
    style: Style
    front: list[Node] = field(default_factory=list)  # spans the columns
    body: list[Node] = field(default_factory=list)
    headers: list[Slots] = field(default_factory=list)  # none, or of odd and of even pages
    footers: list[Slots] = field(default_factory=list)
    line_numbers: int | None = None  # their block
    watermark: Paragraph | None = None
    blocks: list[Block] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    colours: list[str] = field(default_factory=list)  # that each block finally has

    def add_block(self, kind: Kind, text: str, colour: str = "", **truth: Any) -> int:
        self.blocks.append(Block(len(self.blocks), kind, text, **truth))
        self.colours.append(colour or self.style.ink)
        return len(self.blocks) - 1

    def paragraph(
        self,
        kind: Kind,
        text: str | list[Run],
        colour: str = "",
        truth: dict[str, Any] | None = None,
        **looks: Any,
    ) -> Paragraph:
        """Register the next block in reading order. It looks like body text unless told not to."""
        runs = [Run(text)] if isinstance(text, str) else text
        parts = looks.get("marker"), "".join(run.text for run in runs), looks.get("tail")
        source = " ".join(filter(None, parts))
        source = source if kind is Kind.CODE else " ".join(source.split())
        block = self.add_block(kind, source, colour, **truth or {})
        body = {"font": self.style.font, "size": self.style.size, "leading": self.style.leading}
        return Paragraph(block, [run for run in runs if run.text], **body | looks)
