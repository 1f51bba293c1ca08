"""Read a file within bounds, and write one whole or not at all."""

import os
import secrets
import shutil
from pathlib import Path
from typing import BinaryIO

from detofu._io.messages import cause
from detofu.errors import OutputError

_CHUNK = 1 << 22


def read_at_most(source: str | os.PathLike[str] | BinaryIO, size: int) -> bytes:
    if isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            return read_at_most(file, size)
    data = bytearray()
    while len(data) < size and (chunk := source.read(_CHUNK)):
        data += chunk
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


def write_whole(target: Path, data: bytes) -> None:
    try:
        if target.exists() and not target.is_file():  # a pipe or a device must not be replaced
            target.write_bytes(data)
        else:
            _replace(target.resolve(), data)
    except OSError as error:
        raise OutputError(f"{target}: cannot write it: {cause(error)}") from error


def _replace(target: Path, data: bytes) -> None:
    part = target.with_name(f".detofu-{secrets.token_hex(6)}.part")
    try:
        with part.open("xb") as file:
            if target.exists():
                shutil.copymode(target, part)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        part.replace(target)
    finally:
        part.unlink(missing_ok=True)
