"""Group small items, since NumPy's overhead on a single page would outweigh its work."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")


def batches(
    items: Iterable[_Item], size: Callable[[_Item], int], enough: int
) -> Iterator[list[_Item]]:
    """Consecutive items, in groups whose total size is at least `enough` (except the last)."""
    batch, total = list[_Item](), 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= enough:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
