"""Decode streams, within the limit on their size (ISO 32000-1, 7.4)."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream

from detofu._io.limits import PastLimitError
from detofu._pdf.host import ENGINES
from detofu.settings import MEGABYTE, Limits

_INFLATERS = ("flate_max_memory", "png_max_memory", "run_length_max_memory", "tiff_max_memory")
_LARGEST_BOUND = 2**31 - 1  # the highest limit that qpdf accepts
_LZW = (Name.LZWDecode, Name.LZW)
# The last pikepdf for Intel Macs cannot stop inflating, so there a stream is measured afterwards.
_set_qpdf_limits: Any = getattr(pikepdf.settings, "set_qpdf_limits", lambda **_: {})
_most_bytes = ContextVar[int | None]("most_bytes", default=None)


_CLEAR, _END = 256, 257  # LZW's special codes
_FIRST_WIDTH, _LAST_WIDTH = 9, 12  # bits in an LZW code
_TABLE_SIZE = 1 << _LAST_WIDTH


class _InflatedError(Exception):
    """A stream is larger than the limit once it is decoded."""


@contextmanager
def bounded_streams(limits: Limits) -> Iterator[None]:
    """Limit the size of decoded streams. qpdf's limits are global, so this holds a lock."""
    most = limits.stream_mb * MEGABYTE
    bound: dict[str, Any] = dict.fromkeys(_INFLATERS, min(most, _LARGEST_BOUND))
    with ENGINES:
        before: dict[str, Any] = _set_qpdf_limits(**bound)
        outer = _most_bytes.set(most)
        try:
            yield
        except _InflatedError:
            what = f"a stream inflates to more than {limits.stream_mb} MB"
            raise PastLimitError(what, "stream_mb") from None
        finally:
            _most_bytes.reset(outer)
            _set_qpdf_limits(**before)


def decoded(stream: pikepdf.Object) -> bytes | None:
    """A stream's data, or None if it is damaged. A truncated stream gives what is there."""
    try:
        _check_lzw(stream)
        with ENGINES:  # otherwise another thread's limit could apply
            data = stream.read_bytes(pikepdf.StreamDecodeLevel.specialized)
    except pikepdf.PikepdfError as error:
        # Only the message tells. The same class reports bad predictor parameters, and
        # `qpdf_limit_errors` does not count the decoding limits.
        if "memory limit exceeded" in str(error):
            raise _InflatedError from error
        return None
    if (most := _most_bytes.get()) and len(data) > most:
        raise _InflatedError
    return data


def decoded_bytes(data: bytes, filters: Sequence[pikepdf.Object]) -> bytes | None:
    with pikepdf.new() as scratch:
        return decoded(scratch.make_stream(data, Filter=Array(filters)))


def check_for_saving(pdf: pikepdf.Pdf) -> None:
    """Check each LZW stream's size, since saving decodes it to compress it with Flate."""
    for item in pdf.objects:
        if isinstance(item, Stream):
            _check_lzw(item)


def check_drawings(drawings: Iterable[object]) -> None:
    """Check the size of forms and images before PDFium, which has no limit, draws them."""
    waiting, seen = list(drawings), set()
    while waiting:
        if isinstance(stream := waiting.pop(), Stream) and stream.objgen not in seen:
            seen.add(stream.objgen)
            decoded(stream)
            resources = stream.get(Name.Resources)
            inner = resources.get(Name.XObject) if isinstance(resources, Dictionary) else None
            waiting += inner.values() if isinstance(inner, Dictionary) else ()


def _check_lzw(stream: pikepdf.Object) -> None:
    """qpdf can limit the output of every filter except LZW."""
    most, filters = _most_bytes.get(), _listed(stream.get(Name.Filter))
    for place, name in enumerate(filters):
        if most and name in _LZW:
            raw = stream.read_raw_bytes()
            earlier = [f for f in filters[:place] if isinstance(f, Name)]
            data = (decoded_bytes(raw, earlier) or b"") if earlier else raw
            if lzw_inflates_past(data, most, _early_change(stream, place)):
                raise _InflatedError


def _early_change(stream: pikepdf.Object, place: int) -> int:
    parameters = _listed(stream.get(Name.DecodeParms))[place : place + 1]
    return int(
        not any(isinstance(p, Dictionary) and p.get(Name.EarlyChange) == 0 for p in parameters)
    )


def _listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, Array) else [value]


def lzw_inflates_past(data: bytes, most: int, early_change: int = 1) -> bool:
    """Does LZW data decode to over `most` bytes? Only lengths are tracked (7.4.4.2)."""
    if len(data) * _TABLE_SIZE <= most:  # no code stands for more bytes than the table has rows
        return False
    lengths = [1] * (_END + 1)  # the number of bytes that each code stands for
    total = previous = held = bits = 0
    width = _FIRST_WIDTH
    for byte in data:
        held, bits = held << 8 | byte, bits + 8
        if bits < width:
            continue
        bits -= width
        code, held = divmod(held, 1 << bits)
        if code == _CLEAR:
            del lengths[_END + 1 :]
            previous, width = 0, _FIRST_WIDTH
            continue
        if previous and len(lengths) < _TABLE_SIZE:
            lengths.append(previous + 1)
        if code == _END or code >= len(lengths):
            return False
        previous = lengths[code]
        total += previous
        if total > most:
            return True
        width = min((len(lengths) + early_change).bit_length(), _LAST_WIDTH)
    return False
