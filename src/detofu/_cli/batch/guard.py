"""The one place that decides whether the command may write to a path."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from detofu._io.files import check_target
from detofu.errors import OutputError


class Guard:
    """No output may replace a file that the run reads, another output, or a PDF by a slip."""

    def __init__(self, inputs: Iterable[Path]) -> None:
        self._inputs = set(map(_identity, inputs))
        self._owners: dict[str, str] = {}

    def protect(self, source: Path) -> None:
        self._inputs.add(_identity(source))

    def claim(
        self, target: Path, owner: str, *, is_pdf: bool = False, overwrite: bool = True
    ) -> None:
        """`owner` is the input or the option whose result is to be written there."""
        if _identity(target) in self._inputs and not _is_two_way(target):
            raise OutputError(
                f"{target}: it is an input, which is never changed; choose another name"
            )
        if target.suffix.lower() == ".pdf" and not is_pdf:
            raise OutputError(f"{target}: this result is not a PDF; choose another name")
        if (first := self._owners.setdefault(real_path(target), owner)) != owner:
            raise OutputError(f"{owner}: its result, {target}, is also that of {first}")
        check_target(target, None, overwrite)


def real_path(path: Path) -> str:
    return os.path.normcase(os.path.realpath(path))


def _identity(path: Path) -> tuple[int, int] | str:
    """The same under every name of a file, links and other cases of its letters included."""
    try:
        status = path.stat()
    except OSError:
        return real_path(path)
    return (status.st_dev, status.st_ino) if status.st_ino else real_path(path)


def _is_two_way(path: Path) -> bool:
    """A terminal or a socket may well be both standard input and standard output."""
    try:
        mode = path.stat().st_mode
    except OSError:
        return False
    return stat.S_ISCHR(mode) or stat.S_ISSOCK(mode)
