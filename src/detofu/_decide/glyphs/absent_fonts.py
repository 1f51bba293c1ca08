"""A font that is not embedded is read by a known order of glyphs, if that makes sense of it."""

from collections import defaultdict
from collections.abc import Callable

from detofu._decide.texts import is_meaningful, spelt_out
from detofu._language import fluency
from detofu._values import Decision, FontInfo, GlyphUse, Ints, MappingSource
from detofu.values import UNREAD, Reason

_SAMPLE = 80  # words
_FEWEST_LETTERS = 16
# Nats for each letter. Where the widths fit, the language need only not be absurd.
_HIGHEST_COSTS = {MappingSource.FITTING: 5.0, MappingSource.USUAL: 3.4}
_CONFIDENCE = 0.99


def decide(
    fonts: list[FontInfo],
    glyphs: list[GlyphUse],
    given: dict[int, Decision],
    sequence: Callable[[], Ints],
) -> dict[int, Decision]:
    """What takes the place of the `given` decisions."""
    hinted: dict[int, dict[int, str]] = defaultdict(dict)
    for number, glyph in enumerate(glyphs):
        if glyph.hints and not fonts[glyph.font].embedded:
            hinted[glyph.font][number] = glyph.hints[0].text
    decided: dict[int, Decision] = {}
    for font, texts in hinted.items():
        if all(given[number].text == text for number, text in texts.items()):
            continue
        own = {n: given[n].text for n, glyph in enumerate(glyphs) if glyph.font == font} | texts
        spelt = "".join(own.get(glyph, " ") for glyph in sequence().tolist())
        if _reads_well(spelt.replace(UNREAD, " "), glyphs[next(iter(texts))].hints[0].source):
            decided |= {n: _decision(text) for n, text in texts.items() if text != given[n].text}
    return decided


def _reads_well(text: str, source: MappingSource) -> bool:
    sample = fluency.words(text)[:_SAMPLE]
    if fluency.length(sample) < _FEWEST_LETTERS:
        return source is MappingSource.FITTING
    return bool(fluency.per_letter([sample])[0] < _HIGHEST_COSTS[source])


def _decision(text: str) -> Decision:
    if is_meaningful(text):
        return Decision(spelt_out(text), _CONFIDENCE, Reason.FONT)
    return Decision(UNREAD, 0, Reason.NO_DRAWING)
