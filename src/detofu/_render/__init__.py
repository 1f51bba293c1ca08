"""Stage 2: draw each glyph that the document shows."""

import numpy as np

from detofu._render.framing import SIDE
from detofu._render.specimen import draw
from detofu.values import Drawings, FontUse, GlyphUse


def draw_glyphs(fonts: list[FontUse], glyphs: list[GlyphUse]) -> Drawings:
    """Glyphs of other fonts, and of fonts that cannot be drawn, are left without ink."""
    pictures = np.zeros((len(glyphs), SIDE, SIDE), np.uint8)
    geometry = np.zeros((len(glyphs), 5), np.float32)
    geometry[:, 4] = [glyph.advance for glyph in glyphs]
    for font in fonts:
        if font.facts.drawable:
            pictures[font.glyphs], geometry[font.glyphs, :4] = draw(
                font.stand_in, font.stand_in_codes, scale=1 / font.em, mirrored=font.mirrored
            )
    return Drawings(pictures, geometry)
