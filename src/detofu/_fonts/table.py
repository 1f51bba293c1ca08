"""The fonts of a document. Each (font, code) pair gets a glyph number when it is first shown."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name

from detofu._fonts import code_pages
from detofu._fonts.font import PdfFont
from detofu._io.limits import PastLimitError
from detofu._pdf.handles import ObjectNumber, Resources
from detofu._values import Ints


class ShownCodes(NamedTuple):
    """The state of a `FontTable`, in a form that can be sent to another process."""

    numbers: dict[ObjectNumber, dict[bytes, int]]  # for each font, the glyph number of each code
    may_use_code_page: bool


def _count_to(most: int) -> Iterator[int]:
    yield from range(most)
    raise PastLimitError(f"it has more than {most:,} distinct glyphs", "glyphs")


class FontTable:
    """The document's fonts, keyed by object number, since their names need not be unique."""

    def __init__(self, pdf: pikepdf.Pdf, most_glyphs: int) -> None:
        self._pdf, self._most_glyphs = pdf, most_glyphs
        self._counter = _count_to(most_glyphs)
        self._fonts: dict[ObjectNumber, PdfFont] = {}
        # the font that viewers fall back on
        self._default = self._helvetica("(missing from the file)")

    def find(self, dictionary: pikepdf.Object | None, resources: Resources = ()) -> PdfFont:
        """The font for a dictionary. Anything that is not a dictionary gives the default font."""
        if not isinstance(dictionary, Dictionary):
            dictionary = self._default
        elif not dictionary.is_indirect:
            dictionary = self._pdf.make_indirect(dictionary)  # in place, so that all users share it
        if dictionary.objgen not in self._fonts:
            self._fonts[dictionary.objgen] = PdfFont(dictionary, self._counter, resources)
        return self._fonts[dictionary.objgen]

    def detect_code_pages(self) -> bool:
        """Does any font use an East Asian code page? If so, the pages must be read again."""
        for font in self._fonts.values():
            if font.may_use_code_page:
                font.code_page = code_pages.find(font.raw_name, font.glyphs_of.samples)
        if not any(font.code_page for font in self._fonts.values()):
            return False
        self._counter = _count_to(self._most_glyphs)
        for font in self._fonts.values():
            font.renumber(self._counter)
        return True

    def drawing_glyph(self) -> int:
        """The glyph number of the marks that stand for drawings with an /ActualText."""
        return self.find(self._for_drawings).numbers[b" "]

    def field_glyph(self) -> int:
        """The glyph number of the marks that stand for the words of form fields."""
        return self.find(self._helvetica("(form fields)")).numbers[b" "]

    def shown_codes(self) -> ShownCodes:
        numbers = {number: dict(font.numbers) for number, font in self._fonts.items()}
        return ShownCodes(numbers, any(font.may_use_code_page for font in self._fonts.values()))

    def adopt(self, other: ShownCodes) -> Ints | None:
        """Add the codes that another process found, and map its glyph numbers to this table's.

        Returns None if that process's pages must be read again here.
        """
        new = [
            self._pdf.get_object(number) for number in other.numbers if number not in self._fonts
        ]
        # A Type 3 font needs the resources of the page that first selects it.
        if other.may_use_code_page or any(font.get(Name.Subtype) == Name.Type3 for font in new):
            return None
        for dictionary in new:
            self.find(dictionary)
        codes = {n: (font, code) for font, own in other.numbers.items() for code, n in own.items()}
        in_order = map(codes.__getitem__, range(len(codes)))
        return np.array([self._fonts[font].numbers[code] for font, code in in_order], np.int32)

    @cached_property
    def _for_drawings(self) -> pikepdf.Object:
        return self._helvetica("(drawings with /ActualText)")

    def _helvetica(self, name: str) -> pikepdf.Object:
        helvetica = Dictionary(
            Type=Name.Font,
            Subtype=Name.Type1,
            BaseFont=Name.Helvetica,
            Encoding=Name.WinAnsiEncoding,
        )
        helvetica = self._pdf.make_indirect(helvetica)
        self.find(helvetica).name = name
        return helvetica

    def glyph_count(self) -> int:
        return sum(len(font.numbers) for font in self._fonts.values())

    def shown(self) -> list[PdfFont]:
        return [font for font in self._fonts.values() if font.numbers]
