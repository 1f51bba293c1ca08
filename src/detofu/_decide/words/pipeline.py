"""The stages again, for scripts whose glyphs are not characters. Other files never load this."""

import numpy as np

from detofu._classify.words import word_reader
from detofu._decide.words import Evidence, WordReading
from detofu._lines.word_shapes import covered_blanks, cut_words
from detofu._pdf.handles import ParsedDocument
from detofu._render.word_images import Composer, draw_inks
from detofu._values import NO_TEXT, Decision, Drawings, Flow, Predictions
from detofu._values.words import WordPrediction
from detofu.settings import Settings
from detofu.values import Reason

_TYPICAL_WORDS = 2000  # enough to measure the fonts by


def read_words(
    found: ParsedDocument,
    flows: list[Flow],
    drawings: Drawings,
    seen: Predictions,
    decisions: list[Decision],
    telling: set[int],
    settings: Settings,
) -> WordReading:
    """Read the fonts that have `telling` glyphs."""
    font_of = [glyph.font for glyph in found.glyphs]
    fonts = [found.fonts[font] for font in sorted({font_of[glyph] for glyph in telling})]
    inks = draw_inks(fonts, drawings)
    boxes, has_ink = np.zeros((len(font_of), 4)), np.zeros(len(font_of), bool)
    for glyph, ink in inks.items():
        boxes[glyph], has_ink[glyph] = (ink.left, ink.bottom, ink.right, ink.top), True
    is_blank = np.zeros(len(font_of), bool)
    for glyph in np.concatenate([font.glyphs for font in fonts]).tolist():
        # A blank that the PDF itself calls a space is one, whatever overhangs it.
        is_space = decisions[glyph].reason is Reason.KEPT and decisions[glyph].text != NO_TEXT
        is_blank[glyph] = glyph not in inks and found.glyphs[glyph].advance > 0 and not is_space
    is_filler = covered_blanks(found.pages, flows, boxes, has_ink, is_blank)
    words, occurrences = cut_words(found.pages, flows, boxes, has_ink, is_filler)
    typical = [word for word in words if not telling.isdisjoint(word.glyphs)]
    composer = Composer(inks, font_of, typical[:: 1 + len(typical) // _TYPICAL_WORDS])

    def look(numbers: list[int]) -> list[WordPrediction]:
        return word_reader().look([composer.image(words[number]) for number in numbers])

    middles = {glyph: (ink.left + ink.right) / 2 for glyph, ink in inks.items()}
    fillers = set(np.flatnonzero(is_filler).tolist())
    evidence = Evidence(
        found.glyphs, found.pages, seen, decisions, words, occurrences, middles, settings, fillers
    )
    return WordReading(evidence, telling, look)
