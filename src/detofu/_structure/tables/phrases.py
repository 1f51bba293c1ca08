"""Phrases, which are runs of words on one line: where they lie, and what their wording suggests."""

import re
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from detofu._structure import cues
from detofu._structure.examples import Features
from detofu._structure.geometry import SIDES, Rules, measures, median, side_by_side
from detofu._structure.upright import TextWord
from detofu._text.words import enclosing
from detofu._values import Bools, Floats, Ints

_INSET = 0.12  # ems; boxes that overlap by less than twice this are not neighbours
_BATCH = 256  # boxes compared with all others at once, which bounds the memory
_TINY = 1e-3  # points; no size is taken to be smaller
_OPERATOR = re.compile("[=±×≤≥]")

# How to read left, top, right and bottom so that each direction becomes "below".
_VIEWS = {
    direction: (np.array(order), np.array([[1], [sign], [1], [sign]], float))
    for direction, order, sign in (
        ("below", [0, 1, 2, 3], 1),
        ("above", [0, 3, 2, 1], -1),
        ("right", [1, 0, 3, 2], 1),
        ("left", [1, 2, 3, 0], -1),
    )
}
DIRECTIONS = tuple(_VIEWS)


@lru_cache(maxsize=4096)
def _wording(text: str) -> dict[str, float]:
    return {
        "length": len(text),
        "digits": sum(map(str.isdigit, text)) / len(text),
        "letters": sum(map(str.isalpha, text)) / len(text),
        "is_value": cues.is_value(text),
        "is_marker": cues.is_marker_in_table(text),
        "is_item": cues.is_item_in_table(text),
        "is_currency": cues.is_currency(text),
        "is_caption": cues.is_caption_or_note(text),
        "is_cjk": cues.is_cjk_character(text[0]),
        "has_operator": bool(_OPERATOR.search(text)),
        "begins_lower": text[0].islower(),
        "begins_upper": text[0].isupper(),
        "begins_bracket": text[0] in "([（",
        "ends_sentence": text[-1] in ".。!?",
    }


class _WordColumns(NamedTuple):
    """What phrases are measured from. Each array has a row for each word."""

    boxes: Floats
    sizes: Floats
    lines: Ints
    ranks: Ints  # in the drawing order
    bold: Bools


class PhraseSet:
    """Words in order of their lines, and from the left in each, divided into phrases."""

    def __init__(self, words: list[TextWord], columns: _WordColumns, starts: Ints) -> None:
        """`starts` has the first word of each phrase."""
        self.words, self._columns, self._starts = words, columns, starts
        self.lines: Ints = columns.lines[starts]
        self.boxes: Floats = enclosing(columns.boxes, starts)
        left, top, right, bottom = self.boxes.T
        self.centres, self.middles = (left + right) / 2, (top + bottom) / 2
        self.widths = right - left
        self.sizes: Floats = np.maximum.reduceat(columns.sizes, starts)
        self.em = median(self.sizes)
        # For each phrase but the last: is the next on its line, and how many ems lie between them?
        self.has_next: Bools = self.lines[1:] == self.lines[:-1]
        self.gaps: Floats = (left[1:] - right[:-1]) / np.maximum(self.sizes[1:], self.sizes[:-1])

    @classmethod
    def of(cls, words: list[TextWord]) -> "PhraseSet":
        """A phrase for each word."""
        lines = side_by_side(words, by_largest=True)
        words = list(chain.from_iterable(lines))
        table = measures(words, *SIDES, "size", "drawn", "bold")
        sizes, drawn, bold = table.T[4:]
        numbers = np.arange(len(lines)).repeat(list(map(len, lines)))
        ranks = drawn.argsort().argsort()
        columns = _WordColumns(table[:, :4], np.maximum(sizes, _TINY), numbers, ranks, bold > 0)
        return cls(words, columns, np.arange(len(words)))

    def __len__(self) -> int:
        return len(self._starts)

    def joined(self, stay_apart: Bools) -> "PhraseSet":
        """Join each phrase but the last to the next one on its line, unless they stay apart."""
        begins = np.concatenate(([True], stay_apart | ~self.has_next))
        return self if begins.all() else PhraseSet(self.words, self._columns, self._starts[begins])

    def are_ruled_apart(self, vertical: Rules) -> Bools:
        """For each phrase but the last: does a rule stand between it and the next on its line?"""
        return vertical.separate(self.centres, self.middles, self.has_next)

    @cached_property
    def groups(self) -> list[list[TextWord]]:
        return [self.words[a:b] for a, b in pairwise([*self._starts.tolist(), len(self.words)])]

    @cached_property
    def texts(self) -> list[str]:
        words = [word.text for word in self.words]
        spans = pairwise([*self._starts.tolist(), len(words)])
        return [" ".join(words[a:b]).replace("\u200b", "") or " " for a, b in spans]

    @property
    def first_words(self) -> Floats:
        """The width of each phrase's first word."""
        left, _, right, _ = self._columns.boxes[self._starts].T
        return right - left

    @cached_property
    def drawn(self) -> tuple[Ints, Ints]:
        """The places of each phrase's earliest and latest words in the drawing order."""
        ranks, starts = self._columns.ranks, self._starts
        return np.minimum.reduceat(ranks, starts), np.maximum.reduceat(ranks, starts)

    @cached_property
    def features(self) -> Features:
        """What each phrase is like on its own."""
        values = chain.from_iterable(map(dict.values, map(_wording, self.texts)))
        wording = np.fromiter(values, np.float32).reshape(len(self), -1).T
        return dict(zip(_wording(" "), wording, strict=True)) | {
            "width": self.widths / self.sizes,
            "height": (self.boxes[:, 3] - self.boxes[:, 1]) / self.sizes,
            "size": self.sizes / self.em,
            "words": np.append(self._starts[1:], len(self.words)) - self._starts,
            "bold": self._columns.bold[self._starts],
        }

    def nearest(self, direction: str, others: Floats | None = None) -> tuple[Ints, Floats]:
        """Each phrase's neighbour in a direction, or -1, and the gap before it in ems.

        The neighbours are phrases, unless the boxes of `others` are given.
        """
        if others is not None and not len(others):
            return np.full(len(self), -1), np.full(len(self), np.nan)
        order, signs = _VIEWS[direction]
        start, near, end, far = own = (self.boxes.T[order] * signs).astype(np.float32)
        inset = np.minimum(_INSET * self.sizes, (end - start) / 4)
        start += inset
        end -= inset
        targets = own if others is None else (others.T[order] * signs).astype(np.float32)
        by_distance = targets[1].argsort(kind="stable")
        starts, nears, ends, _ = targets.take(by_distance, axis=1)
        rows, middle = np.empty(len(self), int), (near + far) / 2
        for first in range(0, len(self), _BATCH):
            batch = slice(first, first + _BATCH), None
            faces = (starts < end[batch]) & (ends > start[batch]) & (nears > middle[batch])
            rows[batch[0]] = np.where(faces.any(axis=1), by_distance[faces.argmax(axis=1)], -1)
        return rows, np.where(rows < 0, np.nan, (targets[1, rows] - far) / self.sizes)


def extents(groups: Ints, lows: ArrayLike, highs: ArrayLike, count: int) -> tuple[Floats, Floats]:
    """The least of the lows and the greatest of the highs in each group, or NaN in an empty one."""
    least, greatest = np.full((2, count), np.nan)
    np.fmin.at(least, groups, lows)
    np.fmax.at(greatest, groups, highs)
    return least, greatest
