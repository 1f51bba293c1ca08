from copy import copy
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from detofu._cli import flags
from detofu._cli.batch.tasks import Outcome
from detofu._cli.launch import launch, several
from detofu._export.json_lines import fields, finding_fields, json_pieces, table_fields
from detofu._io.deflated import Deflated

if TYPE_CHECKING:
    from detofu.api import Document
    from detofu.results import Char

_BLOCK_FIELDS = ("kind", "text", "box", "confidence", "level", "continues")
_WORD_FIELDS = ("text", "box", "confidence", "key")


@click.command()
@flags.files
@click.option("-o", "--output", type=flags.PATH, metavar="OUT", help="Write to a file.")
@flags.pages
@click.option("--layout", is_flag=True, help="Keep the columns of tables aligned.")
@click.option("--dehyphenate", is_flag=True, help="Join words that are split at a line's end.")
@click.option("--paragraphs", is_flag=True, help="Give each paragraph on one line.")
@click.option("--markdown", is_flag=True, help="Give paragraphs, headings, lists and tables.")
@click.option("--page-marks", is_flag=True, help="Mark in the Markdown where each page begins.")
@click.option("--json", "as_json", is_flag=True, help="Give boxes and confidences too.")
@flags.strict
@flags.ocr
@flags.verbose
@flags.batch
@flags.reading
def text(files: list[str], output: Path | None, **given: Any) -> None:
    """Print the true text of files and folders.

    It is UTF-8, with a form feed after each page unless it is Markdown.
    """
    if output and (given["output_dir"] or several(files)):
        raise click.UsageError("-o takes the text of one file; for several, use --output-dir")
    if given["layout"] and (given["paragraphs"] or given["markdown"]):
        raise click.UsageError(
            "--layout keeps a page's lines; drop it, or --paragraphs and --markdown"
        )
    if given["page_marks"] and (given["as_json"] or not given["markdown"]):
        raise click.UsageError(
            "--page-marks needs --markdown, and JSON has page numbers of its own"
        )
    suffix = ".json" if given["as_json"] else ".md" if given["markdown"] else ".txt"
    launch(_work, files, given, file=output, suffix=suffix)


def _work(
    name: str, document: "Document", as_json: bool, page_marks: bool, **form: bool
) -> Outcome:
    if not as_json:
        whole = document.extract_text(page_marks=page_marks, **form)
        return Outcome(whole.encode(), findings=document.findings)
    pages = (
        {
            "number": page.number,
            "text": page.extract_text(**form),
            "confidence": page.confidence,
            "blocks": [fields(block, _BLOCK_FIELDS) for block in page.blocks],
            "tables": list(map(table_fields, page.tables)),
            "words": [fields(word, _WORD_FIELDS) for word in page.words],
            "chars": list(map(_char_fields, page.chars)),
        }
        for page in map(copy, document.pages)  # a page keeps its characters, and a copy is freed
    )
    sections = map(asdict, document.sections)
    result = json_pieces(name, pages=pages, sections=sections, **finding_fields(document.findings))
    return Outcome(Deflated(result), findings=document.findings)


def _char_fields(char: "Char") -> dict[str, Any]:
    """It is three times as quick as `fields`, and a book has millions of characters."""
    return {
        "text": char.text,
        "box": char.box,
        "font": char.font,
        "code": char.code,
        "confidence": char.confidence,
        "struck": char.struck,
    }
