from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from detofu._cli import flags
from detofu._cli.batch.tasks import Outcome
from detofu._cli.launch import launch, single_file
from detofu._export.json_lines import printable_lines
from detofu._io.messages import counted

if TYPE_CHECKING:
    from detofu.api import Document


@click.command()
@flags.one_file
@click.option(
    "--export", type=flags.PATH, metavar="DIR", help="Write each embedded font as OpenType."
)
@flags.reading
def fonts(file: str, **given: Any) -> None:
    """List the fonts, or export them with their true cmap."""
    launch(_work, single_file(file), given)


def _work(_: str, document: "Document", export: Path | None) -> Outcome:
    from detofu._report.font_export import NO_FONT_TO_WRITE, file_stem, opentype
    from detofu.api import analysis_of

    lines, files = [], {}
    for number, font in enumerate(analysis_of(document).fonts, 1):
        line = f"{font.name}: {font.kind}, {font.status}, {counted(len(font.glyphs), 'glyph')}"
        if export and font.drawable:
            path = export / f"{file_stem(number, font)}.otf"
            files[path], line = opentype(font), f"{line} → {path}"
        lines.append(line)
    warnings = [NO_FONT_TO_WRITE] if export and not files else []
    return Outcome(printable_lines(lines), files, warnings)
