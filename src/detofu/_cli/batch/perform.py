"""What a worker does with a task. It writes nothing, so that it can be killed at any moment."""

import io
import logging
from pathlib import Path

from detofu._cli.batch.tasks import Job, Outcome, Task
from detofu._io.limits import PastLimitError
from detofu.errors import DetofuError, ExitCode, LimitError
from detofu.values import DOUBTFUL, UNREAD


class _NamedBytes(io.BytesIO):
    def __init__(self, name: str, data: bytes) -> None:
        super().__init__(data)
        self.name = name


def perform(job: Job, task: Task) -> Outcome:
    logging.disable()  # the libraries' remarks on odd files are not for our users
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
    from detofu import api
    from detofu._cli.batch.advice import advice
    from detofu._pdf.streams import bounded_streams
    from detofu._report.findings import failing
    from detofu._report.findings.kinds import Gate

    source = task.source if isinstance(task.source, Path) else _NamedBytes(task.name, task.source)
    document = api.open(source, **job.options)
    with bounded_streams(job.options["limits"]):  # it may decode streams that no page shows
        outcome = job.work(task.name, document, **job.arguments)
    lines_used = len(outcome.warnings)
    outcome.advice = advice(outcome.findings, task, job.options, job.verbose, lines_used)
    reading = api.analysis_of(document)
    shown = [(d, n) for d, n in zip(reading.decisions, reading.counts, strict=True) if n]
    unread = sum(count for decision, count in shown if decision.text == UNREAD)
    doubtful = sum(count for decision, count in shown if decision.confidence < DOUBTFUL) - unread
    outcome.info = {
        "pages": len(document.pages),
        "characters": sum(reading.counts),
        "doubtful": doubtful,
        "unread": unread,
    }
    if job.strict and failing(outcome.findings, Gate.STRICT):
        outcome.code = ExitCode.BROKEN_TEXT
    return outcome
