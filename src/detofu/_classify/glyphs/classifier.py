"""The shipped networks, and the shapes that they know."""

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
_BATCH = 32
# A claimed shape must be this likely, and so many nats ahead of the shapes most like it.
_LEAST_CONFIRMED, _LEAST_LEAD = 7.0, 1.0
RARE_LEAD = 2.0  # of log likelihood, by which a rare character must beat the first guess
_REMEMBERED = 20_000  # drawings, across the files of a run


class Prediction(NamedTuple):
    """One drawing's embedding, and its best shapes with their log likelihoods."""

    embedding: Floats
    shapes: list[int]
    likelihoods: list[float]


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

    def likelihood(self, prediction: Prediction, shapes: list[int]) -> float:
        """That of the likeliest of these shapes."""
        if prediction.shapes[0] in shapes:  # the search rounds, and a shape must not beat itself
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
        """Each distinct drawing is recognised once, and gives the same Sight wherever it comes."""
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
        """The rows that plainly show their claimed shapes, at a fraction of the cost of `look`.

        The quick network compares a drawing only with that shape and those most like it.
        """
        [embeddings] = _run(self._quick, pictures=pictures, geometry=geometry)
        shapes = np.column_stack([claimed, self._rivals[claimed]])
        prototypes = self._prototypes.take(shapes, axis=1).astype(np.float32).transpose(1, 0, 2)
        fits = (embeddings[:, None] @ prototypes)[:, 0] * self._scales[shapes] - self._odd_level
        own, lead = fits[:, 0], fits[:, 0] - fits[:, 1:].max(axis=1)
        rows = np.flatnonzero((own > _LEAST_CONFIRMED) & (lead > _LEAST_LEAD))
        predictions = map(
            Prediction, embeddings[rows], shapes[rows, :1].tolist(), fits[rows, :1].tolist()
        )
        return dict(zip(rows.tolist(), predictions, strict=True))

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
    """Every input and output has a row for each drawing."""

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
