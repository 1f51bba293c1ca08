"""Write a file completely or not at all."""

import os
import secrets
import select
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from detofu._io.messages import cause
from detofu.errors import OutputError


def check_target(target: Path, source: Path | None, overwrite: bool) -> None:
    if os.path.isdir(target):  # noqa: PTH112 (unlike pathlib, os.path never raises)
        raise OutputError(f"{target}: it is a folder; give a file's name")
    if not os.path.exists(target):  # noqa: PTH110
        return
    if source is not None and os.path.exists(source) and target.samefile(source):  # noqa: PTH110
        raise OutputError(f"{target}: it is the input, which is never changed; choose another name")
    if not overwrite:
        raise OutputError(
            f"{target}: it exists already; use --force (overwrite=True) to replace it"
        )


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"{folder}: cannot make this folder: {cause(error)}") from error


@contextmanager
def naming_write_faults(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"{target}: cannot write it: {cause(error)}") from error


def write_all(file: BinaryIO, data: bytes) -> None:
    """Write all the data, although an unbuffered file or a non-blocking pipe may take less."""
    rest = memoryview(data)
    while rest:
        if written := file.write(rest):
            rest = rest[written:]
        else:
            select.select([], [file], [])


def write_whole(target: Path, data: bytes) -> None:
    """Write atomically. A replaced file keeps its permissions and, if allowed, its owner."""
    with naming_write_faults(target):
        if target.exists() and not target.is_file():  # a pipe or a device must not be replaced
            target.write_bytes(data)
        else:
            with _replacing(target, data):
                pass


def write_together(files: Mapping[Path, bytes]) -> None:
    """Write several files. None gets its final name until all have been written."""
    with ExitStack() as stack:
        for target, data in files.items():
            stack.enter_context(naming_write_faults(target))
            stack.enter_context(_replacing(target, data))


def write_in_place(target: Path, data: bytes) -> None:
    """Change a file's content, or refuse if anything else about it would be lost."""
    with naming_write_faults(target):
        if target.read_bytes() == data:
            return
        old = target.stat()
        if old.st_nlink > 1:  # overwriting, which keeps links, could leave half a file
            raise _refusal(target, "its other hard links would keep the old content")
        with _replacing(target, data) as new:
            if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
                raise _refusal(target, "it would lose its owner or its group")


def _refusal(target: Path, loss: str) -> OutputError:
    return OutputError(f"{target}: it is left as it was, since {loss}; use --output-dir")


@contextmanager
def _replacing(target: Path, data: bytes) -> Iterator[os.stat_result]:
    """Write to a temporary file, which replaces the target unless the `with` block raises."""
    target = Path(os.path.realpath(target))
    part = target.with_name(f".detofu-{secrets.token_hex(6)}.part")
    try:
        with part.open("xb") as file:
            if target.exists():
                _copy_attributes(target, part)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield part.stat()
        part.replace(target)
    finally:
        part.unlink(missing_ok=True)


def _copy_attributes(old: Path, new: Path) -> None:
    if hasattr(os, "chown"):
        status = old.stat()
        with suppress(OSError):  # only root may change the owner, but others may change the group
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
    shutil.copystat(old, new)  # on Linux, this also copies the access control list
    os.utime(new)
