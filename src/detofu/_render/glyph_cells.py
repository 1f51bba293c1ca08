"""Draw a font's glyphs with PDFium, each in its own cell of a scratch page."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import pikepdf
from numpy.typing import NDArray

from detofu._io.cores import spread
from detofu._pdf import pdfium
from detofu._render.framing import SIDE, frame
from detofu._values import Bools, Ints

# In pixels. At 50 to the em or fewer, PDFium draws from its glyph cache, which alters shapes.
EM = 72
ORIGIN_X, BASELINE = 48, 96  # from a cell's left and top
_CELL_WIDTH, _CELL_HEIGHT = 200, 176  # multiples of 8
_CELLS_PER_PAGE, _PAGES_FOR_A_CORE = 64, 3
_FAINTEST_INK = 40

_Framed = tuple[NDArray[np.uint8], NDArray[np.float32]]


def draw(
    font: pikepdf.Object, codes: Sequence[bytes], *, scale: float = 1, mirrored: bool = False
) -> _Framed:
    """Return each code's framed picture, and its ink box in ems (all zero if it has no ink).

    `scale` is the font size at which one em is one unit; only Type 3 fonts need it.
    """

    def drawn(columns: Sequence[Sequence[bytes]]) -> Iterator[_Framed]:
        return map(_framed, cells(font, list(chain(*columns)), scale=scale, mirrored=mirrored))

    if not codes:
        return np.zeros((0, SIDE, SIDE), np.uint8), np.zeros((0, 4), np.float32)
    pictures, boxes = zip(*spread(drawn, _columns(codes), _PAGES_FOR_A_CORE), strict=True)
    return np.concatenate(pictures), np.concatenate(boxes)


def _framed(page: NDArray[np.uint8]) -> _Framed:
    pictures = np.zeros((len(page), SIDE, SIDE), np.uint8)
    boxes = np.zeros((len(page), 4), np.float32)
    inked, extents = _extents(page)
    crops = np.column_stack([inked, extents]).tolist()
    inks = [page[cell, top:bottom, left:right] for cell, left, bottom, right, top in crops]
    pictures[inked] = frame(inks)
    boxes[inked, 0::2] = extents[:, 0::2] - ORIGIN_X
    boxes[inked, 1::2] = BASELINE - extents[:, 1::2]
    return pictures, boxes / np.float32(EM)


def cells(
    font: pikepdf.Object,
    codes: Sequence[bytes],
    *,
    scale: float = 1,
    mirrored: bool = False,
    zoom: int = 1,
) -> Iterator[NDArray[np.uint8]]:
    """Yield the cells' pixels, a page at a time. The PDFium lock is held until the last page."""
    with pdfium.scratch_pages(font, _pages(codes, scale, mirrored)) as document:
        for page in document:
            bitmap = page.render(scale=zoom, grayscale=True).to_numpy()
            page.close()
            ink = np.invert(bitmap, out=bitmap)
            yield ink.reshape(-1, _CELL_HEIGHT * zoom, _CELL_WIDTH * zoom)


def _extents(page: NDArray[np.uint8]) -> tuple[Ints, Ints]:
    """The indices of the cells that have ink, and the ink's left, bottom, right and top in each."""
    # Eight pixels are packed into a byte, and rows are merged in two steps, since NumPy is slow
    # to reduce many short rows.
    count, row = len(page), _CELL_WIDTH // 8
    bits = np.packbits(page >= _FAINTEST_INK).reshape(count, -1)
    eight_rows = np.bitwise_or.reduce(bits.reshape(count, -1, 8 * row), axis=1)
    one_row = np.bitwise_or.reduce(eight_rows.reshape(count, 8, row), axis=1)
    (left, right), (first, last) = _ends(np.unpackbits(one_row, axis=1) > 0), _ends(bits > 0)
    inked = np.flatnonzero(one_row.any(axis=1))
    return inked, np.column_stack([left, last // row + 1, right + 1, first // row])[inked]


def _ends(rows: Bools) -> tuple[Ints, Ints]:
    """The indices of the first and the last true value in each row."""
    return rows.argmax(axis=1), rows.shape[1] - 1 - rows[:, ::-1].argmax(axis=1)


def _columns(codes: Sequence[bytes]) -> list[Sequence[bytes]]:
    return [codes[at : at + _CELLS_PER_PAGE] for at in range(0, len(codes), _CELLS_PER_PAGE)]


def _pages(
    codes: Sequence[bytes], scale: float, mirrored: bool
) -> Iterator[tuple[tuple[int, int], str]]:
    """Each page is one column of cells, with a glyph clipped to each cell."""
    size = EM * scale
    matrix = f"{size:f} 0 0 {-size if mirrored else size:f} {ORIGIN_X}"
    for column in _columns(codes):
        shown = (
            f"q 0 {row * _CELL_HEIGHT} {_CELL_WIDTH} {_CELL_HEIGHT} re W n BT /F 1 Tf "
            f"{matrix} {(row + 1) * _CELL_HEIGHT - BASELINE} Tm <{code.hex()}> Tj ET Q"
            for row, code in enumerate(reversed(column))
        )
        yield (_CELL_WIDTH, _CELL_HEIGHT * len(column)), "\n".join(shown)
