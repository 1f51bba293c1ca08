"""The shipped networks, and the shapes that they know. docs/model-card.md describes them.

A network turns a glyph's picture and geometry into an embedding. The cosine of the embedding with
a shape's prototype, scaled and offset, is the log likelihood of that shape.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from detofu._classify import runtime
from detofu._io.cores import in_threads
from detofu._scripts.properties import is_square_letter
from detofu._values import Floats, Guess, Ints, Thresholds
from detofu.errors import ModelError

FOLDER = Path(__file__).with_name("model")
MIN_LETTER_HEIGHT = 0.35  # ems; typefaces vary too much in the size and place of smaller marks
_BATCH = 32
# To be confirmed, a claimed shape needs this log likelihood, and this lead over similar shapes.
_LEAST_CONFIRMED, _LEAST_LEAD = 7.0, 1.0
_LEAST_READING_LEAD = 4.0  # that lead, over all shapes, for a letter that nothing claims
RARE_LEAD = 2.0  # a rare character must beat the first guess by this log likelihood
_REMEMBERED = 20_000  # the results for so many drawings are cached across files
_SQUARE_ADVANCE, _SQUARE_INK = 0.8, 0.6  # ems; a smaller glyph is seldom a plain square letter

_Pictures = NDArray[np.uint8]
_Result = TypeVar("_Result")


class Prediction(NamedTuple):
    """One drawing's embedding, and its best shapes with their log likelihoods."""

    embedding: Floats
    shapes: list[int]
    likelihoods: list[float]
    is_quick: bool = False  # the quick network made it

    @property
    def is_confirmation(self) -> bool:
        """Does it list only the shape that was claimed?"""
        return len(self.shapes) == 1


class _Remembering(Generic[_Result]):
    """Runs a function of drawings only on those that it has not met, in this file or another."""

    def __init__(self, function: Callable[[_Pictures, Floats], Iterable[_Result]]) -> None:
        self._function = function
        self._known: dict[bytes, _Result] = {}

    def __call__(self, pictures: _Pictures, geometry: Floats) -> list[_Result]:
        if len(self._known) > _REMEMBERED:
            self._known = {}
        known, geometry = self._known, geometry.round(3)
        rows = np.hstack([pictures.reshape(-1, pictures.shape[1] ** 2), geometry.view(np.uint8)])
        keys = [hashlib.sha256(row).digest() for row in rows]
        if new := {key: row for row, key in enumerate(keys) if key not in known}:
            places = list(new.values())
            known.update(zip(new, self._function(pictures[places], geometry[places]), strict=True))
        return [known[key] for key in keys]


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
        self._full_predictions = _Remembering(
            lambda *drawings: self._nearest(_embedded(self._full, *drawings))
        )
        self._quick_embeddings = _Remembering(lambda *drawings: _embedded(self._quick, *drawings))
        self._quick_predictions = _Remembering(
            lambda *drawings: self._nearest(np.array(self._quick_embeddings(*drawings)))
        )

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

    def rare_rivals(self, predictions: Sequence[Prediction]) -> list[Guess | None]:
        """For each, the character outside the search that fits clearly better than any in it."""
        fits = np.array([each.embedding for each in predictions]) @ self._rare_prototypes
        rare, best = fits.argmax(axis=1).tolist(), (fits.max(axis=1) - self._odd_level).tolist()
        return [
            Guess(self._plain[self._first_rare + place], fit)
            if fit > each.likelihoods[0] + RARE_LEAD
            else None
            for each, place, fit in zip(predictions, rare, best, strict=True)
        ]

    @cached_property
    def _rare_prototypes(self) -> Floats:
        scaled: Floats = self._prototypes[:, self._first_rare :] * self._scales[self._first_rare :]
        return scaled

    def look(self, pictures: _Pictures, geometry: Floats) -> list[Prediction]:
        """Run the full network and search the shapes. Equal drawings share one prediction."""
        return self._full_predictions(pictures, geometry)

    def plain_square_letters(self, pictures: _Pictures, geometry: Floats) -> dict[int, Prediction]:
        """Predictions for the rows that plainly show an ideograph, a kana or a Hangul syllable.

        Most of these differ so much from all other shapes that the quick network can read them.
        """
        ink = (geometry[:, 2:4] - geometry[:, :2]).min(axis=1)
        rows = np.flatnonzero((geometry[:, 4] >= _SQUARE_ADVANCE) & (ink > _SQUARE_INK))
        predictions = self._quick_predictions(pictures[rows], geometry[rows])
        return {
            row: each._replace(is_quick=True)
            for row, each in zip(rows.tolist(), predictions, strict=True)
            for first, *others in [each.likelihoods]
            if first > max(_LEAST_CONFIRMED, max(others) + _LEAST_READING_LEAD)
            and is_square_letter(self._plain[each.shapes[0]])
        }

    def confirm(
        self, pictures: _Pictures, geometry: Floats, claimed: Ints
    ) -> dict[int, Prediction]:
        """Predictions for the rows that clearly show their claimed shapes.

        This costs a fraction of `look`: the quick network is a fifth of the size, and a drawing is
        compared only with the claimed shape and the shapes most like it.
        """
        embeddings = np.array(self._quick_embeddings(pictures, geometry))
        shapes = np.column_stack([claimed, self._rivals[claimed]])
        prototypes = self._prototypes.take(shapes, axis=1).astype(np.float32).transpose(1, 0, 2)
        fits = (embeddings[:, None] @ prototypes)[:, 0] * self._scales[shapes] - self._odd_level
        own, lead = fits[:, 0], fits[:, 0] - fits[:, 1:].max(axis=1)
        rows = np.flatnonzero((own > _LEAST_CONFIRMED) & (lead > _LEAST_LEAD))
        passed = zip(rows.tolist(), claimed[rows].tolist(), own[rows].tolist(), strict=True)
        return {
            row: Prediction(embeddings[row], [shape], [fit], is_quick=True)
            for row, shape, fit in passed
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


def _embedded(network: Any, pictures: _Pictures, geometry: Floats) -> Floats:
    # The last row of an odd batch is rounded otherwise, so a result would depend on its batch.
    even = np.arange(len(pictures) + len(pictures) % 2) % len(pictures)
    [embeddings] = _run(network, pictures=pictures[even], geometry=geometry[even])
    return embeddings[: len(pictures)]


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
