"""Train the word reader, on a GPU if there is one."""

import os
import random
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader, Dataset

from detofu._scripts.registry import LATIN, scripts
from training.descent import descend, steps_done
from training.words.distortion import distorted
from training.words.network import Encoder, Outputs
from training.words.strips import Strips
from training.words.styles import OTHER, script_code

STRIPS_PER_STEP = 32
_SLOWING = 0.6
_PACE = 0.3
_STYLE_WEIGHT, _GAP_WEIGHT = 0.3, 1.0
_SMOOTHING = 0.01  # of the styles: a face that it never met should not make it sure
_TYPICAL_LABELS = 25  # in a strip
_CODES = list(scripts())
_COLUMNS = {
    code: {label: column for column, label in enumerate(script.alphabet, start=1)}
    for code, script in scripts().items()
}


class Batch(NamedTuple):
    pictures: Tensor
    styles: Tensor
    script_numbers: Tensor
    is_labelled: Tensor
    labels: Tensor  # of all strips, end to end
    counts: Tensor


class Batches(Dataset[Batch]):
    """Each is seeded by the number of its step."""

    def __init__(self, strips: Strips, size: int) -> None:
        self._strips, self._size = strips, size

    def __getitem__(self, step: int) -> Batch:
        chance = random.Random(step)
        torch.manual_seed(step)
        drawn = [self._strips.draw(chance) for _ in range(self._size)]
        # Latin must hold its own against the letters of every script.
        codes = [chance.choice(_CODES) if s.style == LATIN else script_code(s.style) for s in drawn]
        labels = [_COLUMNS[c][x] for s, c in zip(drawn, codes, strict=True) for x in s.labels]
        return Batch(
            *distorted(drawn, chance),
            torch.tensor([_CODES.index(code) for code in codes]),
            torch.tensor([strip.style != OTHER for strip in drawn]),
            torch.tensor(labels),
            torch.tensor([len(strip.labels) for strip in drawn]),
        )


def fit(batches: Batches, steps: int, checkpoint: Path) -> tuple[Encoder, Outputs]:
    has_gpu = torch.cuda.is_available()
    device = torch.device("cuda" if has_gpu else "cpu")
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    torch.backends.cudnn.benchmark = True
    torch.set_float32_matmul_precision("high")
    encoder = Encoder().to(device, memory_format=torch.channels_last)
    outputs = Outputs().to(device)
    loader = DataLoader(
        batches,
        batch_size=None,
        sampler=range(steps_done(checkpoint), steps),
        num_workers=max((os.cpu_count() or 1) - 2, 0) if has_gpu else 0,
        pin_memory=has_gpu,
    )
    upcoming = iter(loader)

    def loss() -> tuple[Tensor, Tensor]:
        return _loss(encoder, outputs, next(upcoming), device)

    descend([encoder, outputs], loss, _SLOWING, steps, checkpoint, _PACE)
    return encoder.cpu().eval(), outputs.cpu()


def _loss(
    encoder: Encoder, outputs: Outputs, batch: Batch, device: torch.device
) -> tuple[Tensor, Tensor]:
    pictures, styles, script_numbers, is_labelled, labels = (
        part.to(device, non_blocking=True) for part in batch[:-1]
    )
    features = encoder(pictures)
    style_loss = functional.cross_entropy(
        outputs.styles(features).flatten(0, 1).float(),
        styles.flatten().clamp(min=0),
        label_smoothing=_SMOOTHING,
    )
    logs = outputs.label_logits(features, script_numbers).log_softmax(2)
    # CTC alone would let a label drift off its ink, and the package shares labels out by place.
    gap_loss = -(logs[:, :, 0] * (styles < 0)).mean()
    losses = functional.ctc_loss(
        logs.transpose(0, 1),
        labels,
        [logs.shape[1]] * len(logs),
        batch.counts.tolist(),
        reduction="none",
        zero_infinity=True,
    )
    label_loss = (losses * is_labelled).mean() / _TYPICAL_LABELS
    return label_loss + _STYLE_WEIGHT * style_loss + _GAP_WEIGHT * gap_loss, label_loss.detach()
