"""What each glyph spells, by the vote of all the words that hold it.

A glyph's part is the labels that it stands for: none for a kashida, several for a conjunct. Most
glyphs have one part everywhere, but a piece of a letter depends on its neighbour. So votes are
counted for each glyph, and also for the glyph beside each of its neighbours.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

EDGE = -1  # stands for the glyph beyond a word's end

Parts = tuple[str, ...]
Tally = dict[str, float]  # votes, by part

_LENGTH_PRIOR = (0.01, 0.7, 0.18, 0.07, 0.03, 0.01)  # by the number of labels in a part
# This factor applies once to a part, not to each label. The language model already charges for each
# label, and
# a second charge would make rare conjuncts lose a letter.
_TEXT_PRIOR = 1 / 30
_UNSEEN_VOTES = 0.3  # smoothing, for the parts that no word gave the glyph
_BACKOFF_VOTES = 1.5  # the weight of a glyph's overall tally in its tally beside one neighbour


@cache
def _prior(length: int) -> float:
    return _LENGTH_PRIOR[min(length, len(_LENGTH_PRIOR) - 1)] * (_TEXT_PRIOR if length else 1)


class Votes:
    def __init__(self, hints: dict[int, Tally]) -> None:
        """`hints` are votes from other sources, such as the font's map."""
        self._tallies: dict[object, Tally] = defaultdict(dict)
        self._totals: dict[object, float] = defaultdict(float)
        for glyph, tally in hints.items():
            self._tallies[glyph] = dict(tally)
            self._totals[glyph] = max(tally.values(), default=0)

    def add(self, glyphs: tuple[int, ...], ballots: Iterable[Tally]) -> None:
        """Count one word. Its ballot for each glyph splits one vote among parts."""
        for keys, ballot in zip(_keys(glyphs), ballots, strict=True):
            for key in keys:
                tally = self._tallies[key]
                self._totals[key] += 1
                for part, share in ballot.items():
                    tally[part] = tally.get(part, 0) + share

    def tally(self, glyph: int) -> Tally:
        return self._tallies[glyph]

    def polls(self, glyphs: tuple[int, ...], own: list[Tally] | None = None) -> list["Poll"]:
        """A poll for each glyph of a word. The word's `own` ballots are left out."""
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
    """The probability of each part for a glyph between two neighbours, computed on demand."""

    __slots__ = ("_own", "_tallies", "_totals")

    def __init__(self, tallies: list[Tally], totals: list[float], own: Tally) -> None:
        self._tallies, self._totals, self._own = tallies, totals, own

    def __missing__(self, part: str) -> float:
        own = self._own.get(part, 0)
        (anywhere, after, before), (total, total_after, total_before) = self._tallies, self._totals
        others = max(anywhere.get(part, 0) - own, 0)
        chance = (others + _UNSEEN_VOTES * _prior(len(part))) / (total + _UNSEEN_VOTES)
        carried = _BACKOFF_VOTES * chance - own
        self[part] = mean = max(
            (after.get(part, 0) + carried) / (total_after + _BACKOFF_VOTES) / 2
            + (before.get(part, 0) + carried) / (total_before + _BACKOFF_VOTES) / 2,
            1e-12,
        )
        return mean

    def share(self, part: str) -> float:
        """The part's probability among the parts that have votes."""
        return self[part] / (sum(map(self.__getitem__, self._tallies[0])) or 1)

    def ranked(self, least: float) -> list[str]:
        """The parts that have at least this probability, likeliest first."""
        parts = [part for part in self._tallies[0] if self[part] >= least]
        return sorted(parts, key=self.__getitem__, reverse=True)


def _keys(glyphs: tuple[int, ...]) -> Iterable[tuple[object, ...]]:
    """Each glyph alone, after the one before it, and before the one after it."""
    lefts, rights = (EDGE, *glyphs[:-1]), (*glyphs[1:], EDGE)
    return (
        (glyph, (left, glyph, None), (None, glyph, right))
        for left, glyph, right in zip(lefts, glyphs, rights, strict=True)
    )
