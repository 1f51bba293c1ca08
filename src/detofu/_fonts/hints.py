"""Evidence of a glyph's text that extractors do not use.

An embedded font may have glyph names (from the Adobe Glyph List or from TeX), its own `cmap` table,
or a CID collection. A font that is not embedded may use a code page or a known glyph order.
"""

import io
import re
from collections import defaultdict

from pikepdf import Array, Dictionary, Name, String

from detofu._fonts import code_pages, glyph_orders, probe, tex_names
from detofu._fonts.font import PdfFont
from detofu._pdf import objects
from detofu._pdf.font_copy import FontCopier
from detofu._values import Claim, Floats, MappingSource

_LONGEST_DIRECTORY = 1024  # bytes of a TrueType font's list of tables
_MOST_LATIN_SYMBOLS = 4
_POST_WITH_NAMES = b"\0\2"
_COLLECTION = re.compile(rb"Adobe(Japan1|GB1|CNS1|Korea1)")  # adjacent in a CFF's string index


def hints(copier: FontCopier, font: PdfFont) -> dict[bytes, list[Claim]]:
    """The hints for each code of an embedded font."""
    found = defaultdict(list)
    names = {} if font.composite else _glyph_names(copier, font)
    sources = {
        MappingSource.ENCODING: {
            c: text for c, name in names.items() if (text := tex_names.TEXTS.get(name))
        },
        MappingSource.PROGRAM: _from_truetype(copier, font)
        if font.composite
        else _from_names(names),
        MappingSource.COLLECTION: _from_collection(copier, font) if font.composite else {},
    }
    for source, texts in sources.items():
        for code, text in texts.items():
            found[code].append(Claim(text, source))
    return found


def hints_without_glyphs(
    font: PdfFont, advances: Floats, given: dict[bytes, Claim]
) -> dict[bytes, list[Claim]]:
    """The hints for each code of a font that is not embedded."""
    if font.code_page:
        texts = ((code, font.code_page.text(code)) for code in font.numbers if not code.isascii())
        return {code: [Claim(text, MappingSource.FITTING)] for code, text in texts}
    if font.may_use_code_page and code_pages.is_named(font.raw_name):
        # The strings split two-byte characters. The text is unreadable, but it is not Latin.
        high = [code for code in font.numbers if not code.isascii()]
        is_east_asian = len(high) > max(len(font.numbers) / 2, _MOST_LATIN_SYMBOLS)
        return {code: [Claim("", MappingSource.FITTING)] for code in high if is_east_asian}
    # An identity map may be a producer's default, so it counts as no map.
    unmapped = {
        code
        for code in font.numbers
        if code not in given
        or given[code].source is MappingSource.CODE
        or given[code].text == code.decode("utf-16-be", "replace")
    }
    has_ids = font.glyph_dictionary.get(Name.Subtype) == Name.CIDFontType2 and not font.vertical
    if not unmapped or not has_ids or not font.cmap_name.startswith("Identity"):
        return {}
    found = glyph_orders.texts_by_glyph_order(font, advances)
    return {code: [claim] for code, claim in found.items() if code in unmapped}


def _glyph_names(copier: FontCopier, font: PdfFont) -> dict[bytes, str]:
    differences = objects.differences(font.dictionary)
    names = {code: objects.name_text(name) for code, name in differences.items()}
    if font.program_key == Name.FontFile2 or font.numbers.keys() <= names.keys():
        return names
    is_compact = font.program_key == Name.FontFile3
    return tex_names.built_in_names(copier.data(font.program), is_compact) | names


def _from_names(names: dict[bytes, str]) -> dict[bytes, str]:
    """Names such as f_i, uni3042 and eight.oldstyle, by the Adobe Glyph List's rules."""
    if not names:
        return {}
    from fontTools import agl

    return {code: agl.toUnicode(name) for code, name in names.items()}


def _from_truetype(copier: FontCopier, font: PdfFont) -> dict[bytes, str]:
    """Invert the font's `cmap` table, and fall back on its glyph names (ISO 32000-1, 9.7.4.2)."""
    if Name.FontFile2 not in font.descriptor:
        return {}
    ids = font.glyph_ids
    try:
        by_id = _texts_by_id(copier.data(font.program), set(ids.values()) - {0})
    except Exception:  # noqa: BLE001 (fontTools may raise anything for a damaged table)
        return {}
    return {code: by_id[glyph] for code, glyph in ids.items() if glyph in by_id}


def _texts_by_id(program: bytes, wanted: set[int]) -> dict[int, str]:
    directory = program[:_LONGEST_DIRECTORY]
    if b"cmap" not in directory and b"post" not in directory:
        return {}
    from fontTools.ttLib import TTFont

    face, texts = TTFont(io.BytesIO(program), lazy=True), {}
    if "post" in face and face.reader["post"].startswith(_POST_WITH_NAMES):
        from fontTools import agl

        names = face.getGlyphOrder()
        texts = {glyph: agl.toUnicode(names[glyph]) for glyph in wanted if glyph < len(names)}
    face.setGlyphOrder(range(1 << 16))  # so that the cmap gives ids, and no names are made up
    points = (face.getBestCmap() if "cmap" in face else None) or {}
    found = sorted((point, glyph) for point, glyph in points.items() if glyph in wanted)
    return texts | {glyph: chr(point) for point, glyph in reversed(found)}


def _from_collection(copier: FontCopier, font: PdfFont) -> dict[bytes, str]:
    """Look CIDs up in PDFium's copy of Adobe's tables, if the CFF program names a collection."""
    named = Name.FontFile3 in font.descriptor and _COLLECTION.search(copier.data(font.program))
    if not named:
        return {}
    label = Dictionary(Registry=String("Adobe"), Ordering=String(named[1]), Supplement=0)
    holder = Dictionary(Type=Name.Font, Subtype=Name.CIDFontType0, CIDSystemInfo=label)
    holder.BaseFont, holder.FontDescriptor = Name.Labelled, font.descriptor
    labelled = Dictionary(Type=Name.Font, Subtype=Name.Type0, DescendantFonts=Array([holder]))
    labelled.Encoding = Name("/Identity-H")
    codes = {
        (cid & 0xFFFF).to_bytes(2): code
        for code, cid in zip(font.numbers, font.cids, strict=True)
        if cid
    }
    read = probe.read(copier.copy(labelled), list(codes))
    return {
        codes[cid]: claim.text
        for cid, claim in read.items()
        if claim.source is MappingSource.ENCODING
    }
