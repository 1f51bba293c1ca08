"""The texts that an undecided glyph may have, and the evidence gathered for each."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from detofu.values import UNREAD

_BEAM_WIDTH = 11.0  # a candidate that is more nats than this behind the best is dropped
_MOST_CONTENDERS = 8
_RULED_OUT = 3.0  # a guess this far behind the first in log likelihood is ruled out


@dataclass(slots=True)
class Candidate:
    """A possible text of a glyph. The solver adds up its scores, which are natural logarithms."""

    text: str  # UNREAD means that the drawing is none of the known characters
    form: str = ""
    likelihood: float = 0  # how well the drawing fits the text, according to the classifier
    shape: float = 0  # the likelihood times its weight
    font: float = 0  # what the font's claims, metrics and glyph order add
    language: float = 0  # the probability of the text without context
    prior: float = 0  # the part of `language` that counts before context is considered

    @property
    def score(self) -> float:
        return self.shape + self.font + self.prior


def leader(candidates: Iterable[Candidate]) -> Candidate:
    return max(candidates, key=lambda candidate: candidate.score)


def plain_traits(
    glyphs: dict[int, list[Candidate]], trait: Callable[[Candidate], str | None]
) -> dict[int, str]:
    """Find each glyph's trait, such as its script, where all its likely candidates share it."""
    found = {}
    for glyph, candidates in glyphs.items():
        if not (first := trait(candidates[0])):
            continue
        least = candidates[0].likelihood - _RULED_OUT
        if all(trait(each) == first for each in candidates[1:] if each.likelihood > least):
            found[glyph] = first
    return found


def contenders(candidates: list[Candidate]) -> list[Candidate]:
    """The candidates that further evidence could still make the best, in order of score."""
    ranked = sorted(candidates, key=lambda candidate: -candidate.score)
    best = ranked[0]
    return [
        candidate
        for candidate in ranked
        if candidate.score > best.score - _BEAM_WIDTH or candidate.shape == best.shape
    ][:_MOST_CONTENDERS]


def probabilities(candidates: list[Candidate], adjustments: Iterable[float]) -> list[float]:
    """Normalise the scores. Adjustments move probability among texts, never to or from UNREAD."""
    scores = [candidate.score for candidate in candidates]
    best = max(scores)
    plain = [math.exp(score - best) for score in scores]
    unknown = [p if c.text == UNREAD else 0 for c, p in zip(candidates, plain, strict=True)]
    known = [(p - u) * math.exp(a) for p, u, a in zip(plain, unknown, adjustments, strict=False)]
    total = sum(plain)
    scale = (total - sum(unknown)) / (sum(known) or 1)
    return [(k * scale + u) / total for k, u in zip(known, unknown, strict=True)]
