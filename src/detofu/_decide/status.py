"""Say whether the PDF gives a glyph a usable text, and sum up a font's decisions as a status."""

from collections.abc import Iterable

from detofu._decide.texts import is_meaningful
from detofu._values import Decision, FontInfo, GlyphUse, MappingSource
from detofu.values import UNREAD, FontStatus, Reason


def font_status(font: FontInfo, decided: Iterable[tuple[GlyphUse, Decision]]) -> FontStatus:
    pairs = list(decided)
    changed = [(glyph, decision) for glyph, decision in pairs if decision.reason is not Reason.KEPT]
    if not font.embedded:
        return FontStatus.NOT_EMBEDDED
    if not changed:
        return FontStatus.HEALTHY
    if not font.drawable:
        return FontStatus.UNREADABLE
    if any(
        has_text(glyph) and decision.text.strip() not in ("", UNREAD) for glyph, decision in changed
    ):
        return FontStatus.FALSE_MAP
    if any(has_text(glyph) for glyph, _ in pairs):
        return FontStatus.PARTIAL_MAP
    claims = (glyph.given for glyph, _ in pairs if glyph.given)
    mapped = any(claim.source is MappingSource.MAP and claim.text != UNREAD for claim in claims)
    return FontStatus.FALSE_MAP if mapped else FontStatus.NO_MAP


def has_text(glyph: GlyphUse) -> bool:
    given = glyph.given
    return (
        given is not None and given.source is not MappingSource.CODE and is_meaningful(given.text)
    )
