"""The boosted trees that make each uncertain decision. training/layout/cutting.py fits them."""

from collections.abc import Callable
from enum import StrEnum, auto
from pathlib import Path

import numpy as np

from detofu._classify.trees import load_trees
from detofu._structure.examples import Features
from detofu._values import Floats

FOLDER = Path(__file__).with_name("trees")
_SUREST = 1e-4


class Question(StrEnum):
    CELL = auto()  # Is this phrase in a table?
    LINK = auto()  # Are these neighbouring phrases in one table?
    GAP = auto()  # Does this gap between two words separate cells?
    WRAP = auto()  # Is this phrase in the same cell as the one above it?
    ROW = auto()  # Does this line begin a row?
    HEADING = auto()  # Is this row a heading row?
    SPAN = auto()  # Does this cell cover exactly these rows, or these columns?
    CUT = auto()  # Is this table cut rightly?


_FILES = {question: FOLDER / f"{question}.onnx" for question in Question}

Ask = Callable[[Question, Features, object], Floats]
"""Gives the probability of yes for each example. Only training reads the third argument, which
tells it what each example is."""


def ask(question: Question, features: Features, _examples: object) -> Floats:
    return load_trees(_FILES[question]).probability(features).astype(float)


def log_odds(probabilities: Floats) -> Floats:
    within = probabilities.clip(_SUREST, 1 - _SUREST)
    return np.log(within / (1 - within))


def doubts(name: str, probabilities: Floats) -> dict[str, float]:
    """How likely some decisions are to be wrong: the least sure one, and all together."""
    each = np.minimum(probabilities, 1 - probabilities)
    return {f"{name}_worst": each.max(initial=0), f"{name}_doubt": each.sum()}
