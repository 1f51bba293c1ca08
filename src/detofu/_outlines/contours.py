"""The filled contours of a page, and glyph candidates: groups of them that may be one glyph."""

from dataclasses import dataclass

import numpy as np

from detofu._outlines.geometry import bounds, middles, overlaps, sides, united
from detofu._values import Bools, Floats, Ints, PageMarks, Paths, Points

_SMALLEST = 0.05  # points
_BOX_SEGMENTS = 5  # some producers close a rectangle with a segment of no length


# The area that a mark of live text covers, in its ems.
_BELOW, _ABOVE, _HALF_COLUMN = 0.25, 0.9, 0.5
_LIKE_SIZES = (0.3, 2.5)  # text of a very different size, such as a watermark, covers nothing

_PAIRS_AT_ONCE = 1 << 20
_AT_ONCE = 256


@dataclass(frozen=True)
class Contours:
    """Closed subpaths in drawing order. Contour i is the segments from `starts[i]` to `ends[i]`."""

    paths: Paths
    starts: Ints
    ends: Ints
    owners: Ints  # the index of the path that each belongs to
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
        # A path is kept whole if any part is visible, since a clip may cut through a glyph.
        shown = (
            paths.filled & ~paths.silent & (np.bincount(owners, meets_clip, len(paths.filled)) > 0)
        )
        kept = shown[owners] & (sides(boxes).min(axis=1) > _SMALLEST)
        return cls(paths, starts[kept], ends[kept], owners[kept], boxes[kept])

    def segments(self, first: int, last: int) -> slice:
        """The segments of the contours from `first` up to, but not including, `last`."""
        return slice(self.starts[first], self.ends[last - 1])

    def boxes_along(self, first: int, last: int, direction: complex) -> Floats:
        """The boxes of some contours, on a page that is turned so that `direction` points right."""
        points = self.paths.points[self.segments(first, last)] / direction
        return united(bounds(points), self.starts[first:last] - self.starts[first])


@dataclass(frozen=True)
class GlyphCandidates:
    """Candidates in drawing order. Candidate i is the contours from `firsts[i]` to `lasts[i]`."""

    firsts: Ints
    lasts: Ints
    boxes: Floats
    is_rectangle: Bools  # a rectangle may be a rule, a dash or the letter l
    anchors: Points  # the first point of each outline

    def __len__(self) -> int:
        return len(self.firsts)

    @classmethod
    def of(cls, contours: Contours, firsts: Ints, end: int) -> "GlyphCandidates":
        lasts, starts = np.append(firsts[1:], end), contours.starts[firsts]
        counts = contours.ends[lasts - 1] - starts
        is_rectangle = (counts <= _BOX_SEGMENTS) & ~contours.paths.curved[starts]
        is_rectangle &= ~contours.paths.curved[contours.ends[firsts] - 1]
        anchors = contours.paths.points[starts, 0]
        return cls(firsts, lasts, united(contours.boxes[:end], firsts), is_rectangle, anchors)

    def __getitem__(self, rows: Ints | Bools) -> "GlyphCandidates":
        return GlyphCandidates(*(column[rows] for column in vars(self).values()))


def covered(boxes: Floats, line_sizes: Floats, marks: PageMarks, inked: Bools) -> Bools:
    """Which boxes lie under text that the page already has, as after OCR or a repair?

    `inked` is false for the marks that are spaces, which cover nothing.
    """
    found = np.zeros(len(boxes), bool)
    rows = np.flatnonzero(inked & (marks.forward != 0) & (marks.across != 0))
    origins, forward, advances = marks.origins[rows], marks.forward[rows], marks.advances[rows]
    ems = np.abs(marks.across[rows])
    lows = np.where(marks.vertical[rows], -_HALF_COLUMN, -_BELOW) * ems
    highs = np.where(marks.vertical[rows], _HALF_COLUMN, _ABOVE) * ems
    lengths, reaches = advances * np.abs(forward), ems + advances * np.abs(forward.imag)
    places, sizes = middles(boxes), sides(boxes).max(axis=1)
    by_level = np.argsort(places.imag)
    for these in np.array_split(by_level, len(boxes) // _AT_ONCE + 1) if len(rows) else []:
        lowest, highest = places.imag[these[[0, -1]]]
        near = np.flatnonzero(
            (origins.imag + reaches > lowest) & (origins.imag - reaches < highest)
        )
        for those in np.array_split(near, len(near) * len(these) // _PAIRS_AT_ONCE + 1):
            offsets = (places[these, None] - origins[those]) / np.sign(forward[those])
            inside = (offsets.real > 0) & (offsets.real < lengths[those])
            inside &= (offsets.imag > lows[those]) & (offsets.imag < highs[those])
            inside &= line_sizes[these, None] > _LIKE_SIZES[0] * ems[those]
            inside &= sizes[these, None] < _LIKE_SIZES[1] * ems[those]
            found[these] |= inside.any(axis=1)
    return found


def repeated(boxes: Floats) -> Bools:
    """Which boxes nearly repeat the box before them, as fake bold and drop shadows do?"""
    reach = sides(boxes[1:]).min(axis=1, keepdims=True) / 4
    return np.r_[False, (np.abs(np.diff(boxes, axis=0)) < reach).all(axis=1)]
