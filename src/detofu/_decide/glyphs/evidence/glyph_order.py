"""Evidence from glyph ids: subsets often keep them, and they follow a character set's order."""

from bisect import bisect
from functools import cache

_CHARACTER_SETS = ("utf-32-be", "euc_jp", "gb2312", "big5", "euc_kr")
# Nats for a text whose code is as far from a neighbour's as its glyph id is, and for weaker signs
# of order.
_IN_STEP, _IN_ORDER = 5.0, 2.0
_FARTHEST_STEP = 40
_REACH = 3  # how many decided glyphs are consulted on either side


class GlyphIdOrder:
    """The confidently decided glyphs of one font, sorted by glyph id."""

    def __init__(self, sure: dict[int, str]) -> None:
        self._places = sorted(place for place, text in sure.items() if len(text) == 1)
        self._ranks = [_ranks(sure[place]) for place in self._places]

    def supports(self, place: int, texts: list[str]) -> list[float]:
        at = bisect(self._places, place)
        below = at - 1 if at and self._places[at - 1] == place else at
        rows = [
            *range(max(below - _REACH, 0), below),
            *range(at, min(at + _REACH, len(self._places))),
        ]
        supports = [0.0] * len(texts)
        for character_set, ranks in enumerate(
            zip(*(self._ranks[row] for row in rows), strict=True)
        ):
            # Each near neighbour predicts this glyph's code in the character set.
            steps = (
                (place - self._places[row], rank) for row, rank in zip(rows, ranks, strict=True)
            )
            expected = [rank + step for step, rank in steps if rank and abs(step) <= _FARTHEST_STEP]
            in_order = len(ranks) == 2 * _REACH and ranks[0] and ranks == tuple(sorted(ranks))
            for index, text in enumerate(texts if expected or in_order else ()):
                rank = _ranks(text)[character_set] if len(text) == 1 else 0
                in_step = expected.count(rank) if rank else 0
                support = _IN_STEP + _IN_ORDER if in_step > 1 else _IN_ORDER * in_step
                if in_order and ranks[_REACH - 1] < rank < ranks[_REACH]:
                    support = max(support, _IN_STEP)
                supports[index] = max(supports[index], support)
        return supports


@cache
def _ranks(char: str) -> tuple[int, ...]:
    """The character's code in each character set, or 0 where the set lacks it."""
    return tuple(int.from_bytes(char.encode(codec, "ignore")) for codec in _CHARACTER_SETS)
