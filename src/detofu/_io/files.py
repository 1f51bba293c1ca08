"""Write a file completely or not at all."""

import os
import secrets
import select
import sys
import unicodedata
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from detofu._io.access import copy_access
from detofu._io.deflated import Data, pieces
from detofu._io.messages import cause
from detofu.errors import OutputError

_MOST_LINKS = 40  # in a chain, as on Linux


def real_path(path: Path) -> str:
    """A key that is the same for every spelling of a path, whether or not its file exists."""
    real = os.path.normcase(os.path.realpath(path))
    # By default, the disks of macOS ignore case and how an accent is encoded.
    return unicodedata.normalize("NFD", real).casefold() if sys.platform == "darwin" else real


def identity(path: Path) -> tuple[int, int] | str:
    """A key that is the same for every name of a file, including its hard links."""
    try:
        status = path.stat()
    except OSError:
        return real_path(path)
    return (status.st_dev, status.st_ino) if status.st_ino else real_path(path)


def is_stored(path: Path) -> bool:
    """Is this an ordinary file, and not a stream such as /dev/stdout that is redirected to one?"""
    return os.path.isfile(path) and _descriptor(path) is None  # noqa: PTH113 (Path's may raise)


def _descriptor(path: Path) -> int | None:
    """The open file descriptor that a path such as /dev/stdout or /dev/fd/3 stands for."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and real_path(path.parent) == real_path(Path("/dev/fd")):
            return int(path.name)
        if not os.path.islink(path):  # noqa: PTH114
            break
        path = path.parent / path.readlink()
    return None


def open_stream(path: Path, append: bool = False) -> BinaryIO:
    """Open for unbuffered writing. A descriptor is not opened again, which would empty its file."""
    if (descriptor := _descriptor(path)) is not None:
        return os.fdopen(os.dup(descriptor), "wb", buffering=0)
    return path.open("ab" if append else "wb", buffering=0)


def check_target(target: Path, source: Path | None, overwrite: bool) -> None:
    if os.path.isdir(target):  # noqa: PTH112 (unlike pathlib, os.path never raises)
        raise OutputError(f"{target}: it is a folder; give a file's name")
    if not os.path.exists(target):  # noqa: PTH110
        return
    if source is not None and os.path.exists(source) and target.samefile(source):  # noqa: PTH110
        raise OutputError(f"{target}: it is the input, which is never changed; choose another name")
    if not overwrite and _descriptor(target) is None:
        raise OutputError(
            f"{target}: it exists already; use --force (overwrite=True) to replace it"
        )


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"{folder}: cannot make this folder: {cause(error)}") from error


def remove(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(f"{path}: cannot remove this old file: {cause(error)}") from error


@contextmanager
def naming_write_faults(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"{target}: cannot write it: {cause(error)}") from error


def write_all(file: BinaryIO, data: Data) -> None:
    """Write all the data, although an unbuffered file or a non-blocking pipe may take less."""
    for piece in pieces(data):
        rest = memoryview(piece)
        while rest:
            if written := file.write(rest):
                rest = rest[written:]
            else:
                select.select([], [file], [])


def write_whole(target: Path, data: bytes) -> None:
    """Write atomically. A replaced file keeps its permissions and, if allowed, its owner."""
    write_together({target: data})


def write_together(files: Mapping[Path, Data]) -> None:
    """Write several files. None gets its final name until all have been written."""
    with ExitStack() as stack:
        for target, data in files.items():
            stack.enter_context(naming_write_faults(target))
            if is_stored(target) or not target.exists():
                stack.enter_context(_replacing(target, data))
            else:  # a pipe, a device or a descriptor must not be replaced
                with open_stream(target) as stream:
                    write_all(stream, data)


def write_in_place(target: Path, data: bytes) -> None:
    """Change a file's content, or refuse if anything else about it would be lost."""
    with naming_write_faults(target):
        if target.read_bytes() == data:
            return
        if target.stat().st_nlink > 1:  # overwriting, which keeps links, could leave half a file
            raise _refusal(target, "its other hard links would keep the old content")
        with _replacing(target, data) as lost:
            if lost:
                raise _refusal(target, f"it would lose {lost}")


def _refusal(target: Path, loss: str) -> OutputError:
    return OutputError(f"{target}: it is left as it was, since {loss}; use --output-dir")


def temporary_stem(target: Path) -> Path:
    """The path, less two suffixes, of every temporary file that is to become `target`."""
    real = Path(os.path.realpath(target))
    return real.with_name(f".detofu-{zlib.crc32(os.fsencode(real.name)):08x}")


@contextmanager
def _replacing(target: Path, data: Data) -> Iterator[str | None]:
    """Write to a temporary file, which replaces the target unless the `with` block raises.

    The block is told what the target would lose, if anything.
    """
    part = temporary_stem(target).with_suffix(f".{secrets.token_hex(4)}.part")
    try:
        with part.open("xb") as file:
            lost = copy_access(target, part) if target.exists() else None
            file.writelines(pieces(data))
            file.flush()
            os.fsync(file.fileno())
        yield lost
        part.replace(os.path.realpath(target))
    finally:
        part.unlink(missing_ok=True)
