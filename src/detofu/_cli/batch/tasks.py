"""What passes between the supervising process and a worker."""

import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from detofu.errors import DetofuError, ExitCode


@dataclass(frozen=True)
class Job:
    """A function of `jobs` by its name, its arguments, and those of `detofu.open`."""

    name: str
    arguments: dict[str, Any]
    options: dict[str, Any]

    @property
    def is_gate(self) -> bool:
        """Its exit code is a result too, and must be right even if nobody reads its output."""
        return self.name == "check" or bool(self.arguments.get("strict"))


@dataclass(frozen=True)
class Task:
    name: str  # for messages
    source: Path | bytes
    target: Path | None = None  # standard output if None


@dataclass
class Outcome:
    output: bytes | None = None
    files: dict[Path, bytes] = field(default_factory=dict)  # further ones, such as exported fonts
    warnings: list[str] = field(default_factory=list)
    code: ExitCode = ExitCode.DONE
    error: str | None = None
    facts: dict[str, Any] = field(default_factory=dict)  # for the report
    skipped: bool = False

    @classmethod
    def of(cls, error: DetofuError) -> "Outcome":
        return cls(error=str(error), code=error.exit_code)


def perform(job: Job, task: Task) -> Outcome:
    """This runs in a worker. It writes nothing, so that a worker can be killed at any moment."""
    logging.disable()  # the libraries' remarks on odd files are not for our users
    try:
        from detofu._cli.batch import jobs

        return jobs.perform(job, task)
    except DetofuError as error:
        return Outcome.of(error)
    except MemoryError:
        return Outcome(error=f"{task.name}: out of memory", code=ExitCode.UNREADABLE_INPUT)
    except Exception as error:  # noqa: BLE001
        message = f"{task.name}: unexpected failure; please report it: {error!r}"
        return Outcome(error=message, code=ExitCode.UNEXPECTED)
