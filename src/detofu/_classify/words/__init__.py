"""The word reader: a network that names, from left to right, what a word's picture shows.

The general network names the script, and knows the labels of all scripts. A specialist network
reads eight of them better, so it gives their labels. It is loaded only for those.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, partial
from itertools import accumulate, groupby, pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from detofu._classify.runtime import session
from detofu._scripts.registry import scripts
from detofu._values import Floats
from detofu._values.words import WordImage, WordPrediction
from detofu.errors import ModelError

FOLDER = Path(__file__).with_name("model")
_SLOT = 2  # columns
_SLOTS_PER_LETTER = 6
_STRIP = 1500  # columns that are read at once, so that the network's work stays in the cache


class _Specialist:
    """A network with one output layer for the labels of all its scripts."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        labels = json.loads((folder / "labels.json").read_bytes())["labels"]
        self.columns = {
            code: [0, *map(labels.index, script.alphabet)]
            for code, script in scripts().items()
            if script.own <= set(labels)
        }

    @cached_property
    def _session(self) -> Any:
        with _loading():
            return session((self._folder / "network.onnx").read_bytes())

    def chances(self, strip: NDArray[np.uint8]) -> Floats:
        [chances] = self._session.run(["chances"], {"strips": strip[None, None] / np.float32(255)})
        return chances[0]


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
        self._specialist = _Specialist(folder / "specialist")

    def look(self, images: list[WordImage]) -> list[WordPrediction]:
        strips = (end // _STRIP for end in accumulate(image.pixels.shape[1] for image in images))
        groups = groupby(zip(strips, images, strict=True), itemgetter(0))
        return [each for _, group in groups for each in self._strip([im for _, im in group])]

    def _strip(self, images: list[WordImage]) -> Iterator[WordPrediction]:
        strip = np.hstack([image.pixels for image in images])
        [features] = self._session.run(None, {"strip": strip})
        styles = _chances(features, self._style_layer)
        by_specialist = cache(partial(self._specialist.chances, strip))
        edges = accumulate((image.pixels.shape[1] // _SLOT for image in images), initial=0)
        for image, (start, end) in zip(images, pairwise(edges), strict=True):
            # The first style stands for gaps, and for what all scripts share.
            counts = styles[start:end, 1:].sum(axis=0) / _SLOTS_PER_LETTER
            yield WordPrediction(
                partial(self._label_chances, features, by_specialist, slice(start, end)),
                [(left / _SLOT, right / _SLOT) for left, right in image.extents],
                dict(zip(self._styles[1:], counts.tolist(), strict=True)),
            )

    def _label_chances(
        self,
        features: NDArray[np.uint8],
        by_specialist: Callable[[], Floats],
        slots: slice,
        code: str,
    ) -> Floats:
        if columns := self._specialist.columns.get(code):
            return by_specialist()[slots, columns]
        if code not in self._label_layers:
            rows = [self._label_rows[label] for label in "\0" + scripts()[code].alphabet]
            self._label_layers[code] = np.stack(rows)
        return _chances(features[slots], self._label_layers[code])


def _chances(features: NDArray[np.uint8], layer: Floats) -> Floats:
    """The softmax of a linear layer, whose last column is its bias."""
    logits = features.astype(np.float32) @ layer[:, :-1].T + layer[:, -1]
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


@cache
def word_reader() -> WordReader:
    with _loading():
        return WordReader(FOLDER)


@contextmanager
def _loading() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # ONNX Runtime's errors have no common base
        raise ModelError(
            f"{FOLDER}: the word reader cannot be loaded ({error}); reinstall detofu"
        ) from error
