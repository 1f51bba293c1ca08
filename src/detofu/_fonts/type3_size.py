"""Find the em of a Type 3 font from its ink. It has none of its own, and its boxes may be loose."""

from typing import NamedTuple

import numpy as np
import pikepdf
from pikepdf import Name

from detofu._fonts import probe
from detofu._pdf import objects
from detofu._values import Floats

_USUAL_MATRIX = [0.001, 0, 0, 0.001, 0, 0]
# In ems.
_USUAL_ADVANCE = 0.5
_TALL_LETTER = 0.72  # one glyph in five is taller
_USUAL_EXTENT = 0.9  # of the largest glyph
_LOWEST, _HIGHEST = -1.0, 1.25  # what the picture of a glyph has room for
_BITMAP_BEARINGS = 0.09  # the room that gathered bitmaps leave out

_TALL_QUANTILE = 0.8
_ALPHABET = 10  # so many glyphs are likely to include tall letters
_PLAUSIBLE_EMS, _PLAUSIBLE_EXTENTS = (0.7, 1.4), (0.16, 2.0)  # in text space units
_WITHOUT_ADVANCE = 0.3  # a share of the glyphs


class Size(NamedTuple):
    displacements: Floats  # in text space units
    advances: Floats  # in ems
    em: float = 1
    em_known: bool = True
    mixed_bitmaps: bool = False
    lift: float = 0  # in ems


def fit(pdf: pikepdf.Pdf, copy: pikepdf.Object, codes: list[bytes], mirrored: bool) -> Size:
    """Measure a drawable copy. If its glyphs lie far from its baseline, they are moved there."""
    matrix = objects.numbers(copy.get(Name.FontMatrix), 6) or _USUAL_MATRIX
    displacements, boxes = _measured(pdf, copy, codes, matrix)
    inked = boxes[:, 2] > boxes[:, 0]
    if not inked.any():
        return Size(displacements, np.abs(displacements))
    # Ghostscript gathers bitmaps into fonts where a blank glyph after each carries its advance.
    is_mixed = bool(np.mean(inked & (displacements == 0)) > _WITHOUT_ADVANCE)
    em = _em(boxes[inked], displacements[inked], is_mixed)
    levels = boxes[inked, 1::2] * (-1 if mirrored else 1)
    if is_mixed:
        em = max(em, float(np.ptp(levels)) / (_HIGHEST - _LOWEST))
    lift = 0.0
    if levels.min() < _LOWEST * em or levels.max() > _HIGHEST * em:
        lift = float((_LOWEST + _HIGHEST) * em - levels.min() - levels.max()) / 2
        copy.FontMatrix = [*matrix[:5], matrix[5] + (-lift if mirrored else lift)]
    advances = boxes[:, 2] / em + _BITMAP_BEARINGS * inked if is_mixed else displacements / em
    return Size(displacements, np.abs(advances), em, em == 1 and not is_mixed, is_mixed, lift / em)


def _measured(
    pdf: pikepdf.Pdf, copy: pikepdf.Object, codes: list[bytes], matrix: list[float]
) -> tuple[Floats, Floats]:
    """PDFium rounds to thousandths of a unit, so it is asked at a scale where those are small."""
    widths = np.abs([objects.number(width) or 0 for width in objects.items(copy.get(Name.Widths))])
    usual = float(np.median(widths[widths > 0])) * abs(matrix[0]) if widths.any() else 0
    unit = min(usual / _USUAL_ADVANCE, 1) or 1
    scaled = copy.copy()
    scaled.FontMatrix = [number / unit for number in matrix]
    scaled = pdf.make_indirect(scaled)
    metrics = probe.measure(scaled, codes, vertical=False, with_boxes=True)
    return metrics.advances * unit, probe.ink(scaled, codes, metrics.boxes) * unit


def _em(boxes: Floats, displacements: Floats, is_mixed: bool) -> float:
    """A text space unit, unless that is far from what the glyphs suggest."""
    sides = boxes[:, 2:] - boxes[:, :2]
    if len(boxes) < _ALPHABET:
        low, high = _PLAUSIBLE_EXTENTS
        # A lone stop is as small as the letters of a tiny em, but takes more room.
        is_plausible = low < max(sides.max(), np.abs(displacements).max()) and sides.max() < high
        return 1 if is_plausible else float(sides.max()) / _USUAL_EXTENT
    em = float(np.quantile(sides[:, 1], _TALL_QUANTILE)) / _TALL_LETTER
    low, high = _PLAUSIBLE_EMS
    return 1 if low < em < high and not is_mixed else em
