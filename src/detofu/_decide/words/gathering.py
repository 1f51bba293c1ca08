"""Gather a document's words: their glyphs, their places, and a sample that is worth reading."""

from collections import Counter
from itertools import pairwise

import numpy as np

from detofu._classify.glyphs import Predictions
from detofu._decide.words.evidence import WordEvidence
from detofu._lines import arrange
from detofu._lines.baselines import on_baselines
from detofu._lines.word_shapes import covered_blanks, cut_words
from detofu._pdf.handles import ParsedDocument
from detofu._render.word_images import Composer, draw_inks
from detofu._values import Decision, Drawings, Flow
from detofu._values.words import GlyphWord
from detofu.settings import Settings
from detofu.values import Reason

_WORDS_PER_GLYPH = 8  # in the sample that is read
_TYPICAL_WORDS = 2000  # words by which the size of each font's letters is measured
_TYPICAL_LENGTH = 6  # glyphs
_UNUSUAL_LETTERS = "\u0180", "\u03ff"  # from Latin Extended-B to Greek
_MOST_SPLIT_OFF = 3  # glyphs


def gathered(
    found: ParsedDocument,
    flows: list[Flow],
    drawings: Drawings,
    seen: Predictions,
    decisions: list[Decision],
    complex_glyphs: set[int],
    settings: Settings,
) -> tuple[WordEvidence, Composer]:
    """The words of the fonts that have `complex_glyphs`, and what draws them."""
    complex_glyphs = complex_glyphs | _possible_lookalikes(decisions)
    complex_glyphs |= _split_off(found, decisions, complex_glyphs)
    font_of = [glyph.font for glyph in found.glyphs]
    fonts = sorted({font_of[glyph] for glyph in complex_glyphs})
    inks, in_fonts = draw_inks([found.fonts[f] for f in fonts], drawings), np.isin(font_of, fonts)
    boxes, has_ink = np.zeros((len(font_of), 4)), np.zeros(len(font_of), bool)
    for glyph, ink in inks.items():
        boxes[glyph], has_ink[glyph] = (ink.left, ink.bottom, ink.right, ink.top), True
    is_blank = in_fonts & ~has_ink
    for glyph in np.flatnonzero(is_blank).tolist():
        # A blank that the PDF maps to a space stays a space, even under another glyph's ink.
        is_space = decisions[glyph].reason is Reason.KEPT and decisions[glyph].text.isspace()
        is_blank[glyph] = found.glyphs[glyph].advance > 0 and not is_space

    own_fonts = np.where(in_fonts, font_of, -1)
    pages = [on_baselines(page, boxes, own_fonts) for page in found.pages]
    flows = [
        flow if page is drawn else arrange([page])[0]
        for page, drawn, flow in zip(pages, found.pages, flows, strict=True)
    ]
    is_filler = covered_blanks(found.pages, flows, boxes, has_ink, is_blank)
    words, occurrences = cut_words(found.pages, pages, flows, boxes, has_ink, is_filler)
    typical = [word for word in words if not complex_glyphs.isdisjoint(word.glyphs)]
    evidence = WordEvidence(
        glyphs=found.glyphs,
        complex_glyphs=complex_glyphs,
        pages=pages,
        drawn_pages=found.pages,
        flows=flows,
        seen=seen,
        decisions=decisions,
        words=words,
        occurrences=occurrences,
        ink_boxes=boxes,
        settings=settings,
        fillers=set(np.flatnonzero(is_filler).tolist()),
    )
    return evidence, Composer(inks, font_of, typical[:: 1 + len(typical) // _TYPICAL_WORDS])


def _possible_lookalikes(decisions: list[Decision]) -> set[int]:
    """The glyphs that were read as unusual Latin or Greek letters, as Armenian's often are."""
    return {
        glyph
        for glyph, decision in enumerate(decisions)
        if decision.reason is not Reason.KEPT
        and decision.text.isalpha()
        and _UNUSUAL_LETTERS[0] <= decision.text <= _UNUSUAL_LETTERS[1]
    }


def _split_off(
    found: ParsedDocument, decisions: list[Decision], complex_glyphs: set[int]
) -> set[int]:
    """The letters of each tiny font that bears the name of a font with `complex_glyphs`.

    Word takes a few codes of a legacy font, such as that of µ, for characters that need a font of
    their own.
    """
    names = {found.fonts[found.glyphs[glyph].font].info.typeface for glyph in complex_glyphs}
    return {
        glyph
        for font in found.fonts
        if len(font.glyphs) <= _MOST_SPLIT_OFF and font.info.drawable
        for glyph in font.glyphs.tolist()
        if font.info.typeface in names and decisions[glyph].text.isalpha()
    }


def sample(words: list[GlyphWord]) -> list[int]:
    """Enough words to show each glyph several times, and beside each of its neighbours.

    Only these are read, so a long document costs little more than a short one. Words with rare
    glyphs are chosen first, because they bring the common glyphs with them.
    """
    frequencies = Counter(glyph for word in words for glyph in word.glyphs)
    shown: Counter[int] = Counter()
    pairs: set[tuple[int, int]] = set()
    chosen = []

    def rarity(number: int) -> tuple[int, int]:
        glyphs = words[number].glyphs
        return min(map(frequencies.__getitem__, glyphs)), abs(len(glyphs) - _TYPICAL_LENGTH)

    for number in sorted(range(len(words)), key=rarity):
        glyphs = words[number].glyphs
        has_new_pair = not pairs.issuperset(pairwise(glyphs))
        if has_new_pair or any(shown[glyph] < _WORDS_PER_GLYPH for glyph in glyphs):
            chosen.append(number)
            shown.update(set(glyphs))
            pairs.update(pairwise(glyphs))
    return chosen
