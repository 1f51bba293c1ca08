"""The encoder as an ONNX graph whose convolutions run in 8-bit arithmetic."""

from dataclasses import dataclass

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto
from torch import Tensor, nn
from torch.nn import functional

from detofu._render.framing import SIDE
from training.graphs import Graph
from training.network import EMBEDDING, SMALLEST_INK, Encoder, Residual

# Without VNNI, a CPU adds two products of bytes in 16 bits. 2 * 255 * 64 just fits.
LARGEST_WEIGHT = 64
_CLIPPED = 2e-5  # the share of a layer's outputs that are too large for a byte
_DAMPING = 0.01
_MOST_PATCHES = 40_000

_Pair = tuple[int, int]


@dataclass(frozen=True)
class Bytes:
    """A tensor of the graph, what one of its units is worth, and its values on the sample."""

    name: str
    step: float
    sample: Tensor


@torch.no_grad()
def as_onnx(encoder: Encoder, pictures: Tensor) -> onnx.ModelProto:
    """`pictures` are a sample, on which each layer's range is measured."""
    graph = Graph()
    graph.input("pictures", TensorProto.UINT8, ["glyphs", SIDE, SIDE])
    graph.input("geometry", TensorProto.FLOAT, ["glyphs", 5])
    first, *blocks, _ = encoder.look
    features = _first_convolution(graph, first, pictures)
    for block in blocks:
        if isinstance(block, Residual):
            features = added(graph, features, convolution(graph, block.branch, features))
        else:
            features = convolution(graph, block, features)

    weight, bias = _folded(*encoder.combine[:2])
    split = features.sample[0].numel()
    looks = _product(graph, features, weight[:, :split])
    measures = _linear(graph, _measures(graph, encoder), weight[:, split:] * 2, bias)
    hidden = graph.node("Relu", graph.node("Add", looks, measures))
    vectors = _linear(graph, hidden, *_folded(*encoder.combine[3:]))
    unit_vectors = graph.node("LpNormalization", vectors)
    graph.output(unit_vectors, "embeddings", TensorProto.FLOAT, ["glyphs", EMBEDDING])
    return graph.model()


def _first_convolution(graph: Graph, block: nn.Sequential, pictures: Tensor) -> Bytes:
    """The vector kernels need four channels, so each square of pixels becomes one deep pixel."""
    stride = block[0].stride[0]
    side = SIDE // stride
    squares = graph.node("Reshape", "pictures", np.int64([-1, side, stride, side, stride]))
    squares = graph.node("Transpose", squares, perm=[0, 1, 3, 2, 4])
    squares = graph.node("Reshape", squares, np.int64([-1, side, side, stride**2]))
    squares = graph.node("Transpose", squares, perm=[0, 3, 1, 2])
    weight, bias = _folded(*block[:2])
    weight = functional.pixel_unshuffle(functional.pad(weight, (0, stride - 1) * 2), stride)
    given = Bytes(squares, 1 / 255, functional.pixel_unshuffle(pictures, stride))
    return _convolve(graph, given, weight, bias, stride=(1, 1), padding=(1, 1), dilation=(1, 1))


def convolution(graph: Graph, block: nn.Sequential, given: Bytes) -> Bytes:
    layer = block[0]
    return _convolve(
        graph, given, *_folded(*block[:2]), layer.stride, layer.padding, layer.dilation
    )


def _convolve(
    graph: Graph,
    given: Bytes,
    weight: Tensor,
    bias: Tensor,
    stride: _Pair,
    padding: _Pair,
    dilation: _Pair,
) -> Bytes:
    """A byte cannot be negative, which does the work of the ReLU."""
    sample = functional.conv2d(given.sample, weight, bias, stride, padding, dilation).relu()
    step = _step(sample)
    enough = _MOST_PATCHES // sample[0, 0].numel()
    patches = functional.unfold(given.sample[:enough], weight.shape[2:], dilation, padding, stride)
    whole, steps = _rounded(weight.flatten(1), patches.transpose(1, 2).flatten(0, 1))
    name = graph.node(
        "QLinearConv",
        *_operand(given),
        *(whole.reshape(weight.shape), steps, np.zeros(len(steps), np.int8)),
        *(np.float32(step), np.uint8(0)),
        np.round(bias.numpy() / (steps * given.step)).astype(np.int32),
        strides=stride,
        pads=padding * 2,
        dilations=dilation,
    )
    return Bytes(name, step, sample)


def added(graph: Graph, one: Bytes, other: Bytes) -> Bytes:
    sample = one.sample + other.sample
    step = _step(sample)
    operands = *_operand(one), *_operand(other), np.float32(step), np.uint8(0)
    return Bytes(graph.node("com.microsoft.QLinearAdd", *operands), step, sample)


def _product(graph: Graph, given: Bytes, weight: Tensor) -> str:
    whole, steps = _rounded(weight, given.sample.flatten(1))
    sums = graph.node("MatMulInteger", graph.node("Flatten", given.name), whole.T)
    floats = graph.node("Cast", sums, to=TensorProto.FLOAT)
    return graph.node("Mul", floats, np.float32(steps * given.step))


def _measures(graph: Graph, encoder: Encoder) -> str:
    """What `Encoder.forward` makes of the geometry."""
    size = graph.node("MatMul", "geometry", np.float32([[-1, 0], [0, -1], [1, 0], [0, 1], [0, 0]]))
    known = graph.node("Sign", graph.node("Gather", size, np.int64([0]), axis=1))
    logs = graph.node("Log", graph.node("Add", size, np.float32(SMALLEST_INK)))
    measures = graph.node(
        "Concat",
        graph.node("Mul", "geometry", np.float32(4)),
        graph.node("Mul", logs, known),
        known,
        graph.node("Sub", np.float32(1), known),
        axis=1,
    )
    for layer in encoder.measure[::2]:
        measures = graph.node("Relu", _linear(graph, measures, layer.weight, layer.bias))
    return measures


def _linear(graph: Graph, given: str, weight: Tensor, bias: Tensor) -> str:
    return graph.node("Gemm", given, weight.detach().numpy(), bias.detach().numpy(), transB=1)


def _operand(tensor: Bytes) -> tuple[str, np.float32, np.uint8]:
    return tensor.name, np.float32(tensor.step), np.uint8(0)


def _folded(layer: nn.Module, norm: nn.Module) -> tuple[Tensor, Tensor]:
    """The weight and bias of a layer and its batch normalisation together."""
    weight = layer.get_parameter("weight")
    gain = norm.get_parameter("weight") / (norm.get_buffer("running_var") + norm.eps).sqrt()
    bias = norm.get_parameter("bias") - gain * norm.get_buffer("running_mean")
    return (weight * gain.view(-1, *[1] * (weight.ndim - 1))).contiguous(), bias


def _step(sample: Tensor) -> float:
    return float(np.quantile(sample.numpy(), 1 - _CLIPPED)) / 255


def _rounded(weight: Tensor, inputs: Tensor) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers, and each row's step. Later columns make up for each one's rounding (GPTQ)."""
    steps = weight.abs().amax(dim=1).clamp(min=1e-6) / LARGEST_WEIGHT
    moments = (inputs.T @ inputs).double()
    moments += _DAMPING * moments.diag().mean() * torch.eye(len(moments))
    spread = torch.linalg.cholesky(torch.linalg.inv(moments), upper=True).float()
    columns = (weight / steps[:, None]).T.contiguous()
    for at, column in enumerate(columns):
        whole = column.round().clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT)
        columns[at + 1 :].addr_(spread[at, at + 1 :], (whole - column) / spread[at, at])
        column.copy_(whole)
    return columns.T.numpy().astype(np.int8, order="C"), steps.numpy()
