from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from detofu._cli import flags
from detofu._cli.batch.plan import STANDARD_STREAM
from detofu._cli.batch.tasks import Outcome
from detofu._cli.launch import in_current_folder, launch, single_file
from detofu._export.json_lines import fields, json_result
from detofu.errors import UsageError

if TYPE_CHECKING:
    from detofu._decide.decided_fonts import DecidedFont, DecidedGlyph
    from detofu.api import Document

_GLYPH_FIELDS = ("code", "text", "confidence", "reason", "runners_up", "given", "count", "shape")


def _code(_: click.Context, __: click.Parameter, value: str | None) -> int | None:
    """Parse a code as decimal, as JSON gives it, unless it has a leading zero or a hex digit."""
    if value is None:
        return None
    try:
        return int(value, 10 if value.isdecimal() and not value.startswith("0") else 16)
    except ValueError:
        raise click.BadParameter(f"{value!r} is not a code, as in 0x1B or 27") from None


@click.command()
@flags.one_file
@click.option(
    "-o", "--output", "png", type=flags.PATH, metavar="PNG", help="[default: FILE.glyphs.png]"
)
@click.option("--svg", type=flags.PATH, metavar="DIR", help="Write each glyph's outline instead.")
@click.option("--json", "as_json", is_flag=True, help="Print the table of glyphs instead.")
@click.option("--code", metavar="0x1B", callback=_code, help="Only this glyph, drawn large.")
@flags.font
@flags.pages
@flags.reading
def glyphs(file: str, **given: Any) -> None:
    """Draw a sheet of each font's glyphs, with their text."""
    if given["png"] == Path(STANDARD_STREAM):
        raise click.UsageError("-o takes a file's name")
    if not given["svg"] and not given["as_json"]:
        given["png"] = given["png"] or in_current_folder(file, ".glyphs.png")
    launch(_work, single_file(file), given, announce=(given["png"], given["svg"]))


def _work(
    name: str,
    document: "Document",
    font: str | None,
    code: int | None,
    png: Path | None,
    svg: Path | None,
    as_json: bool,
) -> Outcome:
    from detofu._report.font_export import NO_FONT_TO_WRITE, file_stem
    from detofu._report.glyph_sheet import close_up, sheet
    from detofu._report.inspection import chosen_fonts
    from detofu.api import analysis_of

    fonts, outcome = chosen_fonts(name, analysis_of(document), font), Outcome()
    chosen = _chosen_glyphs(name, fonts, code)
    if png and code is None:
        outcome.files[png] = sheet(list(fonts.values()))
    elif png:
        outcome.files[png] = close_up([glyph for each in chosen.values() for glyph in each])
    if svg:
        drawable = [number for number in chosen if fonts[number].drawable]
        if not drawable:
            outcome.warnings.append(NO_FONT_TO_WRITE)
        for number in drawable:
            folder = svg / file_stem(number, fonts[number])
            for glyph in chosen[number]:
                outcome.files[folder / f"{glyph.code:04X}.svg"] = glyph.svg().encode()
    if as_json:
        table = [
            {
                "name": fonts[number].name,
                "status": fonts[number].status,
                "glyphs": [fields(glyph, _GLYPH_FIELDS) for glyph in each],
            }
            for number, each in chosen.items()
        ]
        outcome.output = json_result(name, fonts=table)
    return outcome


def _chosen_glyphs(
    name: str, fonts: dict[int, "DecidedFont"], code: int | None
) -> dict[int, list["DecidedGlyph"]]:
    """The glyphs that `--code` selects, or all of them, by the number of their font."""
    if code is None:
        return {number: list(font.glyphs.values()) for number, font in fonts.items()}
    if found := {n: [font.glyphs[code]] for n, font in fonts.items() if code in font.glyphs}:
        return found
    raise UsageError(f"{name}: no chosen font shows the code 0x{code:04X} ({code})")
