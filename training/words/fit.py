"""Train the word reader for a given time. A stopped run goes on from its checkpoint."""

import random
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from detofu._spelling import scripts
from training.muon import Muon
from training.words.network import Reader
from training.words.strips import STYLES, Strip, Strips

# The first stands for CTC's blank.
LABELS = "".join(
    dict.fromkeys("\0" + "".join(s.letters + s.digits + s.punctuation for s in scripts().values()))
)
_BATCH = 12
_STEPS_PER_CHECKPOINT = 250
_STYLE_WEIGHT = 0.1


def fit(strips: Strips, seconds: float, checkpoint: Path) -> Reader:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    reader = Reader(len(LABELS), len(STYLES)).to(memory_format=torch.channels_last)
    reader.labels.bias.data[0] = 6  # most slots are blank
    optimisers = _optimisers(reader)
    parts = [reader, *optimisers]
    step, spent = 0, 0.0
    if checkpoint.exists():
        step, spent, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    started, losses = time.monotonic() - spent, defaultdict(list)
    while spent < seconds:
        chance = random.Random(step)
        batch = [strips.draw(chance) for _ in range(_BATCH)]
        _loss(reader, batch, losses).backward()
        torch.nn.utils.clip_grad_norm_(reader.parameters(), 2)
        step, spent = step + 1, time.monotonic() - started
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                pace = min(step / 60, 1, max(0, 1 - spent / seconds) / 0.85)
                group["lr"] = group["peak"] * pace
            optimiser.step()
            optimiser.zero_grad()
        if step % _STEPS_PER_CHECKPOINT == 0 or spent >= seconds:
            unfinished = checkpoint.with_suffix(".part")
            torch.save([step, spent, *(part.state_dict() for part in parts)], unfinished)
            unfinished.replace(checkpoint)
            means = " ".join(f"{s} {np.mean(losses.pop(s)):.3f}" for s in sorted(losses))
            print(f"step {step}, {spent:.0f} s: {means}", flush=True)
    return reader.eval()


def pictures(batch: list[Strip]) -> Tensor:
    stacked = torch.from_numpy(np.stack([strip.pixels for strip in batch]))[:, None] / 255
    return stacked.contiguous(memory_format=torch.channels_last)


def _optimisers(reader: Reader) -> list[torch.optim.Optimizer]:
    inner = [p for p in reader.parameters() if p.ndim == 4 and p.shape[1] > 1]
    rest = [p for p in reader.parameters() if all(p is not matrix for matrix in inner)]
    muon = Muon(inner, lr=0, weight_decay=0.03)
    muon.param_groups[0]["peak"] = 0.008
    adam = torch.optim.Adam([{"params": rest, "peak": 3e-3}], betas=(0.9, 0.99), fused=True)
    return [muon, adam]


def _loss(reader: Reader, batch: list[Strip], record: dict[str, list[float]]) -> Tensor:
    label_logits, style_logits = reader(pictures(batch))
    slots = label_logits.shape[1]
    styles = torch.tensor([list(STYLES).index(strip.style) for strip in batch])
    # Pooled over stretches about a word long.
    pooled = functional.avg_pool1d(style_logits.transpose(1, 2), slots // 4)
    style_loss = functional.cross_entropy(pooled, styles[:, None].expand(-1, 4))
    total = _STYLE_WEIGHT * style_loss
    for strip, scores in zip(batch, label_logits.log_softmax(2), strict=True):
        if strip.style in scripts() and strip.labels:
            loss = _ctc(scores, strip.labels)
            record[strip.style].append(loss.item() / len(strip.labels))
            total = total + loss / (25 * len(batch))
    record["style"].append(style_loss.item())
    return total


def _ctc(scores: Tensor, labels: str) -> Tensor:
    """CTC's loss over only the labels that occur, which is far quicker than over them all."""
    used, targets = np.unique([0, *map(LABELS.index, labels)], return_inverse=True)
    chosen = scores[:, used]
    # PyTorch's gradient takes its input to be normalised.
    mass = chosen.logsumexp(1, keepdim=True)
    loss = functional.ctc_loss(
        chosen - mass, torch.from_numpy(targets[1:]), [len(scores)], [len(labels)],
        reduction="sum", zero_infinity=True,
    )  # fmt: skip
    return loss - mass.sum()
