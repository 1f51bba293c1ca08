"""From a command's arguments to its exit code."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

import click

from detofu._cli import flags
from detofu._cli.batch.guard import Guard
from detofu._cli.batch.plan import STANDARD_STREAM, Destination, plan
from detofu._cli.batch.run import run
from detofu._cli.batch.tasks import Job, Work
from detofu._cli.console import say
from detofu.errors import ExitCode, InputError


def launch(
    work: Work,
    files: Sequence[str],
    given: dict[str, Any],
    *,
    is_gate: bool = False,
    announce: Sequence[Path | None] = (),
    **where: Any,
) -> NoReturn:
    """Do `work` on each file, and exit.

    Args:
        given: the options. Those that no group of `flags` takes are passed to `work`.
        is_gate: the exit code is a result too, as it is under --strict.
        announce: what to name on standard error once it is written.
        where: the fields of a `Destination`.
    """
    if where.get("file") == Path(STANDARD_STREAM):
        del where["file"]
    folder, resuming = given.pop("output_dir", None), given.pop("skip_existing", False)
    destination = Destination(folder=folder, skip_existing=resuming, **where)
    if resuming and not (folder or destination.file):
        raise click.UsageError("--skip-existing needs --output-dir")
    report, strict = given.pop("report", None), given.pop("strict", False)
    verbose = given.pop("verbose", False)
    supervision, reading = flags.take_supervision(given), flags.take_reading(given)
    guard = Guard(reading["corrections"])
    planned = plan(files, destination, guard, reading["limits"])
    job = Job(work, given, reading, strict=strict, verbose=verbose, is_gate=is_gate or strict)
    code = run(job, planned, destination, guard, supervision, report)
    for path in announce:
        if code is ExitCode.DONE and path and path.exists():
            say(f"wrote {path}")
    sys.exit(code)


def several(files: Sequence[str]) -> bool:
    return len(files) > 1 or os.path.isdir(files[0])  # noqa: PTH112 (this one never raises)


def only(file: str) -> list[str]:
    if several([file]):
        raise InputError(f"{file}: it is a folder; this command takes one PDF")
    return [file]


def in_current_folder(file: str, suffix: str) -> Path:
    return Path(("stdin" if file == STANDARD_STREAM else Path(file).stem) + suffix)
