"""Write the trained recogniser in the form that the package ships."""

import json
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from torch import Tensor

from training import eight_bit, search
from training.batches import Batches
from training.characters import Shape
from training.drawings import Drawings
from training.network import SHARPNESS, Encoder, Prototypes

_RIVALS = 8  # a claimed shape must beat so many of its nearest shapes to be confirmed
_SAMPLE = 2048  # so many drawings calibrate a network's 8-bit quantisation


def export_encoder(encoder: Encoder, batches: Batches, file: Path) -> None:
    torch.manual_seed(0)
    pictures, _, _ = batches.take(_SAMPLE)
    onnx.save(eight_bit.as_onnx(encoder, pictures), file)


def export_shapes(
    prototypes: Prototypes,
    shapes: list[Shape],
    drawings: Drawings,
    emphasis: NDArray[np.float32],
    folder: Path,
) -> None:
    with torch.no_grad():
        vectors = prototypes(torch.arange(len(shapes)))
    whole, scales = quantised(vectors.numpy())
    priors = np.log(emphasis / emphasis.sum())
    np.save(folder / "prototypes.npy", whole)
    np.save(folder / "measures.npy", np.float32([scales, *usual_heights(drawings, len(shapes)).T]))
    np.save(folder / "rivals.npy", rivals(vectors, vectors))
    (folder / "search.onnx").write_bytes(search.as_onnx(scales, priors).SerializeToString())

    plain = [not s.form and [len(text) for text in s.texts] == [1] for s in shapes]
    labels = {
        "odd_level": 0.0,  # `calibration.fit_thresholds` sets it
        "trained": len(shapes),
        "searched": len(shapes),
        "others": [(n, s.form, s.texts) for n, s in enumerate(shapes) if not plain[n]],
        "plain": "".join(s.texts[0] if plain[n] else " " for n, s in enumerate(shapes)),
    }
    (folder / "labels.json").write_text(json.dumps(labels, ensure_ascii=False) + "\n", "utf-8")


def quantised(vectors: NDArray[np.floating]) -> tuple[NDArray[np.int8], NDArray[np.floating]]:
    """A column of 8 bits for each prototype, and the scale that makes its products into fits."""
    steps = np.abs(vectors).max(axis=1) / 127
    return np.round(vectors.T / steps).astype(np.int8, order="C"), steps * SHARPNESS


def rivals(vectors: Tensor, among: Tensor) -> NDArray[np.uint16]:
    """For each vector, the nearest rows of `among` other than itself."""
    nearest = [(rows @ among.T).topk(_RIVALS + 1).indices for rows in vectors.split(256)]
    return torch.cat(nearest)[:, 1:].numpy().astype(np.uint16)


def usual_heights(drawings: Drawings, shape_count: int) -> NDArray[np.floating]:
    """The median bottom and top of each shape's ink."""
    counts = np.bincount(drawings.labels, minlength=shape_count)
    middles = (np.cumsum(counts) - (counts + 1) // 2).clip(max=len(drawings.labels) - 1)
    edges = drawings.geometry[:, 1], drawings.geometry[:, 3]
    return np.column_stack([edge[np.lexsort((edge, drawings.labels))][middles] for edge in edges])
