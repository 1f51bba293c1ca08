"""Is the confidence honest? It is measured on documents in held-out families."""

import io
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pikepdf

from benchmarks import held_out
from benchmarks.corpus import print_table
from benchmarks.evidence import readings
from benchmarks.scoring import fold
from detofu._decide.glyphs.tuning import FITTED, Weights

_MEASURING_SEED = 2
_BINS = (0, 0.5, 0.7, 0.9, 0.97, 0.99, 0.999, 1.001)


class Answer(NamedTuple):
    language: str
    truth: str
    text: str
    confidence: float
    share_of_truth: float


def report(work: Path, figures: Path) -> None:
    [answers] = _answers(list(held_out.samples(work, 24, _MEASURING_SEED)), [FITTED])
    right = np.array([answer.text == answer.truth for answer in answers])
    confidences = np.array([answer.confidence for answer in answers])
    languages = np.array([answer.language for answer in answers])
    groups = {tag: languages == tag for tag in dict.fromkeys(languages)} | {"all": languages != ""}
    sure = confidences >= 0.99
    rows = (
        (
            tag,
            f"{of.sum():,}",
            f"{right[of].mean():.2%}",
            f"{sure[of].mean():.1%}",
            f"{right[of & sure].mean():.3%}",
        )
        for tag, of in groups.items()
    )
    print_table(
        "held-out families", ["", "glyphs", "right", "at 0.99 or more", "right among those"], rows
    )
    least = np.argsort(confidences, kind="stable")[: len(answers) * 3 // 100]
    print(f"\nThe least confident 3% hold {(~right[least]).sum()} of {(~right).sum()} errors.")
    confusions = Counter(f"{a.truth} → {a.text}" for a in answers if a.text != a.truth)
    print(
        "\nCommonest:", ", ".join(f"{pair} ({count})" for pair, count in confusions.most_common(20))
    )
    _plot(confidences, right, figures / "calibration.png")


def log_losses(samples: list[held_out.Sample], weights: list[Weights]) -> list[float]:
    """For each set of weights, the log loss of the true text. Training minimises it."""
    results = _answers(samples, weights)
    return [-np.log([a.share_of_truth + 1e-4 for a in each]).sum() for each in results]


def _answers(samples: list[held_out.Sample], weights: list[Weights]) -> list[list[Answer]]:
    with ProcessPoolExecutor() as pool:
        by_sample = list(pool.map(partial(_of_sample, weights), samples))
    return [[a for answers in column for a in answers] for column in zip(*by_sample, strict=True)]


def _of_sample(weights: list[Weights], sample: held_out.Sample) -> list[list[Answer]]:
    results = []
    with pikepdf.open(io.BytesIO(sample.data)) as pdf:
        for reading in readings(pdf, weights):
            names = {index: name for name, index in reading.parsed.pages[0].fonts.items()}
            answers = []
            for glyph, decision in zip(reading.parsed.glyphs, reading.decisions, strict=True):
                truth = fold(sample.truth[names[glyph.font], int.from_bytes(glyph.code)])
                shares = [(decision.text, decision.confidence), *decision.runners_up]
                share = sum(part for text, part in shares if fold(text) == truth)
                if truth.strip():
                    answers.append(
                        Answer(
                            sample.language, truth, fold(decision.text), decision.confidence, share
                        )
                    )
            results.append(answers)
    return results


def _plot(confidences: np.ndarray, right: np.ndarray, file: Path) -> None:
    from matplotlib import pyplot

    bins = [
        (confidences >= low) & (confidences < high) & (confidences > 0)
        for low, high in pairwise(_BINS)
    ]
    bins = [of for of in bins if of.any()]
    stated = [min(confidences[of].mean(), 0.99995) for of in bins]
    found = [(right[of].sum() + 0.5) / (of.sum() + 1) for of in bins]
    figure, axes = pyplot.subplots(figsize=(5.5, 5), layout="constrained")
    axes.plot(
        [0.2, 0.99997], [0.2, 0.99997], color="0.7", linestyle="--", label="perfect calibration"
    )
    axes.plot(stated, found, marker="o", label="detofu (glyphs in each bin)")
    for x, y, of in zip(stated, found, bins, strict=True):
        axes.annotate(f"{of.sum():,}", (x, y), (-6, 6), textcoords="offset points", ha="right")
    axes.set(
        xscale="logit", yscale="logit", xlabel="stated confidence", ylabel="share that was right"
    )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks([0.5, 0.9, 0.99, 0.999, 0.9999], ["0.5", "0.9", "0.99", "0.999", "0.9999"])
    axes.minorticks_off()
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(file, dpi=110)
