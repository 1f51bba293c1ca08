"""Tables, as `Document.tables` gives them whole and `Page.tables` gives their pieces."""

from dataclasses import dataclass, field

from detofu._io.spreadsheet import csv_bytes


@dataclass(frozen=True, slots=True)
class Cell:
    """Rows and columns are numbered from 0, as in `Table.rows`."""

    text: str
    """With a newline between its lines. It is empty if all of it is struck out."""
    row: int
    column: int
    row_span: int
    column_span: int
    box: tuple[float, float, float, float]
    """Left, bottom, right and top, in the page's default user space."""
    confidence: float
    """That of its least sure character."""
    page: int = 1
    """The number of the page that its box is on."""
    value: float | None = None
    """The number that it shows: -120 for (120), and 12.5 for 12.5%. A heading has none."""


@dataclass(frozen=True, slots=True)
class Table:
    box: tuple[float, float, float, float]
    """On its first page."""
    cells: tuple[Cell, ...] = field(repr=False)
    """Those that hold text, row by row."""
    heading_rows: int = 1
    """How many of its first rows are headings."""
    cut_confidence: float = 1.0
    """How likely it is that every figure is in its right row and column."""
    pages: tuple[int, ...] = (1,)
    number: int = 1
    """Its place among the tables of its first page, from 1."""
    continues: bool = False
    """It is a page's piece of a table that began on an earlier page."""
    caption: str | None = None
    unit: str | None = None
    """The note that gives its unit, such as "(in thousands)". No value is multiplied by it."""

    @property
    def rows(self) -> list[list[str]]:
        """All of one length. A merged cell's text stands in its first place."""
        width = max(cell.column for cell in self.cells) + 1
        rows = [[""] * width for _ in range(self.cells[-1].row + 1)]
        for cell in self.cells:
            rows[cell.row][cell.column] = cell.text
        return rows

    @property
    def confidence(self) -> float:
        """That of its least sure cell. It speaks of the text, and not of how the table was cut."""
        return min(cell.confidence for cell in self.cells)

    def to_csv(self) -> bytes:
        """A file for a spreadsheet, in which no cell can run as a formula."""
        return csv_bytes(self.rows)
