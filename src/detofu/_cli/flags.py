"""The options that the commands share, and what they are turned into."""

import dataclasses
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from detofu._cli.batch.worker import Supervision
from detofu._cli.shell import expanded
from detofu._ocr.installation import checked_packs
from detofu.settings import MIN_CONFIDENCE, Limits

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

INPUT = click.Path(allow_dash=True, readable=False)
PATH = click.Path(readable=False, path_type=Path)
_PAGE_RANGE = re.compile(r"\s*(\d{1,9})\s*(?:-\s*(\d{1,9})\s*)?")
_MOST_PAGES = 1_000_000  # a longer range is cut short, and is still past any file's last page
_LIMITS = {
    "file_mb": "The largest file.",
    "stream_mb": "The largest stream, inflated.",
    "nesting": "The deepest nesting of forms.",
    "glyphs": "The most distinct glyphs in a file.",
    "characters": "The most characters in a file.",
    "seconds": "The most time for a file.",
    "memory_mb": "The most memory for a worker, with its OCR.",
}


def _together(*options: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _page_ranges(_: click.Context, __: click.Parameter, value: str | None) -> list[int] | None:
    if value is None:
        return None
    numbers: list[int] = []
    for part in value.split(","):
        ends = _PAGE_RANGE.fullmatch(part)
        if not ends or not (span := range(int(ends[1]), int(ends[2] or ends[1]) + 1)):
            raise click.BadParameter(f"{part!r} is not a page or a range, as in 1-3,7")
        numbers += span[:_MOST_PAGES]
    return numbers


def _tags(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return " ".join(values).replace(",", " ").split()


def _limit(name: str) -> Decorator:
    default = getattr(Limits(), name, None) or getattr(Supervision(), name)
    return click.option(
        f"--max-{name.replace('_', '-')}",
        name,
        type=click.FloatRange(0, min_open=True) if name == "seconds" else click.IntRange(1),
        default=default,
        metavar="N",
        help=f"{_LIMITS[name]}  [default: {default}]",
    )


def _paths(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return [path for value in values for path in expanded(value)]


def _one_path(_: click.Context, __: click.Parameter, value: str) -> str:
    if len(paths := expanded(value)) > 1:
        raise click.BadParameter(f"{value} matches {len(paths)} files; this command takes one")
    return paths[0]


def inputs(metavar: str) -> Decorator:
    return click.argument(
        "files", metavar=metavar, type=INPUT, nargs=-1, required=True, callback=_paths
    )


one_file = click.argument("file", type=INPUT, callback=_one_path)
files = inputs("FILE...")
pages = click.option(
    "--pages", metavar="1-3,7", callback=_page_ranges, help="Read only these pages."
)
strict = click.option(
    "--strict", is_flag=True, help="Exit with 6 if text is unread, doubtful, damaged or scanned."
)
verbose = click.option(
    "-v", "--verbose", is_flag=True, help="Give every warning, and not their summary."
)
ocr = click.option(
    "--ocr", is_flag=True, help="Read scanned pages with OCR. It needs detofu[ocr] and Tesseract."
)
font = click.option(
    "--font", metavar="NAME", help="A font's name, part of it, or its resource name."
)
reading = _together(
    click.option("--password", metavar="P", help="The password of a locked file."),
    click.option(
        "--lang",
        "languages",
        metavar="ja,en",
        multiple=True,
        callback=_tags,
        help="The languages, as BCP 47 tags. A hint, which also chooses the packs for --ocr.",
    ),
    click.option(
        "--trust-maps",
        is_flag=True,
        help="Keep the text that the PDF gives, without checking it against the shapes.",
    ),
    click.option(
        "--min-confidence",
        type=click.FloatRange(0, 1),
        metavar="0..1",
        default=MIN_CONFIDENCE,
        help=f"A recovered glyph that is less sure becomes U+FFFD.  [default: {MIN_CONFIDENCE}]",
    ),
    click.option(
        "--corrections",
        type=PATH,
        metavar="FILE",
        multiple=True,
        help="Apply corrections that `detofu review` saved. Repeat it to merge several.",
    ),
    click.option(
        "--reference-fonts",
        type=PATH,
        metavar="DIR",
        multiple=True,
        help="Match glyphs exactly against the original typefaces in this folder.",
    ),
    *map(_limit, _LIMITS),
)
batch = _together(
    click.option("--output-dir", type=PATH, metavar="DIR", help="Mirror the inputs' tree here."),
    click.option("--skip-existing", is_flag=True, help="Pass over files whose result is there."),
    click.option("--report", type=PATH, metavar="FILE", help="Write a JSON line for each file."),
    click.option(
        "-j",
        "--jobs",
        "workers",
        type=click.IntRange(1),
        default=1,
        metavar="N",
        help="How many cores to use, on many files or on one long one.  [default: 1]",
    ),
)


def take_supervision(given: dict[str, Any]) -> Supervision:
    return Supervision(**_take(given, list(Supervision._fields)))


def take_reading(given: dict[str, Any]) -> dict[str, Any]:
    """The arguments of `detofu.open`."""
    limits = Limits(**_take(given, [field.name for field in dataclasses.fields(Limits)]))
    if given.get("ocr"):
        checked_packs(given["languages"])  # fail once, and before the first file
    names = "pages password languages ocr trust_maps min_confidence corrections reference_fonts"
    return _take(given, names.split()) | {"limits": limits}


def _take(given: dict[str, Any], names: list[str]) -> dict[str, Any]:
    return {name: given.pop(name) for name in names if name in given}
