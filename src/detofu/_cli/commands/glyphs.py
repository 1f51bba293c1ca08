from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from detofu._cli import flags
from detofu._cli.batch.plan import STANDARD_STREAM
from detofu._cli.batch.tasks import Outcome
from detofu._cli.font_choice import NO_FONT_TO_WRITE, chosen_fonts
from detofu._cli.formats import JSON_VERSION, fields, json_line
from detofu._cli.launch import in_current_folder, launch, only

if TYPE_CHECKING:
    from detofu.api import Document

_GLYPH_FIELDS = ("code", "text", "confidence", "reason", "runners_up", "given", "count", "shape")


@click.command()
@flags.one_file
@click.option(
    "-o", "--output", "png", type=flags.PATH, metavar="PNG", help="[default: FILE.glyphs.png]"
)
@click.option("--svg", type=flags.PATH, metavar="DIR", help="Write each glyph's outline instead.")
@click.option("--json", "as_json", is_flag=True, help="Print the table of glyphs instead.")
@flags.font
@flags.pages
@flags.reading
def glyphs(file: str, **given: Any) -> None:
    """Draw a sheet of each font's glyphs, with their text."""
    if given["png"] == Path(STANDARD_STREAM):
        raise click.UsageError("-o takes a file's name")
    if not given["svg"] and not given["as_json"]:
        given["png"] = given["png"] or in_current_folder(file, ".glyphs.png")
    launch(_work, only(file), given, announce=(given["png"], given["svg"]))


def _work(
    name: str,
    document: "Document",
    font: str | None,
    png: Path | None,
    svg: Path | None,
    as_json: bool,
) -> Outcome:
    from detofu._sheet import sheet
    from detofu._views.font_export import file_stem

    fonts, outcome = chosen_fonts(name, document, font), Outcome()
    if png:
        outcome.files[png] = sheet(list(fonts.values()))
    if svg:
        drawable = {number: each for number, each in fonts.items() if each.drawable}
        if not drawable:
            outcome.warnings.append(NO_FONT_TO_WRITE)
        for number, each in drawable.items():
            folder = svg / file_stem(number, each)
            for code, glyph in each.glyphs.items():
                outcome.files[folder / f"{code:04X}.svg"] = glyph.svg().encode()
    if as_json:
        table = [
            {
                "name": each.name,
                "status": each.status,
                "glyphs": [fields(glyph, _GLYPH_FIELDS) for glyph in each.glyphs.values()],
            }
            for each in fonts.values()
        ]
        outcome.output = json_line({"version": JSON_VERSION, "file": name, "fonts": table})
    return outcome
