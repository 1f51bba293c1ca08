"""Shape keys name a glyph by its outline. Users store them, so they must never change."""

import hashlib

from pikepdf import Name, Stream

from detofu._pdf import objects, syntax
from detofu._pdf.handles import FontUse
from detofu._render.outlines import UNITS, outlines
from detofu._values import GlyphUse

LENGTH = 16


def shape_keys(font: FontUse, glyphs: list[GlyphUse]) -> list[str | None]:
    """The shape key of each glyph of the font, or None if the font cannot be drawn."""
    if not font.info.drawable:
        return [None] * len(font.glyphs)
    if font.info.type3:
        return [_digest(_procedure(font, glyphs[glyph].code)) for glyph in font.glyphs]
    return [
        _digest(f"{round(glyphs[glyph].advance * UNITS)} {outline}".encode())
        for glyph, outline in zip(font.glyphs, outlines(font, font.drawable_codes), strict=True)
    ]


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


def _digest(description: bytes) -> str:
    return hashlib.sha256(description).hexdigest()[:LENGTH]
