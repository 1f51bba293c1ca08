"""How common each character is in the document's languages."""

from collections.abc import Iterable
from itertools import chain

from detofu._decide.glyphs.candidates import Candidate
from detofu._decide.glyphs.tuning import Weights
from detofu._language.mixture import Mixture
from detofu.values import UNREAD

_EVERYDAY = -9.0  # the log probability of an ideograph or a syllable that is in common use
_FIRST_IDEOGRAPH, _AFTER_THE_SYLLABLES = "\u3400", "\ufb00"


def set_priors(glyphs: Iterable[list[Candidate]], mixture: Mixture, weights: Weights) -> None:
    candidates = list(chain.from_iterable(glyphs))
    texts = list({candidate.text for candidate in candidates})
    scores = zip(texts, mixture.log_probabilities(texts).tolist(), strict=True)
    priors = {text: (score, _prior(text, score, weights)) for text, score in scores}
    priors[UNREAD] = 0, 0
    for candidate in candidates:
        candidate.language, candidate.prior = priors[candidate.text]


def _prior(text: str, language: float, weights: Weights) -> float:
    """A font's glyphs are spread over the characters more evenly than running text is."""
    one_of_thousands = _FIRST_IDEOGRAPH <= text < _AFTER_THE_SYLLABLES
    rarity = min(language - _EVERYDAY, 0) if one_of_thousands else 0
    return weights.frequency * (language - rarity) + weights.ideograph_frequency * rarity
