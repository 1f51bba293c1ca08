"""Fit the models that find and cut tables, from generated pages.

The package's own code is run on each page. A teacher answers its questions from the truth, and
keeps the features and the answers. Each round of models learns from what the earlier rounds give
it, mistakes included. The confidence learns from pages that the other models never saw.
"""

import pickle
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from random import Random

import click
import numpy as np

from detofu._classify.trees import load_trees
from detofu._structure.examples import Features
from detofu._structure.tables import models
from detofu._structure.tables.cells import cut
from detofu._structure.tables.finder import TableSearch, region_around
from detofu._structure.tables.models import Question
from detofu._structure.tables.regions import clusters
from detofu._values import Floats
from training.layout import boosting
from training.layout.cutting_truth import LabelledPage, labelled_pages

_ROUNDS = {
    "cell": [Question.CELL],
    "link": [Question.LINK],
    "phrases": [Question.GAP, Question.WRAP],
    "rows": [Question.ROW, Question.HEADING, Question.SPAN],
    "cut": [Question.CUT],
}
_ASKED_AGAIN = (Question.SPAN, Question.CUT)
_TREES = {Question.CELL: 160, Question.LINK: 150, Question.HEADING: 60, Question.CUT: 120}
_USUAL_TREES = 130
_EASY_SHARE = {Question.CELL: 0.35, Question.LINK: 0.12, Question.GAP: 0.25, Question.WRAP: 0.3}
_LOWER_CONFIDENCE = ("_worst", "_doubt", "_overruled", "_across_rows", "_outward", "disputed")


class _TaughtError(Exception):
    """Stops the finder when it has asked all that is being learnt."""


class Teacher:
    """Answers the questions that are being learnt from a page's truth, and keeps the examples."""

    def __init__(self, learnt: Sequence[Question]) -> None:
        self.learnt = learnt
        self.features: dict[Question, list[Features]] = defaultdict(list)
        self.labels: dict[Question, list[np.ndarray]] = defaultdict(list)
        self._chance = np.random.default_rng(0)

    def teach(self, page: LabelledPage) -> None:
        def ask(question: Question, features: Features, examples: object) -> Floats:
            if question not in self.learnt:
                return models.ask(question, features, examples)
            answers = getattr(page, question.value)(examples)
            self._keep(question, features, answers)
            if question is self.learnt[-1] and question not in _ASKED_AGAIN:
                raise _TaughtError
            return np.nan_to_num(answers)

        ruled = page.ruled
        if Question.CUT in self.learnt:
            list(TableSearch(ruled, ask).rated_grids())
        elif self.learnt[0] in (Question.CELL, Question.LINK):
            with suppress(_TaughtError):
                clusters(ruled.words, ruled.region, ask)
        else:
            for words in page.tables():
                with suppress(_TaughtError):
                    cut(region_around(words, ruled.region), words, ask)

    def _keep(self, question: Question, features: Features, answers: Floats) -> None:
        """Keep the examples that have an answer, but only a share of the plain ones."""
        is_easy = _are_easy(question, features, answers)
        share = np.where(is_easy, _EASY_SHARE.get(question, 1), 1)
        kept = ~np.isnan(answers) & (self._chance.random(len(answers)) < share)
        table = np.array([*features.values(), share**-0.5], np.float32)[:, kept]
        self.features[question].append(dict(zip([*features, "weight"], table, strict=True)))
        self.labels[question].append(answers[kept] > 0)

    def fit(self, question: Question) -> bytes:
        features = boosting.concatenated(self.features.pop(question))
        weights, labels = features.pop("weight"), np.concatenate(self.labels[question])
        click.echo(f"{question}: {len(labels)} examples, {labels.mean():.0%} of them yes")
        settings = {"feature_fraction": 0.3, "learning_rate": 0.15}
        if question is Question.CUT:
            falling = [name for name in features if name.endswith(_LOWER_CONFIDENCE)]
            settings = {"falling": falling, "num_leaves": 5, "learning_rate": 0.06}
        rounds = _TREES.get(question, _USUAL_TREES)
        return boosting.fit(features, labels, weights=weights, rounds=rounds, **settings)


def _are_easy(question: Question, features: Features, answers: Floats) -> np.ndarray:
    match question:
        case Question.LINK:
            return (answers == 1) & (features["least_cell"] > 0.98)
        case Question.GAP:
            return np.where(answers == 1, features["gap"] > 1.5, features["inked"] > 1)
        case Question.WRAP:
            return (answers == 0) & (features["upper_is_value"] + features["lower_is_value"] == 2)
    return np.ones(len(answers), bool)


def _pages(data: Path, cache: Path, splits: Sequence[str]) -> Iterator[LabelledPage]:
    """Each page of these splits. The slow reading of each PDF is kept in `cache`."""
    for truth in (path for split in splits for path in sorted((data / split).glob("*.json"))):
        kept = cache / truth.parent.name / truth.with_suffix(".pickle").name
        if not kept.exists():
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(pickle.dumps(labelled_pages(truth.with_suffix(".pdf"))))
        yield from pickle.loads(kept.read_bytes())


def _report(name: str, pages: Iterator[LabelledPage]) -> None:
    scores, cuts, missed = [], [], 0
    for page in pages:
        rated = list(TableSearch(page.ruled, models.ask).rated_grids())
        grids = [grid for grid, _ in rated]
        scores += [page.score(grids)] if grids or page.tables() else []
        cuts += [(confidence, page.cut(grid)[0]) for grid, confidence in rated]
        missed += page.missed(grids)
    confidences, right = np.array(cuts).T
    click.echo(f"{name}: F1 {np.mean(scores):.3f}; {right.mean():.1%} of {len(cuts)} cuts right")
    click.echo(f"  {missed} tables not found; mean confidence {confidences.mean():.3f}")
    for least in (0.5, 0.7, 0.8, 0.9):
        wrong, sound = (np.mean(confidences[right == n] < least) for n in (0, 1))
        click.echo(f"  below {least}: {wrong:.0%} of wrong cuts, {sound:.0%} of right ones")


@click.command(help=__doc__)
@click.option("--data", default="build/layout", type=Path, help="The generated pages.")
@click.option("--cache", default="build/cutting", type=Path, help="The folder for pages once read.")
@click.argument("steps", nargs=-1, type=click.Choice([*_ROUNDS, "report"]))
def main(data: Path, cache: Path, steps: tuple[str, ...]) -> None:
    for step in steps or [*_ROUNDS, "report"]:
        if step == "report":
            for split in ("valid", "test-style", "test-producer"):
                _report(split, _pages(data, cache, [split]))
            continue
        teacher, chance = Teacher(_ROUNDS[step]), Random(step)
        for page in _pages(data, cache, ["valid" if step == "cut" else "train"]):
            teacher.teach(page.varied(chance))
        for question in teacher.learnt:
            (models.FOLDER / f"{question}.onnx").write_bytes(teacher.fit(question))
        load_trees.cache_clear()


if __name__ == "__main__":
    main()
