"""Draw the examples with the renderer that the package ships, a file for each face."""

import zlib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from numpy.typing import NDArray

from detofu._render import font_file
from detofu._render.glyph_cells import draw
from training import glyphs, sources
from training.characters import Shape, repertoire

# A face draws every shape of at least this emphasis, and a share of the rarer ones.
_ALWAYS_DRAWN = 1.8
_FOREIGN_PER_FACE = 400


@dataclass(frozen=True)
class Drawings:
    pictures: NDArray[np.uint8]
    geometry: NDArray[np.float32]  # the ink box and the advance, in ems
    labels: NDArray[np.int64]


def draw_all(
    work: Path,
    faces: list[sources.Face],
    shapes: list[Shape],
    emphasis: NDArray[np.float32],
    workers: int,
) -> None:
    label_of = {(text, s.form): n for n, s in enumerate(shapes) for text in s.texts or [""]}
    job = partial(
        _draw_face, work=work, folder=_folder(work, shapes), label_of=label_of, emphasis=emphasis
    )
    with ProcessPoolExecutor(workers) as pool:
        list(pool.map(job, faces))


def load(work: Path, faces: list[sources.Face], shapes: list[Shape]) -> Drawings:
    folder = _folder(work, shapes)
    paths = dict.fromkeys(_file(folder, face) for face in faces)
    files = [dict(np.load(path)) for path in paths]
    pictures, geometry, labels = (
        np.concatenate([file[key] for file in files]) for key in ("pictures", "geometry", "labels")
    )
    return Drawings(pictures, geometry, labels)


def _folder(work: Path, shapes: list[Shape]) -> Path:
    """A label is a place in the list of shapes, so a changed list needs new drawings."""
    return work / f"drawings-{zlib.crc32(repr(shapes).encode()):08x}"


def _file(folder: Path, face: sources.Face) -> Path:
    return folder / f"{face.path.stem}-{face.language or face.foreign}.npz"


def _draw_face(
    face: sources.Face,
    work: Path,
    folder: Path,
    label_of: dict[tuple[str, str], int],
    emphasis: NDArray[np.float32],
) -> None:
    target = _file(folder, face)
    if target.exists():
        return
    random = np.random.default_rng(zlib.crc32(target.name.encode()))
    font = TTFont(face.path, fontNumber=face.face, lazy=True)
    embedded = font_file.embed(font)
    if face.foreign:
        found = list(glyphs.foreign_examples(font, face.foreign))
        found = [found[n] for n in random.permutation(len(found))[:_FOREIGN_PER_FACE]]
    else:
        national = repertoire(face.language, sources.unihan(work)) if face.language else None
        found = list(glyphs.examples(font, national))
    known = sorted({(name, label_of[t, form]) for name, t, form in found if (t, form) in label_of})
    chosen = [pair for pair in known if random.random() * _ALWAYS_DRAWN < emphasis[pair[1]]]
    pictures, boxes = draw(embedded, [font_file.code(font, name) for name, _ in chosen])
    labels = np.array([label for _, label in chosen])
    advances = np.array([font["hmtx"][name][0] for name, _ in chosen]) / font["head"].unitsPerEm
    geometry = np.column_stack([boxes, advances]).astype(np.float32)

    # A drawing that many characters share is a placeholder.
    digests = [
        zlib.crc32(picture) ^ zlib.crc32(box) for picture, box in zip(pictures, boxes, strict=True)
    ]
    sharers = Counter(digest for digest, _ in set(zip(digests, labels, strict=True)))
    real = boxes.any(axis=1) & np.array([sharers[digest] <= 5 for digest in digests])

    target.parent.mkdir(exist_ok=True)
    part = target.with_suffix(".part.npz")
    np.savez(part, pictures=pictures[real], geometry=geometry[real], labels=labels[real])
    part.rename(target)
    print(f"{target.stem}: {real.sum()} of {len(real)} glyphs", flush=True)
