"""Lines as blocks need them: each within one column, and measured along its own direction."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from detofu._structure.blocks import cues
from detofu._structure.blocks.spelling import typed
from detofu._text.page import PageText
from detofu._text.styles import StyledText
from detofu._values import Bools, Floats, Ints, Points

WIDE_GAP = 0.75  # ems; no gutter is narrower
PROSE = 12  # ems; a shorter line may be as long as its neighbours by chance
_BETWEEN_CELLS = 3.5  # ems
_LIKE_SIZE = 1.08
_DEGREES_APART = 3  # lines nearer than this in direction are parallel
_SMALLER_SHARE = 0.85  # of a line may be small capitals, indices or Latin among ideographs
_DRAWN_APART = 200  # marks; an overfull line can touch one of the next column
_LONGEST_WORD = 30  # clusters

Type = tuple[str, float]  # a typeface and a size


@dataclass(frozen=True, eq=False, slots=True)
class Line:
    """Seen so that it runs to the right, with the next line below it, even in vertical text."""

    rows: Ints  # its clusters
    styled: StyledText
    turn: complex  # its direction on the page
    left: float
    right: float
    level: float  # of its middle, downwards
    size: float  # of its larger clusters
    median_size: float
    first_type: Type
    last_type: Type
    faces: Counter[str]  # how many of its clusters each typeface sets
    first_word: float  # the room that it would have taken on the line before
    widest_gap: float  # in ems
    right_to_left: bool
    space_follows: bool  # the PDF draws one at its end
    number: int  # of its line in the text layer
    drawn: int  # the row of its first mark

    @property
    def text(self) -> str:
        """Letter for letter, whatever its styles."""
        return self.styled.text

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def is_row(self) -> bool:
        """Has it cells, or a tab, and not only words?"""
        return self.widest_gap > _BETWEEN_CELLS

    def mirrored(self) -> "Line":
        return replace(self, left=-self.right, right=-self.left)


def like_sized(size: float, other: float) -> bool:
    return max(size, other) < _LIKE_SIZE * min(size, other)


def usual_size(lines: Sequence[Line]) -> float:
    """The size of the median cluster."""
    sizes = np.repeat([line.size for line in lines], [len(line.rows) for line in lines])
    return float(np.sort(sizes)[len(sizes) // 2]) if len(sizes) else 1.0


def extents(lines: Sequence[Line], turn: complex) -> Floats:
    """Left, top, right and bottom of each, as they are seen when reading in one direction."""
    measures = np.array([(n.left, n.right, n.level, n.size / 2) for n in lines]).reshape(-1, 4)
    left, right, level, half = measures.T
    corners = np.array([x - 1j * y for x in (left, right) for y in (level - half, level + half)])
    return _around(corners * np.array([line.turn for line in lines]) / turn)


def seen_along(boxes: Floats, turn: complex) -> Floats:
    """The same for boxes in the page's own space."""
    left, bottom, right, top = boxes.T
    return _around(np.array([x + 1j * y for x in (left, right) for y in (bottom, top)]) / turn)


def _around(corners: Points) -> Floats:
    x, y = corners.real, -corners.imag
    return np.column_stack([x.min(axis=0), y.min(axis=0), x.max(axis=0), y.max(axis=0)])


def pieces(page: PageText, wanted: Bools, faces: Sequence[str]) -> Iterator[Line]:
    """The layer's lines, cut at every wide gap. `faces` names the typeface of each font."""
    clusters = page.clusters
    shown = np.argsort(clusters.places)
    inked = shown[(wanted & ~clusters.blank & (clusters.texts != "\u200b"))[shown]]
    if not len(inked):
        return
    marks, numbers = clusters.segments[inked], clusters.lines[inked]
    new_line = np.diff(numbers, prepend=-1) != 0
    degrees = np.angle(marks.directions[new_line], deg=True) / _DEGREES_APART
    turns = np.exp(1j * np.radians(degrees.round() * _DEGREES_APART % 360)).round(6)
    turns = turns[np.cumsum(new_line) - 1]
    heads, tails = marks.heads / turns, marks.tails / turns
    gaps = (heads.real[1:] - tails.real[:-1]) / np.maximum(marks.sizes[1:], marks.sizes[:-1])
    drawn = clusters.marks[clusters.starts[inked]]
    apart = (gaps > WIDE_GAP) | (np.abs(np.diff(drawn)) > _DRAWN_APART)
    cuts = np.flatnonzero(new_line | np.r_[True, apart])

    fonts = page.spellings.fonts[page.glyphs]
    blank_follows = np.r_[clusters.blank[1:] & (np.diff(clusters.lines) == 0), False]
    for start, end in pairwise([*cuts.tolist(), len(inked)]):
        own = inked[start:end]
        rows = np.sort(shown[clusters.places[own[0]] : clusters.places[own[-1]] + 1])
        rows = rows[wanted[rows]]
        by_size = start + np.argsort(marks.sizes[start:end], kind="stable")
        typical = by_size[int((end - start - 1) * _SMALLER_SHARE)]
        first_type, last_type = (
            (faces[fonts[row]], round(float(clusters.segments.sizes[row]), 1))
            for row in (own.min(), own.max())
        )
        yield Line(
            rows=rows,
            styled=typed(page.styled(rows)),
            turn=complex(turns[start]),
            left=float(heads.real[start:end].min()),
            right=float(tails.real[start:end].max()),
            level=float(-heads.imag[typical]),
            size=float(marks.sizes[typical]),
            median_size=float(marks.sizes[by_size[(end - start) // 2]]),
            first_type=first_type,
            last_type=last_type,
            faces=Counter(faces[font] for font in fonts[own].tolist()),
            first_word=_first_word(page, rows[:_LONGEST_WORD]),
            widest_gap=0,
            right_to_left=bool(page.right_to_left[own[0]]),
            space_follows=bool(blank_follows[rows[-1]]),
            number=int(numbers[start]),
            drawn=int(drawn[start]),
        )


def joined(page: PageText, parts: list[Line]) -> Line:
    """Pieces that lie on one level, from left to right, as one line."""
    if len(parts) == 1:
        return parts[0]
    longest = max(parts, key=lambda part: len(part.rows))
    gap = max(after.left - before.right for before, after in pairwise(parts))
    left, right = parts[0].left, max(part.right for part in parts)
    if all(part.number == longest.number for part in parts):
        parts = sorted(parts, key=lambda part: part.rows[0])
        text = page.styled(np.concatenate([part.rows for part in parts]))
    else:
        parts = parts[::-1] if longest.right_to_left else parts
        text = StyledText.join((part.styled for part in parts), " ")
    return replace(
        longest,
        rows=np.concatenate([part.rows for part in parts]),
        styled=typed(text),
        left=left,
        right=right,
        faces=sum((part.faces for part in parts), Counter()),
        first_type=parts[0].first_type,
        last_type=parts[-1].last_type,
        first_word=parts[0].first_word,
        widest_gap=gap / longest.size,
        space_follows=parts[-1].space_follows,
    )


def _first_word(page: PageText, rows: Ints) -> float:
    clusters = page.clusters
    ends = np.flatnonzero((clusters.spaced[rows] | clusters.blank[rows])[1:])
    word = rows[: ends[0] + 1] if len(ends) else rows
    word = word[: cues.unbreakable_start(clusters.texts[word].tolist())]
    return float(np.abs(clusters.segments.tails[word] - clusters.segments.heads[word]).sum())
