"""Turn the words that OCR found into glyphs on the page, in the order in which a PDF draws them.

OCR gives a box for each word, so the word's characters share its width equally. Positions in the
picture are complex numbers, x + yj, with y pointing down.
"""

from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from ocrmypdf import OcrElement

from detofu._ocr.leftovers import box_of
from detofu._ocr.recognition import Recognition
from detofu._scripts import bidi
from detofu._scripts.properties import is_combining, is_ideographic, is_right_to_left, is_unspaced

_POINTS_PER_INCH = 72
_EMS_PER_SIZE = 1.08  # Tesseract's font size is the height of the ink, and an em is a little more
_LIKE_SIZE = 1.2  # its sizes vary from line to line, so those this near the page's usual are that
_TALL = 2  # a line that is so many times higher than wide runs up or down
_BASELINE = 0.8  # how far from its top a line without a known baseline has one
# In ems.
_SPACE, _NARROWEST_SPACE, _NARROWEST_GLYPH = 0.3, 0.15, 0.1
_WIDEST_GAP_IN_A_PHRASE = 1.5  # in a script without spaces, where the boxes are inexact


class OcrGlyph(NamedTuple):
    """A character or a space. Points and vectors are in the page's default user space."""

    text: str
    origin: complex
    forward: complex  # one em along the baseline
    advance: float  # in ems
    confidence: float
    line: int


class _Phrase(NamedTuple):
    """Characters with no space between them, from `start` to `end` along their line."""

    texts: list[str]
    confidences: list[float]
    start: float
    end: float


def placed_glyphs(found: Recognition) -> Iterator[OcrGlyph]:
    picture = found.picture
    sizes = [_font_size(line, picture.dpi) for line in found.lines]
    usual = median(size for line, size in zip(found.lines, sizes, strict=True) for _ in line.words)
    for number, (line, size) in enumerate(zip(found.lines, sizes, strict=True)):
        em = usual if usual / _LIKE_SIZE < size < usual * _LIKE_SIZE else size
        start, direction = _baseline(line)
        forward = picture.point(direction * em) - picture.corner
        phrases = _phrases(line, start, direction, em)
        for text, confidence, offset, width in _spread(phrases, em):
            origin = picture.point(start + direction * offset)
            yield OcrGlyph(text, origin, forward, width / em, confidence, number)


def _font_size(line: OcrElement, dpi: int) -> float:
    """In pixels."""
    if points := max((word.font.size or 0 for word in line.words if word.font), default=0):
        return points * dpi / _POINTS_PER_INCH * _EMS_PER_SIZE
    return max(min(box_of(line).width, box_of(line).height), 1)


def _baseline(line: OcrElement) -> tuple[complex, complex]:
    """Where a line's baseline starts, and its direction."""
    box, text = box_of(line), "".join(word.text for word in line.words)
    if line.baseline is not None and not line.textangle:
        slope = complex(1, line.baseline.slope)
        return complex(box.left, box.bottom + line.baseline.intercept), slope / abs(slope)
    if len(text) == 1 or box.height < _TALL * box.width:
        return complex(box.left, box.top + _BASELINE * box.height), 1
    if line.textangle == 270 or any(map(is_ideographic, text)):
        return complex(box.right - _BASELINE * box.width, box.top), 1j
    return complex(box.left + _BASELINE * box.width, box.bottom), -1j


def _phrases(line: OcrElement, start: complex, direction: complex, em: float) -> list[_Phrase]:
    """A line's words from its start. Tesseract also cuts up scripts that have no spaces."""
    words = []
    for word in line.words:
        box, texts = box_of(word), _as_drawn(word.text)
        corners = complex(box.left, box.top), complex(box.right, box.bottom)
        ends = sorted(((corner - start) / direction).real for corner in corners)
        words.append(_Phrase(texts, [word.confidence or 0] * len(texts), *ends))
    if any(is_right_to_left(word.text) for word in line.words):
        words.sort(key=lambda word: word.start + word.end)
    phrases = words[:1]
    for following in words[1:]:
        last = phrases[-1]
        is_near = following.start - last.end < _WIDEST_GAP_IN_A_PHRASE * em
        if is_near and _needs_no_space(last.texts[-1][0], following.texts[0][0]):
            texts, confidences = (
                last.texts + following.texts,
                last.confidences + following.confidences,
            )
            phrases[-1] = _Phrase(texts, confidences, last.start, max(last.end, following.end))
        else:
            phrases.append(following)
    return phrases


def _needs_no_space(before: str, after: str) -> bool:
    both_unspaced = is_unspaced(before) and is_unspaced(after)
    return both_unspaced or is_ideographic(before) or is_ideographic(after)


def _as_drawn(word: str) -> list[str]:
    """A word's characters from the left, each with its combining marks."""
    texts: list[str] = []
    for char in word:
        if texts and is_combining(char):
            texts[-1] += char
        elif char not in bidi.MARKS:
            texts.append(char)
    return bidi.visual_order(texts) if any(map(is_right_to_left, texts)) else texts or [" "]


def _spread(phrases: list[_Phrase], em: float) -> Iterator[tuple[str, float, float, float]]:
    """Each glyph's text, confidence, offset and width. Boxes that overlap are moved apart."""
    pen = phrases[0].start
    for number, phrase in enumerate(phrases):
        if number:
            space = min(max(phrase.start - pen, _NARROWEST_SPACE * em), _SPACE * em)
            yield " ", 1, pen, space
            pen = max(phrase.start, pen + space)
        following = phrases[number + 1 : number + 2]
        end = min([phrase.end, *(each.start - _NARROWEST_SPACE * em for each in following)])
        width = max((end - pen) / len(phrase.texts), _NARROWEST_GLYPH * em)
        for text, confidence in zip(phrase.texts, phrase.confidences, strict=True):
            yield text, confidence, pen, width
            pen += width
