"""Refuse a PDF that is past a limit. Time and memory are watched from outside, in `_cli.batch`."""

from detofu.settings import MEGABYTE, Limits


class PastLimitError(Exception):
    """A limit is exceeded. The caller adds the file's name, and raises `LimitError`."""

    def __init__(self, what: str, limit: str) -> None:
        option = limit.replace("_", "-")
        super().__init__(f"{what}; raise --max-{option} (Limits.{limit}) to read it all the same")


def check_file_size(size: int, limits: Limits) -> None:
    if size > limits.file_mb * MEGABYTE:
        raise PastLimitError(f"it is larger than {limits.file_mb} MB", "file_mb")
