from typing import TYPE_CHECKING, Any

import click

from detofu._cli import flags
from detofu._cli.batch.tasks import Outcome
from detofu._cli.launch import launch, single_file
from detofu._export.json_lines import printable_lines
from detofu.errors import UsageError

if TYPE_CHECKING:
    from detofu.api import Document


@click.command()
@flags.one_file
@click.option("--page", type=int, metavar="N", help="A page's content, with its true text.")
@flags.font
@click.option("--objects", "every_object", is_flag=True, help="Every object, in a line each.")
@click.option(
    "--object", "number", type=int, metavar="N", help="An object, with those that it holds."
)
@click.option("--raw", is_flag=True, help="Only the bytes of that content, font or stream.")
@flags.reading
def inspect(file: str, **given: Any) -> None:
    """Look inside a PDF, as it is given."""
    parts = sum(given[part] is not None for part in ("page", "font", "number"))
    if parts + given["every_object"] > 1:
        raise click.UsageError("give one of --page, --font, --objects and --object")
    if given["raw"] and not parts:
        raise click.UsageError("with --raw, give one of --page, --font and --object")
    launch(_work, single_file(file), given)


def _work(
    name: str,
    document: "Document",
    page: int | None,
    font: str | None,
    every_object: bool,
    number: int | None,
    raw: bool,
) -> Outcome:
    from detofu._report import inspection
    from detofu.api import analysis_of

    analysis = analysis_of(document)
    if every_object:
        return Outcome(printable_lines(inspection.object_index(document.objects)))
    if number is not None:
        if number not in document.objects:
            raise UsageError(f"{name}: there is no object {number}")
        value = document.objects[number]
        return Outcome(
            inspection.object_bytes(value)
            if raw
            else printable_lines(inspection.object_details(value))
        )
    if font is not None:
        fonts = list(inspection.chosen_fonts(name, analysis, font).values())
        if not raw:
            lines = (
                line for each in fonts for line in inspection.font_details(each, document.objects)
            )
            return Outcome(printable_lines(lines))
        if len(fonts) > 1:
            raise UsageError(f"{name}: {len(fonts)} fonts match {font!r}; use --object instead")
        if (program := fonts[0].program) is None:
            raise UsageError(f"{name}: font {fonts[0].name} has no embedded font file")
        return Outcome(program)
    if page is not None:
        if not 1 <= page <= len(document.pages):
            last = f"the last is {len(document.pages)}" if page > 0 else "the first is 1"
            raise UsageError(f"{name}: there is no page {page}; {last}")
        shown = document.pages[page - 1]
        if raw:
            return Outcome(shown.raw_content)
        header = (
            f"% {line}" for line in inspection.page_fonts(analysis, page - 1, document.objects)
        )
        return Outcome(printable_lines([*header, *shown.annotated_content.splitlines()]))
    return Outcome(printable_lines(inspection.overview(analysis, document.objects)))
