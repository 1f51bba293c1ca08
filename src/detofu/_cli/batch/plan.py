"""Turn the paths on a command line into tasks, and refuse those that would lose something."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from detofu._cli.batch.tasks import Outcome, Task
from detofu._io.files import check_target, read_at_most
from detofu._io.messages import cause
from detofu.errors import DetofuError, InputError, OutputError, UsageError

STANDARD_STREAM = "-"
Planned = tuple[Task, Outcome | None]


@dataclass(frozen=True)
class Destination:
    """Where results go: to standard output, unless one of the first three says otherwise."""

    file: Path | None = None
    folder: Path | None = None
    in_place: bool = False
    suffix: str | None = None  # in a folder; None keeps the input's
    overwrite: bool = True
    skip_existing: bool = False

    def target(self, source: Path, relative: Path) -> Path | None:
        if self.folder is not None:
            return self.folder / relative.with_suffix(self.suffix or relative.suffix)
        return source if self.in_place else self.file


def plan(paths: Sequence[str], destination: Destination, most_bytes: int) -> list[Planned]:
    planned: list[Planned] = []
    for path in dict.fromkeys(paths):
        if path != STANDARD_STREAM and os.path.isdir(path):  # noqa: PTH112 (this one never raises)
            planned += _of_folder(Path(path), destination)
        else:
            planned.append(_of_file(path, destination, most_bytes))
    sources = {_real(task.source) for task, _ in planned if isinstance(task.source, Path)}
    claimed: dict[str, str] = {}
    return [(t, known or _objection(t, destination, sources, claimed)) for t, known in planned]


def _of_file(given: str, destination: Destination, most_bytes: int) -> Planned:
    piped = given == STANDARD_STREAM
    name, path = ("<stdin>", Path("/dev/stdin")) if piped else (given, Path(given))
    if not piped and os.path.isfile(path):  # noqa: PTH113
        return Task(name, path, destination.target(path, Path(path.name))), None
    try:  # a worker cannot reach our pipes
        data = read_at_most(_standard_input() if piped else path, most_bytes + 1)
    except OSError as error:
        return Task(name, path), Outcome.of(InputError(f"{name}: {cause(error)}"))
    if destination.in_place:
        raise UsageError(f"{name}: only a file can be repaired in place")
    if destination.file is not None:
        check_target(destination.file, path, overwrite=True)
    return Task(name, data, destination.target(path, Path(f"{path.stem}.pdf"))), None


def _standard_input() -> BinaryIO:
    return os.fdopen(0, "rb", closefd=False)


def _of_folder(folder: Path, destination: Destination) -> Iterator[Planned]:
    faults: list[OSError] = []
    results = destination.folder and _real(destination.folder)
    found = False
    for parent, children, names in os.walk(folder, onerror=faults.append):
        children[:] = sorted(name for name in children if _real(Path(parent, name)) != results)
        # macOS leaves a "._" file beside each file on foreign disks and in archives.
        for name in sorted(n for n in names if n.lower().endswith(".pdf") and n[:2] != "._"):
            path, found = Path(parent, name), True
            yield Task(str(path), path, destination.target(path, path.relative_to(folder))), None
    messages = {error.filename: cause(error) for error in faults}
    for place, message in (
        messages if found or faults else {folder: "it has no PDF files"}
    ).items():
        yield Task(str(place), Path(place)), Outcome.of(InputError(f"{place}: {message}"))


def _objection(
    task: Task, destination: Destination, sources: set[str], claimed: dict[str, str]
) -> Outcome | None:
    if task.target is None or destination.in_place:
        return None
    real = _real(task.target)
    try:
        if (first := claimed.setdefault(real, task.name)) != task.name:
            raise OutputError(f"{task.name}: its result, {task.target}, is also that of {first}")
        if real in sources:
            raise OutputError(f"{task.target}: it is an input, which is never changed")
        if destination.skip_existing and os.path.isfile(real):  # noqa: PTH113
            return Outcome(skipped=True)
        source = task.source if isinstance(task.source, Path) else None
        check_target(task.target, source, destination.overwrite)
    except DetofuError as error:
        return Outcome.of(error)
    return None


def _real(path: Path) -> str:
    return os.path.normcase(os.path.realpath(path))
