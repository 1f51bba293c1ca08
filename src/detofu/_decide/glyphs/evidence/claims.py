"""Estimate how likely each of the PDF's claims is to be true, given the drawings.

For a whole font, a source such as a ToUnicode map is true, slightly wrong, half wrong or false.
Each of its claims is evidence of which. So a claim is overruled only by a clear reading of its own
drawing, or because its source is false for the font's other glyphs.
"""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from detofu._classify.glyphs import Predictions
from detofu._decide.glyphs.candidates import Candidate
from detofu._decide.glyphs.evidence.agreement import Agreement
from detofu._decide.texts import is_meaningful, spelt_out
from detofu._scripts.properties import is_right_to_left
from detofu._values import Claim, Floats, GlyphUse, MappingSource

# The share of false claims in each of the four states, and each source's prior for the states.
_FALSE_SHARES = np.array([1e-4, 0.03, 0.5, 0.998])
_PRIORS = {
    MappingSource.MAP: (0.96, 0.02, 0.005, 0.015),
    MappingSource.ENCODING: (0.92, 0.01, 0.02, 0.05),
    MappingSource.CODE: (0.4, 0.05, 0.05, 0.5),
    MappingSource.PROGRAM: (0.7, 0.05, 0.05, 0.2),
    MappingSource.COLLECTION: (0.8, 0.01, 0.01, 0.18),
}
_STRONGEST_CLAIM = 12.0  # nats
# nats for the other digits, since a false digit in a map is often a swapped one
_ANOTHER_DIGIT = 3.0


class MappingPosterior(NamedTuple):
    claim: Claim
    trust: float  # the probability that it is true, given the source's other claims in the font
    belief: float  # that probability once this glyph's drawing is considered too


def audit(
    glyphs: dict[int, GlyphUse], predictions: Predictions, weight: float
) -> dict[int, list[MappingPosterior]]:
    """Judge each glyph's meaningful claims. They are listed in the order of `MappingSource`."""
    by_source: dict[tuple[int, MappingSource], dict[int, Claim]] = defaultdict(dict)
    for number, glyph in glyphs.items():
        for claim in (glyph.given, *glyph.hints):
            if claim and is_meaningful(claim.text):
                by_source[glyph.font, claim.source][number] = claim
    given_claims = (glyph.given for glyph in glyphs.values() if glyph.given)
    given = {claim.text for claim in given_claims if claim.source is not MappingSource.CODE}
    right_to_left = is_right_to_left("".join(given))
    posteriors: dict[int, list[MappingPosterior]] = {number: [] for number in glyphs}
    for (_, source), claims in sorted(by_source.items(), key=lambda each: each[0][1].value):
        texts = {number: claim.text for number, claim in claims.items()}
        agreement = Agreement(texts, source, predictions, weight, right_to_left)
        if agreement.is_chance:
            continue
        ratios = np.array([agreement.ratio(number) for number in claims])
        trust = _trust(ratios, source)
        belief = trust * ratios / (trust * ratios + 1 - trust)
        found = map(MappingPosterior, claims.values(), trust.tolist(), belief.tolist())
        for number, posterior in zip(claims, found, strict=True):
            posteriors[number].append(posterior)
    return posteriors


def supports(posteriors: list[MappingPosterior], candidates: list[Candidate]) -> list[float]:
    """A claim that is true with probability t adds t / (1 - t) to its text's probability."""
    nats = [0.0] * len(candidates)
    for posterior in posteriors:
        credit = min(posterior.trust, posterior.belief)
        odds = math.log(credit / (1 - credit))
        text = spelt_out(posterior.claim.text)
        mapped_to_a_digit = text.isdecimal() and posterior.claim.source is MappingSource.MAP
        for index, candidate in enumerate(candidates):
            if candidate.text == text:
                gain = math.log1p(math.exp(odds - candidate.language))
                nats[index] += min(gain, _STRONGEST_CLAIM)
            elif mapped_to_a_digit and candidate.text.isdecimal():
                nats[index] += _ANOTHER_DIGIT
    return nats


def _trust(ratios: Floats, source: MappingSource) -> Floats:
    """For each claim, the probability that it is true, judged by all the other claims."""
    evidence = np.log(np.outer(ratios, 1 - _FALSE_SHARES) + _FALSE_SHARES)
    leaving_one_out = np.log(_PRIORS[source]) + evidence.sum(axis=0) - evidence
    states = np.exp(leaving_one_out - leaving_one_out.max(axis=1, keepdims=True))
    trust: Floats = states @ (1 - _FALSE_SHARES) / states.sum(axis=1)
    return trust
