"""Glyphs as SVG path data, in thousandths of an em, with y upwards."""

import ctypes
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from detofu._pdf import pdfium, to_unicode
from detofu._pdf.font_copy import FontCopy
from detofu._pdf.handles import FontUse
from detofu._render import glyph_cells

UNITS = 1000
_PRIVATE_USE = range(0xE000, 0xF900)
_TRACING_ZOOM = 3


def outlines(font: FontUse, codes: Sequence[bytes]) -> list[str]:
    """`codes` are those of `font.drawable_copy`. A Type 3 glyph is traced from its pixels."""
    if not font.info.drawable or not codes:
        return [""] * len(codes)
    if font.info.type3:
        pages = glyph_cells.cells(
            font.drawable_copy, codes, scale=1 / font.em, mirrored=font.mirrored, zoom=_TRACING_ZOOM
        )
        return [_traced(cell) for cell in chain.from_iterable(pages)]
    size = len(_PRIVATE_USE)
    batches = (codes[at : at + size] for at in range(0, len(codes), size))
    return [path for batch in batches for path in _paths(font.drawable_copy, batch)]


def _paths(font: FontCopy, codes: Sequence[bytes]) -> list[str]:
    """PDFium looks up outlines by Unicode value, so each code is mapped to a private-use one."""
    points = dict(zip(codes, _PRIVATE_USE, strict=False))
    labels = to_unicode.cmap({code: chr(point) for code, point in points.items()})
    pages = [((100, 100), f"BT /F 1 Tf <{codes[0].hex()}> Tj ET")]
    with pdfium.scratch_pages(font.with_map(labels), pages) as document:
        page = document[0]
        loaded = raw.FPDFTextObj_GetFont(raw.FPDFPage_GetObject(page, 0))
        paths = (raw.FPDFFont_GetGlyphPath(loaded, points[code], 1) for code in codes)
        return ["".join(_commands(path)) if path else "" for path in paths]


def _commands(path: object) -> Iterator[str]:
    x, y, curve_points = ctypes.c_float(), ctypes.c_float(), 0
    count = raw.FPDFGlyphPath_CountGlyphSegments(path)
    for index in range(count):
        segment = raw.FPDFGlyphPath_GetGlyphPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            command, curve_points = " " if curve_points % 3 else "C", curve_points + 1
        else:
            command = "L" if kind == raw.FPDF_SEGMENT_LINETO else "ZM" if index else "M"
        yield f"{command}{round(x.value * UNITS)} {round(y.value * UNITS)}"
    if count > 0:
        yield "Z"


def _traced(ink: NDArray[np.uint8]) -> str:
    """Trace a bitmap as rectangles: one for each run of ink, as tall as the rows that repeat it."""
    zoom, inked = _TRACING_ZOOM, np.pad(ink > 127, 1)
    xs, ys = (np.arange(side + 1) / zoom for side in ink.shape[::-1])
    xs = np.round((xs - glyph_cells.ORIGIN_X) * UNITS / glyph_cells.EM).astype(int)
    ys = np.round((glyph_cells.BASELINE - ys) * UNITS / glyph_cells.EM).astype(int)
    tops: dict[tuple[float, ...], int] = {}
    rectangles = []
    for row in np.flatnonzero((inked[1:] != inked[:-1]).any(axis=1)):
        edges = xs[np.flatnonzero(np.diff(inked[row + 1]))].reshape(-1, 2).tolist()
        runs = {run: tops.pop(run, ys[row]) for run in map(tuple, edges)}
        rectangles += [f"M{a} {top}V{ys[row]}H{b}V{top}Z" for (a, b), top in tops.items()]
        tops = runs
    return "".join(rectangles)
