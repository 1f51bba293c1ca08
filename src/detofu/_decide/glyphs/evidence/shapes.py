"""What a drawing looks like, and how usual such a form or script is in its font."""

import math
from collections import Counter

from detofu._decide.glyphs.candidates import Candidate
from detofu._decide.texts import is_shapely
from detofu._values import Guess, Predictions
from detofu.values import UNREAD

ICONS = "Icons"  # the form of the recogniser's shape for them

_FORM_PRIORS = {"turned": 0.02, "small": 0.004, "old": 0.004, "ligature": 0.03, ICONS: 1e-4}
_FOREIGN_PRIOR = 1e-6
_WHOLE_SET = 8  # glyphs of a form, from which a font surely has that form
_LARGE_FONT = 30  # so many glyphs, if they were set in columns, would have other vertical forms
_COMMON_LIGATURES = ("ff", "fi", "fl", "ffi", "ffl")
_NOTHING_KNOWN = -5.5  # the log prior of a drawing that is none of our shapes
_SOME_STRANGE, _STRANGE_FONT = 0.25, 45.0  # a share that any font may have, and nats for the rest
# Nats at most. Other scripts use our digits and stops too, so a clear one keeps its chance.
_STRANGEST, _STRANGEST_SHARED = 16, 8
_SMALL_FONT_ALLOWANCE = 2  # glyphs added to a font's size, so that a few do not speak for it


def candidates(
    glyphs: list[int], seen: Predictions, vertical: bool, weight: float
) -> dict[int, list[Candidate]]:
    """For the undecided glyphs of one font. Each has "none of our characters" as its last."""
    guesses = {glyph: seen.guesses(glyph) for glyph in glyphs}
    firsts = [ranked[0] for ranked in guesses.values()]
    forms = Counter(map(_form, firsts))
    size = len(glyphs) + _SMALL_FONT_ALLOWANCE
    vague = seen.thresholds.vague
    strange = sum(not is_shapely(first.text) or first.likelihood < vague for first in firsts)
    # In a font of another script, even a drawing that is just like our l or o is more likely not.
    strangeness = _STRANGE_FONT * max(strange / size - _SOME_STRANGE, 0)

    def prior(guess: Guess, first: Guess) -> float:
        """A form, or a foreign script, is the likelier the more of the other glyphs have it."""
        form = _form(guess)
        if not form or (form == "turned" and vertical):
            return 0
        others = forms[form] - (_form(first) == form)
        if guess.text:
            alone = _FORM_PRIORS[form] / (1 + size / _LARGE_FONT if form == "turned" else 1)
            return math.log(min(alone + (others / _WHOLE_SET) ** 2, 1))
        return math.log(_FORM_PRIORS.get(form, _FOREIGN_PRIOR) + (others / size) ** 2)

    def known(guess: Guess, first: Guess) -> Candidate:
        text, likelihood = guess.text or UNREAD, guess.likelihood
        usual = not guess.form and len(text) == 1
        font = 0 if usual else prior(guess, first)
        return Candidate(text, guess.form, likelihood, weight * likelihood, font)

    def nothing_known(first: Guess) -> Candidate:
        shared = first.text and first.text.isascii() and not first.text.isalpha()
        strangest = _STRANGEST_SHARED if shared else _STRANGEST
        return Candidate(UNREAD, font=_NOTHING_KNOWN + min(strangeness, strangest))

    return {
        glyph: [known(guess, ranked[0]) for guess in ranked] + [nothing_known(ranked[0])]
        for glyph, ranked in guesses.items()
    }


def _form(guess: Guess) -> str:
    unusual_ligature = len(guess.text) > 1 and guess.text.replace("ſ", "f") not in _COMMON_LIGATURES
    return "ligature" if unusual_ligature else guess.form
