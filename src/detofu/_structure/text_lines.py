"""The lines that blocks and captions are made of, each in the upright space of its direction.

The text layer's lines are cut into pieces wherever two columns could meet. The pieces that turn out
to be in one column are then joined again.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, partial
from itertools import pairwise
from operator import attrgetter

import numpy as np

from detofu._lines.segments import ranges
from detofu._lines.spacing import line_starts
from detofu._structure import cues
from detofu._structure.geometry import measures, upright_bounds
from detofu._structure.typefaces import FaceShares, FaceTable, Typeface
from detofu._text.page import PageText
from detofu._text.styles import StyledText
from detofu._text.words import enclosing
from detofu._values import Bools, Floats, Ints
from detofu._values.columns import run_lengths

WIDE_GAP = 0.75  # ems; no gutter is narrower
SHORTEST_PROSE = 12  # ems; shorter lines can match in length by chance
_BETWEEN_CELLS = 3.5  # ems
LIKE_SIZE = 1.08  # two font sizes within this ratio count as one
_DEGREES_APART = 3  # lines nearer than this in direction are parallel
_SMALLER_SHARE = 0.85  # so much of a line may be small capitals or indices, and not set its size
_DRAWN_APART = 200  # glyphs in the drawing order; an overfull line can touch the next column
_LONGEST_WORD = 30  # clusters

FontAndSize = tuple[Typeface, float]  # the size is in points

_SPACES = re.compile("[ \t\x85\u2028\u2029]{2,}|[\t\x85\u2028\u2029]")  # a lone space stays
_LIGATURE = re.compile("[\ufb00-\ufb17]")  # Latin and Armenian
_INVISIBLE = " \u200b\ufeff"
_UNUSUAL = re.compile("[\t\x85\u200b\u2028\u2029\ufb00-\ufb17\ufe10-\ufe48\ufeff]")


@dataclass(slots=True, eq=False)
class TextLine:
    """A line of the text layer, or a part of one, in the upright space of its own direction."""

    clusters: Ints
    styled: StyledText
    turn: complex  # the line's direction in user space
    left: float
    right: float
    middle: float
    size: float  # the font size of its larger clusters
    first_font: FontAndSize
    last_font: FontAndSize
    faces: FaceShares
    first_word: float  # the width that its first word would need on the line before
    widest_gap: float  # in ems
    confidence: float  # the lowest of its clusters'
    right_to_left: bool
    space_follows: bool  # the PDF draws a space at the end of the line
    number: int  # the number of the line in the text layer
    drawn: int  # its place in the drawing order

    @property
    def text(self) -> str:
        """The line's characters, whatever their styles."""
        return self.styled.text

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def has_cells(self) -> bool:
        """Has the line a gap as wide as a tab, or as the space between two cells?"""
        return self.widest_gap > _BETWEEN_CELLS

    def mirrored(self) -> "TextLine":
        """The line reflected from left to right, so that right-to-left text begins at the left."""
        return replace(self, left=-self.right, right=-self.left)


def like_sized(size: float, other: float) -> bool:
    return max(size, other) < LIKE_SIZE * min(size, other)


def usual_size(lines: Sequence[TextLine]) -> float:
    """The font size of the median cluster in some lines."""
    if len(lines) == 1:
        return lines[0].size
    smaller = sum(len(line.clusters) for line in lines) // 2
    for line in sorted(lines, key=attrgetter("size")):
        smaller -= len(line.clusters)
        if smaller < 0:
            return line.size
    return 1.0


def extents(lines: Sequence[TextLine], turn: complex) -> Floats:
    """The left, top, right and bottom of each line, in the upright space of `turn`."""
    left, right, level, size = measures(lines, "left", "right", "middle", "size").T
    top, bottom = level - size / 2, level + size / 2
    if all(line.turn == turn for line in lines):
        return np.array([np.minimum(left, right), top, np.maximum(left, right), bottom]).T
    corners = np.array([x - 1j * y for x in (left, right) for y in (top, bottom)])
    return upright_bounds(corners * np.array([line.turn for line in lines]), turn)


def extents_of_groups(groups: Sequence[Sequence[TextLine]], turn: complex) -> Floats:
    """The box around each group of lines. No group may be empty."""
    starts = np.cumsum([0, *map(len, groups)])[:-1]
    return enclosing(extents([line for group in groups for line in group], turn), starts)


def faces_of(lines: Sequence[TextLine]) -> FaceShares:
    if len(lines) == 1:
        return lines[0].faces
    return FaceShares.of(run for line in lines for run in line.faces.counts.items())


def cut_lines(page: PageText, typefaces: FaceTable, wanted: Bools) -> list[TextLine]:
    """The lines that the wanted clusters make, cut at every gap that could be a gutter."""
    clusters = page.clusters
    first_marks = clusters.marks[clusters.starts]
    shown = np.argsort(clusters.places, kind="stable")
    inked = shown[(wanted & ~clusters.blank)[shown]]
    inked = inked[clusters.texts[inked] != "\u200b"]
    if not len(inked):
        return []
    segments, numbers = clusters.segments, clusters.lines[inked]
    new_line, sizes = line_starts(numbers), segments.sizes[inked]
    # Round each direction, so that lines which are nearly parallel share one upright space.
    degrees = np.angle(segments.directions[inked[new_line]], deg=True) / _DEGREES_APART
    turns = np.exp(1j * np.radians(degrees.round() * _DEGREES_APART % 360)).round(6)
    turns = turns[np.cumsum(new_line) - 1]

    # Cut at each wide gap, and between clusters that were drawn far apart.
    heads, tails = segments.heads[inked] / turns, segments.tails[inked] / turns
    gaps = (heads.real[1:] - tails.real[:-1]) / np.maximum(sizes[1:], sizes[:-1])
    drawn, begins = first_marks[inked], new_line.copy()
    begins[1:] |= (gaps > WIDE_GAP) | (np.abs(drawn[1:] - drawn[:-1]) > _DRAWN_APART)

    # Each piece has a row in these arrays.
    cuts = np.flatnonzero(begins)
    ends = np.append(cuts[1:], len(inked))
    by_size = np.lexsort((sizes, np.cumsum(begins)))
    typical = by_size[cuts + ((ends - cuts - 1) * _SMALLER_SHARE).astype(int)]
    rows, starts = _between(shown, clusters.places[inked[[cuts, ends - 1]]], wanted)
    bounds = [*starts.tolist(), len(rows)]
    parts = [rows[start:end] for start, end in pairwise(bounds)]
    blank_follows = np.append(clusters.blank[1:] & ~line_starts(clusters.lines)[1:], False)

    faces, fonts = typefaces.faces, typefaces.of_marks(page, first_marks)

    def fonts_of(rows: Ints) -> list[FontAndSize]:
        own = fonts[rows].tolist(), clusters.segments.sizes[rows].tolist()
        return [(faces[font], round(size, 1)) for font, size in zip(*own, strict=True)]

    columns = {
        "clusters": parts,
        "styled": map(normalised, page.styled(parts)),
        "turn": turns[cuts].tolist(),
        "left": np.minimum.reduceat(heads.real, cuts).tolist(),
        "right": np.maximum.reduceat(tails.real, cuts).tolist(),
        "middle": (-heads.imag[typical]).tolist(),
        "size": sizes[typical].tolist(),
        "first_font": fonts_of(np.minimum.reduceat(inked, cuts)),
        "last_font": fonts_of(np.maximum.reduceat(inked, cuts)),
        "faces": _face_shares(faces, fonts[inked], begins),
        "first_word": _first_words(page, rows, starts),
        "widest_gap": [0] * len(cuts),
        "confidence": np.minimum.reduceat(clusters.confidences[rows], starts, dtype=float).tolist(),
        "right_to_left": page.right_to_left[inked[cuts]].tolist(),
        "space_follows": blank_follows[rows[np.subtract(bounds[1:], 1)]].tolist(),
        "number": numbers[cuts].tolist(),
        "drawn": drawn[cuts].tolist(),
    }
    return list(map(TextLine, *(columns[field.name] for field in fields(TextLine))))


def _between(shown: Ints, places: Ints, wanted: Bools) -> tuple[Ints, Ints]:
    """The wanted clusters that are shown from each first place to its last, and where parts start.

    `shown` has the cluster at each place. Each part is in logical order, and has its spaces.
    """
    firsts, lasts = places
    counts = lasts - firsts + 1
    rows = shown[ranges(firsts, counts)]
    rows, parts = rows[wanted[rows]], np.repeat(np.arange(len(counts)), counts)[wanted[rows]]
    return rows[np.argsort(parts * len(shown) + rows, kind="stable")], np.flatnonzero(
        line_starts(parts)
    )


def _face_shares(faces: Sequence[Typeface], fonts: Ints, begins: Bools) -> list[FaceShares]:
    """The typefaces of each piece. Each cluster has an index in `faces`, and may begin a piece."""
    starts = np.flatnonzero(begins | line_starts(fonts))
    counts = run_lengths(starts, len(fonts))
    runs = list(zip(map(faces.__getitem__, fonts[starts].tolist()), counts.tolist(), strict=True))
    spans = pairwise([*np.flatnonzero(begins[starts]).tolist(), len(runs)])
    return [FaceShares.of(runs[first:end]) for first, end in spans]


def _first_words(page: PageText, rows: Ints, starts: Ints) -> list[float]:
    """The width of the start of each line, up to the first place where it could be broken."""
    clusters = page.clusters
    may_break = np.append((clusters.spaced | clusters.blank)[rows], True)
    may_break[starts] = True
    breaks = np.flatnonzero(may_break)
    lengths = np.minimum(breaks[breaks.searchsorted(starts, "right")] - starts, _LONGEST_WORD)
    rows = rows[ranges(starts, lengths)]
    texts, widths = clusters.texts[rows].tolist(), clusters.segments[rows].lengths.tolist()
    spans = pairwise([0, *np.cumsum(lengths).tolist()])
    return [sum(widths[a : a + cues.unbreakable_start(texts[a:b])]) for a, b in spans]


def joined_lines(page: PageText, groups: Sequence[list[TextLine]]) -> list[TextLine]:
    """Make one line of each group of pieces that stand side by side, given from the left."""
    # The text layer spells those that it has in one line, so that their spaces are its own.
    in_one_line = {
        at: sorted(parts, key=lambda part: part.clusters[0])
        for at, parts in enumerate(groups)
        if len(parts) > 1 and all(part.number == parts[0].number for part in parts)
    }
    rows = [np.concatenate([part.clusters for part in parts]) for parts in in_one_line.values()]
    texts = dict(zip(in_one_line, page.styled(rows) if rows else [], strict=True))
    return [_joined(parts, in_one_line.get(at), texts.get(at)) for at, parts in enumerate(groups)]


def joined_line(page: PageText, parts: list[TextLine]) -> TextLine:
    return joined_lines(page, [parts])[0]


def _joined(
    parts: list[TextLine], as_read: list[TextLine] | None, text: StyledText | None
) -> TextLine:
    if len(parts) == 1:
        return parts[0]
    longest = max(parts, key=lambda part: len(part.clusters))
    gap = max(after.left - before.right for before, after in pairwise(parts))
    if as_read is None or text is None:
        as_read = parts[::-1] if longest.right_to_left else parts
        text = StyledText.join((part.styled for part in as_read), " ")
    return TextLine(
        clusters=np.concatenate([part.clusters for part in as_read]),
        styled=normalised(text),
        turn=longest.turn,
        left=parts[0].left,
        right=max(part.right for part in parts),
        middle=longest.middle,
        size=longest.size,
        faces=faces_of(as_read),
        first_font=as_read[0].first_font,
        last_font=as_read[-1].last_font,
        first_word=as_read[0].first_word,
        widest_gap=gap / longest.size,
        confidence=min(part.confidence for part in parts),
        right_to_left=longest.right_to_left,
        space_follows=as_read[-1].space_follows,
        number=longest.number,
        drawn=longest.drawn,
    )


def normalised(line: StyledText) -> StyledText:
    """The line with single spaces, and without presentation forms, which a search would miss."""
    if "  " not in line.text and not _UNUSUAL.search(line.text):
        return line.strip(" ") or line
    line = line.respelt(line.text.translate(_vertical_forms())).sub(_SPACES, " ")
    line = line.sub(_LIGATURE, partial(unicodedata.normalize, "NFKC"))
    return line.strip(_INVISIBLE) or line


@cache
def _vertical_forms() -> dict[int, str]:
    """The ordinary punctuation for each of Unicode's presentation forms for vertical text."""
    forms = {}
    for point in range(0xFE10, 0xFE49):
        if unicodedata.decomposition(chr(point)).startswith("<vertical>"):
            char = chr(int(unicodedata.decomposition(chr(point)).split()[1], 16))
            if char.isascii():
                char = unicodedata.lookup(f"FULLWIDTH {unicodedata.name(char)}")
            forms[point] = char
    return forms
