"""The errors that detofu raises, and the exit codes of its command."""

from enum import IntEnum


class ExitCode(IntEnum):
    DONE = 0
    UNEXPECTED = 1
    USAGE = 2
    UNREADABLE_INPUT = 3
    PASSWORD_NEEDED = 4
    CANNOT_WRITE = 5
    BROKEN_TEXT = 6
    INTERRUPTED = 130


class DetofuError(Exception):
    """The base of detofu's errors. Each message names the file and the cause."""

    exit_code = ExitCode.UNEXPECTED


class UsageError(DetofuError, ValueError):
    """An option makes no sense, such as a page that the file does not have."""

    exit_code = ExitCode.USAGE


class InputError(DetofuError):
    """The source is missing, empty, truncated, damaged or not a PDF."""

    exit_code = ExitCode.UNREADABLE_INPUT


class LimitError(InputError):
    """The source is past one of the `Limits`."""


class PasswordError(DetofuError):
    """The source is locked, and the password is missing or wrong."""

    exit_code = ExitCode.PASSWORD_NEEDED


class OutputError(DetofuError):
    """The target cannot be written, or writing it would lose something."""

    exit_code = ExitCode.CANNOT_WRITE


class ModelError(DetofuError):
    """The installed recogniser or language tables are missing or damaged."""
