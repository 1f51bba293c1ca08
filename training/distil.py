"""Train the quick network to give the embeddings that the full one gives."""

from pathlib import Path

import torch
from torch import Tensor

from detofu._classify import runtime
from training.batches import Batches
from training.descent import descend
from training.network import Encoder, quick_encoder

_STEPS, _BATCH = 4000, 256
_SLOWING = 0.8  # of the steps


def distil(full_network: bytes, batches: Batches, checkpoint: Path) -> Encoder:
    """The teacher is the exported network, which is several times quicker than PyTorch's."""
    torch.manual_seed(0)
    encoder, teacher = quick_encoder(), runtime.session(full_network)

    def loss() -> tuple[Tensor, float]:
        pictures, geometry, _ = batches.take(_BATCH)
        levels = (pictures[:, 0] * 255).round().byte()
        [taught] = teacher.run(None, {"pictures": levels.numpy(), "geometry": geometry.numpy()})
        distance = 1 - (encoder(pictures, geometry) * torch.from_numpy(taught)).sum(dim=1).mean()
        return distance, distance.item()

    descend([encoder], loss, _SLOWING, _STEPS, checkpoint)
    return encoder.eval()
