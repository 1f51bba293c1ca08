"""The training loop. Each step is seeded by its number, so a resumed run goes on unchanged."""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean

import torch
from torch import Tensor, nn

from training.muon import FAST_BFLOAT16, Muon

_WARM_UP = 30  # steps
_CHECKPOINTS = 60  # in a run


def descend(
    modules: list[nn.Module],
    loss: Callable[[], tuple[Tensor, Tensor | float]],
    slowing: float,
    steps: int,
    checkpoint: Path,
    pace: float = 1,
) -> None:
    """Train an encoder, and any tables that follow it in `modules`.

    `loss` gives what to lessen and what to report. `slowing` is the last share of the steps, over
    which the learning rate falls to nothing. `pace` scales that rate.
    """
    optimisers = _optimisers(*modules)
    parts = [*modules, *optimisers]
    device = next(modules[0].parameters()).device
    in_bfloat16 = FAST_BFLOAT16 or device.type == "cuda"
    done = 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint, "cpu")
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    started, reported = time.monotonic(), []
    for step in range(done, steps):
        torch.manual_seed(step)
        with torch.autocast(device.type, torch.bfloat16, in_bfloat16, cache_enabled=False):
            to_lessen, to_report = loss()
        to_lessen.backward()
        reported.append(to_report)
        rate = pace * min((step + 1) / _WARM_UP, 1) * min((1 - step / steps) / slowing, 1)
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * rate
            optimiser.step()
            optimiser.zero_grad()
        if (step + 1) % max(steps // _CHECKPOINTS, 1) == 0 or step + 1 == steps:
            unfinished = checkpoint.with_suffix(".part")
            torch.save([step + 1, *(part.state_dict() for part in parts)], unfinished)
            unfinished.replace(checkpoint)
            each = (time.monotonic() - started) / len(reported)
            average = mean(map(float, reported))
            progress = f"step {step + 1}/{steps}: loss {average:.3f}, {each:.3f} s a step"
            print(f"{checkpoint.stem}, {progress}", flush=True)
            started, reported = time.monotonic(), []


def steps_done(checkpoint: Path) -> int:
    return torch.load(checkpoint, "cpu")[0] if checkpoint.exists() else 0


def _optimisers(encoder: nn.Module, *tables: nn.Module) -> list[torch.optim.Optimizer]:
    matrices = [p for p in encoder.parameters() if p.ndim > 1 and p[0].numel() > len(p)]
    rest = [p for p in encoder.parameters() if all(p is not matrix for matrix in matrices)]
    groups = [{"params": rest, "peak": 4e-3}]
    groups += [{"params": list(table.parameters()), "peak": 6e-3} for table in tables]
    muon = Muon(matrices, lr=0, weight_decay=0.05)
    muon.param_groups[0]["peak"] = 0.025
    return [muon, torch.optim.Adam(groups, betas=(0.9, 0.998), eps=1e-7, fused=True)]
