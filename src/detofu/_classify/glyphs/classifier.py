"""The shipped networks, and the shapes that they know. docs/model-card.md describes them.

A network turns a glyph's picture and geometry into an embedding. The cosine of the embedding with
a shape's prototype, scaled and offset, is the log likelihood of that shape.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from detofu._classify import runtime
from detofu._io.cores import in_threads
from detofu._values import Floats, Guess, Ints, Thresholds
from detofu.errors import ModelError

FOLDER = Path(__file__).with_name("model")
MIN_LETTER_HEIGHT = 0.35  # ems; typefaces vary too much in the size and place of smaller marks
_BATCH = 32
# To be confirmed, a claimed shape needs this log likelihood, and this lead over similar shapes.
_LEAST_CONFIRMED, _LEAST_LEAD = 7.0, 1.0
RARE_LEAD = 2.0  # a rare character must beat the first guess by this log likelihood
_REMEMBERED = 20_000  # the predictions for so many drawings are cached across files


class Prediction(NamedTuple):
    """One drawing's embedding, and its best shapes with their log likelihoods."""

    embedding: Floats
    shapes: list[int]
    likelihoods: list[float]
    is_quick: bool = False  # the quick network made it, and it lists only the claimed shape


class Recogniser:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._prototypes = np.asarray(np.load(folder / "prototypes.npy", "r"))
        self._rivals = np.asarray(np.load(folder / "rivals.npy", "r"))
        self._scales, *heights = np.load(folder / "measures.npy")
        self.heights: Floats = np.transpose(heights)  # each shape's usual bottom and top
        # Most shapes are one character in its plain form. The others are listed by number.
        labels = json.loads((folder / "labels.json").read_bytes())
        self._plain: str = labels["plain"]
        self._others: dict[int, tuple[str, list[str]]] = {n: (f, t) for n, f, t in labels["others"]}
        self._first_rare: int = labels["searched"]  # the search never gives the shapes from here on
        self._odd_level: float = labels["odd_level"]
        self.thresholds = Thresholds(**json.loads((folder / "thresholds.json").read_bytes()))
        self._remembered: dict[bytes, Prediction] = {}

    def describe(self, shape: int) -> tuple[str, list[str]]:
        """A shape's form, and the texts that it may stand for."""
        return self._others.get(shape) or ("", [self._plain[shape]])

    def best_texts(self, prediction: Prediction) -> list[str]:
        return self.describe(prediction.shapes[0])[1]

    def best_guess(self, prediction: Prediction) -> Guess:
        form, texts = self.describe(prediction.shapes[0])
        return Guess(texts[0] if texts else "", prediction.likelihoods[0], form)

    def shapes_of(self, text: str) -> list[int]:
        """The shapes that can show a text. Pass a script's name to get its "foreign" shape."""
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

    def likelihood(self, prediction: Prediction, shapes: list[int]) -> float:
        """The highest log likelihood among `shapes`."""
        if prediction.shapes[0] in shapes:  # recomputing would round differently from the search
            return prediction.likelihoods[0]
        fits = prediction.embedding @ self._prototypes[:, shapes] * self._scales[shapes]
        return float(fits.max()) - self._odd_level

    def rare_rival(self, prediction: Prediction) -> Guess | None:
        """The character outside the search that fits clearly better than any in it."""
        fits = prediction.embedding @ self._rare_prototypes - self._odd_level
        best = int(fits.argmax())
        leads = fits[best] > prediction.likelihoods[0] + RARE_LEAD
        return Guess(self._plain[self._first_rare + best], float(fits[best])) if leads else None

    @cached_property
    def _rare_prototypes(self) -> Floats:
        scaled: Floats = self._prototypes[:, self._first_rare :] * self._scales[self._first_rare :]
        return scaled

    def look(self, pictures: NDArray[np.uint8], geometry: Floats) -> list[Prediction]:
        """Run the full network and search all shapes. Equal drawings share one prediction."""
        if len(self._remembered) > _REMEMBERED:
            self._remembered = {}
        known, geometry = self._remembered, geometry.round(3)
        keys = [p.tobytes() + g.tobytes() for p, g in zip(pictures, geometry, strict=True)]
        if new := {key: row for row, key in enumerate(keys) if key not in known}:
            rows = list(new.values())
            [embeddings] = _run(self._full, pictures=pictures[rows], geometry=geometry[rows])
            known.update(zip(new, self._nearest(embeddings), strict=True))
        return [known[key] for key in keys]

    def confirm(
        self, pictures: NDArray[np.uint8], geometry: Floats, claimed: Ints
    ) -> dict[int, Prediction]:
        """Predictions for the rows that clearly show their claimed shapes.

        This costs a fraction of `look`: the quick network is a fifth of the size, and a drawing is
        compared only with the claimed shape and the shapes most like it.
        """
        [embeddings] = _run(self._quick, pictures=pictures, geometry=geometry)
        shapes = np.column_stack([claimed, self._rivals[claimed]])
        prototypes = self._prototypes.take(shapes, axis=1).astype(np.float32).transpose(1, 0, 2)
        fits = (embeddings[:, None] @ prototypes)[:, 0] * self._scales[shapes] - self._odd_level
        own, lead = fits[:, 0], fits[:, 0] - fits[:, 1:].max(axis=1)
        rows = np.flatnonzero((own > _LEAST_CONFIRMED) & (lead > _LEAST_LEAD))
        return {
            row: Prediction(embeddings[row], [int(claimed[row])], [float(own[row])], is_quick=True)
            for row in rows.tolist()
        }

    def _nearest(self, embeddings: Floats) -> Iterator[Prediction]:
        shapes, fits = _run(self._search, embeddings=embeddings)
        return map(Prediction, embeddings, shapes.tolist(), (fits - self._odd_level).tolist())

    @cached_property
    def _full(self) -> Any:
        return self._session("network.onnx")

    @cached_property
    def _quick(self) -> Any:
        return self._session("quick.onnx")

    @cached_property
    def _search(self) -> Any:
        return self._session("search.onnx", prototypes=self._prototypes)

    def _session(self, name: str, **constants: Any) -> Any:
        with _loading(self._folder):
            return runtime.session((self._folder / name).read_bytes(), **constants)


def _run(network: Any, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
    """Run a network in batches. Every input and output has a row for each drawing."""

    def batch(start: int) -> Any:
        rows = slice(start, start + _BATCH)
        return network.run(None, {name: column[rows] for name, column in inputs.items()})

    count = min(map(len, inputs.values()))
    outputs = in_threads(batch, range(0, count, _BATCH))
    return list(map(np.concatenate, zip(*outputs, strict=True)))


@cache
def recogniser() -> Recogniser:
    with _loading(FOLDER):
        return Recogniser(FOLDER)


@contextmanager
def _loading(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # ONNX Runtime's errors have no common base
        raise ModelError(
            f"{folder}: the recogniser cannot be loaded ({error}); reinstall detofu"
        ) from error
