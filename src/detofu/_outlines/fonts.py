"""Add faces to a survey as fonts, and their places as marks, so that later stages see only text."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pikepdf

from detofu._outlines import type3
from detofu._outlines.faces import Faces
from detofu._outlines.places import Places
from detofu._pdf.handles import FontUse, ParsedDocument
from detofu._values import Floats, FontInfo, GlyphUse, Ints, PageMarks, Points

_ONE_BYTE = re.compile(rb".", re.S)
_MIDDLE = 0.3  # ems above the baseline, where a letter of any height has ink


@dataclass(frozen=True)
class Metrics:
    """In ems."""

    corners: Points  # of each shape's ink
    advances: Floats  # of each shape
    steps: Floats  # the advance at each place


def joined(
    pdf: pikepdf.Pdf, parsed: ParsedDocument, places: Places, found: Faces, metrics: Metrics
) -> ParsedDocument:
    fonts, glyphs = list(parsed.fonts), list(parsed.glyphs)
    numbers = np.zeros(len(places.distinct), np.int32)
    for face in range(found.numbers.max() + 1):
        for part in type3.fontfuls(np.flatnonzero(found.numbers == face).tolist()):
            members = list(part)
            numbers[members] = len(glyphs) + np.arange(len(members))
            coded = zip(type3.CODES, metrics.advances[members].tolist(), strict=False)
            glyphs += [GlyphUse(len(fonts), code, width, None, True) for code, width in coded]
            shown = np.isin(places.shapes, members)
            fonts.append(
                _font(
                    f"(outlines {len(fonts) - len(parsed.fonts) + 1})",
                    type3.font(pdf, [_glyph(places, found, metrics, n) for n in members]),
                    numbers[members],
                    [parsed.pages[page].number for page in np.unique(places.pages[shown])],
                    supplementary=bool(places.inline[shown].all()),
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
    pages = list(parsed.pages)
    for page in np.unique(places.pages).tolist():
        own = np.flatnonzero(places.pages == page)
        own = own[np.argsort(places.marks_before[own], kind="stable")]
        new = {name: column[own] for name, column in columns.items()}
        pages[page] = _inserted(pages[page], places.marks_before[own], places.turns[own], new)
        if (inline := own[places.inline[own]]).size:
            pages[page] = _without_placeholders(pages[page], places.only(inline), glyphs)
    return replace(parsed, fonts=fonts, glyphs=glyphs, pages=pages)


def _glyph(places: Places, found: Faces, metrics: Metrics, shape: int) -> type3.Glyph:
    return type3.Glyph(
        places.distinct[shape].drawing(),
        float(found.ems[shape]),
        complex(metrics.corners[shape]),
        float(metrics.advances[shape]),
    )


def _font(
    name: str, dictionary: pikepdf.Object, glyphs: Ints, pages: list[int], supplementary: bool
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
        drawable_copy=dictionary,
        drawable_codes=type3.CODES[: len(glyphs)],
        em=1,
        mirrored=False,
        existing_map={},
    )


def _without_placeholders(marks: PageMarks, inline: Places, glyphs: list[GlyphUse]) -> PageMarks:
    """A producer may show a space under an outline, to move its pen on."""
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
