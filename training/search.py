"""The ONNX graph that finds the shapes whose prototypes are nearest to an embedding."""

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, numpy_helper

from training.graphs import Graph
from training.network import EMBEDDING

_SHORTLIST = 12
# Four standard deviations of a unit vector's parts, in 7 bits: with 8, sums overflow without VNNI.
_STEP, _ZERO, _HIGHEST = np.float32(0.32 / 64), np.uint8(64), np.uint8(127)
_LARGEST_GROUP = 32  # shapes


def as_onnx(scales: NDArray[np.float32], priors: NDArray[np.float32]) -> onnx.ModelProto:
    """A shape's fit is its scale times the product with its prototype. Priors count in the rank."""
    graph = Graph()
    graph.input("embeddings", TensorProto.FLOAT, ["glyphs", EMBEDDING])
    graph.supplied("prototypes", TensorProto.INT8, [EMBEDDING, len(scales)])
    rounded = graph.node("QuantizeLinear", "embeddings", _STEP, _ZERO)
    clipped = graph.node("Clip", rounded, "", _HIGHEST)
    operands = clipped, "prototypes", _STEP, scales, _ZERO, "", priors
    scores = graph.node("com.microsoft.MatMulIntegerToFloat", *operands)
    best, shapes = _highest(graph, scores, len(scales))
    fits = graph.node("Sub", best, graph.node("Gather", priors, shapes))
    graph.output(shapes, "shapes", TensorProto.INT64, ["glyphs", _SHORTLIST])
    graph.output(fits, "fits", TensorProto.FLOAT, ["glyphs", _SHORTLIST])
    return graph.model()


def priors_of(serialised: bytes) -> NDArray[np.float32]:
    """The priors that `as_onnx` was given."""
    model = onnx.load_from_string(serialised)
    [name] = (node.input[0] for node in model.graph.node if node.op_type == "Gather")
    [priors] = (tensor for tensor in model.graph.initializer if tensor.name == name)
    return numpy_helper.to_array(priors)


def _highest(graph: Graph, scores: str, count: int) -> tuple[str, str]:
    """The best scores all lie in the groups with the best maxima, which are quicker to rank."""
    size = max(size for size in range(1, _LARGEST_GROUP + 1) if count % size == 0)
    groups = count // size
    table = graph.node("Reshape", scores, np.int64([-1, size, groups]))
    _, best_groups = _ranked(graph, graph.node("ReduceMax", table, np.int64([1])))
    members = graph.node("Add", best_groups, np.arange(size)[:, None] * groups)
    members = graph.node("Flatten", members)
    best, places = _ranked(graph, graph.node("GatherElements", scores, members, axis=1))
    return best, graph.node("GatherElements", members, places, axis=1)


def _ranked(graph: Graph, scores: str) -> list[str]:
    return graph.results(2, "TopK", scores, np.int64([_SHORTLIST]))
