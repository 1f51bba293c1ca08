"""Subsets often keep their glyph ids, and ids run in the order of a character set."""

from bisect import bisect
from functools import cache

_CHARACTER_SETS = ("utf-32-be", "euc_jp", "gb2312", "big5", "euc_kr")
_IN_STEP, _IN_ORDER = 5.0, 2.0  # nats
_FARTHEST_STEP = 40


class GlyphOrder:
    """The glyphs of one font that are sure, by their ids."""

    def __init__(self, sure: dict[int, str]) -> None:
        self._places = sorted(place for place, text in sure.items() if len(text) == 1)
        self._texts = [sure[place] for place in self._places]

    def support(self, place: int, text: str) -> float:
        at = bisect(self._places, place)
        below = at - 1 if at and self._places[at - 1] == place else at
        if len(text) > 1:
            return 0
        return max(self._support(place, text, below, at, codec) for codec in _CHARACTER_SETS)

    def _support(self, place: int, text: str, below: int, above: int, codec: str) -> float:
        rank = _rank(text, codec)
        if rank is None:
            return 0
        rows = [*range(max(below - 3, 0), below), *range(above, min(above + 3, len(self._places)))]
        steps = [
            (self._places[row] - place, other - rank)
            for row in rows
            if (other := _rank(self._texts[row], codec)) is not None
        ]
        in_step = sum(ids == ranks and abs(ids) <= _FARTHEST_STEP for ids, ranks in steps)
        if in_step > 1:
            return _IN_STEP + _IN_ORDER
        ranks = [ranks for _, ranks in steps]
        between = len(steps) == 6 and ranks == sorted(ranks) and ranks[2] < 0 < ranks[3]
        return _IN_STEP if between else _IN_ORDER * in_step


@cache
def _rank(char: str, codec: str) -> int | None:
    return int.from_bytes(char.encode(codec, "ignore")) or None
