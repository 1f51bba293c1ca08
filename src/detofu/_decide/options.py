"""The texts that an undecided glyph may have, and the evidence for each."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from detofu._decide.claims import Testimony, spelt_out
from detofu.values import UNREAD, Floats, Guess, Sightings


@dataclass(frozen=True)
class Weights:
    """How far each kind of evidence is believed. The benchmarks' `fit` measures them."""

    shape: float = 1.4
    # A character's frequency counts in part as a prior, and for the rest as context does.
    frequency: float = 0.4
    ideograph_frequency: float = 0.6  # within thousands of characters, the rare ones are very rare
    context: float = 2.5  # nats up to which the language model is taken at its word
    habits: float = 1.0
    order: float = 1.0
    outline: float = 7.0  # nats for the text that the same drawing has in a sound font
    duplicate: float = 3.5  # nats against a second glyph for a character


WEIGHTS = Weights()
_VAGUE = 2.0  # a log likelihood
_SOME_STRANGE, _STRANGE_FONT = 0.25, 45.0  # a share that any font may have, and nats for the rest
_NOTHING_KNOWN = -5.5  # the log prior of a drawing that is none of our shapes
_FORM_PRIORS = {"turned": 0.02, "small": 0.004, "old": 0.004, "ligature": 0.03, "Icons": 1e-4}
_EVERYDAY = -9.0  # the log probability of an ideograph or a syllable that is in common use
_FOREIGN_PRIOR = 1e-6
_COMMON_LIGATURES = ("ff", "fi", "fl", "ffi", "ffl")
_STRONGEST_CLAIM = 12.0


@dataclass(slots=True)
class Option:
    text: str  # UNREAD for a shape outside our characters
    form: str
    shape: float  # a log likelihood
    font: float = 0  # what the font's claims, habits and glyph order add, in nats
    language: float = 0  # the log probability of the text alone

    @property
    def score(self) -> float:
        return WEIGHTS.shape * self.shape + self.font + self.prior

    @property
    def prior(self) -> float:
        """A font's glyphs are spread over the characters more evenly than running text is."""
        prior = WEIGHTS.frequency * self.language
        if "\u3400" <= self.text < "\ufb00":
            rarity = min(self.language - _EVERYDAY, 0)
            prior += (WEIGHTS.ideograph_frequency - WEIGHTS.frequency) * rarity
        return prior


def of_font(glyphs: list[int], seen: Sightings, vertical: bool) -> dict[int, list[Option]]:
    """A form, or a foreign script, is the likelier the more of the font's other glyphs have it."""
    guesses = {glyph: seen.guesses(glyph) for glyph in glyphs}
    firsts = {glyph: _form(ranked[0]) for glyph, ranked in guesses.items()}
    forms = Counter(firsts.values())
    strange = [
        g for g, (first, *_) in guesses.items() if not first.text or first.likelihood < _VAGUE
    ]
    # In a font of another script, even a drawing that is just like our l or o is more likely not.
    strangeness = _STRANGE_FONT * max(len(strange) / (len(glyphs) + 2) - _SOME_STRANGE, 0)

    def prior(guess: Guess, glyph: int) -> float:
        form = _form(guess)
        others = forms[form] - (firsts[glyph] == form)
        if not form or (form == "turned" and vertical):
            return 0
        if guess.text:
            return math.log(min(_FORM_PRIORS[form] + (others / 8) ** 2, 1))
        return math.log(_FORM_PRIORS.get(form, _FOREIGN_PRIOR) + (others / (len(glyphs) + 2)) ** 2)

    def nothing_known(first: Guess) -> Option:
        """Other scripts use our digits and stops too, so a clear one keeps its chance."""
        shared = first.text.isascii() and first.text and not first.text.isalpha()
        return Option(UNREAD, "", 0, _NOTHING_KNOWN + min(strangeness, 8 if shared else 16))

    return {
        glyph: [
            *(Option(g.text or UNREAD, g.form, g.likelihood, prior(g, glyph)) for g in ranked),
            nothing_known(ranked[0]),
        ]
        for glyph, ranked in guesses.items()
    }


def _form(guess: Guess) -> str:
    unusual_ligature = len(guess.text) > 1 and guess.text not in _COMMON_LIGATURES
    return "ligature" if unusual_ligature else guess.form


def add_claims(options: list[Option], testimonies: list[Testimony]) -> None:
    """A claim that is true with probability t adds t / (1 - t) to its text's probability."""
    for testimony in testimonies:
        odds = math.log(testimony.trust / (1 - testimony.trust))
        text = spelt_out(testimony.claim.text)
        for option in options:
            if option.text == text:
                option.font += min(math.log1p(math.exp(odds - option.language)), _STRONGEST_CLAIM)


def by_context(options: list[Option], fits: Floats) -> Floats:
    """The language model's objections to each option, which grow ever more slowly.

    Real documents are full of codes, names and tables that it finds most unlikely, so context
    breaks ties and does not overrule a clear shape.
    """
    scores = fits + np.array([option.language - option.prior for option in options])
    known = np.array([option.text != UNREAD for option in options])
    objections = (scores[known].max() - scores).clip(min=0)
    softened: Floats = -WEIGHTS.context * np.log1p(objections / WEIGHTS.context)
    return softened


def probabilities(options: list[Option], adjustments: Floats | float = 0) -> Floats:
    """The adjustments share out what the known texts hold: they cannot make a shape known."""
    scores = np.array([option.score for option in options])
    plain = np.exp(scores - scores.max())
    known = np.array([option.text != UNREAD for option in options])
    adjusted = plain * np.exp(adjustments) * known
    shares = np.where(known, adjusted * plain[known].sum() / (adjusted.sum() or 1), plain)
    normalised: Floats = shares / shares.sum()
    return normalised
