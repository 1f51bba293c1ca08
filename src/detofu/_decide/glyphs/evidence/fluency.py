"""A display typeface that the classifier cannot read keeps a text that reads as a language."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from detofu._classify.glyphs import Predictions
from detofu._decide.glyphs.evidence.agreement import is_clear
from detofu._decide.texts import is_meaningful
from detofu._language import ngrams
from detofu._scripts.properties import is_ideographic
from detofu._values import GlyphUse, Guess, Ints, MappingSource

_MOST_CLEAR = 0.25  # of the glyphs of a font that we cannot read
_FEWEST_GLYPHS = 3
_SAMPLE = 300  # characters
# Nats for each letter. Prose costs about 2.2, names and numbers 3.2, and a legacy font's ASCII 5.
_PROSE, _NAMES = 2.6, 3.4
_LETTERS_IN_AN_IDEOGRAPH = 2


def vouched_for(
    glyphs: list[GlyphUse],
    doubted: list[int],
    predictions: Predictions,
    sequence: Callable[[], Ints],
) -> Iterator[tuple[int, str]]:
    """Those of the doubted glyphs whose given text stands, each with that text."""
    fonts = {glyphs[number].font for number in doubted if _given(glyphs[number])}
    texts: dict[int, dict[int, str]] = defaultdict(dict)
    for number, glyph in enumerate(glyphs):
        if glyph.font in fonts:
            texts[glyph.font][number] = _given(glyph)
    for members in texts.values():
        readings = {number: best for number in members if (best := predictions.best(number))}
        clear = {n for n, best in readings.items() if is_clear(best, predictions)}
        if len(readings) < _FEWEST_GLYPHS or len(clear) > _MOST_CLEAR * len(readings):
            continue
        all_told = all(members[number] for number in readings)
        if all_told and _cost(members, sequence()) < _highest_cost(list(readings.values())):
            clear_digits = {number for number in clear if readings[number].text.isdecimal()}
            kept = (members.keys() & doubted) - clear_digits
            yield from ((number, members[number]) for number in kept)


def _given(glyph: GlyphUse) -> str:
    given = glyph.given
    told = given and given.source is not MappingSource.CODE and is_meaningful(given.text)
    return given.text if given and told else ""


def _highest_cost(readings: list[Guess]) -> float:
    """More is asked where the drawings suggest another script, or digits, which fit any text."""
    suggestive = sum(not each.text or each.text.isdecimal() for each in readings)
    return _PROSE if 2 * suggestive >= len(readings) else _NAMES


def _cost(texts: dict[int, str], sequence: Ints) -> float:
    """Of a letter of the font's text, in the language that suits it best."""
    words = "".join(texts.get(glyph, " ") for glyph in sequence.tolist()).split()
    sample = f" {' '.join(words)[:_SAMPLE].lower()} "
    phrases = ngrams.Phrases([sample])
    best = max(float(each.log_probabilities(phrases)[0]) for each in ngrams.languages().values())
    letters = sum(_LETTERS_IN_AN_IDEOGRAPH if is_ideographic(char) else 1 for char in sample)
    return -best / letters
