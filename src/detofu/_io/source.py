"""Read the caller's path, bytes or stream, or say in one line why it cannot be read."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from detofu._io.limits import PastLimitError, check_file_size
from detofu._io.messages import cause
from detofu.errors import InputError, LimitError
from detofu.settings import Limits

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO

_CHUNK = 1 << 22  # bytes


class Original(NamedTuple):
    """The input, read into memory, so that its file is neither held open nor at risk."""

    name: str
    data: bytes
    path: Path | None = None

    @classmethod
    def read(cls, source: Source, limits: Limits) -> "Original":
        if isinstance(source, bytes | bytearray | memoryview):
            with _naming_faults("<bytes>"):
                check_file_size(memoryview(source).nbytes, limits)
            return cls("<bytes>", bytes(source))
        is_path = isinstance(source, str | os.PathLike)
        named = source if is_path else getattr(source, "name", None)
        path = Path(named) if isinstance(named, str | os.PathLike) else None
        name = str(path or "<stream>")
        if isinstance(source, io.TextIOBase):
            raise InputError(f"{name}: it is open as text; open it in binary mode")
        return cls(name, read_source(source, name, limits), path and path.absolute())


def read_source(source: str | os.PathLike[str] | BinaryIO, name: str, limits: Limits) -> bytes:
    with _naming_faults(name):
        return _read_within(source, limits)


@contextmanager
def _naming_faults(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{name}: {cause(error)}") from error
    except PastLimitError as error:
        raise LimitError(f"{name}: {error}") from None


def _read_within(source: str | os.PathLike[str] | BinaryIO, limits: Limits) -> bytes:
    """Refuse a file that is too large before reading it, and a pipe once it passes the limit."""
    if isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            return _read_within(file, limits)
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
