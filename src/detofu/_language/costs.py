"""How well words read as any language that we have a model of."""

import numpy as np

from detofu._language import ngrams
from detofu._scripts.properties import is_ideographic, script
from detofu._values import Floats

_MODELLED = ("Latn", "Cyrl", "Grek", "Hani", "Hira", "Kana", "Hang", "Zyyy")


def words(text: str) -> list[str]:
    """Those that a model can judge: not numbers, codes, leaders or words of other scripts."""
    return list(filter(_is_word, text.split()))


def _is_word(word: str) -> bool:
    letters = list(filter(str.isalpha, word))
    if not word.isascii() and any(script(letter) not in _MODELLED for letter in letters):
        return False
    is_code = word.isascii() and word.isupper() and any(map(str.isdecimal, word))
    return 2 * len(letters) > len(word) and not is_code


def length(words: list[str]) -> int:
    """In letters and spaces. An ideograph or a Hangul syllable tells as much as two letters."""
    wide = (char for word in words if not word.isascii() for char in word)
    syllables = sum(is_ideographic(char) or script(char) == "Hang" for char in wide)
    return sum(map(len, words)) + len(words) + syllables


def per_letter(samples: list[list[str]], good_enough: float = 0) -> Floats:
    """Nats, in the language that suits each sample best, or in the first that is good enough."""
    texts = [f" {' '.join(w.lower() if w.isupper() else w for w in each)} " for each in samples]
    costs, letters = np.full(len(texts), np.inf), np.array(list(map(length, samples)))
    languages = list(ngrams.languages().values())
    if len(texts) > 1:  # most documents are in one language
        first = ngrams.Phrases(texts[:1])
        languages.sort(key=lambda language: -language.log_probabilities(first)[0])
    rows, phrases = np.arange(len(texts)), ngrams.Phrases(texts)
    for language in languages:
        costs[rows] = np.minimum(costs[rows], -language.log_probabilities(phrases) / letters[rows])
        if (settled := costs[rows] < good_enough).all():
            break
        if settled.any():
            rows = rows[~settled]
            phrases = ngrams.Phrases([texts[row] for row in rows])
    return costs
