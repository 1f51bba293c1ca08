"""Find superscripts and subscripts by their size and baseline against the text beside them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from detofu._lines.segments import MIDDLE, Segments
from detofu._text.styles import Style
from detofu._values import Bools, Ints, Texts

# In ems of the larger text.
_LEAST_DROP = 0.06  # word processors lower a subscript by 0.08
_ABOVE_CENTRE = 0.08  # small text that is centred on a line is no superscript
_LEAST_FULL_SIZE_SHIFT = 0.22  # as with a text rise alone (ISO 32000-1, 9.3.7)
_TOUCHING, _ADJOINING = 0.2, 0.6
_DIGIT_HEIGHT = 0.7

# A script's size against its base's, unless it is a short figure. A drop cap's line is smaller.
_SMALLEST, _LARGEST = 0.42, 0.9
_SAME_SIZE = 1.03

_SAME_BASELINE = 1  # point
_LONGEST = 40  # clusters, as in a list of citations

_WORD = re.compile(r"[^\W\d_]{3,}")
_FIGURE = re.compile(r"[-−–+(]?\d{1,3}(?:,\d{1,2})*[-−–+)]?")
_SIGN = re.compile(r"[-−–+]")
_IN_SCRIPT_FORM = re.compile("[ª²³¹º\u2070-\u209c]")
_ORDINAL_SUFFIX = re.compile(r"(?i:st|nd|rd|th|ers?|[eè]?res?|[eè]mes?|nde|de|ste)[.,]?")
_REST_OF_WORD = re.compile(r"[^\W\d_]{2}|[A-Z]$")


class _Piece(NamedTuple):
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
    """A `Style` for each cluster, in the order of the page. Only the `inked` are looked at."""
    styles, rows = np.zeros(len(lines), np.uint8), np.flatnonzero(inked)
    sizes, turns = segments.sizes[rows], segments.directions[rows].conj()
    heads, tails = segments.heads[rows], segments.tails[rows]
    ems = np.maximum(sizes[1:], sizes[:-1])
    steps = (heads[1:] - tails[:-1]) * turns[:-1]
    shifted = np.abs(steps.imag - MIDDLE * np.diff(sizes)) > _LEAST_DROP * ems
    apart = (np.diff(lines[rows]) != 0) | (steps.real > _ADJOINING * ems)
    if not (shifted & ~apart).any():  # as on most pages
        return styles

    resized = ems > _SAME_SIZE * np.minimum(sizes[1:], sizes[:-1])
    cuts = np.flatnonzero(np.r_[True, shifted | resized | apart, True])
    phrases = np.flatnonzero(np.r_[True, apart, True])
    follows_space = spaced[rows] | (np.diff(rows, prepend=0) > 1)
    spelt = np.where(follows_space, " " + texts[rows], texts[rows]).tolist()

    def piece(start: int, end: int, turn: complex) -> _Piece:
        head, tail = complex(heads[start]) * turn, complex(tails[end - 1]) * turn
        text, size = "".join(spelt[start:end]), float(sizes[start])
        return _Piece(rows[start:end], text, head.real, tail.real, head.imag - MIDDLE * size, size)

    for phrase in np.unique(np.cumsum(apart)[shifted & ~apart]).tolist():
        first, last = np.searchsorted(cuts, phrases[phrase : phrase + 2])
        turn = complex(turns[cuts[first]])
        pieces = [piece(*span, turn) for span in pairwise(cuts[first : last + 1].tolist())]
        for each, style in zip(pieces, _styles(pieces), strict=True):
            styles[each.rows] = style
    return styles


def _styles(pieces: list[_Piece]) -> list[Style]:
    """A script belongs to the text before it, or else, as a footnote's mark does, to that after."""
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
        Style.NONE if _reads_as_it_is(style, *texts[at : at + 3]) else style
        for at, style in enumerate(styles)
    ]


def _is_fraction(upper: _Piece, lower: _Piece) -> bool:
    """A figure that is set over another needs no base to keep it from joining that one."""
    are_figures = upper.text.strip().isdecimal() and lower.text.strip().isdecimal()
    overlap = min(upper.end, lower.end) - max(upper.start, lower.start)
    is_over = upper.baseline - lower.baseline > _DIGIT_HEIGHT * lower.size
    return are_figures and is_over and overlap > _TOUCHING * lower.size


def _against_bases(pieces: Iterable[_Piece], baseline: float) -> Iterator[Style]:
    """Judge each piece against the last one that was not a script itself."""
    base = neighbour = None
    for piece in pieces:
        style = _style(piece, base, neighbour, baseline) if base and neighbour else Style.NONE
        base, neighbour = base if style else piece, piece
        yield style


def _style(piece: _Piece, base: _Piece, neighbour: _Piece, baseline: float) -> Style:
    """`baseline` is that of most of the phrase's letters and digits."""
    scale, rise = piece.size / base.size, (piece.baseline - base.baseline) / base.size
    words = len(_WORD.findall(piece.text))
    if scale > _SAME_SIZE or len(piece.rows) > _LONGEST or words > 1:
        return Style.NONE

    touches = _touch(piece, neighbour, base.size)
    if not touches and (words or not piece.alphanumerics or not base.alphanumerics):
        return Style.NONE  # a label beside a large number, or an item beside its bullet

    is_base_level = abs(base.baseline - baseline) < _SAME_BASELINE
    is_figure = touches and _FIGURE.fullmatch(piece.text.strip())
    if scale < _SMALLEST and not is_figure:
        return Style.NONE
    if scale > _LARGEST and not (
        is_figure and is_base_level and abs(rise) > _LEAST_FULL_SIZE_SHIFT
    ):
        return Style.NONE

    if rise > MIDDLE * (1 - scale) + _ABOVE_CENTRE:
        return Style.SUPERSCRIPT
    if rise > -_LEAST_DROP or (neighbour is base and not touches):
        return Style.NONE
    # TeX's large brackets hang from their baseline, so that even an exponent lies below it.
    return Style.SUBSCRIPT if base.alphanumerics or is_base_level else Style.NONE


def _touch(one: _Piece, other: _Piece, em: float) -> bool:
    left, right = (one, other) if one.rows[0] < other.rows[0] else (other, one)
    return right.start - left.end < _TOUCHING * em and not right.text[0].isspace()


def _reads_as_it_is(style: Style, before: str, text: str, after: str) -> bool:
    """Would the style only get in the way of a search: as in 1st, McLeod, LaTeX, * and ®?"""
    if not style or _IN_SCRIPT_FORM.search(text):
        return True
    if not any(map(str.isalnum, text)) and not _SIGN.search(text):
        return True
    if style is not Style.SUPERSCRIPT:
        return False
    if before[-1:].isdecimal() and _ORDINAL_SUFFIX.fullmatch(text):
        return True
    return text.isalpha() and before[-1:].isalpha() and bool(_REST_OF_WORD.match(after))
