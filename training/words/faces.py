"""The typefaces of `fonts.toml`, which shape text and draw its glyphs."""

import ctypes
import json
import re
import subprocess
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import freetype
import numpy as np
import uharfbuzz
from fontTools.ttLib import TTFont
from numpy.typing import NDArray

from training import sources

ZWJ, ZWNJ = "\u200d", "\u200c"
_FLAGS = (
    uharfbuzz.BufferFlags.DO_NOT_INSERT_DOTTED_CIRCLE
    | uharfbuzz.BufferFlags.REMOVE_DEFAULT_IGNORABLES
)


@dataclass(frozen=True)
class Bitmap:
    """A glyph's ink, and the offset of its top left corner from the pen, with y upward."""

    pixels: NDArray[np.uint8]
    left: int
    top: int


class Shaped(NamedTuple):
    """A glyph as HarfBuzz placed it, in ems."""

    glyph: int
    x: float
    y: float
    advance: float


class Face:
    def __init__(
        self, path: Path, style: str, weight: float, held_out: bool, variant: bool
    ) -> None:
        self.path, self.style, self.weight, self.held_out = path, style, weight, held_out
        self.variant = variant
        self._bitmaps: dict[tuple[int, int], Bitmap] = {}
        self._joins: dict[str, bool] = {}

    @cached_property
    def characters(self) -> frozenset[str]:
        return frozenset(map(chr, self._shaper.face.unicodes)) | {ZWJ, ZWNJ}

    def joins(self, conjunct: str) -> bool:
        """Does it draw a letter, a virama and a letter in any way but with the virama shown?"""
        if conjunct not in self._joins:
            joined, apart = (
                [shaped.glyph for shaped in self.shape(text, False, {})]
                for text in (conjunct, conjunct[:2] + ZWNJ + conjunct[2:])
            )
            self._joins[conjunct] = joined != apart
        return self._joins[conjunct]

    def shape(self, text: str, right_to_left: bool, features: dict[str, bool]) -> list[Shaped]:
        buffer = uharfbuzz.Buffer()
        buffer.add_str(text)
        buffer.guess_segment_properties()
        buffer.direction = "rtl" if right_to_left else "ltr"
        buffer.flags = _FLAGS
        uharfbuzz.shape(self._shaper, buffer, features)
        em = self._shaper.face.upem
        return [
            Shaped(glyph.codepoint, place.x_offset / em, place.y_offset / em, place.x_advance / em)
            for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
        ]

    def bitmap(self, glyph: int, pixels_per_em: int) -> Bitmap:
        if (glyph, pixels_per_em) not in self._bitmaps:
            self._outlines.set_pixel_sizes(0, pixels_per_em)
            flags = freetype.FT_LOAD_RENDER | freetype.FT_LOAD_NO_HINTING
            self._outlines.load_glyph(glyph, flags | freetype.FT_LOAD_NO_BITMAP)
            slot = self._outlines.glyph
            rows, pitch = slot.bitmap.rows, slot.bitmap.pitch
            # The public `buffer` builds a list, a pixel at a time.
            raw = ctypes.string_at(slot.bitmap._FT_Bitmap.buffer, rows * pitch)
            pixels = np.frombuffer(raw, np.uint8).reshape(rows, pitch)
            self._bitmaps[glyph, pixels_per_em] = Bitmap(pixels, slot.bitmap_left, slot.bitmap_top)
        return self._bitmaps[glyph, pixels_per_em]

    @cached_property
    def _shaper(self) -> uharfbuzz.Font:
        return uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(str(self.path))))

    @cached_property
    def _outlines(self) -> freetype.Face:
        return freetype.Face(str(self.path))


class GraphiteFace(Face):
    """Only the `hb-shape` command runs its rules, which is too slow to train on."""

    def shape(self, text: str, right_to_left: bool, features: dict[str, bool]) -> list[Shaped]:
        direction = f"--direction={'rtl' if right_to_left else 'ltr'}"
        options = ["--shapers=graphite2", "--output-format=json", "--no-glyph-names", direction]
        shaped = subprocess.run(
            ["hb-shape", *options, f"--text={text}", self.path], check=True, capture_output=True
        )
        em = self._shaper.face.upem
        return [
            Shaped(glyph["g"], glyph["dx"] / em, glyph["dy"] / em, glyph["ax"] / em)
            for glyph in json.loads(shaped.stdout)
        ]


def faces(work: Path) -> Iterator[Face]:
    listed = tomllib.loads(Path(__file__).with_name("fonts.toml").read_text("utf-8"))
    for style, registries in listed.items():
        for registry, fetch in (("debian", sources.debian), ("npm", sources.npm)):
            for entry in registries.get(registry, []):
                paths = _font_files(fetch(entry["package"], work), entry.get("files", "."))
                for path in paths:
                    weight = entry.get("weight", 1) / len(paths)
                    kind = GraphiteFace if "graphite" in entry else Face
                    yield kind(path, style, weight, "held_out" in entry, "variant" in entry)


def _font_files(folder: Path, pattern: str) -> list[Path]:
    for packed in folder.rglob("*.woff"):  # which HarfBuzz does not read
        if re.search(pattern, packed.name) and not packed.with_suffix(".ttf").exists():
            font = TTFont(packed)
            font.flavor = None
            font.save(packed.with_suffix(".ttf"))
    found = (path for path in sorted(folder.rglob("*.[ot]tf")) if not path.is_symlink())
    return list({path.name: path for path in found if re.search(pattern, path.name)}.values())
