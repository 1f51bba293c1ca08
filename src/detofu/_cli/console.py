"""Write to standard output and standard error, unbuffered, so that no write can fail at exit."""

import errno
import sys
from contextlib import suppress
from typing import TextIO

from detofu._io.deflated import Data
from detofu._io.files import write_all
from detofu._io.messages import printable


def write_result(data: Data) -> None:
    """Write to standard output. This raises `BrokenPipeError` if the reader has closed the pipe."""
    if sys.stdout is None:
        raise OSError("standard output is closed")
    try:
        _write(sys.stdout, data)
    except OSError as error:
        if is_closed_pipe(error):
            raise BrokenPipeError from error
        raise


def is_closed_pipe(error: OSError) -> bool:
    """Windows gives EINVAL for a write to a pipe that its reader has closed."""
    return isinstance(error, BrokenPipeError) or (
        sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    )


def say(message: str) -> None:
    write_message(f"detofu: {printable(message)}\n")


def write_message(text: str) -> None:
    """Write to standard error. A failure is ignored, so that it cannot change the exit code."""
    if sys.stderr is not None:
        with suppress(OSError):
            _write(sys.stderr, text.encode(sys.stderr.encoding, "backslashreplace"))


def _write(stream: TextIO, data: Data) -> None:
    stream.flush()
    write_all(getattr(stream.buffer, "raw", stream.buffer), data)
