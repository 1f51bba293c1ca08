"""Prepare a Type 3 font for drawing on a blank page, and find its size (ISO 32000-1, 9.6.5)."""

import re
from typing import NamedTuple

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name

from detofu._fonts import probe
from detofu._fonts.font import PdfFont
from detofu._pdf import objects, syntax
from detofu._pdf.font_copy import FontCopier
from detofu._pdf.streams import check_drawings
from detofu._values import Floats

_NAME = re.compile(rb"/[^\s\0()<>\[\]{}/%]+")
_RESOURCE_KINDS = (
    Name.XObject,
    Name.Font,
    Name.ExtGState,
    Name.ColorSpace,
    Name.Pattern,
    Name.Shading,
)
# A glyph's declared box may clip it. The box is zeroed, and PDFium then computes the true one.
_BOX = re.compile(rb"\A\s*+(\S++\s++\S++)(?:\s++\S++){4}\s++d1")
_COLOUR = re.compile(
    rb"(?<![\w./])(?:/[^\s/]+\s+(?:cs|CS)\s+)?((?:(?:[-\d.]++|/[^\s/]++)\s++){1,5})"
    rb"(?:g|G|rg|RG|k|K|scn?|SCN?)(?![\w*])"
)
_SETS_COLOUR = re.compile(rb"[gGkK]|sc|SC")


_USUAL_MATRIX = [0.001, 0, 0, 0.001, 0, 0]
# In ems.
_USUAL_ADVANCE = 0.5
_TALL_LETTER = 0.72  # a height that one glyph in five exceeds
_USUAL_EXTENT = 0.9  # the longer side of a font's largest glyph
_LOWEST, _HIGHEST = -1.0, 1.25  # the range of heights that a glyph's image can hold
_BITMAP_BEARINGS = 0.09  # side bearings, which bitmap glyphs lack

_TALL_QUANTILE = 0.8
_FEWEST_FOR_TALL_LETTERS = 10
_PLAUSIBLE_EMS, _PLAUSIBLE_EXTENTS = (0.7, 1.4), (0.16, 2.0)  # in text space units
_WITHOUT_ADVANCE = 0.3  # more glyphs than this share without an advance suggest bitmaps


def drawable_copy(pdf: pikepdf.Pdf, font: PdfFont) -> pikepdf.Object:
    names = objects.differences(font.dictionary)
    procedures = objects.child(font.dictionary, Name.CharProcs)
    streams = {names[code]: procedures.get(names[code]) for code in font.numbers if code in names}
    if len(names.keys() & font.numbers) < len(font.numbers):  # a base encoding names the others
        streams |= {Name(key): stream for key, stream in procedures.items() if key.isascii()}
    contents = {name: objects.data(stream) for name, stream in streams.items()}
    copy = font.dictionary.copy()
    copy.Resources = _resources(font, list(contents.values()))
    copy.CharProcs = Dictionary()
    for name, content in contents.items():
        if content:
            inked = _in_black(_BOX.sub(rb"\1 0 0 0 0 d1", content))
            copy.CharProcs[name] = streams[name] if inked == content else pdf.make_stream(inked)
    return copy


def _resources(font: PdfFont, contents: list[bytes]) -> pikepdf.Object:
    """The font's own resources, completed from those of the page."""
    own = objects.child(font.dictionary, Name.Resources)
    bare = map(syntax.without_image_data, contents)
    tokens = {token for content in bare for token in _NAME.findall(content)}
    names = [name for name in map(syntax.name, sorted(tokens)) if name is not None]
    resources = Dictionary()
    for kind in _RESOURCE_KINDS:
        resources[kind] = table = objects.child(own, kind).copy()
        for name in names:
            found = objects.resource(font.resources, kind, name) if name not in table else None
            if found is not None:
                table[name] = found
    check_drawings([resources.XObject.get(name) for name in names])
    return resources


def _in_black(content: bytes) -> bytes:
    """Remove a glyph's only colour, which may be white. A glyph of several colours keeps them."""
    if b"d0" not in content or not _SETS_COLOUR.search(content):
        return content
    drawing, image, rest = content.partition(b"BI")
    colours = {tuple(operands.split()) for operands in _COLOUR.findall(drawing)}
    return _COLOUR.sub(b"", drawing) + image + rest if len(colours) == 1 else content


class FontScale(NamedTuple):
    displacements: Floats  # in text space units
    advances: Floats  # in ems
    em: float = 1
    em_known: bool = True
    mixed_bitmaps: bool = False
    lift: float = 0  # in ems


def fit(copier: FontCopier, copy: pikepdf.Object, codes: list[bytes], mirrored: bool) -> FontScale:
    """Estimate the em from the ink, since a Type 3 font declares none and its boxes may be loose.

    If the glyphs lie far from the baseline, the copy's glyphs are moved there.
    """
    matrix = objects.numbers(copy.get(Name.FontMatrix), 6) or _USUAL_MATRIX
    if any(matrix[4:]):
        _move_glyphs(copier.pdf, copy, matrix, *matrix[4:])
        copy.FontMatrix = matrix = [*matrix[:4], 0, 0]
    displacements, boxes = _measured(copier, copy, codes, matrix)
    inked = boxes[:, 2] > boxes[:, 0]
    if not inked.any():
        return FontScale(displacements, np.abs(displacements))
    # Old Ghostscript mixes bitmaps of all sizes in one font, and advances by blank glyphs.
    is_mixed = bool(np.mean(inked & (displacements == 0)) > _WITHOUT_ADVANCE)
    em = _em(boxes[inked], displacements[inked], is_mixed)
    levels = boxes[inked, 1::2] * (-1 if mirrored else 1)
    if is_mixed:
        em = max(em, float(np.ptp(levels)) / (_HIGHEST - _LOWEST))
    lift = 0.0
    if levels.min() < _LOWEST * em or levels.max() > _HIGHEST * em:
        lift = float((_LOWEST + _HIGHEST) * em - levels.min() - levels.max()) / 2
        _move_glyphs(copier.pdf, copy, matrix, 0, -lift if mirrored else lift)
    advances = boxes[:, 2] / em + _BITMAP_BEARINGS * inked if is_mixed else displacements / em
    return FontScale(
        displacements, np.abs(advances), em, em == 1 and not is_mixed, is_mixed, lift / em
    )


def _move_glyphs(
    pdf: pikepdf.Pdf, copy: pikepdf.Object, matrix: list[float], x: float, y: float
) -> None:
    """Move the glyphs by a distance in text space.

    The font's matrix could do that, but PDFium would misplace their bounds, and so not draw them.
    """
    a, b, c, d = matrix[:4]
    if area := a * d - b * c:
        move = b"1 0 0 1 %f %f cm\n" % ((x * d - y * c) / area, (y * a - x * b) / area)
        procedures = copy.CharProcs
        for name in list(procedures.keys()):
            procedures[name] = pdf.make_stream(move + objects.data(procedures[name]))


def _measured(
    copier: FontCopier, copy: pikepdf.Object, codes: list[bytes], matrix: list[float]
) -> tuple[Floats, Floats]:
    """The displacements and ink boxes. Tiny fonts are enlarged, as PDFium rounds to 1/1000."""
    widths = np.abs([objects.number(width) or 0 for width in objects.items(copy.get(Name.Widths))])
    usual = float(np.median(widths[widths > 0])) * abs(matrix[0]) if widths.any() else 0
    unit = min(usual / _USUAL_ADVANCE, 1) or 1
    scaled = copy.copy()
    scaled.FontMatrix = [number / unit for number in matrix]
    font = copier.copy(scaled)
    metrics = probe.measure(font, codes, vertical=False, with_boxes=True)
    return metrics.advances * unit, probe.ink(font, codes, metrics.boxes) * unit


def _em(boxes: Floats, displacements: Floats, is_mixed: bool) -> float:
    """The em in text space units: 1, unless the glyphs suggest a very different size."""
    sides = boxes[:, 2:] - boxes[:, :2]
    if len(boxes) < _FEWEST_FOR_TALL_LETTERS:
        low, high = _PLAUSIBLE_EXTENTS
        # A lone full stop is as small as a tiny font's letters, but it has a larger advance.
        is_plausible = low < max(sides.max(), np.abs(displacements).max()) and sides.max() < high
        return 1 if is_plausible else float(sides.max()) / _USUAL_EXTENT
    em = float(np.quantile(sides[:, 1], _TALL_QUANTILE)) / _TALL_LETTER
    low, high = _PLAUSIBLE_EMS
    return 1 if low < em < high and not is_mixed else em
