"""Embed characters of a typeface as any kind of PDF font, under codes that tell nothing."""

import io
import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pikepdf
import pypdfium2 as pdfium
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont
from pikepdf import Array, Dictionary, Name, String

from detofu._pdf.to_unicode import cmap
from tests.builders import programs

FACES = Path(__file__).parent.parent / "faces"
COMPOSITE = ("cid-cff", "cid-opentype", "cid-truetype", "cid-truetype-mapped", "cid-own-cmap")
SIMPLE = ("truetype", "cff", "opentype", "type1", "type3", "type3-flipped", "type3-bitmap")
KINDS = COMPOSITE + SIMPLE
_BITMAP_EM = 64


@dataclass(frozen=True)
class Glyph:
    outline: list
    advance: int


class Face:
    def __init__(self, path):
        font = TTFont(path, fontNumber=0)
        self.path, self.names = path, font.getBestCmap()
        self._glyphs, self._scale = font.getGlyphSet(), 1000 / font["head"].unitsPerEm

    def __getitem__(self, char):
        glyph, pen = self._glyphs[self.names[ord(char)]], DecomposingRecordingPen(self._glyphs)
        glyph.draw(TransformPen(pen, (self._scale, 0, 0, self._scale, 0, 0)))
        return Glyph(pen.value, round(glyph.width * self._scale))


@cache
def face(name):
    """One of tests/faces by its name, or any font file."""
    return Face(name if isinstance(name, Path) else FACES / f"{name}.ttf")


@dataclass
class Font:
    dictionary: pikepdf.Object
    codes: dict
    resource: str = ""

    def string(self, text):
        return f"<{b''.join(self.codes[char] for char in text).hex()}>"

    def map(self, pdf, texts=None):
        """Give it a true map, but for `texts`: a lie for a character, or None for a gap."""
        told = {code: (texts or {}).get(char, char) for char, code in self.codes.items()}
        entries = {code: text for code, text in told.items() if text is not None}
        self.dictionary.ToUnicode = pdf.make_stream(cmap(entries))
        return self


def embed(pdf, typeface, text, kind, seed=0, codes=None, vertical=False, **program_options):
    chars = sorted(set(text))
    pool = range(1, 20_000) if kind in COMPOSITE else [*range(1, 32), *range(33, 256)]
    if kind == "cid-truetype":
        pool = range(1, len(chars) + 1)
    codes = codes or dict(zip(chars, random.Random(seed).sample(pool, len(chars)), strict=True))
    glyphs = {codes[char]: typeface[char] for char in sorted(chars, key=codes.get)}
    if kind in COMPOSITE:
        dictionary = _composite(pdf, glyphs, kind, vertical, program_options)
    else:
        dictionary = _simple(pdf, glyphs, kind)
    dictionary.Type = Name.Font
    size, shift = 1 + (kind in COMPOSITE), 0x8000 * (kind == "cid-own-cmap")
    return Font(
        pdf.make_indirect(dictionary), {c: (codes[c] + shift).to_bytes(size) for c in chars}
    )


def _named(glyphs, pattern):
    return {".notdef": Glyph([], 0)} | {pattern.format(code): g for code, g in glyphs.items()}


def _descriptor(pdf, key, program, subtype=None):
    stream = pdf.make_stream(program, **({"Subtype": subtype} if subtype else {}))
    return Dictionary(
        Type=Name.FontDescriptor, FontName=Name.Anonymous, Flags=4, FontBBox=[0, -200, 1000, 900],
        Ascent=880, Descent=-120, CapHeight=700, ItalicAngle=0, StemV=80, **{key: stream},
    )  # fmt: skip


def _composite(pdf, glyphs, kind, vertical, options):
    named = _named(glyphs, "cid{:05}")
    holder = Dictionary(Type=Name.Font, BaseFont=Name.Anonymous, Subtype=Name.CIDFontType0)
    holder.CIDSystemInfo = Dictionary(
        Registry=String("Adobe"), Ordering=String("Identity"), Supplement=0
    )
    holder.W = [item for code, glyph in glyphs.items() for item in (code, [glyph.advance])]
    if "truetype" in kind:
        holder.Subtype, holder.CIDToGIDMap = Name.CIDFontType2, Name.Identity
        holder.FontDescriptor = _descriptor(pdf, "FontFile2", programs.truetype(named, **options))
        if kind == "cid-truetype-mapped":
            ids = np.zeros(max(glyphs) + 1, ">u2")
            ids[list(glyphs)] = range(1, len(glyphs) + 1)
            holder.CIDToGIDMap = pdf.make_stream(ids.tobytes())
    else:
        wrapped = kind == "cid-opentype"
        program = programs.cff(named, cid_keyed=True, wrapped=wrapped, **options)
        subtype = Name.OpenType if wrapped else Name.CIDFontType0C
        holder.FontDescriptor = _descriptor(pdf, "FontFile3", program, subtype)
    encoding = Name("/Identity-V" if vertical else "/Identity-H")
    if kind == "cid-own-cmap":
        encoding = pdf.make_stream(
            b"begincmap 1 begincodespacerange <8000> <FFFF> endcodespacerange\n"
            b"1 begincidrange <8000> <FFFF> 0 endcidrange endcmap"
        )
    descendants = [pdf.make_indirect(holder)]
    return Dictionary(
        Subtype=Name.Type0, BaseFont=Name.Anonymous, Encoding=encoding, DescendantFonts=descendants
    )


def _simple(pdf, glyphs, kind):
    named = _named(glyphs, "g{}")
    font = Dictionary(Subtype=Name.Type1, BaseFont=Name.Anonymous, FirstChar=0, LastChar=255)
    font.Widths = [glyphs[code].advance if code in glyphs else 0 for code in range(256)]
    font.Encoding = Dictionary(Differences=[x for c in glyphs for x in (c, Name(f"/g{c}"))])
    if kind == "truetype":
        program = programs.truetype(named, {0xF000 + c: f"g{c}" for c in glyphs}, symbolic=True)
        font.Subtype, font.FontDescriptor = Name.TrueType, _descriptor(pdf, "FontFile2", program)
        del font.Encoding
    elif kind == "type1":
        font.FontDescriptor = _descriptor(pdf, "FontFile", programs.type1(named))
    elif kind in ("cff", "opentype"):
        program = programs.cff(named, wrapped=kind == "opentype")
        subtype = Name.OpenType if kind == "opentype" else Name.Type1C
        font.FontDescriptor = _descriptor(pdf, "FontFile3", program, subtype)
    else:
        _make_type3(pdf, font, glyphs, kind)
    return font


def _make_type3(pdf, font, glyphs, kind):
    """A bitmap font is measured in its pixels, as those of dvips are."""
    up = -1 if kind == "type3-flipped" else 1
    unit = 1000 / _BITMAP_EM if kind == "type3-bitmap" else 1
    del font.BaseFont
    font.Subtype, font.FontBBox = Name.Type3, [0, 0, 0, 0]
    font.FontMatrix = [unit / 1000, 0, 0, up * unit / 1000, 0, 0]
    font.Widths = Array([int(width) / unit for width in font.Widths])
    font.CharProcs = Dictionary()
    for code, glyph in glyphs.items():
        drawing = _bitmap(glyph) if kind == "type3-bitmap" else _path(glyph, up)
        font.CharProcs[f"/g{code}"] = pdf.make_stream(
            b"%f 0 d0 %b" % (glyph.advance / unit, drawing)
        )


def _path(glyph, up=1):
    steps = (
        " ".join([*(f"{x} {y * up}" for x, y in points), op])
        for op, points in programs.segments(glyph)
    )
    return " ".join([*steps, "f" * bool(glyph.outline)]).encode()


def _bitmap(glyph):
    if not glyph.outline:
        return b""
    side, scale = _BITMAP_EM * 3 // 2, _BITMAP_EM / 1000
    with pikepdf.new() as pdf:
        page = pdf.add_blank_page(page_size=(side, side))
        page.Contents = pdf.make_stream(b"%f 0 0 %f 16 24 cm %b" % (scale, scale, _path(glyph)))
        pdf.save(file := io.BytesIO())
    with pdfium.PdfDocument(file.getvalue()) as document:
        paper = document[0].render(grayscale=True).to_numpy() > 127
    data = np.packbits(paper).tobytes().hex().encode()
    return b"%d 0 0 %d -16 -24 cm BI /IM true /W %d /H %d /F /AHx ID %b> EI" % (*[side] * 4, data)
