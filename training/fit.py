"""Train the recogniser to tell the shapes apart."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from training.batches import Batches
from training.characters import Shape
from training.descent import descend
from training.muon import FAST_BFLOAT16
from training.network import SHARPNESS, Encoder, Prototypes, full_encoder

_SEEN, _LEARNT = 1536, 256  # glyphs in each step
_LEAST_INTEREST = 0.015
_SLOWING = 0.6  # of the steps
_RIVALS = 14_000  # draws of the shapes that a batch is told apart from


def fit(
    batches: Batches,
    shapes: list[Shape],
    emphasis: NDArray[np.float32],
    steps: int,
    checkpoint: Path,
) -> tuple[Encoder, Prototypes]:
    torch.manual_seed(0)
    encoder, prototypes = full_encoder(), Prototypes(shapes)
    share = torch.tensor(emphasis / emphasis.sum())

    def loss() -> tuple[Tensor, float]:
        return _loss(encoder, prototypes, batches, share)

    descend([encoder, prototypes], loss, _SLOWING, steps, checkpoint)
    return encoder.eval(), prototypes


def _loss(
    encoder: Encoder, prototypes: Prototypes, batches: Batches, share: Tensor
) -> tuple[Tensor, float]:
    """The loss to learn from, and the plain mean that it estimates.

    Most glyphs are soon easy and teach nothing, so only a weighted sample is learnt from.
    """
    parts = [batches.take(_LEARNT) for _ in range(_SEEN // _LEARNT)]
    pictures, geometry, labels = (torch.cat(column) for column in zip(*parts, strict=True))
    losses = _sampled_softmax(labels, prototypes, share)
    with torch.no_grad():
        encoder.eval()
        seen = torch.cat([losses(encoder(*part[:2]), part[2]) for part in parts])
        encoder.train()
    rows, weights = _priority_sample(1 - torch.exp(-seen) + _LEAST_INTEREST, _LEARNT)
    learnt = losses(encoder(pictures[rows], geometry[rows]), labels[rows])
    return (learnt * weights).sum() / _SEEN, seen.mean().item()


def _priority_sample(interest: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Rows, and the weights that make a sum over them unbiased (Duffield, Lund and Thorup)."""
    priorities, rows = (interest / (1 - torch.rand(len(interest)))).topk(count + 1)
    return rows[:-1], (priorities[-1] / interest[rows[:-1]]).clamp(min=1)


def _sampled_softmax(
    labels: Tensor, prototypes: Prototypes, share: Tensor
) -> Callable[[Tensor, Tensor], Tensor]:
    """Each shape's share is added to its score, so that the network learns likelihoods."""
    inclusion = (share * _RIVALS).clamp(max=1)
    included = torch.rand(len(share)) < inclusion
    included[labels] = True
    rivals = included.nonzero()[:, 0]
    offsets, vectors = (share / inclusion)[rivals].log(), prototypes(rivals)
    if FAST_BFLOAT16:
        vectors = vectors.bfloat16()

    def losses(embeddings: Tensor, labels: Tensor) -> Tensor:
        logits = torch.addmm(offsets, embeddings * SHARPNESS, vectors.T)
        places = torch.searchsorted(rivals, labels)
        return functional.cross_entropy(logits, places, reduction="none")

    return losses
