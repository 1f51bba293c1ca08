"""Run-length encoding for the tables that a document keeps for each of its pages.

A mark's size, direction, string and line are mostly those of the mark before it. Stored as runs,
a book's marks and lines take less than half of the memory.
"""

from copy import copy
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

import numpy as np

_FEWEST_ROWS = 1000  # a shorter column is not worth the time
_LEAST_MEAN_RUN = 4
_COLUMNS_IN_USE = 64  # enough for the tables of two pages


class _RunColumn:
    def __init__(self, column: np.ndarray, starts: np.ndarray) -> None:
        self.values = column[starts]
        self.lengths = np.diff(starts, append=len(column)).astype(np.int32)


@lru_cache(_COLUMNS_IN_USE)
def _expanded(runs: _RunColumn) -> np.ndarray:
    return runs.values.repeat(runs.lengths)


def _encoded(column: object) -> _RunColumn | None:
    """The runs of a column, if it has few."""
    if not isinstance(column, np.ndarray) or column.ndim != 1 or len(column) < _FEWEST_ROWS:
        return None
    # Bits are compared, since -0.0 equals 0.0 but gives a vector another angle.
    bits = column.view(f"u{column.itemsize}") if column.itemsize <= 8 else None
    if bits is None or np.count_nonzero(new := bits[1:] != bits[:-1]) * _LEAST_MEAN_RUN > len(bits):
        return None
    return _RunColumn(column, np.append(0, new.nonzero()[0] + 1))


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
