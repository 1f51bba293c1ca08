"""Train the recogniser. Each step is seeded by its number, so a resumed run goes on unchanged."""

import time
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from training.characters import Shape
from training.distortion import distort
from training.drawings import Drawings
from training.muon import FAST_BFLOAT16, Muon
from training.network import SHARPNESS, Encoder, Prototypes

_BATCH = 512
_RIVALS = 14_000  # draws of the shapes that a batch is told apart from
_STEPS_PER_CHECKPOINT = 50


def fit(
    drawings: Drawings,
    shapes: list[Shape],
    emphasis: NDArray[np.float32],
    steps: int,
    checkpoint: Path,
) -> tuple[Encoder, Prototypes]:
    torch.manual_seed(0)
    encoder, prototypes = Encoder().to(memory_format=torch.channels_last), Prototypes(shapes)
    optimisers = _optimisers(encoder, prototypes)
    parts = [encoder, prototypes, *optimisers]
    done = 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    share = torch.tensor(emphasis / emphasis.sum())
    per_label = np.bincount(drawings.labels, minlength=len(shapes))
    cumulative = np.cumsum(emphasis[drawings.labels] / per_label[drawings.labels], dtype=np.float64)
    started, losses = time.monotonic(), []
    for step in range(done, steps):
        torch.manual_seed(step)
        rows = np.searchsorted(cumulative, torch.rand(_BATCH).numpy() * cumulative[-1])
        pictures = torch.from_numpy(drawings.pictures[rows])[:, None] / 255
        varied = distort(pictures, torch.from_numpy(drawings.geometry[rows]))
        with torch.autocast("cpu", enabled=FAST_BFLOAT16):
            embeddings = encoder(*varied)
            loss = _loss(embeddings, torch.from_numpy(drawings.labels[rows]), prototypes, share)
        loss.backward()
        losses.append(loss.item())
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * min((step + 1) / 30, 1, (1 - step / steps) / 0.6)
            optimiser.step()
            optimiser.zero_grad()
        if (step + 1) % _STEPS_PER_CHECKPOINT == 0 or step + 1 == steps:
            torch.save(
                [step + 1, *(part.state_dict() for part in parts)], checkpoint.with_suffix(".part")
            )
            checkpoint.with_suffix(".part").replace(checkpoint)
            rate = len(losses) * _BATCH / (time.monotonic() - started)
            print(
                f"step {step + 1}/{steps}: loss {np.mean(losses):.3f}, {rate:.0f} glyphs/s",
                flush=True,
            )
            started, losses = time.monotonic(), []
    return encoder.eval(), prototypes


def _optimisers(encoder: nn.Module, prototypes: nn.Module) -> list[torch.optim.Optimizer]:
    matrices = [p for p in encoder.parameters() if p.ndim > 1 and p[0].numel() > len(p)]
    rest = [p for p in encoder.parameters() if all(p is not matrix for matrix in matrices)]
    groups = [{"params": rest, "peak": 4e-3}, {"params": prototypes.parameters(), "peak": 6e-3}]
    muon = Muon(matrices, lr=0, weight_decay=0.05)
    muon.param_groups[0]["peak"] = 0.025
    return [muon, torch.optim.Adam(groups, betas=(0.9, 0.998), eps=1e-7, fused=True)]


def _loss(embeddings: Tensor, labels: Tensor, prototypes: Prototypes, share: Tensor) -> Tensor:
    """A sampled softmax, with each shape's share added so that the network learns likelihoods."""
    inclusion = (share * _RIVALS).clamp(max=1)
    included = torch.rand(len(share)) < inclusion
    included[labels] = True
    rivals = included.nonzero()[:, 0]
    logits = torch.addmm(
        (share / inclusion)[rivals].log(), embeddings * SHARPNESS, prototypes(rivals).T
    )
    return functional.cross_entropy(logits, torch.searchsorted(rivals, labels))
