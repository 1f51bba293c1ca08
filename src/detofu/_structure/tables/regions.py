"""Find where a page's tables lie, whatever rules they have.

One model rates each phrase as a cell, by its neighbours and the rules around it. A second rates
each pair of neighbours as parts of one table. The phrases are then clustered by those ratings, so
that one wrong answer neither joins two tables nor splits one.
"""

import heapq
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from detofu._structure import cues
from detofu._structure.examples import Features, at, named, prefixed
from detofu._structure.geometry import Box, Region, Rules
from detofu._structure.tables.frames import BRIDGED
from detofu._structure.tables.models import Ask, Question, doubts, log_odds
from detofu._structure.tables.phrases import DIRECTIONS, PhraseSet, extents
from detofu._structure.upright import TextWord
from detofu._values import Floats, Ints
from detofu._values.columns import begins_run

# In ems.
_WITHIN_PHRASE = 0.6
_IN_LINE = 0.15
_OUT_OF_SIGHT = 4.0  # a phrase so far above or below says nothing about this one
_SHORTEST_BAND = 5.0
_SAME_END = 1.0

_CONTEXT = 5  # neighbours in each direction
_MOST_RULES = 400  # only the longest make bands
_UNLIKELY = 0.02  # pairs of phrases that are less likely to be cells are not rated
_LEAST_PHRASES = 4
_MOST_NATS = 4.0  # that one pair counts for, since pairs err together

_VERTICAL, _ALONG_ROW = ("below", "above"), ("left", "right")
_OF_PAIRS = ("_gap", "_rule", "width", "is_value", "is_caption", "bold", "_margin", "_rules")


class Cluster(NamedTuple):
    """The words that are taken to be one table, and how sure that is."""

    words: set[TextWord]
    evidence: dict[str, float]


def clusters(words: list[TextWord], page: Region, ask: Ask) -> list[Cluster]:
    """The likely tables, the largest first."""
    single = PhraseSet.of(words)
    phrases = single.joined((single.gaps > _WITHIN_PHRASE) | single.are_ruled_apart(page.vertical))
    graph = _Graph(phrases, page)
    cells = ask(Question.CELL, graph.features, phrases)
    if cells.max() < _UNLIKELY:
        return []
    pairs = graph.pairs()
    pairs = pairs[cells[pairs[:, :2]].max(axis=1) >= _UNLIKELY]
    links = ask(Question.LINK, graph.pair_features(pairs, cells), (phrases, pairs))
    weights = log_odds(links).clip(-_MOST_NATS, _MOST_NATS)
    owners = _agglomerated(len(phrases), pairs[:, :2], weights)

    found, sizes = [], np.bincount(owners)
    for owner in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= _LEAST_PHRASES)]:
        members = np.flatnonzero(owners == owner)
        is_inside = owners[pairs[:, :2]] == owner
        is_outward = is_inside[:, 0] != is_inside[:, 1]
        evidence = _evidence(cells[members], links[is_inside.all(axis=1)], links[is_outward])
        for part in _between_captions(phrases, members):
            found.append(Cluster({word for n in part for word in phrases.groups[n]}, evidence))
    return found


def _between_captions(phrases: PhraseSet, members: Ints) -> list[Ints]:
    """All the phrases in a cluster's box, divided at each caption that has a line to itself."""
    boxes = phrases.boxes[members]
    box = Box(*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0))
    inside = np.flatnonzero(box.holds_each(phrases.boxes))
    is_alone = np.bincount(phrases.lines[inside])[phrases.lines[inside]] == 1
    is_caption = is_alone & [cues.has_table_label(phrases.texts[n]) for n in inside]
    parts = np.cumsum(is_caption)
    return [inside[(parts == part) & ~is_caption] for part in sorted(set(parts.tolist()))]


def _evidence(cells: Floats, inner_links: Floats, outward_links: Floats) -> dict[str, float]:
    return doubts("link", np.append(inner_links, outward_links)) | {
        "cell_mean": cells.mean(),
        "cell_least": cells.min(),
        "link_least": inner_links.min(),
        "link_outward": outward_links.max(initial=0),
    }


CERTAIN = _evidence(np.ones(1), np.ones(1), np.zeros(1))  # for a grid that rules enclose
NO_EVIDENCE = _evidence(*np.zeros((3, 1)))  # for an open grid in which the models see no table


def _agglomerated(count: int, pairs: Ints, weights: Floats) -> Ints:
    """Each node's cluster. Two clusters merge while the weights between them add up to a gain.

    This is greedy additive edge contraction (Keuper and others, 2015).
    """
    between: dict[int, dict[int, float]] = defaultdict(dict)
    for (one, other), weight in zip(pairs.tolist(), weights.tolist(), strict=True):
        between[one][other] = between[other][one] = weight
    queue = [(-w, a, b) for a, own in between.items() for b, w in own.items() if a < b and w > 0]
    heapq.heapify(queue)
    members = {node: [node] for node in between}
    while queue:
        loss, kept, merged = heapq.heappop(queue)
        if between[kept].get(merged) != -loss:  # The entry is out of date.
            continue
        if len(between[kept]) < len(between[merged]):
            kept, merged = merged, kept
        members[kept] += members.pop(merged)
        for other, weight in between.pop(merged).items():
            del between[other][merged]
            if other != kept:
                total = between[kept].get(other, 0) + weight
                between[kept][other] = between[other][kept] = total
                if total > 0:
                    heapq.heappush(queue, (-total, kept, other))
    owners = np.arange(count)
    for owner, own in members.items():
        owners[own] = owner
    return owners


class _Graph:
    """A page's phrases, each with its nearest phrase and its nearest rule in four directions."""

    def __init__(self, phrases: PhraseSet, page: Region) -> None:
        self._phrases, self._bands = phrases, _Bands(phrases, page.horizontal)
        self._neighbours: dict[str, Ints] = {}
        self._chains: dict[str, Ints] = {}  # the next few phrases: a row for each step
        self._boxes = np.concatenate((phrases.boxes, np.full((1, 4), np.nan)))  # Row -1 is none.
        self._own = own = phrases.features | self._bands.features()
        for direction in DIRECTIONS:
            own |= self._looking(direction, page)
        signals = {
            "value": own["is_value"],
            "width": own["width"],
            "item": own["is_item"] + own["is_marker"],
            "aligned": np.fmin(own["above_offset"], own["below_offset"]) < _IN_LINE,
            "ruled": np.fmin(own["above_rule"], own["below_rule"]) < 1,
            "level": np.fmin(own["left_offset"], own["right_offset"]) < _IN_LINE,
        }
        self._rows = self._context(signals, _ALONG_ROW)
        self.features = own | self._rows
        self.features |= self._context(signals | self._rows, ("below",), ("above",))
        self.features |= self._context(signals, ("right",), ("left",))

    def _looking(self, direction: str, page: Region) -> Features:
        """What each phrase has next to it in one direction."""
        phrases, is_vertical = self._phrases, direction in _VERTICAL
        rows, gaps = phrases.nearest(direction)
        self._neighbours[direction] = rows
        self._chains[direction] = _chained(np.where(is_vertical & (gaps > _OUT_OF_SIGHT), -1, rows))
        offsets = np.abs(self._shifts(np.arange(len(rows)), rows, is_vertical))
        rules = page.horizontal if is_vertical else page.vertical
        sides = np.array([rules.starts, rules.levels, rules.ends, rules.levels]).T
        rule, to_rule = phrases.nearest(direction, sides if is_vertical else sides[:, [1, 0, 3, 2]])
        start, end = phrases.boxes.T[::2] if is_vertical else phrases.boxes.T[1::2]
        found = {name: at(phrases.features[name], rows) for name in ("width", "is_value", "size")}
        found |= {"gap": gaps, "offset": offsets.min(axis=0), "end_offset": offsets[-1]}
        found |= {"rule": to_rule, "rule_lead": gaps - to_rule}
        found["rule_before"] = (start - at(rules.starts, rule)) / phrases.sizes
        found["rule_after"] = (at(rules.ends, rule) - end) / phrases.sizes
        return {f"{direction}_{name}": column for name, column in found.items()}

    def _shifts(self, ones: Ints, others: Ints, is_vertical: Ints | bool) -> Floats:
        """How far the start, the centre and the end of the others lie to one side, in ems."""
        boxes = self._boxes
        moves = (boxes[others] - boxes[ones]).T / self._phrases.sizes[ones]
        start, end = np.where(is_vertical, moves[::2], moves[1::2])
        return np.array([start, (start + end) / 2, end])

    def _context(self, signals: Features, *ways: tuple[str, ...]) -> Features:
        """The mean of each signal over a phrase and the next few, in each set of directions."""
        own = np.arange(len(self._phrases))
        table = np.zeros((len(own) + 1, len(signals) + 1), np.float32)  # Row -1 adds nothing.
        table[:-1].T[:] = [*signals.values(), np.ones(len(own))]
        found: Features = {}
        for way in ways:
            rows = np.concatenate([own[None], *(self._chains[direction] for direction in way)])
            sums = table.take(rows, axis=0).sum(axis=0).T
            sums[:-1] /= sums[-1]
            names = prefixed("_".join([*way, "mean"]), *signals, "count")
            found.update(zip(names, sums, strict=True))
        return found

    def pairs(self) -> Ints:
        """Each pair of neighbours, the left or upper one first, and 1 if one is above the other."""
        own, found = np.arange(len(self._phrases)), []
        shape = len(own), len(own), 2
        for direction, rows in self._neighbours.items():
            pair = own[rows >= 0], rows[rows >= 0]
            first, second = pair if direction in ("below", "right") else pair[::-1]
            found.append(np.ravel_multi_index((first, second, int(direction in _VERTICAL)), shape))
        keys = np.sort(np.concatenate(found))
        return np.array(np.unravel_index(keys[begins_run(keys)], shape)).T

    def pair_features(self, pairs: Ints, cells: Floats) -> Features:
        """`cells` is the probability that each phrase is in a table."""
        ones, others, is_vertical = pairs.T
        phrases, own, bands, rated = self._phrases, self._own, self._bands, {"cell": cells}
        shown = {name: own[name] for name in own if name.endswith(_OF_PAIRS)} | rated | self._rows
        shown |= self._context(rated | {"up": own["above_offset"] < _IN_LINE}, _ALONG_ROW)
        shown |= self._context(rated, *((direction,) for direction in DIRECTIONS))
        shown["band_cell"] = bands.mean(cells)

        def facing(name: str, first: Ints = ones, second: Ints = others) -> Floats:
            """A feature of the first phrases' far side, and of the second phrases' near side."""
            down = own[f"below_{name}"][first], own[f"above_{name}"][second]
            across = own[f"right_{name}"][first], own[f"left_{name}"][second]
            return np.where(is_vertical, down, across)

        sizes, shifts = phrases.sizes[ones], self._shifts(ones, others, is_vertical)
        across, down = (phrases.boxes[others, :2] - phrases.boxes[ones, 2:]).T / sizes
        gaps = np.where(is_vertical, down, across)
        ahead, behind = facing("gap", others, ones)
        features = {
            "is_vertical": is_vertical,
            "gap": gaps,
            "gap_over_behind": gaps - behind,
            "gap_over_ahead": gaps - ahead,
            "offset": np.abs(shifts).min(axis=0),
            "start_shift": shifts[0],
            "size_ratio": np.abs(np.log(phrases.sizes[others] / sizes)),
            "least_cell": np.minimum(cells[ones], cells[others]),
            "between_rules": gaps - facing("rule").sum(axis=0),  # above zero if two part them
            "rule_start_shift": np.abs(shifts[0] + np.subtract(*facing("rule_before"))),
            "rule_end_shift": np.abs(shifts[-1] - np.subtract(*facing("rule_after"))),
            "band_shift": np.abs(bands.ends[ones] - bands.ends[others]).max(axis=1) / sizes,
            "bands_apart": np.abs(own["earlier_rules"][ones] - own["earlier_rules"][others]),
        }
        return named(shown, one=ones, other=others) | features


def _chained(neighbours: Ints) -> Ints:
    """Each phrase's neighbour, that one's neighbour, and so on, or -1 beyond the last."""
    steps, chain = np.append(neighbours, -1), [neighbours]
    while len(chain) < _CONTEXT:
        chain.append(steps[chain[-1]])
    return np.array(chain)


class _Bands:
    """For each phrase, the least area around it between two rules that begin and end together."""

    def __init__(self, phrases: PhraseSet, rules: Rules) -> None:
        self._phrases, em = phrases, phrases.em
        rules = rules.joined(BRIDGED * em)
        lengths = rules.ends - rules.starts
        rules = rules[lengths > np.sort(lengths)[:-_MOST_RULES].max(initial=_SHORTEST_BAND * em)]
        starts, ends, numbers = rules.starts, rules.ends, np.arange(len(rules))
        apart = np.maximum(np.abs(starts[:, None] - starts), np.abs(ends[:, None] - ends))
        self._later = (apart < _SAME_END * em) & (numbers[:, None] < numbers)
        # Each rule heads a band. A last band of NaN stands for none.
        bottoms = np.where(self._later, rules.levels, np.inf).min(axis=1, initial=np.inf)
        self._boxes = np.full((len(rules) + 1, 4), np.nan)
        self._boxes[:-1].T[:] = starts, rules.levels, ends, bottoms
        self._boxes[np.isinf(self._boxes)] = np.nan
        left, top, right, bottom = self._boxes.T
        x, y = phrases.centres[:, None], phrases.middles[:, None]
        self._holds = (left < x) & (x < right) & (top < y) & (y < bottom)
        self._counts = self._holds.sum(axis=0)
        areas = np.where(self._holds, (right - left) * (bottom - top), np.inf)
        self._own = np.where(self._holds.any(axis=1), areas.argmin(axis=1), -1)
        self.ends = self._boxes[self._own, ::2]

    def mean(self, values: Floats) -> Floats:
        """The mean of the values in each phrase's band."""
        return at(values @ self._holds / np.maximum(self._counts, 1), self._own)

    def features(self) -> Features:
        phrases, em, own = self._phrases, self._phrases.em, self._own
        members, bands = np.nonzero(self._holds)
        lefts, tops, rights, bottoms = phrases.boxes[members].T
        first_x, last_x = extents(bands, lefts, rights, len(self._boxes))
        first_y, last_y = extents(bands, tops, bottoms, len(self._boxes))
        _, widest = extents(bands, rights - lefts, rights - lefts, len(self._boxes))
        left, top, right, bottom = self._boxes.T
        of_bands = {
            "height": (bottom - top) / em,
            "per_line": self._counts * em / (last_y - first_y),
            "widest": widest / (right - left),
            "left_margin": (first_x - left) / em,
            "right_margin": (right - last_x) / em,
            "top_margin": (first_y - top) / em,
            "bottom_margin": (bottom - last_y) / em,
        }
        return named(of_bands, band=own) | {
            "band_is_value": self.mean(phrases.features["is_value"]),
            "band_is_caption": self.mean(phrases.features["is_caption"]),
            "earlier_rules": at(self._later.sum(axis=0), own),
            "later_rules": at(self._later.sum(axis=1), own),
        }
