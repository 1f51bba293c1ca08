"""Draw a font's glyphs on specimen pages, so that codes become shapes just as in a viewer."""

from collections.abc import Iterator, Sequence

import numpy as np
import pikepdf
from numpy.typing import NDArray

from detofu import _pdfium
from detofu._render.framing import SIDE, frame

# At 50 pixels to the em or fewer, PDFium draws from its glyph cache, which alters shapes.
_EM = 72
_CELL_WIDTH, _CELL_HEIGHT = 200, 176
_ORIGIN_X, _ORIGIN_Y = 48, 80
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
    with _pdfium.specimen(font, _pages(codes, scale, mirrored)) as document:
        for number, page in enumerate(document):
            cells = ~page.render(grayscale=True).to_numpy().reshape(-1, _CELL_HEIGHT, _CELL_WIDTH)
            page.close()
            inked_rows = cells.max(axis=2) >= _FAINTEST_INK
            inked_columns = cells.max(axis=1) >= _FAINTEST_INK
            for cell in np.flatnonzero(inked_rows.any(axis=1)):
                top, bottom = _extent(inked_rows[cell])
                left, right = _extent(inked_columns[cell])
                index = number * _CELLS_PER_PAGE + cell
                pictures[index] = frame(cells[cell, top:bottom, left:right])
                baseline = _CELL_HEIGHT - _ORIGIN_Y
                boxes[index] = (
                    left - _ORIGIN_X,
                    baseline - bottom,
                    right - _ORIGIN_X,
                    baseline - top,
                )
    return pictures, boxes / np.float32(_EM)


def _extent(inked: NDArray[np.bool_]) -> tuple[int, int]:
    return int(inked.argmax()), len(inked) - int(inked[::-1].argmax())


def _pages(
    codes: Sequence[bytes], scale: float, mirrored: bool
) -> Iterator[tuple[tuple[int, int], str]]:
    """Each page is one column of cells, with a glyph clipped to each cell."""
    size = _EM * scale
    matrix = f"{size:f} 0 0 {-size if mirrored else size:f} {_ORIGIN_X}"
    for start in range(0, len(codes), _CELLS_PER_PAGE):
        column = codes[start : start + _CELLS_PER_PAGE]
        cells = (
            f"q 0 {row * _CELL_HEIGHT} {_CELL_WIDTH} {_CELL_HEIGHT} re W n BT /F 1 Tf "
            f"{matrix} {row * _CELL_HEIGHT + _ORIGIN_Y} Tm <{code.hex()}> Tj ET Q"
            for row, code in enumerate(reversed(column))
        )
        yield (_CELL_WIDTH, _CELL_HEIGHT * len(column)), "\n".join(cells)
