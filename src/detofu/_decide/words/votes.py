"""What each glyph spells, by the vote of all the words that hold it.

A glyph's part is the labels that it stands for: none for a kashida, several for a conjunct. It
mostly has one part everywhere, but the piece of a letter has another beside each other piece.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

EDGE = -1  # stands for the glyph beyond a word's end

Parts = tuple[str, ...]
Tally = dict[str, float]

_LENGTH_PRIOR = (0.01, 0.7, 0.18, 0.07, 0.03, 0.01)
# Paid once for a part. The language charges for each label, and a second charge would make a rare
# conjunct lose a letter.
_TEXT_PRIOR = 1 / 30
_NOVELTY = 0.3  # votes, shared among the parts that no word gave the glyph
_CONTEXT_DOUBT = 1.5  # votes that the glyph's tally has in the tally of one context


@cache
def _prior(length: int) -> float:
    return _LENGTH_PRIOR[min(length, len(_LENGTH_PRIOR) - 1)] * (_TEXT_PRIOR if length else 1)


class Votes:
    def __init__(self, hints: dict[int, Tally]) -> None:
        """`hints` are the votes of other witnesses, such as a map."""
        self._tallies: dict[object, Tally] = defaultdict(dict)
        self._totals: dict[object, float] = defaultdict(float)
        for glyph, tally in hints.items():
            self._tallies[glyph] = dict(tally)
            self._totals[glyph] = max(tally.values(), default=0)

    def add(self, glyphs: tuple[int, ...], ballots: Iterable[Tally]) -> None:
        """Count one word, whose ballot for each glyph shares out one vote."""
        for keys, ballot in zip(_keys(glyphs), ballots, strict=True):
            for key in keys:
                tally = self._tallies[key]
                self._totals[key] += 1
                for part, share in ballot.items():
                    tally[part] = tally.get(part, 0) + share

    def tally(self, glyph: int) -> Tally:
        return self._tallies[glyph]

    def polls(self, glyphs: tuple[int, ...], own: list[Tally] | None = None) -> list["Poll"]:
        """For each glyph of a word. The word's own ballots, if it cast any, are left out."""
        tallies, totals, cast = self._tallies, self._totals, own is not None
        return [
            Poll(
                [tallies[key] for key in keys],
                [totals[key] - cast for key in keys],
                own[at] if own else {},
            )
            for at, keys in enumerate(_keys(glyphs))
        ]


class Poll(dict[str, float]):
    """The chance of each part for one glyph between its two neighbours, worked out on demand."""

    __slots__ = ("_own", "_tallies", "_totals")

    def __init__(self, tallies: list[Tally], totals: list[float], own: Tally) -> None:
        self._tallies, self._totals, self._own = tallies, totals, own

    def __missing__(self, part: str) -> float:
        own = self._own.get(part, 0)
        (anywhere, after, before), (total, total_after, total_before) = self._tallies, self._totals
        others = max(anywhere.get(part, 0) - own, 0)
        chance = (others + _NOVELTY * _prior(len(part))) / (total + _NOVELTY)
        carried = _CONTEXT_DOUBT * chance - own
        self[part] = mean = max(
            (after.get(part, 0) + carried) / (total_after + _CONTEXT_DOUBT) / 2
            + (before.get(part, 0) + carried) / (total_before + _CONTEXT_DOUBT) / 2,
            1e-12,
        )
        return mean

    def share(self, part: str) -> float:
        """Its chance among the parts that have votes."""
        return self[part] / (sum(map(self.__getitem__, self._tallies[0])) or 1)

    def ranked(self, least: float) -> list[str]:
        """The parts that have at least this chance, the likeliest first."""
        parts = [part for part in self._tallies[0] if self[part] >= least]
        return sorted(parts, key=self.__getitem__, reverse=True)


def _keys(glyphs: tuple[int, ...]) -> Iterable[tuple[object, ...]]:
    """Each glyph alone, after the one before it, and before the one after it."""
    lefts, rights = (EDGE, *glyphs[:-1]), (*glyphs[1:], EDGE)
    return (
        (glyph, (left, glyph, None), (None, glyph, right))
        for left, glyph, right in zip(lefts, glyphs, rights, strict=True)
    )
