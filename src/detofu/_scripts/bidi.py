"""Put lines of Arabic or Hebrew into the order in which they are typed.

The Unicode bidirectional algorithm (UAX #9) goes from that order to the page's, and we need the
reverse. So we propose orders, and take the first that the algorithm lays out as the page does.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import product

from bidi import get_display
from bidi.mirror import MIRRORED

CELL_BREAK = "\t"  # no run of Latin or of digits reaches across it

# A line is written with a letter for each cluster: its bidirectional class, or its bracket's side.
_LETTERS = {"L": "L", "R": "R", "AL": "R", "EN": "E", "AN": "A", "ET": "T", "ES": "S", "CS": "C"}
_EUROPEAN_NUMBER = r"T*[EA]+(?:[SC]E+|C?A+)*T*"
_ARABIC_NUMBER = r"[EA]+(?:C[EA]+)*"  # after an Arabic letter, signs part from their digits
_TO_A_LETTER_OR_DIGIT = r"L(?:[^RA\t]*(?:L|ET*))?"
_RIGHT_TO_LEFT_RUN = r"R(?:[^L\t]*R)?"
_WITH_ITS_NUMBERS = rf"(?:[EA][^LR\t]*)?{_RIGHT_TO_LEFT_RUN}"


def logical_order(texts: list[str], right_to_left: bool) -> tuple[list[int], list[bool]]:
    """The indices of a line's clusters as they are typed, and whether each is laid out leftwards.

    `texts` run from the line's left end. `right_to_left` is the direction of its paragraph.
    """
    shown = "".join(map(_representative, texts))
    base = "R" if right_to_left else "L"
    proposals = list(_proposals(shown, right_to_left))
    for order, leftwards in proposals:
        typed = "".join(_mirrored(shown[at]) if leftwards[at] else shown[at] for at in order)
        if _without_sides(get_display(typed, base_dir=base)) == _without_sides(shown):
            return order, leftwards
    return proposals[0]


def _proposals(shown: str, right_to_left: bool) -> Iterator[tuple[list[int], list[bool]]]:
    classes = "".join(map(_class, shown))
    numbers = [_EUROPEAN_NUMBER, _ARABIC_NUMBER]
    if any(unicodedata.bidirectional(char) == "AL" for char in shown):
        numbers.reverse()
    if right_to_left:
        for number, latin in product(numbers, _latin_runs(classes)):
            yield _reordered(classes, [(0, len(classes))], f"{latin}|{number}")
    else:
        for number, run in product(numbers, (_RIGHT_TO_LEFT_RUN, _WITH_ITS_NUMBERS)):
            yield _reordered(classes, [match.span() for match in re.finditer(run, classes)], number)


def _latin_runs(classes: str) -> list[str]:
    """A run takes in the bracket that closes one of its own, and digits that touch its start."""
    closed = r"L[^RA(\t]*(?:\([^RA()\t]*\)[^RA(\t]*)*\([^RA()\t]*\)(?![^RA\t]*[LE])"
    runs = [f"{closed}|{_TO_A_LETTER_OR_DIGIT}", _TO_A_LETTER_OR_DIGIT] if "(" in classes else []
    return [rf"(?:{_EUROPEAN_NUMBER})?(?:{run})" for run in runs or [_TO_A_LETTER_OR_DIGIT]]


def _reordered(
    classes: str, stretches: list[tuple[int, int]], islands: str
) -> tuple[list[int], list[bool]]:
    """Reverse each stretch, but for the islands in it that run rightwards."""
    order, leftwards = list(range(len(classes))), [False] * len(classes)
    for start, end in stretches:
        leftwards[start:end] = [True] * (end - start)
        for island in re.compile(islands).finditer(classes, start, end):
            order[slice(*island.span())] = reversed(range(*island.span()))
            leftwards[slice(*island.span())] = [False] * len(island[0])
        order[start:end] = order[start:end][::-1]
    return order, leftwards


@cache
def _representative(text: str) -> str:
    """One character that the algorithm treats as it would the whole cluster."""
    for classes in (("R", "AL"), ("L",), ("EN", "AN")):
        for char in text:
            if unicodedata.bidirectional(char) in classes:
                return char
    unseen = unicodedata.category(text[0]) in ("Cf", "Mn", "Cc", "Zl", "Zp")
    return "*" if unseen and text != CELL_BREAK else text[0]


@cache
def _class(char: str) -> str:
    sides = {"Ps": "(", "Pe": ")"}
    other = char if char == CELL_BREAK else sides.get(unicodedata.category(char), "n")
    return _LETTERS.get(unicodedata.bidirectional(char), other)


def _mirrored(char: str) -> str:
    return MIRRORED.get(char, char)


def _without_sides(line: str) -> list[str]:
    return [min(char, _mirrored(char)) for char in line]
