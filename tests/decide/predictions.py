"""Decide on predictions that a test gives, in place of the classifier's."""

from types import SimpleNamespace

import numpy as np

from detofu._decide.glyphs import DocumentGlyphs, decide
from detofu._decide.glyphs.tuning import FITTED
from detofu._values import SPACE, FontInfo, GlyphUse, Guess, Thresholds
from detofu.settings import Settings

UNKNOWN_LETTERS = {"ɛ"}  # the classifier has no class for these


class Drawing:
    """One glyph: a sure character or a dictionary of likelihoods, and what else is known of it."""

    def __init__(self, guesses, font=0, place=None, advance=0.6, given=None, outline=None, **box):
        likelihoods = {guesses: 12, "#": -9} if isinstance(guesses, str) else guesses
        self.guesses = [
            Guess(key, likelihood) if isinstance(key, str) else Guess(key[0], likelihood, key[1])
            for key, likelihood in likelihoods.items()
        ]
        self.geometry = [
            *({"left": 0, "bottom": 0, "right": 0.5, "top": 0.7} | box).values(),
            advance,
        ]
        self.use = GlyphUse(font, b"\0", advance, given, True, place=place)
        self.outline = outline
        self.closer = None  # the Drawing that the full network sees, if the quick one read this


class GivenPredictions:
    thresholds = Thresholds(vague=2, clear=6, hopeless=9)

    def __init__(self, drawings):
        self._drawings = drawings
        self.geometry = np.array([drawing.geometry for drawing in drawings])

    def guesses(self, glyph):
        return self._drawings[glyph].guesses

    def closer_guesses(self, glyphs):
        closer = {glyph: self._drawings[glyph].closer for glyph in glyphs}
        return {glyph: drawing.guesses for glyph, drawing in closer.items() if drawing}

    def best(self, glyph):
        return self.guesses(glyph)[0]

    def likelihood(self, glyph, text):
        if text in UNKNOWN_LETTERS:
            return None
        return next((each.likelihood for each in self.guesses(glyph) if each.text == text), -9)

    def rare_rival(self, glyph):
        return None

    def is_uninformative(self, glyph):
        return False

    def twins(self):
        outlines = [drawing.outline for drawing in self._drawings]
        shared = set(outlines) - {None}
        return [[n for n, own in enumerate(outlines) if own == outline] for outline in shared]


def decided(*glyphs, apart=False, weights=FITTED, **settings):
    """The glyphs make one word, or each stands alone."""
    drawings = [each if isinstance(each, Drawing) else Drawing(each) for each in glyphs]
    sequence = np.arange(len(drawings))
    if apart:
        sequence = np.insert(sequence, sequence, SPACE)
    return _decide(drawings, sequence, Settings(**settings), weights)


def spelt(text, drawings, overlaid=""):
    """The text as read, and each character's decision. One without a drawing is sure."""
    chars = sorted(set(text) - {" "})
    sequence = np.array([chars.index(char) if char in chars else SPACE for char in text])
    drawn = [drawings.get(char) or Drawing(char) for char in chars]
    found = _decide(drawn, sequence, Settings(), overlaid=set(map(chars.index, overlaid)))
    decisions = dict(zip(chars, found, strict=True))
    return "".join(decisions[char].text if char in chars else " " for char in text), decisions


def _decide(drawings, sequence, settings, weights=FITTED, overlaid=()):
    uses = [drawing.use for drawing in drawings]
    font = SimpleNamespace(info=FontInfo("F", embedded=True, drawable=True))
    parsed = SimpleNamespace(fonts=[font] * (1 + max(use.font for use in uses)), glyphs=uses)
    document = DocumentGlyphs(parsed, [], GivenPredictions(drawings))
    document.sequence, document.overlaid = sequence, overlaid
    return decide(document, settings, weights)
