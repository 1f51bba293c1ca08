"""A copy of a font that PDFium draws faithfully. The font itself is not changed."""

import io

import pikepdf
from pikepdf import Array, Name

from detofu._fonts import cmaps, type3
from detofu._fonts.font import Font
from detofu._pdf import objects

_OPENTYPE_CFF = b"OTTO"


def drawable_copy(pdf: pikepdf.Pdf, font: Font) -> tuple[pikepdf.Object, list[bytes]]:
    """The copy, and the code in it of each code that the font shows."""
    codes = list(font.numbers)
    if font.type3:
        return type3.drawable_copy(pdf, font), codes
    if not font.composite:
        return font.dictionary, codes
    copy = font.dictionary.copy()
    if font.cmap and None not in font.cids:
        # PDFium splits the strings of an embedded CMap by its own rough rules.
        copy.Encoding = Name("/Identity-V" if font.vertical else "/Identity-H")
        codes = [((cid or 0) & 0xFFFF).to_bytes(2) for cid in font.cids]
    if font.program is not None and font.program.get(Name.Subtype) == Name.OpenType:
        copy.DescendantFonts = Array([_with_bare_cff(pdf, font)])
    return pdf.make_indirect(copy), codes


def upright(pdf: pikepdf.Pdf, vertical: pikepdf.Object) -> pikepdf.Object:
    """The same font with its glyphs set on a baseline, as the recogniser learnt them."""
    copy, encoding = vertical.copy(), vertical.get(Name.Encoding)
    name = cmaps.parent(objects.data(encoding)) or objects.name_text(encoding) or "Identity-V"
    copy.Encoding = Name(f"/{name[:-1]}H")
    return pdf.make_indirect(copy)


def _with_bare_cff(pdf: pikepdf.Pdf, font: Font) -> pikepdf.Object:
    """Wrapped in OpenType, a CID-keyed CFF is indexed by glyph id, and may draw blank."""
    program = objects.data(font.program)
    if not program.startswith(_OPENTYPE_CFF):
        return font.glyph_holder
    from fontTools.ttLib import TTLibError
    from fontTools.ttLib.sfnt import SFNTReader

    try:
        table = SFNTReader(io.BytesIO(program))["CFF "]
    except (TTLibError, KeyError, AssertionError):
        return font.glyph_holder
    holder, descriptor = font.glyph_holder.copy(), font.descriptor.copy()
    descriptor.FontFile3 = pdf.make_stream(table, Subtype=Name.CIDFontType0C)
    holder.FontDescriptor = descriptor
    return holder
