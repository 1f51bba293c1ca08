"""Most maps are true, and checking a claim costs far less than reading a glyph."""

import unicodedata
from collections import Counter

import numpy as np

from detofu._classify.recogniser import Recogniser, Sight
from detofu._pdf.handles import Survey
from detofu._values import Drawings, Witness

_LEAST_CONFIRMED = 0.3  # of a font's claims: with fewer, those that fit may do so by chance


def confirmed(model: Recogniser, drawings: Drawings, survey: Survey) -> dict[int, Sight]:
    """The glyphs that plainly show what their fonts say that they do."""
    glyphs = survey.glyphs
    # A Type 3 font's measures are a guess until its glyphs have been read.
    is_measured = [not font.facts.type3 for font in survey.fonts]
    claims = {
        number: shapes[0]
        for number in np.flatnonzero(drawings.inked).tolist()
        if is_measured[glyphs[number].font]
        and (claim := glyphs[number].given)
        and claim.witness is not Witness.CODE
        and (shapes := _shapes(model, claim.text))
    }
    if not claims:
        return {}
    numbers, claimed = list(claims), np.array(list(claims.values()))
    rows = model.confirm(drawings.pictures[numbers], drawings.geometry[numbers], claimed)
    sights = {numbers[row]: sight for row, sight in rows.items()}
    made, met = (Counter(glyphs[number].font for number in each) for each in (claims, sights))
    sound = {font for font, count in met.items() if count >= _LEAST_CONFIRMED * made[font]}
    return {number: sight for number, sight in sights.items() if glyphs[number].font in sound}


def _shapes(model: Recogniser, text: str) -> list[int]:
    return model.shapes_of(text) or model.shapes_of(unicodedata.normalize("NFKC", text))
