"""Make true ToUnicode maps for the fonts that need them."""

import unicodedata
from functools import cache

from detofu._pdf.handles import FontUse
from detofu._scripts import ARABIC_LIGATURES
from detofu._values import NO_TEXT, Decision, GlyphUse
from detofu._write import checks
from detofu.values import UNREAD, Reason

NewMap = tuple[FontUse, dict[bytes, str]]


def new_maps(
    fonts: list[FontUse], glyphs: list[GlyphUse], decisions: list[Decision]
) -> list[NewMap]:
    """A font that is not embedded is left alone: viewers draw it by its text."""
    maps = []
    for font in filter(lambda font: font.facts.drawable and not font.facts.outlined, fonts):
        texts = {glyphs[g].code: _entry(font, glyphs[g], decisions[g]) for g in font.glyphs}
        changed = [glyphs[g].code for g in font.glyphs if decisions[g].reason is not Reason.KEPT]
        if any(font.existing_map.get(code) != texts[code] for code in changed):
            # Codes that no page shows may be typed into a form field later. Keep them if credible.
            if 2 * len(changed) < len(texts):
                texts = {code: text for code, text in font.existing_map.items() if text} | texts
            texts = checks.keeping_the_look(font, texts, changed)
            if texts != font.existing_map:
                maps.append((font, texts))
    return maps


def _entry(font: FontUse, glyph: GlyphUse, decision: Decision) -> str:
    """An unread glyph keeps a private-use character, which its owner may have a table for."""
    old = font.existing_map.get(glyph.code, "")
    if decision.text == UNREAD and any(unicodedata.category(char) == "Co" for char in old):
        return old
    return _arabic_ligatures().get(decision.text, decision.text) or NO_TEXT


@cache
def _arabic_ligatures() -> dict[str, str]:
    """Readers turn a line round letter by letter, and so misspell a ligature mapped to two."""
    return {unicodedata.normalize("NFKC", f): f for f in sorted(ARABIC_LIGATURES, reverse=True)}
