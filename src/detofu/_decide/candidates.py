"""The texts that an undecided glyph may have, and the evidence for each."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from detofu._decide.evidence.claims import Testimony, spelt_out
from detofu._decide.tuning import WEIGHTS
from detofu._values import Guess, Sightings, Witness
from detofu.values import UNREAD

_VAGUE = 2.0  # a log likelihood
_SOME_STRANGE, _STRANGE_FONT = 0.25, 45.0  # a share that any font may have, and nats for the rest
_NOTHING_KNOWN = -5.5  # the log prior of a drawing that is none of our shapes
_FORM_PRIORS = {"turned": 0.02, "small": 0.004, "old": 0.004, "ligature": 0.03, "Icons": 1e-4}
_EVERYDAY = -9.0  # the log probability of an ideograph or a syllable that is in common use
_FOREIGN_PRIOR = 1e-6
_COMMON_LIGATURES = ("ff", "fi", "fl", "ffi", "ffl")
_STRONGEST_CLAIM = 12.0
_ANOTHER_DIGIT = 3.0  # nats: what a map falsely calls a digit is often another one


@dataclass(slots=True)
class Candidate:
    text: str  # UNREAD for a shape outside our characters
    form: str
    shape: float  # a log likelihood
    font: float = 0  # what the font's claims, habits and glyph order add, in nats
    language: float = 0  # the log probability of the text alone
    prior: float = 0

    @property
    def score(self) -> float:
        return WEIGHTS.shape * self.shape + self.font + self.prior


def prior_of(text: str, language: float) -> float:
    """A font's glyphs are spread over the characters more evenly than running text is."""
    rarity = min(language - _EVERYDAY, 0) if "\u3400" <= text < "\ufb00" else 0
    return WEIGHTS.frequency * (language - rarity) + WEIGHTS.ideograph_frequency * rarity


def of_font(glyphs: list[int], seen: Sightings, vertical: bool) -> dict[int, list[Candidate]]:
    """A form, or a foreign script, is the likelier the more of the font's other glyphs have it."""
    guesses = {glyph: seen.guesses(glyph) for glyph in glyphs}
    firsts = {glyph: _form(ranked[0]) for glyph, ranked in guesses.items()}
    forms = Counter(firsts.values())
    strange = sum(not first.text or first.likelihood < _VAGUE for first, *_ in guesses.values())
    # In a font of another script, even a drawing that is just like our l or o is more likely not.
    strangeness = _STRANGE_FONT * max(strange / (len(glyphs) + 2) - _SOME_STRANGE, 0)

    def prior(guess: Guess, glyph: int) -> float:
        form = _form(guess)
        others = forms[form] - (firsts[glyph] == form)
        if not form or (form == "turned" and vertical):
            return 0
        if guess.text:
            return math.log(min(_FORM_PRIORS[form] + (others / 8) ** 2, 1))
        return math.log(_FORM_PRIORS.get(form, _FOREIGN_PRIOR) + (others / (len(glyphs) + 2)) ** 2)

    def nothing_known(first: Guess) -> Candidate:
        """Other scripts use our digits and stops too, so a clear one keeps its chance."""
        shared = first.text.isascii() and first.text and not first.text.isalpha()
        return Candidate(UNREAD, "", 0, _NOTHING_KNOWN + min(strangeness, 8 if shared else 16))

    return {
        glyph: [
            *(Candidate(g.text or UNREAD, g.form, g.likelihood, prior(g, glyph)) for g in ranked),
            nothing_known(ranked[0]),
        ]
        for glyph, ranked in guesses.items()
    }


def _form(guess: Guess) -> str:
    unusual_ligature = len(guess.text) > 1 and guess.text not in _COMMON_LIGATURES
    return "ligature" if unusual_ligature else guess.form


def add_claims(options: list[Candidate], testimonies: list[Testimony]) -> None:
    """A claim that is true with probability t adds t / (1 - t) to its text's probability."""
    for testimony in testimonies:
        credit = min(testimony.trust, testimony.belief)
        odds = math.log(credit / (1 - credit))
        text = spelt_out(testimony.claim.text)
        mapped_to_a_digit = text.isdecimal() and testimony.claim.witness is Witness.MAP
        for option in options:
            if option.text == text:
                option.font += min(math.log1p(math.exp(odds - option.language)), _STRONGEST_CLAIM)
            elif mapped_to_a_digit and option.text.isdecimal():
                option.font += _ANOTHER_DIGIT


def by_context(options: list[Candidate], fits: list[float]) -> list[float]:
    """The language model's objections to each option, which grow ever more slowly.

    Real documents are full of codes, names and tables that it finds most unlikely, so context
    breaks ties and does not overrule a clear shape.
    """
    scores = [
        -math.inf if option.text == UNREAD else fit + option.language - option.prior
        for option, fit in zip(options, fits, strict=True)
    ]
    best = max(scores)
    return [-WEIGHTS.context * math.log1p((best - score) / WEIGHTS.context) for score in scores]


def probabilities(options: list[Candidate], adjustments: Iterable[float]) -> list[float]:
    """The adjustments share out what the known texts hold: they cannot make a shape known."""
    scores = [option.score for option in options]
    best = max(scores)
    plain = [math.exp(score - best) for score in scores]
    unknown = [share * (o.text == UNREAD) for o, share in zip(options, plain, strict=True)]
    known = [(p - u) * math.exp(a) for p, u, a in zip(plain, unknown, adjustments, strict=False)]
    total = sum(plain)
    scale = (total - sum(unknown)) / (sum(known) or 1)
    return [(k * scale + u) / total for k, u in zip(known, unknown, strict=True)]
