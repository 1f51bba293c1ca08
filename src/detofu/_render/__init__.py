"""Draw each glyph that the document shows, as a 48 x 48 picture with an ink box and an advance.

PDFium draws with the PDF's own font object, so every kind of font is handled as in a viewer.
Files from one source often embed identical fonts, so drawings are cached by a digest of the font.
"""

from itertools import compress

import numpy as np
from numpy.typing import NDArray

from detofu._pdf.handles import FontUse
from detofu._render.framing import SIDE
from detofu._render.glyph_cells import draw
from detofu._values import Bools, Drawings, Floats, GlyphUse

_CACHE_SIZE = 10_000  # glyphs, across the files of a run

_Key = tuple[bytes, float, bool, bytes]  # the font's digest, em and mirroring, and the code
_cache: dict[_Key, tuple[NDArray[np.uint8], Floats]] = {}


def draw_glyphs(fonts: list[FontUse], glyphs: list[GlyphUse], wanted: Bools) -> Drawings:
    """Glyphs that are not wanted, or whose font cannot be drawn, are left without ink."""
    pictures = np.zeros((len(glyphs), SIDE, SIDE), np.uint8)
    geometry = np.zeros((len(glyphs), 5), np.float32)
    geometry[:, 4] = [glyph.advance for glyph in glyphs]
    for font in fonts:
        codes = list(compress(font.drawable_codes, wanted[font.glyphs]))
        if font.info.drawable and codes:
            rows = font.glyphs[wanted[font.glyphs]]
            pictures[rows], geometry[rows, :4] = _draw_cached(font, codes)
            geometry[rows[geometry[rows, 2] > geometry[rows, 0]], 1:4:2] -= font.lift
    return Drawings(pictures, geometry)


def _draw_cached(font: FontUse, codes: list[bytes]) -> tuple[NDArray[np.uint8], Floats]:
    """Like `glyph_cells.draw`, but only for the codes that are not in the cache."""
    digest = font.drawable_copy.digest
    keys = {code: (digest, font.em, font.mirrored, code) for code in codes}
    found = {code: known for code, key in keys.items() if (known := _cache.get(key))}
    if new := [code for code in keys if code not in found]:
        drawn = draw(font.drawable_copy, new, scale=1 / font.em, mirrored=font.mirrored)
        found.update(zip(new, zip(*drawn, strict=True), strict=True))
        if len(_cache) > _CACHE_SIZE:
            _cache.clear()
        _cache.update((keys[code], found[code]) for code in new)
    pictures, boxes = zip(*(found[code] for code in codes), strict=True)
    return np.array(pictures), np.array(boxes)
