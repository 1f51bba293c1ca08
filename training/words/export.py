"""Write the word reader as the package ships it, with its convolutions in 8 bits."""

import json
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto
from torch import Tensor
from torch.nn import functional

from detofu._render.word_images import HEIGHT
from training.eight_bit import Bytes, added, convolution
from training.graphs import Graph
from training.words.network import FEATURES, SQUARE, Encoder, Outputs, Residual
from training.words.styles import LABELS, STYLES


@torch.no_grad()
def export(encoder: Encoder, outputs: Outputs, pictures: Tensor, folder: Path) -> None:
    """`pictures` are a sample, on which each layer's range is measured."""
    graph = Graph()
    graph.input("strip", TensorProto.UINT8, [HEIGHT, "columns"])
    squares = graph.node("Reshape", "strip", np.int64([1, HEIGHT // SQUARE, SQUARE, -1, SQUARE]))
    squares = graph.node("Transpose", squares, perm=[0, 1, 3, 2, 4])
    squares = graph.node("Reshape", squares, np.int64([1, HEIGHT // SQUARE, -1, SQUARE**2]))
    squares = graph.node("Transpose", squares, perm=[0, 3, 1, 2])
    features = Bytes(squares, 1 / 255, functional.pixel_unshuffle(pictures, SQUARE))
    for block in encoder:
        if isinstance(block, Residual):
            features = added(graph, features, convolution(graph, block.branch, features))
        else:
            features = convolution(graph, block, features)
    steps = graph.node("Transpose", features.name, perm=[0, 2, 3, 1])
    slots = graph.node("Reshape", steps, np.int64([-1, FEATURES]))
    graph.output(slots, "features", TensorProto.UINT8, ["slots", FEATURES])
    onnx.save(graph.model(), folder / "network.onnx")

    # A row for each style and then for each label: its weights, and last its bias.
    rows = [
        torch.cat([layer.weight * features.step, layer.bias[:, None]], dim=1)
        for layer in (outputs.styles, outputs.labels)
    ]
    np.save(folder / "outputs.npy", torch.cat(rows).half().numpy())
    manifest = {"labels": LABELS, "styles": STYLES}
    (folder / "labels.json").write_text(json.dumps(manifest, ensure_ascii=False) + "\n", "utf-8")
