"""Add faces to a survey as fonts, and their places as marks, so that later stages see only text."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pikepdf

from detofu._outlines import type3
from detofu._outlines.faces import Faces
from detofu._outlines.places import Places
from detofu._pdf.handles import FontUse, Survey
from detofu._values import Floats, FontFacts, GlyphUse, Ints, PageMarks, Points

_ONE_BYTE = re.compile(rb".", re.S)


@dataclass(frozen=True)
class Metrics:
    """In ems."""

    corners: Points  # of each shape's ink
    advances: Floats  # of each shape
    steps: Floats  # the advance at each place


def joined(
    pdf: pikepdf.Pdf, survey: Survey, places: Places, found: Faces, metrics: Metrics
) -> Survey:
    fonts, glyphs = list(survey.fonts), list(survey.glyphs)
    numbers = np.zeros(len(places.distinct), np.int32)
    for face in range(found.numbers.max() + 1):
        for part in type3.fontfuls(np.flatnonzero(found.numbers == face).tolist()):
            members = list(part)
            numbers[members] = len(glyphs) + np.arange(len(members))
            coded = zip(type3.CODES, metrics.advances[members].tolist(), strict=False)
            glyphs += [GlyphUse(len(fonts), code, width, None, True) for code, width in coded]
            shown_on = np.unique(places.pages[np.isin(places.shapes, members)]).tolist()
            fonts.append(
                _font(
                    f"(outlines {len(fonts) - len(survey.fonts) + 1})",
                    type3.font(pdf, [_glyph(places, found, metrics, n) for n in members]),
                    numbers[members],
                    [survey.pages[page].number for page in shown_on],
                )
            )

    forward = found.ems[places.shapes] * places.rights
    corners = (places.boxes[:, 0] + 1j * places.boxes[:, 1]) * places.rights
    columns: dict[str, np.ndarray] = {
        "glyphs": numbers[places.shapes],
        "origins": corners - metrics.corners[places.shapes] * forward,
        "forward": forward,
        "across": 1j * forward,
        "advances": metrics.steps,
        "vertical": np.zeros(len(places), bool),
        "strings": np.full(len(places), -1),
    }
    pages = list(survey.pages)
    for page in np.unique(places.pages).tolist():
        own = places.pages == page
        new = {name: column[own] for name, column in columns.items()}
        pages[page] = _inserted(pages[page], places.marks_before[own], places.turns[own], new)
    return replace(survey, fonts=fonts, glyphs=glyphs, pages=pages)


def _glyph(places: Places, found: Faces, metrics: Metrics, shape: int) -> type3.Glyph:
    return type3.Glyph(
        places.distinct[shape].drawing(),
        float(found.ems[shape]),
        complex(metrics.corners[shape]),
        float(metrics.advances[shape]),
    )


def _font(name: str, dictionary: pikepdf.Object, glyphs: Ints, pages: list[int]) -> FontUse:
    return FontUse(
        FontFacts(name, embedded=True, drawable=True, kind="Type 3", outlined=True),
        glyphs,
        pages,
        dictionary,
        descriptor=pikepdf.Dictionary(),
        program=None,
        splitter=_ONE_BYTE,
        drawable_copy=dictionary,
        drawable_codes=type3.CODES[: len(glyphs)],
        em=1,
        mirrored=False,
        existing_map={},
    )


def _inserted(marks: PageMarks, rows: Ints, turns: Ints, new: dict[str, np.ndarray]) -> PageMarks:
    moved = np.insert(np.diff(marks.moves, prepend=0), rows, 1)
    spans = (
        replace(
            span,
            start=span.start + int(np.searchsorted(rows, span.start, "right")),
            end=span.end + int(np.searchsorted(rows, span.end)),
        )
        for span in marks.replacements
    )
    columns: dict[str, Any] = {
        name: np.insert(getattr(marks, name), rows, column) for name, column in new.items()
    }
    return replace(
        marks,
        **columns,
        moves=np.cumsum(moved, dtype=np.int32),
        struck=np.insert(marks.struck, rows, False),
        watermark=np.insert(marks.watermark, rows, False),
        turns=tuple(turns.tolist()),
        replacements=tuple(spans),
    )
