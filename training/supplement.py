"""Add shapes to a trained recogniser without changing its networks or its other shapes.

Only the new prototypes are fitted, to the embeddings that the frozen network gives. The gaps in
series become shapes like any other. Rare characters are kept out of the search, so they are never
read: they let a claim be checked, and cast doubt on a common character that they resemble.
"""

import json
import unicodedata
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from detofu._classify.glyphs.classifier import FOLDER, RARE_LEAD, Recogniser
from detofu._classify.glyphs.lookalikes import drawn_as
from detofu._language.ngrams import SERIES_GAPS
from training import characters, drawings, search, sources
from training.characters import Shape
from training.export import quantised, rivals, usual_heights
from training.network import SHARPNESS

# The packages of `fonts.toml` that have many of the new characters.
_FITTED_ON = (
    "fonts-dejavu-core fonts-freefont-otf fonts-liberation2 fonts-crosextra-carlito fonts-stix "
    "fonts-sil-charis fonts-linuxlibertine fonts-symbola fonts-inter fonts-oflb-asana-math "
    "fonts-noto-cjk fonts-ipaexfont-gothic fonts-ipaexfont-mincho fonts-vlgothic fonts-klee "
    "fonts-morisawa-bizud-gothic fonts-wqy-zenhei fonts-arphic-uming fonts-hanazono"
).split()
_MEASURED_ON = "fonts-noto-core fonts-morisawa-bizud-mincho fonts-wqy-microhei".split()
_DRAWN, _SELDOM_DRAWN = 2.0, 0.02  # emphases: few new shapes resemble an ideograph or a syllable
_FEWEST_EXAMPLES = 4
_STEPS, _BATCH, _LEARNING_RATE = 500, 1024, 0.01
_NEVER_FOUND = -1000.0  # a log prior in the search
_GROUP = 8  # the search is quick only if this divides the number of shapes


class Examples(NamedTuple):
    """A row for each drawing. A fit is a log likelihood before the odd level is taken off."""

    embeddings: Tensor
    trained_fits: Tensor  # of the trained shapes that the search finds
    labels: Tensor  # the new shape's number among the new ones, or -1 for a trained shape


def add(work: Path, folder: Path, workers: int = 1) -> None:
    """Replace any supplement that the model in `folder` has."""
    _write(folder, "", "", np.zeros((0, 0)), np.zeros((0, 2)))
    model, labels = Recogniser(folder), json.loads((folder / "labels.json").read_bytes())
    described = map(model.describe, range(len(labels["plain"])))
    trained = [Shape(tuple(texts), form) for form, texts in described]
    rare = [char for char in characters.rare_characters() if _is_new(char, model)]
    chars = [*SERIES_GAPS, *rare]
    shapes = trained + [Shape((char,)) for char in chars]
    fitting, measuring = (_draw(work, each, shapes, workers) for each in (_FITTED_ON, _MEASURED_ON))

    counts = np.bincount(fitting.labels, minlength=len(shapes))[len(trained) :]
    kept = np.flatnonzero(counts >= _FEWEST_EXAMPLES)
    kept = kept[: len(kept) - (len(trained) + len(kept)) % _GROUP]
    gap_count = int((kept < len(SERIES_GAPS)).sum())
    new = "".join(chars[number] for number in kept)

    def examples(drawn: drawings.Drawings) -> Examples:
        return _embed(model, drawn, len(trained), len(trained) + kept, labels["odd_level"])

    vectors = _fit(examples(fitting), len(new))
    _report(examples(measuring), vectors, gap_count)
    heights = usual_heights(fitting, len(shapes))[len(trained) + kept]
    _write(folder, new[:gap_count], new[gap_count:], vectors.numpy(), heights)


def _is_new(char: str, model: Recogniser) -> bool:
    """Is it neither a shape already, nor a character that may be drawn just like one?"""
    is_circled = unicodedata.decomposition(char).startswith("<circle>")
    twins = {char} if is_circled else drawn_as(char) - {char.swapcase()} | {char}
    return char not in SERIES_GAPS and not any(map(model.shapes_of, twins))


def _draw(work: Path, packages: list[str], shapes: list[Shape], workers: int) -> drawings.Drawings:
    listed = (face for face in sources.faces(work, packages) if not face.foreign)
    faces = list({face.path: replace(face, language="") for face in listed}.values())
    is_common = (not "\u3400" <= "".join(shape.texts) < "\ufb00" for shape in shapes)
    emphasis = np.float32([_DRAWN if each else _SELDOM_DRAWN for each in is_common])
    drawings.draw_all(work, faces, shapes, emphasis, workers)
    return drawings.load(work, faces, shapes)


def _embed(
    model: Recogniser,
    drawn: drawings.Drawings,
    trained_count: int,
    new_shapes: NDArray[np.integer],
    odd_level: float,
) -> Examples:
    rows = (drawn.labels < trained_count) | np.isin(drawn.labels, new_shapes)
    predictions, labels = model.look(drawn.pictures[rows], drawn.geometry[rows]), drawn.labels[rows]
    return Examples(
        torch.from_numpy(np.array([prediction.embedding for prediction in predictions])),
        torch.tensor([prediction.likelihoods for prediction in predictions]) + odd_level,
        torch.from_numpy(np.where(labels < trained_count, -1, np.searchsorted(new_shapes, labels))),
    )


def _fit(examples: Examples, count: int) -> Tensor:
    """Softmax regression from each shape's mean embedding. The trained shapes are one class."""
    torch.manual_seed(0)
    embeddings, trained_fits, labels = examples
    sums = torch.zeros(count + 1, embeddings.shape[1]).index_add(0, labels + 1, embeddings)
    vectors = functional.normalize(sums[1:]).requires_grad_()
    any_trained = trained_fits.logsumexp(dim=1, keepdim=True)
    optimiser = torch.optim.Adam([vectors], _LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, _STEPS)
    for rows in torch.randint(len(labels), (_STEPS, _BATCH)):
        fits = embeddings[rows] @ (SHARPNESS * functional.normalize(vectors)).T
        loss = functional.cross_entropy(torch.cat([any_trained[rows], fits], 1), labels[rows] + 1)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return functional.normalize(vectors.detach())


def _report(examples: Examples, vectors: Tensor, gap_count: int) -> None:
    embeddings, trained_fits, labels = examples
    leads = SHARPNESS * embeddings @ vectors.T - trained_fits.max(dim=1, keepdim=True).values
    gap_lead, gap = leads[:, :gap_count].max(dim=1)
    rivalled = leads[:, gap_count:].max(dim=1).values > gap_lead.clamp(min=0) + RARE_LEAD
    is_trained, is_rare = labels < 0, labels >= gap_count
    outcomes = {
        "gaps in series, read rightly": ((gap == labels) & (gap_lead > 0))[~is_trained & ~is_rare],
        "rare characters, with a rare rival": rivalled[is_rare],
        "trained shapes, taken for a gap": gap_lead[is_trained] > 0,
        "trained shapes, with a rare rival": rivalled[is_trained],
    }
    for name, outcome in outcomes.items():
        print(f"{name}: {outcome.sum()} of {len(outcome)}")


def _write(
    folder: Path, gaps: str, rare: str, vectors: NDArray[np.floating], heights: NDArray[np.floating]
) -> None:
    """Cut each table back to the trained shapes, and append the new ones."""
    labels = json.loads((folder / "labels.json").read_bytes())
    count = labels.setdefault("trained", len(labels["plain"]))
    labels |= {"plain": labels["plain"][:count] + gaps + rare, "searched": count + len(gaps)}
    prototypes = np.load(folder / "prototypes.npy")[:, :count]
    measures = np.load(folder / "measures.npy")[:, :count]
    nearest = np.load(folder / "rivals.npy")[:count]
    priors = search.priors_of((folder / "search.onnx").read_bytes())[:count]
    if len(vectors):
        whole, scales = quantised(vectors)
        prototypes = np.hstack([prototypes, whole])
        measures = np.hstack([measures, np.float32([scales, *heights.T])])
        every = torch.from_numpy((prototypes * measures[0]).T)
        nearest = np.vstack([nearest, rivals(every[count:], every)])
        like_a_gap = priors[labels["plain"].index("①")]
        new_priors = [like_a_gap] * len(gaps) + [_NEVER_FOUND] * len(rare)
        priors = np.append(priors, np.float32(new_priors))
    for name, table in {"prototypes": prototypes, "measures": measures, "rivals": nearest}.items():
        np.save(folder / f"{name}.npy", np.ascontiguousarray(table))
    (folder / "search.onnx").write_bytes(search.as_onnx(measures[0], priors).SerializeToString())
    (folder / "labels.json").write_text(json.dumps(labels, ensure_ascii=False) + "\n", "utf-8")


@click.command(help=__doc__)
@click.option("--work", default="build", type=Path, help="The folder for downloads and drawings.")
def main(work: Path) -> None:
    add(work.resolve(), FOLDER, torch.get_num_threads())


if __name__ == "__main__":
    main()
