"""From the open fonts and word lists to the files that the package ships."""

from pathlib import Path

from detofu._classify import words as reader
from detofu._language import word_ngrams
from training.words import ngrams
from training.words.export import export
from training.words.fit import fit
from training.words.strips import Strips

STEPS = 12_000


def train(work: Path, steps: int = STEPS) -> None:
    """Fetch the fonts and the word lists, and write the network and its languages' tables."""
    export(fit(Strips(work), steps, work / "words.pt"), reader.FOLDER)
    ngrams.build(work, word_ngrams.FOLDER)
