"""Find the large initials that are set into a paragraph, and join them to their words."""

import re
from dataclasses import replace

import numpy as np

from detofu._structure.geometry import median
from detofu._structure.text_lines import TextLine
from detofu._structure.upright import UprightPage
from detofu._text.styles import StyledText
from detofu._values import Bools

_INITIAL = re.compile(r"[“‘\"'«„¿¡]?[^\W\d_]['’]?")
_LARGER = 1.9  # times the size of the text

# In ems of the text.
_BESIDE = (-0.6, 2.0)  # the range of the gap between an initial and its lines
_SHORTEST_LINE = 6

_ABOVE_MIDDLE, _BELOW_MIDDLE = 0.5, 0.42  # how far a capital reaches, in its own ems
_WORDS_OF_ONE_LETTER = "AIOÀÉEYВКОСУЯАИ"


def drop_caps(page: UprightPage, pieces: list[TextLine]) -> Bools:
    """For each cluster of the page: is it in a drop cap?"""
    clusters = page.text.clusters
    found, sizes = np.zeros(len(clusters), bool), clusters.segments.sizes
    if not pieces:
        return found
    least = _LARGER * median([piece.size for piece in pieces])
    for piece in pieces:
        if piece.first_font[1] < least:
            continue
        own = piece.clusters[(sizes[piece.clusters] > least) & ~clusters.blank[piece.clusters]]
        text = "".join(clusters.texts[own])
        if _INITIAL.fullmatch(text) and text.isupper():
            is_own = np.isin(np.arange(len(clusters)), own)
            cap = page.lines(is_own)[0]
            # The text layer may have put the initial in one piece with any of its lines.
            rest = page.lines(np.isin(np.arange(len(clusters)), piece.clusters) & ~is_own)
            if len(_lines_beside(cap, [*pieces, *rest])) > 1:
                found |= is_own
    return found


def with_drop_caps(
    lines: list[TextLine], caps: list[TextLine], page: UprightPage
) -> list[TextLine]:
    """Begin each initial's first line with it, and widen the lines that it indents."""
    for cap in caps:
        beside = _lines_beside(cap, lines)
        if not beside:
            lines = [*lines, cap]
            continue
        widened = {line: replace(line, left=cap.left) for line in beside}
        first = beside[0]
        widened[first] = replace(
            widened[first],
            clusters=np.r_[cap.clusters, first.clusters],
            confidence=min(cap.confidence, first.confidence),
            styled=StyledText.of(cap.text + " " * _is_word(cap, first, page)) + first.styled,
        )
        lines = [widened.get(line, line) for line in lines]
    return lines


def _lines_beside(cap: TextLine, lines: list[TextLine]) -> list[TextLine]:
    beside = [
        line
        for line in lines
        if line.turn == cap.turn
        and cap.size > _LARGER * line.size
        and -_ABOVE_MIDDLE < (line.middle - cap.middle) / cap.size < _BELOW_MIDDLE
        and _BESIDE[0] < (line.left - cap.right) / line.size < _BESIDE[1]
        and line.width > _SHORTEST_LINE * line.size
    ]
    return sorted(beside, key=lambda line: line.middle)


def _is_word(cap: TextLine, line: TextLine, page: UprightPage) -> bool:
    """Is the initial a word itself, as in "A long day", and not in "Along the pier"?"""
    rest = re.match(r"[^\W\d_]+", line.text)
    if not rest or cap.text[-1] not in _WORDS_OF_ONE_LETTER:
        return False
    words = re.findall(r"[^\W\d_]+", page.text.plain().lower())
    whole, apart = words.count(f"{cap.text[-1]}{rest[0]}".lower()), words.count(rest[0].lower())
    return cap.space_follows or (whole <= 1 < apart + whole and apart > whole)
