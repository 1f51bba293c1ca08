"""Take the first guess at each of some drawings, which may not be glyphs at all."""

import re

import numpy as np
from numpy.typing import NDArray

from detofu._classify.glyphs.classifier import Prediction, Recogniser, recogniser
from detofu._values import Floats, UnscaledPrediction

_ICONS = "Icons"
# Without its size, a T is much like ⊤, and a 0 is just like ⁰. The usual one is the better guess.
_UNUSUAL, _FOREIGN = 3.0, 1.0  # nats
_USUAL = re.compile(
    "(?![ª°º¹²³ı丨丶丿亠匸彐〇〡-〿])[!-ſΆ-џẠ-ỹ‐-…、-ヿ一-鿿가-힣]",
)


def unscaled_predictions(pictures: NDArray[np.uint8], geometry: Floats) -> list[UnscaledPrediction]:
    model = recogniser()
    predictions = zip(pictures, model.look(pictures, geometry), strict=True)
    return [
        _glance(prediction, model) if picture.any() else UnscaledPrediction()
        for picture, prediction in predictions
    ]


def _glance(prediction: Prediction, model: Recogniser) -> UnscaledPrediction:
    def merit(guess: tuple[int, float]) -> float:
        form, texts = model.describe(guess[0])
        if not texts:
            return guess[1] - (_UNUSUAL if form == _ICONS else _FOREIGN)
        return guess[1] - _UNUSUAL * bool(_form(form, texts))

    shape, likelihood = max(zip(prediction.shapes, prediction.likelihoods, strict=True), key=merit)
    if likelihood < model.thresholds.vague:
        return UnscaledPrediction(likelihood=likelihood)
    (form, texts), (bottom, top) = model.describe(shape), model.heights[shape].tolist()
    text = next(filter(str.isascii, texts), texts[0] if texts else "")
    is_clear = likelihood > model.thresholds.clear
    return UnscaledPrediction(
        text, _form(form, texts), likelihood, is_clear, form == _ICONS, bottom, top
    )


def _form(form: str, texts: list[str]) -> str:
    return form or ("" if any(map(_USUAL.match, texts)) else "rare")
