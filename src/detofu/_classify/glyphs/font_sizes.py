"""Find the true size and baseline of a font from the letters that it shows.

A Type 3 font has no em, and some other fonts draw far too small for theirs. At a wrong size, digits
look like subscripts and capitals like small letters. Such a font is first read without its
geometry, and its clear letters, the size references, are then compared with their usual heights.
"""

import re
from dataclasses import replace
from statistics import median

import numpy as np

from detofu._classify.glyphs.bitmap_sizes import BitmapNeighbours
from detofu._classify.glyphs.classifier import MIN_LETTER_HEIGHT, Prediction, recogniser
from detofu._pdf.handles import FontUse, ParsedDocument
from detofu._scripts.properties import is_full_width
from detofu._values import Drawings, Floats, Ints, PageMarks
from detofu._values.runs import packed_if_many

# An em is too large if this share of the font's glyphs ends between these heights, in ems.
_MOST_GLYPHS, _TOO_LOW = 0.8, (0.2, 0.42)
# A font keeps its own em and baseline within these scales, and within this shift in ems.
_USUAL_SCALES, _TYPE3_SCALES, _USUAL_SHIFT = (0.82, 1.2), (0.88, 1.12), 0.12
_MIN_REFERENCES = 3
_MIN_ALPHABET = 10  # a font with so many letters is a text font, and one reference is enough
_BITMAP_ROUNDS = 3
_LETTER_OR_DIGIT = re.compile("[A-Za-z2-9]")
_ALIKE_IN_BOTH_CASES = frozenset("copsuvwxz0°ºвгджзиклмнопстхцчшщъыьэюяικοτχ")


def trusted_geometry(drawings: Drawings, parsed: ParsedDocument) -> Floats:
    """The geometry as drawn, but zero, which means unknown, for fonts whose em is in doubt."""
    geometry, inked = drawings.geometry.copy(), drawings.inked
    for font in parsed.fonts:
        if _has_doubtful_em(font, geometry[font.glyphs[inked[font.glyphs]], 3]):
            geometry[font.glyphs] = 0
    return geometry


def corrected_geometry(
    drawings: Drawings, parsed: ParsedDocument, predictions: dict[int, Prediction]
) -> Floats:
    """The geometry of all glyphs, after each font is scaled and shifted to its usual place."""
    geometry, is_inked = drawings.geometry.copy(), drawings.inked
    bitmaps = []
    for font in parsed.fonts:
        inked = font.glyphs[is_inked[font.glyphs]].tolist()
        if font.info.mixed_bitmaps:
            bitmaps += inked
        elif not font.info.outlined:
            scale, shift = _scale_and_shift(font, {g: predictions[g] for g in inked}, geometry)
            geometry[font.glyphs] *= scale
            geometry[inked, 1:4:2] += shift
    if bitmaps:
        glyphs = np.sort(bitmaps)
        first = [predictions[glyph] for glyph in glyphs.tolist()]
        geometry[glyphs] = _bitmap_geometry(glyphs, first, drawings, parsed.pages)
    return geometry


def _has_doubtful_em(font: FontUse, tops: Floats) -> bool:
    if font.info.type3 or font.info.outlined:
        return not font.info.outlined
    low, high = _TOO_LOW
    return len(tops) > 0 and bool(low < np.sort(tops)[int(_MOST_GLYPHS * len(tops))] < high)


def _scale_and_shift(
    font: FontUse, predictions: dict[int, Prediction], geometry: Floats
) -> tuple[float, float]:
    """The correction of one font. It is (1, 0) unless the font's letters are far from usual."""
    inked = list(predictions)
    references, fewest = _size_references(font, predictions, geometry[inked, 3])
    usual = recogniser().heights[[predictions[glyph].shapes[0] for glyph in references]]
    is_tall = usual[:, 1] - usual[:, 0] > MIN_LETTER_HEIGHT
    (bottom, top), (usual_bottom, usual_top) = (
        geometry[references, 1:4:2][is_tall].T,
        usual[is_tall].T,
    )
    if len(top) < (fewest if font.info.em_known else 1):
        return 1, 0
    scale = median(((usual_top - usual_bottom) / (top - bottom)).tolist())
    shift = median((usual_bottom - bottom * scale).tolist())
    has_true_em = not font.info.type3 or is_full_width(geometry[inked, 4]).any()
    low, high = _USUAL_SCALES if has_true_em else _TYPE3_SCALES
    keeps_em = font.info.em_known and low < scale < high
    return 1 if keeps_em else scale, shift if abs(shift) > _USUAL_SHIFT else 0


def _size_references(
    font: FontUse, predictions: dict[int, Prediction], tops: Floats
) -> tuple[list[int], int]:
    """The glyphs that show a font's size, and how many of them it takes to overrule its em."""
    model = recogniser()
    vague, clear = model.thresholds.vague, model.thresholds.clear
    likelihoods = {glyph: each.likelihoods[0] for glyph, each in predictions.items()}
    clear_glyphs = [glyph for glyph in predictions if likelihoods[glyph] > clear]
    if not _has_doubtful_em(font, tops):
        return clear_glyphs, _MIN_REFERENCES

    # These glyphs were read without geometry, so an o may be an O, and a Cyrillic н may be an H.
    texts = {glyph: model.best_texts(each) for glyph, each in predictions.items()}
    cased = [g for g in predictions if _ALIKE_IN_BOTH_CASES.isdisjoint(map(str.lower, texts[g]))]
    if not font.info.type3:  # only letters and digits count, since a font of bullets is rightly low
        likely = (
            g for g in cased if likelihoods[g] > (vague + clear) / 2
        )  # small ones are blurred
        return [g for g in likely if any(map(_LETTER_OR_DIGIT.fullmatch, texts[g]))], 1
    references = [glyph for glyph in cased if likelihoods[glyph] > clear]
    letters = {glyph for glyph in predictions if any(map(str.isalpha, texts[glyph]))}
    if len(references) < _MIN_REFERENCES and 2 * len(letters) > len(predictions):
        references = [g for g in cased if likelihoods[g] > (vague if g in letters else clear)]
        if references and len(letters) >= _MIN_ALPHABET:
            return references, 1
    return references or clear_glyphs, _MIN_REFERENCES


def _bitmap_geometry(
    glyphs: Ints, predictions: list[Prediction], drawings: Drawings, pages: list[PageMarks]
) -> Floats:
    """Measure and read in turn: better sizes tell s from S, which gives better sizes again."""
    model, geometry = recogniser(), drawings.geometry[glyphs]
    neighbours = BitmapNeighbours(glyphs, drawings.geometry, pages)
    for _ in range(_BITMAP_ROUNDS):
        usual = model.heights[[prediction.shapes[0] for prediction in predictions]]
        texts = [model.best_guess(prediction).text for prediction in predictions]
        is_letter = np.array([text.isalnum() for text in texts], bool)
        if (is_reference := is_letter & (usual[:, 1] - usual[:, 0] > MIN_LETTER_HEIGHT)).any():
            geometry[:] = neighbours.geometry(texts, usual, is_reference)
            predictions = model.look(drawings.pictures[glyphs], geometry)
    return geometry


def resized(
    parsed: ParsedDocument, drawings: Drawings, geometry: Floats
) -> tuple[ParsedDocument, Drawings]:
    """Give the marks of Type 3 fonts the size and baseline of the corrected `geometry`.

    The ink stays where it is on the page. Only each mark's em and origin change.
    """
    drawn, count = drawings.geometry, len(parsed.glyphs)
    changed, is_spacer = np.zeros((2, count), bool)
    scales = np.ones(count, np.float32)
    for font in (font for font in parsed.fonts if font.info.type3):
        inked = font.glyphs[drawings.inked[font.glyphs]]
        if (geometry[inked] != drawn[inked]).any():
            changed[font.glyphs] = True
            own = np.diff(geometry[inked, 1:4:2])[:, 0] / np.diff(drawn[inked, 1:4:2])[:, 0]
            scales[font.glyphs], scales[inked] = np.median(own), own
            # In a font of mixed bitmaps, a blank glyph only moves the text position.
            is_spacer[font.glyphs] = font.info.mixed_bitmaps & ~drawings.inked[font.glyphs]
    if not changed.any():
        return parsed, drawings
    corners = [boxes[:, 0] + 1j * boxes[:, 1] for boxes in (drawn, geometry)]
    shifts = np.where(changed, corners[0] - corners[1] / scales, 0)

    def moved(marks: PageMarks) -> PageMarks:
        glyphs = marks.glyphs
        shift = marks.forward * shifts[glyphs].real + marks.across * shifts[glyphs].imag
        return replace(
            marks,
            origins=marks.origins + shift,
            forward=marks.forward / scales[glyphs],
            across=marks.across / scales[glyphs],
            advances=np.where(changed[glyphs], geometry[glyphs, 4], marks.advances),
        ).only(~is_spacer[glyphs])

    pages = packed_if_many(map(moved, parsed.pages), lambda marks: len(marks.glyphs))
    return (
        replace(parsed, pages=list(pages)),
        Drawings(drawings.pictures, np.where(changed[:, None], geometry, drawn)),
    )
