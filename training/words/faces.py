"""The typefaces of `fonts.toml`, which shape text and draw its glyphs."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import freetype
import numpy as np
import uharfbuzz
from numpy.typing import NDArray

from training import sources


@dataclass(frozen=True)
class Bitmap:
    """A glyph's ink, and the offset of its top left corner from the pen, with y upward."""

    pixels: NDArray[np.uint8]
    left: int
    top: int


@dataclass(frozen=True)
class Shaped:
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

    @cached_property
    def characters(self) -> frozenset[str]:
        return frozenset(map(chr, self._shaper.face.unicodes))

    def shape(self, text: str, right_to_left: bool, features: dict[str, bool]) -> list[Shaped]:
        buffer = uharfbuzz.Buffer()
        buffer.add_str(text)
        buffer.guess_segment_properties()
        buffer.direction = "rtl" if right_to_left else "ltr"
        buffer.flags = uharfbuzz.BufferFlags.DO_NOT_INSERT_DOTTED_CIRCLE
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
            raw = bytes(slot.bitmap._FT_Bitmap.buffer[: rows * pitch])
            pixels = np.frombuffer(raw, np.uint8).reshape(rows, pitch)
            self._bitmaps[glyph, pixels_per_em] = Bitmap(pixels, slot.bitmap_left, slot.bitmap_top)
        return self._bitmaps[glyph, pixels_per_em]

    @cached_property
    def _shaper(self) -> uharfbuzz.Font:
        return uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(str(self.path))))

    @cached_property
    def _outlines(self) -> freetype.Face:
        return freetype.Face(str(self.path))


def faces(work: Path) -> Iterator[Face]:
    listed = tomllib.loads(Path(__file__).with_name("fonts.toml").read_text("utf-8"))
    for style, registries in listed.items():
        for registry, fetch in (("debian", sources.debian), ("npm", sources.npm)):
            for entry in registries[registry]:
                paths = {
                    path.name: path
                    for path in sorted(fetch(entry["package"], work).rglob("*.[ot]tf"))
                    if re.search(entry.get("files", "."), path.name) and not path.is_symlink()
                }
                for path in paths.values():
                    weight = entry.get("weight", 1) / len(paths)
                    yield Face(path, style, weight, "held_out" in entry, "variant" in entry)
