"""Find out what each font is, and what it says of the codes that the pages show."""

import numpy as np
import pikepdf

from detofu._fonts.describe import describe, glyph_uses
from detofu._fonts.inflated import Inflater
from detofu._fonts.table import FontTable
from detofu._pdf.handles import FontUse
from detofu._values import Bools, Floats, GlyphMetrics, GlyphUse

__all__ = ["FontTable", "describe_fonts"]


def describe_fonts(
    pdf: pikepdf.Pdf, table: FontTable, visible: Bools, mirroring: Floats
) -> tuple[list[FontUse], list[GlyphUse], GlyphMetrics]:
    """In the order of `table.shown()`. The two arrays have a row for each glyph."""
    count = table.glyph_count()
    metrics = GlyphMetrics(*np.zeros((3, count)), *np.zeros((3, count), bool))
    fonts: list[FontUse] = []
    glyphs: dict[int, GlyphUse] = {}
    inflater = Inflater(pdf)
    for index, font in enumerate(table.shown()):
        twin = inflater.twin(font)
        description = describe(pdf, font, twin, visible, mirroring)
        glyphs |= glyph_uses(pdf, twin, index, description, visible)
        fonts.append(use := description.use)
        metrics.displacements[use.glyphs] = description.displacements
        metrics.advances[use.glyphs] = description.advances
        metrics.ems[use.glyphs] = use.em
        metrics.vertical[use.glyphs] = font.vertical
        metrics.word_space[use.glyphs] = [code == b" " for code in font.numbers]
    uses = [glyphs[number] for number in range(count)]
    metrics.blank[:] = [use.given is not None and use.given.text.isspace() for use in uses]
    return fonts, uses, metrics
