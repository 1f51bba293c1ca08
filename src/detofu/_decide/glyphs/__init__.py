"""Decide each glyph's text from its drawing, the PDF's claims and the text around it.

A claim is a text that the PDF offers for a glyph, through a ToUnicode map, an encoding, a glyph
name or the bare code. Each step takes the glyphs that the steps before it left undecided:

- `as_given` keeps the claims that no drawing can check.
- `known_encodings` reads the fonts whose encoding is recognised.
- `evidence.claims` keeps the claims that the drawings confirm. A healthy document ends here, and
  never loads the language models.
- `solver` weighs all the evidence for the other glyphs.
- `variants` chooses among the characters that have one shape.
"""

import unicodedata
from dataclasses import replace

from detofu._classify.glyphs import Predictions
from detofu._decide.glyphs import as_given, doubts, known_encodings, unknown_scripts, variants
from detofu._decide.glyphs.as_given import taken_on_trust
from detofu._decide.glyphs.document import DocumentGlyphs
from detofu._decide.glyphs.evidence import claims, mapping_errors
from detofu._decide.glyphs.evidence.claims import MappingPosterior
from detofu._decide.glyphs.solver import GlyphSolver
from detofu._decide.glyphs.tuning import FITTED, Weights
from detofu._decide.texts import spelt_out, without_radicals
from detofu._values import Claim, Decision, GlyphUse, MappingSource
from detofu.settings import Settings
from detofu.values import UNREAD, Reason

__all__ = ["DocumentGlyphs", "decide", "taken_on_trust"]

_TRUSTED = 0.9  # the least probability that a trusted source's claims are true
# A trusted source's claim stands until its own drawing brings its probability down to this.
_LEAST_BELIEF = 0.1
_LEAST_DIGIT_BELIEF = 0.3  # a doubtful digit is compared with the font's other digits sooner


def decide(
    document: DocumentGlyphs, settings: Settings, weights: Weights = FITTED
) -> list[Decision]:
    glyphs, predictions = document.glyphs, document.predictions
    decided = as_given.uncheckable(document, settings)
    if not settings.trust_maps:
        decided |= known_encodings.vni(document) | known_encodings.wingdings(document)

    to_check = {number: glyph for number, glyph in enumerate(glyphs) if number not in decided}
    mended = dict(mapping_errors.corrections(to_check, predictions))
    to_check |= {number: _claiming(to_check[number], text) for number, text in mended.items()}
    posteriors = claims.audit(to_check, predictions, weights.shape)
    for number, own in posteriors.items():
        if kept := _confirmed(to_check[number], own):
            decided[number] = replace(kept, reason=Reason.SHAPE) if number in mended else kept
        elif predictions.best(number) is None:
            decided[number] = as_given.blank(document, number)
    decided |= known_encodings.not_embedded(document, decided)
    decided |= as_given.in_display_typefaces(document, to_check.keys() - decided.keys())

    if len(decided) < len(glyphs):
        solved = GlyphSolver(document, decided, weights).decide(posteriors, settings.languages)
        solved |= unknown_scripts.lookalikes(document, solved)
        for number, decision in solved.items():
            decided[number] = _unless_rare(number, decision, predictions, posteriors[number])

    decisions = variants.at_their_widths(document, [decided[n] for n in range(len(glyphs))])
    decisions = variants.in_regional_forms(document, decisions, settings.languages)
    return [_final(d, glyph, settings) for d, glyph in zip(decisions, glyphs, strict=True)]


def _claiming(glyph: GlyphUse, text: str) -> GlyphUse:
    source = glyph.given.source if glyph.given else MappingSource.CODE
    return replace(
        glyph, given=Claim(text, MappingSource.MAP if source is MappingSource.CODE else source)
    )


def _confirmed(glyph: GlyphUse, posteriors: list[MappingPosterior]) -> Decision | None:
    for posterior in posteriors:
        if posterior.claim is glyph.given:
            least = _LEAST_DIGIT_BELIEF if posterior.claim.text.isdecimal() else _LEAST_BELIEF
            if posterior.trust > _TRUSTED and posterior.belief > least:
                return as_given.kept(posterior.claim.text, posterior.belief)
        elif posterior.trust > _TRUSTED and posterior.belief > _TRUSTED:
            return Decision(spelt_out(posterior.claim.text), posterior.belief, Reason.FONT)
    return None


def _unless_rare(
    glyph: int, decision: Decision, predictions: Predictions, posteriors: list[MappingPosterior]
) -> Decision:
    """The classifier never offers a rare character, but the drawing can confirm a claim of one."""
    if (rare := predictions.rare_rival(glyph)) is None:
        return decision
    claimed = {posterior.claim.text for posterior in posteriors}
    if rare.text in claimed:
        return Decision(rare.text, _TRUSTED, Reason.FONT)
    if decision.text == UNREAD or decision.text in claimed:
        return decision
    lead = rare.likelihood - predictions.guesses(glyph)[0].likelihood
    return doubts.beside_rare(decision, rare.text, lead)


def _final(decision: Decision, glyph: GlyphUse, settings: Settings) -> Decision:
    if decision.reason is Reason.KEPT or decision.text == UNREAD:
        return decision
    if glyph.given and _says_the_same(glyph.given, decision.text):
        return replace(decision, text=glyph.given.text, reason=Reason.KEPT)
    if decision.confidence < settings.min_confidence:
        runners_up = ((decision.text, decision.confidence), *decision.runners_up)
        return Decision(UNREAD, 0, Reason.UNSURE, runners_up)
    return decision


def _says_the_same(claim: Claim, read: str) -> bool:
    given = claim.text
    # an o may have the code of º by chance, and NFKC would equate the two
    if claim.source is MappingSource.CODE:
        return given == read
    if without_radicals(given) != given or not given.isprintable():
        return False
    return unicodedata.normalize("NFKC", given) == unicodedata.normalize("NFKC", read)
