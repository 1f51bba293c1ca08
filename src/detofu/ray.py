"""A Ray Data stage. Install it with the `ray` extra.

Ray would retry a task that crashes and then fail the job, and would wait for one that hangs. So
each Ray process hands its files to one of the command's supervised workers.
"""

import inspect
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from detofu import api
from detofu._cli.batch.tasks import Job, Outcome, Task
from detofu._cli.batch.worker import Supervision, Worker
from detofu._ocr.installation import checked_packs
from detofu._report import findings, verdicts
from detofu.errors import UsageError

if TYPE_CHECKING:
    from ray.data import Dataset

__all__ = ["read"]

_COLUMNS = "text pages confidence warnings findings broken error exit_code".split()
_NAME = "<bytes>"
_BATCH_SIZE = 8
_DEFAULT = Supervision()
# This process's worker, by its stage's key. It outlives a batch, since it takes seconds to start.
_workers: dict[uuid.UUID, Worker] = {}


def read(
    files: "Dataset",
    *,
    markdown: bool = False,
    sections: bool = False,
    tables: bool = False,
    repair: bool = False,
    max_seconds: float = _DEFAULT.seconds,
    max_memory_mb: int = _DEFAULT.memory_mb,
    **options: Any,
) -> "Dataset":
    """Turn the rows of `ray.data.read_binary_files` into rows of text. It takes `open`'s options.

    Each row keeps its other columns, loses `bytes`, and gains `text`, `pages`, `confidence`,
    `warnings`, `findings`, `broken`, `error` and `exit_code`. A file that fails is a row too.

    Args:
        markdown, sections, tables: add the column of that name.
        repair: add the repaired file, as the column `pdf`.
        max_seconds, max_memory_mb: the most time and memory for one file.
    """
    if min(max_seconds, max_memory_mb) <= 0:
        raise UsageError("max_seconds and max_memory_mb must be more than 0")
    call = inspect.signature(api.open).bind_partial(**options)  # a wrong name stops the job here
    call.apply_defaults()
    wanted = {"markdown": markdown, "sections": sections, "tables": tables, "pdf": repair}
    extras = [name for name, is_wanted in wanted.items() if is_wanted]
    job = Job(_work, {"extras": extras}, call.arguments, advises=False)
    stage = _Stage(job, Supervision(1, max_seconds, max_memory_mb), _COLUMNS + extras)

    def read_pdfs(batch: Any) -> Any:
        return stage.read(batch)

    return files.map_batches(read_pdfs, batch_format="pyarrow", batch_size=_BATCH_SIZE)


@dataclass(frozen=True)
class _Stage:
    """One call of `read`, as Ray's processes receive it."""

    job: Job
    supervision: Supervision
    columns: list[str]
    key: uuid.UUID = field(default_factory=uuid.uuid4)

    def read(self, batch: Any) -> Any:
        from detofu._export.arrow import with_columns  # it needs the extra

        if self.job.options["ocr"]:
            checked_packs(())  # a node without OCR stops the job, and does not fail each file
        try:
            rows = [self._row(data.as_py() or b"") for data in batch["bytes"]]
        except BaseException:
            _stop_worker()  # its next answer would be taken for another file's
            raise
        if self.job.options["ocr"]:
            _stop_worker()  # this removes its temporary folder, which the end of Ray would not
        return with_columns(batch.drop_columns("bytes"), self.columns, rows)

    def _row(self, data: bytes) -> dict[str, Any]:
        outcome = self._worker().perform(Task(_NAME, data))
        error = outcome.error and outcome.error.removeprefix(f"{_NAME}: ")
        for name in ("max_seconds", "max_memory_mb"):
            error = error and error.replace(f"--{name.replace('_', '-')}", name)
        return outcome.info | {"error": error, "exit_code": outcome.code}

    def _worker(self) -> Worker:
        if self.key not in _workers or not _workers[self.key].is_reusable():
            _stop_worker()
            # A Ray process has threads, so it must not fork.
            _workers[self.key] = worker = Worker(self.job, self.supervision, 1, may_fork=False)
            # It loads its libraries for an empty file, so that no real one is charged the time.
            worker.perform(Task(_NAME, b""), _DEFAULT.seconds)
        return _workers[self.key]


def _stop_worker() -> None:
    while _workers:
        _workers.popitem()[1].stop()


def _work(_: str, document: api.Document, extras: Sequence[str]) -> Outcome:
    analysis, found = api.analysis_of(document), document.findings
    row: dict[str, Any] = {
        "text": document.extract_text(),
        "confidence": min((page.confidence for page in document.pages), default=1.0),
        "broken": verdicts.verdict(analysis, found)["broken"],
    }
    if "markdown" in extras:
        row["markdown"] = document.extract_text(markdown=True)
    if "sections" in extras:
        row["sections"] = document.sections
    if "tables" in extras:
        row["tables"] = document.tables
    if "pdf" in extras:
        row["pdf"] = document.to_bytes()
        found = found + findings.repair_findings(analysis)
    return Outcome(info=row | {"findings": found, "warnings": [each.message for each in found]})
