"""Build a Type 3 font (ISO 32000-1, 9.6.5) from shapes. No page refers to the font."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name

from detofu._values import Bools, Points

_Item = TypeVar("_Item")

CODES = [bytes([code]) for code in range(256)]
_UNITS = 1000  # glyph space units per em
_STEPS = 200  # a drawing's coordinates are rounded to so many steps per point
_FRAME = [-2 * _UNITS, -2 * _UNITS, 3 * _UNITS, 3 * _UNITS]
_EVERYTHING = [-(10**6), -(10**6), 10**6, 10**6]
_MOVE, _LINE, _CURVE = b"%d %d m ", b"%d %d l ", b"%d %d %d %d %d %d c "


class Type3Glyph(NamedTuple):
    drawing: bytes
    em: float  # in points
    corner: complex = 0  # where its drawing's origin lies, in ems
    advance: float = 1


def split_for_fonts(items: Sequence[_Item]) -> list[Sequence[_Item]]:
    """Split items into parts of equal size, each small enough for one font."""
    count = -(-len(items) // len(CODES))
    return [items[part::count] for part in range(count)]


def filled(points: Points, curved: Bools, opens: Bools, even_odd: bool) -> bytes:
    """Content stream operators that fill some segments, which are given in points."""
    written = np.column_stack([opens, curved, curved, np.ones_like(curved)])
    numbers = np.rint(points[written].astype(complex).view(float) * _STEPS).astype(int).tolist()
    steps = (
        (_MOVE if is_first else b"") + (_CURVE if is_curve else _LINE)
        for is_first, is_curve in zip(opens.tolist(), curved.tolist(), strict=True)
    )
    return b"".join(steps) % tuple(numbers) + (b"f*" if even_odd else b"f")


def font(pdf: pikepdf.Pdf, glyphs: Sequence[Type3Glyph]) -> pikepdf.Object:
    """Each drawing is a form XObject, whose matrix holds the estimated size and position.

    Stored corrections identify a glyph by its drawing, so they do not depend on the estimates.
    """
    names = [Name(f"/G{code}") for code in range(len(glyphs))]
    forms, procedures = Dictionary(), Dictionary()
    for name, glyph in zip(names, glyphs, strict=True):
        scale, corner = _UNITS / _STEPS / glyph.em, glyph.corner * _UNITS
        matrix = [scale, 0, 0, scale, corner.real, corner.imag]
        forms[name] = pdf.make_stream(
            glyph.drawing, Subtype=Name.Form, BBox=_EVERYTHING, Matrix=matrix
        )
        procedures[name] = pdf.make_stream(b"0 0 d0 %b Do" % name.unparse())
    dictionary = Dictionary(
        Type=Name.Font,
        Subtype=Name.Type3,
        FontBBox=_FRAME,
        FontMatrix=[1 / _UNITS, 0, 0, 1 / _UNITS, 0, 0],
        CharProcs=procedures,
        Resources=Dictionary(XObject=forms),
        Encoding=Dictionary(Differences=[0, *names]),
        FirstChar=0,
        LastChar=len(glyphs) - 1,
        Widths=[round(glyph.advance * _UNITS) for glyph in glyphs],
    )
    return pdf.make_indirect(dictionary)
