"""From the open fonts and word lists to the files that the package ships."""

from pathlib import Path

import torch
from torch import Tensor

from detofu._classify import words as reader
from detofu._language import word_ngrams
from training.words import measure, ngrams
from training.words.distortion import distorted
from training.words.export import export
from training.words.fit import STRIPS_PER_STEP, Batches, fit
from training.words.strips import Strips

STEPS = 40_000


def train(work: Path, steps: int = STEPS) -> None:
    """Fetch the fonts and the word lists, and write the network and its languages' tables."""
    strips = Strips.fetch(work)
    encoder, outputs = fit(Batches(strips, STRIPS_PER_STEP), steps, work / "words.pt")
    export(encoder, outputs, sample(strips), reader.FOLDER)
    ngrams.build(work, word_ngrams.FOLDER)
    measure.report(strips, work)


def sample(strips: Strips) -> Tensor:
    torch.manual_seed(0)
    canvases, lengths, styles, *_ = Batches(strips, STRIPS_PER_STEP)[0]
    return distorted(canvases, lengths, styles)[0]
