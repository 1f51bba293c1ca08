"""Stage 5: decide each glyph's text from its shape, its font's claims and the text around it."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from detofu._decide.evidence import claims
from detofu._decide.evidence.claims import Testimony
from detofu._decide.language.mixture import hinted
from detofu._decide.solver import Solver
from detofu._decide.status import font_status
from detofu._decide.tuning import FITTED, Weights
from detofu._decide.widths import Pitch, is_cjk
from detofu._values import Decision, FontFacts, GlyphUse, Ints, Sightings, Witness
from detofu.settings import Settings
from detofu.values import UNREAD, Reason

__all__ = ["decide", "font_status", "hinted", "taken_on_trust"]

_TRUSTED, _BELIEVED = 0.9, 0.1  # a trusted witness is overruled only on strong evidence
_NARROWEST_SPACE = 0.05


def taken_on_trust(glyph: GlyphUse, settings: Settings) -> bool:
    """Is the glyph's given text kept unseen? The drawings of an OCR layer mean nothing."""
    if glyph.given is None or not claims.is_meaningful(glyph.given.text):
        return False
    return not glyph.visible or (settings.trust_maps and glyph.given.witness is not Witness.CODE)


def decide(
    fonts: list[FontFacts],
    glyphs: list[GlyphUse],
    seen: Sightings,
    sequence: Callable[[], Ints],
    settings: Settings,
    weights: Weights = FITTED,
) -> list[Decision]:
    """`sequence` gives the glyphs in reading order. A sound document never needs it."""
    decided: dict[int, Decision] = {}
    not_ascii = {g.font for g in glyphs if len(g.code) > 1 or not b" " <= g.code <= b"~"}
    for number, glyph in enumerate(glyphs):
        if taken_on_trust(glyph, settings) or not fonts[glyph.font].drawable:
            decided[number] = _unseen(
                glyph, fonts[glyph.font].drawable or glyph.font not in not_ascii, settings
            )
    testimonies = claims.audit(
        {n: g for n, g in enumerate(glyphs) if n not in decided}, seen, weights.shape
    )
    for number, said in testimonies.items():
        if decision := _vouched_for(glyphs[number], said) or _blank(number, seen):
            decided[number] = decision
    if len(decided) < len(glyphs):
        solver = Solver(fonts, glyphs, seen, decided, weights)
        decided |= solver.decide(testimonies, sequence(), settings.languages)
    decisions = _at_their_widths([decided[n] for n in range(len(glyphs))], glyphs, seen)
    return [_final(d, glyph, settings) for d, glyph in zip(decisions, glyphs, strict=True)]


def _kept(text: str, confidence: float, settings: Settings | None = None) -> Decision:
    mended = text if settings and settings.trust_maps else claims.without_radicals(text)
    if mended != text:
        return Decision(mended, confidence, Reason.FONT)
    return Decision(text.translate({9: " ", 10: " ", 13: " "}), confidence, Reason.KEPT)


def _unseen(glyph: GlyphUse, codes_may_be_text: bool, settings: Settings) -> Decision:
    given = glyph.given
    credible = given and (codes_may_be_text or given.witness is not Witness.CODE)
    if given and credible and claims.is_meaningful(given.text):
        return _kept(given.text, 1, settings)
    return Decision(UNREAD, 0, Reason.NO_DRAWING)


def _vouched_for(glyph: GlyphUse, testimonies: list[Testimony]) -> Decision | None:
    for said in testimonies:
        if said.claim == glyph.given:
            if said.trust > _TRUSTED and said.belief > _BELIEVED:
                return _kept(said.claim.text, said.belief)
        elif said.trust > _TRUSTED and said.belief > _TRUSTED:
            return Decision(claims.spelt_out(said.claim.text), said.belief, Reason.FONT)
    return None


def _blank(glyph: int, seen: Sightings) -> Decision | None:
    if seen.best(glyph) is not None:
        return None
    return Decision(" " if seen.geometry[glyph, 4] > _NARROWEST_SPACE else "", 1, Reason.BLANK)


def _at_their_widths(
    decisions: list[Decision], glyphs: list[GlyphUse], seen: Sightings
) -> list[Decision]:
    advances = seen.geometry[:, 4].tolist()
    by_font = defaultdict(list)
    for decision, glyph, advance in zip(decisions, glyphs, advances, strict=True):
        by_font[glyph.font].append((decision.text, advance))
    document_is_cjk = any(is_cjk(decision.text) for decision in decisions)
    pitches = {font: Pitch.of(members, document_is_cjk) for font, members in by_font.items()}
    return [
        decision
        if decision.reason is Reason.KEPT
        else replace(decision, text=pitches[glyph.font].spell(decision.text, advance))
        for decision, glyph, advance in zip(decisions, glyphs, advances, strict=True)
    ]


def _final(decision: Decision, glyph: GlyphUse, settings: Settings) -> Decision:
    if decision.reason is Reason.KEPT or decision.text == UNREAD:
        return decision
    if glyph.given and _says_the_same(glyph.given.text, decision.text):
        return replace(decision, text=glyph.given.text, reason=Reason.KEPT)
    if decision.confidence < settings.min_confidence:
        runners_up = ((decision.text, decision.confidence), *decision.runners_up)
        return Decision(UNREAD, 0, Reason.UNSURE, runners_up)
    return decision


def _says_the_same(given: str, read: str) -> bool:
    if claims.without_radicals(given) != given or not given.isprintable():
        return False
    return unicodedata.normalize("NFKC", given) == unicodedata.normalize("NFKC", read)
