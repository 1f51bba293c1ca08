"""Twins of fonts whose programs are inflated, since PDFium would do that for each question."""

from copy import copy

import pikepdf
from pikepdf import Array, Name, Stream

from detofu._fonts.font import Font
from detofu._pdf import objects
from detofu.settings import MEGABYTE

_MOST_HELD = 64 * MEGABYTE  # for one document
_CODING = {"/Filter", "/DecodeParms", "/Length"}


class Inflater:
    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf, self._room = pdf, _MOST_HELD
        self._programs: dict[tuple[int, int], Stream] = {}

    def twin(self, font: Font) -> Font:
        """A program that is past the limit is refused here, before PDFium inflates it."""
        if font.program is None or (program := self._program(font.program)) is font.program:
            return font
        twin = copy(font)
        twin.program, twin.descriptor = program, font.descriptor.copy()
        twin.descriptor[font.program_key] = program
        twin.glyph_holder = dictionary = font.glyph_holder.copy()
        twin.glyph_holder.FontDescriptor = twin.descriptor
        if font.composite:
            dictionary = font.dictionary.copy()
            dictionary.DescendantFonts = Array([twin.glyph_holder])
        twin.dictionary = self._pdf.make_indirect(dictionary)
        return twin

    def _program(self, stream: Stream) -> Stream:
        if stream.objgen not in self._programs:
            data = objects.data(stream)
            if not 0 < len(data) <= self._room or Name.Filter not in stream:
                return stream
            self._room -= len(data)
            entries = {key: value for key, value in stream.items() if key not in _CODING}
            self._programs[stream.objgen] = self._pdf.make_stream(data, entries)
        return self._programs[stream.objgen]
