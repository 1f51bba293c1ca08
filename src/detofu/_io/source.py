"""Read what the caller gave, or say in one line why it cannot be read."""

import io
import os
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from detofu._io.files import read_at_most
from detofu._io.limits import PastLimitError
from detofu._io.messages import cause
from detofu.errors import InputError, LimitError
from detofu.settings import MEGABYTE, Limits

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO


@dataclass(frozen=True)
class Original:
    """A source, read whole: the file is not held open, and cannot be harmed."""

    name: str
    data: bytes
    path: Path | None = None

    @classmethod
    def read(cls, source: Source, limits: Limits) -> "Original":
        original = cls._read(source, limits.file_mb * MEGABYTE)
        if len(original.data) > limits.file_mb * MEGABYTE:
            refusal = PastLimitError(f"it is larger than {limits.file_mb} MB", "file_mb")
            raise LimitError(f"{original.name}: {refusal}")
        return original

    @classmethod
    def _read(cls, source: Source, most: int) -> "Original":
        if isinstance(source, bytes | bytearray | memoryview):
            return cls("<bytes>", bytes(source))
        is_path = isinstance(source, str | os.PathLike)
        named = source if is_path else getattr(source, "name", None)
        path = Path(named) if isinstance(named, str | os.PathLike) else None
        name = str(path or "<stream>")
        if isinstance(source, io.TextIOBase):
            raise InputError(f"{name}: it is open as text; open it in binary mode")
        try:
            data = read_at_most(source, most + 1)
        except OSError as error:
            raise InputError(f"{name}: {cause(error)}") from error
        return cls(name, data, path and path.absolute())
