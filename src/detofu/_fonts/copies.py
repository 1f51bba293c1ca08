"""Copies of fonts, prepared for PDFium to measure and draw. The fonts are not changed."""

import io

import pikepdf
from pikepdf import Array, Name

from detofu._fonts import cmaps, type3
from detofu._fonts.font import PdfFont
from detofu._pdf import objects

_OPENTYPE_CFF = b"OTTO"


def drawable_copy(pdf: pikepdf.Pdf, font: PdfFont) -> tuple[pikepdf.Object, list[bytes]]:
    """A copy that PDFium draws correctly, and its code for each code that the font shows."""
    codes = list(font.numbers)
    if font.type3:
        return type3.drawable_copy(pdf, font), codes
    if not font.composite:
        return font.dictionary, codes
    copy = font.dictionary.copy()
    if font.cmap and None not in font.cids:
        # PDFium splits strings incorrectly with some embedded CMaps, so CIDs become the codes.
        copy.Encoding = Name("/Identity-V" if font.vertical else "/Identity-H")
        codes = [((cid or 0) & 0xFFFF).to_bytes(2) for cid in font.cids]
    if font.program is not None and font.program.get(Name.Subtype) == Name.OpenType:
        copy.DescendantFonts = Array([_with_bare_cff(pdf, font)])
    return copy, codes


def upright(vertical: pikepdf.Object) -> pikepdf.Object:
    """Copy a vertical font with a horizontal CMap, as the classifier learnt such glyphs."""
    copy, encoding = vertical.copy(), vertical.get(Name.Encoding)
    name = cmaps.parent(objects.data(encoding)) or objects.name_text(encoding) or "Identity-V"
    copy.Encoding = Name(f"/{name[:-1]}H")
    return copy


def _with_bare_cff(pdf: pikepdf.Pdf, font: PdfFont) -> pikepdf.Object:
    """Unwrap a CID-keyed CFF from OpenType, where PDFium would take its CIDs for glyph ids."""
    program = objects.data(font.program)
    if not program.startswith(_OPENTYPE_CFF):
        return font.glyph_dictionary
    from fontTools.ttLib import TTLibError
    from fontTools.ttLib.sfnt import SFNTReader

    try:
        table = SFNTReader(io.BytesIO(program))["CFF "]
    except (TTLibError, KeyError, AssertionError):
        return font.glyph_dictionary
    holder, descriptor = font.glyph_dictionary.copy(), font.descriptor.copy()
    descriptor.FontFile3 = pdf.make_stream(table, Subtype=Name.CIDFontType0C)
    holder.FontDescriptor = descriptor
    return holder
