"""Train the word reader. Each step is seeded by its number, so a resumed run goes on unchanged."""

import random
import time
from collections import defaultdict
from itertools import compress
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from detofu._scripts.registry import scripts
from training.muon import FAST_BFLOAT16, Muon
from training.words.network import Reader
from training.words.strips import STYLES, Strip, Strips

# The first stands for CTC's blank.
LABELS = "".join(
    dict.fromkeys("\0" + "".join(s.letters + s.digits + s.punctuation for s in scripts().values()))
)
_BATCH = 16
_STEPS_PER_CHECKPOINT = 250
_STYLE_WEIGHT = 0.1
_TYPICAL_LABELS = 25  # in a strip


def fit(strips: Strips, steps: int, checkpoint: Path) -> Reader:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    reader = Reader(len(LABELS), len(STYLES)).to(memory_format=torch.channels_last)
    reader.labels.bias.data[0] = 6  # most slots are blank
    optimisers = _optimisers(reader)
    parts = [reader, *optimisers]
    done = 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    started, losses = time.process_time(), defaultdict(list)
    for step in range(done + 1, steps + 1):
        chance = random.Random(step)
        batch = [strips.draw(chance) for _ in range(_BATCH)]
        _loss(reader, batch, losses).backward()
        torch.nn.utils.clip_grad_norm_(reader.parameters(), 2)
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * min(step / 60, 1, (1 - step / steps) / 0.7)
            optimiser.step()
            optimiser.zero_grad()
        if step % _STEPS_PER_CHECKPOINT == 0 or step == steps:
            unfinished = checkpoint.with_suffix(".part")
            torch.save([step, *(part.state_dict() for part in parts)], unfinished)
            unfinished.replace(checkpoint)
            means = " ".join(f"{s} {np.mean(losses.pop(s)):.3f}" for s in sorted(losses))
            print(
                f"step {step}/{steps}, {time.process_time() - started:.0f} s: {means}", flush=True
            )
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
    with torch.autocast("cpu", enabled=FAST_BFLOAT16):
        label_logits, style_logits = (logits.float() for logits in reader(pictures(batch)))
    slots = label_logits.shape[1]
    styles = torch.tensor([list(STYLES).index(strip.style) for strip in batch])
    # Pooled over stretches about a word long.
    pooled = functional.avg_pool1d(style_logits.transpose(1, 2), slots // 4)
    style_loss = functional.cross_entropy(pooled, styles[:, None].expand(-1, 4))
    record["style"].append(style_loss.item())
    losses = _ctc(label_logits, [strip.labels for strip in batch])
    is_labelled = [strip.style in scripts() and bool(strip.labels) for strip in batch]
    for strip, loss in compress(zip(batch, losses.tolist(), strict=True), is_labelled):
        record[strip.style].append(loss / len(strip.labels))
    return _STYLE_WEIGHT * style_loss + losses[is_labelled].sum() / (_TYPICAL_LABELS * len(batch))


def _ctc(logits: Tensor, spellings: list[str]) -> Tensor:
    """Each strip's loss, over only the labels that it has: far quicker than over them all."""
    used, targets = zip(
        *(np.unique([0, *map(LABELS.index, s)], return_inverse=True) for s in spellings),
        strict=True,
    )
    columns = pad_sequence([*map(torch.from_numpy, used)], batch_first=True, padding_value=-1)
    columns = columns[:, None].expand(-1, logits.shape[1], -1)
    chosen = logits.log_softmax(2).gather(2, columns.clamp(min=0)).masked_fill(columns < 0, -1e4)
    # PyTorch's gradient takes its input to be normalised.
    mass = chosen.logsumexp(2, keepdim=True)
    losses = functional.ctc_loss(
        (chosen - mass).transpose(0, 1),
        torch.from_numpy(np.concatenate([labels[1:] for labels in targets])),
        [logits.shape[1]] * len(spellings),
        [len(spelling) for spelling in spellings],
        reduction="none",
        zero_infinity=True,
    )
    return losses - mass.sum((1, 2))
