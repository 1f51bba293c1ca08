"""The word reader: a network that names, from left to right, what a word's picture shows."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, groupby, pairwise
from operator import itemgetter
from pathlib import Path

import numpy as np

from detofu._classify.runtime import session
from detofu._values.words import WordImage, WordPrediction
from detofu.errors import ModelError

FOLDER = Path(__file__).with_name("model")
_SLOT = 2  # columns
_STRIP = 1500  # columns that are read at once, so that the network's work stays in the cache


class WordReader:
    def __init__(self, folder: Path) -> None:
        self._session = session((folder / "network.onnx").read_bytes())
        manifest = json.loads((folder / "labels.json").read_bytes())
        self._labels: str = manifest["labels"]
        self._styles: list[str] = manifest["styles"]

    def look(self, images: list[WordImage]) -> list[WordPrediction]:
        strips = (end // _STRIP for end in accumulate(image.pixels.shape[1] for image in images))
        groups = groupby(zip(strips, images, strict=True), itemgetter(0))
        return [
            prediction for _, group in groups for prediction in self._strip([im for _, im in group])
        ]

    def _strip(self, images: list[WordImage]) -> Iterator[WordPrediction]:
        strip = np.hstack([image.pixels for image in images])[None, None] / np.float32(255)
        [chances], [style_scores] = self._session.run(None, {"strips": strip})
        edges = accumulate((image.pixels.shape[1] // _SLOT for image in images), initial=0)
        for image, (start, end) in zip(images, pairwise(edges), strict=True):
            scores = style_scores[start:end].mean(axis=0)
            odds = np.exp(scores - scores.max())
            yield WordPrediction(
                self._labels,
                chances[start:end],
                [(left / _SLOT, right / _SLOT) for left, right in image.extents],
                dict(zip(self._styles, (odds / odds.sum()).tolist(), strict=True)),
            )


@cache
def word_reader() -> WordReader:
    try:
        return WordReader(FOLDER)
    except Exception as error:  # ONNX Runtime's errors have no common base
        raise ModelError(
            f"{FOLDER}: the word reader cannot be loaded ({error}); reinstall detofu"
        ) from error
