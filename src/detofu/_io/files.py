"""Read a file within bounds, and write one whole or not at all."""

import io
import os
import secrets
import select
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from detofu._io.limits import check_file_size
from detofu._io.messages import cause
from detofu.errors import OutputError
from detofu.settings import Limits

_CHUNK = 1 << 22


def read_within(source: str | os.PathLike[str] | BinaryIO, limits: Limits) -> bytes:
    """A file that is too large is refused unread, and a pipe as soon as it has given too much."""
    if isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            return read_within(file, limits)
    if isinstance(source, io.BufferedReader | io.FileIO | io.BytesIO) and source.seekable():
        start = source.tell()
        size = source.seek(0, os.SEEK_END) - start
        source.seek(start)
        check_file_size(size, limits)
    data = bytearray()
    while chunk := source.read(_CHUNK):
        data += chunk
        check_file_size(len(data), limits)
    return bytes(data)


def check_target(target: Path, source: Path | None, overwrite: bool) -> None:
    if os.path.isdir(target):  # noqa: PTH112 (unlike pathlib's, these never raise)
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
    """An unbuffered file may take only a part, and a pipe that does not block may take none."""
    rest = memoryview(data)
    while rest:
        if written := file.write(rest):
            rest = rest[written:]
        else:
            select.select([], [file], [])


def write_whole(target: Path, data: bytes) -> None:
    """A file that is replaced hands on its permissions and, where we may set it, its owner."""
    with naming_write_faults(target):
        if target.exists() and not target.is_file():  # a pipe or a device must not be replaced
            target.write_bytes(data)
        else:
            with _replacing(target, data):
                pass


def write_together(files: Mapping[Path, bytes]) -> None:
    """None takes its name until all are written, so one that is there vouches for the rest."""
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
        if old.st_nlink > 1:  # to write through the link could leave the file half written
            raise _refusal(target, "its other hard links would keep the old content")
        with _replacing(target, data) as new:
            if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
                raise _refusal(target, "it would lose its owner or its group")


def _refusal(target: Path, loss: str) -> OutputError:
    return OutputError(f"{target}: it is left as it was, since {loss}; use --output-dir")


@contextmanager
def _replacing(target: Path, data: bytes) -> Iterator[os.stat_result]:
    """The new file is written beside the old, and takes its name unless the block raises."""
    target = Path(os.path.realpath(target))
    part = target.with_name(f".detofu-{secrets.token_hex(6)}.part")
    try:
        with part.open("xb") as file:
            if target.exists():
                _hand_on_attributes(target, part)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield part.stat()
        part.replace(target)
    finally:
        part.unlink(missing_ok=True)


def _hand_on_attributes(old: Path, new: Path) -> None:
    if hasattr(os, "chown"):
        status = old.stat()
        with suppress(OSError):  # only root gives a file away, but others may set its group
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
    shutil.copystat(old, new)  # on Linux, with its extended attributes and so its access list
    os.utime(new)
