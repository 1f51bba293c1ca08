"""Run-length encoding for the tables that a document keeps for each of its pages.

A mark's size, direction, baseline, string and line are mostly those of the mark before it.
Stored as runs, a book's marks and lines take about a third of the memory.
"""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np

from detofu._values.columns import begins_run, run_lengths

_Expander = Callable[[], np.ndarray]  # gives a whole column again
_Table = TypeVar("_Table", bound="Packable")

_ROWS_LEFT_PLAIN = 200_000  # in a document; they take some 10 MB for each kind of table
_FEWEST_ROWS = 200  # the runs of a shorter column save nothing
_LEAST_MEAN_RUN = 4
_INTEGERS = {1: np.uint8, 2: np.uint16, 4: np.uint32, 8: np.uint64}  # by size
_COLUMNS_IN_USE = 64  # enough for the tables of two pages


def _encoded(column: object) -> _Expander | None:
    """A smaller stand-in for a column, if it has one."""
    if not isinstance(column, np.ndarray) or column.ndim != 1 or len(column) < _FEWEST_ROWS:
        return None
    if (runs := _runs(column)) or column.dtype.kind != "c":
        return runs
    # The points of a horizontal or vertical line have one coordinate in common.
    if runs := _runs(column.imag):
        return partial(_points, column.real.copy().view, runs, column.dtype)
    if runs := _runs(column.real):
        return partial(_points, runs, column.imag.copy().view, column.dtype)
    return None


def _runs(column: np.ndarray) -> _Expander | None:
    if (integers := _INTEGERS.get(column.itemsize)) is None:
        return None
    # Bits are compared, since -0.0 equals 0.0 but gives a vector another angle.
    begins = begins_run(column.view(integers))
    if np.count_nonzero(begins) * _LEAST_MEAN_RUN > len(column):
        return None
    starts = begins.nonzero()[0]
    return partial(np.repeat, column[starts], run_lengths(starts, len(column)).astype(np.int32))


def _points(xs: _Expander, ys: _Expander, kind: np.dtype) -> np.ndarray:
    points = xs().astype(kind)
    points.imag = ys()
    return points


@lru_cache(_COLUMNS_IN_USE)
def _expanded(column: _Expander) -> np.ndarray:
    expanded = column()
    expanded.flags.writeable = False  # a change would be lost with the cache
    return expanded


class Packable:
    """A frozen dataclass whose fields are columns of numbers."""

    def packed(self) -> Self:
        """An equal table that takes less memory. A column is expanded when it is read."""
        runs = {name: own for name, column in vars(self).items() if (own := _encoded(column))}
        if not runs:
            return self
        packed = copy(self)
        vars(packed)["_runs"] = vars(self).get("_runs", {}) | runs
        for name in runs:
            del vars(packed)[name]
        return packed

    if not TYPE_CHECKING:  # or a misspelt attribute would pass

        def __getattr__(self, name: str) -> Any:
            if (runs := vars(self).get("_runs", {}).get(name)) is None:
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            return _expanded(runs)


def packed_if_many(tables: Iterable[_Table], size: Callable[[_Table], int]) -> Iterator[_Table]:
    """The tables of a document's pages. The first stay as they are, since packing takes time."""
    rows = 0
    for table in tables:
        rows += size(table)
        yield table.packed() if rows > _ROWS_LEFT_PLAIN else table
