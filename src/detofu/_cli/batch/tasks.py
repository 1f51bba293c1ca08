"""What passes between the supervising process and a worker."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from detofu.errors import DetofuError, ExitCode
from detofu.values import Finding


class Task(NamedTuple):
    name: str  # for messages
    source: Path | bytes
    target: Path | None = None  # standard output if None

    def part(self, name: str) -> Path:
        """Where a part of its result goes: part `a` of report.csv is report.a.csv."""
        assert self.target is not None
        return self.target.with_suffix(f".{name}{self.target.suffix}")


@dataclass
class Outcome:
    output: bytes | None = None
    files: dict[Path, bytes] = field(default_factory=dict)  # further ones, such as exported fonts
    warnings: list[str] = field(default_factory=list)  # the command's own
    findings: list[Finding] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)  # the findings, for standard error
    code: ExitCode = ExitCode.DONE
    error: str | None = None
    info: dict[str, Any] = field(default_factory=dict)  # for the report
    skipped: bool = False
    parts: dict[str, bytes] = field(default_factory=dict)  # of a result that is several files

    @classmethod
    def of(cls, error: DetofuError) -> "Outcome":
        return cls(error=str(error), code=error.exit_code)


Planned = tuple[Task, Outcome | None]  # with its outcome, if that is known without reading it
Work = Callable[..., Outcome]  # of a file's name, its `Document`, and a command's own options


class Job(NamedTuple):
    work: Work
    arguments: dict[str, Any]  # of `work`
    options: dict[str, Any]  # of `detofu.open`
    strict: bool = False
    verbose: bool = False
    is_gate: bool = False  # its exit code must be right even if nobody reads its output
