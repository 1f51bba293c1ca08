"""Standard output and standard error. We write past Python's buffers, so none is left to fail."""

import sys
from contextlib import suppress
from typing import TextIO

from detofu._io.files import write_all
from detofu._io.messages import printable


def write_result(data: bytes) -> None:
    """A `BrokenPipeError` means that the reader has had enough, as `head` does."""
    if sys.stdout is None:
        raise OSError("standard output is closed")
    _write(sys.stdout, data)


def say(message: str) -> None:
    write_message(f"detofu: {printable(message)}\n")


def write_message(text: str) -> None:
    """A message that nobody can read changes neither the results nor the exit code."""
    if sys.stderr is not None:
        with suppress(OSError):
            _write(sys.stderr, text.encode(sys.stderr.encoding, "backslashreplace"))


def _write(stream: TextIO, data: bytes) -> None:
    stream.flush()
    write_all(getattr(stream.buffer, "raw", stream.buffer), data)
