"""One font of a PDF: its encoding, its program and its ToUnicode map."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream, String

from detofu._fonts import cmaps, code_pages, probe
from detofu._fonts.cmaps import UnicodeMap
from detofu._fonts.code_pages import CodePage
from detofu._pdf import syntax
from detofu._pdf.handles import Resources
from detofu._pdf.objects import child, data, differences, name_text

_IDENTITY = ("Identity-H", "Identity-V")
_LONGEST_CACHED = 16
_MOST_PARENTS = 8
_MOST_SAMPLES = 500


class GlyphNumbers(dict[bytes, int]):
    """Glyph numbers by code. A new code gets the next free number in the document."""

    def __init__(self, counter: Iterator[int]) -> None:
        self._counter = counter

    def __missing__(self, code: bytes) -> int:
        number = self[code] = next(self._counter)
        return number


class _StringGlyphs(dict[bytes, list[int]]):
    """The glyph numbers of each string token. Short strings recur, so they are cached."""

    def __init__(self, font: "PdfFont") -> None:
        self._splitter, self._numbers = font.splitter, font.numbers
        self.samples: list[bytes] = []  # the first strings that are not ASCII

    def __missing__(self, piece: bytes) -> list[int]:
        string = syntax.string(piece)
        if len(self.samples) < _MOST_SAMPLES and not string.isascii():
            self.samples.append(string)
        codes = self._splitter.findall(string)
        glyphs = list(map(self._numbers.__getitem__, codes))
        if len(piece) < _LONGEST_CACHED:
            self[piece] = glyphs
        return glyphs


class PdfFont:
    """A font dictionary (ISO 32000-1, 9.5-7), and the codes shown in it so far."""

    def __init__(
        self, dictionary: pikepdf.Object, counter: Iterator[int], resources: Resources
    ) -> None:
        self.dictionary, self.number = dictionary, dictionary.objgen
        self.resources = resources  # those of the content stream that first selects the font
        self.numbers = GlyphNumbers(counter)
        subtype = dictionary.get(Name.Subtype)
        self.composite = subtype == Name.Type0
        self.type3 = subtype == Name.Type3
        self.vertical = False
        self.splitter = cmaps.ONE_BYTE
        if self.composite:
            self._read_cmap()
        self.code_page: CodePage | None = None
        self.glyphs_of = _StringGlyphs(self)

    @property
    def may_use_code_page(self) -> bool:
        """Might the codes be East Asian? Only if the font has no program, glyph names or map."""
        if self.composite or self.type3 or not self.glyphs_of.samples or self.program is not None:
            return False
        return not differences(self.dictionary) and not self._has_informative_map

    @property
    def _has_informative_map(self) -> bool:
        """A map that only repeats WinAnsi says nothing about a font with an East Asian name."""
        if Name.ToUnicode not in self.dictionary:
            return False
        if not code_pages.is_named(self.raw_name):
            return True
        return any(
            text not in (code.decode("cp1252", "replace"), code.decode("latin-1"))
            for code, text in self.existing_map().texts.items()
            if code in self.numbers
        )

    @property
    def has_no_texts(self) -> bool:
        """Are its codes bare CIDs, with no map and of no known collection (9.10.2)?"""
        if (
            self.cmap_name not in _IDENTITY
            or not self.composite
            or Name.ToUnicode in self.dictionary
        ):
            return False
        ordering = child(self.glyph_dictionary, Name.CIDSystemInfo).get(Name.Ordering)
        return ordering is None or ordering == String("Identity")

    @property
    def raw_name(self) -> bytes:
        name = self.dictionary.get(Name.BaseFont)
        return bytes(name) if isinstance(name, Name) else b""

    def renumber(self, counter: Iterator[int]) -> None:
        """Forget the codes shown so far, so that the pages can be read again."""
        self.numbers = GlyphNumbers(counter)
        self.splitter = self.code_page.splitter if self.code_page else self.splitter
        self.glyphs_of = _StringGlyphs(self)

    def _read_cmap(self) -> None:
        encoding = self.dictionary.get(Name.Encoding)
        if isinstance(encoding, Stream):
            modes = re.findall(rb"/WMode\s+(\d)", self.cmap)
            inherited = (cmaps.parent(self.cmap) or "").endswith("V")
            self.vertical = (
                modes[-1] == b"1" if modes else encoding.get(Name.WMode, int(inherited)) == 1
            )
            self.splitter = cmaps.embedded_splitter(self.cmap)
        else:
            self.vertical = self.cmap_name.endswith("V")
            self.splitter = cmaps.predefined_splitter(self.cmap_name)

    @cached_property
    def cmap(self) -> bytes:
        return _with_its_parents(self.dictionary.get(Name.Encoding))

    @cached_property
    def cmap_name(self) -> str:
        return name_text(self.dictionary.get(Name.Encoding))

    @cached_property
    def glyph_dictionary(self) -> pikepdf.Object:
        """The dictionary with the descriptor and widths: a Type 0 font's CIDFont, or the font."""
        if not self.composite:
            return self.dictionary
        descendants = self.dictionary.get(Name.DescendantFonts)
        first = next(iter(descendants), None) if isinstance(descendants, Array) else descendants
        return first if isinstance(first, Dictionary) else Dictionary()

    @cached_property
    def descriptor(self) -> pikepdf.Object:
        return child(self.glyph_dictionary, Name.FontDescriptor)

    @cached_property
    def program_key(self) -> Name:
        keys = (Name.FontFile, Name.FontFile2, Name.FontFile3)
        return next((key for key in keys if isinstance(self.descriptor.get(key), Stream)), keys[0])

    @cached_property
    def program(self) -> Stream | None:
        file = self.descriptor.get(self.program_key)
        return file if isinstance(file, Stream) else None

    @property
    def kind(self) -> str:
        if self.type3:
            return "Type 3"
        subtype = name_text(self.glyph_dictionary.get(Name.Subtype))
        outlines = "TrueType" if subtype in ("TrueType", "CIDFontType2") else "Type 1"
        if self.program is not None and Name.FontFile3 in self.descriptor:
            outlines = "OpenType" if self.program.get(Name.Subtype) == Name.OpenType else "CFF"
        return f"CID {outlines}" if self.composite else outlines

    @cached_property
    def name(self) -> str:
        names = (self.dictionary.get(Name.BaseFont), self.descriptor.get(Name.FontName))
        return next(filter(None, map(name_text, names)), f"object {self.dictionary.objgen[0]}")

    @cached_property
    def cids(self) -> list[int | None]:
        """The CID of each shown code. It is None in a simple font or with a predefined CMap."""
        codes = list(self.numbers)
        if not self.composite:
            return [None] * len(codes)
        base = cmaps.parent(self.cmap) or self.cmap_name
        inherited: Sequence[int | None] = [None] * len(codes)
        if base.startswith("Identity") or not (base or b"begincid" in self.cmap):
            inherited = [int.from_bytes(code) for code in codes]
        elif base and self.cmap:
            inherited = probe.cids(base, codes)
        own = cmaps.cids(self.cmap, codes)
        return [cid if mine is None else mine for mine, cid in zip(own, inherited, strict=True)]

    @cached_property
    def glyph_ids(self) -> dict[bytes, int]:
        """The glyph index of each code in a composite TrueType font (9.7.4.2)."""
        table = data(self.glyph_dictionary.get(Name.CIDToGIDMap))
        return {
            code: int.from_bytes(table[2 * cid : 2 * cid + 2]) if table else cid
            for code, cid in zip(self.numbers, self.cids, strict=True)
            if cid is not None
        }

    def existing_map(self) -> UnicodeMap:
        given, codes = self.dictionary.get(Name.ToUnicode), list(self.numbers)
        cmap = _with_its_parents(given)
        found = cmaps.to_unicode(cmap)
        if not found.texts and (numbered := cmaps.numbered(cmap, codes)):
            return UnicodeMap(numbered, is_malformed=True)
        if self.composite and (cmaps.parent(cmap) or name_text(given)).startswith("Identity"):
            own = {code: code.decode("utf-16-be", "replace") for code in codes}
            return UnicodeMap(own | found.texts, is_malformed=True)
        is_malformed = (
            found.is_malformed
            or cmaps.parent(cmap) is not None
            or (isinstance(given, Stream) and Name.UseCMap in given)
        )
        if self.splitter not in (cmaps.ONE_BYTE, cmaps.TWO_BYTES):
            return UnicodeMap(found.texts, is_malformed)
        # Viewers compare a map's codes as numbers, so they are padded to the font's code length.
        size = len(self.splitter.pattern)
        padded = ((c.lstrip(b"\0").rjust(size, b"\0"), text) for c, text in found.texts.items())
        return UnicodeMap({code: text for code, text in padded if len(code) == size}, is_malformed)


def _with_its_parents(cmap: object) -> bytes:
    """Join a CMap with those that it includes (table 120), which come first."""
    parts: list[bytes] = []
    while isinstance(cmap, Stream) and len(parts) < _MOST_PARENTS:
        used = cmap.get(Name.UseCMap)
        parts.append(cmaps.without_parent(data(cmap)) if isinstance(used, Stream) else data(cmap))
        if isinstance(used, Name):
            parts.append(used.unparse() + b" usecmap")
        cmap = used
    return b"\n".join(reversed(parts))
