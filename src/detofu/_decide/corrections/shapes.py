"""Shape keys name a glyph by its outline. Users store them, so they must never change."""

import hashlib

from pikepdf import Name, Stream

from detofu._pdf import objects, syntax
from detofu._pdf.handles import FontUse, ParsedDocument
from detofu._render.outlines import UNITS, outlines
from detofu._values import GlyphUse

LENGTH = 16


class ShapeKeys:
    """The shape keys of a document's glyphs. A font's keys are computed when one is first used."""

    def __init__(self, parsed: ParsedDocument) -> None:
        self._parsed = parsed
        self._by_font: dict[int, list[str | None]] = {}
        self._if_inked: dict[int, str | None] = {}

    def of_font(self, index: int) -> list[str | None]:
        if index not in self._by_font:
            self._by_font[index] = shape_keys(self._parsed.fonts[index], self._parsed.glyphs)
        return self._by_font[index]

    def if_inked(self, glyph: int) -> str | None:
        """A glyph's key, or "" if its outline is empty, or None if its font cannot be drawn."""
        if glyph not in self._if_inked:
            uses, font = self._parsed.glyphs, self._parsed.glyphs[glyph].font
            numbers = self._parsed.fonts[font].glyphs.tolist()
            for number, key in zip(numbers, self.of_font(font), strict=True):
                self._if_inked[number] = "" if key == _outline_key(uses[number], "") else key
        return self._if_inked[glyph]


def shape_keys(font: FontUse, glyphs: list[GlyphUse]) -> list[str | None]:
    """The shape key of each glyph of the font, or None if the font cannot be drawn."""
    if not font.info.drawable:
        return [None] * len(font.glyphs)
    if font.info.type3:
        return [digest(_procedure(font, glyphs[glyph].code)) for glyph in font.glyphs]
    return [
        _outline_key(glyphs[glyph], outline)
        for glyph, outline in zip(font.glyphs, outlines(font, font.drawable_codes), strict=True)
    ]


def _outline_key(glyph: GlyphUse, outline: str) -> str:
    return digest(f"{round(glyph.advance * UNITS)} {outline}".encode())


def _procedure(font: FontUse, code: bytes) -> bytes:
    """A Type 3 glyph's content stream, with the data of each XObject in place of its name."""
    name = objects.differences(font.dictionary).get(code)
    procedures = objects.child(font.dictionary, Name.CharProcs)
    content = objects.data(procedures.get(name)) if name is not None else b""
    pictures = objects.child(objects.child(font.dictionary, Name.Resources), Name.XObject)
    for operands, operator in syntax.steps(content):
        named = syntax.last_name(operands) if operator == b"Do" else None
        if named is not None and isinstance(picture := pictures.get(named), Stream):
            content = content.replace(named.unparse(), picture.read_raw_bytes())
    return content


def digest(description: bytes) -> str:
    return hashlib.sha256(description).hexdigest()[:LENGTH]
