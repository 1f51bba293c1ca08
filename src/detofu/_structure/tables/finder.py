"""Try a page's regions, ruled grids first, and keep the ones that are tables."""

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from detofu._structure.geometry import TOUCHING, TURNS, Box, Region, around, median, side_by_side
from detofu._structure.tables import models
from detofu._structure.tables.cells import CellGrid, cut
from detofu._structure.tables.frames import ruled_grids, with_outer_rows
from detofu._structure.tables.lookalikes import is_table, is_vertical_prose
from detofu._structure.tables.models import Ask, Question
from detofu._structure.tables.regions import CERTAIN, NO_EVIDENCE, Cluster, clusters
from detofu._structure.tables.rules import RuledWords, ruled_words
from detofu._structure.upright import TextWord, UprightPage, nearest_turns
from detofu._text.words import word_starts
from detofu._values import Floats, Ints

_LEAST_WORDS = 3
_LEAST_BANDS = 2  # a grid with more is a table whatever the models say
_FEW_LINES = 6  # and so is one with no more lines than this
_TALLEST_ROW = 3.5  # ems
_MARGIN = 1.2  # ems from a table's text to its outer rules
_OVERHANG = 8.0  # ems by which those rules may pass its text
_ONE_DIRECTION = 5  # degrees
_LEAST_PARALLEL = 0.25  # a page is a map if no direction has this share of its words


class FoundGrid(NamedTuple):
    grid: CellGrid
    turn: complex  # the direction of its text
    clusters: Ints
    confidence: float  # that it is cut rightly


def find_grids(page: UprightPage) -> Iterator[FoundGrid]:
    """Each table of a page. The direction with the most words is searched first."""
    baselines = page.baselines()
    quarters, free = nearest_turns(baselines), ~page.text.clusters.watermark
    if is_vertical_prose(page, is_upright=quarters == 0):
        return
    firsts = np.flatnonzero(word_starts(page.text.clusters))
    free[_map_labels(baselines, firsts)] = False
    for quarter in np.argsort(-np.bincount(quarters[firsts]), kind="stable").tolist():
        turn = TURNS[quarter]
        if np.count_nonzero(free[firsts] & (quarters[firsts] == quarter)) < _LEAST_WORDS:
            continue
        if (ruled := ruled_words(page, free, turn)) is None:
            continue
        if not (rated := list(TableSearch(ruled, models.ask).rated_grids())):
            continue
        boxes = page.boxes(turn)
        loose = free.copy()  # spaces, leaders and typed rules
        loose[np.concatenate([word.clusters for word in ruled.words])] = False
        for grid, confidence in sorted(rated, key=lambda each: (each[0].box.top, each[0].box.left)):
            directions = quarters[[cell.words[0].clusters[0] for cell in grid.cells]]
            if np.mean(directions == quarter) < 1 / 2:  # A later direction will find it.
                continue
            own = loose & free & grid.box.holds_each(boxes)
            own[np.concatenate([w.clusters for cell in grid.cells for w in cell.words])] = True
            free &= ~own
            yield FoundGrid(grid, turn, np.flatnonzero(own), confidence)


def _map_labels(baselines: Floats, firsts: Ints) -> Ints:
    """The slanted clusters of a page whose words run in all directions. `firsts` begin words."""
    degrees = np.rint(baselines / _ONE_DIRECTION).astype(int) * _ONE_DIRECTION
    commonest = np.bincount(degrees[firsts] % 360).max(initial=0)
    is_map = commonest < _LEAST_PARALLEL * len(firsts)
    return np.flatnonzero(degrees % 90) if is_map else firsts[:0]


class TableSearch:
    """The search in one direction. A table that is found removes its words from the search."""

    def __init__(self, page: RuledWords, ask: Ask) -> None:
        self._page, self._ask = page, ask
        self._free = list(page.words)
        self._found: list[Box] = []
        self._em = median([word.size for word in page.words])

    def rated_grids(self) -> Iterator[tuple[CellGrid, float]]:
        """Each table, with the probability that it is cut rightly."""
        likely = clusters(self._page.words, self._page.region, self._ask)
        frames = ruled_grids(self._page.region, self._page.words, self._em)
        for frame in frames:
            yield from self._in_frame(frame, frames, likely)
        for cluster in likely:
            rest = cluster.words.intersection(self._free)
            if 2 * len(rest) > len(cluster.words):
                region = region_around(rest, self._page.region)
                yield from self._tried(region, cluster, is_ruled=False)

    def _in_frame(
        self, frame: Region, frames: list[Region], likely: list[Cluster]
    ) -> Iterator[tuple[CellGrid, float]]:
        """A ruled grid, with any rows and columns outside its rules."""
        inside = set(filter(frame.box.holds, self._free))
        if not inside:
            return
        cluster = next((c for c in likely if 2 * len(c.words & inside) > len(inside)), None)
        levels = frame.horizontal.reaching(frame.box.centre, frame.box.centre).levels
        bands = len(set(levels.searchsorted([word.middle for word in inside]).tolist()))
        is_full = bands > _LEAST_BANDS
        if cluster is None and not is_full and len(side_by_side(inside)) > _FEW_LINES:
            return  # The rules may only set columns of prose apart.
        others = [other.box for other in frames if other is not frame]
        box = frame.box
        if is_full:  # A frame of one row may be this grid's headings.
            tall = [other for other in others if other.height > _TALLEST_ROW * self._em]
            words = [word for word in self._free if not any(other.holds(word) for other in tall)]
            box = with_outer_rows(frame, words)
        if cluster is not None:
            outside = cluster.words.intersection(self._free) - inside
            unruled = [word for word in outside if not any(b.holds(word) for b in others)]
            is_part = sum(box.top < word.middle < box.bottom for word in unruled) > 1
            is_open = not is_full and not _is_closed(frame)
            if is_part or bands == 1 or (is_open and len(unruled) == len(outside)):
                box = Box(*around([box, *outside]))
        region = frame if box is frame.box else self._page.region.part(box)
        region = reduce(Region.without_rules_of, filter(box.holds, self._found), region)
        if box is frame.box and bands > 1 and _is_closed(frame):
            cluster = Cluster(inside, CERTAIN)
        yield from self._tried(region, cluster, is_ruled=True)

    def _tried(
        self, region: Region, cluster: Cluster | None, is_ruled: bool
    ) -> Iterator[tuple[CellGrid, float]]:
        """Cut a region into cells, and yield the result if it is a table."""
        words = list(filter(region.box.holds, self._free))
        if len(words) < _LEAST_WORDS:
            return
        grid = cut(region, words, self._ask)
        if not is_table(grid, is_ruled, self._page.curves):
            return
        taken = set(words)
        self._free = [word for word in self._free if word not in taken]
        self._found.append(grid.box)
        height, width = grid.shape
        evidence = grid.evidence | (cluster.evidence if cluster else NO_EVIDENCE)
        evidence |= {
            "disputed": len(taken ^ cluster.words) / len(taken) if cluster else 1,
            "is_ruled": is_ruled,
            "rows": height,
            "columns": width,
            "fill": sum(len(c.rows) * len(c.columns) for c in grid.cells) / (height * width),
        }
        features = {name: np.array([value]) for name, value in evidence.items()}
        yield grid, float(self._ask(Question.CUT, features, grid)[0])


def _is_closed(frame: Region) -> bool:
    """Has the frame a rule on each side, and one between its top and its bottom?"""
    box, levels = frame.box, frame.vertical.levels
    has_sides = max(levels[0] - box.left, box.right - levels[-1]) < TOUCHING
    return has_sides and len(frame.horizontal) > 2


def region_around(words: Iterable[TextWord], page: Region) -> Region:
    """The region of a table without a frame: its words, and the rules just above and below."""
    words = list(words)
    box, em = Box(*around(words)), median([word.size for word in words])
    rules = page.horizontal.between(box.top - _MARGIN * em, box.bottom + _MARGIN * em)
    rules = rules.reaching(box.centre, box.centre)
    rules = rules[np.maximum(box.left - rules.starts, rules.ends - box.right) < _OVERHANG * em]
    outer = map(Box, *(x.tolist() for x in (rules.starts, rules.levels, rules.ends, rules.levels)))
    return page.part(Box(*around([box, *outer])))
