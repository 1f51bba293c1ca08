import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from detofu._cli import flags
from detofu._cli.batch.tasks import Outcome
from detofu._cli.launch import launch, several

if TYPE_CHECKING:
    from detofu.api import Document


@click.command()
@flags.inputs("IN OUT")
@click.option("--force", is_flag=True, help="Replace OUT if it exists.")
@click.option("--in-place", is_flag=True, help="Replace each input with its repaired copy.")
@click.option("--invalidate-signatures", is_flag=True, help="Repair a signed file all the same.")
@flags.strict
@flags.ocr
@flags.verbose
@flags.batch
@flags.reading
def repair(files: list[str], force: bool, in_place: bool, **given: Any) -> None:
    """Write a PDF that looks the same and copies rightly.

    With --output-dir or --in-place there is no OUT, and there may be many files and folders.
    """
    output = None
    if in_place and given["output_dir"]:
        raise click.UsageError("give --in-place or --output-dir, not both")
    if in_place and len(files) == 2 and not os.path.exists(files[1]):  # noqa: PTH110
        raise click.UsageError(f"--in-place takes no OUT, and there is no input {files[1]}")
    if not in_place and not given["output_dir"]:
        if len(files) != 2 or several(files[:1]):
            raise click.UsageError("give IN and OUT, or else --output-dir or --in-place")
        files, output = files[:1], Path(files[1])
    launch(_work, files, given, file=output, is_pdf=True, in_place=in_place, overwrite=force)


def _work(_: str, document: "Document", invalidate_signatures: bool) -> Outcome:
    from detofu._report.findings import repair_findings
    from detofu.api import analysis_of

    data = document.to_bytes(invalidate_signatures=invalidate_signatures)
    return Outcome(data, findings=document.findings + repair_findings(analysis_of(document)))
