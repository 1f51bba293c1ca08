"""Put a font file into a PDF, so that its glyphs are drawn just as embedded ones are."""

import io
from typing import Any

import pikepdf
from pikepdf import Dictionary, Name

from detofu._pdf.font_copy import FontCopier, FontCopy


def code(face: Any, glyph_name: str) -> bytes:
    """The character code of a glyph in the font that `embed` makes. `face` is a TTFont."""
    keyed_by_cid = "CFF " in face and glyph_name.startswith("cid") and glyph_name[3:].isdigit()
    return (int(glyph_name[3:]) if keyed_by_cid else face.getGlyphID(glyph_name)).to_bytes(2)


def embed(face: Any) -> FontCopy:
    with pikepdf.new() as pdf:
        return FontCopier(pdf).copy(_dictionary(pdf, face))


def _dictionary(pdf: pikepdf.Pdf, face: Any) -> pikepdf.Object:
    descriptor = Dictionary(FontName=Name.Face, Flags=4)
    glyph_holder = Dictionary(Type=Name.Font, BaseFont=Name.Face)
    if "CFF " in face:
        glyph_holder.Subtype = Name.CIDFontType0
        descriptor.FontFile3 = pdf.make_stream(face.reader["CFF "], Subtype=Name.CIDFontType0C)
    else:
        program = io.BytesIO()
        face.recalcTimestamp = face.recalcBBoxes = False
        face.flavor = None
        face.save(program, reorderTables=None)
        glyph_holder.Subtype, glyph_holder.CIDToGIDMap = Name.CIDFontType2, Name.Identity
        descriptor.FontFile2 = pdf.make_stream(program.getvalue())
    glyph_holder.FontDescriptor = descriptor
    return Dictionary(
        Type=Name.Font,
        Subtype=Name.Type0,
        BaseFont=Name.Face,
        Encoding=Name("/Identity-H"),
        DescendantFonts=[glyph_holder],
    )
