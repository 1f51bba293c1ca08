"""Decide each glyph's text from its shape, its font's claims and the text around it."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Set
from dataclasses import replace
from functools import cache

from detofu._decide.glyphs import (
    absent_fonts,
    doubts,
    regional_forms,
    unknown_scripts,
    unseen,
    vni,
    wingdings,
)
from detofu._decide.glyphs.evidence import claims, fluency, known_mapping_errors
from detofu._decide.glyphs.evidence.claims import MappingPosterior
from detofu._decide.glyphs.solver import Solver
from detofu._decide.glyphs.tuning import FITTED, Weights
from detofu._decide.glyphs.unseen import taken_on_trust
from detofu._decide.glyphs.widths import Pitch, is_cjk
from detofu._decide.status import font_status
from detofu._decide.texts import spelt_out, without_radicals
from detofu._language.mixture import hinted
from detofu._text.ocr_layers import garbage as garbage_layers
from detofu._values import Claim, Decision, FontInfo, GlyphUse, Ints, MappingSource, Predictions
from detofu.settings import Settings
from detofu.values import UNREAD, Reason

__all__ = ["decide", "font_status", "garbage_layers", "hinted", "taken_on_trust"]

_TRUSTED, _BELIEVED = 0.9, 0.1  # a trusted witness is overruled only on strong evidence
_DIGIT_BELIEVED = 0.3  # below this, the font's other digits have their say too


def decide(
    fonts: list[FontInfo],
    glyphs: list[GlyphUse],
    seen: Predictions,
    sequence: Callable[[], Ints],
    settings: Settings,
    weights: Weights = FITTED,
    overlaid: Callable[[], Set[int]] = frozenset,
) -> list[Decision]:
    """`sequence` gives the glyphs in reading order, and `overlaid` those that are set over others.

    A sound document needs neither.
    """
    sequence = cache(sequence)
    decided = unseen.decide(fonts, glyphs, seen, settings)
    if not settings.trust_maps:
        decided |= vni.decide(glyphs, sequence) | wingdings.decide(fonts, glyphs)
    to_check = {number: glyph for number, glyph in enumerate(glyphs) if number not in decided}
    slipped = dict(known_mapping_errors.corrections(to_check, seen))
    to_check |= {number: _claiming(to_check[number], text) for number, text in slipped.items()}
    posteriors = claims.audit(to_check, seen, weights.shape)
    for number, said in posteriors.items():
        if decision := _vouched_for(to_check[number], said):
            decided[number] = (
                replace(decision, reason=Reason.SHAPE) if number in slipped else decision
            )
        elif seen.best(number) is None:
            decided[number] = unseen.blank(glyphs[number], float(seen.geometry[number, 4]))
    decided |= absent_fonts.decide(fonts, glyphs, decided, sequence)
    doubted = [number for number in to_check if number not in decided]
    for number, text in fluency.vouched_for(glyphs, doubted, seen, sequence):
        decided[number] = unseen.kept(text, _TRUSTED)
    if len(decided) < len(glyphs):
        solver = Solver(fonts, glyphs, seen, decided, weights)
        solved = solver.decide(posteriors, sequence(), overlaid(), settings.languages)
        solved |= unknown_scripts.lookalikes(glyphs, solved, seen, sequence())
        for number, decision in solved.items():
            decided[number] = _unless_rare(number, decision, seen, posteriors[number])
    decisions = _at_their_widths([decided[n] for n in range(len(glyphs))], glyphs, seen)
    decisions = regional_forms.localised(decisions, glyphs, sequence, settings)
    return [_final(d, glyph, settings) for d, glyph in zip(decisions, glyphs, strict=True)]


def _claiming(glyph: GlyphUse, text: str) -> GlyphUse:
    source = glyph.given.source if glyph.given else MappingSource.CODE
    return replace(
        glyph, given=Claim(text, MappingSource.MAP if source is MappingSource.CODE else source)
    )


def _vouched_for(glyph: GlyphUse, posteriors: list[MappingPosterior]) -> Decision | None:
    for said in posteriors:
        if said.claim is glyph.given:
            least = _DIGIT_BELIEVED if said.claim.text.isdecimal() else _BELIEVED
            if said.trust > _TRUSTED and said.belief > least:
                return unseen.kept(said.claim.text, said.belief)
        elif said.trust > _TRUSTED and said.belief > _TRUSTED:
            return Decision(spelt_out(said.claim.text), said.belief, Reason.FONT)
    return None


def _unless_rare(
    glyph: int, decision: Decision, seen: Predictions, posteriors: list[MappingPosterior]
) -> Decision:
    """A rare character is never read from its shape alone, but its shape bears out a claim."""
    if (rare := seen.rare_rival(glyph)) is None:
        return decision
    claimed = {said.claim.text for said in posteriors}
    if rare.text in claimed:
        return Decision(rare.text, _TRUSTED, Reason.FONT)
    if decision.text == UNREAD or decision.text in claimed:
        return decision
    lead = rare.likelihood - seen.guesses(glyph)[0].likelihood
    return doubts.beside_rare(decision, rare.text, lead)


def _at_their_widths(
    decisions: list[Decision], glyphs: list[GlyphUse], seen: Predictions
) -> list[Decision]:
    if all(decision.reason is Reason.KEPT for decision in decisions):
        return decisions
    advances = seen.geometry[:, 4].tolist()
    by_font = defaultdict(list)
    for decision, glyph, advance in zip(decisions, glyphs, advances, strict=True):
        by_font[glyph.font].append((decision.text, advance))
    document_is_cjk = any(is_cjk(decision.text) for decision in decisions)
    pitches = {font: Pitch.of(members, document_is_cjk) for font, members in by_font.items()}
    return [
        _at_its_width(decision, pitches[glyph.font], advance)
        for decision, glyph, advance in zip(decisions, glyphs, advances, strict=True)
    ]


def _at_its_width(decision: Decision, pitch: Pitch, advance: float) -> Decision:
    text = decision.text if decision.reason is Reason.KEPT else pitch.spell(decision.text, advance)
    return decision if text == decision.text else replace(decision, text=text)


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
    if claim.source is MappingSource.CODE:  # an o may have the code of º by chance
        return given == read
    if without_radicals(given) != given or not given.isprintable():
        return False
    return unicodedata.normalize("NFKC", given) == unicodedata.normalize("NFKC", read)
