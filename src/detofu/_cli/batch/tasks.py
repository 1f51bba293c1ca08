"""What the supervising process and a worker send each other, and what a worker does with a task."""

import io
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from detofu._io.deflated import Data
from detofu._io.limits import PastLimitError
from detofu.errors import DetofuError, ExitCode, LimitError
from detofu.values import DOUBTFUL, UNREAD, Finding


class Task(NamedTuple):
    """One input file."""

    name: str  # as messages show it
    source: Path | bytes
    target: Path | None = None  # None means standard output

    def part(self, name: str) -> Path:
        """The path of one part of the result: part `a` of report.csv is report.a.csv."""
        assert self.target is not None
        return self.target.with_suffix(f".{name}{self.target.suffix}")


@dataclass
class Outcome:
    """A task's result. The supervisor writes it, so that a worker can be killed at any time."""

    output: Data | None = None
    files: dict[Path, bytes] = field(default_factory=dict)  # other files to write, such as fonts
    warnings: list[str] = field(default_factory=list)  # the command's own, besides the findings
    findings: list[Finding] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)  # the findings, for standard error
    code: ExitCode = ExitCode.DONE
    error: str | None = None
    info: dict[str, Any] = field(default_factory=dict)  # fields of the file's row
    skipped: bool = False
    parts: dict[str, bytes] = field(default_factory=dict)  # if the result is several files

    @classmethod
    def of(cls, error: DetofuError) -> "Outcome":
        return cls(error=str(error), code=error.exit_code)


Planned = tuple[Task, Outcome | None]  # the outcome is given if the file need not be read
Work = Callable[..., Outcome]  # takes a file's name, its `Document` and the command's options


class Job(NamedTuple):
    """What is to be done with every file of a run."""

    work: Work
    arguments: dict[str, Any]  # passed to `work`
    options: dict[str, Any]  # passed to `detofu.open`
    strict: bool = False
    verbose: bool = False
    is_gate: bool = False  # run every task for the exit code, even if the output pipe closes
    advises: bool = True  # word the findings for standard error


def perform(job: Job, task: Task) -> Outcome:
    """Do a task, and turn any exception into a failed outcome."""
    logging.disable()  # the libraries log details of odd files, which would only confuse users
    try:
        return _read_and_work(job, task)
    except DetofuError as error:
        return Outcome.of(error)
    except PastLimitError as error:
        return Outcome.of(LimitError(f"{task.name}: {error}"))
    except MemoryError:
        return Outcome(error=f"{task.name}: out of memory", code=ExitCode.UNREADABLE_INPUT)
    except Exception as error:  # noqa: BLE001
        message = f"{task.name}: unexpected failure; please report it: {error!r}"
        return Outcome(error=message, code=ExitCode.UNEXPECTED)


def _read_and_work(job: Job, task: Task) -> Outcome:
    # These load the heavy libraries, which the supervising process must not.
    from detofu import api
    from detofu._cli.batch.advice import advice
    from detofu._pdf.streams import bounded_streams
    from detofu._report.findings import failing
    from detofu._report.findings.kinds import Gate

    source = task.source if isinstance(task.source, Path) else io.BytesIO(task.source)
    if isinstance(source, io.BytesIO):
        source.name = task.name  # error messages use a file object's name
    document = api.open(source, **job.options)
    with bounded_streams(job.options["limits"]):  # `work` may decode streams that no page shows
        outcome = job.work(task.name, document, **job.arguments)
    if job.advises:
        used = len(outcome.warnings)
        outcome.advice = advice(outcome.findings, task.source, job.options, job.verbose, used)
    analysis = api.analysis_of(document)
    shown = [(d, n) for d, n in zip(analysis.decisions, analysis.counts, strict=True) if n]
    unread = sum(count for decision, count in shown if decision.text == UNREAD)
    doubtful = sum(count for decision, count in shown if decision.confidence < DOUBTFUL) - unread
    outcome.info |= {
        "pages": len(document.pages),
        "characters": sum(analysis.counts),
        "doubtful": doubtful,
        "unread": unread,
    }
    if job.strict and failing(outcome.findings, Gate.STRICT):
        outcome.code = ExitCode.BROKEN_TEXT
    return outcome
