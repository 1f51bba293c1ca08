"""How well a recogniser reads the held-out families from shapes alone, with no context."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from detofu._classify.glyphs.classifier import Recogniser
from detofu._scripts.properties import script
from training.characters import Shape
from training.drawings import Drawings

_SAMPLE = 40_000
_GROUPS = {"Hani": "ideographs", "Hang": "Hangul", "Hira": "kana", "Kana": "kana", "Latn": "Latin",
           "Cyrl": "Cyrillic, Greek", "Grek": "Cyrillic, Greek"}  # fmt: skip
_PLAINLY_FALSE = 2.5  # nats by which the full network prefers another shape


def sample(held_out: Drawings, emphasis: NDArray[np.float32]) -> Drawings:
    """Random drawings, among which each shape is as frequent as it is in training."""
    labels = held_out.labels
    chances = np.float64(emphasis[labels]) / np.bincount(labels)[labels]
    rows = np.random.default_rng(0).choice(len(labels), _SAMPLE, p=chances / chances.sum())
    return Drawings(held_out.pictures[rows], held_out.geometry[rows], labels[rows])


def report(folder: Path, drawn: Drawings, shapes: list[Shape]) -> None:
    """Print the error rates on a `sample`."""
    model = Recogniser(folder)
    pictures, geometry, labels = drawn.pictures, drawn.geometry, drawn.labels
    predictions = model.look(pictures, geometry)
    right = np.array([prediction.shapes[0] for prediction in predictions]) == labels
    confirmed = np.isin(range(_SAMPLE), list(model.confirm(pictures, geometry, labels)))
    groups = np.array([_group(shapes[label]) for label in labels])
    for name in [*sorted(set(groups)), "all"]:
        of = (groups == name) | (name == "all")
        print(f"{name}: {1 - right[of].mean():.2%} misread, {confirmed[of].mean():.0%} confirmed")

    plain = model.plain_square_letters(pictures, geometry)
    unlike = sum(each.shapes[0] != predictions[row].shapes[0] for row, each in plain.items())
    print(f"the quick network reads {len(plain)} square letters, {unlike} unlike the full one")

    lies = np.array(
        [_likeliest_lie(prediction.shapes, prediction.likelihoods) for prediction in predictions]
    )
    passed = model.confirm(pictures, geometry, lies)
    print(f"the likeliest plainly false claim: {len(passed) / _SAMPLE:.3%} confirmed")


def _group(shape: Shape) -> str:
    first = shape.texts[0][0] if shape.texts else " "
    return "digits" if first.isdecimal() else _GROUPS.get(script(first), "marks")


def _likeliest_lie(shapes: list[int], likelihoods: list[float]) -> int:
    behind = likelihoods[0] - np.array(likelihoods)
    return shapes[np.where(behind > _PLAINLY_FALSE, behind, np.inf).argmin() or -1]
