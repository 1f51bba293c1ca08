"""Files from one source often embed the very same fonts, whose glyphs need be drawn only once."""

import hashlib

import numpy as np
import pikepdf
from numpy.typing import NDArray

from detofu._pdf.handles import FontUse
from detofu._render.glyph_cells import draw
from detofu._values import Floats

_MOST_REMEMBERED = 10_000  # glyphs, across the files of a run

_Key = tuple[bytes, float, bool, bytes]  # the font's digest, em and mirroring, and the code
_remembered: dict[_Key, tuple[NDArray[np.uint8], Floats]] = {}


def drawn_once(font: FontUse, codes: list[bytes]) -> tuple[NDArray[np.uint8], Floats]:
    """As `glyph_cells.draw`."""
    digest = _digest(font.drawable_copy)
    keys = {code: (digest, font.em, font.mirrored, code) for code in codes}
    found = {code: known for code, key in keys.items() if (known := _remembered.get(key))}
    if new := [code for code in keys if code not in found]:
        drawn = draw(font.drawable_copy, new, scale=1 / font.em, mirrored=font.mirrored)
        found.update(zip(new, zip(*drawn, strict=True), strict=True))
        if len(_remembered) > _MOST_REMEMBERED:
            _remembered.clear()
        _remembered.update((keys[code], found[code]) for code in new)
    pictures, boxes = zip(*(found[code] for code in codes), strict=True)
    return np.array(pictures), np.array(boxes)


def _digest(font: pikepdf.Object) -> bytes:
    """Of all that the font refers to. A copy numbers its objects alike, whatever the file."""
    digest = hashlib.sha256()
    with pikepdf.new() as pdf:
        pdf.copy_foreign(font)
        for part in pdf.objects:
            if isinstance(part, pikepdf.Stream):
                digest.update(part.stream_dict.unparse() + part.read_raw_bytes())
            elif isinstance(part, pikepdf.Object):
                digest.update(part.unparse(resolved=True))
            else:  # pikepdf gives a number as one of Python's
                digest.update(f"{part} ".encode())
    return digest.digest()
