"""Fit the models that find blocks to the generated pages, and measure them on the held-out ones.

Each model learns from what the package itself makes of the pages, with the models fitted before it.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, Self

import click
import numpy as np

import detofu
from detofu._classify.trees import load_trees
from detofu._structure.blocks import breaks, edges, features, kinds, order
from detofu._structure.blocks.drafts import DraftBlock
from detofu._structure.blocks.features import BodyType
from detofu._structure.blocks.page_lines import PageLines
from detofu._structure.examples import Features, by_feature
from detofu._structure.text_lines import SHORTEST_PROSE, TextLine
from detofu.blocks import BlockKind
from training.layout import boosting, truth
from training.layout.truth import Kind

_MODELS = Path(features.__file__).with_name("model")
_FURNITURE = (Kind.HEADER, Kind.FOOTER, Kind.PAGE_NUMBER)
_KINDS = {
    Kind.TITLE: BlockKind.HEADING,
    Kind.HEADING: BlockKind.HEADING,
    Kind.CODE: BlockKind.CODE,
    Kind.FORMULA: BlockKind.FORMULA,
    Kind.FIGURE_LABEL: BlockKind.FIGURE_TEXT,
    Kind.MARGIN_NOTE: BlockKind.SIDE_NOTE,
    Kind.FOOTNOTE: BlockKind.FOOTNOTE,
}
_BY_LINE = (Kind.PARAGRAPH, Kind.BYLINE)
_WITH_TABLES, _PROSE = 281, range(800, 1100)  # the numbers of the documents that are used
_SAMPLED_CLUSTERS = 7  # of each line, to find its block


class Labelled(NamedTuple):
    example: dict[str, float]
    label: bool | str


def _each(columns: Features) -> list[dict[str, float]]:
    """The features of each example."""
    rows = np.array(list(columns.values()), float).T.tolist()
    return [dict(zip(columns, row, strict=True)) for row in rows]


@dataclass
class Sample:
    """A generated document as the package reads it, with the true block of each line."""

    pages: list[PageLines]
    blocks: dict[TextLine, truth.Block]

    @classmethod
    def of(cls, known: truth.Truth, pages: list[PageLines]) -> Self:
        sound = [(page, own) for page, own in zip(pages, known.pages, strict=True) if own.sound]
        blocks = {}
        for page, own in sound:
            for line in page.lines:
                clusters = line.clusters[:: len(line.clusters) // _SAMPLED_CLUSTERS + 1]
                hits = own.match(page.upright.text.boxes[clusters])
                for block, _ in Counter(own.words[n].block for n in hits if n >= 0).most_common(1):
                    blocks[line] = known.blocks[block]
        return cls([page for page, _ in sound], blocks)

    @classmethod
    def read(cls, known: truth.Truth) -> Self:
        with detofu.open(known.pdf, trust_maps=True) as document:
            return cls.of(known, document._structure.page_lines())

    def kind(self, line: TextLine) -> Kind | None:
        return self.blocks[line].kind if line in self.blocks else None

    @property
    def furniture(self) -> set[TextLine]:
        return {line for line, block in self.blocks.items() if block.kind in _FURNITURE}


def _body(pages: Sequence[PageLines]) -> BodyType:
    return BodyType.of([line for page in pages for line in page.lines])


def head_examples(sample: Sample) -> Iterator[Labelled]:
    """Each page as if it were alone: as it is, on other paper, and without its heads."""
    furniture, chance = sample.furniture, Random(len(sample.blocks))
    for whole in sample.pages:
        bare = replace(whole, lines=[line for line in whole.lines if line not in furniture])
        for page in whole, _on_other_paper(whole, chance), _on_other_paper(bare, chance):
            body = _body([page])
            for rows in edges.edges(page):
                is_rated = rows and not rows[0].crosswise
                heads = list(edges.possible_heads(page, rows, body)) if is_rated else []
                examples = _each(edges.examples(heads, body)) if heads else []
                for head, example in zip(heads, examples, strict=True):
                    is_head = all(furniture.issuperset(row.lines) for row in head.rows)
                    yield Labelled(example, is_head)
                    if not is_head:
                        break


def _on_other_paper(page: PageLines, chance: Random) -> PageLines:
    upright, (sides, above, below) = copy(page.upright), [chance.uniform(-8, 45) for _ in range(3)]
    vars(upright)["box"] = tuple(np.add(upright.box, [-sides / 2, -below, sides / 2, above]))
    return replace(page, upright=upright)


def break_examples(sample: Sample) -> Iterator[Labelled]:
    body, furniture = _body(sample.pages), sample.furniture
    for page in sample.pages:
        stacks = page.stacks(furniture)
        pairs = [pair for stack in stacks for pair in pairwise(stack)]
        examples = _each(breaks.StackedLines([stacks]).pairs(body)) if pairs else []
        for (line, below), example in zip(pairs, examples, strict=True):
            upper, lower = sample.blocks.get(line), sample.blocks.get(below)
            if not upper or not lower:
                continue
            # An address is one block in the truth, but its lines are better kept apart.
            is_short = example["upper_width"] < SHORTEST_PROSE and example["upper_flush"] < 3
            is_forced = (is_short or example["spare"] > breaks.RAGGED) and not example["runs_on"]
            yield Labelled(example, upper is not lower or (is_forced and upper.kind in _BY_LINE))


def kind_examples(sample: Sample) -> Iterator[Labelled]:
    body, furniture = _body(sample.pages), sample.furniture
    parts = zip(sample.pages, order.ordered_parts(sample.pages, furniture, body), strict=True)
    drafted = [(page, list(map(DraftBlock.of, own))) for page, own in parts]
    drafts, columns = kinds.examples(drafted, body)
    for draft, example in zip(drafts, _each(columns), strict=True):
        kind = sample.kind(max(draft.lines, key=lambda line: line.width))
        is_box_title = kind is Kind.CALLOUT and example["bold"] and example["in_words"]
        # A bold line over a table, with no label such as "Table 2", reads as a heading.
        is_bold_line = example["bold"] == example["lines"] == 1 and not example["ends_stop"]
        if kind is Kind.CAPTION and example["after_table"] and not example["caption"]:
            kind = Kind.HEADING if is_bold_line else kind
        if kind and not is_box_title:  # which may fairly be called a heading, or not
            yield Labelled(example, str(_KINDS.get(kind, BlockKind.PARAGRAPH)))


class Task(NamedTuple):
    examples: Callable[[Sample], Iterator[Labelled]]
    settings: dict[str, Any]


TASKS = {
    "heads": Task(
        head_examples,
        {
            "rounds": 300,
            "num_leaves": 5,
            "min_data_in_leaf": 15,
            "feature_fraction": 0.3,
            "rising": "clearance has_number number_at_end tabbed_number imprint".split(),
            "falling": """depth outer_depth sentences depth_share depth_to_sides depth_to_far_edge
                size size_on_page bold ends_stop ends_colon ends_comma caption contents bullet
                starts_lower""".split(),
        },
    ),
    "breaks": Task(
        break_examples,
        {
            "rounds": 250,
            "feature_fraction": 0.3,
            "rising": """pitch pitch_to_usual pitch_to_previous pitch_to_next pitch_to_least spare
                size_change bold_change in_sequence lower_numbered lower_bullet lower_caption
                upper_contents upper_ends_sentence upper_ends_stop""".split(),
            "falling": "runs_on hyphen same_font font_goes_on lower_starts_lower".split(),
        },
    ),
    "kinds": Task(
        kind_examples,
        {
            "rounds": 90,
            "num_leaves": 24,
            "learning_rate": 0.15,
            "feature_fraction": 0.3,
            "min_data_in_leaf": 20,
        },
    ),
}


def fit(name: str, samples: Sequence[Sample]) -> None:
    """Fit one model, and write it into the package."""
    task = TASKS[name]
    examples, labels = zip(*(n for sample in samples for n in task.examples(sample)), strict=True)
    model = boosting.fit(by_feature(examples), labels, **task.settings)
    (_MODELS / f"{name}.onnx").write_bytes(model)
    load_trees.cache_clear()


def measure(name: str, samples: Sequence[Sample]) -> dict[str, float]:
    """The F1 of each of a model's answers."""
    found = (labelled for sample in samples for labelled in TASKS[name].examples(sample))
    examples, labels = zip(*found, strict=True)
    trees, true = features.model(name), np.array(labels).astype(str)
    given = np.array(trees.classes)[trees.probabilities(by_feature(examples)).argmax(axis=1)]
    return {
        answer: 2 * (is_true & (given == answer)).sum() / (is_true.sum() + (given == answer).sum())
        for answer in trees.classes
        if answer != "False" and (is_true := true == answer).any()
    }


def _samples(pages: Path, split: str) -> list[Sample]:
    """The documents of prose, and some of those that are rich in tables."""
    return [
        Sample.read(known)
        for known in truth.load(pages, split)
        if (number := int(known.pdf.name[:5])) in _PROSE
        or (number < _WITH_TABLES and known.about["genre"] != "accounts")
    ]


@click.command(help=__doc__)
@click.option("--pages", default="build/layout", type=Path, help="The folder of generated pages.")
def main(pages: Path) -> None:
    samples = _samples(pages, "train")
    for name in TASKS:
        fit(name, samples)
    for split in truth.SPLITS[1:]:
        samples = _samples(pages, split)
        for name in TASKS:
            scores = (f"{answer} {f1:.3f}" for answer, f1 in measure(name, samples).items())
            click.echo(f"{split}, {name}: {', '.join(scores)}")


if __name__ == "__main__":
    main()
