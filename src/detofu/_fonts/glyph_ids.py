"""Read the glyph ids of a font that is not embedded, where its widths bear a known order out."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name

from detofu._fonts import probe
from detofu._fonts.font import Font
from detofu._fonts.glyph_orders import Order, orders
from detofu._values import Claim, Floats, MappingSource

_RULERS = ("Helvetica", "Helvetica-Bold", "Times-Roman", "Times-Bold", "Times-Italic")
_LEAST_COVERED = 0.7  # of the glyphs, by an order
_FEWEST_TO_CORRELATE, _FEWEST_WITHOUT_A_NAME = 6, 12
_LEAST_CORRELATION = 0.9
# In ems, between a glyph's width and that of its character in the likest standard font.
_NEAR, _FAR, _DECISIVE = 0.13, 0.3, 0.15


class _Reading(NamedTuple):
    texts: dict[bytes, str]
    misfits: dict[bytes, float]  # of those that a standard font has
    source: MappingSource


def readings(font: Font, advances: Floats) -> dict[bytes, Claim]:
    """The codes may also be Unicode. Of orders that fit equally, only what they share is told."""
    widths = dict(zip(font.numbers, advances.tolist(), strict=True))
    points = {code: int.from_bytes(code) for code in widths}
    as_unicode = Order({p: chr(p) for p in points.values() if chr(p).isprintable()}, is_usual=False)
    tried = [_read(order, font.glyph_ids, widths) for order in orders(font.name)]
    found = [each for each in (*tried, _read(as_unicode, points, widths)) if each]
    found = [each for each in found if each.source is MappingSource.FITTING] or found
    if not found:
        return {}
    best = min(found, key=lambda reading: sum(reading.misfits.values()))
    rivals = [other for other in found if not _is_beaten(other, best)]
    return {
        code: Claim(text, best.source)
        for code, text in best.texts.items()
        if best.misfits.get(code, 0) < _FAR and all(r.texts.get(code) == text for r in rivals)
    }


def _is_beaten(reading: _Reading, best: _Reading) -> bool:
    shared = reading.misfits.keys() & best.misfits.keys()
    return sum(reading.misfits[code] - best.misfits[code] for code in shared) > _DECISIVE


def _read(order: Order, ids: dict[bytes, int], widths: dict[bytes, float]) -> _Reading | None:
    texts = {code: order.texts[glyph] for code, glyph in ids.items() if glyph in order.texts}
    if len(texts) < _LEAST_COVERED * len(widths):
        return None
    measured = [code for code, text in texts.items() if text in _standard_widths()]
    own = np.array([widths[code] for code in measured])
    is_fixed_pitch = len(set(widths.values())) == 1
    if not measured:
        return _Reading(texts, {}, MappingSource.USUAL) if order.is_usual else None
    usual = np.array([_standard_widths()[texts[code]] for code in measured]).T
    fewest = _FEWEST_TO_CORRELATE if order.is_usual else _FEWEST_WITHOUT_A_NAME
    if len(measured) >= fewest and np.ptp(own) and np.ptp(usual, axis=1).min() > _NEAR:
        correlations = np.corrcoef(own, usual)[0, 1:]
        likest = usual[correlations.argmax()]
        misfits = np.abs(own * likest.mean() / own.mean() - likest)
        fits = correlations.max() > _LEAST_CORRELATION
    else:
        misfits = min(np.abs(own - usual), key=np.max)
        # The digits of any order are as wide as some run of accented letters.
        is_plain = 2 * sum(texts[code].isascii() for code in measured) > len(measured)
        fits = order.is_usual and is_plain and misfits.max() < _NEAR
    if fits:
        is_telling = 2 * len(measured) >= len(texts)
        source = MappingSource.FITTING if is_telling else MappingSource.USUAL
        return _Reading(texts, dict(zip(measured, misfits.tolist(), strict=True)), source)
    return _Reading(texts, {}, MappingSource.USUAL) if order.is_usual and is_fixed_pitch else None


@cache
def _standard_widths() -> dict[str, list[float]]:
    """Each WinAnsi character's width in each of the rulers, in ems."""
    codes = [bytes([code]) for code in range(ord(" "), 256)]
    with pikepdf.new() as pdf:
        font = pdf.make_indirect(Dictionary(Type=Name.Font, Subtype=Name.Type1))
        font.Encoding, columns = Name.WinAnsiEncoding, []
        for name in _RULERS:
            font.BaseFont = Name(f"/{name}")
            columns.append(probe.measure(font, codes, vertical=False).advances)
    texts = (code.decode("cp1252", "ignore") for code in codes)
    return dict(zip(texts, np.transpose(columns).tolist(), strict=True))
