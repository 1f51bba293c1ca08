"""Take the first guess at each of some drawings, which may not be glyphs at all."""

import numpy as np
from numpy.typing import NDArray

from detofu._classify.recogniser import recogniser
from detofu._values import Floats, Glance

_ICONS = "Icons"


def glances(pictures: NDArray[np.uint8], geometry: Floats) -> list[Glance]:
    model, found = recogniser(), []
    sights = model.look(pictures, geometry)
    for picture, sight in zip(pictures, sights, strict=True):
        shape, likelihood = sight.shapes[0], sight.likelihoods[0]
        (form, texts), (bottom, top) = model.describe(shape), model.heights[shape].tolist()
        text = texts[0] if texts and likelihood > model.thresholds.vague else ""
        is_clear = likelihood > model.thresholds.clear
        glance = Glance(text, form, likelihood, is_clear, form == _ICONS, bottom, top)
        found.append(glance if picture.any() else Glance())
    return found
