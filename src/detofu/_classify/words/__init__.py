"""The word reader: a network that names, from left to right, what a word's picture shows."""

import json
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import accumulate, groupby, pairwise
from operator import itemgetter, mul
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from detofu._classify.runtime import session
from detofu._scripts.registry import scripts
from detofu._values import Floats
from detofu._values.words import WordImage, WordPrediction
from detofu.errors import ModelError

FOLDER = Path(__file__).with_name("model")
CALIBRATION = "calibration.json"
_SLOT = 2  # columns
_SLOTS_PER_LETTER = 6
_STRIP = 1500  # columns that are read at once, so that the network's work stays in the cache


class WordReader:
    """The network gives features for each slot. Output layers turn them into styles and labels."""

    def __init__(self, folder: Path) -> None:
        self._session = session((folder / "network.onnx").read_bytes())
        manifest = json.loads((folder / "labels.json").read_bytes())
        self._styles: list[str] = manifest["styles"]
        outputs = np.load(folder / "outputs.npy").astype(np.float32)
        self._style_layer, label_rows = np.split(outputs, [len(self._styles)])
        self._label_rows = dict(zip(manifest["labels"], label_rows, strict=True))
        self._label_layers: dict[str, Floats] = {}
        self._calibration: dict[str, list[float]] = json.loads((folder / CALIBRATION).read_bytes())

    def log_odds(self, event: Literal["rival", "error"], inputs: Iterable[float]) -> float:
        """By a logistic model of this network's errors, whose last weight is the bias."""
        return sum(map(mul, self._calibration[event], (*inputs, 1.0)))

    def look(self, images: list[WordImage]) -> list[WordPrediction]:
        strips = (end // _STRIP for end in accumulate(image.pixels.shape[1] for image in images))
        groups = groupby(zip(strips, images, strict=True), itemgetter(0))
        return [each for _, group in groups for each in self._strip([im for _, im in group])]

    def _strip(self, images: list[WordImage]) -> Iterator[WordPrediction]:
        strip = np.hstack([image.pixels for image in images])
        [features] = self._session.run(None, {"strip": strip})
        styles = _chances(features, self._style_layer)
        edges = accumulate((image.pixels.shape[1] // _SLOT for image in images), initial=0)
        for image, (start, end) in zip(images, pairwise(edges), strict=True):
            # The first style stands for gaps, and for what all scripts share.
            counts = styles[start:end, 1:].sum(axis=0) / _SLOTS_PER_LETTER
            yield WordPrediction(
                partial(self._label_chances, features[start:end]),
                [(left / _SLOT, right / _SLOT) for left, right in image.extents],
                dict(zip(self._styles[1:], counts.tolist(), strict=True)),
            )

    def _label_chances(self, features: NDArray[np.uint8], code: str) -> Floats:
        if code not in self._label_layers:
            rows = [self._label_rows[label] for label in "\0" + scripts()[code].alphabet]
            self._label_layers[code] = np.stack(rows)
        return _chances(features, self._label_layers[code])


def _chances(features: NDArray[np.uint8], layer: Floats) -> Floats:
    """The softmax of a linear layer, whose last column is its bias."""
    logits = features.astype(np.float32) @ layer[:, :-1].T + layer[:, -1]
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


@cache
def word_reader() -> WordReader:
    try:
        return WordReader(FOLDER)
    except Exception as error:  # ONNX Runtime's errors have no common base
        raise ModelError(
            f"{FOLDER}: the word reader cannot be loaded ({error}); reinstall detofu"
        ) from error
