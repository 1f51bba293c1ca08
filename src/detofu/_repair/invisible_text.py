"""Lay invisible text over text that was turned into outlines, as OCR does over a scan.

It goes into the content right after its paths, so that it keeps its place among the live text,
and in a tagged file belongs to the same structure element.
"""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from itertools import count, groupby
from typing import NamedTuple

import pikepdf
from pikepdf import Dictionary, Matrix, Name

from detofu._pdf import objects, syntax, to_unicode
from detofu._repair import changes
from detofu._repair.spans import MARKING, inserted
from detofu._values import Overlay

_UNITS, _CODES = 1000, 256  # to the em, and in a font
_DESCENT, _ASCENT = -150, 850
_SAME_LINE = 0.1  # ems
_TAKING_TURNS = frozenset(b"n S s f F f* B B* b b* Do".split())
_NUMBER = re.compile(rb"-?(?:\d+\.?\d*|\.\d+)")
_INVISIBLE = b"\nq BT 3 Tr 0 Tc 0 Tw 100 Tz 0 Ts\n%b\nET Q\n"

_Glyph = tuple[str, int]  # its text and its width
_Spelling = dict[_Glyph, tuple[str, int]]  # its font's name on one page, and its code


class _Gap(NamedTuple):
    """A place in a page's content where text may be shown."""

    offset: int
    matrix: Matrix
    clip: int  # gaps with the same number are clipped alike
    sequence: int  # and these lie in the same marked content, with no other in between


def over_outlines(
    pdf: pikepdf.Pdf, pages: dict[int, list[Overlay]]
) -> Iterator[AbstractContextManager[None]]:
    """`pages` goes by number. Their contents are read as each change is asked for."""
    glyphs = list(dict.fromkeys(_glyph(each) for page in pages.values() for each in page))
    fonts = [_font(pdf, glyphs[at : at + _CODES]) for at in range(0, len(glyphs), _CODES)]
    codes = {glyph: divmod(number, _CODES) for number, glyph in enumerate(glyphs)}
    for number, overlays in pages.items():
        page = pdf.pages[number - 1].obj
        resources = objects.child(page, Name.Resources).copy()
        resources.Font = table = objects.child(resources, Name.Font).copy()
        free = (name for n in count() if (name := f"/Outlines{n}") not in table)
        names = {font: next(free) for font in sorted({codes[_glyph(o)][0] for o in overlays})}
        for font, name in names.items():
            table[name] = fonts[font]
        spelling = {glyph: (names.get(font, ""), code) for glyph, (font, code) in codes.items()}
        content = b"\n".join(map(objects.data, objects.contents(page)))
        overlaid = pdf.make_stream(_overlaid(content, overlays, spelling))
        yield changes.entry(page, Name.Resources, resources)
        yield changes.entry(page, Name.Contents, overlaid)


def _glyph(overlay: Overlay) -> _Glyph:
    return overlay.text, round(overlay.advance * _UNITS)


def _font(pdf: pikepdf.Pdf, glyphs: list[_Glyph]) -> pikepdf.Object:
    """Its glyphs draw nothing, but each has the box that a viewer highlights."""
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


def _overlaid(content: bytes, overlays: list[Overlay], spelling: _Spelling) -> bytes:
    gaps, additions = _gaps(content), []

    def gap_after(overlay: Overlay) -> _Gap:
        return gaps[min(overlay.turn, len(gaps) - 1)]

    def surroundings(overlay: Overlay) -> tuple[int, int, int]:
        gap = gap_after(overlay)
        return overlay.stretch, gap.clip, gap.sequence

    for _, group in groupby(overlays, surroundings):
        together = list(group)
        gap = gap_after(max(together, key=lambda each: each.turn))
        if gap.matrix.a * gap.matrix.d != gap.matrix.b * gap.matrix.c:
            shown = _shown(together, gap.matrix.inverse(), spelling)
            additions.append((gap.offset, _INVISIBLE % shown))
    return inserted(content, sorted(additions, key=lambda addition: addition[0]))


def _gaps(content: bytes) -> list[_Gap]:
    """The start of the content, and then the first gap after each turn (see `Paths.turns`)."""
    matrix, clip, sequence, saved = Matrix(), 0, 0, []
    gaps, waiting, in_text, start = [_Gap(0, matrix, clip, sequence)], 0, False, 0
    for end, operator in syntax.operators(syntax.without_image_data(content)):
        if operator == b"q":
            saved.append((matrix, clip))
        elif operator == b"Q" and saved:
            matrix, clip = saved.pop()
        elif operator == b"cm" and len(numbers := _NUMBER.findall(content, start, end)) >= 6:
            matrix = Matrix(*map(float, numbers[-6:])) @ matrix
        elif operator in (b"W", b"W*"):
            clip = end
        elif operator in MARKING:
            sequence = end
        elif operator in (b"BT", b"ET"):
            in_text = operator == b"BT"
        waiting += operator in _TAKING_TURNS
        if waiting and not in_text:
            gaps += [_Gap(end, matrix, clip, sequence)] * waiting
            waiting = 0
        start = end
    return gaps


def _shown(overlays: list[Overlay], from_page: Matrix, spelling: _Spelling) -> bytes:
    """One TJ for as long as the font and the baseline stay the same."""
    shows: list[tuple[bytes, list[bytes]]] = []  # the state that each sets, and its array
    font, pen, forward = "", 0j, 0j
    for each in overlays:
        (name, code), step = spelling[_glyph(each)], (each.origin - pen) / each.forward
        if (name, each.forward) != (font, forward) or abs(step.imag) > _SAME_LINE:
            font, pen, forward, step = name, each.origin, each.forward, 0
            up = 1j * forward
            place = Matrix(forward.real, forward.imag, up.real, up.imag, pen.real, pen.imag)
            shows.append((b"%b 1 Tf %b Tm" % (name.encode(), (place @ from_page).encode()), []))
        kern = round(step.real * _UNITS)
        shows[-1][1].append(b"%d<%02x>" % (-kern, code) if kern else b"<%02x>" % code)
        pen += (kern + _glyph(each)[1]) / _UNITS * forward
    return b"\n".join(b"%b [%b] TJ" % (state, b"".join(array)) for state, array in shows)
