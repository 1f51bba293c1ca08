"""Take the first guess at each of some drawings, which may not be glyphs at all."""

import numpy as np
from numpy.typing import NDArray

from detofu._classify.recogniser import Recogniser, Sight, recogniser
from detofu._values import Floats, Glance

_ICONS = "Icons"
_UNUSUAL = 3.0  # nats against a small capital, a turned form or a foreign script


def glances(pictures: NDArray[np.uint8], geometry: Floats) -> list[Glance]:
    model = recogniser()
    sights = zip(pictures, model.look(pictures, geometry), strict=True)
    return [_glance(sight, model) if picture.any() else Glance() for picture, sight in sights]


def _glance(sight: Sight, model: Recogniser) -> Glance:
    def merit(guess: tuple[int, float]) -> float:
        form, _ = model.describe(guess[0])
        return guess[1] - _UNUSUAL * bool(form)

    shape, likelihood = max(zip(sight.shapes, sight.likelihoods, strict=True), key=merit)
    (form, texts), (bottom, top) = model.describe(shape), model.heights[shape].tolist()
    text = texts[0] if texts and likelihood > model.thresholds.vague else ""
    is_clear = likelihood > model.thresholds.clear
    return Glance(text, form, likelihood, is_clear, form == _ICONS, bottom, top)
