"""Receipts say what a result's files cannot: the verdict on their PDF, and that none is missing.

`check`, `--strict` and CSV tables keep one for each PDF, in a hidden folder of `--output-dir`.
A receipt is only ever a reason to skip work or to remove a file. So one that is missing or cannot
be read costs time, and nothing else.
"""

import hashlib
import json
import os
from pathlib import Path
from typing import NamedTuple

from detofu._cli.batch.tasks import Job, Task
from detofu._io.deflated import Data, pieces
from detofu.errors import ExitCode

_FOLDER = ".detofu"
# The limits do not change a result, and a password must not be stored, even as a digest.
_UNRECORDED_OPTIONS = {"limits", "password"}


class Receipt(NamedTuple):
    """What detofu wrote for one PDF."""

    source: str  # changes when the PDF does
    settings: str  # changes when the options do
    files: dict[str, list[str]]  # by name, the digests of the contents that detofu gave the file
    code: ExitCode | None = None  # None until all the files are in place

    def vouches_for(self, path: Path) -> bool:
        """Did detofu write this file, and has nobody edited it since?"""
        return path.name in self.files and digest_of_file(path) in self.files[path.name]

    def to_bytes(self) -> bytes:
        return json.dumps(self._asdict(), sort_keys=True).encode()


class Receipts:
    """The receipts of one output folder, as one job sees them."""

    def __init__(self, folder: Path, job: Job) -> None:
        self._folder = folder
        options = {k: v for k, v in job.options.items() if k not in _UNRECORDED_OPTIONS}
        corrections = list(map(stamp, job.options["corrections"]))
        settings = [job.arguments, options, corrections, job.strict]
        self.settings = digest(json.dumps(settings, default=str, sort_keys=True).encode())

    def path(self, target: Path) -> Path:
        """The name has no suffix, so that no search for results finds it."""
        name = os.fsencode(target.relative_to(self._folder).as_posix())
        return self._folder / _FOLDER / digest(name)

    def load(self, target: Path) -> Receipt | None:
        try:
            source, settings, files, code = Receipt(**json.loads(self.path(target).read_bytes()))
            return Receipt(source, settings, dict(files), None if code is None else ExitCode(code))
        except (OSError, TypeError, ValueError):
            return None

    def verdict(self, task: Task) -> ExitCode | None:
        """The exit code of an earlier run that did this same task whole, if there was one."""
        assert task.target is not None
        receipt = self.load(task.target)
        if not receipt or (receipt.source, receipt.settings) != (stamp(task.source), self.settings):
            return None
        paths = (task.target.parent / name for name in receipt.files)
        return receipt.code if all(map(os.path.isfile, paths)) else None


def stamp(source: Path | bytes) -> str:
    """A file's size and time of change, which tell that it has changed without reading it."""
    if isinstance(source, bytes):
        return digest(source)
    try:
        status = source.stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns}"


def digest(data: Data) -> str:
    hashed = hashlib.blake2b(digest_size=16)
    for piece in pieces(data):
        hashed.update(piece)
    return hashed.hexdigest()


def digest_of_file(path: Path) -> str | None:
    try:
        return digest(path.read_bytes()) if path.is_file() else None
    except OSError:
        return None
