"""The texts that an undecided glyph may have, and the evidence gathered for each."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from detofu.values import UNREAD

_IN_THE_RUNNING = 11.0  # nats behind the best candidate
_MOST_CONTENDERS = 8
_PLAIN = 3.0  # by which the log likelihoods of a plain glyph's other readings trail


@dataclass(slots=True)
class Candidate:
    """All its numbers are natural logarithms."""

    text: str  # UNREAD for a shape outside our characters
    form: str = ""
    likelihood: float = 0  # of the drawing, as the recogniser gives it
    shape: float = 0  # the same, weighted
    font: float = 0  # what the font's claims, metrics and glyph order add
    language: float = 0  # the probability of the text alone
    prior: float = 0  # the part of that which counts before any context does

    @property
    def score(self) -> float:
        return self.shape + self.font + self.prior


def leader(candidates: Iterable[Candidate]) -> Candidate:
    return max(candidates, key=lambda candidate: candidate.score)


def plain_traits(
    glyphs: dict[int, list[Candidate]], trait: Callable[[Candidate], str | None]
) -> dict[int, str]:
    """The trait of each glyph whose likely shapes all have the same one."""
    found = {}
    for glyph, candidates in glyphs.items():
        if not (first := trait(candidates[0])):
            continue
        least = candidates[0].likelihood - _PLAIN
        if all(trait(each) == first for each in candidates[1:] if each.likelihood > least):
            found[glyph] = first
    return found


def contenders(candidates: list[Candidate]) -> list[Candidate]:
    """Those that further evidence could still bring to the front, the best first."""
    ranked = sorted(candidates, key=lambda candidate: -candidate.score)
    best = ranked[0]
    return [
        candidate
        for candidate in ranked
        if candidate.score > best.score - _IN_THE_RUNNING or candidate.shape == best.shape
    ][:_MOST_CONTENDERS]


def probabilities(candidates: list[Candidate], adjustments: Iterable[float]) -> list[float]:
    """The adjustments share out what the known texts hold: they cannot make a shape known."""
    scores = [candidate.score for candidate in candidates]
    best = max(scores)
    plain = [math.exp(score - best) for score in scores]
    unknown = [p if c.text == UNREAD else 0 for c, p in zip(candidates, plain, strict=True)]
    known = [(p - u) * math.exp(a) for p, u, a in zip(plain, unknown, adjustments, strict=False)]
    total = sum(plain)
    scale = (total - sum(unknown)) / (sum(known) or 1)
    return [(k * scale + u) / total for k, u in zip(known, unknown, strict=True)]
