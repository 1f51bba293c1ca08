from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from detofu._cli import flags
from detofu._cli.batch.tasks import Outcome
from detofu._cli.launch import in_current_folder, launch, single_file

if TYPE_CHECKING:
    from detofu.api import Document


@click.command()
@flags.one_file
@click.option("-o", "--output", type=flags.PATH, metavar="HTML", help="[default: FILE.review.html]")
@flags.pages
@flags.reading
def review(file: str, output: Path | None, **given: Any) -> None:
    """Write a web page on which to correct doubtful glyphs and words.

    Open it in a browser. It works offline, and saves a file for --corrections.
    """
    output = output or in_current_folder(file, ".review.html")
    launch(_work, single_file(file), given, file=output, announce=[output])


def _work(name: str, document: "Document") -> Outcome:
    from detofu._report.review import page
    from detofu.api import analysis_of

    return Outcome(page(Path(name).name, analysis_of(document), document.findings).encode())
