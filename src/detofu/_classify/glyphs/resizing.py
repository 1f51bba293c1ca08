"""Give the marks of Type 3 fonts the size and the baseline that their shapes turned out to have."""

from dataclasses import replace

import numpy as np

from detofu._pdf.handles import ParsedDocument
from detofu._values import Drawings, Floats, PageMarks


def resized(
    parsed: ParsedDocument, drawings: Drawings, geometry: Floats
) -> tuple[ParsedDocument, Drawings]:
    """`geometry` is the recogniser's. No ink moves: only the ems and origins around it do."""
    drawn, count = drawings.geometry, len(parsed.glyphs)
    changed, idle = np.zeros((2, count), bool)
    scales = np.ones(count, np.float32)
    for font in (font for font in parsed.fonts if font.info.type3):
        inked = font.glyphs[drawings.inked[font.glyphs]]
        if (geometry[inked] != drawn[inked]).any():
            changed[font.glyphs] = True
            own = np.diff(geometry[inked, 1:4:2])[:, 0] / np.diff(drawn[inked, 1:4:2])[:, 0]
            scales[font.glyphs], scales[inked] = np.median(own), own
            # The blanks among gathered bitmaps only move the pen.
            idle[font.glyphs] = font.info.mixed_bitmaps & ~drawings.inked[font.glyphs]
    if not changed.any():
        return parsed, drawings
    corners = [boxes[:, 0] + 1j * boxes[:, 1] for boxes in (drawn, geometry)]
    shifts = np.where(changed, corners[0] - corners[1] / scales, 0)

    def moved(marks: PageMarks) -> PageMarks:
        glyphs = marks.glyphs
        shift = marks.forward * shifts[glyphs].real + marks.across * shifts[glyphs].imag
        return replace(
            marks,
            origins=marks.origins + shift,
            forward=marks.forward / scales[glyphs],
            across=marks.across / scales[glyphs],
            advances=np.where(changed[glyphs], geometry[glyphs, 4], marks.advances),
        ).only(~idle[glyphs])

    return (
        replace(parsed, pages=list(map(moved, parsed.pages))),
        Drawings(drawings.pictures, np.where(changed[:, None], geometry, drawn)),
    )
