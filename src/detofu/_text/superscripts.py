"""Find superscripts and subscripts by their size and baseline.

A line is cut into pieces wherever its size or baseline changes. Each piece is compared with its
base, the ordinary text next to it. A superscript or subscript is smaller than its base, and lies
above its centre or below its baseline. A short number may also be tiny, or of full size if it is
shifted far.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from detofu._lines.segments import MIDDLE, Segments
from detofu._text.styles import Style
from detofu._values import Bools, Ints, Texts, columns

# In ems of the larger text.
_LEAST_DROP = 0.06  # word processors lower a subscript by 0.08
_ABOVE_CENTRE = 0.08  # small text that is centred on a line is no superscript
_LEAST_FULL_SIZE_SHIFT = 0.22  # for text that is only shifted by Ts (ISO 32000-1, 9.3.7)
_TOUCHING, _ADJOINING = 0.2, 0.6
_DIGIT_HEIGHT = 0.7

# Sizes as a share of the base's. The lower limit excludes the line beside a drop cap.
_SMALLEST, _LARGEST = 0.42, 0.9
_SAME_SIZE = 1.03

_SAME_BASELINE = 1  # point
_LONGEST = 40  # clusters in one superscript, such as a list of citations

_WORD = re.compile(r"[^\W\d_]{3,}")
_SHORT_NUMBER = re.compile(r"[-−–+(]?\d{1,3}(?:,\d{1,2})*[-−–+)]?")
_SIGN = re.compile(r"[-−–+]")
_IN_SCRIPT_FORM = re.compile("[ª²³¹º\u2070-\u209c]")
_ORDINAL_SUFFIX = re.compile(r"(?i:st|nd|rd|th|ers?|[eè]?res?|[eè]mes?|nde|de|ste)[.,]?")
_REST_OF_WORD = re.compile(r"[^\W\d_]{2}|[A-Z]$")


class _LinePiece(NamedTuple):
    """Neighbouring clusters of one size on one baseline, measured along their line."""

    rows: Ints
    text: str
    start: float
    end: float
    baseline: float
    size: float

    @property
    def alphanumerics(self) -> int:
        return sum(map(str.isalnum, self.text))


def find(segments: Segments, lines: Ints, texts: Texts, spaced: Bools, inked: Bools) -> Ints:
    """A `Style` for each cluster, in visual order. Only the `inked` clusters are examined."""
    styles, rows = np.zeros(len(lines), np.uint8), inked.nonzero()[0]
    sizes, turns, lines = segments.sizes[rows], segments.directions[rows].conj(), lines[rows]
    heads, tails = segments.heads[rows], segments.tails[rows]
    ems = np.maximum(sizes[1:], sizes[:-1])
    steps = (heads[1:] - tails[:-1]) * turns[:-1]
    shifted = np.abs(steps.imag - MIDDLE * (sizes[1:] - sizes[:-1])) > _LEAST_DROP * ems
    apart = (lines[1:] != lines[:-1]) | (steps.real > _ADJOINING * ems)
    if not (shifted & ~apart).any():  # as on most pages
        return styles

    resized = ems > _SAME_SIZE * np.minimum(sizes[1:], sizes[:-1])
    cuts, phrases = _bounds(shifted | resized | apart), _bounds(apart)
    follows_space, spelt = spaced[rows] | (rows - columns.shifted(rows) > 1), texts[rows]
    spelt[follows_space] = " " + spelt[follows_space]

    def piece(start: int, end: int, turn: complex) -> _LinePiece:
        head, tail = complex(heads[start]) * turn, complex(tails[end - 1]) * turn
        text, size = "".join(spelt[start:end].tolist()), float(sizes[start])
        return _LinePiece(
            rows[start:end], text, head.real, tail.real, head.imag - MIDDLE * size, size
        )

    for phrase in set(apart.cumsum()[shifted & ~apart].tolist()):
        first, last = cuts.searchsorted(phrases[phrase : phrase + 2]).tolist()
        turn = complex(turns[cuts[first]])
        pieces = [piece(*span, turn) for span in pairwise(cuts[first : last + 1].tolist())]
        for each, style in zip(pieces, _styles(pieces), strict=True):
            styles[each.rows] = style
    return styles


def _bounds(is_cut: Bools) -> Ints:
    """Where each part starts, and where the last ends, given a flag for each pair of neighbours."""
    return np.concatenate(([True], is_cut, [True])).nonzero()[0]


def _styles(pieces: list[_LinePiece]) -> list[Style]:
    """The style of each piece. Its base is before it or, as for a footnote's mark, after it."""
    lengths: Counter[int] = Counter()
    for piece in pieces:
        lengths[round(piece.baseline)] += piece.alphanumerics
    baseline = lengths.most_common(1)[0][0]
    forwards = list(_against_bases(pieces, baseline))
    backwards = list(_against_bases(reversed(pieces), baseline))[::-1]
    texts = ["", *(piece.text for piece in pieces), ""]
    styles = [one or other for one, other in zip(forwards, backwards, strict=True)]
    for at, pair in enumerate(pairwise(pieces)):
        if _is_fraction(*pair):
            styles[at : at + 2] = Style.SUPERSCRIPT, Style.SUBSCRIPT
    return [
        Style.NONE if _is_better_plain(style, *texts[at : at + 3]) else style
        for at, style in enumerate(styles)
    ]


def _is_fraction(upper: _LinePiece, lower: _LinePiece) -> bool:
    """Is one number stacked over the other? Without styles, ½ would read as 12."""
    are_numbers = upper.text.strip().isdecimal() and lower.text.strip().isdecimal()
    overlap = min(upper.end, lower.end) - max(upper.start, lower.start)
    is_over = upper.baseline - lower.baseline > _DIGIT_HEIGHT * lower.size
    return are_numbers and is_over and overlap > _TOUCHING * lower.size


def _against_bases(pieces: Iterable[_LinePiece], baseline: float) -> Iterator[Style]:
    """Compare each piece with the latest piece that was ordinary text."""
    base = neighbour = None
    for piece in pieces:
        style = _style(piece, base, neighbour, baseline) if base and neighbour else Style.NONE
        base, neighbour = base if style else piece, piece
        yield style


def _style(piece: _LinePiece, base: _LinePiece, neighbour: _LinePiece, baseline: float) -> Style:
    """The piece's style. `baseline` is the one that most letters and digits near it have."""
    scale, rise = piece.size / base.size, (piece.baseline - base.baseline) / base.size
    words = len(_WORD.findall(piece.text))
    if scale > _SAME_SIZE or len(piece.rows) > _LONGEST or words > 1:
        return Style.NONE

    touches = _touch(piece, neighbour, base.size)
    if not touches and (words or not piece.alphanumerics or not base.alphanumerics):
        return Style.NONE  # a label beside a large number, or an item beside its bullet

    is_base_level = abs(base.baseline - baseline) < _SAME_BASELINE
    is_number = touches and _SHORT_NUMBER.fullmatch(piece.text.strip())
    if scale < _SMALLEST and not is_number:
        return Style.NONE
    if scale > _LARGEST and not (
        is_number and is_base_level and abs(rise) > _LEAST_FULL_SIZE_SHIFT
    ):
        return Style.NONE

    if rise > MIDDLE * (1 - scale) + _ABOVE_CENTRE:
        return Style.SUPERSCRIPT
    if rise > -_LEAST_DROP or (neighbour is base and not touches):
        return Style.NONE
    # TeX's large brackets hang from their baseline, so that even an exponent lies below it.
    return Style.SUBSCRIPT if base.alphanumerics or is_base_level else Style.NONE


def _touch(one: _LinePiece, other: _LinePiece, em: float) -> bool:
    left, right = (one, other) if one.rows[0] < other.rows[0] else (other, one)
    return right.start - left.end < _TOUCHING * em and not right.text[0].isspace()


def _is_better_plain(style: Style, before: str, text: str, after: str) -> bool:
    """Would the style only hinder a search, as in 1st, McLeod, LaTeX, * and ®?"""
    if not style or _IN_SCRIPT_FORM.search(text):
        return True
    if not any(map(str.isalnum, text)) and not _SIGN.search(text):
        return True
    if style is not Style.SUPERSCRIPT:
        return False
    if before[-1:].isdecimal() and _ORDINAL_SUFFIX.fullmatch(text):
        return True
    return text.isalpha() and before[-1:].isalpha() and bool(_REST_OF_WORD.match(after))
