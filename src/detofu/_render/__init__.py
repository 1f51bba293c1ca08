"""Draw each glyph that the document shows."""

from itertools import compress

import numpy as np

from detofu._pdf.handles import FontUse
from detofu._render.framing import SIDE
from detofu._render.memory import drawn_once
from detofu._values import Bools, Drawings, GlyphUse


def draw_glyphs(fonts: list[FontUse], glyphs: list[GlyphUse], wanted: Bools) -> Drawings:
    """Glyphs that are not wanted, or whose font cannot be drawn, are left without ink."""
    pictures = np.zeros((len(glyphs), SIDE, SIDE), np.uint8)
    geometry = np.zeros((len(glyphs), 5), np.float32)
    geometry[:, 4] = [glyph.advance for glyph in glyphs]
    for font in fonts:
        codes = list(compress(font.drawable_codes, wanted[font.glyphs]))
        if font.info.drawable and codes:
            rows = font.glyphs[wanted[font.glyphs]]
            pictures[rows], geometry[rows, :4] = drawn_once(font, codes)
            geometry[rows[geometry[rows, 2] > geometry[rows, 0]], 1:4:2] -= font.lift
    return Drawings(pictures, geometry)
