from typing import TYPE_CHECKING, Any

import click

from detofu._cli import flags
from detofu._cli.batch.tasks import Outcome
from detofu._cli.launch import launch
from detofu._export.json_lines import finding_fields, json_result
from detofu.errors import ExitCode

if TYPE_CHECKING:
    from detofu.api import Document


@click.command()
@flags.files
@click.option("--json", "as_json", is_flag=True, help="Give a line of JSON for each file.")
@flags.pages
@flags.verbose
@flags.batch
@flags.reading
def check(files: list[str], **given: Any) -> None:
    """Say whether the text can be trusted, font by font.

    The exit code is 6 if other tools get a letter, a digit or an operator wrong, or if a page is
    damaged or needs OCR.
    """
    suffix = ".check.json" if given["as_json"] else ".check.txt"
    launch(_work, files, given, is_gate=True, suffix=suffix)


def _work(name: str, document: "Document", as_json: bool) -> Outcome:
    from detofu._report import verdicts
    from detofu.api import analysis_of

    analysis, findings = analysis_of(document), document.findings
    verdict = verdicts.verdict(analysis, findings)
    if as_json:
        output = json_result(name, **verdict, **finding_fields(findings))
    else:
        output = verdicts.table(name, verdict, analysis, findings).encode()
    return Outcome(
        output,
        findings=[finding for finding in findings if finding.font is None],
        code=ExitCode.BROKEN_TEXT if verdict["broken"] else ExitCode.DONE,
    )
