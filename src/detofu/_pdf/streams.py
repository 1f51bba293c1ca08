"""Decode streams, within the limit on their size."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream

from detofu._io.limits import PastLimitError
from detofu._pdf import lzw
from detofu._pdf.host import ENGINES
from detofu.settings import MEGABYTE, Limits

_INFLATERS = ("flate_max_memory", "png_max_memory", "run_length_max_memory", "tiff_max_memory")
_LARGEST_BOUND = 2**31 - 1  # that qpdf takes
_LZW = (Name.LZWDecode, Name.LZW)
_most_bytes = ContextVar[int | None]("most_bytes", default=None)


class _InflatedError(Exception):
    pass


@contextmanager
def bounded_streams(limits: Limits) -> Iterator[None]:
    """qpdf's limits belong to the process, so one thread at a time sets them and puts them back."""
    most = limits.stream_mb * MEGABYTE
    bound: dict[str, Any] = dict.fromkeys(_INFLATERS, min(most, _LARGEST_BOUND))
    with ENGINES:
        before: dict[str, Any] = pikepdf.settings.set_qpdf_limits(**bound)
        outer = _most_bytes.set(most)
        try:
            yield
        except _InflatedError:
            what = f"a stream inflates to more than {limits.stream_mb} MB"
            raise PastLimitError(what, "stream_mb") from None
        finally:
            _most_bytes.reset(outer)
            pikepdf.settings.set_qpdf_limits(**before)


def decoded(stream: pikepdf.Object) -> bytes | None:
    """A stream's data, or None if it is damaged. Of one that is cut off, what there is."""
    try:
        _check_lzw(stream)
        with ENGINES:  # or another thread's bound would hold for us
            data = stream.read_bytes(pikepdf.StreamDecodeLevel.specialized)
    except pikepdf.PikepdfError as error:
        if "memory limit exceeded" in str(error):  # qpdf has no error class for it
            raise _InflatedError from error
        return None
    if (most := _most_bytes.get()) and len(data) > most:
        raise _InflatedError
    return data


def decoded_bytes(data: bytes, filters: Sequence[pikepdf.Object]) -> bytes | None:
    with pikepdf.new() as scratch:
        return decoded(scratch.make_stream(data, Filter=Array(filters)))


def check_for_saving(pdf: pikepdf.Pdf) -> None:
    """Saving inflates each LZW stream, to deflate it instead."""
    for item in pdf.objects:
        if isinstance(item, Stream):
            _check_lzw(item)


def check_drawings(drawings: Iterable[object]) -> None:
    """Call this before PDFium draws forms or images: it bounds nothing."""
    waiting, seen = list(drawings), set()
    while waiting:
        if isinstance(stream := waiting.pop(), Stream) and stream.objgen not in seen:
            seen.add(stream.objgen)
            decoded(stream)
            resources = stream.get(Name.Resources)
            inner = resources.get(Name.XObject) if isinstance(resources, Dictionary) else None
            waiting += inner.values() if isinstance(inner, Dictionary) else ()


def _check_lzw(stream: pikepdf.Object) -> None:
    """qpdf bounds every filter but this one."""
    most, filters = _most_bytes.get(), _listed(stream.get(Name.Filter))
    for place, name in enumerate(filters):
        if most and name in _LZW:
            raw = stream.read_raw_bytes()
            earlier = [f for f in filters[:place] if isinstance(f, Name)]
            data = (decoded_bytes(raw, earlier) or b"") if earlier else raw
            if lzw.inflates_past(data, most, _early_change(stream, place)):
                raise _InflatedError


def _early_change(stream: pikepdf.Object, place: int) -> int:
    parameters = _listed(stream.get(Name.DecodeParms))[place : place + 1]
    return int(
        not any(isinstance(p, Dictionary) and p.get(Name.EarlyChange) == 0 for p in parameters)
    )


def _listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, Array) else [value]
