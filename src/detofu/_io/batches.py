"""Work on many pages at once: for one page, NumPy's overhead would outweigh its work."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")


def batches(
    items: Iterable[_Item], size: Callable[[_Item], int], enough: int
) -> Iterator[list[_Item]]:
    """In order. Each batch ends with the item that brings its size up to `enough`."""
    batch, total = list[_Item](), 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= enough:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
