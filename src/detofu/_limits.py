"""Refuse a PDF that is past a limit. Time and memory are watched from outside, in `_batch`."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pikepdf

from detofu.settings import MEGABYTE, Limits

_INFLATERS = ("flate_max_memory", "png_max_memory", "run_length_max_memory", "tiff_max_memory")
_LOCK = threading.RLock()


class PastLimitError(Exception):
    """Its message lacks the file's name, which the stages do not know."""

    def __init__(self, what: str, limit: str) -> None:
        option = limit.replace("_", "-")
        super().__init__(f"{what}; raise --max-{option} (Limits.{limit}) to read it all the same")


class _InflatedError(Exception):
    pass


def decoded(stream: pikepdf.Object) -> bytes | None:
    """A stream's data, or None if it is damaged."""
    try:
        return stream.read_bytes()
    except pikepdf.PikepdfError as error:
        if "memory limit exceeded" in str(error):  # qpdf has no error class for it
            raise _InflatedError from error
        return None


@contextmanager
def bounded_streams(limits: Limits) -> Iterator[None]:
    """qpdf's limits belong to the process, so one thread at a time sets them and puts them back."""
    bound: dict[str, Any] = dict.fromkeys(_INFLATERS, min(limits.stream_mb * MEGABYTE, 2**31 - 1))
    with _LOCK:
        before: dict[str, Any] = pikepdf.settings.set_qpdf_limits(**bound)
        try:
            yield
        except _InflatedError:
            what = f"a stream inflates to more than {limits.stream_mb} MB"
            raise PastLimitError(what, "stream_mb") from None
        finally:
            pikepdf.settings.set_qpdf_limits(**before)
