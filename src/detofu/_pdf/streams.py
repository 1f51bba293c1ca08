"""Decode streams, within the limit on their size."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pikepdf

from detofu._io.limits import PastLimitError
from detofu.settings import MEGABYTE, Limits

_INFLATERS = ("flate_max_memory", "png_max_memory", "run_length_max_memory", "tiff_max_memory")
_LOCK = threading.RLock()


class _InflatedError(Exception):
    pass


def decoded(stream: pikepdf.Object) -> bytes | None:
    """A stream's data, or None if it is damaged."""
    try:
        return stream.read_bytes(pikepdf.StreamDecodeLevel.specialized)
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
