"""Sort the text outside a page's tables into lines, small print, line numbers and watermarks."""

from bisect import bisect
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, groupby
from operator import attrgetter

from detofu._lines.segments import DOWN
from detofu._structure import cues
from detofu._structure.blocks.columns import OVERPRINTED, Stack, stacked, within_columns
from detofu._structure.blocks.drop_caps import drop_caps, with_drop_caps
from detofu._structure.blocks.line_numbers import line_numbers
from detofu._structure.text_lines import TextLine, joined_lines, usual_size
from detofu._structure.upright import UprightPage
from detofu._structure.whole_tables import PlacedTable

_RUBY_SIZE = 0.62  # furigana are smaller than this share of the body's size
_GLOSS_SIZE = 0.85  # other print between the lines is smaller than this share of their size
_LONGEST_SIGN = 3  # clusters; longer small print beside only one line is a subtitle
_MOST_TWINS = 50  # a line is compared with so many earlier lines of the same text

# In ems.
_WEDGED = 1.15  # from the middle of a line to the middle of the small print on it
_LONGEST_GLOSS = 12
_SHADOW = 0.15  # the furthest that a copy lies from its line
_WIDEST_UPRIGHT = 2
_AFTER_UPRIGHT = (-0.5, 2.5)  # the range of the gap between an upright number and its vertical line


@dataclass(frozen=True)
class PageLines:
    """A page's tables, and its other text as lines that each lie within one column."""

    upright: UprightPage
    tables: Sequence[PlacedTable]
    lines: list[TextLine]
    furigana: list[TextLine]
    interlinear: list[TextLine]  # other small print between the lines
    watermarks: list[TextLine]
    line_numbers: list[TextLine]

    @classmethod
    def of(cls, page: UprightPage, tables: Sequence[PlacedTable]) -> "PageLines":
        clusters = page.text.clusters
        wanted = ~clusters.watermark
        for table in tables:
            wanted[table.clusters] = False
        found = page.lines(wanted) if tables else page.pieces
        is_number, is_cap = line_numbers(page, found), drop_caps(page, found)
        if is_number.any() or is_cap.any():
            found = page.lines(wanted & ~is_number & ~is_cap)
        found = _with_upright_labels(_once_each(found))
        furigana = [
            n for n in found if clusters.glosses[n.clusters[0]] and cues.may_be_furigana(n.text)
        ]
        lines: list[TextLine] = []
        interlinear: list[TextLine] = []
        for parallel in by_direction(_without(found, furigana)):
            whole = joined_lines(page.text, within_columns(parallel))
            between = _interlinear_lines(whole)
            for line in between:
                is_tiny = line.size < _RUBY_SIZE * usual_size(whole)
                is_furigana = is_tiny and cues.may_be_furigana(line.text)
                (furigana if is_furigana else interlinear).append(line)
            lines += _without(whole, between)
        lines = with_drop_caps(lines, page.lines(is_cap), page) if is_cap.any() else lines
        numbers = page.lines(is_number)
        stamped = groupby(page.lines(clusters.watermark), lambda line: line.number)
        watermarks = joined_lines(page.text, [list(parts) for _, parts in stamped])
        return cls(page, tables, lines, furigana, interlinear, watermarks, numbers)

    def stacks(self, left_out: Container[TextLine]) -> list[Stack]:
        kept = [line for line in self.lines if line not in left_out]
        return [stack for parallel in by_direction(kept) for stack in stacked(parallel)]

    @cached_property
    def turn(self) -> complex:
        """The direction of most of the page's text."""
        amounts: Counter[complex] = Counter()
        for line in self.lines:
            amounts[line.turn] += len(line.clusters)
        for table in self.tables:
            directions = self.upright.text.clusters.segments.directions[table.clusters]
            amounts[complex(directions[len(directions) // 2].round())] += len(directions)
        return max(amounts, key=amounts.__getitem__, default=1)


def by_direction(lines: list[TextLine]) -> list[list[TextLine]]:
    ordered = sorted(lines, key=lambda line: (line.turn.real, line.turn.imag))
    return [list(group) for _, group in groupby(ordered, lambda line: line.turn)]


def _once_each(lines: Iterable[TextLine]) -> list[TextLine]:
    """Drop copies of a line. A heading may be drawn twice, as its own shadow."""
    kept: dict[str, list[TextLine]] = {}
    for line in lines:
        twins, reach = kept.setdefault(line.text, []), _SHADOW * line.size
        if not any(
            abs(twin.left - line.left) < reach and abs(twin.middle - line.middle) < reach
            for twin in twins[-_MOST_TWINS:]
        ):
            twins.append(line)
    return sorted(chain.from_iterable(kept.values()), key=lambda line: line.clusters[0])


def _with_upright_labels(lines: list[TextLine]) -> list[TextLine]:
    """Turn a number such as (1), set across the top of a vertical line, to run with that line."""
    columns = [line for line in lines if line.turn == DOWN]
    if not columns:
        return lines

    def in_column(line: TextLine) -> TextLine:
        if line.turn != 1 or line.width > _WIDEST_UPRIGHT * line.size:
            return line
        top, bottom = line.middle - line.size / 2, line.middle + line.size / 2
        left, right, (least, most) = -line.right, -line.left, _AFTER_UPRIGHT
        gaps = ((n.left - bottom) / line.size for n in columns if left < n.middle < right)
        if not cues.is_marker(line.text) or not any(least < gap < most for gap in gaps):
            return line
        alone = -1 - line.drawn  # The text layer puts the numbers of several columns in one line.
        level = (left + right) / 2
        return replace(line, turn=DOWN, left=top, right=bottom, middle=level, number=alone)

    return list(map(in_column, lines))


def _without(lines: list[TextLine], others: list[TextLine]) -> list[TextLine]:
    unwanted = set(others)
    return [line for line in lines if line not in unwanted]


def _interlinear_lines(lines: list[TextLine]) -> list[TextLine]:
    """The small print that sits between parallel lines, such as the number of an underline."""
    by_level = sorted(lines, key=attrgetter("middle"))
    levels, reach = [n.middle for n in by_level], _WEDGED * max(n.size for n in lines)

    def is_between(line: TextLine) -> bool:
        near = slice(bisect(levels, line.middle - reach), bisect(levels, line.middle + reach))
        hosts = [
            (distance, line.size < _GLOSS_SIZE * host.size)
            for host in by_level[near]
            if host.width > 2 * line.width
            and host.left - host.size < line.left
            and host.right + host.size > line.right
            and (distance := abs(host.middle - line.middle) / host.size) < _WEDGED
        ]
        if hosts and (len(line.clusters) <= _LONGEST_SIGN or cues.may_be_furigana(line.text)):
            return any(is_larger or distance < OVERPRINTED for distance, is_larger in hosts)
        return sum(is_larger for _, is_larger in hosts) > 1

    return [n for n in lines if n.width < _LONGEST_GLOSS * n.size and is_between(n)]
