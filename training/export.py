"""Write the trained recogniser in the form that the package ships."""

import json
import logging
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from detofu._render.framing import SIDE
from training.characters import Shape
from training.drawings import Drawings
from training.network import EMBEDDING, SHARPNESS, Encoder, Prototypes

# A drawing whose best cosine is this low is as likely to be none of our shapes.
_ODD_COSINE = 0.42
_SHORTLIST = 12
_EMBEDDING_STEP = 0.32 / 64  # four standard deviations of a unit vector's parts, in 7 bits


def export(
    encoder: Encoder,
    prototypes: Prototypes,
    shapes: list[Shape],
    drawings: Drawings,
    emphasis: NDArray[np.float32],
    folder: Path,
) -> None:
    with torch.no_grad():
        vectors = prototypes(torch.arange(len(shapes))).numpy()
    steps = np.abs(vectors).max(axis=1) / 127
    scales, priors = steps * SHARPNESS, np.log(emphasis / emphasis.sum())
    np.save(folder / "prototypes.npy", np.round(vectors.T / steps).astype(np.int8, order="C"))
    np.save(folder / "measures.npy", np.float32([scales, *_usual_heights(drawings, len(shapes)).T]))

    model = _as_onnx(encoder)
    _add_shortlist(model.graph, scales, priors)
    onnx.checker.check_model(model)
    onnx.save(model, folder / "network.onnx")

    plain = [not s.form and [len(text) for text in s.texts] == [1] for s in shapes]
    labels = {
        "odd_level": _ODD_COSINE * SHARPNESS,
        "others": [(n, s.form, s.texts) for n, s in enumerate(shapes) if not plain[n]],
        "plain": "".join(s.texts[0] if plain[n] else " " for n, s in enumerate(shapes)),
    }
    (folder / "labels.json").write_text(json.dumps(labels, ensure_ascii=False) + "\n", "utf-8")


def _as_onnx(encoder: Encoder) -> onnx.ModelProto:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    batch = {0: torch.export.Dim("glyphs")}
    program = torch.onnx.export(
        encoder.to(memory_format=torch.contiguous_format),
        (torch.zeros(2, 1, SIDE, SIDE), torch.zeros(2, 5)),
        input_names=["pictures", "geometry"],
        output_names=["embeddings"],
        dynamic_shapes=(batch, batch),
        opset_version=18,
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        del part.metadata_props[:]  # stack traces, which name the machine's folders
    return model


def _add_shortlist(graph: onnx.GraphProto, scales: NDArray, priors: NDArray) -> None:
    """Rank the shapes in 8-bit arithmetic. The prototypes are an input, so they can be mapped.

    The embedding gets only 7 bits: with 8, the sums overflow on CPUs without VNNI.
    """
    constants = {
        "step": np.float32(_EMBEDDING_STEP),
        "zero": np.uint8(64),
        "highest": np.uint8(127),
        "scales": np.float32(scales * _EMBEDDING_STEP),
        "priors": np.float32(priors),
        "count": np.int64([_SHORTLIST]),
    }
    graph.initializer.extend(
        numpy_helper.from_array(np.asarray(v), k) for k, v in constants.items()
    )
    graph.input.append(
        helper.make_tensor_value_info("prototypes", TensorProto.INT8, [EMBEDDING, len(scales)])
    )
    graph.output.append(
        helper.make_tensor_value_info("shortlist", TensorProto.INT64, ["glyphs", _SHORTLIST])
    )
    graph.node.extend(
        [
            helper.make_node("QuantizeLinear", ["embeddings", "step", "zero"], ["rounded"]),
            helper.make_node("Clip", ["rounded", "", "highest"], ["clipped"]),
            helper.make_node("MatMulInteger", ["clipped", "prototypes", "zero"], ["sums"]),
            helper.make_node("Cast", ["sums"], ["floats"], to=TensorProto.FLOAT),
            helper.make_node("Mul", ["floats", "scales"], ["likelihoods"]),
            helper.make_node("Add", ["likelihoods", "priors"], ["scores"]),
            helper.make_node("TopK", ["scores", "count"], ["best", "shortlist"]),
        ]
    )


def _usual_heights(drawings: Drawings, shape_count: int) -> NDArray[np.floating]:
    """The median bottom and top of each shape's ink."""
    counts = np.bincount(drawings.labels, minlength=shape_count)
    middles = (np.cumsum(counts) - (counts + 1) // 2).clip(max=len(drawings.labels) - 1)
    edges = drawings.geometry[:, 1], drawings.geometry[:, 3]
    return np.column_stack([edge[np.lexsort((edge, drawings.labels))][middles] for edge in edges])
