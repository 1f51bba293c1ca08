"""Tell each font's weight, slant and pitch.

A broken font often has no name, and producers write any number as a descriptor's /StemV. So the
glyphs themselves are measured, and the name decides only where they leave a doubt.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pikepdf import Name

from detofu._pdf.handles import FontUse, ParsedDocument
from detofu._pdf.objects import number
from detofu._render import glyph_cells
from detofu._scripts.properties import is_ideographic, script
from detofu._structure.geometry import median
from detofu._text.page import PageText
from detofu._text.styles import Style
from detofu._values import Bools, Floats, Ints, Texts

# Font descriptors: ISO 32000-1, 9.8
_FIXED_PITCH, _ITALIC, _FORCE_BOLD = 1, 1 << 6, 1 << 18
_SEMIBOLD = 600
_LEAST_ANGLE = 5  # degrees

# Stems, in ems. Text faces have 0.06 to 0.095, and their bolds have 0.105 to 0.17.
_SURELY_REGULAR, _BOLD_STEM = 0.065, 0.104
_SHORTEST_STEM = 0.25
_THICKEST_STEM = 0.3  # a longer run of ink lies along a horizontal stroke
_CAPITAL_STEM = 1.1  # times that of a small letter
_IDEOGRAPH_STEM = 0.9
_SAMPLES = 7  # glyphs of each font
_UPRIGHT_LETTERS = "nhmiludrpbtkнпицшчлгηιπHILEFTDPRBUНПШЦГТΗΠΓΤ"  # the plainest stems first
_SHEARS = np.arange(0, 0.4, 0.05)
_LEAST_SHEAR = 0.1

_NARROW, _WIDE = frozenset("fijlrtI.,:;()[]/-'!"), frozenset("abdeghmnopquwABCDGHMNOQRUVW")
_SAME_ADVANCE = 0.01  # ems
_HALF_WIDTH, _WIDEST_PITCH = 0.5, 0.8  # ems

_BOLD_NAME = re.compile(
    r"(?i:bold|black|heavy|demi(?!light)|simhei|黑体)|-Medi(?:Ital)?$|(?:CM|SF)(?:SS)?BX|W[6-9]\b"
    r"|[-_](?:[DE]?B|Bd\w*)(?:$|-)"
)
_ITALIC_NAME = re.compile(r"(?i:ital|oblique|slanted)|It$")
_MONOSPACED_NAME = re.compile(
    r"(?i:mono(?!type)|courier|consol|typewriter)|(?:CM|SF)\w?TT|NimbusMon"
)


class Typeface(NamedTuple):
    name: str
    stem: float = 0  # the usual thickness of an upright stroke in ems, or 0 if none is drawn
    bold: bool = False
    italic: bool = False
    monospaced: bool = False


class FaceShares(NamedTuple):
    """The typefaces of a text. Shares are of its clusters."""

    counts: dict[Typeface, int]
    main: Typeface
    bold: float
    italic: float
    monospaced: float

    @classmethod
    def of(cls, runs: Iterable[tuple[Typeface, int]]) -> "FaceShares":
        """Each run is a typeface and a number of clusters. There must be at least one."""
        counts: dict[Typeface, int] = {}
        total = bold = italic = monospaced = 0
        for face, count in runs:
            counts[face] = counts.get(face, 0) + count
            total += count
            bold += count * face.bold
            italic += count * face.italic
            monospaced += count * face.monospaced
        main = max(counts, key=counts.__getitem__)
        return cls(counts, main, bold / total, italic / total, monospaced / total)


def typefaces(parsed: ParsedDocument, texts: Texts) -> list[Typeface]:
    """The typeface of each font. `texts` has the decided text of each glyph."""
    given = np.array([glyph.advance for glyph in parsed.glyphs], float)
    advances = given.copy()
    for page in parsed.pages:  # their marks have the true size of a Type 3 font
        advances[page.glyphs] = page.advances
    is_east_asian = any(is_ideographic(text[:1]) for text in texts)
    found: dict[tuple[object, ...], Typeface] = {}
    faces = []
    for font in parsed.fonts:
        own = texts[font.glyphs].tolist()
        drawn = given[font.glyphs]
        scales = np.divide(advances[font.glyphs], drawn, np.ones(len(own)), where=drawn > 0)
        stem, shear = _strokes(font, own, scales)
        face = Typeface(
            font.info.name,
            round(stem, 3),
            _is_bold(font, stem),
            _is_italic(font, shear),
            _is_monospaced(font, own, advances[font.glyphs], is_east_asian),
        )
        # Subsets of one typeface must compare equal, though their samples differ.
        faces.append(found.setdefault(face._replace(stem=0), face))
    return faces


class FaceTable:
    """The typeface of each font, and then of each font as it looks when stroked.

    A word processor makes up for a bold that a font lacks by stroking its outlines.
    """

    def __init__(self, of_fonts: Sequence[Typeface]) -> None:
        stroked = (face._replace(stem=max(face.stem, _BOLD_STEM), bold=True) for face in of_fonts)
        self.faces, self._fonts = [*of_fonts, *stroked], len(of_fonts)
        styles = (
            n.bold * Style.BOLD + n.italic * Style.ITALIC + n.monospaced * Style.CODE
            for n in self.faces
        )
        self.styles: Ints = np.fromiter(styles, np.uint8)

    def of_marks(self, page: PageText, rows: Ints | slice = slice(None)) -> Ints:
        """The index among the `faces` of some marks."""
        marks = page.marks
        fonts: Ints = page.spellings.fonts[marks.glyphs[rows]]
        if not marks.stroked:
            return fonts
        return fonts + self._fonts * np.isin(marks.strings[rows], marks.stroked, kind="table")


def _flags(font: FontUse) -> int:
    return int(number(font.descriptor.get(Name.Flags)) or 0)


def _is_bold(font: FontUse, stem: float) -> bool:
    if stem >= _BOLD_STEM:
        return True
    if 0 < stem < _SURELY_REGULAR:
        return False
    weight = number(font.descriptor.get(Name.FontWeight)) or 0
    is_declared = weight >= _SEMIBOLD or _flags(font) & _FORCE_BOLD
    return bool(is_declared or _BOLD_NAME.search(font.info.name))


def _is_italic(font: FontUse, shear: float | None) -> bool:
    if shear is not None:
        return shear >= _LEAST_SHEAR
    angle = number(font.descriptor.get(Name.ItalicAngle)) or 0
    is_declared = abs(angle) >= _LEAST_ANGLE or _flags(font) & _ITALIC
    return bool(is_declared or _ITALIC_NAME.search(font.info.name))


def _is_monospaced(font: FontUse, texts: list[str], advances: Floats, is_east_asian: bool) -> bool:
    pitches = advances[[text.isascii() and bool(text.strip()) for text in texts]]
    if not len(pitches) or np.ptp(pitches) > _SAME_ADVANCE or not 0 < pitches[0] < _WIDEST_PITCH:
        return False
    is_named = bool(_MONOSPACED_NAME.search(font.info.name))
    # East Asian text faces give every Latin letter half an em.
    if is_east_asian and abs(pitches[0] - _HALF_WIDTH) < _SAME_ADVANCE:
        return is_named
    if _NARROW.intersection(texts) and _WIDE.intersection(texts):
        return True
    return is_named or bool(_flags(font) & _FIXED_PITCH)


def _strokes(font: FontUse, texts: list[str], scales: Floats) -> tuple[float, float | None]:
    """A font's stem in ems, and its shear if it has letters whose stems are otherwise upright."""
    places = {text: at for at, text in enumerate(texts) if len(text) == 1 and text.isalnum()}
    upright = [places[letter] for letter in _UPRIGHT_LETTERS if letter in places]
    # Ideographs have upright strokes too, while kana have mostly slanting ones.
    ideographs = [at for text, at in places.items() if script(text) == "Hani"]
    samples = (upright or ideographs or list(places.values()))[:_SAMPLES]
    if not (samples and font.info.drawable):
        return 0, None
    codes = [font.drawable_codes[at] for at in samples]
    (cells,) = glyph_cells.fitted_cells(
        font.drawable_copy, codes, scale=1 / font.em, mirrored=font.mirrored
    )
    ink = _InkedPixels.of(cells)
    stems = _stems(ink, len(cells))
    if not (has_stem := stems > 0).any():
        return 0, None
    stems = stems * scales[samples] / [_relative_stem(texts[at]) for at in samples]
    return median(stems[has_stem]), _shear(ink, has_stem) if upright else None


def _relative_stem(char: str) -> float:
    if is_ideographic(char):
        return _IDEOGRAPH_STEM
    return 1 if unicodedata.category(char) == "Ll" else _CAPITAL_STEM


class _InkedPixels(NamedTuple):
    """The pixels that have ink in some glyphs' cells, row after row."""

    cells: Ints
    rows: Ints
    columns: Ints
    shades: Floats  # from 0 to 1

    @classmethod
    def of(cls, cells: NDArray[np.uint8]) -> "_InkedPixels":
        places = np.flatnonzero(cells > 0)
        numbers, rows, columns = np.unravel_index(places, cells.shape)
        return cls(numbers, rows, columns, cells.take(places) / 255)


def _stems(ink: _InkedPixels, count: int) -> Floats:
    """Each cell's median length of the runs of ink across stems, in ems, or 0. Grey counts too."""
    starts = np.flatnonzero(np.diff(ink.columns, prepend=-2) != 1)
    lengths = np.add.reduceat(ink.shades, starts) / glyph_cells.EM
    cells = np.where(lengths < _THICKEST_STEM, ink.cells[starts], -1)
    across_stems = (lengths[cells == cell] for cell in range(count))
    least = _SHORTEST_STEM * glyph_cells.EM
    return np.array([median(own) if len(own) > least else 0 for own in across_stems])


def _shear(ink: _InkedPixels, wanted: Bools) -> float:
    """The shear that, when it is undone, gathers the wanted cells' ink into the fewest columns."""
    width = 2 * int(ink.rows.max() + ink.columns.max())  # The cells are laid side by side.
    columns, shades = ink.columns + width * ink.cells, ink.shades * wanted[ink.cells]
    shifts = np.rint(np.outer(_SHEARS, range(ink.rows.max() + 1))).astype(int)
    profiles = (np.bincount(columns + shift[ink.rows], shades) for shift in shifts)
    return float(_SHEARS[np.argmax([profile @ profile for profile in profiles])])
