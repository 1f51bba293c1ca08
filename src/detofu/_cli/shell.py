"""Do what differs between shells: expand wildcards on Windows, and quote a command."""

import glob
import os
import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN_ON_WINDOWS = re.compile(r"[\w./\\:-]+")
_LIVE_IN_POWERSHELL = re.compile('[$`"“”„]')  # even between double quotes


def expanded(path: str) -> list[str]:
    """The paths that an input stands for. The shells of Windows leave wildcards to the program.

    Only `*` and `?` are wildcards, since no name there can hold them. Brackets are common in names.
    """
    if sys.platform != "win32" or os.path.lexists(path):
        return [path]
    return sorted(glob.glob(path.replace("[", "[[]"), recursive=True)) or [path]  # noqa: PTH207


def command_line(arguments: Iterable[str]) -> str:
    """A command that the user can paste into this system's shell."""
    return " ".join(map(_for_windows if sys.platform == "win32" else shlex.quote, arguments))


def _for_windows(argument: str) -> str:
    """Double quotes serve both cmd and PowerShell. An escape serves only the latter."""
    if _PLAIN_ON_WINDOWS.fullmatch(argument):
        return argument
    return '"' + _LIVE_IN_POWERSHELL.sub(r"`\g<0>", argument) + '"'
