"""Write a file whole or not at all."""

import os
import secrets
import shutil
from pathlib import Path

from detofu.errors import OutputError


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


def write_whole(target: Path, data: bytes) -> None:
    try:
        if target.exists() and not target.is_file():  # a pipe or a device must not be replaced
            target.write_bytes(data)
        else:
            _replace(target.resolve(), data)
    except OSError as error:
        raise OutputError(
            f"{target}: cannot write it: {(error.strerror or str(error)).lower()}"
        ) from error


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
