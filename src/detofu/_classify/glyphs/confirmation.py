"""Most maps are true, and checking a claim costs far less than reading a glyph."""

import unicodedata
from collections import Counter

import numpy as np

from detofu._classify.glyphs.classifier import Prediction, Recogniser
from detofu._pdf.handles import ParsedDocument
from detofu._values import Drawings, MappingSource

_LEAST_CONFIRMED = 0.3  # of a font's claims: with fewer, those that fit may do so by chance


def confirmed(
    model: Recogniser, drawings: Drawings, parsed: ParsedDocument
) -> dict[int, Prediction]:
    """The glyphs that plainly show what their fonts say that they do."""
    glyphs = parsed.glyphs
    # A Type 3 font's measures are a guess until its glyphs have been read.
    is_measured = [not font.info.type3 for font in parsed.fonts]
    claims = {
        number: shapes[0]
        for number in np.flatnonzero(drawings.inked).tolist()
        if is_measured[glyphs[number].font]
        and (claim := glyphs[number].given)
        and claim.source is not MappingSource.CODE
        and (shapes := _shapes(model, claim.text))
    }
    if not claims:
        return {}
    numbers, claimed = list(claims), np.array(list(claims.values()))
    rows = model.confirm(drawings.pictures[numbers], drawings.geometry[numbers], claimed)
    predictions = {numbers[row]: prediction for row, prediction in rows.items()}
    made, met = (Counter(glyphs[number].font for number in each) for each in (claims, predictions))
    sound = {font for font, count in met.items() if count >= _LEAST_CONFIRMED * made[font]}
    return {
        number: prediction
        for number, prediction in predictions.items()
        if glyphs[number].font in sound
    }


def _shapes(model: Recogniser, text: str) -> list[int]:
    return model.shapes_of(text) or model.shapes_of(unicodedata.normalize("NFKC", text))
