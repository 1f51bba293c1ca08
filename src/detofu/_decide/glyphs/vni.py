"""Vietnamese in the VNI layout, whose fonts pose as Latin-1 and draw each mark apart.

The recogniser knows whole letters and not these marks, so the layout is told by how they are set:
without a width, each after a vowel.
"""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from detofu._values import Decision, GlyphUse, Ints
from detofu.values import Reason

_TONES = "\u0301\u0300\u0309\u0303\u0323"  # acute, grave, hook, tilde and dot
_CIRCUMFLEX, _BREVE = "\u0302", "\u0306"
_SMALL_MARKS = {
    **dict(zip("ùøûõï", _TONES, strict=True)),
    **{char: _CIRCUMFLEX + tone for char, tone in zip("âáàåãä", ("", *_TONES), strict=True)},
    **{char: _BREVE + tone for char, tone in zip("êéèúüë", ("", *_TONES), strict=True)},
}
_MARKS = _SMALL_MARKS | {char.upper(): marks for char, marks in _SMALL_MARKS.items()}
_LETTERS = dict(zip("ôöñæóòîÔÖÑÆÓÒÎ", "ơưđỉĩịỵƠƯĐỈĨỊỴ", strict=True))
_VOWELS = frozenset("aeouyôöAEOUYÔÖ")  # each i is drawn with its mark

_WIDEST_MARK = 0.1  # ems of advance
_AFTER_A_VOWEL = 0.8  # a share of the marks' places
_CONFIDENCE = 0.99


def decide(glyphs: list[GlyphUse], sequence: Callable[[], Ints]) -> dict[int, Decision]:
    """For the marks and the added letters of each font that is in the layout."""
    marks: dict[int, list[int]] = defaultdict(list)
    for number, glyph in enumerate(glyphs):
        if glyph.advance < _WIDEST_MARK and glyph.given and glyph.given.text in _MARKS:
            marks[glyph.font].append(number)
    if not marks:
        return {}
    posing = [glyph.given.text if glyph.given else "" for glyph in glyphs]
    is_vowel = np.array([text in _VOWELS for text in posing] + [False])  # SPACE indexes the last
    fonts = set()
    for font, numbers in marks.items():
        before = sequence()[:-1][np.isin(sequence()[1:], numbers)]
        if len(before) and is_vowel[before].mean() >= _AFTER_A_VOWEL:
            fonts.add(font)
    return {
        number: Decision(meant, _CONFIDENCE, Reason.FONT)
        for number, (glyph, text) in enumerate(zip(glyphs, posing, strict=True))
        if glyph.font in fonts
        if (meant := (_MARKS if glyph.advance < _WIDEST_MARK else _LETTERS).get(text))
    }
