"""Evidence from the drawing: its likelihoods, how usual its form is, and identical outlines."""

import math
from collections import Counter
from collections.abc import Iterator

from detofu._decide.glyphs.candidates import Candidate
from detofu._decide.texts import is_shapely
from detofu._values import Decision, Guess
from detofu.values import UNREAD

ICONS = "Icons"  # the form that the classifier gives to any icon

_FORM_PRIORS = {"turned": 0.02, "small": 0.004, "old": 0.004, "ligature": 0.03, ICONS: 1e-4}
_FOREIGN_PRIOR = 1e-6
_WHOLE_SET = 8  # a font with this many glyphs of one form, such as small capitals, surely has it
_LARGE_FONT = 30  # a font of this size that is set vertically would have several vertical forms
_COMMON_LIGATURES = ("ff", "fi", "fl", "ffi", "ffl")
_NOTHING_KNOWN = -5.5  # the log prior of a drawing that is none of the known shapes
# Any font may have this share of strange shapes. Each unit beyond it adds these nats to UNREAD.
_SOME_STRANGE, _STRANGE_FONT = 0.25, 45.0
# The most that UNREAD can gain. Digits and punctuation get less, since other scripts use them too.
_STRANGEST, _STRANGEST_SHARED = 16, 8
# glyphs added to a font's size, so that shares in a tiny font count for less
_SMALL_FONT_ALLOWANCE = 2


def candidates(
    guesses: dict[int, list[Guess]], vague: float, vertical: bool, weight: float
) -> dict[int, list[Candidate]]:
    """List the candidates of one font's undecided glyphs. The last of each list is UNREAD."""
    firsts = [ranked[0] for ranked in guesses.values()]
    forms = Counter(map(_form, firsts))
    size = len(guesses) + _SMALL_FONT_ALLOWANCE
    strange = sum(not is_shapely(first.text) or first.likelihood < vague for first in firsts)
    # In a font of a foreign script, even a drawing just like l or o is probably neither.
    strangeness = _STRANGE_FONT * max(strange / size - _SOME_STRANGE, 0)

    def prior(guess: Guess, first: Guess) -> float:
        """A form or a foreign script is more likely where more of the other glyphs have it."""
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


def outline_supports(
    twins: list[list[int]], settled: dict[int, Decision], candidates: dict[int, list[Candidate]]
) -> Iterator[tuple[int, list[float]]]:
    """Support the text that the same outline has in a font that is already decided."""
    for group in twins:
        known = {settled[glyph].text for glyph in group if glyph in settled}
        for glyph in group:
            if known and glyph in candidates:
                # Latin o and Cyrillic о share an outline, so a text's look-alikes gain with it.
                shapes = {each.shape for each in candidates[glyph] if each.text in known}
                yield glyph, [float(each.shape in shapes) for each in candidates[glyph]]
