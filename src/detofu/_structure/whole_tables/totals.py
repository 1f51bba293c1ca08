"""Compare a table's printed totals with the sums of its columns, as evidence about its cut.

A figure in the wrong column spoils the totals of two columns, and leaves those of the others.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from detofu._structure.whole_tables.figures import Figure
from detofu._values import Floats
from detofu.tables import Cell

_TOTAL = re.compile(
    r"\b(?:sub-?|sous-|zwischen)?(?:totale?s?|totaal|totaux|summ[ae]?|suma|gesamt\w*|insgesamt|razem"
    r"|toplam|jumlah|tổng|итого|всего|σύνολο|المجموع|الإجمالي|جمع|مجموع|कुल|योग)\b|סה.כ|^รวม"
    r"|[合小総總总][計计]|^[計计]$|[합소총]계|^계$",
    re.IGNORECASE,
)
_LEAST_ADDENDS = 2
_MOST_SUBTOTALS = 12  # a total is sought among the rows under so many earlier ones
_LONGEST_BREAKDOWN = 8  # rows
_SURE = 0.99  # no cut is more likely than this before its totals are compared
# Factors of a cut's odds, chosen and not fitted. Totals that add up say little, since most wrong
# cuts spoil only headings and labels. One that does not add up always makes the table unsure.
_ADDING_UP, _NOT_ADDING_UP = 2.0, 0.008


class Totals(NamedTuple):
    agreeing: list[Cell]
    disagreeing: list[Cell]  # those in a row whose other totals agree

    def weighed(self, confidence: float) -> float:
        """A cut's confidence, after this evidence."""
        if not self.agreeing:
            return confidence
        prior = min(confidence, _SURE)
        odds = prior / (1 - prior) * (_NOT_ADDING_UP if self.disagreeing else _ADDING_UP)
        posterior = round(odds / (1 + odds), 4)
        return posterior if self.disagreeing else max(posterior, confidence)


def compare_totals(cells: Sequence[Cell], figures: Mapping[Cell, Figure]) -> Totals:
    """Compare the rows of a table's body that are labelled as totals with the rows above them."""
    totals = Totals([], [])
    rows = sorted({cell.row for cell in cells if cell not in figures and is_total(cell.text)})
    amounts = {(c.row, c.column): c for c, figure in figures.items() if not figure.unit}
    if not rows or not amounts:
        return totals
    values = np.zeros((cells[-1].row + 1, max(cell.column for cell in cells) + 1))
    steps = np.zeros_like(values)  # the unit of each figure's last digit
    for place, cell in amounts.items():
        values[place], steps[place] = figures[cell].value, 10.0 ** -figures[cell].places
    for at, row in enumerate(rows):
        # The best account of the row is the one that explains most of its figures.
        accounts = ((*_compared(values, steps, row, own), own) for own in _addends(rows[: at + 1]))
        agreeing, disagreeing, addends = max(accounts, key=lambda found: len(found[0]))
        columns = agreeing + disagreeing
        slack = steps[addends].sum(axis=0)[columns]
        if agreeing and _has_breakdown(values[addends][:, columns], values[row, columns], slack):
            agreeing, disagreeing = columns, []
        if agreeing:
            totals.agreeing.extend(amounts[row, column] for column in agreeing)
            totals.disagreeing.extend(amounts[row, column] for column in disagreeing)
    return totals


def is_total(text: str) -> bool:
    return bool(_TOTAL.search(text) or _TOTAL.search("".join(text.split())))


def _addends(totals: list[int]) -> Iterator[list[int]]:
    """The sets of rows that the last total may add up.

    It takes the rows since an earlier total, with or without that one, or else the subtotals
    and the rows after them.
    """
    *earlier, row = totals
    for start in [*earlier[-_MOST_SUBTOTALS:][::-1], -1]:
        items = [each for each in range(start + 1, row) if each not in earlier]
        yield items
        if start >= 0:
            yield [start, *items]
            subtotals = [each for each in earlier if each >= start]
            yield subtotals + list(range(earlier[-1] + 1, row))


def _has_breakdown(parts: Floats, totals: Floats, slack: Floats) -> bool:
    """Do all columns add up without one short run of rows, such as those under "of which"?"""
    running = np.vstack([np.zeros_like(totals), parts.cumsum(axis=0)])
    excess = running[-1] - totals
    runs = (running[length:] - running[:-length] for length in range(1, _LONGEST_BREAKDOWN + 1))
    return any((np.abs(sums - excess) <= slack).all(axis=1).any() for sums in runs)


def _compared(
    values: Floats, steps: Floats, row: int, addends: list[int]
) -> tuple[list[int], list[int]]:
    """The columns in which the addends make the row's figure, and those in which they miss it."""
    parts, total = values[addends], values[row]
    counts, sums = np.count_nonzero(parts, axis=0), parts.sum(axis=0)
    # Each figure may have been rounded, or cut off as in Japanese accounts.
    slack = steps[addends].sum(axis=0) + steps[row] / 2
    is_close = np.abs(sums - total) <= slack
    is_telling = (counts >= _LEAST_ADDENDS) & (np.abs(total) > 4 * slack)
    # An average, a rate or a closing balance lies among the figures above it, and is no sum.
    is_sum = np.abs(total) > np.abs(parts).max(axis=0, initial=0)
    agreeing = np.flatnonzero(is_close & is_telling)
    return agreeing.tolist(), np.flatnonzero(~is_close & is_sum & (counts > 0)).tolist()
