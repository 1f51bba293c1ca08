"""Set any text at all, in a font of fixed pitch that is not embedded, so its map is believed."""

from pikepdf import Dictionary, Name

import detofu
from detofu._pdf.to_unicode import cmap
from tests.builders.documents import Builder

SIZE, PITCH = 10, 6


class Typewriter:
    def __init__(self):
        self._codes, self._content = {}, []

    def type(self, glyphs, x=40, y=700, step=PITCH, actual_text=None):
        """Each of `glyphs` is one glyph's text. A space is only a gap."""
        shows = [
            f"BT /F {SIZE} Tf {x + place * step} {y} Td <{self._code(text).hex()}> Tj ET"
            for place, text in enumerate(glyphs)
            if text != " "
        ]
        if actual_text is not None:
            spelt = f"\ufeff{actual_text}".encode("utf-16-be").hex()
            shows = [f"/Span<</ActualText<{spelt}>>>BDC", *shows, "EMC"]
        self._content += shows
        return self

    def page(self, trust_maps=True):
        builder = Builder()
        texts = {code: text for text, code in self._codes.items()}
        builder.resources.Font.F = Dictionary(
            Type=Name.Font,
            Subtype=Name.Type1,
            BaseFont=Name.Courier,
            ToUnicode=builder.pdf.make_stream(cmap(texts)),
        )
        builder.page(*self._content)
        return detofu.open(builder.bytes(), trust_maps=trust_maps).pages[0]

    def lines(self):
        return self.page().text.splitlines()

    def _code(self, text):
        return self._codes.setdefault(text, bytes([ord("!") + len(self._codes)]))
