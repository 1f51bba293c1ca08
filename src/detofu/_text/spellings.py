"""Each glyph's decided text and its properties, computed once for the whole document."""

import unicodedata
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from detofu._scripts.properties import (
    ARABIC_LIGATURES,
    is_combining,
    is_ideographic,
    is_right_to_left,
)
from detofu._text.accents import is_accent
from detofu._text.checkboxes import SQUARES
from detofu._values import NO_TEXT, Bools, Decision, Floats, GlyphUse, Texts
from detofu.values import Reason


class Spellings:
    """Each array has a row for each glyph of the document."""

    def __init__(self, glyphs: list[GlyphUse], decisions: list[Decision], ink_middles: Floats):
        """`ink_middles` are in ems from each glyph's origin, or NaN if it was not rendered."""
        self.ink_middles = ink_middles
        self.texts: Texts = np.array([_plain(decision.text) for decision in decisions], object)
        self.given: Texts = np.array([g.given.text if g.given else "" for g in glyphs], object)
        self.kept = np.array([decision.reason is Reason.KEPT for decision in decisions], bool)
        self.confidences = np.array([decision.confidence for decision in decisions], float)
        self.fonts = np.array([glyph.font for glyph in glyphs], int)
        self.traits = traits(self.texts)
        self.accents = _where(is_accent, self.texts)
        self.periods = self.texts == "."
        self.squares = _where(SQUARES.__contains__, self.texts)
        # These glyphs never join another, so each of their marks is a whole cluster.
        self.alone = ~self.accents & ~self.squares & (self.texts != "")


BLANK, IDEOGRAPHIC, COMBINING, RIGHT_TO_LEFT = range(4)
_TEXTS_KEPT = 8192  # fonts and files share most of their characters


def traits(texts: Texts) -> Bools:
    """A row for each text, with columns `BLANK`, `IDEOGRAPHIC`, `COMBINING`, `RIGHT_TO_LEFT`."""
    return np.frombuffer(bytearray().join(map(_traits, texts.tolist())), bool).reshape(-1, 4)


@lru_cache(_TEXTS_KEPT)
def _traits(text: str) -> bytes:
    found = text.isspace(), is_ideographic(text[:1]), is_combining(text), is_right_to_left(text)
    return bytes(found)


def _plain(text: str) -> str:
    """Undo the special characters that a repair writes into a map for other PDF readers."""
    if text in ARABIC_LIGATURES:
        return unicodedata.normalize("NFKC", text)
    return "" if text == NO_TEXT else text.replace("\n", " ")


def _where(test: Callable[[str], bool], texts: Texts) -> Bools:
    return np.fromiter(map(test, texts), bool, len(texts))
