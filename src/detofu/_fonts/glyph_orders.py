"""Guess the text of a font that is not embedded and whose codes are glyph ids.

Common system fonts have known glyph orders. An order is accepted if the font's widths follow those
that its characters have in a standard font. For a fixed-pitch font or another script, the font's
name is the only evidence.

The standard Macintosh order comes from fontTools. The other glyph ids are as pdf.js lists them.
"""

import re
from functools import cache
from typing import NamedTuple

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name

from detofu._fonts import probe
from detofu._fonts.font import PdfFont
from detofu._pdf.font_copy import FontCopier
from detofu._values import Claim, Floats, MappingSource
from detofu._values.glyphs import SUBSET_TAG

_STANDARD_FONTS = ("Helvetica", "Helvetica-Bold", "Times-Roman", "Times-Bold", "Times-Italic")
_LEAST_COVERED = 0.7  # the share of the shown glyphs that an order must contain
_FEWEST_TO_CORRELATE, _FEWEST_WITHOUT_A_NAME = 6, 12
_LEAST_CORRELATION = 0.9
# Differences between a glyph's width and its character's width in a standard font, in ems.
_NEAR, _FAR, _DECISIVE = 0.13, 0.3, 0.15


_CORE_FAMILIES = "arial|timesnewroman|couriernew"
_MACINTOSH_FAMILIES = (
    "verdana|tahoma|georgia|trebuchet|comicsans|impact|segoeui|centurygothic|bookantiqua|"
    "bookmanold|garamond|lucida|microsoftsansserif|palatinolinotype|helvetica|times|courier"
)
_NOT_IN_CORE = ("nonbreakingspace", "apple")
_CURRENCY_SIGN = "¤"  # left out, since many fonts have the euro sign at its glyph id
_LETTERS_OF_RUSSIAN = "".join(map(chr, range(ord("А"), ord("я") + 1)))
_LETTERS_OF_HEBREW = "".join(map(chr, range(ord("א"), ord("ת") + 1)))
# Runs of characters with consecutive glyph ids, by the first id.
_CORE_RUNS = {
    258: "Ă", 260: "Ąą", 265: "ĘęĚěĹ", 275: "Ńń", 278: "ň", 283: "ŘřŚś", 292: "ů", 295: "Źź",
    298: "ż", 570: _LETTERS_OF_RUSSIAN, 672: _LETTERS_OF_HEBREW,
}  # fmt: skip
_CALIBRI_RUNS = {
    3: " AÀÁ", 9: "Ä", 17: "BC", 21: "Č", 24: "D", 28: "EÈÉ", 32: "Ě", 38: "FG", 44: "H",
    47: "IÌÍ", 58: "J", 60: "K", 62: "L", 68: "MN", 75: "OÒ", 80: "Ö", 87: "P", 89: "QR", 92: "Ř",
    94: "S", 97: "Š", 100: "T", 104: "U", 109: "Ü", 115: "VW", 121: "XY", 124: "Ý", 127: "Z",
    129: "Ž", 258: "aàá", 263: "ä", 268: "ą", 271: "bcć", 275: "č", 282: "d", 286: "eèé", 290: "ě",
    295: "ęf", 336: "g", 346: "h", 349: "iìí", 361: "j", 364: "k", 367: "l", 371: "ł", 373: "mn",
    381: "oòó", 386: "ö", 393: "p", 395: "qr", 398: "ř", 400: "sś", 403: "š", 410: "t", 437: "u",
    442: "ü", 448: "vw", 454: "xy", 457: "ý", 460: "z", 462: "žż", 853: ",", 855: ":.", 876: "/",
    882: "-", 894: "()[]", 923: "@", 940: "£", 1004: "0123456789", 1081: "%",
}  # fmt: skip


class GlyphOrder(NamedTuple):
    texts: dict[int, str]
    is_usual: bool  # fonts with this name usually have this order


class _OrderFit(NamedTuple):
    texts: dict[bytes, str]
    misfits: dict[bytes, float]  # the width error of each character that standard fonts have
    source: MappingSource


def texts_by_glyph_order(font: PdfFont, advances: Floats) -> dict[bytes, Claim]:
    """Try each known order, and Unicode. If several fit, keep the texts on which they agree."""
    widths = dict(zip(font.numbers, advances.tolist(), strict=True))
    points = {code: int.from_bytes(code) for code in widths}
    as_unicode = GlyphOrder(
        {p: chr(p) for p in points.values() if chr(p).isprintable()}, is_usual=False
    )
    tried = [_fit(order, font.glyph_ids, widths) for order in _known_orders(font.name)]
    found = [each for each in (*tried, _fit(as_unicode, points, widths)) if each]
    found = [each for each in found if each.source is MappingSource.FITTING] or found
    if not found:
        return {}
    best = min(found, key=lambda fit: sum(fit.misfits.values()))
    rivals = [other for other in found if not _is_beaten(other, best)]
    return {
        code: Claim(text, best.source)
        for code, text in best.texts.items()
        if best.misfits.get(code, 0) < _FAR and all(r.texts.get(code) == text for r in rivals)
    }


def _is_beaten(fit: _OrderFit, best: _OrderFit) -> bool:
    shared = fit.misfits.keys() & best.misfits.keys()
    return sum(fit.misfits[code] - best.misfits[code] for code in shared) > _DECISIVE


def _fit(order: GlyphOrder, ids: dict[bytes, int], widths: dict[bytes, float]) -> _OrderFit | None:
    texts = {code: order.texts[glyph] for code, glyph in ids.items() if glyph in order.texts}
    if len(texts) < _LEAST_COVERED * len(widths):
        return None
    measured = [code for code, text in texts.items() if text in _standard_widths()]
    own = np.array([widths[code] for code in measured])
    is_fixed_pitch = len(set(widths.values())) == 1
    if not measured:
        return _OrderFit(texts, {}, MappingSource.USUAL) if order.is_usual else None
    usual = np.array([_standard_widths()[texts[code]] for code in measured]).T
    fewest = _FEWEST_TO_CORRELATE if order.is_usual else _FEWEST_WITHOUT_A_NAME
    if len(measured) >= fewest and np.ptp(own) and np.ptp(usual, axis=1).min() > _NEAR:
        correlations = np.corrcoef(own, usual)[0, 1:]
        nearest = usual[correlations.argmax()]
        misfits = np.abs(own * nearest.mean() / own.mean() - nearest)
        fits = correlations.max() > _LEAST_CORRELATION
    else:
        misfits = min(np.abs(own - usual), key=np.max)
        # Digits are as wide as some runs of accented letters, so most must be ASCII.
        is_plain = 2 * sum(texts[code].isascii() for code in measured) > len(measured)
        fits = order.is_usual and is_plain and misfits.max() < _NEAR
    if fits:
        is_well_measured = 2 * len(measured) >= len(texts)
        source = MappingSource.FITTING if is_well_measured else MappingSource.USUAL
        return _OrderFit(texts, dict(zip(measured, misfits.tolist(), strict=True)), source)
    return _OrderFit(texts, {}, MappingSource.USUAL) if order.is_usual and is_fixed_pitch else None


@cache
def _standard_widths() -> dict[str, list[float]]:
    """Each WinAnsi character's width in each standard font, in ems."""
    codes = [bytes([code]) for code in range(ord(" "), 256)]
    with pikepdf.new() as pdf:
        font = Dictionary(Type=Name.Font, Subtype=Name.Type1)
        font.Encoding, columns = Name.WinAnsiEncoding, []
        for name in _STANDARD_FONTS:
            font.BaseFont = Name(f"/{name}")
            columns.append(
                probe.measure(FontCopier(pdf).copy(font), codes, vertical=False).advances
            )
    texts = (code.decode("cp1252", "ignore") for code in codes)
    return dict(zip(texts, np.transpose(columns).tolist(), strict=True))


def _known_orders(font_name: str) -> list[GlyphOrder]:
    """The glyph orders that a font may have. The two Macintosh ones agree on ASCII."""
    family = re.sub("[^A-Za-z]", "", SUBSET_TAG.sub("", font_name)).lower()
    if re.match(f"({_CORE_FAMILIES})(?!narrow|black|unicode|rounded|nova)", family):
        return [GlyphOrder(_macintosh(_NOT_IN_CORE) | _by_glyph_id(_CORE_RUNS), is_usual=True)]
    is_usual = bool(re.match(f"{_CORE_FAMILIES}|{_MACINTOSH_FAMILIES}", family))
    return [
        GlyphOrder(_macintosh(()), is_usual),
        GlyphOrder(_macintosh(_NOT_IN_CORE), is_usual),
        GlyphOrder(_by_glyph_id(_CALIBRI_RUNS), is_usual=family.startswith("calibri")),
    ]


@cache
def _macintosh(without: tuple[str, ...]) -> dict[int, str]:
    from fontTools import agl
    from fontTools.ttLib.standardGlyphOrder import standardGlyphOrder

    names = (name for name in standardGlyphOrder if name not in without)
    texts = enumerate(map(agl.toUnicode, names))
    return {
        glyph: text
        for glyph, text in texts
        if text and text.isprintable() and text != _CURRENCY_SIGN
    }


def _by_glyph_id(runs: dict[int, str]) -> dict[int, str]:
    return {glyph: char for first, run in runs.items() for glyph, char in enumerate(run, first)}
