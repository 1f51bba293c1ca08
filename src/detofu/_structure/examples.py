"""The examples that the models of tables and blocks rate, as a column for each feature."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain

import numpy as np

from detofu._values import Floats, Ints

_MISSING = np.array([np.nan])

Features = dict[str, np.ndarray]
"""Named features, each with a value for every example. NaN stands for a missing value."""


def by_feature(examples: Sequence[Mapping[str, float]]) -> Features:
    """The examples as one column for each feature. There must be at least one, and all alike."""
    values = np.fromiter(chain.from_iterable(example.values() for example in examples), float)
    return dict(zip(examples[0], values.reshape(len(examples), -1).T, strict=True))


def concatenated(parts: Sequence[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def named(features: Features, **rows: Ints) -> Features:
    """The features of some examples, under each keyword as a prefix. Row -1 has missing values."""
    table = np.full((len(features), len(next(iter(features.values()))) + 1), np.nan, np.float32)
    table[:, :-1] = list(features.values())
    found: Features = {}
    for prefix, own in rows.items():
        found.update(zip(prefixed(prefix, *features), table.take(own, axis=1), strict=True))
    return found


@cache
def prefixed(prefix: str, *names: str) -> list[str]:
    return [f"{prefix}_{name}" for name in names]


def at(values: np.ndarray, rows: np.ndarray) -> Floats:
    """The values in some rows, with NaN for row -1."""
    return np.concatenate((values, _MISSING))[rows]


def means(groups: Ints, values: np.ndarray, count: int = 0) -> Floats:
    """The mean of the values in each group, or 0 in an empty group."""
    return np.bincount(groups, values, count) / np.maximum(np.bincount(groups, None, count), 1)
