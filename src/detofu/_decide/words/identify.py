"""Which script is each word in? A word says little, so its glyphs and its font have a say."""

from collections import defaultdict
from functools import cache, partial

import numpy as np

from detofu._scripts.registry import LATIN, scripts
from detofu._values import Ints
from detofu._values.words import Word, WordPrediction

NASTALIQ, OTHER = "Nastaliq", "Other"  # styles that the reader knows but cannot read

_LEAST_LETTERS = 5  # in the document
_LEAST_SHARE = 0.25  # of the letters of a font that are not Latin
_LEAST_BESIDE_LATIN = 0.15  # of all its letters, unless it has plenty
_PLENTY = 40
_DOCUMENT_SAY = 8  # letters
_LATIN_HANDICAP = 0.3
_TRACE = 0.05

Counts = dict[str, float]  # letters, by style


def identify(
    words: list[Word], predictions: dict[int, WordPrediction], font_of: list[int], telling: set[int]
) -> list[str]:
    """For each word a script's code, or a style that cannot be read."""
    by_font: dict[int, Counts] = defaultdict(lambda: defaultdict(float))
    by_glyph: dict[int, Counts] = defaultdict(lambda: defaultdict(float))
    overall: Counts = defaultdict(float)
    for number, prediction in predictions.items():
        glyphs, letters = words[number].glyphs, _letters(prediction)
        if telling.isdisjoint(glyphs):
            letters = {LATIN: letters[LATIN]}
        for style, count in letters.items():
            if count > _TRACE:
                overall[style] += count
                for glyph in glyphs:
                    by_font[font_of[glyph]][style] += count / len(glyphs)
                    by_glyph[glyph][style] += count / len(glyphs)

    # A font of a few words follows the rest of the document, unless it clearly differs.
    established = {style for counts in by_font.values() for style in _styles_of(counts, overall)}
    fonts = {font_of[word.glyphs[0]] for word in words}
    for font in fonts:
        for style in sorted(established):
            by_font[font][style] += _DOCUMENT_SAY * overall[style] / sum(overall.values())
    allowed = {font: _styles_of(by_font[font], overall) for font in fonts}
    totals = {glyph: sum(counts.values()) + 1 for glyph, counts in by_glyph.items()}

    def say(style: str, word: Word) -> float:
        shares = [
            by_glyph[glyph][style] / totals[glyph] for glyph in word.glyphs if glyph in totals
        ]
        # Numbers and punctuation go with their font, whose own digits they may be.
        return sum(shares) / len(word.glyphs) - _LATIN_HANDICAP * (style == LATIN)

    return [
        max([*allowed.get(font_of[word.glyphs[0]], ()), LATIN], key=partial(say, word=word))
        for word in words
    ]


def _styles_of(counts: Counts, overall: Counts) -> list[str]:
    total = sum(counts.values())
    return [
        style
        for style, count in sorted(counts.items(), key=lambda item: -item[1])
        if style != LATIN
        and overall[style] >= _LEAST_LETTERS
        and count >= _LEAST_SHARE * (total - counts.get(LATIN, 0))
        and count >= min(_PLENTY, _LEAST_BESIDE_LATIN * total)
    ]


def _letters(prediction: WordPrediction) -> dict[str, float]:
    """About how many letters of each style the word has."""
    masses = prediction.chances.sum(axis=0)
    unreadable = {style: prediction.styles[style] for style in (NASTALIQ, OTHER)}
    readable = 1 - sum(unreadable.values())
    counts = {style: share * len(prediction.extents) for style, share in unreadable.items()}
    return counts | {
        code: readable * float(masses[columns].sum())
        for code, columns in _own_columns(prediction.labels).items()
    }


@cache
def _own_columns(labels: str) -> dict[str, Ints]:
    return {
        code: np.array(
            [
                labels.index(c)
                for c in script.letters + script.digits
                if not c.isascii() or c.isalpha()
            ]
        )
        for code, script in scripts().items()
    }
