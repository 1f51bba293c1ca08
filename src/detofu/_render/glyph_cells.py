"""Draw a font's glyphs on specimen pages, so that codes become shapes just as in a viewer."""

from collections.abc import Iterator, Sequence

import numpy as np
import pikepdf
from numpy.typing import NDArray

from detofu._pdf import pdfium
from detofu._render.framing import SIDE, frame

# In pixels. At 50 to the em or fewer, PDFium draws from its glyph cache, which alters shapes.
EM = 72
ORIGIN_X, BASELINE = 48, 96  # from a cell's left and top
_CELL_WIDTH, _CELL_HEIGHT = 200, 176
_CELLS_PER_PAGE = 64
_FAINTEST_INK = 40


def draw(
    font: pikepdf.Object, codes: Sequence[bytes], *, scale: float = 1, mirrored: bool = False
) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """Return each code's framed picture, and its ink box in ems (all zero if it has no ink).

    `scale` is the font size at which one em is one unit; only Type 3 fonts need it.
    """
    pictures = np.zeros((len(codes), SIDE, SIDE), np.uint8)
    boxes = np.zeros((len(codes), 4), np.float32)
    for number, page in enumerate(cells(font, codes, scale=scale, mirrored=mirrored)):
        inked_rows = page.max(axis=2) >= _FAINTEST_INK
        for cell in np.flatnonzero(inked_rows.any(axis=1)):
            top, bottom = _extent(inked_rows[cell])
            left, right = _extent(page[cell, top:bottom].max(axis=0) >= _FAINTEST_INK)
            index = number * _CELLS_PER_PAGE + cell
            pictures[index] = frame(page[cell, top:bottom, left:right])
            boxes[index] = left - ORIGIN_X, BASELINE - bottom, right - ORIGIN_X, BASELINE - top
    return pictures, boxes / np.float32(EM)


def cells(
    font: pikepdf.Object,
    codes: Sequence[bytes],
    *,
    scale: float = 1,
    mirrored: bool = False,
    zoom: int = 1,
) -> Iterator[NDArray[np.uint8]]:
    """The ink of each code's cell, a page at a time. Take them all: it holds a lock."""
    with pdfium.scratch_pages(font, _pages(codes, scale, mirrored)) as document:
        for page in document:
            ink = ~page.render(scale=zoom, grayscale=True).to_numpy()
            page.close()
            yield ink.reshape(-1, _CELL_HEIGHT * zoom, _CELL_WIDTH * zoom)


def _extent(inked: NDArray[np.bool_]) -> tuple[int, int]:
    return int(inked.argmax()), len(inked) - int(inked[::-1].argmax())


def _pages(
    codes: Sequence[bytes], scale: float, mirrored: bool
) -> Iterator[tuple[tuple[int, int], str]]:
    """Each page is one column of cells, with a glyph clipped to each cell."""
    size = EM * scale
    matrix = f"{size:f} 0 0 {-size if mirrored else size:f} {ORIGIN_X}"
    for start in range(0, len(codes), _CELLS_PER_PAGE):
        column = codes[start : start + _CELLS_PER_PAGE]
        shown = (
            f"q 0 {row * _CELL_HEIGHT} {_CELL_WIDTH} {_CELL_HEIGHT} re W n BT /F 1 Tf "
            f"{matrix} {(row + 1) * _CELL_HEIGHT - BASELINE} Tm <{code.hex()}> Tj ET Q"
            for row, code in enumerate(reversed(column))
        )
        yield (_CELL_WIDTH, _CELL_HEIGHT * len(column)), "\n".join(shown)
