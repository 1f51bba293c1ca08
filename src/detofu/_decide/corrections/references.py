"""Match glyphs against reference fonts: the typefaces that the PDF's fonts were taken from."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from detofu._decide.texts import is_meaningful, spelt_out
from detofu._pdf.handles import FontUse
from detofu._render import font_file, glyph_cells
from detofu._values import Decision, Drawings, Floats
from detofu.errors import InputError
from detofu.values import Reason

_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
# A producer that converts outlines rounds them, which moves an edge by part of a pixel.
_BOX_TOLERANCE, _INK_TOLERANCE = 1.1 / glyph_cells.EM, 4.0
_ADVANCE_TOLERANCE = 0.01
# the share of a font's glyphs that must match, since a bar or a dot matches any typeface
_LEAST_SHARE = 0.5


@dataclass(frozen=True)
class ReferenceFace:
    texts: list[list[str]]
    pictures: NDArray[np.uint8]
    geometry: Floats

    def texts_of(self, picture: NDArray[np.uint8], geometry: Floats) -> list[str]:
        """The characters of the reference glyphs that match this drawing best, if any match."""
        rows = np.flatnonzero(np.abs(self.geometry[:, 4] - geometry[4]) < _ADVANCE_TOLERANCE)
        rows = rows[np.abs(self.geometry[rows, :4] - geometry[:4]).max(axis=1) < _BOX_TOLERANCE]
        errors = np.abs(self.pictures[rows] - picture.astype(np.int16)).mean(axis=(1, 2))
        nearest = rows[errors <= min(errors.min(initial=255) * 1.05, _INK_TOLERANCE)]
        return [text for row in nearest for text in self.texts[row]]


def load(folder: str | os.PathLike[str]) -> list[ReferenceFace]:
    place = Path(folder)
    if not place.exists():
        raise InputError(f"{folder}: no such folder of reference fonts")
    found = (path for path in (place, *place.rglob("*")) if path.suffix.lower() in _SUFFIXES)
    files = sorted(path for path in found if path.is_file() and not path.name.startswith("."))
    if not files:
        raise InputError(f"{folder}: it has no fonts ({', '.join(_SUFFIXES)})")
    return [face for path in files for face in _faces(path, path.stat().st_mtime_ns)]


@lru_cache(maxsize=256)
def _faces(path: Path, _modified: int) -> list[ReferenceFace]:
    from fontTools.ttLib import TTCollection, TTFont  # slow to import, and seldom needed

    try:
        with path.open("rb") as file:
            collection = path.suffix.lower().endswith("c")
            faces = TTCollection(file, lazy=True) if collection else [TTFont(file, lazy=True)]
            return [_drawn(face) for face in faces]
    except Exception as error:  # fontTools raises errors of any type for a damaged table
        raise InputError(f"{path}: this reference font cannot be read ({error})") from error


def _drawn(face: Any) -> ReferenceFace:
    texts = defaultdict(list)
    for point, name in sorted((face.getBestCmap() or {}).items()):
        if is_meaningful(chr(point)):
            texts[name].append(unicodedata.normalize("NFC", spelt_out(chr(point))))
    advances = [face["hmtx"][name][0] / face["head"].unitsPerEm for name in texts]
    codes = [font_file.code(face, name) for name in texts]
    pictures, boxes = glyph_cells.draw(font_file.embed(face), codes)
    return ReferenceFace(list(texts.values()), pictures, np.column_stack([boxes, advances]))


def matched(
    font: FontUse, drawings: Drawings, decisions: list[Decision], faces: Sequence[ReferenceFace]
) -> Iterator[tuple[int, Decision]]:
    """New decisions for the font's recovered glyphs, from the face that has most of its glyphs."""
    inked = font.glyphs[drawings.inked[font.glyphs]].tolist() if faces else []
    if all(decisions[glyph].reason is Reason.KEPT for glyph in inked):
        return
    by_face = (
        {
            g: texts
            for g in inked
            if (texts := face.texts_of(drawings.pictures[g], drawings.geometry[g]))
        }
        for face in faces
    )
    found = max(by_face, key=len)
    if len(found) < _LEAST_SHARE * len(inked):
        return
    for glyph, texts in found.items():
        if decisions[glyph].reason is not Reason.KEPT:
            yield glyph, _chosen(list(dict.fromkeys(texts)), decisions[glyph])


def _chosen(texts: list[str], decision: Decision) -> Decision:
    """Choose among characters with one drawing, by the probabilities that they already have."""
    weights = dict([*decision.runners_up, (decision.text, decision.confidence)])
    shares = {text: weights.get(text, 0) + 1e-6 for text in texts}
    total = sum(shares.values())
    ranked = sorted(((text, share / total) for text, share in shares.items()), key=lambda p: -p[1])
    return Decision(*ranked[0], Reason.REFERENCE, tuple(ranked[1:4]))
