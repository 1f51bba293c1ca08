"""The distinct words of a document, which the review page asks about and searches."""

from collections import Counter
from typing import NamedTuple

from detofu._pipeline import Analysis
from detofu._text.word_keys import word_keys


class DistinctWord(NamedTuple):
    """A word with all that its places have in common. The page asks once for each key."""

    key: str | None
    glyphs: tuple[int, ...]
    text: str
    is_doubtful: bool  # the "doubtful word" finding counts it


class WordTable:
    def __init__(self, analysis: Analysis) -> None:
        self.numbers: dict[DistinctWord, int] = {}
        self.by_page: list[list[int]] = []  # the number of each of a page's `plain_words`
        self._confidences: dict[int, float] = {}
        self._keys = [word.key for file in analysis.overrides.corrections for word in file.words]
        for page in analysis.pages:
            words, doubtful = page.plain_words, set(page.doubtful_words())
            keys, glyphs = word_keys(page, analysis.shapes), page.marks.glyphs
            numbers = []
            for at, marks in enumerate(page.marks_of_words):
                own = tuple(glyphs[marks].tolist())
                word = DistinctWord(keys[at], own, words.texts[at], at in doubtful)
                numbers.append(self.numbers.setdefault(word, len(self.numbers)))
                self._confidences.setdefault(numbers[-1], round(float(words.confidences[at]), 4))
            self.by_page.append(numbers)

    def rows(self) -> list[tuple[str | None, float, int, int]]:
        """Each word's key, confidence, whether it is doubtful, and how many entries correct it."""
        entries = Counter[str | None](self._keys)
        return [
            (word.key, self._confidences[number], int(word.is_doubtful), entries[word.key])
            for word, number in self.numbers.items()
        ]
