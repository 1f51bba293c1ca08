"""Add the faces to the document as Type 3 fonts, and their occurrences as marks."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pikepdf

from detofu._outlines import type3
from detofu._outlines.faces import Faces
from detofu._outlines.occurrences import Occurrences
from detofu._pdf.font_copy import FontCopier
from detofu._pdf.handles import FontUse, ParsedDocument
from detofu._values import Floats, FontInfo, GlyphUse, Ints, PageMarks, Points

_ONE_BYTE = re.compile(rb".", re.S)
_MIDDLE = 0.3  # ems above the baseline, where a letter of any height has ink


@dataclass(frozen=True)
class OutlineMetrics:
    """The estimated metrics of the shapes, in ems."""

    corners: Points  # the lower left corner of each shape's ink, from its origin
    advances: Floats  # the usual advance of each shape
    steps: Floats  # the advance at each occurrence


def joined(
    pdf: pikepdf.Pdf,
    parsed: ParsedDocument,
    occurrences: Occurrences,
    face_table: Faces,
    metrics: OutlineMetrics,
) -> ParsedDocument:
    fonts, glyphs = list(parsed.fonts), list(parsed.glyphs)
    numbers = np.zeros(len(occurrences.distinct), np.int32)
    for face in range(face_table.numbers.max() + 1):
        for part in type3.split_for_fonts(np.flatnonzero(face_table.numbers == face).tolist()):
            members = list(part)
            numbers[members] = len(glyphs) + np.arange(len(members))
            coded = zip(type3.CODES, metrics.advances[members].tolist(), strict=False)
            glyphs += [GlyphUse(len(fonts), code, width, None, True) for code, width in coded]
            shown = np.isin(occurrences.shapes, members)
            fonts.append(
                _font(
                    pdf,
                    f"(outlines {len(fonts) - len(parsed.fonts) + 1})",
                    type3.font(pdf, [_glyph(occurrences, face_table, metrics, n) for n in members]),
                    numbers[members],
                    [parsed.pages[page].number for page in np.unique(occurrences.pages[shown])],
                    supplementary=bool(occurrences.inline[shown].all()),
                )
            )

    forward = face_table.ems[occurrences.shapes] * occurrences.rights
    corners = (occurrences.boxes[:, 0] + 1j * occurrences.boxes[:, 1]) * occurrences.rights
    columns: dict[str, np.ndarray] = {
        "glyphs": numbers[occurrences.shapes],
        "origins": corners - metrics.corners[occurrences.shapes] * forward,
        "forward": forward,
        "across": 1j * forward,
        "advances": metrics.steps,
        "vertical": np.zeros(len(occurrences), bool),
        "strings": np.full(len(occurrences), -1),
    }
    pages = list(parsed.pages)
    for page in np.unique(occurrences.pages).tolist():
        own = np.flatnonzero(occurrences.pages == page)
        own = own[np.argsort(occurrences.marks_before[own], kind="stable")]
        new = {name: column[own] for name, column in columns.items()}
        pages[page] = _inserted(
            pages[page], occurrences.marks_before[own], occurrences.paint_index[own], new
        )
        if (inline := own[occurrences.inline[own]]).size:
            pages[page] = _without_placeholders(pages[page], occurrences.only(inline), glyphs)
    return replace(parsed, fonts=fonts, glyphs=glyphs, pages=pages)


def _glyph(
    occurrences: Occurrences, face_table: Faces, metrics: OutlineMetrics, shape: int
) -> type3.Type3Glyph:
    return type3.Type3Glyph(
        occurrences.distinct[shape].drawing(),
        float(face_table.ems[shape]),
        complex(metrics.corners[shape]),
        float(metrics.advances[shape]),
    )


def _font(
    pdf: pikepdf.Pdf,
    name: str,
    dictionary: pikepdf.Object,
    glyphs: Ints,
    pages: list[int],
    supplementary: bool,
) -> FontUse:
    return FontUse(
        FontInfo(
            name,
            embedded=True,
            drawable=True,
            kind="Type 3",
            outlined=True,
            supplementary=supplementary,
        ),
        glyphs,
        pages,
        dictionary,
        descriptor=pikepdf.Dictionary(),
        program=None,
        splitter=_ONE_BYTE,
        drawable_copy=FontCopier(pdf).copy(dictionary),
        drawable_codes=type3.CODES[: len(glyphs)],
        em=1,
        mirrored=False,
        existing_map={},
    )


def _without_placeholders(
    marks: PageMarks, inline: Occurrences, glyphs: list[GlyphUse]
) -> PageMarks:
    """Drop the spaces under inline glyphs. A producer shows them only to advance the text."""
    is_space = np.array([bool(g.given and g.given.text.isspace()) for g in glyphs])
    rows = np.flatnonzero(is_space[marks.glyphs])
    lifts = np.where(marks.vertical, 0, _MIDDLE * marks.across)
    middles = (marks.origins + marks.forward * marks.advances / 2 + lifts)[
        rows, None
    ] / inline.rights
    left, bottom, right, top = inline.boxes.T
    under = (left < middles.real) & (middles.real < right)
    under &= (bottom < middles.imag) & (middles.imag < top)
    kept = np.ones(len(marks.glyphs), bool)
    kept[rows] = ~under.any(axis=1)
    return marks.only(kept)


def _inserted(
    marks: PageMarks, rows: Ints, paint_index: Ints, new: dict[str, np.ndarray]
) -> PageMarks:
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
        ocr_percents=np.insert(marks.ocr_percents, rows, 0),
        paint_index=tuple(paint_index.tolist()),
        replacements=tuple(spans),
    )
