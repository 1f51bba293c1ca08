import codecs
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from detofu._cli import flags
from detofu._cli.batch.plan import STANDARD_STREAM
from detofu._cli.batch.tasks import Outcome
from detofu._cli.launch import launch, several
from detofu._export.json_lines import finding_fields, json_result, table_fields
from detofu._io.messages import counted, printable
from detofu.errors import ExitCode
from detofu.tables import UNSURE_CUT, Cell, Table
from detofu.values import DOUBTFUL, UNREAD, FindingKind

if TYPE_CHECKING:
    from detofu._structure.whole_tables import WholeTable
    from detofu.api import Document

_MOST_LISTED = 6  # doubtful cells, and unsure tables, that are listed without --verbose
_OF_SINGLE_GLYPHS = {
    FindingKind.UNREAD,
    FindingKind.DOUBTFUL,
    FindingKind.DOUBTFUL_WORD,
    FindingKind.ICON,
}
_LONGEST_QUOTE = 40


@click.command()
@flags.files
@click.option("-o", "--output", type=flags.PATH, metavar="OUT", help="Write to one file.")
@flags.pages
@click.option("--xlsx", is_flag=True, help="Write a workbook, with a sheet for each table.")
@click.option("--json", "as_json", is_flag=True, help="Give spans, boxes and confidences instead.")
@click.option(
    "--strict",
    is_flag=True,
    help="Exit with 6 if a table is unsure, a cell is doubtful, or a page cannot be read.",
)
@flags.ocr
@flags.verbose
@flags.batch
@flags.reading
def tables(files: list[str], output: Path | None, xlsx: bool, as_json: bool, **given: Any) -> None:
    """Give the tables of files and folders as CSV, or as workbooks.

    With --output-dir, each is a file such as report.page-3-table-1.csv, named for the page where it
    begins. Otherwise they are printed, with a blank line between them.
    """
    folder, output = given["output_dir"], None if output == Path(STANDARD_STREAM) else output
    xlsx = xlsx or (output is not None and output.suffix.lower() == ".xlsx")
    if output and (folder or several(files)):
        raise click.UsageError("-o takes the tables of one file; for several, use --output-dir")
    if xlsx and as_json:
        raise click.UsageError("a workbook is not JSON; ask for one of them")
    if xlsx and not (output or folder):
        raise click.UsageError("a workbook is not printed; add -o book.xlsx, or --output-dir")
    if several(files) and not (as_json or folder):
        raise click.UsageError("the tables of several files need --output-dir or --json")
    suffix = ".xlsx" if xlsx else ".json" if as_json else ".csv"
    parts = "page-*-table-*" if folder and suffix == ".csv" else None
    given |= {
        "suffix": suffix,
        "in_parts": parts is not None,
        "is_printed": not (output or folder),
        "naming_all": given["verbose"],
        "unsure_fails": given["strict"],
    }
    launch(_work, files, given, file=output, suffix=suffix, parts=parts)


def _work(
    name: str,
    document: "Document",
    suffix: str,
    in_parts: bool,
    is_printed: bool,
    naming_all: bool,
    unsure_fails: bool,
) -> Outcome:
    # These load the heavy libraries, which the supervising process must not.
    from detofu._export.workbook import workbook
    from detofu.api import structure_of

    wholes = structure_of(document).whole_tables
    unsure, doubts = list(_unsure_tables(wholes)), list(_doubtful_cells(document.tables))
    # A glyph that is in doubt outside the tables does them no harm.
    findings = [each for each in document.findings if doubts or each.kind not in _OF_SINGLE_GLYPHS]
    outcome = Outcome(warnings=unsure + doubts, findings=findings)
    if not naming_all:
        outcome.warnings = _shortened(unsure, "table", "unsure")
        outcome.warnings += _shortened(doubts, "cell", "doubtful or unread")
    if unsure and unsure_fails:
        outcome.code = ExitCode.BROKEN_TEXT
    if not wholes and suffix != ".json":
        outcome.warnings.append("no table was found")

    if suffix == ".json":
        pages = [
            {"number": page.number, "tables": list(map(table_fields, page.tables))}
            for page in document.pages
        ]
        outcome.output = json_result(name, pages=pages, **finding_fields(findings, unsure + doubts))
    elif suffix == ".xlsx":
        outcome.output = workbook(wholes)
    elif in_parts:
        outcome.parts = {f"page-{t.pages[0]}-table-{t.number}": t.to_csv() for t in document.tables}
    else:
        bodies = (table.to_csv().removeprefix(codecs.BOM_UTF8) for table in document.tables)
        # In a pipe, a byte order mark would become part of the first heading.
        outcome.output = (b"" if is_printed else codecs.BOM_UTF8) + b"\r\n".join(bodies)
    return outcome


def _unsure_tables(wholes: Sequence["WholeTable"]) -> Iterator[str]:
    for whole in wholes:
        if whole.table.cut_confidence < UNSURE_CUT:
            wrong = whole.totals.disagreeing
            cause = "its rows and columns may be cut wrongly"
            if wrong:
                cause = f"the total in {_place(wrong[0], whole.table)} does not add up"
            yield f"{_title(whole.table)} is unsure: {cause}"


def _doubtful_cells(tables: Sequence[Table]) -> Iterator[str]:
    for table in tables:
        for cell in (cell for cell in table.cells if cell.confidence < DOUBTFUL):
            text = " ".join(cell.text.split())
            quote = f"{text[:_LONGEST_QUOTE]}…" if len(text) > _LONGEST_QUOTE else text
            fault = "unread" if UNREAD in text else "doubtful"
            yield printable(f"{_title(table)}, {_place(cell, table)} is {fault}: “{quote}”")


def _title(table: Table) -> str:
    return f"page {table.pages[0]}, table {table.number}"


def _place(cell: Cell, table: Table) -> str:
    """Rows and columns count from 1, as in a spreadsheet."""
    later = f" (on page {cell.page})" if cell.page != table.pages[0] else ""
    return f"row {cell.row + 1}, column {cell.column + 1}{later}"


def _shortened(warnings: list[str], noun: str, fault: str) -> list[str]:
    if len(warnings) <= _MOST_LISTED + 1:
        return list(warnings)
    rest = counted(len(warnings) - _MOST_LISTED, f"more {noun}")
    return [*warnings[:_MOST_LISTED], f"{rest} are {fault}; --verbose lists them"]
