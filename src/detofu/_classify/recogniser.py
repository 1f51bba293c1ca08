"""The shipped network, and the shapes that it knows."""

from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidProtobuf

from detofu.errors import ModelError
from detofu.values import Floats, Ints

FOLDER = Path(__file__).with_name("model")
_BATCH = 64
_GUESSES = 12


class Recogniser:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # batches are small, and callers bring their own workers
        onnxruntime.disable_telemetry_events()
        network = (folder / "encoder.onnx").read_bytes()
        self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        with np.load(folder / "shapes.npz") as shapes:
            names = shapes["names"].tobytes().decode().split("\n")
            self._prototypes = np.multiply(shapes["prototypes"], shapes["scales"][:, None])
            self._odd_level = float(shapes["odd_level"])
            self.priors: Floats = shapes["priors"].astype(np.float32)
            self.heights: Floats = shapes["heights"].astype(np.float32)  # usual bottom and top
        self._names: list[str] = names
        # Most shapes are one character in its plain form. The others are few.
        self._plain = {name[1:]: n for n, name in enumerate(names) if len(name) == 2}
        self._others: dict[str, list[int]] = {}
        for shape in (n for n, name in enumerate(names) if len(name) != 2):
            form, texts = self.describe(shape)
            for text in texts or [form]:
                self._others.setdefault(text, []).append(shape)

    def describe(self, shape: int) -> tuple[str, list[str]]:
        """A shape's form, and the texts that it may stand for."""
        form, *texts = self._names[shape].split("\t")
        return form, texts

    def shapes_of(self, text: str) -> list[int]:
        """The shapes that a text is drawn as. A foreign script goes by its name."""
        plain = [self._plain[text]] if text in self._plain else []
        return plain + self._others.get(text, [])

    def embed(self, pictures: NDArray[np.uint8], geometry: Floats) -> Floats:
        batches = (
            {
                "pictures": pictures[at : at + _BATCH, None] / np.float32(255),
                "geometry": geometry[at : at + _BATCH],
            }
            for at in range(0, len(pictures), _BATCH)
        )
        return np.concatenate([self._session.run(None, batch)[0] for batch in batches])

    def likelihoods(self, embedding: Floats, shapes: list[int]) -> Floats:
        return self._prototypes[shapes] @ embedding - self._odd_level

    def rank(self, embeddings: Floats) -> tuple[Ints, Floats]:
        """The best shapes for each embedding, and their log likelihoods."""
        shapes = np.zeros((len(embeddings), _GUESSES), np.int32)
        for at in range(0, len(embeddings), _BATCH):
            scores = embeddings[at : at + _BATCH] @ self._prototypes.T
            scores += self.priors
            for row, scored in enumerate(scores, at):
                shapes[row] = _best(scored)
        likelihoods = np.einsum("gsd,gd->gs", self._prototypes[shapes], embeddings)
        return shapes, likelihoods - self._odd_level


def _best(scores: Floats) -> Ints:
    """Sorts only the scores that can be among the best: the rest are beaten by block maxima."""
    blocks = scores[: len(scores) // 256 * 256].reshape(-1, 256).max(axis=0)
    contenders = np.flatnonzero(scores >= np.sort(blocks)[-_GUESSES])
    return contenders[np.argsort(-scores[contenders])[:_GUESSES]]


@cache
def recogniser() -> Recogniser:
    try:
        return Recogniser(FOLDER)
    except (OSError, ValueError, KeyError, BadZipFile, Fail, InvalidProtobuf) as error:
        raise ModelError(f"{FOLDER}: the recogniser is damaged; reinstall detofu") from error
