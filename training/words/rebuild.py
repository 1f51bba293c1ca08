"""From the open fonts and word lists to the files that the package ships."""

from pathlib import Path

from detofu._classify import words as reader
from detofu._language import word_ngrams
from training.words import measure, ngrams
from training.words.calibration import calibrate
from training.words.export import export
from training.words.fit import STRIPS_PER_STEP, Batches, fit
from training.words.strips import Strips

STEPS = 30_000
_SAMPLED_STRIPS = 128  # on which the network is rounded to 8 bits


def train(work: Path, steps: int = STEPS) -> None:
    """Fetch the fonts and the word lists, and write the network and its languages' tables."""
    strips = Strips.fetch(work)
    encoder, outputs = fit(Batches(strips, STRIPS_PER_STEP), steps, work / "words.pt")
    export(encoder, outputs, Batches(strips, _SAMPLED_STRIPS)[0].pictures, reader.FOLDER)
    ngrams.build(work, word_ngrams.FOLDER)
    calibrate(work)
    measure.report(strips, work)
