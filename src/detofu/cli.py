"""The detofu command: arguments, printing and exit codes."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

import click

from detofu._cli import flags as options
from detofu._cli.batch.plan import STANDARD_STREAM, Destination, plan
from detofu._cli.batch.run import run, say
from detofu._cli.batch.tasks import Job
from detofu._cli.flags import INPUT, PATH
from detofu._io.files import check_target
from detofu._io.messages import cause
from detofu.errors import DetofuError, ExitCode, InputError, OutputError
from detofu.settings import MEGABYTE

_one_file = click.argument("file", type=INPUT)
_files = click.argument("files", metavar="FILE...", type=INPUT, nargs=-1, required=True)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="detofu", message="detofu %(version)s")
def _commands() -> None:
    """Get the true text out of PDFs that look fine but copy as garbage.

    Start with `check`, take the result with `text` or `repair`, and settle any doubtful glyphs
    with `review`. A FILE of - is standard input.
    """


@_commands.command()
@_files
@click.option("-o", "--output", type=PATH, metavar="OUT", help="Write to a file.")
@options.pages
@click.option("--layout", is_flag=True, help="Keep the columns of tables aligned.")
@click.option("--dehyphenate", is_flag=True, help="Join words that are split at a line's end.")
@click.option("--json", "as_json", is_flag=True, help="Give each character's box and confidence.")
@options.strict
@options.batch
@options.reading
def text(files: list[str], output: Path | None, **given: Any) -> None:
    """Print the true text of files and folders.

    It is UTF-8, with a form feed after each page.
    """
    if output and (given["output_dir"] or _several(files)):
        raise click.UsageError("-o takes the text of one file; for several, use --output-dir")
    _finish(_run("text", files, given, file=output, suffix=".json" if given["as_json"] else ".txt"))


@_commands.command()
@click.argument("files", metavar="IN OUT", type=INPUT, nargs=-1, required=True)
@click.option("--force", is_flag=True, help="Replace OUT if it exists.")
@click.option("--in-place", is_flag=True, help="Replace each input with its repaired copy.")
@click.option("--invalidate-signatures", is_flag=True, help="Repair a signed file all the same.")
@options.strict
@options.batch
@options.reading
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
        if len(files) != 2 or _several(files[:1]):
            raise click.UsageError("give IN and OUT, or else --output-dir or --in-place")
        files, output = files[:1], Path(files[1])
    _finish(_run("repair", files, given, file=output, in_place=in_place, overwrite=force))


@_commands.command()
@_files
@click.option("--json", "as_json", is_flag=True, help="Give a line of JSON for each file.")
@options.pages
@options.batch
@options.reading
def check(files: list[str], **given: Any) -> None:
    """Say whether the text can be trusted, font by font.

    The exit code is 6 if other tools get a letter, a digit or an operator wrong.
    """
    _finish(_run("check", files, given, suffix=".check.json" if given["as_json"] else ".check.txt"))


@_commands.command()
@_one_file
@click.option("-o", "--output", "png", type=PATH, metavar="PNG", help="[default: FILE.glyphs.png]")
@click.option("--svg", type=PATH, metavar="DIR", help="Write each glyph's outline instead.")
@click.option("--json", "as_json", is_flag=True, help="Print the table of glyphs instead.")
@options.font
@options.pages
@options.reading
def glyphs(file: str, **given: Any) -> None:
    """Draw a sheet of each font's glyphs, with their text."""
    if given["png"] == Path(STANDARD_STREAM):
        raise click.UsageError("-o takes a file's name")
    if not given["svg"] and not given["as_json"]:
        given["png"] = given["png"] or _beside_us(file, ".glyphs.png")
    _finish(_run("glyphs", [_single(file)], given), wrote=(given["png"], given["svg"]))


@_commands.command()
@_one_file
@click.option("--export", type=PATH, metavar="DIR", help="Write each embedded font as OpenType.")
@options.reading
def fonts(file: str, **given: Any) -> None:
    """List the fonts, or export them with their true cmap."""
    _finish(_run("fonts", [_single(file)], given))


@_commands.command()
@_one_file
@click.option("--page", type=int, metavar="N", help="A page's content, with its true text.")
@options.font
@click.option("--object", "number", type=int, metavar="N", help="An object, by its number.")
@click.option("--raw", is_flag=True, help="Only the bytes of that content, font or stream.")
@options.reading
def inspect(file: str, **given: Any) -> None:
    """Look inside a PDF, as it is given."""
    parts = sum(given[part] is not None for part in ("page", "font", "number"))
    if parts > 1 or (given["raw"] and not parts):
        raise click.UsageError("give one of --page, --font and --object")
    _finish(_run("inspect", [_single(file)], given))


@_commands.command()
@_one_file
@click.option("-o", "--output", type=PATH, metavar="HTML", help="[default: FILE.review.html]")
@options.pages
@options.reading
def review(file: str, output: Path | None, **given: Any) -> None:
    """Write a web page on which to correct doubtful glyphs.

    Open it in a browser. It works offline, and saves a file for --corrections.
    """
    output = output or _beside_us(file, ".review.html")
    _finish(_run("review", [_single(file)], given, file=output), wrote=(output,))


def _several(files: Sequence[str]) -> bool:
    return len(files) > 1 or os.path.isdir(files[0])  # noqa: PTH112 (this one never raises)


def _single(file: str) -> str:
    if _several([file]):
        raise InputError(f"{file}: it is a folder; this command takes one PDF")
    return file


def _beside_us(file: str, suffix: str) -> Path:
    return Path(("stdin" if file == STANDARD_STREAM else Path(file).stem) + suffix)


def _run(name: str, files: Sequence[str], given: dict[str, Any], **where: Any) -> ExitCode:
    """What is left of `given`, once the shared options are taken out, is the job's own."""
    if where.get("file") == Path(STANDARD_STREAM):
        del where["file"]
    folder, resuming = given.pop("output_dir", None), given.pop("skip_existing", False)
    destination = Destination(folder=folder, skip_existing=resuming, **where)
    if resuming and not (folder or destination.file):
        raise click.UsageError("--skip-existing needs --output-dir")
    report, supervision = given.pop("report", None), options.take_supervision(given)
    reading = options.take_reading(given)
    for written in filter(None, (destination.file, given.get("png"), report)):
        _protect(written, reading["corrections"], name == "repair" and written is not report)
    planned = plan(files, destination, reading["limits"].file_mb * MEGABYTE)
    return run(Job(name, given, reading), planned, destination, supervision, report)


def _protect(written: Path, corrections: Sequence[Path], is_pdf: bool) -> None:
    for file in corrections:
        check_target(written, file, overwrite=True)
    if written.suffix.lower() == ".pdf" and not is_pdf:
        raise OutputError(f"{written}: this result is not a PDF; choose another name")


def _finish(code: ExitCode, wrote: Sequence[Path | None] = ()) -> NoReturn:
    for path in wrote:
        if code is ExitCode.DONE and path and path.exists():
            say(f"wrote {path}")
    sys.exit(code)


def main() -> None:
    gc.set_threshold(100_000)  # imports and long files make many objects, and few cycles
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a kill cleans up too
    try:
        _commands.main(prog_name="detofu", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(ExitCode.INTERRUPTED)
    except DetofuError as error:
        say(str(error))
        sys.exit(error.exit_code)
    except OSError as error:
        say(f"cannot write the output: {cause(error)}")
        sys.exit(ExitCode.CANNOT_WRITE)
