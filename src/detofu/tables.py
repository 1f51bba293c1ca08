"""Tables, as `Document.tables` gives them whole and `Page.tables` gives their pieces."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from detofu._io.spreadsheet import csv_bytes

if TYPE_CHECKING:
    import pandas

UNSURE_CUT = 0.8  # a table whose cut is less likely than this gets a warning
_NO_FIGURE = re.compile(r"\(?(?:[-–—―−－‐ー.…*x]*|n[./]?[ad]\.?|nil)\)?", re.IGNORECASE)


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

    def to_pandas(self) -> "pandas.DataFrame":
        """Its body under its headings. This needs pandas.

        A column of figures is numeric, with NaN for a blank or a dash. If it also holds other text,
        that text is kept, so that a sum fails instead of leaving it out.
        """
        import pandas

        rows = self.rows
        body: list[list[object]] = [list(row) for row in rows[self.heading_rows :]]
        figures = [cell for cell in self.cells if cell.value is not None]
        for cell in figures:
            body[cell.row - self.heading_rows][cell.column] = cell.value
        for column, count in Counter(cell.column for cell in figures).items():
            texts = [text for row in body if isinstance(text := row[column], str)]
            is_numeric = count > sum(not _NO_FIGURE.fullmatch(text) for text in texts)
            for row, printed in zip(body, rows[self.heading_rows :], strict=True):
                if not is_numeric:
                    row[column] = printed[column]
                elif row[column] == printed[column] and _NO_FIGURE.fullmatch(printed[column]):
                    row[column] = float("nan")
        return pandas.DataFrame(body, columns=self._column_names(len(rows[0])))

    def _column_names(self, width: int) -> list[str]:
        """The headings over each column, joined. A repeated name is numbered, as pandas does."""
        headings = [cell for cell in self.cells if cell.row < self.heading_rows]
        names, seen = [], Counter[str]()
        for column in range(width):
            own = (c.text for c in headings if c.column <= column < c.column + c.column_span)
            name = " ".join(" ".join(own).split()) or f"Unnamed: {column}"
            names.append(f"{name}.{seen[name]}" if seen[name] else name)
            seen[name] += 1
        return names
