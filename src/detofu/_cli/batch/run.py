"""Carry a plan out: write each result, tell what went wrong, and keep the report."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

import click

from detofu._cli.batch.plan import Destination, Planned
from detofu._cli.batch.tasks import Job, Outcome, Task
from detofu._cli.batch.workers import Supervision, outcomes
from detofu._cli.console import say
from detofu._cli.formats import json_line
from detofu._io.files import check_target, make_folder, write_whole
from detofu._io.messages import cause
from detofu.errors import ExitCode, OutputError

_REPORT_VERSION = 1


def run(
    job: Job,
    planned: list[Planned],
    destination: Destination,
    supervision: Supervision,
    report: Path | None = None,
) -> ExitCode:
    """The highest exit code of any file."""
    worst = ExitCode.DONE
    supervision = replace(supervision, workers=min(supervision.workers, len(planned)))
    with ExitStack() as stack:
        note = stack.enter_context(_reporting(report, planned, destination.skip_existing))
        tell = stack.enter_context(_progress(len(planned)))
        for task, outcome in stack.enter_context(closing(outcomes(job, planned, supervision))):
            try:
                _write(task, outcome, destination)
            except OutputError as error:
                outcome = Outcome.of(error)
            except BrokenPipeError:  # the reader has had enough, as `head` does
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                if not job.is_gate:
                    break
            tell(
                [outcome.error]
                if outcome.error
                else [f"{task.name}: {w}" for w in outcome.warnings]
            )
            note(task, outcome)
            worst = max(worst, outcome.code)
    return worst


def _write(task: Task, outcome: Outcome, destination: Destination) -> None:
    for path, data in outcome.files.items():
        check_target(path, task.source if isinstance(task.source, Path) else None, overwrite=True)
        make_folder(path.parent)
        write_whole(path, data)
    if outcome.output is None:
        return
    if task.target is None:
        click.echo(outcome.output, nl=False)
    elif not (destination.in_place and _holds(task.target, outcome.output)):
        if destination.folder is not None:
            make_folder(task.target.parent)
        write_whole(task.target, outcome.output)


def _holds(path: Path, data: bytes) -> bool:
    try:
        return path.read_bytes() == data
    except OSError:
        return False


@contextmanager
def _progress(total: int) -> Iterator[Callable[[list[str]], None]]:
    """Gives a function to call with each file's messages."""

    def tell(messages: list[str]) -> None:
        for message in messages:
            say(message)

    if total < 2 or not sys.stderr.isatty():
        yield tell
        return
    from tqdm import tqdm

    def tell_above_the_bar(messages: list[str]) -> None:
        with tqdm.external_write_mode(sys.stderr):
            tell(messages)
        bar.update()

    with tqdm(total=total, unit="file", leave=False) as bar:
        yield tell_above_the_bar


@contextmanager
def _reporting(
    path: Path | None, planned: list[Planned], resuming: bool
) -> Iterator[Callable[[Task, Outcome], None]]:
    """Each row is one unbuffered write, so a run that is cut off leaves whole rows."""
    if path is None:
        yield lambda task, outcome: None
        return
    check_target(path, None, overwrite=True)
    used = (p for task, _ in planned for p in (task.source, task.target) if isinstance(p, Path))
    if os.path.realpath(path) in map(os.path.realpath, used):
        raise OutputError(f"{path}: it is an input or a result; give the report another name")
    make_folder(path.parent)
    try:
        file = path.open("ab" if resuming else "wb", buffering=0)
    except OSError as error:
        raise OutputError(f"{path}: cannot write it: {cause(error)}") from error

    def note(task: Task, outcome: Outcome) -> None:
        row = {
            "version": _REPORT_VERSION,
            "file": task.name,
            "status": "failed" if outcome.error else "skipped" if outcome.skipped else "done",
            "exit_code": outcome.code,
            "output": None if outcome.error or task.target is None else str(task.target),
            "error": outcome.error,
            "warnings": outcome.warnings,
            **outcome.facts,
        }
        file.write(json_line(row))

    with file:
        yield note
