"""Check what a PDF says of its glyphs against what they look like.

A witness is believed font by font: it is honest, patchy, half wrong or false, and every glyph
that it speaks for is evidence of which.
"""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from detofu._decide.candidates import Candidate
from detofu._decide.evidence.agreement import Agreement
from detofu._decide.texts import is_meaningful, spelt_out
from detofu._scripts import is_right_to_left
from detofu._values import Claim, Floats, GlyphUse, Sightings, Witness

_FALSE_SHARES = np.array([1e-4, 0.03, 0.5, 0.998])
_PRIORS = {
    Witness.MAP: (0.96, 0.02, 0.005, 0.015),
    Witness.ENCODING: (0.92, 0.01, 0.02, 0.05),
    Witness.CODE: (0.4, 0.05, 0.05, 0.5),
    Witness.PROGRAM: (0.7, 0.05, 0.05, 0.2),
    Witness.COLLECTION: (0.8, 0.01, 0.01, 0.18),
}
_STRONGEST_CLAIM = 12.0  # nats
_ANOTHER_DIGIT = 3.0  # nats: what a map falsely calls a digit is often another one


class Testimony(NamedTuple):
    claim: Claim
    trust: float  # that it is true, going by the witness's other claims in the font
    belief: float  # the same, once this glyph has been looked at too


def audit(
    glyphs: dict[int, GlyphUse], seen: Sightings, weight: float
) -> dict[int, list[Testimony]]:
    """Each glyph's meaningful claims, in the order of `Witness`."""
    by_witness: dict[tuple[int, Witness], dict[int, Claim]] = defaultdict(dict)
    for number, glyph in glyphs.items():
        for claim in (glyph.given, *glyph.hints):
            if claim and is_meaningful(claim.text):
                by_witness[glyph.font, claim.witness][number] = claim
    told = (glyph.given for glyph in glyphs.values() if glyph.given)
    given = "".join(claim.text for claim in told if claim.witness is not Witness.CODE)
    right_to_left = is_right_to_left(given)
    testimonies: dict[int, list[Testimony]] = {number: [] for number in glyphs}
    for (_, witness), claims in sorted(by_witness.items(), key=lambda each: each[0][1].value):
        texts = {number: claim.text for number, claim in claims.items()}
        agreement = Agreement(texts, witness, seen, weight, right_to_left)
        if agreement.is_chance:
            continue
        ratios = np.array([agreement.ratio(number) for number in claims])
        trust = _trust(ratios, witness)
        belief = trust * ratios / (trust * ratios + 1 - trust)
        said = map(Testimony, claims.values(), trust.tolist(), belief.tolist())
        for number, testimony in zip(claims, said, strict=True):
            testimonies[number].append(testimony)
    return testimonies


def supports(testimonies: list[Testimony], candidates: list[Candidate]) -> list[float]:
    """A claim that is true with probability t adds t / (1 - t) to its text's probability."""
    nats = [0.0] * len(candidates)
    for testimony in testimonies:
        credit = min(testimony.trust, testimony.belief)
        odds = math.log(credit / (1 - credit))
        text = spelt_out(testimony.claim.text)
        mapped_to_a_digit = text.isdecimal() and testimony.claim.witness is Witness.MAP
        for index, candidate in enumerate(candidates):
            if candidate.text == text:
                gain = math.log1p(math.exp(odds - candidate.language))
                nats[index] += min(gain, _STRONGEST_CLAIM)
            elif mapped_to_a_digit and candidate.text.isdecimal():
                nats[index] += _ANOTHER_DIGIT
    return nats


def _trust(ratios: Floats, witness: Witness) -> Floats:
    evidence = np.log(np.outer(ratios, 1 - _FALSE_SHARES) + _FALSE_SHARES)
    others = np.log(_PRIORS[witness]) + evidence.sum(axis=0) - evidence
    states = np.exp(others - others.max(axis=1, keepdims=True))
    trust: Floats = states @ (1 - _FALSE_SHARES) / states.sum(axis=1)
    return trust
