"""The filled contours that a page shows, and blots, which are contours that may be one glyph."""

from dataclasses import dataclass

import numpy as np

from detofu._outlines.geometry import bounds, overlaps, sides, united
from detofu._values import Bools, Floats, Ints, Paths, Points

_SMALLEST = 0.05  # points
_BOX_SEGMENTS = 5  # some producers close a rectangle with a segment of no length


@dataclass(frozen=True)
class Contours:
    """In drawing order. Each is the segments of `paths` from its start up to its end."""

    paths: Paths
    starts: Ints
    ends: Ints
    owners: Ints  # its path
    boxes: Floats

    def __len__(self) -> int:
        return len(self.starts)

    @classmethod
    def of(cls, paths: Paths) -> "Contours":
        starts = np.flatnonzero(np.diff(paths.subpaths, prepend=-1))
        ends, owners = np.append(starts[1:], len(paths.points)), paths.owners[starts]
        boxes = united(bounds(paths.points), starts)
        clips = paths.clips[owners]
        meets_clip = (overlaps(boxes, clips) > 0).all(axis=1)
        # A clip may cut a glyph short, but it is read whole.
        shown = (
            paths.filled & ~paths.silent & (np.bincount(owners, meets_clip, len(paths.filled)) > 0)
        )
        kept = shown[owners] & (sides(boxes).min(axis=1) > _SMALLEST)
        return cls(paths, starts[kept], ends[kept], owners[kept], boxes[kept])

    def segments(self, first: int, last: int) -> slice:
        """Those of the contours from one up to another."""
        return slice(self.starts[first], self.ends[last - 1])

    def boxes_along(self, first: int, last: int, direction: complex) -> Floats:
        """The boxes of some contours, on a page that is turned so that `direction` points right."""
        points = self.paths.points[self.segments(first, last)] / direction
        return united(bounds(points), self.starts[first:last] - self.starts[first])


@dataclass(frozen=True)
class GlyphCandidates:
    """In drawing order. Each is the contours from its first up to its last."""

    firsts: Ints
    lasts: Ints
    boxes: Floats
    plain: Bools  # a mere rectangle, which may be a rule as well as an l or a dash
    anchors: Points  # where its outline begins

    def __len__(self) -> int:
        return len(self.firsts)

    @classmethod
    def of(cls, contours: Contours, firsts: Ints, end: int) -> "GlyphCandidates":
        lasts, starts = np.append(firsts[1:], end), contours.starts[firsts]
        counts = contours.ends[lasts - 1] - starts
        plain = (counts <= _BOX_SEGMENTS) & ~contours.paths.curved[starts]
        plain &= ~contours.paths.curved[contours.ends[firsts] - 1]
        anchors = contours.paths.points[starts, 0]
        return cls(firsts, lasts, united(contours.boxes[:end], firsts), plain, anchors)

    def __getitem__(self, rows: Ints | Bools) -> "GlyphCandidates":
        return GlyphCandidates(*(column[rows] for column in vars(self).values()))
