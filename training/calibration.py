"""Fit the numbers that depend on the network, using the held-out font families."""

import json
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from benchmarks import held_out
from benchmarks.calibration import log_losses
from detofu._classify.glyphs.classifier import Recogniser
from detofu._decide.glyphs.tuning import Weights
from detofu._values import Thresholds
from training.drawings import Drawings

# Every limit in the package counts from the zero of the log likelihood. That zero is placed so
# that the median held-out glyph has this log likelihood.
_MEDIAN_LIKELIHOOD = 10.0
# Shares of held-out glyphs: those below `vague`, those below `clear`, and those whose true shape
# trails the first guess by more than `hopeless`.
_VAGUE_SHARE, _UNCLEAR_SHARE, _HOPELESS_SHARE = 1 / 5000, 1 / 50, 1 / 2000

_TUNED = ("shape", "frequency", "ideograph_frequency", "context", "font_metrics", "duplicate")
_FACTORS = (0.75, 1.33)
_MIN_GAIN = 0.02  # a smaller relative fall in the loss is treated as noise
_DOCUMENTS_PER_LANGUAGE, _SEED = 12, 0  # the benchmarks measure with another seed


def fit_thresholds(folder: Path, sample: Drawings) -> None:
    """Write the zero of the log likelihood and the thresholds into the model's folder."""
    model, labels_file = Recogniser(folder), folder / "labels.json"
    predictions = model.look(sample.pictures, sample.geometry)
    firsts = np.array([prediction.likelihoods[0] for prediction in predictions])
    pairs = zip(predictions, sample.labels.tolist(), strict=True)
    truths = np.array([model.likelihood(prediction, [label]) for prediction, label in pairs])

    offset = float(np.median(firsts)) - _MEDIAN_LIKELIHOOD
    vague, clear = np.quantile(firsts - offset, [_VAGUE_SHARE, _UNCLEAR_SHARE]).round(1).tolist()
    hopeless = round(float(np.quantile(firsts - truths, 1 - _HOPELESS_SHARE)), 1)
    labels = json.loads(labels_file.read_bytes())
    labels["odd_level"] = round(labels["odd_level"] + offset, 2)
    _write(labels_file, labels)
    _write(folder / "thresholds.json", Thresholds(vague, clear, hopeless)._asdict())


def fit_weights(work: Path, weights: Weights, file: Path) -> None:
    """Improve `weights` by coordinate descent on the log loss of the true text, and write them.

    The documents are read by the installed package, so its models must already be the new ones.
    """
    documents = list(held_out.samples(work, _DOCUMENTS_PER_LANGUAGE, _SEED))
    while True:
        steps = [
            replace(weights, **{name: round(getattr(weights, name) * factor, 2)})
            for name in _TUNED
            for factor in _FACTORS
        ]
        loss, *losses = log_losses(documents, [weights, *steps])
        print(f"log loss {loss:.0f}, best step {min(losses):.0f}: {weights}", flush=True)
        if min(losses) >= loss * (1 - _MIN_GAIN):
            break
        weights = steps[int(np.argmin(losses))]
    _write(file, asdict(weights))


def _write(file: Path, values: dict[str, object]) -> None:
    file.write_text(json.dumps(values, ensure_ascii=False) + "\n", "utf-8")
