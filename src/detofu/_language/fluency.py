"""Is this text language? The measure is its cost, in nats a letter, in the model that fits best.

Prose costs about 2.4, names 3.2, a language that has no model 3 to 4, and a cipher 5.
"""

import numpy as np

from detofu._language import ngrams
from detofu._scripts.properties import is_ideographic, script
from detofu._values import Floats

# The highest cost of each kind of text. A caller picks one by how much proof it needs.
PROSE, NAMES, ANY_LANGUAGE, NOT_ABSURD = 2.6, 3.4, 4.0, 5.0

_MODELLED_SCRIPTS = ("Latn", "Cyrl", "Grek", "Hani", "Hira", "Kana", "Hang", "Zyyy")


def is_language(words: list[str], highest_cost: float = ANY_LANGUAGE) -> bool:
    return bool(words) and bool(per_letter([words], highest_cost)[0] < highest_cost)


def words(text: str) -> list[str]:
    """The words that a model can judge: not numbers, codes, dot leaders or other scripts."""
    return list(filter(_is_word, text.split()))


def _is_word(word: str) -> bool:
    letters = list(filter(str.isalpha, word))
    if not word.isascii() and any(script(letter) not in _MODELLED_SCRIPTS for letter in letters):
        return False
    is_code = word.isascii() and word.isupper() and any(map(str.isdecimal, word))
    return 2 * len(letters) > len(word) and not is_code


def length(words: list[str]) -> int:
    """Count letters and spaces. An ideograph or a Hangul syllable counts as two letters."""
    non_ascii = (char for word in words if not word.isascii() for char in word)
    syllables = sum(is_ideographic(char) or script(char) == "Hang" for char in non_ascii)
    return sum(map(len, words)) + len(words) + syllables


def per_letter(samples: list[list[str]], good_enough: float = 0) -> Floats:
    """The cost of each sample. The search for its language stops at a cost under `good_enough`."""
    texts = [f" {' '.join(w.lower() if w.isupper() else w for w in each)} " for each in samples]
    costs, letters = np.full(len(texts), np.inf), np.array(list(map(length, samples)))
    models = list(ngrams.languages().values())
    if len(texts) > 1:  # the first sample's language is likely to settle the others too
        first = ngrams.Phrases(texts[:1])
        models.sort(key=lambda model: -model.log_probabilities(first)[0])
    rows, phrases = np.arange(len(texts)), ngrams.Phrases(texts)
    for model in models:
        costs[rows] = np.minimum(costs[rows], -model.log_probabilities(phrases) / letters[rows])
        if (settled := costs[rows] < good_enough).all():
            break
        if settled.any():
            rows = rows[~settled]
            phrases = ngrams.Phrases([texts[row] for row in rows])
    return costs
