"""Write the word reader as the package ships it."""

import json
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from detofu._render.word_images import HEIGHT
from training.words.fit import LABELS
from training.words.network import Reader
from training.words.strips import STYLES, WIDTH

_LARGE = 1000  # weights in a tensor that is worth storing in 16 bits


class _WithChances(nn.Module):
    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.reader = reader

    def forward(self, strips: Tensor) -> tuple[Tensor, Tensor]:
        labels, styles = self.reader(strips)
        return labels.softmax(2), styles


def export(reader: Reader, folder: Path) -> None:
    program = torch.onnx.export(
        _WithChances(reader).eval(),
        (torch.zeros(1, 1, HEIGHT, WIDTH),),
        input_names=["strips"],
        output_names=["chances", "styles"],
        dynamic_shapes=({3: 4 * torch.export.Dim("steps", min=2, max=4096)},),
        opset_version=18,
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        del part.metadata_props[:]  # stack traces, which name the machine's folders
    _halve(graph)
    onnx.save(model, folder / "network.onnx")
    manifest = {"labels": LABELS, "styles": list(STYLES)}
    (folder / "labels.json").write_text(json.dumps(manifest, ensure_ascii=False) + "\n", "utf-8")


def _halve(graph: onnx.GraphProto) -> None:
    """Store the weights in 16 bits. The runtime widens them once, as it loads them."""
    for tensor in graph.initializer:
        weights, name = numpy_helper.to_array(tensor), tensor.name
        if weights.dtype == np.float32 and weights.size > _LARGE:
            tensor.CopyFrom(numpy_helper.from_array(weights.astype(np.float16), f"{name}.half"))
            graph.node.insert(
                0, helper.make_node("Cast", [tensor.name], [name], to=TensorProto.FLOAT)
            )
