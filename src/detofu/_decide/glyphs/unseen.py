"""Glyphs that are not judged by their drawings, because they have none that tells anything."""

from collections import defaultdict

import numpy as np

from detofu._decide.texts import WHITE_CONTROLS, is_inkless, is_meaningful, without_radicals
from detofu._values import Bools, Decision, FontInfo, GlyphUse, MappingSource, Predictions
from detofu.settings import Settings
from detofu.values import UNREAD, Reason

_NARROWEST_SPACE = 0.05  # ems
_FEWEST_LETTERS = 2
_AS_SPACES = str.maketrans(dict.fromkeys(WHITE_CONTROLS, " "))


def taken_on_trust(glyphs: list[GlyphUse], settings: Settings) -> Bools:
    """Whose given text is kept unseen? The drawings of an OCR layer mean nothing.

    A font that is also shown with ink is no such layer's, and a bare code is nobody's word.
    """
    seen = set[int]()
    if not settings.trust_maps:
        seen = {glyph.font for glyph in glyphs if glyph.visible}
        seen |= _with_idle_codes([glyph for glyph in glyphs if glyph.font not in seen])
    trusted = [each.font not in seen and _given(each, codes_are_text=False) for each in glyphs]
    return np.array(list(map(bool, trusted)), bool)


def decide(
    fonts: list[FontInfo], glyphs: list[GlyphUse], seen: Predictions, settings: Settings
) -> dict[int, Decision]:
    by_font: dict[int, dict[int, GlyphUse]] = defaultdict(dict)
    for number, glyph in enumerate(glyphs):
        by_font[glyph.font][number] = glyph
    decided: dict[int, Decision] = {}
    for font, members in by_font.items():
        if not fonts[font].drawable:
            decided |= _as_given(members, Reason.NO_DRAWING, settings)
        elif all(seen.best(number) is None for number in members):
            decided |= _of_inkless_font(members, seen, settings)
        elif mute := {n: glyph for n, glyph in members.items() if seen.is_uninformative(n)}:
            decided |= _as_given(mute, Reason.UNKNOWN_SHAPE, settings)
    trusted = np.flatnonzero(taken_on_trust(glyphs, settings)).tolist()
    invisible = [number for number in decided if not glyphs[number].visible]
    idle = _with_idle_codes([glyphs[number] for number in invisible])
    of_ocr_layers = [number for number in invisible if glyphs[number].font not in idle]
    for number in {*trusted, *of_ocr_layers}:
        glyph = glyphs[number]
        if fonts[glyph.font].drawable and (text := _given(glyph, codes_are_text=True)):
            decided[number] = kept(text, 1, settings.trust_maps)
    return decided


def kept(text: str, confidence: float, to_the_letter: bool = False) -> Decision:
    if not to_the_letter and (mended := without_radicals(text)) != text:
        return Decision(mended, confidence, Reason.FONT)
    spaced = text if text.isprintable() else text.translate(_AS_SPACES)
    return Decision(spaced, confidence, Reason.KEPT)


def blank(glyph: GlyphUse, advance: float) -> Decision:
    """A joiner or a soft hyphen that is claimed for it stands, whatever else its map says."""
    if advance > _NARROWEST_SPACE:
        return Decision(" ", 1, Reason.BLANK)
    text = _given(glyph, codes_are_text=False)
    if text and is_inkless(text) and not text.isspace():
        return kept(text, 1)
    return Decision("", 1, Reason.BLANK)


def _as_given(
    members: dict[int, GlyphUse], otherwise: Reason, settings: Settings
) -> dict[int, Decision]:
    codes_are_text = all(map(_has_ascii_code, members.values()))
    texts = {number: _given(glyph, codes_are_text) for number, glyph in members.items()}
    return {
        number: kept(text, 1, settings.trust_maps) if text else Decision(UNREAD, 0, otherwise)
        for number, text in texts.items()
    }


def _of_inkless_font(
    members: dict[int, GlyphUse], seen: Predictions, settings: Settings
) -> dict[int, Decision]:
    """It may stand for words that are drawn as paths, or for colour emoji, or only for spaces."""
    texts = {number: _given(glyph, codes_are_text=False) for number, glyph in members.items()}
    spells_words = sum(map(str.isalnum, texts.values())) >= _FEWEST_LETTERS
    spells_words &= not _with_idle_codes(list(members.values()))
    return {
        number: kept(text, 1, settings.trust_maps)
        if (text := texts[number]) and (spells_words or not _is_idle_code(glyph))
        else blank(glyph, float(seen.geometry[number, 4]))
        for number, glyph in members.items()
    }


def _with_idle_codes(glyphs: list[GlyphUse]) -> set[int]:
    """The fonts that only count from ! onwards, as the one that macOS hides under emoji does."""
    told = {glyph.font for glyph in glyphs if not _is_idle_code(glyph)}
    codes: dict[int, list[int]] = defaultdict(list)
    for glyph in glyphs:
        if glyph.font not in told:
            codes[glyph.font].append(int.from_bytes(glyph.code))
    return {font for font, own in codes.items() if max(own) < ord("!") + len(own)}


def _is_idle_code(glyph: GlyphUse) -> bool:
    """Is its text only an ASCII code, such as subsets hand out in turn from ! onwards?"""
    given = glyph.given
    return given is not None and given.source is not MappingSource.MAP and "!" <= given.text <= "~"


def _given(glyph: GlyphUse, codes_are_text: bool) -> str:
    given = glyph.given
    if given is None or (given.source is MappingSource.CODE and not codes_are_text):
        return ""
    return given.text if is_meaningful(given.text) else ""


def _has_ascii_code(glyph: GlyphUse) -> bool:
    return len(glyph.code) == 1 and (b" " <= glyph.code <= b"~" or glyph.code in b"\t\n\r")
