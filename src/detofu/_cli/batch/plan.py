"""Turn the paths on a command line into tasks, and refuse outputs that would destroy a file."""

import io
import os
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from detofu._cli.batch.folders import search
from detofu._cli.batch.receipts import Receipts
from detofu._cli.batch.tasks import Outcome, Planned, Task
from detofu._io.files import check_target, identity, is_stored, real_path
from detofu._io.source import read_source
from detofu.errors import ExitCode, InputError, OutputError, UsageError
from detofu.settings import Limits

STANDARD_STREAM = "-"


class OutputGuard:
    """Refuses to write over an input or another output, or to give a PDF's name to other data."""

    def __init__(self, inputs: Iterable[Path]) -> None:
        self._inputs = set(map(identity, inputs))
        self._owners: dict[str, str] = {}

    def protect(self, source: Path) -> None:
        self._inputs.add(identity(source))

    def claim(
        self, target: Path, owner: str, *, is_pdf: bool = False, overwrite: bool = True
    ) -> None:
        """Reserve `target` for the result of `owner`, which is an input or an option."""
        if identity(target) in self._inputs and not _is_terminal_or_socket(target):
            raise OutputError(
                f"{target}: it is an input, which is never changed; choose another name"
            )
        if target.suffix.lower() == ".pdf" and not is_pdf:
            raise OutputError(f"{target}: this result is not a PDF; choose another name")
        if (first := self._owners.setdefault(real_path(target), owner)) != owner:
            raise OutputError(f"{owner}: its result, {target}, is also that of {first}")
        check_target(target, None, overwrite)


def _is_terminal_or_socket(path: Path) -> bool:
    """Such a file can safely be both standard input and standard output."""
    try:
        mode = path.stat().st_mode
    except OSError:
        return False
    return stat.S_ISCHR(mode) or stat.S_ISSOCK(mode)


@dataclass(frozen=True)
class Destination:
    """Where results go: to `file`, into `folder`, in place, or else to standard output."""

    file: Path | None = None
    folder: Path | None = None
    in_place: bool = False
    suffix: str | None = None  # of results in `folder`; None keeps the input's suffix
    parts: str | None = None  # if a result is several files, the glob pattern of the parts' names
    is_pdf: bool = False
    overwrite: bool = True
    skip_existing: bool = False

    def target(self, source: Path, relative: Path) -> Path | None:
        if self.folder is not None:
            return self.folder / relative.with_suffix(self.suffix or relative.suffix)
        return source if self.in_place else self.file


@dataclass(frozen=True)
class Resumption:
    """How --skip-existing knows that a task was done, and with which exit code."""

    needs_receipt: bool  # a file's presence does not tell a verdict, or that no part is missing
    receipts: Receipts | None  # only an output folder has them

    def verdict(self, task: Task, target: Path) -> ExitCode | None:
        if self.needs_receipt:
            return self.receipts.verdict(task) if self.receipts else None
        return ExitCode.DONE if is_stored(target) else None


def plan(
    paths: Sequence[str],
    destination: Destination,
    guard: OutputGuard,
    limits: Limits,
    resumption: Resumption,
) -> list[Planned]:
    planned: list[Planned] = []
    for path in dict.fromkeys(paths):
        if path != STANDARD_STREAM and os.path.isdir(path):  # noqa: PTH112 (Path's method may raise)
            planned += _of_folder(Path(path), destination)
        else:
            planned.append(_of_file(path, destination, guard, limits))
    for task, _ in planned:
        if isinstance(task.source, Path):
            guard.protect(task.source)
    return [
        (task, known or _outcome_without_reading(task, destination, guard, resumption))
        for task, known in planned
    ]


def _of_file(given: str, destination: Destination, guard: OutputGuard, limits: Limits) -> Planned:
    piped = given == STANDARD_STREAM
    name, path = ("<stdin>", Path("/dev/stdin")) if piped else (given, Path(given))
    if not piped and os.path.isfile(path):  # noqa: PTH113
        return Task(name, path, destination.target(path, Path(path.name))), None
    try:  # a pipe is read here, because a worker cannot open it
        data = read_source(_standard_input() if piped else path, name, limits)
    except InputError as error:
        return Task(name, path), Outcome.of(error)
    if destination.in_place:
        raise UsageError(f"{name}: only a file can be repaired in place")
    guard.protect(path)  # standard input may be redirected from a file
    return Task(name, data, destination.target(path, Path(f"{path.stem}.pdf"))), None


def _standard_input() -> BinaryIO:
    return io.BytesIO() if sys.stdin is None else sys.stdin.buffer


def _of_folder(folder: Path, destination: Destination) -> Iterator[Planned]:
    # A repair in place must not change files outside the folders that the user named.
    contents = search(folder, destination.folder, follow_links=not destination.in_place)
    for path in contents.pdfs:
        yield Task(str(path), path, destination.target(path, path.relative_to(folder))), None
    for link in contents.unfollowed:
        warning = "this link to a folder is not followed; give it as an input to read its PDFs"
        yield Task(str(link), link), Outcome(warnings=[warning], skipped=True)
    errors = (
        contents.errors if contents.pdfs or contents.errors else {folder: "it has no PDF files"}
    )
    for place, message in errors.items():
        yield Task(str(place), place), Outcome.of(InputError(f"{place}: {message}"))


def _outcome_without_reading(
    task: Task, destination: Destination, guard: OutputGuard, resumption: Resumption
) -> Outcome | None:
    """The outcome of a task that is skipped or whose output is refused. None if it must be run."""
    if task.target is None or destination.in_place:
        return None
    overwrite = destination.overwrite or (destination.skip_existing and is_stored(task.target))
    try:
        guard.claim(task.target, task.name, is_pdf=destination.is_pdf, overwrite=overwrite)
    except OutputError as error:
        return Outcome.of(error)
    code = resumption.verdict(task, task.target) if destination.skip_existing else None
    if code is None:
        return None
    warnings = ["skipped; the run that wrote its result found broken text"] if code else []
    return Outcome(warnings=warnings, code=code, skipped=True)
