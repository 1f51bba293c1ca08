"""Steps that are taken on many short columns.

`np.diff(prepend=...)`, `np.roll` and `np.r_` do the same, but spend more time on their arguments
than a page's column takes to compute.
"""

from typing import TypeVar

import numpy as np

from detofu._values.arrays import Bools, Ints

_Column = TypeVar("_Column", bound=np.ndarray)


def shifted(column: _Column, first: complex = 0) -> _Column:
    """For each row, the value of the row before it."""
    before = np.empty_like(column)
    before[:1], before[1:] = first, column[:-1]
    return before


def begins_run(column: np.ndarray) -> Bools:
    """For each row: is it the first, or does it differ from the row before it?"""
    begins = np.empty(len(column), bool)
    begins[:1] = True
    np.not_equal(column[1:], column[:-1], out=begins[1:])
    return begins


def run_lengths(starts: Ints, count: int) -> Ints:
    """The lengths of the runs that begin at `starts`, in a column of `count` rows."""
    ends = np.empty_like(starts)
    ends[:-1], ends[-1:] = starts[1:], count
    ends -= starts
    return ends
