"""The shipped network, and the shapes that it knows."""

import json
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from detofu._classify import runtime
from detofu._values import Floats, Ints, Thresholds
from detofu.errors import ModelError

FOLDER = Path(__file__).with_name("model")
_BATCH = 64
_REMEMBERED = 20_000  # drawings, across the files of a run


class Sight(NamedTuple):
    """One drawing's embedding, and its best shapes with their log likelihoods."""

    embedding: Floats
    shapes: list[int]
    likelihoods: list[float]


class Recogniser:
    def __init__(self, folder: Path) -> None:
        self._session = runtime.session((folder / "network.onnx").read_bytes())
        self._prototypes = np.asarray(np.load(folder / "prototypes.npy", "r"))
        self._scales, *heights = np.load(folder / "measures.npy")
        self.heights: Floats = np.transpose(heights)  # each shape's usual bottom and top
        # Most shapes are one character in its plain form. The others are listed by number.
        labels = json.loads((folder / "labels.json").read_bytes())
        self._plain: str = labels["plain"]
        self._others: dict[int, tuple[str, list[str]]] = {n: (f, t) for n, f, t in labels["others"]}
        self._odd_level: float = labels["odd_level"]
        self.thresholds = Thresholds(**json.loads((folder / "thresholds.json").read_bytes()))
        self._remembered: dict[bytes, Sight] = {}

    def describe(self, shape: int) -> tuple[str, list[str]]:
        """A shape's form, and the texts that it may stand for."""
        return self._others.get(shape) or ("", [self._plain[shape]])

    def shapes_of(self, text: str) -> list[int]:
        """The shapes that a text is drawn as. A foreign script goes by its name."""
        plain = self._plain.find(text) if len(text) == 1 and text != " " else -1
        others = self._others_by_text.get(text, [])
        return [plain, *others] if plain >= 0 else others

    @cached_property
    def _others_by_text(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for shape, (form, texts) in self._others.items():
            for text in texts or [form]:
                found.setdefault(text, []).append(shape)
        return found

    def likelihoods(self, embedding: Floats, shapes: Ints | list[int]) -> Floats:
        return embedding @ self._prototypes[:, shapes] * self._scales[shapes] - self._odd_level

    def look(self, pictures: NDArray[np.uint8], geometry: Floats) -> list[Sight]:
        """Each distinct drawing is recognised once, and gives the same Sight wherever it comes."""
        if len(self._remembered) > _REMEMBERED:
            self._remembered = {}
        known, geometry = self._remembered, geometry.round(3)
        keys = [p.tobytes() + g.tobytes() for p, g in zip(pictures, geometry, strict=True)]
        new = list({key: row for row, key in enumerate(keys) if key not in known}.values())
        for at in range(0, len(new), _BATCH):
            rows = new[at : at + _BATCH]
            inputs: dict[str, Any] = {
                "pictures": pictures[rows, None] / np.float32(255),
                "geometry": geometry[rows],
                "prototypes": self._prototypes,
            }
            for row, embedding, shapes in zip(rows, *self._session.run(None, inputs), strict=True):
                likelihoods = self.likelihoods(embedding, shapes).tolist()
                known[keys[row]] = Sight(embedding, shapes.tolist(), likelihoods)
        return [known[key] for key in keys]


@cache
def recogniser() -> Recogniser:
    try:
        return Recogniser(FOLDER)
    except Exception as error:  # ONNX Runtime's errors have no common base
        raise ModelError(
            f"{FOLDER}: the recogniser cannot be loaded ({error}); reinstall detofu"
        ) from error
