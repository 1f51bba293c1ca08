"""Carry a plan out: write each result, tell what went wrong, and keep the report."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from detofu._cli.batch.guard import Guard
from detofu._cli.batch.plan import Destination
from detofu._cli.batch.pool import outcomes
from detofu._cli.batch.report import reporting
from detofu._cli.batch.tasks import Job, Outcome, Planned, Task
from detofu._cli.batch.worker import Supervision
from detofu._cli.console import say, write_result
from detofu._io.files import make_folder, write_in_place, write_together, write_whole
from detofu.errors import ExitCode, OutputError


def run(
    job: Job,
    planned: list[Planned],
    destination: Destination,
    guard: Guard,
    supervision: Supervision,
    report: Path | None = None,
) -> ExitCode:
    """The highest exit code of any file."""
    worst = ExitCode.DONE
    if report is not None:
        guard.claim(report, "--report")
    with ExitStack() as stack:
        note = stack.enter_context(reporting(report, destination.skip_existing))
        tell = stack.enter_context(_progress(len(planned)))
        for task, outcome in stack.enter_context(closing(outcomes(job, planned, supervision))):
            try:
                _write(task, outcome, destination, guard)
            except OutputError as error:
                outcome = Outcome.of(error)
            except BrokenPipeError:  # the reader has had enough, as `head` does
                if not job.is_gate:
                    break
            remarks = [f"{task.name}: {line}" for line in outcome.warnings + outcome.advice]
            tell([outcome.error] if outcome.error else remarks)
            note(task, outcome)
            worst = max(worst, outcome.code)
    return worst


def _write(task: Task, outcome: Outcome, destination: Destination, guard: Guard) -> None:
    for path, data in outcome.files.items():
        guard.claim(path, task.name)
        make_folder(path.parent)
        write_whole(path, data)
    if parts := {task.part(name): data for name, data in outcome.parts.items()}:
        for path in parts:
            guard.claim(path, task.name)
            make_folder(path.parent)
        write_together(parts)
    if outcome.output is None:
        return
    if task.target is None:
        write_result(outcome.output)
    elif destination.in_place:
        write_in_place(task.target, outcome.output)
    else:
        if destination.folder is not None:
            make_folder(task.target.parent)
        write_whole(task.target, outcome.output)


@contextmanager
def _progress(total: int) -> Iterator[Callable[[list[str]], None]]:
    """Gives a function to call with each file's messages."""

    def tell(messages: list[str]) -> None:
        for message in messages:
            say(message)

    if total < 2 or sys.stderr is None or not sys.stderr.isatty():
        yield tell
        return
    from tqdm import tqdm

    def tell_above_the_bar(messages: list[str]) -> None:
        with tqdm.external_write_mode(sys.stderr):
            tell(messages)
        bar.update()

    with tqdm(total=total, unit="file", leave=False) as bar:
        yield tell_above_the_bar
