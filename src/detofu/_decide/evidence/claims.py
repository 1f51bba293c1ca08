"""Check what a PDF says of its glyphs against what they look like.

A witness is believed font by font: it is honest, patchy, half wrong or false, and every glyph
that it speaks for is evidence of which.
"""

import math
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from statistics import median

import numpy as np

from detofu._decide.candidates import Candidate
from detofu._decide.language.ngrams import kind
from detofu._values import Claim, Floats, GlyphUse, Sightings, Witness
from detofu.values import UNREAD

_FALSE_SHARES = np.array([1e-4, 0.03, 0.5, 0.998])
_PRIORS = {
    Witness.MAP: (0.96, 0.02, 0.005, 0.015),
    Witness.ENCODING: (0.92, 0.01, 0.02, 0.05),
    Witness.CODE: (0.4, 0.05, 0.05, 0.5),
    Witness.PROGRAM: (0.7, 0.05, 0.05, 0.2),
    Witness.COLLECTION: (0.8, 0.01, 0.01, 0.18),
}
# Likelihood ratios: how much more often a true claim than a false one meets such a drawing.
_AGREES, _CANNOT_TELL, _CONTRADICTS = 60.0, 0.5, 2e-6
_ORNAMENT = 3e-3  # a logo or a bullet may sit on any code
_PLAIN_SIGNS = frozenset("=+−–×÷±<>≤≥°●•■▪□◆❖➢✓✔")
_LIKE_DIGITS = frozenset("OoОоΟο○〇lI|Зз")
_WHITE_CONTROLS = frozenset("\t\n\r")
# On the log likelihoods. Every typeface draws its digits apart, but an ideograph has many forms.
_DIGITS_SURER, _VARIANTS_ALLOWANCE = 2.3, 0.8
_LIGATURES_SURER = 1.5  # than one of their own letters, which is a common lie
_FOREIGN_ALLOWANCE = 4.0
_CLARITY_WEIGHT = 1.7
_STRONGEST_CLAIM = 12.0  # nats
_ANOTHER_DIGIT = 3.0  # nats: what a map falsely calls a digit is often another one

# Maps made from a font's cmap often name the radical that shares an ideograph's glyph.
_RADICALS = str.maketrans(
    "⺟⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻪⻫⻬⻭⻮⻯⻰⻲⻳",
    "母民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙亀龟",
) | {point: ord(unicodedata.normalize("NFKC", chr(point))) for point in range(0x2F00, 0x2FD6)}


@dataclass(frozen=True)
class Testimony:
    claim: Claim
    trust: float  # that it is true, going by the witness's other claims in the font
    belief: float  # the same, once this glyph has been looked at too


def without_radicals(text: str) -> str:
    return text.translate(_RADICALS)


def spelt_out(text: str) -> str:
    """Ligatures, vertical forms and Arabic joining forms as the characters that they stand for."""
    presentation_form = "\ufb00" <= text <= "\ufefc"
    return unicodedata.normalize("NFKC", text) if presentation_form else without_radicals(text)


def is_meaningful(text: str) -> bool:
    """Private-use, control and unassigned characters tell a reader nothing."""
    return bool(text) and not any(
        char == UNREAD
        or (unicodedata.category(char) in ("Cc", "Co", "Cs") and char not in _WHITE_CONTROLS)
        or ord(char) & 0xFFFE == 0xFFFE
        for char in text
    )


def audit(
    glyphs: dict[int, GlyphUse], seen: Sightings, weight: float
) -> dict[int, list[Testimony]]:
    """Each glyph's meaningful claims, in the order in which it lists them."""
    by_witness = defaultdict(list)
    for number, glyph in glyphs.items():
        for claim in _claims(glyph):
            by_witness[glyph.font, claim.witness].append((number, claim))
    weighed = {}
    for (_, witness), claims in by_witness.items():
        clarities = [best.likelihood for number, _ in claims if (best := seen.best(number))]
        familiarity = median(clarities or [0])
        ratios = np.array([_ratio(n, claim.text, seen, familiarity, weight) for n, claim in claims])
        trust = _trust(ratios, witness)
        belief = trust * ratios / (trust * ratios + 1 - trust)
        for (number, claim), *odds in zip(claims, trust.tolist(), belief.tolist(), strict=True):
            weighed[number, claim] = Testimony(claim, *odds)
    return {n: [weighed[n, claim] for claim in _claims(glyph)] for n, glyph in glyphs.items()}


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


def _claims(glyph: GlyphUse) -> list[Claim]:
    return [claim for claim in (glyph.given, *glyph.hints) if claim and is_meaningful(claim.text)]


def _trust(ratios: Floats, witness: Witness) -> Floats:
    evidence = np.log(np.outer(ratios, 1 - _FALSE_SHARES) + _FALSE_SHARES)
    others = np.log(_PRIORS[witness]) + evidence.sum(axis=0) - evidence
    states = np.exp(others - others.max(axis=1, keepdims=True))
    trust: Floats = states @ (1 - _FALSE_SHARES) / states.sum(axis=1)
    return trust


def _ratio(glyph: int, text: str, seen: Sightings, familiarity: float, weight: float) -> float:
    inkless = all(char.isspace() or unicodedata.category(char) == "Cf" for char in text)
    best = seen.best(glyph)
    if best is None:
        return _AGREES if inkless else _CANNOT_TELL
    if text in _WHITE_CONTROLS:
        return _CONTRADICTS
    likelihood = seen.likelihood(glyph, without_radicals(text))
    if likelihood is None and not inkless and _could_be_unknown_to_us(text, best.text):
        return _CANNOT_TELL
    agreement = -math.inf if likelihood is None else min(likelihood - best.likelihood, 0)
    # An unclear drawing contradicts nothing, and nor does any drawing of a strange typeface.
    clarity = min(best.likelihood, familiarity + 1)
    if text.isdecimal() and (best.text.isdecimal() or best.text in _LIKE_DIGITS):
        agreement, clarity = agreement * _DIGITS_SURER, clarity * _DIGITS_SURER
    elif len(text) == 1 and len(best.text) > 1 and text in best.text:
        agreement *= _LIGATURES_SURER
    elif text[0].isalpha() and kind(text[0]) == "other":  # a script that we know only roughly
        clarity -= _FOREIGN_ALLOWANCE
    elif not text.isascii():
        agreement *= _VARIANTS_ALLOWANCE
    plain = not inkless and (best.text.isalnum() or best.text in _PLAIN_SIGNS)
    doubt = max(math.exp(-_CLARITY_WEIGHT * max(clarity, 0)), _CONTRADICTS if plain else _ORNAMENT)
    return _AGREES * math.exp(weight * agreement) + doubt


def _could_be_unknown_to_us(claimed: str, guessed: str) -> bool:
    """A character that we lack looks like one of its own kind, and a symbol like anything."""
    if len(claimed) > 1 or not claimed.isalpha() or not guessed.isalnum():
        return True
    return kind(claimed).split()[0] in (kind(guessed[0]).split()[0], "other")
