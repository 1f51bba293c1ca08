"""Check what a PDF says of its glyphs against what they look like.

A witness is believed font by font: it is honest, patchy, half wrong or false, and every glyph
that it speaks for is evidence of which.
"""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from detofu._decide.glyphs.candidates import Candidate
from detofu._decide.glyphs.evidence.agreement import Agreement
from detofu._decide.texts import is_meaningful, spelt_out
from detofu._scripts.properties import is_right_to_left
from detofu._values import Claim, Floats, GlyphUse, MappingSource, Predictions

_FALSE_SHARES = np.array([1e-4, 0.03, 0.5, 0.998])
_PRIORS = {
    MappingSource.MAP: (0.96, 0.02, 0.005, 0.015),
    MappingSource.ENCODING: (0.92, 0.01, 0.02, 0.05),
    MappingSource.CODE: (0.4, 0.05, 0.05, 0.5),
    MappingSource.PROGRAM: (0.7, 0.05, 0.05, 0.2),
    MappingSource.COLLECTION: (0.8, 0.01, 0.01, 0.18),
}
_STRONGEST_CLAIM = 12.0  # nats
_ANOTHER_DIGIT = 3.0  # nats: what a map falsely calls a digit is often another one


class MappingPosterior(NamedTuple):
    claim: Claim
    trust: float  # that it is true, going by the witness's other claims in the font
    belief: float  # the same, once this glyph has been looked at too


def audit(
    glyphs: dict[int, GlyphUse], seen: Predictions, weight: float
) -> dict[int, list[MappingPosterior]]:
    """Each glyph's meaningful claims, in the order of `MappingSource`."""
    by_witness: dict[tuple[int, MappingSource], dict[int, Claim]] = defaultdict(dict)
    for number, glyph in glyphs.items():
        for claim in (glyph.given, *glyph.hints):
            if claim and is_meaningful(claim.text):
                by_witness[glyph.font, claim.source][number] = claim
    told = (glyph.given for glyph in glyphs.values() if glyph.given)
    given = "".join(claim.text for claim in told if claim.source is not MappingSource.CODE)
    right_to_left = is_right_to_left(given)
    posteriors: dict[int, list[MappingPosterior]] = {number: [] for number in glyphs}
    for (_, source), claims in sorted(by_witness.items(), key=lambda each: each[0][1].value):
        texts = {number: claim.text for number, claim in claims.items()}
        agreement = Agreement(texts, source, seen, weight, right_to_left)
        if agreement.is_chance:
            continue
        ratios = np.array([agreement.ratio(number) for number in claims])
        trust = _trust(ratios, source)
        belief = trust * ratios / (trust * ratios + 1 - trust)
        said = map(MappingPosterior, claims.values(), trust.tolist(), belief.tolist())
        for number, testimony in zip(claims, said, strict=True):
            posteriors[number].append(testimony)
    return posteriors


def supports(posteriors: list[MappingPosterior], candidates: list[Candidate]) -> list[float]:
    """A claim that is true with probability t adds t / (1 - t) to its text's probability."""
    nats = [0.0] * len(candidates)
    for testimony in posteriors:
        credit = min(testimony.trust, testimony.belief)
        odds = math.log(credit / (1 - credit))
        text = spelt_out(testimony.claim.text)
        mapped_to_a_digit = text.isdecimal() and testimony.claim.source is MappingSource.MAP
        for index, candidate in enumerate(candidates):
            if candidate.text == text:
                gain = math.log1p(math.exp(odds - candidate.language))
                nats[index] += min(gain, _STRONGEST_CLAIM)
            elif mapped_to_a_digit and candidate.text.isdecimal():
                nats[index] += _ANOTHER_DIGIT
    return nats


def _trust(ratios: Floats, source: MappingSource) -> Floats:
    evidence = np.log(np.outer(ratios, 1 - _FALSE_SHARES) + _FALSE_SHARES)
    others = np.log(_PRIORS[source]) + evidence.sum(axis=0) - evidence
    states = np.exp(others - others.max(axis=1, keepdims=True))
    trust: Floats = states @ (1 - _FALSE_SHARES) / states.sum(axis=1)
    return trust
