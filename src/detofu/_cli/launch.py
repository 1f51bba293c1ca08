"""Run a command: plan its tasks, write each result, show the messages, and exit."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, NoReturn

import click

from detofu._cli import flags
from detofu._cli.batch.plan import STANDARD_STREAM, Destination, OutputGuard, Resumption, plan
from detofu._cli.batch.receipts import Receipts
from detofu._cli.batch.report import reporting
from detofu._cli.batch.tasks import Job, Outcome, Planned, Task, Work
from detofu._cli.batch.worker import Supervision, outcomes
from detofu._cli.batch.writer import ResultWriter
from detofu._cli.console import say
from detofu.errors import ExitCode, InputError, OutputError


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
    guard = OutputGuard(reading["corrections"])
    job = Job(work, given, reading, strict=strict, verbose=verbose, is_gate=is_gate or strict)
    needs_receipt = job.is_gate or destination.parts is not None
    receipts = Receipts(folder, job) if folder and needs_receipt else None
    planned = plan(
        files, destination, guard, reading["limits"], Resumption(needs_receipt, receipts)
    )
    if report is not None:
        guard.claim(report, "--report")
    writer = ResultWriter(destination, guard, receipts, is_partial=bool(reading.get("pages")))
    with reporting(report, resuming) as write_row:
        code = _run(job, planned, supervision, writer, write_row)
    for path in announce:
        if code is ExitCode.DONE and path and path.exists():
            say(f"wrote {path}")
    sys.exit(code)


def several(files: Sequence[str]) -> bool:
    return len(files) > 1 or os.path.isdir(files[0])  # noqa: PTH112 (Path's method may raise)


def single_file(file: str) -> list[str]:
    if several([file]):
        raise InputError(f"{file}: it is a folder; this command takes one PDF")
    return [file]


def in_current_folder(file: str, suffix: str) -> Path:
    return Path(("stdin" if file == STANDARD_STREAM else Path(file).stem) + suffix)


def _run(
    job: Job,
    planned: list[Planned],
    supervision: Supervision,
    writer: ResultWriter,
    write_row: Callable[[Task, Outcome], None],
) -> ExitCode:
    """Carry out the plan, and return the highest exit code of any file."""
    worst = ExitCode.DONE
    with ExitStack() as stack:
        show = stack.enter_context(_progress(len(planned)))
        for task, outcome in stack.enter_context(closing(outcomes(job, planned, supervision))):
            try:
                writer.write(task, outcome)
            except OutputError as error:
                outcome = Outcome.of(error)
            except BrokenPipeError:  # the reader, such as `head`, has closed the pipe
                if not job.is_gate:
                    break
            remarks = [f"{task.name}: {line}" for line in outcome.warnings + outcome.advice]
            show([outcome.error] if outcome.error else remarks)
            write_row(task, outcome)
            worst = max(worst, outcome.code)
    return worst


@contextmanager
def _progress(total: int) -> Iterator[Callable[[list[str]], None]]:
    """Give a function that shows one file's messages, with a progress bar if on a terminal."""

    def show(messages: list[str]) -> None:
        for message in messages:
            say(message)

    if total < 2 or sys.stderr is None or not sys.stderr.isatty():
        yield show
        return
    from tqdm import tqdm

    def show_above_the_bar(messages: list[str]) -> None:
        with tqdm.external_write_mode(sys.stderr):
            show(messages)
        bar.update()

    with tqdm(total=total, unit="file", leave=False) as bar:
        yield show_above_the_bar
