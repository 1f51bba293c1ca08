"""Draw a font's glyphs with PDFium, each in its own cell.

The glyphs stand far apart on a scratch page, and each is rendered alone at the same coordinates. On
one large bitmap, rounding would make a glyph's pixels depend on its place among the others.
"""

import ctypes
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from detofu._io.cores import spread
from detofu._pdf import pdfium
from detofu._pdf.font_copy import FontCopy
from detofu._render.framing import SIDE, frame
from detofu._values import Bools, Ints

# In pixels. At 50 to the em or fewer, PDFium draws from its glyph cache, which alters shapes.
EM = 72
ORIGIN_X, BASELINE = 48, 96  # from a whole cell's left and top
_PITCH = 4096  # between glyphs on the page
_GRID = 8  # a cell's edges are multiples of this
_MARGIN = 2  # around the bounds that PDFium gives, which are rounded
_CELLS_PER_PAGE, _PAGES_FOR_A_CORE = 64, 3
_FAINTEST_INK = 40

_Framed = tuple[NDArray[np.uint8], NDArray[np.float32]]


class _GlyphCell(NamedTuple):
    """The region that is rendered, in pixels from the glyph's origin, with y upwards."""

    left: int
    bottom: int
    right: int
    top: int


_WHOLE_CELL = _GlyphCell(-ORIGIN_X, -80, 152, BASELINE)
_LIGATURE_CELL = _GlyphCell(-72, -80, 288, 144)  # one glyph of Nastaliq may be a whole word
# PDFium's bounds leave out the glyph that it borrows from another font for a missing one.
_USUAL_BOUNDS = (0, -16, 70, 54)


def draw(
    font: FontCopy, codes: Sequence[bytes], *, scale: float = 1, mirrored: bool = False
) -> _Framed:
    """Return each code's framed picture, and its ink box in ems (all zero if it has no ink).

    `scale` is the font size at which one em is one unit; only Type 3 fonts need it.
    """

    def drawn(columns: Sequence[Sequence[bytes]]) -> Iterator[_Framed]:
        for page, count in _pages(font, list(chain(*columns)), scale, mirrored):
            cell = _cell_around(page, scale)
            yield _framed(_rendered(page, count, cell), cell)

    if not codes:
        return np.zeros((0, SIDE, SIDE), np.uint8), np.zeros((0, 4), np.float32)
    pictures, boxes = zip(*spread(drawn, _columns(codes), _PAGES_FOR_A_CORE), strict=True)
    return np.concatenate(pictures), np.concatenate(boxes)


def cells(
    font: FontCopy,
    codes: Sequence[bytes],
    *,
    scale: float = 1,
    mirrored: bool = False,
    zoom: int = 1,
) -> Iterator[NDArray[np.uint8]]:
    """Yield whole cells' pixels, a page at a time. The PDFium lock is held until the last page."""
    for page, count in _pages(font, codes, scale, mirrored):
        yield _rendered(page, count, _WHOLE_CELL, zoom)


def fitted_cells(
    font: FontCopy, codes: Sequence[bytes], *, scale: float = 1, mirrored: bool = False
) -> Iterator[NDArray[np.uint8]]:
    """As `cells`, but each page's cells are only as large as its glyphs need."""
    for page, count in _pages(font, codes, scale, mirrored):
        yield _rendered(page, count, _cell_around(page, scale))


def inks(
    font: FontCopy, codes: Sequence[bytes], *, scale: float = 1, mirrored: bool = False
) -> Iterator[tuple[NDArray[np.uint8], list[float]] | None]:
    """Yield each glyph's cropped pixels and their box in ems, or None if it has no ink."""
    for page, count in _pages(font, codes, scale, mirrored):
        cell = _cell_around(page, scale, _LIGATURE_CELL)
        for pixels in _rendered(page, count, cell, whole=_LIGATURE_CELL):
            rows, columns = np.flatnonzero(pixels.any(axis=1)), np.flatnonzero(pixels.any(axis=0))
            if not len(rows):
                yield None
                continue
            top, bottom, left, right = rows[0], rows[-1] + 1, columns[0], columns[-1] + 1
            box = cell.left + left, cell.top - bottom, cell.left + right, cell.top - top
            yield pixels[top:bottom, left:right].copy(), [int(side) / EM for side in box]


def _columns(codes: Sequence[bytes]) -> list[Sequence[bytes]]:
    return [codes[at : at + _CELLS_PER_PAGE] for at in range(0, len(codes), _CELLS_PER_PAGE)]


def _pages(
    font: FontCopy, codes: Sequence[bytes], scale: float, mirrored: bool
) -> Iterator[tuple[raw.FPDF_PAGE, int]]:
    """Yield each page, which has one column of glyphs, and the number of its glyphs."""
    size, columns = EM * scale, _columns(codes)
    matrix = f"{size:f} 0 0 {-size if mirrored else size:f} 0"
    shown = (
        "".join(f"{matrix} {row * _PITCH} Tm<{code.hex()}>Tj " for row, code in enumerate(column))
        for column in columns
    )
    contents = (((1, 1), f"BT /F 1 Tf {column}ET") for column in shown)
    with pdfium.scratch_pages(font, contents) as document:
        pages = []  # they stay open, or PDFium would load the font again for each
        for number, column in enumerate(columns):
            pages.append(document[number])
            yield pages[-1].raw, len(column)


def _cell_around(page: raw.FPDF_PAGE, scale: float, whole: _GlyphCell = _WHOLE_CELL) -> _GlyphCell:
    """The part of a whole cell that any glyph of the page may reach. Most need a fifth of it."""
    if scale != 1:  # PDFium rounds bounds to thousandths of a unit, too coarse for a tiny font.
        return _WHOLE_CELL
    left, bottom, right, top = edges = [ctypes.c_float() for _ in range(4)]
    bounds = []
    for row in range(raw.FPDFPage_CountObjects(page)):
        raw.FPDFPageObj_GetBounds(raw.FPDFPage_GetObject(page, row), *edges)
        y = row * _PITCH
        bounds.append((left.value, bottom.value - y, right.value, top.value - y))
    steps = (np.array([_USUAL_BOUNDS, *bounds]) + np.repeat([-_MARGIN, _MARGIN], 2)) / _GRID
    low = np.fmax(np.floor(steps[:, :2].min(axis=0)) * _GRID, whole[:2])
    high = np.fmin(np.ceil(steps[:, 2:].max(axis=0)) * _GRID, whole[2:])
    return _GlyphCell(*map(int, low), *map(int, high))


def _rendered(
    page: raw.FPDF_PAGE,
    count: int,
    cell: _GlyphCell,
    zoom: int = 1,
    whole: _GlyphCell = _WHOLE_CELL,
) -> NDArray[np.uint8]:
    """The ink in each glyph's cell. The bitmap is a whole cell, so the origin never moves."""
    x, y = -whole.left * zoom, whole.top * zoom
    left, right = x + cell.left * zoom, x + cell.right * zoom
    top, bottom = y - cell.top * zoom, y - cell.bottom * zoom
    width, height = x + whole.right * zoom, y - whole.bottom * zoom
    paper = np.empty((height, width), np.uint8)
    ink = np.empty((count, bottom - top, right - left), np.uint8)
    rows, inside = paper[top:bottom], paper[top:bottom, left:right]
    matrix, clip = raw.FS_MATRIX(zoom, 0, 0, zoom, x, 0), raw.FS_RECTF(left, top, right, bottom)
    bitmap = raw.FPDFBitmap_CreateEx(width, height, raw.FPDFBitmap_Gray, paper.ctypes.data, width)
    try:
        for row in range(count):
            rows.fill(255)
            matrix.f = y + (row * _PITCH - 1) * zoom  # the page's top is at 1
            raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, matrix, clip, raw.FPDF_GRAYSCALE)
            ink[row] = inside
    finally:
        raw.FPDFBitmap_Destroy(bitmap)
    return np.invert(ink, out=ink)


def _framed(ink: NDArray[np.uint8], cell: _GlyphCell) -> _Framed:
    pictures = np.zeros((len(ink), SIDE, SIDE), np.uint8)
    boxes = np.zeros((len(ink), 4), np.float32)
    inked, extents = _extents(ink)
    crops = zip(inked.tolist(), extents.tolist(), strict=True)
    pictures[inked] = frame(
        [ink[n, top:bottom, left:right] for n, (left, bottom, right, top) in crops]
    )
    boxes[inked] = extents * (1, -1, 1, -1) + (cell.left, cell.top) * 2
    return pictures, boxes / np.float32(EM)


def _extents(ink: NDArray[np.uint8]) -> tuple[Ints, Ints]:
    """The indices of the cells that have ink, and the ink's left, bottom, right and top in each."""
    # Eight pixels are packed into a byte, and rows are merged in two steps, since NumPy is slow
    # to reduce many short rows.
    count, row = len(ink), ink.shape[2] // 8
    bits = np.packbits(ink >= _FAINTEST_INK).reshape(count, -1)
    eight_rows = np.bitwise_or.reduce(bits.reshape(count, -1, 8 * row), axis=1)
    one_row = np.bitwise_or.reduce(eight_rows.reshape(count, 8, row), axis=1)
    (left, right), (first, last) = _ends(np.unpackbits(one_row, axis=1) > 0), _ends(bits > 0)
    inked = np.flatnonzero(one_row.any(axis=1))
    return inked, np.column_stack([left, last // row + 1, right + 1, first // row])[inked]


def _ends(rows: Bools) -> tuple[Ints, Ints]:
    """The indices of the first and the last true value in each row."""
    return rows.argmax(axis=1), rows.shape[1] - 1 - rows[:, ::-1].argmax(axis=1)
