"""Turn the paths on a command line into tasks, and refuse those that would lose something."""

import io
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from detofu._cli.batch.guard import Guard, real_path
from detofu._cli.batch.tasks import Outcome, Planned, Task
from detofu._io.messages import cause
from detofu._io.source import read_source
from detofu.errors import InputError, OutputError, UsageError
from detofu.settings import Limits

STANDARD_STREAM = "-"


@dataclass(frozen=True)
class Destination:
    """Where results go: to standard output, unless one of the first three says otherwise."""

    file: Path | None = None
    folder: Path | None = None
    in_place: bool = False
    suffix: str | None = None  # in a folder; None keeps the input's
    parts: str | None = None  # the pattern of their names, if a result is several files
    is_pdf: bool = False
    overwrite: bool = True
    skip_existing: bool = False
    _wholes: dict[Path, set[str]] = field(default_factory=dict)  # that have parts, by folder

    def target(self, source: Path, relative: Path) -> Path | None:
        if self.folder is not None:
            return self.folder / relative.with_suffix(self.suffix or relative.suffix)
        return source if self.in_place else self.file

    def has(self, target: Path) -> bool:
        if self.parts is None:
            return os.path.isfile(target)  # noqa: PTH113 (this one never raises)
        if target.parent not in self._wholes:
            parts = target.parent.glob(f"*.{self.parts}{target.suffix}")
            self._wholes[target.parent] = {Path(part.stem).stem for part in parts}
        return target.stem in self._wholes[target.parent]


def plan(
    paths: Sequence[str], destination: Destination, guard: Guard, limits: Limits
) -> list[Planned]:
    planned: list[Planned] = []
    for path in dict.fromkeys(paths):
        if path != STANDARD_STREAM and os.path.isdir(path):  # noqa: PTH112 (this one never raises)
            planned += _of_folder(Path(path), destination)
        else:
            planned.append(_of_file(path, destination, guard, limits))
    for task, _ in planned:
        if isinstance(task.source, Path):
            guard.protect(task.source)
    return [(task, known or _outcome_unread(task, destination, guard)) for task, known in planned]


def _of_file(given: str, destination: Destination, guard: Guard, limits: Limits) -> Planned:
    piped = given == STANDARD_STREAM
    name, path = ("<stdin>", Path("/dev/stdin")) if piped else (given, Path(given))
    if not piped and os.path.isfile(path):  # noqa: PTH113
        return Task(name, path, destination.target(path, Path(path.name))), None
    try:  # a worker cannot reach our pipes
        data = read_source(_standard_input() if piped else path, name, limits)
    except InputError as error:
        return Task(name, path), Outcome.of(error)
    if destination.in_place:
        raise UsageError(f"{name}: only a file can be repaired in place")
    guard.protect(path)  # the shell may have opened a file there
    return Task(name, data, destination.target(path, Path(f"{path.stem}.pdf"))), None


def _standard_input() -> BinaryIO:
    return io.BytesIO() if sys.stdin is None else sys.stdin.buffer


def _of_folder(folder: Path, destination: Destination) -> Iterator[Planned]:
    faults: list[OSError] = []
    results = destination.folder and real_path(destination.folder)
    found = False
    for parent, children, names in os.walk(folder, onerror=faults.append):
        children[:] = sorted(name for name in children if real_path(Path(parent, name)) != results)
        # macOS leaves a "._" file beside each file on foreign disks and in archives.
        for name in sorted(n for n in names if n.lower().endswith(".pdf") and n[:2] != "._"):
            path, found = Path(parent, name), True
            yield Task(str(path), path, destination.target(path, path.relative_to(folder))), None
    messages = {error.filename: cause(error) for error in faults}
    for place, message in (
        messages if found or faults else {folder: "it has no PDF files"}
    ).items():
        yield Task(str(place), Path(place)), Outcome.of(InputError(f"{place}: {message}"))


def _outcome_unread(task: Task, destination: Destination, guard: Guard) -> Outcome | None:
    """Its result may not be written, or need not be."""
    if task.target is None or destination.in_place:
        return None
    skipped = destination.skip_existing and destination.has(task.target)
    overwrite = destination.overwrite or skipped
    try:
        guard.claim(task.target, task.name, is_pdf=destination.is_pdf, overwrite=overwrite)
    except OutputError as error:
        return Outcome.of(error)
    return Outcome(skipped=True) if skipped else None
