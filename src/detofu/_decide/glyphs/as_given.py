"""Keep the PDF's text for the glyphs whose drawings cannot check it.

These are the glyphs of a font that cannot be drawn, that draws nothing, or that draws the same box
or bars for every code; those of an invisible OCR layer; and those of a display typeface that the
classifier cannot read.
"""

from collections import defaultdict
from collections.abc import Set

import numpy as np

from detofu._decide.glyphs.document import DocumentGlyphs
from detofu._decide.glyphs.evidence.agreement import is_clear
from detofu._decide.texts import WHITE_CONTROLS, is_inkless, is_meaningful, without_radicals
from detofu._language import fluency
from detofu._values import Bools, Decision, GlyphUse, MappingSource
from detofu.settings import Settings
from detofu.values import UNREAD, Reason

_NARROWEST_SPACE = 0.05  # ems
_FEWEST_LETTERS = 2  # that a font without ink must claim, to be taken for text
# A display typeface has at least so many glyphs, and at most this share of them reads clearly.
_FEWEST_DISPLAY_GLYPHS, _MOST_CLEAR = 3, 0.25
_DISPLAY_CONFIDENCE = 0.9
_SAMPLE = 300  # characters
_AS_SPACES = str.maketrans(dict.fromkeys(WHITE_CONTROLS, " "))


def taken_on_trust(glyphs: list[GlyphUse], settings: Settings) -> Bools:
    """Which glyphs keep their given text without being drawn, as those of an OCR layer do?

    A font that is also shown with ink is no OCR layer, and a bare code is never trusted.
    """
    checked = set[int]()
    if not settings.trust_maps:
        checked = {glyph.font for glyph in glyphs if glyph.visible}
        checked |= _with_serial_codes([glyph for glyph in glyphs if glyph.font not in checked])
    return np.array([glyph.font not in checked and bool(_given(glyph)) for glyph in glyphs], bool)


def uncheckable(document: DocumentGlyphs, settings: Settings) -> dict[int, Decision]:
    """Decide the glyphs that have no drawing, or one that says nothing about their text."""
    fonts, glyphs, predictions = document.fonts, document.glyphs, document.predictions
    decided: dict[int, Decision] = {}
    for font, numbers in document.by_font.items():
        members = {number: glyphs[number] for number in numbers}
        if not fonts[font].drawable:
            decided |= _given_or_unread(members, Reason.NO_DRAWING, settings)
        elif all(predictions.best(number) is None for number in members):
            decided |= _of_inkless_font(document, members, settings)
        elif uninformative := {n: glyphs[n] for n in numbers if predictions.is_uninformative(n)}:
            decided |= _given_or_unread(uninformative, Reason.UNKNOWN_SHAPE, settings)
    trusted = np.flatnonzero(taken_on_trust(glyphs, settings)).tolist()
    invisible = [number for number in decided if not glyphs[number].visible]
    serial = _with_serial_codes([glyphs[number] for number in invisible])
    of_ocr_layers = [number for number in invisible if glyphs[number].font not in serial]
    for number in {*trusted, *of_ocr_layers}:
        glyph = glyphs[number]
        if fonts[glyph.font].drawable and (text := _given(glyph, codes_are_text=True)):
            decided[number] = kept(text, 1, settings.trust_maps)
    return decided


def in_display_typefaces(document: DocumentGlyphs, doubted: Set[int]) -> dict[int, Decision]:
    """Keep the given text of a font that the classifier cannot read, if that text is language."""
    glyphs, predictions = document.glyphs, document.predictions
    decided: dict[int, Decision] = {}
    for font in {glyphs[number].font for number in doubted if _given(glyphs[number])}:
        texts = {number: _given(glyphs[number]) for number in document.by_font[font]}
        guesses = {number: best for number in texts if (best := predictions.best(number))}
        clear = {number for number, best in guesses.items() if is_clear(best, predictions)}
        is_unreadable = len(clear) <= _MOST_CLEAR * len(guesses)
        if len(guesses) < _FEWEST_DISPLAY_GLYPHS or not is_unreadable:
            continue
        if not all(texts[number] for number in guesses):
            continue
        # Where the drawings suggest another script or digits, only fluent prose outweighs them.
        contrary = sum(not best.text or best.text.isdecimal() for best in guesses.values())
        highest_cost = fluency.PROSE if 2 * contrary >= len(guesses) else fluency.NAMES
        sample = " ".join(document.spell(texts).split())[:_SAMPLE].lower()
        if fluency.is_language(sample.split(), highest_cost):
            clear_digits = {number for number in clear if guesses[number].text.isdecimal()}
            for number in (texts.keys() & doubted) - clear_digits:
                decided[number] = kept(texts[number], _DISPLAY_CONFIDENCE)
    return decided


def kept(text: str, confidence: float, verbatim: bool = False) -> Decision:
    if not verbatim and (mended := without_radicals(text)) != text:
        return Decision(mended, confidence, Reason.FONT)
    spaced = text if text.isprintable() else text.translate(_AS_SPACES)
    return Decision(spaced, confidence, Reason.KEPT)


def blank(document: DocumentGlyphs, number: int) -> Decision:
    """A glyph without ink is a space or, if it has no width, a claimed joiner or soft hyphen."""
    if document.advance(number) > _NARROWEST_SPACE:
        return Decision(" ", 1, Reason.BLANK)
    text = _given(document.glyphs[number])
    if text and is_inkless(text) and not text.isspace():
        return kept(text, 1)
    return Decision("", 1, Reason.BLANK)


def _given_or_unread(
    members: dict[int, GlyphUse], otherwise: Reason, settings: Settings
) -> dict[int, Decision]:
    codes_are_text = all(map(_has_ascii_code, members.values()))
    texts = {number: _given(glyph, codes_are_text) for number, glyph in members.items()}
    return {
        number: kept(text, 1, settings.trust_maps) if text else Decision(UNREAD, 0, otherwise)
        for number, text in texts.items()
    }


def _of_inkless_font(
    document: DocumentGlyphs, members: dict[int, GlyphUse], settings: Settings
) -> dict[int, Decision]:
    """A font without ink may give the text of outlined words or colour emoji, or only spaces."""
    texts = {number: _given(glyph) for number, glyph in members.items()}
    spells_words = sum(map(str.isalnum, texts.values())) >= _FEWEST_LETTERS
    spells_words &= not _with_serial_codes(list(members.values()))
    return {
        number: kept(text, 1, settings.trust_maps)
        if (text := texts[number]) and (spells_words or not _is_serial_code(glyph))
        else blank(document, number)
        for number, glyph in members.items()
    }


def _with_serial_codes(glyphs: list[GlyphUse]) -> set[int]:
    """The fonts whose codes only count up from "!", like the one that macOS hides under emoji."""
    with_text = {glyph.font for glyph in glyphs if not _is_serial_code(glyph)}
    codes: dict[int, list[int]] = defaultdict(list)
    for glyph in glyphs:
        if glyph.font not in with_text:
            codes[glyph.font].append(int.from_bytes(glyph.code))
    return {font for font, own in codes.items() if max(own) < ord("!") + len(own)}


def _is_serial_code(glyph: GlyphUse) -> bool:
    """Is the glyph's text only an ASCII code, such as a subsetter hands out in turn?"""
    given = glyph.given
    return given is not None and given.source is not MappingSource.MAP and "!" <= given.text <= "~"


def _given(glyph: GlyphUse, codes_are_text: bool = False) -> str:
    given = glyph.given
    if given is None or (given.source is MappingSource.CODE and not codes_are_text):
        return ""
    return given.text if is_meaningful(given.text) else ""


def _has_ascii_code(glyph: GlyphUse) -> bool:
    return len(glyph.code) == 1 and (b" " <= glyph.code <= b"~" or glyph.code in b"\t\n\r")
