"""The detofu command: arguments, printing and exit codes."""

import dataclasses
import itertools
import json
import logging
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NoReturn

import click

import detofu
from detofu._report import printable
from detofu._write import check_target, write_whole
from detofu.errors import ExitCode
from detofu.values import MIN_CONFIDENCE

_JSON_VERSION = 1
_STANDARD_STREAM = "-"
_PAGE_RANGE = re.compile(r"\s*(\d{1,9})\s*(?:-\s*(\d{1,9})\s*)?")
_PATH = click.Path(allow_dash=True, readable=False)


def _page_ranges(_: click.Context, __: click.Parameter, value: str | None) -> Iterable[int] | None:
    if value is None:
        return None
    ranges = []
    for part in value.split(","):
        ends = _PAGE_RANGE.fullmatch(part)
        if not ends or not (pages := range(int(ends[1]), int(ends[2] or ends[1]) + 1)):
            raise click.BadParameter(f"{part!r} is not a page or a range, as in 1-3,7")
        ranges.append(pages)
    return itertools.chain(*ranges)


def _tags(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return " ".join(values).replace(",", " ").split()


def _reading_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.option("--password", metavar="P", help="The password of a locked file."),
        click.option(
            "--lang",
            "languages",
            metavar="ja,en",
            multiple=True,
            callback=_tags,
            help="The languages, as BCP 47 tags. A hint that is never required.",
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
            "--strict", is_flag=True, help="Exit with 6 if a glyph is unread or doubtful."
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="detofu", message="detofu %(version)s")
def _commands() -> None:
    """Get the true text out of PDFs that look fine but copy as garbage."""


@_commands.command()
@click.argument("file", type=_PATH)
@click.option(
    "-o", "--output", type=_PATH, default=_STANDARD_STREAM, metavar="OUT", help="Write to a file."
)
@click.option("--pages", metavar="1-3,7", callback=_page_ranges, help="Read only these pages.")
@click.option("--layout", is_flag=True, help="Keep the columns of tables aligned.")
@click.option("--dehyphenate", is_flag=True, help="Join words that are split at a line's end.")
@click.option(
    "--json", "as_json", is_flag=True, help="Give each character's box and confidence too."
)
@_reading_options
def text(
    file: str,
    output: str,
    layout: bool,
    dehyphenate: bool,
    as_json: bool,
    strict: bool,
    **options: Any,
) -> None:
    """Print the text of FILE as UTF-8, with a form feed after each page.

    A FILE of - is standard input.
    """
    _check_output(output, file, overwrite=True)
    with _open(file, options) as document:
        texts = [
            page.extract_text(layout=layout, dehyphenate=dehyphenate) for page in document.pages
        ]
        result = _json(document, texts) if as_json else "".join(f"{text}\f" for text in texts)
        _emit(output, result.encode())
        _conclude(file, document, strict)


@_commands.command()
@click.argument("file", metavar="IN", type=_PATH)
@click.argument("output", metavar="OUT", type=_PATH)
@click.option("--force", is_flag=True, help="Replace OUT if it exists.")
@click.option("--invalidate-signatures", is_flag=True, help="Repair a signed file all the same.")
@_reading_options
def repair(
    file: str, output: str, force: bool, invalidate_signatures: bool, strict: bool, **options: Any
) -> None:
    """Write a copy of IN that looks the same, and whose text is right in any tool.

    An IN or OUT of - is standard input or output.
    """
    _check_output(output, file, overwrite=force)
    with _open(file, options) as document:
        _emit(output, document.to_bytes(invalidate_signatures=invalidate_signatures))
        _conclude(file, document, strict)


def _open(file: str, options: dict[str, Any]) -> detofu.Document:
    return detofu.open(sys.stdin.buffer if file == _STANDARD_STREAM else file, **options)


def _check_output(output: str, file: str, overwrite: bool) -> None:
    if output != _STANDARD_STREAM:
        check_target(
            Path(output), Path("/dev/stdin" if file == _STANDARD_STREAM else file), overwrite
        )


def _emit(output: str, data: bytes) -> None:
    if output == _STANDARD_STREAM:
        click.echo(data, nl=False)
    else:
        write_whole(Path(output), data)


def _json(document: detofu.Document, texts: list[str]) -> str:
    fields = [field.name for field in dataclasses.fields(detofu.Char)]
    pages = [
        {
            "number": page.number,
            "text": text,
            "chars": [{name: getattr(char, name) for name in fields} for char in page.chars],
        }
        for page, text in zip(document.pages, texts, strict=True)
    ]
    report = {"version": _JSON_VERSION, "pages": pages, "warnings": document.warnings}
    return json.dumps(report, ensure_ascii=False) + "\n"


def _conclude(file: str, document: detofu.Document, strict: bool) -> None:
    for warning in document.warnings:
        _say(f"{'<stdin>' if file == _STANDARD_STREAM else file}: {warning}")
    if strict and any(font.uncertain for font in document.fonts):
        sys.exit(ExitCode.BROKEN_TEXT)


def _say(message: str) -> None:
    click.echo(f"detofu: {printable(message)}", err=True)


def _fail(message: str, code: int) -> NoReturn:
    _say(message)
    sys.exit(code)


def main() -> None:
    logging.disable()  # the libraries' remarks on odd files are not for our users
    try:
        _commands.main(prog_name="detofu", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        sys.exit(ExitCode.INTERRUPTED)
    except detofu.DetofuError as error:
        _fail(str(error), error.exit_code)
    except OSError as error:
        _fail(f"cannot write the output: {error.strerror}", ExitCode.CANNOT_WRITE)
    except Exception as error:  # noqa: BLE001
        _fail(f"unexpected failure; please report it: {error!r}", ExitCode.UNEXPECTED)
