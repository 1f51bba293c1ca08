"""Copies of fonts, prepared for PDFium to measure and draw. The fonts are not changed."""

import io
from copy import copy

import pikepdf
from pikepdf import Array, Name, Stream

from detofu._fonts import cmaps, type3
from detofu._fonts.font import PdfFont
from detofu._pdf import objects
from detofu.settings import MEGABYTE

_OPENTYPE_CFF = b"OTTO"


_MOST_HELD = 64 * MEGABYTE  # decompressed programs kept for one document
_CODING = {"/Filter", "/DecodeParms", "/Length"}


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
    return pdf.make_indirect(copy), codes


def upright(pdf: pikepdf.Pdf, vertical: pikepdf.Object) -> pikepdf.Object:
    """Copy a vertical font with a horizontal CMap, as the classifier learnt such glyphs."""
    copy, encoding = vertical.copy(), vertical.get(Name.Encoding)
    name = cmaps.parent(objects.data(encoding)) or objects.name_text(encoding) or "Identity-V"
    copy.Encoding = Name(f"/{name[:-1]}H")
    return pdf.make_indirect(copy)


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


class Inflater:
    """Copies fonts with their programs decompressed, or PDFium would do that for each query."""

    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf, self._room = pdf, _MOST_HELD
        self._programs: dict[tuple[int, int], Stream] = {}

    def inflated(self, font: PdfFont) -> PdfFont:
        """A program over the size limit is refused here, before PDFium decompresses it."""
        if font.program is None or (program := self._program(font.program)) is font.program:
            return font
        inflated = copy(font)
        inflated.program, inflated.descriptor = program, font.descriptor.copy()
        inflated.descriptor[font.program_key] = program
        inflated.glyph_dictionary = dictionary = font.glyph_dictionary.copy()
        inflated.glyph_dictionary.FontDescriptor = inflated.descriptor
        if font.composite:
            dictionary = font.dictionary.copy()
            dictionary.DescendantFonts = Array([inflated.glyph_dictionary])
        inflated.dictionary = self._pdf.make_indirect(dictionary)
        return inflated

    def _program(self, stream: Stream) -> Stream:
        if stream.objgen not in self._programs:
            data = objects.data(stream)
            if not 0 < len(data) <= self._room or Name.Filter not in stream:
                return stream
            self._room -= len(data)
            entries = {key: value for key, value in stream.items() if key not in _CODING}
            self._programs[stream.objgen] = self._pdf.make_stream(data, entries)
        return self._programs[stream.objgen]
