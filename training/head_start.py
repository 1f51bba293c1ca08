"""Start from the 32-bit recogniser of release 0.1, instead of from random numbers."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from training.network import Encoder, Prototypes

# The lengths that the optimisers settle at. They set how far a step turns each vector.
_ROW_LENGTH, _PROTOTYPE_LENGTH = 1.5, 5.0


@torch.no_grad()
def start_from(
    folder: Path, encoder: Encoder, prototypes: Prototypes, batch: tuple[Tensor, Tensor]
) -> None:
    stored = {
        tensor.name: torch.tensor(numpy_helper.to_array(tensor))
        for tensor in onnx.load(folder / "network.onnx").graph.initializer
    }
    encoder.load_state_dict(
        {k: v for k, v in stored.items() if k.endswith(("weight", ".bias"))}, strict=False
    )
    _unfold(encoder.eval(), stored, batch)
    encoder.train()

    vectors = nn.functional.normalize(torch.tensor(np.load(folder / "prototypes.npy").T).float())
    prototypes.vectors.weight.zero_()
    prototypes.vectors.weight[prototypes.get_buffer("parts")[:, 0]] = vectors * _PROTOTYPE_LENGTH


def _unfold(encoder: Encoder, stored: dict[str, Tensor], batch: tuple[Tensor, Tensor]) -> None:
    """The export folded each normalisation into the layer before it. A batch tells them apart."""
    layers = list(encoder.named_modules())
    for (name, layer), (_, norm) in pairwise(layers):
        if not isinstance(norm, nn.BatchNorm1d | nn.BatchNorm2d):
            continue
        weight = layer.get_parameter("weight")
        gains = weight.flatten(1).norm(dim=1).clamp(min=1e-6) / _ROW_LENGTH
        weight /= gains.view(-1, *[1] * (weight.ndim - 1))
        norm.momentum, usual_momentum = 1, norm.momentum
        norm.train()
        encoder(*batch)
        norm.eval()
        norm.momentum = usual_momentum
        mean, variance = norm.get_buffer("running_mean"), norm.get_buffer("running_var")
        norm.weight.copy_(gains * (variance + norm.eps).sqrt())
        norm.bias.copy_(gains * mean + stored[f"{name}.weight_bias"])
