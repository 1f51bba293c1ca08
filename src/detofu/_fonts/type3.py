"""A copy of a Type 3 font whose glyphs show on a blank page (ISO 32000-1, 9.6.5)."""

import re

import pikepdf
from pikepdf import Dictionary, Name

from detofu._fonts.font import Font
from detofu._pdf import objects, syntax
from detofu._pdf.streams import check_drawings

_NAME = re.compile(rb"/[^\s\0()<>\[\]{}/%]+")
_RESOURCE_KINDS = (
    Name.XObject,
    Name.Font,
    Name.ExtGState,
    Name.ColorSpace,
    Name.Pattern,
    Name.Shading,
)
# For an empty box PDFium works out a true one.
_BOX = re.compile(rb"\A\s*+(\S++\s++\S++)(?:\s++\S++){4}\s++d1")
_COLOUR = re.compile(
    rb"(?<![\w./])(?:/[^\s/]+\s+(?:cs|CS)\s+)?((?:(?:[-\d.]++|/[^\s/]++)\s++){1,5})"
    rb"(?:g|G|rg|RG|k|K|scn?|SCN?)(?![\w*])"
)
_SETS_COLOUR = re.compile(rb"[gGkK]|sc|SC")


def drawable_copy(pdf: pikepdf.Pdf, font: Font) -> pikepdf.Object:
    names, procedures = (
        objects.differences(font.dictionary),
        objects.child(font.dictionary, Name.CharProcs),
    )
    streams = {names[code]: procedures.get(names[code]) for code in font.numbers if code in names}
    if len(names.keys() & font.numbers) < len(font.numbers):  # a base encoding names the others
        streams |= {Name(key): stream for key, stream in procedures.items() if key.isascii()}
    contents = {name: objects.data(stream) for name, stream in streams.items()}
    copy = font.dictionary.copy()
    copy.Resources = _resources(font, list(contents.values()))
    copy.CharProcs = Dictionary()
    for name, content in contents.items():
        if content:
            inked = _in_black(_BOX.sub(rb"\1 0 0 0 0 d1", content))
            copy.CharProcs[name] = streams[name] if inked == content else pdf.make_stream(inked)
    return pdf.make_indirect(copy)


def _resources(font: Font, contents: list[bytes]) -> pikepdf.Object:
    """What the font's own resources lack, the page's have."""
    own = objects.child(font.dictionary, Name.Resources)
    bare = map(syntax.without_image_data, contents)
    tokens = {token for content in bare for token in _NAME.findall(content)}
    names = [name for name in map(syntax.name, sorted(tokens)) if name is not None]
    resources = Dictionary()
    for kind in _RESOURCE_KINDS:
        resources[kind] = table = objects.child(own, kind).copy()
        for name in names:
            found = objects.resource(font.resources, kind, name) if name not in table else None
            if found is not None:
                table[name] = found
    check_drawings([resources.XObject.get(name) for name in names])
    return resources


def _in_black(content: bytes) -> bytes:
    """A glyph that sets a colour of its own may be white. One of several colours is a picture."""
    if b"d0" not in content or not _SETS_COLOUR.search(content):
        return content
    drawing, image, rest = content.partition(b"BI")
    colours = {tuple(operands.split()) for operands in _COLOUR.findall(drawing)}
    return _COLOUR.sub(b"", drawing) + image + rest if len(colours) == 1 else content
