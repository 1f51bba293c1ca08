"""Turn a line of Arabic or Hebrew from visual order into logical (typed) order.

The Unicode bidirectional algorithm (UAX #9) goes only from logical to visual order. So this module
proposes logical orders, and takes the first that the algorithm lays out as the page does.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import product

from bidi import get_display
from bidi.mirror import MIRRORED

CELL_BREAK = "\t"  # ends any run of Latin letters or digits
MARKS = "\u200e\u200f"  # the left-to-right and right-to-left marks

# The patterns below match a string that has one letter for each cluster: its bidirectional class,
# or "(" or ")" for a bracket.
_LETTERS = {"L": "L", "R": "R", "AL": "R", "EN": "E", "AN": "A", "ET": "T", "ES": "S", "CS": "C"}
_EUROPEAN_NUMBER = r"T*[EA]+(?:[SC]E+|C?A+)*T*"
_ARABIC_NUMBER = r"[EA]+(?:C[EA]+)*"  # after Arabic letters, a sign is not part of a number
_TO_A_LETTER_OR_DIGIT = r"L(?:[^RA\t]*(?:L|ET*))?"
_RIGHT_TO_LEFT_RUN = r"R(?:[^L\t]*R)?"
_WITH_ITS_NUMBERS = rf"(?:[EA][^LR\t]*)?{_RIGHT_TO_LEFT_RUN}"


def logical_order(texts: list[str], right_to_left: bool) -> tuple[list[int], list[bool]]:
    """The indices of a line's clusters in logical order, and whether each runs leftwards.

    `texts` start at the line's left end. `right_to_left` is the direction of the paragraph.
    """
    shown = "".join(map(_representative, texts))
    base = "R" if right_to_left else "L"
    proposals = list(_proposals(shown, right_to_left))
    for order, leftwards in proposals:
        typed = "".join(_mirrored(shown[at]) if leftwards[at] else shown[at] for at in order)
        if _ignoring_mirroring(get_display(typed, base_dir=base)) == _ignoring_mirroring(shown):
            return order, leftwards
    return proposals[0]


def visual_order(texts: list[str]) -> list[str]:
    """The clusters of a right-to-left word from its left end. Reordering twice changes nothing."""
    order, _ = logical_order(texts, right_to_left=True)
    return [texts[at] for at in order]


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
    """Patterns for a Latin run, with the digits before it and any bracket that it opened."""
    closed = r"L[^RA(\t]*(?:\([^RA()\t]*\)[^RA(\t]*)*\([^RA()\t]*\)(?![^RA\t]*[LE])"
    runs = [f"{closed}|{_TO_A_LETTER_OR_DIGIT}", _TO_A_LETTER_OR_DIGIT] if "(" in classes else []
    return [rf"(?:{_EUROPEAN_NUMBER})?(?:{run})" for run in runs or [_TO_A_LETTER_OR_DIGIT]]


def _reordered(
    classes: str, stretches: list[tuple[int, int]], rightward: str
) -> tuple[list[int], list[bool]]:
    """Reverse each stretch, except for the matches of `rightward`, such as numbers."""
    order, leftwards = list(range(len(classes))), [False] * len(classes)
    for start, end in stretches:
        leftwards[start:end] = [True] * (end - start)
        for match in re.compile(rightward).finditer(classes, start, end):
            order[slice(*match.span())] = reversed(range(*match.span()))
            leftwards[slice(*match.span())] = [False] * len(match[0])
        order[start:end] = order[start:end][::-1]
    return order, leftwards


@cache
def _representative(text: str) -> str:
    """One character that has the same bidirectional behaviour as the whole cluster."""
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


def _ignoring_mirroring(line: str) -> list[str]:
    return [min(char, _mirrored(char)) for char in line]
