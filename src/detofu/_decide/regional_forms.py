"""A few radicals stand for an ideograph that each country writes, and encodes, in its own way."""

from dataclasses import replace

from detofu._decide.language.mixture import Mixture
from detofu._decide.texts import REGIONAL_FORMS
from detofu._values import Decision, GlyphUse
from detofu.settings import Settings
from detofu.values import Reason

_MOST_LETTERS = 2000


def localised(
    decisions: list[Decision], glyphs: list[GlyphUse], settings: Settings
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
    others = (decision.text for number, decision in enumerate(decisions) if number not in forms)
    letters = [text for text in others if text.isalpha() and not text.isascii()]
    mixture = Mixture.fit(letters[:_MOST_LETTERS], settings.languages)
    decisions = list(decisions)
    for number, texts in forms.items():
        commonest = texts[int(mixture.log_probabilities(list(texts)).argmax())]
        decisions[number] = replace(decisions[number], text=commonest)
    return decisions
