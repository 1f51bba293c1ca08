"""Which fonts may be in a script that is read by whole words? Other files stop at this question."""

import re
from collections import Counter

from detofu._decide.glyphs.evidence.agreement import hangs
from detofu._values import FontInfo, GlyphUse, MappingSource, Predictions

_THEIR_CHARACTERS = re.compile(
    "[\u0590-\u06ff\u0900-\u09ff\u0b80-\u0c7f\u0e00-\u0e7f\u0f00-\u0fff\ufb1d-\ufdff\ufe70-\ufefc]"
)
# What the glyph recogniser calls their shapes. It never met Tibetan, and takes it for Kannada.
_THEIR_SHAPES = {"Arabic", "Hebrew", "Devanagari", "Bengali", "Tamil", "Telugu", "Thai", "Kannada"}
_FEW, _MANY = 3, 8  # glyphs
_MUCH, _SOME = 0.3, 0.1  # of a font's glyphs


def complex_script_glyphs(
    fonts: list[FontInfo], glyphs: list[GlyphUse], seen: Predictions
) -> list[int]:
    """The glyphs that claim to be of such a script or look foreign, if any font may be in one."""
    inked: Counter[int] = Counter()
    claiming, alike, foreign = [], [], []
    for number, glyph in enumerate(glyphs):
        if (best := seen.best(number)) is None or fonts[glyph.font].vertical:
            continue
        inked[glyph.font] += 1
        given = glyph.given
        if given and given.source is not MappingSource.CODE and _THEIR_CHARACTERS.match(given.text):
            claiming.append(number)
        elif not best.text and not hangs(number, seen):
            foreign.append(number)
            if best.form in _THEIR_SHAPES:
                alike.append(number)
    claims, shapes, strangers = (
        Counter(glyphs[number].font for number in numbers) for numbers in (claiming, alike, foreign)
    )
    looks_so = any(n >= _MANY or n >= max(_FEW, _MUCH * inked[font]) for font, n in shapes.items())
    if not looks_so and max(claims.values(), default=0) < _FEW:
        return []
    suspect = {font for font, n in strangers.items() if n >= min(_MANY, _SOME * inked[font])}
    suspect |= claims.keys()
    return [number for number in (*claiming, *foreign) if glyphs[number].font in suspect]
