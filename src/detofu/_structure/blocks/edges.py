"""The rows of text near the edges of a page, and the features that tell heads from the body."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf, nan
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from detofu._structure import cues
from detofu._structure.blocks.features import BodyType, text_of, wording
from detofu._structure.blocks.page_lines import PageLines, by_direction
from detofu._structure.examples import Features, by_feature
from detofu._structure.geometry import median, side_by_side, turned
from detofu._structure.text_lines import TextLine, extents
from detofu._text.words import enclosing

_NUMBER_AT_AN_END = re.compile(r"^\d{1,5}(?=\s)|(?<=[\s–/])\d{1,5}$")
_ROMAN_AT_AN_END = re.compile(r"^[ivxl]{1,6}\s|\s[ivxl]{1,6}$")
_IMPRINT = re.compile(r"©|www\.|https?:|\b(?:19|20)\d\d\b")
_NUMBER_MARGIN = 0.3  # as a share of the page, from its edge
SET_APART = 0.5  # ems of the body
_TAB = 2  # ems
_MOST_ROWS = 6
LONGEST_NUMERAL = 3  # clusters

# Where a line or a table starts and ends as seen from an edge, its left and right, and the line.
_Extent = tuple[float, float, float, float, TextLine | None]


@dataclass(frozen=True)
class EdgeRow:
    """Lines on one level near an edge of the page."""

    lines: list[TextLine]
    page: int
    edge: tuple[complex, int]  # the direction of the text, and 1 for the top or -1 for the foot
    depth: float  # the distance from that edge, as a share of the page
    clearance: float  # the distance from the rest of the page, in points
    crosswise: bool  # the row runs across most of the page's text, as a thumb tab does

    @property
    def is_page_number(self) -> bool:
        return len(self.lines) == 1 and cues.is_page_number(self.lines[0].text)

    @property
    def is_tabbed(self) -> bool:
        return len(self.lines) > 1 or self.lines[0].widest_gap > _TAB

    @property
    def has_numeral(self) -> bool:
        return bool(self.page_offsets or _ROMAN_AT_AN_END.search(text_of(self.lines)))

    @cached_property
    def page_offsets(self) -> set[int]:
        """For each number at an end of the row, how far it is from the page's place in the file."""
        ends = _NUMBER_AT_AN_END.findall(" ".join(line.text for line in self.lines))
        return {int(number) - self.page for number in ends}

    @cached_property
    def wording(self) -> str:
        return "".join(filter(str.isalpha, _ROMAN_AT_AN_END.sub("", text_of(self.lines))))


def edges(page: PageLines) -> Iterator[list[EdgeRow]]:
    """The outermost rows at the top and at the foot of the page, for each direction of writing."""
    tables = np.array([table.box for table in page.tables]).reshape(-1, 4)
    owners: list[TextLine | None] = [*page.lines, *[None] * len(tables)]
    for parallel in by_direction(page.lines):
        turn, rows = parallel[0].turn, side_by_side(parallel)
        others = turned(np.concatenate(([page.upright.box], tables)), turn)
        (_, top, _, foot), crosswise = others[0].tolist(), turn != page.turn
        lefts, tops, rights, feet = np.concatenate((extents(page.lines, turn), others[1:])).T
        for side, edge, far_edge in (1, top, foot), (-1, -foot, -top):
            starts, ends = (side * tops, side * feet)[::side]
            sides = (each.tolist() for each in (starts, ends, lefts, rights))
            inwards = sorted(zip(*sides, owners, strict=True), key=itemgetter(0))
            outermost = []
            for row in rows[::side][:_MOST_ROWS]:
                level, size = side * row[0].middle, max(line.size for line in row)
                if (depth := (level - edge) / max(far_edge - edge, 1)) >= _NUMBER_MARGIN:
                    continue
                if (rest := _start_of_rest(inwards, row, level, crosswise)) is not None:
                    clearance = min(rest, far_edge) - level - size / 2
                    place = page.upright.number, (turn, side), depth
                    outermost.append(EdgeRow(row, *place, clearance, crosswise))
            yield outermost


def _start_of_rest(
    inwards: list[_Extent], row: list[TextLine], level: float, crosswise: bool
) -> float | None:
    """Where the rest of the page begins, beyond a row at some level. None if nothing lies there."""
    found, own = None, set(row)
    for start, end, left, right, line in inwards:
        if end <= level or line in own:
            continue
        if not crosswise:
            return start
        if line and len(line.clusters) <= LONGEST_NUMERAL:  # A tab may have a numeral above it.
            continue
        if left < row[-1].right and right > row[0].left:  # Heads along other edges do not count.
            return start
        found = inf
    return found


class PossibleHead(NamedTuple):
    """The rows from an edge to one that is set apart from the rest of the page."""

    rows: list[EdgeRow]
    nearest: TextLine  # of the rest of the page
    place: dict[str, float]


def examples(heads: Sequence[PossibleHead], body: BodyType) -> Features:
    """The features of each head. There must be at least one."""
    own = body.measures([[line for row in head.rows for line in row.lines] for head in heads])
    own |= wording([text_of(head.rows[-1].lines) for head in heads])
    inner = body.measures([[head.nearest] for head in heads])
    own |= {f"inner_{name}": column for name, column in inner.items()}
    return by_feature([head.place for head in heads]) | own


def possible_heads(page: PageLines, rows: list[EdgeRow], body: BodyType) -> Iterator[PossibleHead]:
    """Each head that one edge could have, from the one with the fewest rows."""
    if all(row.clearance < SET_APART * body.size for row in rows):
        return
    (turn, side), upright = rows[0].edge, page.upright
    parallel = [line for line in page.lines if line.turn == turn]
    tables = turned(np.array([table.box for table in page.tables]).reshape(-1, 4), turn)
    boxes = np.vstack([extents(parallel, turn), tables])
    left, top, right, bottom = turned(np.array([upright.box]), turn)[0].tolist()
    rules = turned(upright.ruling.edges, turn)
    text_left, text_top, text_right, text_bottom = enclosing(boxes, np.zeros(1, int))[0].tolist()
    measure = max(text_right - text_left, body.size)
    side_margin = max(text_left - left + right - text_right, body.size) / 2
    far_margin = bottom - text_bottom if side > 0 else text_top - top
    usual_size = median(upright.text.clusters.segments.sizes)  # tables included

    for count, row in enumerate(rows, 1):
        if row.clearance < SET_APART * body.size:
            continue
        head = [line for outer in rows[:count] for line in outer.lines]
        first, last, depth = row.lines[0], row.lines[-1], row.depth * (bottom - top)
        inner = [n for n in parallel if n not in head and side * (n.middle - first.middle) > 0]
        nearest = min(inner, key=lambda line: side * line.middle, default=first)
        beyond = side * (rules[:, 1] - first.middle)
        parting = rules[(beyond > 0) & (beyond < row.clearance)]
        place = {
            "top": side > 0,
            "pieces": len(row.lines),
            "depth": depth,
            "outer_depth": rows[0].depth * (bottom - top),
            "depth_share": row.depth,
            "depth_to_sides": depth / side_margin,
            "depth_to_far_edge": depth - far_margin,
            "body_depth": depth + row.clearance,
            "clearance": row.clearance / body.size,
            "inset": (first.left - text_left) / measure,
            "room": (text_right - last.right) / measure,
            "off_centre": abs(first.left + last.right - left - right) / measure,
            "longest": max(line.width for line in head) / measure,
            "widest_gap": max(
                max(line.widest_gap for line in row.lines),
                (last.left - first.right) / first.size,
            ),
            "rule": float((parting[:, 2] - parting[:, 0]).max(initial=0)) / measure,
            "size_on_page": max(line.size for line in head) / usual_size,
            "size_to_outer": first.size / head[0].size if count > 1 else nan,
            "tabbed_number": any(n.is_tabbed and n.has_numeral for n in rows[:count]),
            "sentences": sum(cues.ends_sentence(outer.lines[-1].text) for outer in rows[:count]),
            "has_number": any(cues.is_page_number(line.text) for line in head),
            "number_at_end": any(_NUMBER_AT_AN_END.search(line.text) for line in head),
            "imprint": bool(_IMPRINT.search(text_of(head))),
            "division": cues.is_division(first.text),
            "inner_gap": side * (nearest.middle - first.middle) / body.size,
            "inner_width": nearest.width / measure,
            "inner_starts_lower": nearest.text[0].islower(),
        }
        yield PossibleHead(rows[:count], nearest, place)
