"""Lay invisible text over scans that were read by OCR, and over text that was turned into outlines.

A scan's text begins its page's content. The text of outlines is shown right after the paths, or
after the form that holds them, in the same marked content. So it keeps its place among the live
text, and in a tagged file it belongs to the outlines' structure element. Tags inside a form are not
followed.
"""

import re
from itertools import count, groupby
from typing import NamedTuple

import numpy as np
import pikepdf
from pikepdf import Dictionary, Matrix, Name

from detofu._pdf import objects, syntax, to_unicode
from detofu._pdf.handles import OUTLINES_RESOURCE
from detofu._pipeline import Analysis
from detofu._repair.actual_text import MARKED_CONTENT
from detofu._repair.edits import TemporaryEdits, inserted
from detofu._text.page import PageText
from detofu._text.spellings import IDEOGRAPHIC
from detofu._values import Bools

_SPACE_WIDTH, _OCR_WIDTH = 0.2, 0.5  # ems
_OCR_RESOURCE, _OCR_RUN = "OCR", -1
_HYPHENS = ["-", "\u2010"]
_UNITS, _CODES = 1000, 256  # glyph units in an em, and codes in a simple font
_DESCENT, _ASCENT = -150, 850
_SAME_LINE = 0.1  # ems
_PAINTING_OPERATORS = frozenset(b"n S s f F f* B B* b b* Do".split())
_NUMBER = re.compile(rb"-?(?:\d+\.?\d*|\.\d+)")
_INVISIBLE = b"\nq BT 3 Tr 0 Tc 0 Tw 100 Tz 0 Ts\n%b\nET Q\n"

_InvisibleGlyph = tuple[str, int]  # a glyph's text and width
_GlyphCodes = dict[
    _InvisibleGlyph, tuple[str, int]
]  # each glyph's font resource on one page, and its code


class Overlay(NamedTuple):
    """A cluster or a space that is shown invisibly."""

    text: str
    origin: complex
    forward: complex  # one em along its baseline
    up: complex  # one em at right angles to it
    advance: float  # in ems
    paint_index: int  # of the operator that paints its path
    run: int  # overlays with the same number have no live text drawn between them


def overlays_by_page(analysis: Analysis) -> dict[int, list[Overlay]]:
    """The overlays by page number. A damaged page gets none, as its content cannot be rewritten."""
    fonts, glyphs = analysis.parsed.fonts, analysis.parsed.glyphs
    outlined = np.array([fonts[glyph.font].info.outlined for glyph in glyphs], bool)
    from_ocr = np.array([fonts[glyph.font].info.from_ocr for glyph in glyphs], bool)
    is_tagged = Name.StructTreeRoot in analysis.pdf.Root
    found = {}
    for page in (page for page in analysis.pages if not page.marks.damaged):
        overlays = _ocr_overlays(page, from_ocr)
        if page.marks.paint_index:
            overlays += _outline_overlays(page, outlined, is_tagged)
        if overlays:
            found[page.marks.number] = overlays
    return found


def _ocr_overlays(page: PageText, from_ocr: Bools) -> list[Overlay]:
    """Each glyph has one width and is stretched to fit, so that a font needs one code for it."""
    marks = page.marks.taken(from_ocr[page.marks.glyphs])
    stretched = marks.forward * marks.advances / _OCR_WIDTH
    columns = page.spellings.texts[marks.glyphs], marks.origins, stretched, marks.across
    return [
        Overlay(text, origin, forward, up, _OCR_WIDTH, paint_index=0, run=_OCR_RUN)
        for text, origin, forward, up in zip(*(column.tolist() for column in columns), strict=True)
    ]


def _outline_overlays(page: PageText, outlined: Bools, is_tagged: bool) -> list[Overlay]:
    """A page's overlays in drawing order, with spaces. `outlined` has an item for each glyph."""
    marks, clusters = page.marks, page.clusters
    is_outline = outlined[marks.glyphs]
    paint_indices = np.zeros(len(is_outline), int)
    paint_indices[is_outline] = marks.paint_index
    runs = np.cumsum(~is_outline)
    firsts = clusters.marks[clusters.starts]
    lengths = clusters.segments.lengths / clusters.segments.sizes
    advances = np.where(clusters.ends - clusters.starts == 1, marks.advances[firsts], lengths)
    has_space_after = np.append(clusters.spaced[1:] & (np.diff(firsts) > 0), False)
    if is_tagged:  # in a tagged PDF, a line break needs a space too (ISO 32000-1, 14.8.2.5)
        needs_no_space = clusters.traits[:, IDEOGRAPHIC] | np.isin(clusters.texts, _HYPHENS)
        has_space_after |= np.append(np.diff(clusters.lines) > 0, False) & ~needs_no_space

    found = []
    for row in sorted(np.flatnonzero(is_outline[firsts]).tolist(), key=firsts.__getitem__):
        mark = firsts[row]
        origin, forward = complex(marks.origins[mark]), complex(marks.forward[mark])
        advance, where = float(advances[row]), (int(paint_indices[mark]), int(runs[mark]))
        found.append(Overlay(clusters.texts[row], origin, forward, 1j * forward, advance, *where))
        is_horizontal = abs(clusters.segments.directions[row] - forward / abs(forward)) < 1
        if has_space_after[row] and is_horizontal:
            end = origin + forward * advance
            found.append(Overlay(" ", end, forward, 1j * forward, _SPACE_WIDTH, *where))
    return found


class _InsertionPoint(NamedTuple):
    """A place in a page's content where text may be shown."""

    offset: int
    matrix: Matrix
    clip: int  # equal numbers mean the same clipping path
    sequence: int  # equal numbers mean that no marked-content operator lies in between


def add_overlays(edits: TemporaryEdits, pdf: pikepdf.Pdf, pages: dict[int, list[Overlay]]) -> None:
    """Add the invisible fonts to each page's resources, and the overlays to its content."""
    glyphs = list(dict.fromkeys(_glyph(each) for page in pages.values() for each in page))
    fonts = [_font(pdf, glyphs[at : at + _CODES]) for at in range(0, len(glyphs), _CODES)]
    codes = {glyph: divmod(number, _CODES) for number, glyph in enumerate(glyphs)}
    for number, overlays in pages.items():
        page = pdf.pages[number - 1].obj
        resources = objects.child(page, Name.Resources).copy()
        resources.Font = table = objects.child(resources, Name.Font).copy()
        prefix = _OCR_RESOURCE if overlays[0].run == _OCR_RUN else OUTLINES_RESOURCE
        free = (name for n in count() if (name := f"/{prefix}{n}") not in table)
        names = {font: next(free) for font in sorted({codes[_glyph(o)][0] for o in overlays})}
        for font, name in names.items():
            table[name] = fonts[font]
        glyph_codes = {glyph: (names.get(font, ""), code) for glyph, (font, code) in codes.items()}
        content = b"\n".join(map(objects.data, objects.contents(page)))
        overlaid = pdf.make_stream(_overlaid(content, overlays, glyph_codes))
        edits.set_entry(page, Name.Resources, resources)
        edits.set_entry(page, Name.Contents, overlaid)


def _glyph(overlay: Overlay) -> _InvisibleGlyph:
    return overlay.text, round(overlay.advance * _UNITS)


def _font(pdf: pikepdf.Pdf, glyphs: list[_InvisibleGlyph]) -> pikepdf.Object:
    """A Type 3 font whose glyphs draw nothing, but have boxes that a viewer can highlight."""
    widths = [width for _, width in glyphs]
    procedures = {
        f"/W{width}": pdf.make_stream(b"%d 0 0 %d %d %d d1" % (width, _DESCENT, width, _ASCENT))
        for width in sorted(set(widths))
    }
    texts = {bytes([code]): text for code, (text, _) in enumerate(glyphs)}
    font = Dictionary(
        Type=Name.Font,
        Subtype=Name.Type3,
        FontBBox=[0, _DESCENT, max(widths), _ASCENT],
        FontMatrix=[1 / _UNITS, 0, 0, 1 / _UNITS, 0, 0],
        CharProcs=Dictionary(procedures),
        Resources=Dictionary(),
        Encoding=Dictionary(Differences=[0, *(Name(f"/W{width}") for width in widths)]),
        FirstChar=0,
        LastChar=len(glyphs) - 1,
        Widths=widths,
        ToUnicode=pdf.make_stream(to_unicode.cmap(texts)),
    )
    return pdf.make_indirect(font)


def _overlaid(content: bytes, overlays: list[Overlay], glyph_codes: _GlyphCodes) -> bytes:
    """The content with a text object inserted after the last path of each run of overlays."""
    points, additions = _insertion_points(content), []

    def point_after(overlay: Overlay) -> _InsertionPoint:
        return points[min(overlay.paint_index, len(points) - 1)]

    def surroundings(overlay: Overlay) -> tuple[int, int, int]:
        point = point_after(overlay)
        return overlay.run, point.clip, point.sequence

    for _, group in groupby(overlays, surroundings):
        together = list(group)
        point = point_after(max(together, key=lambda each: each.paint_index))
        is_invertible = point.matrix.a * point.matrix.d != point.matrix.b * point.matrix.c
        if is_invertible:
            shown = _show_operators(together, point.matrix.inverse(), glyph_codes)
            additions.append((point.offset, _INVISIBLE % shown))
    return inserted(content, sorted(additions, key=lambda addition: addition[0]))


def _insertion_points(content: bytes) -> list[_InsertionPoint]:
    """For each paint index, the first place after that operator where a text object may begin.

    Index 0 is the start of the content.
    """
    matrix, clip, sequence, saved = Matrix(), 0, 0, []
    points, waiting, in_text, start = [_InsertionPoint(0, matrix, clip, sequence)], 0, False, 0
    for end, operator in syntax.operators(syntax.without_image_data(content)):
        if operator == b"q":
            saved.append((matrix, clip))
        elif operator == b"Q" and saved:
            matrix, clip = saved.pop()
        elif operator == b"cm" and len(numbers := _NUMBER.findall(content, start, end)) >= 6:
            matrix = Matrix(*map(float, numbers[-6:])) @ matrix
        elif operator in (b"W", b"W*"):
            clip = end
        elif operator in MARKED_CONTENT:
            sequence = end
        elif operator in (b"BT", b"ET"):
            in_text = operator == b"BT"
        waiting += operator in _PAINTING_OPERATORS
        if waiting and not in_text:
            points += [_InsertionPoint(end, matrix, clip, sequence)] * waiting
            waiting = 0
        start = end
    return points


def _show_operators(overlays: list[Overlay], from_page: Matrix, glyph_codes: _GlyphCodes) -> bytes:
    """The operators that show the overlays: one TJ for each run with one font and baseline."""
    shows: list[tuple[bytes, list[bytes]]] = []  # each TJ's Tf and Tm operators, and its array
    font, pen, forward = "", 0j, 0j
    for each in overlays:
        (name, code), step = glyph_codes[_glyph(each)], (each.origin - pen) / each.forward
        if (name, each.forward) != (font, forward) or abs(step.imag) > _SAME_LINE:
            font, pen, forward, step = name, each.origin, each.forward, 0
            up = each.up
            place = Matrix(forward.real, forward.imag, up.real, up.imag, pen.real, pen.imag)
            shows.append((b"%b 1 Tf %b Tm" % (name.encode(), (place @ from_page).encode()), []))
        kern = round(step.real * _UNITS)
        shows[-1][1].append(b"%d<%02x>" % (-kern, code) if kern else b"<%02x>" % code)
        pen += (kern + _glyph(each)[1]) / _UNITS * forward
    return b"\n".join(b"%b [%b] TJ" % (state, b"".join(array)) for state, array in shows)
