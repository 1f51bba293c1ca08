"""Pictures of glyphs for people. All have the same scale, so sizes and heights can be compared."""

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from detofu._pdf.handles import FontUse
from detofu._render import glyph_cells
from detofu._render.outlines import UNITS

if TYPE_CHECKING:
    from PIL.Image import Image

_SIDE, _TOP = 1.4, 1.05  # ems


def svg(outline: str, advance: float) -> str:
    side = max(_SIDE, advance + 0.2)
    box = ((advance - side) / 2, -_TOP - (side - _SIDE) / 2, side, side)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="144" height="144" '
        f'viewBox="{" ".join(str(round(ems * UNITS)) for ems in box)}">'
        f'<path transform="scale(1 -1)" d="{outline}"/></svg>'
    )


def images(font: FontUse, codes: Sequence[bytes], size: int) -> list["Image"]:
    from PIL import Image  # plain text does not need Pillow, and starts sooner without it

    if not font.info.drawable:  # PDFium would draw a substitute
        return [Image.new("L", (size, size), 255) for _ in codes]
    zoom = min(-(-size // round(_SIDE * glyph_cells.EM)), 8)
    pages = glyph_cells.cells(
        font.drawable_copy, codes, scale=1 / font.em, mirrored=font.mirrored, zoom=zoom
    )
    squares = (~_square(cell, zoom) for cell in chain.from_iterable(pages))
    return [Image.fromarray(ink).resize((size, size), Image.Resampling.LANCZOS) for ink in squares]


def _square(cell: NDArray[np.uint8], zoom: int) -> NDArray[np.uint8]:
    side = round(_SIDE * glyph_cells.EM * zoom)
    top = round((glyph_cells.BASELINE - _TOP * glyph_cells.EM) * zoom)
    columns = np.flatnonzero(cell.any(axis=0))
    middle = (columns[0] + columns[-1]) // 2 if len(columns) else 0
    left = min(max(middle - side // 2, 0), cell.shape[1] - side)
    return cell[top : top + side, left : left + side]
