"""Changes to a PDF that last only while it is being saved."""

from collections.abc import Iterator
from contextlib import contextmanager

import pikepdf
from pikepdf import Name


@contextmanager
def entry(holder: pikepdf.Object, key: Name, value: pikepdf.Object | None) -> Iterator[None]:
    """A value of None takes the entry out."""
    before = holder.get(key)
    _put(holder, key, value)
    try:
        yield
    finally:
        _put(holder, key, before)


def _put(holder: pikepdf.Object, key: Name, value: pikepdf.Object | None) -> None:
    if value is not None:
        holder[key] = value
    elif key in holder:
        del holder[key]


@contextmanager
def content(stream: pikepdf.Object, data: bytes) -> Iterator[None]:
    before = stream.read_bytes(pikepdf.StreamDecodeLevel.specialized)
    stream.write(data)
    try:
        yield
    finally:
        stream.write(before)
