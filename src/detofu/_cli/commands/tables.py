import codecs
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from detofu._cli import flags
from detofu._cli.batch.tasks import Outcome
from detofu._cli.launch import launch, several
from detofu._export.json_lines import finding_fields, json_result, table_fields
from detofu._io.messages import counted, printable
from detofu.values import DOUBTFUL, UNREAD, FindingKind

if TYPE_CHECKING:
    from detofu.api import Document

_MOST_LISTED = 6  # doubtful cells that are listed without --verbose
_OF_SINGLE_GLYPHS = {
    FindingKind.UNREAD,
    FindingKind.DOUBTFUL,
    FindingKind.DOUBTFUL_WORD,
    FindingKind.ICON,
}
_LONGEST_QUOTE = 40


@click.command()
@flags.files
@flags.pages
@click.option("--json", "as_json", is_flag=True, help="Give spans, boxes and confidences instead.")
@click.option(
    "--strict", is_flag=True, help="Exit with 6 if a cell is doubtful, or a page cannot be read."
)
@flags.verbose
@flags.batch
@flags.reading
def tables(files: list[str], **given: Any) -> None:
    """Give the tables of files and folders as CSV.

    With --output-dir, each is a file such as report.page-3-table-1.csv. Otherwise they are printed,
    with a blank line between them.
    """
    as_json, to_folder = given["as_json"], given["output_dir"] is not None
    if several(files) and not (as_json or to_folder):
        raise click.UsageError("the tables of several files need --output-dir or --json")
    given |= {"to_folder": to_folder, "naming_all": given["verbose"]}
    where: dict[str, Any] = (
        {"suffix": ".json"} if as_json else {"suffix": ".csv", "parts": "page-*-table-*"}
    )
    launch(_work, files, given, **where)


def _work(
    name: str, document: "Document", as_json: bool, to_folder: bool, naming_all: bool
) -> Outcome:
    doubts = list(_doubtful_cells(document))
    # A glyph that is in doubt outside the tables does them no harm.
    findings = [each for each in document.findings if doubts or each.kind not in _OF_SINGLE_GLYPHS]
    outcome = Outcome(warnings=doubts if naming_all else _shortened(doubts), findings=findings)
    if as_json:
        pages = [
            {"number": page.number, "tables": list(map(table_fields, page.tables))}
            for page in document.pages
        ]
        outcome.output = json_result(name, pages=pages, **finding_fields(findings, doubts))
        return outcome

    files = {
        f"page-{page.number}-table-{number}": table.to_csv()
        for page in document.pages
        for number, table in enumerate(page.tables, 1)
    }
    if not files:
        outcome.warnings.append("no table was found")
    elif to_folder:
        outcome.parts = files
    else:
        bodies = (data.removeprefix(codecs.BOM_UTF8) for data in files.values())
        outcome.output = codecs.BOM_UTF8 + b"\r\n".join(bodies)
    return outcome


def _doubtful_cells(document: "Document") -> Iterator[str]:
    """A warning for each doubtful cell. Rows and columns count from 1, as in a spreadsheet."""
    for page in document.pages:
        for number, table in enumerate(page.tables, 1):
            for cell in (cell for cell in table.cells if cell.confidence < DOUBTFUL):
                text = " ".join(cell.text.split())
                quote = f"{text[:_LONGEST_QUOTE]}…" if len(text) > _LONGEST_QUOTE else text
                yield printable(
                    f"page {page.number}, table {number}, row {cell.row + 1}, "
                    f"column {cell.column + 1} is {'unread' if UNREAD in text else 'doubtful'}: "
                    f"“{quote}”"
                )


def _shortened(doubts: list[str]) -> list[str]:
    if len(doubts) <= _MOST_LISTED + 1:
        return list(doubts)
    rest = counted(len(doubts) - _MOST_LISTED, "more cell")
    return [*doubts[:_MOST_LISTED], f"{rest} are doubtful or unread; --verbose lists them"]
