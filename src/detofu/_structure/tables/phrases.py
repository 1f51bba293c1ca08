"""Phrases, which are runs of words on one line: where they lie, and what their wording suggests."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from detofu._structure import cues
from detofu._structure.geometry import Rules, side_by_side
from detofu._structure.tables.models import Features
from detofu._structure.upright import TextWord
from detofu._text.words import enclosing
from detofu._values import Bools, Floats, Ints

_INSET = 0.12  # ems; boxes that overlap by less than twice this are not neighbours
_BATCH = 256  # boxes compared with all others at once, which bounds the memory

# How to read left, top, right and bottom so that each direction becomes "below".
_VIEWS = {
    "below": ([0, 1, 2, 3], [1, 1, 1, 1]),
    "above": ([0, 3, 2, 1], [1, -1, 1, -1]),
    "right": ([1, 0, 3, 2], [1, 1, 1, 1]),
    "left": ([1, 2, 3, 0], [1, -1, 1, -1]),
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
        "has_operator": any(sign in text for sign in "=±×≤≥"),
        "begins_lower": text[0].islower(),
        "begins_upper": text[0].isupper(),
        "begins_bracket": text[0] in "([（",
        "ends_sentence": text[-1] in ".。!?",
    }


@dataclass(frozen=True)
class PhraseSet:
    """Words in order of their lines, and from the left in each, divided into phrases."""

    words: list[TextWord]
    word_boxes: Floats
    word_lines: Ints
    starts: Ints  # the first word of each phrase

    @classmethod
    def of(cls, words: list[TextWord]) -> "PhraseSet":
        """A phrase for each word."""
        lines = side_by_side(words, by_largest=True)
        words = [word for line in lines for word in line]
        boxes = np.array([(word.left, word.top, word.right, word.bottom) for word in words])
        numbers = np.repeat(np.arange(len(lines)), list(map(len, lines)))
        return cls(words, boxes, numbers, np.arange(len(words)))

    def __len__(self) -> int:
        return len(self.starts)

    def joined(self, stay_apart: Bools) -> "PhraseSet":
        """Join each phrase but the last to the next one on its line, unless they stay apart."""
        begins = np.r_[True, stay_apart | (np.diff(self.lines) != 0)]
        return PhraseSet(self.words, self.word_boxes, self.word_lines, self.starts[begins])

    def are_ruled_apart(self, vertical: Rules) -> Bools:
        """For each phrase but the last: does a rule stand between it and the next on its line?"""
        return vertical.separate(np.c_[self.centres, self.middles], np.diff(self.lines) == 0)

    @cached_property
    def groups(self) -> list[list[TextWord]]:
        return [self.words[a:b] for a, b in pairwise([*self.starts.tolist(), len(self.words)])]

    @cached_property
    def texts(self) -> list[str]:
        texts = (" ".join([word.text for word in group]) for group in self.groups)
        return [text.replace("\u200b", "") or " " for text in texts]

    @cached_property
    def lines(self) -> Ints:
        return self.word_lines[self.starts]

    @cached_property
    def boxes(self) -> Floats:
        return enclosing(self.word_boxes, self.starts)

    @cached_property
    def centres(self) -> Floats:
        return (self.boxes[:, 0] + self.boxes[:, 2]) / 2

    @cached_property
    def middles(self) -> Floats:
        return (self.boxes[:, 1] + self.boxes[:, 3]) / 2

    @cached_property
    def widths(self) -> Floats:
        return self.boxes[:, 2] - self.boxes[:, 0]

    @cached_property
    def sizes(self) -> Floats:
        return np.maximum.reduceat([word.size for word in self.words], self.starts).clip(min=1e-3)

    @cached_property
    def em(self) -> float:
        return float(np.median(self.sizes))

    @cached_property
    def gaps(self) -> Floats:
        """The gap after each phrase but the last, in ems."""
        return (self.boxes[1:, 0] - self.boxes[:-1, 2]) / np.maximum(
            self.sizes[1:], self.sizes[:-1]
        )

    @cached_property
    def drawn(self) -> tuple[Ints, Ints]:
        """The places of each phrase's earliest and latest words in the drawing order."""
        ranks = np.argsort(np.argsort([word.drawn for word in self.words]))
        return np.minimum.reduceat(ranks, self.starts), np.maximum.reduceat(ranks, self.starts)

    @cached_property
    def features(self) -> Features:
        """What each phrase is like on its own."""
        wording = np.array([[*_wording(text).values()] for text in self.texts], np.float32).T
        return dict(zip(_wording(" "), wording, strict=True)) | {
            "width": self.widths / self.sizes,
            "height": (self.boxes[:, 3] - self.boxes[:, 1]) / self.sizes,
            "size": self.sizes / self.em,
            "words": np.diff(self.starts, append=len(self.words)),
            "bold": np.array([group[0].bold for group in self.groups]),
        }

    def nearest(self, direction: str, others: Floats | None = None) -> tuple[Ints, Floats]:
        """Each phrase's neighbour in a direction, or -1, and the gap before it in ems.

        The neighbours are phrases, unless the boxes of `others` are given.
        """
        order, signs = _VIEWS[direction]
        own = (self.boxes[:, order] * signs).astype(np.float32)
        inset = np.minimum(_INSET * self.sizes, (own[:, 2] - own[:, 0]) / 4)
        own[:, 0] += inset
        own[:, 2] -= inset
        targets = own if others is None else (others[:, order] * signs).astype(np.float32)
        if not len(targets):
            return np.full(len(self), -1), np.full(len(self), np.nan)
        by_distance = np.argsort(targets[:, 1], kind="stable")
        starts, nears, ends, _ = np.ascontiguousarray(targets[by_distance].T)
        found = []
        for batch in np.split(own, range(_BATCH, len(own), _BATCH)):
            start, near, end, far = batch.T[:, :, None]
            faces = (starts < end) & (ends > start) & (nears > (near + far) / 2)
            found.append(np.where(faces.any(axis=1), by_distance[faces.argmax(axis=1)], -1))
        rows = np.concatenate(found)
        return rows, np.where(rows < 0, np.nan, (targets[rows, 1] - own[:, 3]) / self.sizes)


def means(groups: Ints, values: np.ndarray, count: int = 0) -> Floats:
    """The mean of the values in each group, or 0 in an empty group."""
    return np.bincount(groups, values, count) / np.bincount(groups, minlength=count).clip(min=1)


def extents(groups: Ints, lows: ArrayLike, highs: ArrayLike, count: int) -> tuple[Floats, Floats]:
    """The least of the lows and the greatest of the highs in each group, or NaN in an empty one."""
    least, greatest = np.full((2, count), np.nan)
    np.fmin.at(least, groups, lows)
    np.fmax.at(greatest, groups, highs)
    return least, greatest
