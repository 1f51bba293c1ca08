"""Run the boosted decision trees that weigh the features of a line, a gap or a table.

`training/layout/boosting.py` fits them. Each ONNX file names its own features and classes.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from detofu._classify.runtime import session

Features = Mapping[str, ArrayLike]
"""A column for each feature, with a row for each example. NaN stands for a missing value."""


class BoostedTrees:
    def __init__(self, network: bytes) -> None:
        self._session = session(network)
        about = self._session.get_modelmeta().custom_metadata_map
        self.features: list[str] = about["features"].split(",")
        self.classes: list[str] = about["classes"].split(",")

    def probabilities(self, features: Features) -> NDArray[np.float32]:
        """For each example, the probability of each of `classes`."""
        rows = np.array([features[name] for name in self.features], np.float32).T
        if not len(rows):
            return np.zeros((0, len(self.classes)), np.float32)
        return self._session.run(None, {"features": np.ascontiguousarray(rows)})[0]

    def probability(self, features: Features) -> NDArray[np.float32]:
        """For each example, the probability that the answer to a yes-or-no question is yes."""
        return self.probabilities(features)[:, self.classes.index("True")]


@cache
def load_trees(path: Path) -> BoostedTrees:
    return BoostedTrees(path.read_bytes())
