"""The fonts of a document, which numbers their glyphs as they are first shown."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name

from detofu._fonts import code_pages
from detofu._fonts.font import Font
from detofu._io.limits import PastLimitError
from detofu._pdf.handles import ObjectNumber, Resources
from detofu._values import Ints


class ShownCodes(NamedTuple):
    """The state of a `FontTable`, in a form that can be sent to another process."""

    numbers: dict[ObjectNumber, dict[bytes, int]]  # for each font, the glyph number of each code
    may_pose: bool


def _count_to(most: int) -> Iterator[int]:
    yield from range(most)
    raise PastLimitError(f"it has more than {most:,} distinct glyphs", "glyphs")


class FontTable:
    """The document's fonts, told apart by their objects, since names repeat."""

    def __init__(self, pdf: pikepdf.Pdf, most_glyphs: int) -> None:
        self._pdf, self._most_glyphs = pdf, most_glyphs
        self._counter = _count_to(most_glyphs)
        self._fonts: dict[ObjectNumber, Font] = {}
        self._default = self._helvetica("(missing from the file)")  # as viewers fall back on

    def find(self, dictionary: pikepdf.Object | None, resources: Resources = ()) -> Font:
        if not isinstance(dictionary, Dictionary):
            dictionary = self._default
        elif not dictionary.is_indirect:
            dictionary = self._pdf.make_indirect(dictionary)  # in place, for all who refer to it
        if dictionary.objgen not in self._fonts:
            self._fonts[dictionary.objgen] = Font(dictionary, self._counter, resources)
        return self._fonts[dictionary.objgen]

    def reconsider(self) -> bool:
        for font in self._fonts.values():
            if font.may_pose:
                font.code_page = code_pages.find(font.spelt_name, font.glyphs_of.samples)
        if not any(font.code_page for font in self._fonts.values()):
            return False
        self._counter = _count_to(self._most_glyphs)
        for font in self._fonts.values():
            font.start_again(self._counter)
        return True

    def stand_in(self) -> int:
        return self.find(self._for_drawings).numbers[b" "]

    def field_glyph(self) -> int:
        """The glyph number of the marks that hold the places of form fields' words."""
        return self.find(self._helvetica("(form fields)")).numbers[b" "]

    def shown_codes(self) -> ShownCodes:
        numbers = {number: dict(font.numbers) for number, font in self._fonts.items()}
        return ShownCodes(numbers, any(font.may_pose for font in self._fonts.values()))

    def adopt(self, met: ShownCodes) -> Ints | None:
        new = [self._pdf.get_object(number) for number in met.numbers if number not in self._fonts]
        # A Type 3 font needs the resources of the page that first selects it.
        if met.may_pose or any(font.get(Name.Subtype) == Name.Type3 for font in new):
            return None
        for dictionary in new:
            self.find(dictionary)
        codes = {n: (font, code) for font, own in met.numbers.items() for code, n in own.items()}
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

    def shown(self) -> list[Font]:
        return [font for font in self._fonts.values() if font.numbers]
