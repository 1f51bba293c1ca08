"""Find the numbers in the margin of a manuscript, a bill or a listing.

They count the lines beside them, which tells them from the numbers of items, notes and sections.
"""

import re
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from detofu._structure import cues
from detofu._structure.geometry import SAME_LINE, median
from detofu._structure.text_lines import SHORTEST_PROSE, TextLine
from detofu._structure.upright import UprightPage
from detofu._text.styles import Style
from detofu._values import Bools, Ints

_LEADING_NUMBER = re.compile(r"[0-9]{1,5}(?![0-9])")
_STEPS = (1, 2, 5, 10)
_FEWEST = 3
_SMALLER, _TINY = 0.92, 0.8  # times the size of the text
_MOSTLY = 0.6

# In ems.
_LEVEL = 0.2  # the mark of a footnote stands higher
_ALIGNED = 0.8  # a further digit widens a number by less
_REACH = 9  # from a number to its line, which may be indented


class _Number(NamedTuple):
    value: int
    piece: TextLine  # the number, or the line of code that it begins
    clusters: Ints


def line_numbers(page: UprightPage, pieces: list[TextLine]) -> Bools:
    """For each cluster of the page: is it in a line number?"""
    found = np.zeros(len(page.text.clusters), bool)
    numbers = [number for piece in pieces if (number := _number(piece))]
    code = [piece for piece in pieces if piece.faces.monospaced > _MOSTLY]
    for run in _runs(numbers):
        is_listing = sum(_labels_code(number, code) for number in run) > _MOSTLY * len(run)
        if is_listing or (len(run) >= _FEWEST and _counts_lines(run, pieces)):
            found[np.concatenate([number.clusters for number in run])] = True
    return found


def _number(piece: TextLine) -> _Number | None:
    digits = _LEADING_NUMBER.match(piece.text)
    if not digits:
        return None
    if digits[0] == piece.text:
        return _Number(int(digits[0]), piece, piece.clusters)
    # A listing sets small numbers so close that they are in one piece with the code.
    if piece.first_font[1] < _SMALLER * piece.last_font[1] and piece.last_font[0].monospaced:
        return _Number(int(digits[0]), piece, piece.clusters[: len(digits[0])])
    return None


def _runs(numbers: list[_Number]) -> list[list[_Number]]:
    """Group the numbers that stand one under another and rise by one of the usual steps."""
    runs: list[list[_Number]] = []
    ending_in: dict[int, list[list[_Number]]] = {}
    for number in sorted(numbers, key=lambda number: number.piece.middle):
        earlier = (run for step in _STEPS for run in ending_in.get(number.value - step, [])[::-1])
        run = next((run for run in earlier if _goes_on(run, number)), [])
        if not run:
            runs.append(run)
        run.append(number)
        ending_in.setdefault(number.value, []).append(run)
    return runs


def _goes_on(run: list[_Number], number: _Number) -> bool:
    last, piece = run[-1], number.piece
    step = run[1].value - run[0].value if len(run) > 1 else number.value - last.value
    is_under = abs(piece.left - last.piece.left) < _ALIGNED * piece.size
    is_alike = (piece.turn, piece.first_font) == (last.piece.turn, last.piece.first_font)
    return is_under and is_alike and number.value == last.value + step


def _labels_code(number: _Number, code: list[TextLine]) -> bool:
    """Is the number in small print, and level with a line of code that follows it?"""
    face, size = number.piece.first_font
    if face.monospaced or number.piece.styled.styles[0] & Style.SUPERSCRIPT:
        return False
    return any(
        piece.turn == number.piece.turn
        and size < _TINY * piece.last_font[1]
        and abs(piece.middle - number.piece.middle) < _LEVEL * piece.size
        and 0 <= piece.left - number.piece.left < _REACH * piece.size
        for piece in code
    )


def _counts_lines(run: list[_Number], pieces: list[TextLine]) -> bool:
    """Do the numbers count lines of prose or code, and not the entries of a list?"""
    own = {number.piece for number in run}
    first, last, step = run[0].piece, run[-1].piece, run[1].value - run[0].value
    reach = SAME_LINE * first.size
    beside = [
        piece
        for piece in pieces
        if piece.turn == first.turn
        and first.middle - reach < piece.middle < last.middle + reach
        and max(piece.left - first.right, first.left - piece.right) < _REACH * piece.size
        and (piece not in own or not piece.text.isdigit())
    ]
    beside.sort(key=lambda piece: piece.middle)
    rows = [max(row, key=_width) for _, row in groupby(beside, lambda n: round(n.middle / n.size))]
    count = run[-1].value - run[0].value + 1
    crosses = any(n not in own and n.left < first.left and n.right > first.right for n in rows)
    if len(rows) < max(count / 2, 2) or (crosses and first.text.isdigit() and step > 1):
        return False
    if sum(row.faces.monospaced > _MOSTLY for row in rows) > _MOSTLY * len(rows):
        is_set_apart = first.first_font != rows[0].last_font
        if is_set_apart or len({round(row.left / row.size) for row in rows}) > 1:
            return True
    if crosses or len(rows) > count * (1 + 1 / 2):
        return False
    wraps = sum(
        row.width > SHORTEST_PROSE * row.size and cues.runs_on(row.text, below.text)
        for row, below in pairwise(rows)
    )
    is_small = first.size < _SMALLER * median([row.size for row in rows])
    is_wordy = sum(row.text[0].isalpha() for row in rows) > len(rows) / 2
    return wraps > len(rows) / 4 or (is_wordy and is_small and step > 1)


def _width(line: TextLine) -> float:
    return line.width
