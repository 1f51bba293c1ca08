"""Recognise drawings whose size and baseline are not known."""

import numpy as np
from numpy.typing import NDArray

from detofu._classify.recogniser import recogniser
from detofu._values import Glance

_MEASURES = 5
_ICONS = "Icons"


def glances(pictures: NDArray[np.uint8]) -> list[Glance]:
    model, found = recogniser(), []
    sights = model.look(pictures, np.zeros((len(pictures), _MEASURES), np.float32))
    for picture, sight in zip(pictures, sights, strict=True):
        shape, likelihood = sight.shapes[0], sight.likelihoods[0]
        (form, texts), (bottom, top) = model.describe(shape), model.heights[shape].tolist()
        text, is_clear = texts[0] if texts else "", likelihood > model.thresholds.clear
        glance = Glance(text, form, likelihood, is_clear, form == _ICONS, bottom, top)
        found.append(glance if picture.any() else Glance())
    return found
