"""How well texts read as any language that we have a model of."""

import numpy as np

from detofu._decide.language import ngrams
from detofu._scripts import is_ideographic
from detofu._values import Floats

_LETTERS_IN_A_SYLLABLE = 2


def per_letter(texts: list[str], good_enough: float = 0) -> Floats:
    """Nats, in the language that suits each text best, or in the first that is good enough."""
    costs, letters = np.full(len(texts), np.inf), np.array(list(map(length, texts))) + 1
    languages = list(ngrams.languages().values())
    if len(texts) > 1:  # most documents are in one language
        first = ngrams.Phrases(texts[:1])
        languages.sort(key=lambda language: -language.log_probabilities(first)[0])
    rows, phrases = np.arange(len(texts)), None
    for language in languages:
        phrases = phrases or ngrams.Phrases([f" {texts[row]} " for row in rows])
        costs[rows] = np.minimum(costs[rows], -language.log_probabilities(phrases) / letters[rows])
        if (costs[rows] < good_enough).any():
            rows, phrases = rows[costs[rows] >= good_enough], None
        if not len(rows):
            break
    return costs


def length(text: str) -> int:
    """In letters, of which an ideograph or a Hangul syllable tells as much as two."""
    syllables = sum(is_ideographic(char) or ngrams.kind(char) == "HANGUL" for char in text)
    return len(text) + syllables * (_LETTERS_IN_A_SYLLABLE - 1)


def words(text: str) -> list[str]:
    """Those that a model can judge: not numbers, codes, leaders or words of other scripts."""
    return [word.lower() if word.isupper() else word for word in text.split() if _is_word(word)]


def _is_word(word: str) -> bool:
    letters = list(filter(str.isalpha, word))
    if not letters or any(
        ngrams.kind(letter) == "other" and letter > "\u02ff" and letter not in "ー々"
        for letter in letters
    ):
        return False
    is_code = word.isascii() and word.isupper() and any(map(str.isdecimal, word))
    return 2 * len(letters) > len(word) and not is_code
