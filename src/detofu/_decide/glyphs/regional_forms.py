"""A few radicals stand for an ideograph that each country writes, and encodes, in its own way."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from detofu._decide.texts import REGIONAL_FORMS
from detofu._language import ngrams
from detofu._values import Decision, GlyphUse, Ints
from detofu.settings import Settings
from detofu.values import Reason

_MOST_LETTERS = 2000
_LANGUAGES = ("zh-Hant", "zh-Hans", "ja", "ko")


def localised(
    decisions: list[Decision],
    glyphs: list[GlyphUse],
    sequence: Callable[[], Ints],
    settings: Settings,
) -> list[Decision]:
    """The document's language chooses the form, wherever such a radical was claimed."""
    forms = {
        number: REGIONAL_FORMS[claim.text]
        for number, (decision, glyph) in enumerate(zip(decisions, glyphs, strict=True))
        if decision.reason is Reason.FONT
        for claim in (glyph.given, *glyph.hints)
        if claim and decision.text in REGIONAL_FORMS.get(claim.text, ())
    }
    if not forms:
        return decisions
    is_wide = np.array([not decision.text.isascii() for decision in decisions] + [False])
    places = np.flatnonzero(is_wide[sequence()])[:_MOST_LETTERS]  # SPACE indexes the last
    runs = np.split(sequence()[places], np.flatnonzero(np.diff(places) > 1) + 1)

    def spelt_in(tag: str) -> tuple[float, dict[int, str]]:
        """Place names share their single characters with Chinese, so whole words are scored."""
        score = ngrams.languages()[tag].log_probabilities
        own = {
            n: each[int(score(ngrams.Phrases(list(each))).argmax())] for n, each in forms.items()
        }
        words = ["".join(own.get(n, decisions[n].text) for n in run.tolist()) for run in runs]
        return float(score(ngrams.Phrases(words)).sum()), own

    tags = [tag for tag in _LANGUAGES if tag in settings.languages] or _LANGUAGES
    _, chosen = max(map(spelt_in, tags), key=lambda scored: scored[0])
    return [replace(d, text=chosen[n]) if n in chosen else d for n, d in enumerate(decisions)]
