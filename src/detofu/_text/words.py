"""Group clusters into words at spaces, and words into lines."""

from dataclasses import dataclass

import numpy as np

from detofu._lines import spacing
from detofu._text.clusters import Clusters
from detofu._values import Bools, Floats, Ints
from detofu._values.columns import run_lengths, shifted

Boxes = Floats  # a row for each: left, bottom, right and top, in the page's default user space


@dataclass(frozen=True)
class Words:
    """A page's words. Word i is the clusters from `starts[i]` up to `ends[i]`. None is blank."""

    starts: Ints
    ends: Ints
    texts: list[str]
    confidences: Floats  # the lowest of its clusters'
    boxes: Boxes
    sizes: Floats

    def __len__(self) -> int:
        return len(self.starts)


@dataclass(frozen=True)
class Lines:
    """A page's lines. Line i is the words from `starts[i]` up to `ends[i]`."""

    starts: Ints
    ends: Ints
    boxes: Boxes
    sizes: Floats  # of its median word
    directions: Floats  # in degrees, anticlockwise: 0 across the page, and 270 down it
    right_to_left: Bools
    glosses: Bools

    def __len__(self) -> int:
        return len(self.starts)


def word_starts(clusters: Clusters) -> Bools:
    """For each cluster: does it begin a word?"""
    begins = clusters.spaced | spacing.line_starts(clusters.lines) | shifted(clusters.blank)
    return begins & ~clusters.blank


def words(clusters: Clusters, boxes: Boxes) -> Words:
    rows = np.flatnonzero(~clusters.blank)
    firsts = np.flatnonzero(word_starts(clusters)[rows])
    starts = rows[firsts]
    ends = starts + run_lengths(firsts, len(rows))
    texts = clusters.texts.tolist()
    return Words(
        starts,
        ends,
        ["".join(texts[a:b]).strip() for a, b in zip(starts.tolist(), ends.tolist(), strict=True)],
        np.minimum.reduceat(clusters.confidences[rows], firsts),
        enclosing(boxes[rows], firsts),
        np.maximum.reduceat(clusters.segments.sizes[rows], firsts),
    )


def lines(words: Words, clusters: Clusters, right_to_left: Bools) -> Lines:
    numbers = clusters.lines[words.starts]
    starts = np.flatnonzero(spacing.line_starts(numbers))
    counts, firsts = np.diff(starts, append=len(words)), words.starts[starts]
    return Lines(
        starts,
        starts + counts,
        enclosing(words.boxes, starts),
        words.sizes[np.lexsort((words.sizes, numbers))][starts + counts // 2],
        np.angle(clusters.segments.directions[firsts], deg=True).round() % 360,
        right_to_left[firsts],
        clusters.glosses[firsts],
    )


def enclosing(boxes: Boxes, starts: Ints) -> Boxes:
    """A box around each group of boxes, from one start up to the next. No group is empty."""
    if len(starts) == len(boxes):
        return boxes
    sides = boxes.T  # NumPy is quicker on whole columns than on many short rows
    low, high = np.minimum.reduceat(sides[:2], starts, 1), np.maximum.reduceat(sides[2:], starts, 1)
    return np.concatenate((low, high)).T
