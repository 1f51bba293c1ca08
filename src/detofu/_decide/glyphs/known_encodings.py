"""Read fonts by a known encoding or glyph order. None of these needs an embedded font."""

import re
from collections import defaultdict

import numpy as np

from detofu._decide.glyphs.document import DocumentGlyphs
from detofu._decide.texts import is_meaningful, spelt_out
from detofu._language import fluency
from detofu._values import Decision, FontInfo, GlyphUse, MappingSource
from detofu.values import UNREAD, Reason

_CONFIDENCE = 0.99

# VNI fonts for Vietnamese claim to be Latin-1, and have a glyph for each group of marks.
_TONES = "\u0301\u0300\u0309\u0303\u0323"  # acute, grave, hook, tilde and dot
_CIRCUMFLEX, _BREVE = "\u0302", "\u0306"
_SMALL_MARKS = {
    **dict(zip("ùøûõï", _TONES, strict=True)),
    **{char: _CIRCUMFLEX + tone for char, tone in zip("âáàåãä", ("", *_TONES), strict=True)},
    **{char: _BREVE + tone for char, tone in zip("êéèúüë", ("", *_TONES), strict=True)},
}
_MARKS = _SMALL_MARKS | {char.upper(): marks for char, marks in _SMALL_MARKS.items()}
_LETTERS = dict(zip("ôöñæóòîÔÖÑÆÓÒÎ", "ơưđỉĩịỵƠƯĐỈĨỊỴ", strict=True))
_VOWELS = frozenset("aeouyôöAEOUYÔÖ")  # VNI has a whole letter for each i with a mark

_WIDEST_MARK = 0.1  # ems of advance
_AFTER_A_VOWEL = 0.8  # the least share of a VNI font's marks that follow a vowel

_WINGDINGS_NAME = re.compile(r"(?i)wingdings\W?(\d?)")
# Wingdings signs, by the number in the font's name and then by their built-in code.
_SIGNS = {
    "": {0x6F: "☐", 0x70: "☐", 0xA8: "☐", 0xFE: "☑", 0x78: "☒", 0xFD: "☒"}
    | {0x71: "❑", 0x72: "❒", 0xFB: "✗", 0xFC: "✓"},
    "2": {0xA3: "☐", 0x52: "☑", 0x51: "☒", 0x53: "☒", 0x54: "☒", 0x4F: "✗", 0x50: "✓"},
}
_SYMBOL_AREA = range(0xF000, 0xF100)  # a symbol font's cmap uses these (ISO 32000-1, 9.6.6.4)

_SAMPLE = 80  # words
_FEWEST_LETTERS = 16
# A glyph order that fits the font's widths needs less support from the language.
_HIGHEST_COSTS = {MappingSource.FITTING: fluency.NOT_ABSURD, MappingSource.USUAL: fluency.NAMES}


def vni(document: DocumentGlyphs) -> dict[int, Decision]:
    """Decide the marks and the extra letters of each font in the VNI encoding.

    The classifier does not know these marks. They have no width, and each follows a vowel.
    """
    glyphs = document.glyphs
    marks: dict[int, list[int]] = defaultdict(list)
    for number, glyph in enumerate(glyphs):
        if glyph.advance < _WIDEST_MARK and glyph.given and glyph.given.text in _MARKS:
            marks[glyph.font].append(number)
    if not marks:
        return {}
    claimed = [glyph.given.text if glyph.given else "" for glyph in glyphs]
    is_vowel = np.array([text in _VOWELS for text in claimed] + [False])  # SPACE indexes the last
    fonts = set()
    for font, numbers in marks.items():
        before = document.sequence[:-1][np.isin(document.sequence[1:], numbers)]
        if len(before) and is_vowel[before].mean() >= _AFTER_A_VOWEL:
            fonts.add(font)
    return {
        number: Decision(meant, _CONFIDENCE, Reason.FONT)
        for number, (glyph, text) in enumerate(zip(glyphs, claimed, strict=True))
        if glyph.font in fonts
        if (meant := (_MARKS if glyph.advance < _WIDEST_MARK else _LETTERS).get(text))
    }


def wingdings(document: DocumentGlyphs) -> dict[int, Decision]:
    """Decide check boxes and ticks, which PDFs map to letters or to private-use characters."""
    fonts, glyphs = document.fonts, document.glyphs
    names = (_WINGDINGS_NAME.search(font.name) for font in fonts)
    signs = [_SIGNS.get(name[1]) if name else None for name in names]
    return {
        number: Decision(text, _CONFIDENCE, Reason.FONT)
        for number, glyph in enumerate(glyphs)
        if (own := signs[glyph.font])
        and (text := own.get(_built_in_code(glyph, fonts[glyph.font])))
    }


def _built_in_code(glyph: GlyphUse, font: FontInfo) -> int:
    """The code in the font's own encoding, or -1. A subset shows it only through its claim."""
    claim, is_simple = glyph.given, len(glyph.code) == 1
    is_mapped = claim is not None and claim.source is MappingSource.MAP
    if is_simple and not font.embedded and not is_mapped:
        return glyph.code[0]
    if claim is None or len(claim.text) != 1 or not (is_simple or is_mapped):
        return -1
    point = ord(claim.text)
    return point - _SYMBOL_AREA.start if point in _SYMBOL_AREA else point


def not_embedded(document: DocumentGlyphs, given: dict[int, Decision]) -> dict[int, Decision]:
    """Replace `given` decisions where a known glyph order makes language of an absent font."""
    glyphs = document.glyphs
    decided: dict[int, Decision] = {}
    for font, members in document.by_font.items():
        if document.fonts[font].embedded:
            continue
        hints = {number: glyphs[number].hints[0] for number in members if glyphs[number].hints}
        if changed := {n: hint.text for n, hint in hints.items() if hint.text != given[n].text}:
            text = document.spell({number: given[number].text for number in members} | changed)
            if _reads_well(text.replace(UNREAD, " "), next(iter(hints.values())).source):
                decided |= {number: _decision(text) for number, text in changed.items()}
    return decided


def _reads_well(text: str, source: MappingSource) -> bool:
    sample = fluency.words(text)[:_SAMPLE]
    if fluency.length(sample) < _FEWEST_LETTERS:
        return source is MappingSource.FITTING
    return fluency.is_language(sample, _HIGHEST_COSTS[source])


def _decision(text: str) -> Decision:
    if is_meaningful(text):
        return Decision(spelt_out(text), _CONFIDENCE, Reason.FONT)
    return Decision(UNREAD, 0, Reason.NO_DRAWING)
