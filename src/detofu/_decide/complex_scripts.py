"""Does any font draw a script that must be read by words? If not, the word reader never loads."""

from collections import Counter

from detofu._classify.glyphs import Predictions
from detofu._decide.glyphs.evidence.agreement import hangs
from detofu._scripts.properties import is_read_by_words
from detofu._values import FontInfo, GlyphUse, MappingSource

_FEW_GLYPHS, _MANY_GLYPHS = 3, 8
_LARGE_SHARE, _SMALL_SHARE = 0.3, 0.1  # of a font's glyphs


def complex_script_glyphs(
    fonts: list[FontInfo], glyphs: list[GlyphUse], seen: Predictions
) -> list[int]:
    """The glyphs that are mapped to such a script, or that the glyph classifier cannot read.

    The list is empty unless some font has several glyphs that claim or resemble such a script.
    """
    inked: Counter[int] = Counter()
    claiming = []
    foreign: dict[int, str] = {}  # the name of the script that each glyph resembles, if any
    for number, glyph in enumerate(glyphs):
        if (best := seen.best(number)) is None or fonts[glyph.font].vertical:
            continue
        inked[glyph.font] += 1
        given = glyph.given
        if given and given.source is not MappingSource.CODE and is_read_by_words(given.text[:1]):
            claiming.append(number)
        elif not best.text and not hangs(number, seen):
            foreign[number] = best.form

    def count_by_font(numbers: list[int]) -> Counter[int]:
        return Counter(glyphs[number].font for number in numbers)

    def fonts_with_enough(numbers: list[int]) -> set[int]:
        return {
            font
            for font, count in count_by_font(numbers).items()
            if count >= min(_MANY_GLYPHS, max(_FEW_GLYPHS, _LARGE_SHARE * inked[font]))
        }

    claims = count_by_font(claiming)
    if max(claims.values(), default=0) < _FEW_GLYPHS:
        if not fonts_with_enough([number for number, name in foreign.items() if name]):
            return []
        from detofu._scripts.registry import LATIN, scripts  # saves Latin files its start-up time

        names = {script.looks_like for code, script in scripts().items() if code != LATIN}
        if not fonts_with_enough([number for number, name in foreign.items() if name in names]):
            return []
    suspects = claims.keys() | {
        font
        for font, count in count_by_font(list(foreign)).items()
        if count >= min(_MANY_GLYPHS, _SMALL_SHARE * inked[font])
    }
    return [number for number in (*claiming, *foreign) if glyphs[number].font in suspects]
