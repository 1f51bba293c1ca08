"""Fit the word reader's two logistic models, on pages in the held-out families.

The first gives the odds that a rival of a glyph's part is right. The second gives the odds that a
part is wrong once the rivals were tried, from which each word gets its confidence.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import torch
from torch.nn import functional

import detofu
from benchmarks.word_pages import WordPage, word_pages
from detofu._classify.words import CALIBRATION, FOLDER, word_reader
from detofu._decide.words.confidence import PartEvidence
from detofu._decide.words.lexicon import GlyphPart, Lexicon
from detofu._decide.words.rivals import Trial
from detofu._decide.words.solver import with_part

_PAGES = (250, 1), (40, 2)  # words on a page, and the seed; the benchmarks measure with another
_NAMES = 0.25  # real text has names and terms, which must not count as errors
_NEVER = -99.0  # log odds
_DECAY = 0.1

# The inputs of some events, and whether any of them came true.
_Case = tuple[list[tuple[float, ...]], bool]


def calibrate(work: Path) -> None:
    fit([page for count, seed in _PAGES for page in word_pages(work, count, seed, _NAMES)])


def fit(pages: list[WordPage]) -> None:
    inputs = {"rival": Trial._fields, "error": PartEvidence._fields}
    weights = {event: [0.0] * len(names) + [_NEVER] for event, names in inputs.items()}
    for event, cases in (("rival", _rivals), ("error", _errors)):
        _save(weights)
        weights[event] = _fitted([case for page in pages for case in cases(_Reading(page))])
    _save(weights)


def _save(weights: dict[str, list[float]]) -> None:
    (FOLDER / CALIBRATION).write_text(json.dumps(weights) + "\n", "utf-8")
    word_reader.cache_clear()


class _Reading:
    """A page as it was read, beside its truth."""

    def __init__(self, page: WordPage) -> None:
        decided = detofu.open(page.pdf)._analysis.words
        self._page, self.lexicon = page, decided.by_script[page.script.code].lexicon
        whole = {each.words[0] for each in decided.evidence.occurrences if len(each.words) == 1}
        self.words = [self.lexicon.pieces(w) for w in self.lexicon.read_words if w in whole]
        # A picture of Nastaliq may hold several words.
        truth = list(map(page.script.labels, page.words))
        runs = (truth[at : at + count] for at in range(len(truth)) for count in range(1, 6))
        self._truth = {page.script.text("".join(run)) for run in runs}

    def is_right(self, parts: Iterable[str]) -> bool:
        return self._page.respelt(self.lexicon.text("".join(parts))) in self._truth


def _rivals(reading: _Reading) -> Iterator[_Case]:
    """Each trial whose rival would change the number of right words."""
    places: dict[int, list[tuple[tuple[str, ...], int]]] = defaultdict(list)
    for pieces in reading.words:
        for at, piece in enumerate(pieces):
            if piece.part == reading.lexicon.usual[piece.glyph]:
                places[piece.glyph].append((tuple(each.part for each in pieces), at))
    for glyph, trials in reading.lexicon.trials.items():
        before = sum(reading.is_right(parts) for parts, _ in places[glyph])
        for rival, trial in trials.items():
            after = sum(reading.is_right(with_part(*place, rival)) for place in places[glyph])
            if after != before:
                yield [trial], after > before


def _errors(reading: _Reading) -> Iterator[_Case]:
    for pieces in reading.words:
        parts, evidence = zip(*(_as_given(p, reading.lexicon) for p in pieces), strict=True)
        yield list(evidence), not reading.is_right(parts)


def _as_given(piece: GlyphPart, lexicon: Lexicon) -> tuple[str, PartEvidence]:
    if lexicon.script.whole_glyphs:
        return lexicon.usual[piece.glyph], lexicon.glyph_evidence[piece.glyph]
    return piece.part, piece.evidence


def _fitted(cases: list[_Case]) -> list[float]:
    """A case counts as likely as its likeliest event, as a word is as sure as its worst part."""
    inputs = torch.tensor([(*row, 1.0) for rows, _ in cases for row in rows], dtype=torch.float64)
    lengths = torch.tensor([len(rows) for rows, _ in cases])
    outcomes = torch.tensor([outcome for _, outcome in cases], dtype=torch.float64)
    weights = torch.zeros(inputs.shape[1], dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        odds = torch.segment_reduce(inputs @ weights, "max", lengths=lengths)
        total = functional.binary_cross_entropy_with_logits(odds, outcomes, reduction="sum")
        total = total + _DECAY * weights.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return [round(weight, 3) for weight in weights.tolist()]
