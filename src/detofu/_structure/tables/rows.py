"""Cut a table into rows: at its horizontal rules, and between lines that share no cell.

One model rates each phrase as the continuation of the one above it. A second weighs those ratings
across each line, to tell whether it begins a row. A third finds the heading rows. A band is the
lines between two rules.
"""

import re

import numpy as np

from detofu._structure.examples import Features, at, means, named
from detofu._structure.geometry import Region, median
from detofu._structure.tables.columns import Columns
from detofu._structure.tables.models import Ask, Question, doubts, log_odds
from detofu._structure.tables.phrases import extents
from detofu._values import Bools, Floats, Ints
from detofu._values.columns import begins_run, shifted

_MOST_HEADING_ROWS = 8
_LEAST_RULES = 2  # inside a table that has a rule between every two rows
_BEYOND_DOUBT = 0.9965  # the least probability of a row that such a table has no rule for
_MOST = 0.6  # of such a table's rules cross its labels
_RULE_INSET = 0.12  # of a column's width
_BLANK_LINE = 1.0  # ems
_TIGHTER = 0.15  # ems by which the lines of a cell are closer than those across a rule

_YEAR = re.compile(r"(?:19|20)\d\d")


class Rows:
    """A table's rows, and which of its phrases continue a cell."""

    def __init__(self, region: Region, columns: Columns, ask: Ask) -> None:
        self._columns, self._phrases = columns, columns.phrases
        phrases, lines = self._phrases, _TableLines(region, columns)

        self.uppers, self.lowers = lines.stacked()
        wraps = ask(Question.WRAP, self._wrap_features(lines), (phrases, self.uppers, self.lowers))
        features = lines.features | self._weighed(wraps, lines.count)
        begins = ask(Question.ROW, features, (phrases, lines.rule_shares))
        is_aside = means(phrases.lines, phrases.features["begins_bracket"]) > 0.5
        is_list = (begins > _BEYOND_DOUBT) & ~is_aside
        within_ruled_rows = lines.within_ruled_rows()
        begins[within_ruled_rows & ~is_list] = 0
        begins[lines.drawn_within_cells(self.uppers, self.lowers)] = 0
        begins[lines.must_begin] = 1
        self.of_phrases: Ints = (np.cumsum(begins > 0.5) - 1)[phrases.lines]
        self.continues: Bools = (wraps > 0.5) | lines.in_merged_cell(self.uppers, self.lowers)

        firsts = np.flatnonzero(begins > 0.5)
        self.ruled: Bools = lines.ruled[firsts[1:]]  # for each edge between rows, and each column
        self.edges: Floats = np.array([region.box.top, *lines.edges[firsts[1:]], region.box.bottom])
        _, top, _, bottom = phrases.boxes.T
        self.tops, self.bottoms = extents(self.of_phrases, top, bottom, len(firsts))

        headings = ask(Question.HEADING, self._heading_features(), (phrases, self.of_phrases))
        likeliest = np.cumsum(_after(0, log_odds(headings)[:-1][:_MOST_HEADING_ROWS])).argmax()
        self.heading_count = int(likeliest)
        is_one_row = self.of_phrases[self.uppers] == self.of_phrases[self.lowers]
        is_open = ~(is_one_row & within_ruled_rows[phrases.lines[self.lowers]])
        self.evidence = doubts("wrap", wraps[is_open]) | doubts("row", begins)
        self.evidence["wraps_overruled"] = (1 - wraps[is_one_row & is_open]).max(initial=0)
        self.evidence["wraps_across_rows"] = (self.continues & ~is_one_row).sum()

    def __len__(self) -> int:
        return len(self.edges) - 1

    def _wrap_features(self, lines: "_TableLines") -> Features:
        phrases, columns, uppers, lowers = self._phrases, self._columns, self.uppers, self.lowers
        left, top, right, bottom = phrases.boxes.T / phrases.em
        column, own = columns.firsts[lowers], phrases.features
        first, last = columns.firsts[uppers], columns.lasts[uppers]
        text_width = (columns.rights[last] - columns.lefts[first]) / phrases.em
        full_width = (columns.edges[last + 1] - columns.edges[first]) / phrases.em
        first_words = phrases.first_words / phrases.em
        needed = (right - left)[uppers] + np.where(own["is_cjk"], 1, first_words)[lowers]
        gaps = top[lowers] - bottom[uppers]
        gap_above, gap_below = np.full((2, len(phrases)), np.nan)
        gap_above[lowers], gap_below[uppers] = gaps, gaps
        narrowest, widest = extents(column, gaps, gaps, len(columns))
        upper_line, lower_line = phrases.lines[uppers], phrases.lines[lowers]
        passed = np.cumsum(lines.rule_shares)
        in_band = lines.in_bands[lines.bands[lower_line]]
        drawn_first, drawn_last = phrases.drawn
        ends = named(own, upper=uppers, lower=lowers) | named(lines.features, line=lower_line)
        return ends | {
            "gap": gaps,
            "gap_over_above": gaps - gap_above[uppers],
            "gap_over_below": gaps - gap_below[lowers],
            "gap_over_narrowest": gaps - narrowest[column],
            "gap_under_widest": widest[column] - gaps,
            "gap_over_figures": gaps - lines.figure_gap,
            "lines_apart": lower_line - upper_line,
            "rules_passed": passed[lower_line] - passed[upper_line],
            "room": text_width - needed,
            "room_to_edges": full_width - needed,
            "column_width": text_width,
            "indent": left[lowers] - left[uppers],
            "upper_indent": left[uppers] - columns.lefts[first] / phrases.em,
            "offset": np.abs(phrases.centres[lowers] - phrases.centres[uppers]) / phrases.em,
            "same_span": (first == column) & (last == columns.lasts[lowers]),
            "same_weight": own["bold"][uppers] == own["bold"][lowers],
            "drawn_next": drawn_first[lowers] - drawn_last[uppers] == 1,
            "column": column,
            "column_fill": (lines.slots >= 0).mean(axis=0)[column],
            "column_values": means(columns.firsts, own["is_value"], len(columns))[column],
            "column_lower": means(columns.firsts, own["begins_lower"], len(columns))[column],
            "column_in_band": in_band[np.arange(len(column)), column],
            "column_ruled": lines.ruled.sum(axis=0)[column] / len(lines.in_bands),
        }

    def _weighed(self, wraps: Floats, count: int) -> Features:
        """For each line, the ratings of the pairs that end in it, or begin in the line above."""
        lines, found = self._phrases.lines, Features()
        for name, groups in (("ending", lines[self.lowers]), ("leaving", lines[self.uppers] + 1)):
            least, most = extents(groups, wraps, wraps, count)
            total = np.bincount(groups, log_odds(wraps), count)
            found |= {f"{name}_least": least, f"{name}_most": most, f"{name}_total": total}
        is_close = lines[self.lowers] - lines[self.uppers] == 1
        close = extents(lines[self.lowers][is_close], wraps[is_close], wraps[is_close], count)
        found |= {"close_least": close[0], "close_most": close[1]}
        return _with_neighbours(found)

    def _heading_features(self) -> Features:
        phrases, columns, rows = self._phrases, self._columns, self.of_phrases
        own, count, numbers = phrases.features, len(self), np.arange(len(self))
        is_year = [bool(_YEAR.fullmatch(text)) for text in phrases.texts]
        signals = {name: own[name] for name in ("is_value", "digits", "bold", "size", "length")}
        is_late = rows >= count // 2
        for name, values in list(signals.items()):
            usual = means(columns.firsts[is_late], values[is_late], len(columns))
            signals[f"{name}_over_usual"] = values - usual[columns.firsts]
        signals |= {"years": np.array(is_year), "spans": columns.lasts - columns.firsts}
        signals |= {"column": columns.firsts, "brackets": own["begins_bracket"]}
        found = {name: means(rows, values, count) for name, values in signals.items()}
        filled = np.zeros((count, len(columns)), bool)
        filled[rows, columns.firsts] = True
        below = np.append(self.ruled.mean(axis=1), 0)
        found |= {"fill": filled.mean(axis=1), "has_stub": filled[:, 0], "rule_below": below}
        found["height"] = (self.bottoms - self.tops) / phrases.em
        return _with_neighbours(found) | {
            "row": numbers,
            "rows": np.full(count, count),
            "ruled_rows": np.full(count, below.mean()),
            "full_rules_above": np.cumsum(below == 1) - (below == 1),
            "values_above": np.cumsum(found["is_value"]) - found["is_value"],
            "columns_headed": _after(0, np.maximum.accumulate(filled).mean(axis=1)[:-1]),
        }


class _TableLines:
    """A table's lines, with the rules above each and what each holds."""

    def __init__(self, region: Region, columns: Columns) -> None:
        self._columns, phrases = columns, columns.phrases
        self.count = count = phrases.lines[-1] + 1
        self.slots = np.full((count, len(columns)), -1)  # the phrase in each line and column
        places = np.array([phrases.lines, columns.firsts, columns.lasts]).T.tolist()
        for number, (line, first, last) in enumerate(places):
            self.slots[line, first : last + 1] = number
        self._middles = means(phrases.lines, phrases.middles)
        self._tops, self._bottoms = extents(
            phrases.lines, phrases.boxes[:, 1], phrases.boxes[:, 3], count
        )
        self.edges = (shifted(self._bottoms) + self._tops) / 2  # above each line

        rules, self.ruled = region.horizontal, np.zeros(self.slots.shape, bool)
        starts = ends = (columns.lefts + columns.rights) / 2
        if columns.are_ruled:  # A rule then crosses its whole column, unlike an underline.
            insets = np.diff(columns.edges) * _RULE_INSET
            starts, ends = columns.edges[:-1] + insets, columns.edges[1:] - insets
        lines_below = self._middles.searchsorted(rules.levels)
        firsts = np.flatnonzero(begins_run(lines_below))
        crossed = lines_below[firsts]
        xs = np.array([starts, ends])
        covers = (rules.starts[:, None, None] <= xs) & (rules.ends[:, None, None] >= xs)
        is_inner = (crossed > 0) & (crossed < count)
        at_start, at_end = np.logical_or.reduceat(covers, firsts)[is_inner].swapaxes(0, 1)
        self.ruled[crossed[is_inner]] = at_start & at_end
        self.edges[crossed[is_inner]] = means(lines_below, rules.levels)[crossed[is_inner]]
        self.edges[1:] = np.maximum.accumulate(self.edges[1:])
        self.rule_shares = self.ruled.mean(axis=1)
        # A rule that has text right under it, or runs under several columns, is a fact.
        is_over_text = (self.ruled & (self.slots >= 0)).any(axis=1)
        self.must_begin = is_over_text | (self.ruled.sum(axis=1) > 1)
        self.must_begin[0] = True
        self.bands = np.cumsum(self.must_begin) - 1
        self.in_bands = np.add.reduceat(self.slots >= 0, np.flatnonzero(self.must_begin), dtype=int)
        self._values = at(phrases.features["is_value"], self.slots) == 1
        self._figures = np.add.reduceat(self._values, np.flatnonzero(self.must_begin), dtype=int)
        self._gaps = _after(np.nan, self._tops[1:] - self._bottoms[:-1]) / phrases.em
        self._ruled_gap = median(self._gaps[1:][self.must_begin[1:]])
        self._clashes = _after(0, (self._values[1:] & self._values[:-1]).sum(axis=1))
        self.figure_gap = median(self._gaps[self._clashes > 0])
        # Accounts rule only their figures, and their labels are still rows.
        is_text = 2 * self._values.sum(axis=0) < (self.slots >= 0).sum(axis=0)
        inner, is_text[0] = self.ruled[self.must_begin][1:], True
        crossing = np.count_nonzero(inner[:, is_text].any(axis=1))
        self._is_grid = columns.are_ruled and crossing >= max(_LEAST_RULES, _MOST * len(inner))
        self.features = self._features()

    def stacked(self) -> tuple[Ints, Ints]:
        """Each pair of phrases of which one is the next under the other, with no rule between."""
        lines, columns = self._columns.phrases.lines, self._columns
        latest = np.vstack([np.full(len(columns), -1), np.maximum.accumulate(self.slots)])
        middle = columns.at(columns.phrases.centres)
        uppers = latest[lines, middle]
        rules = np.cumsum(self.ruled, axis=0)
        is_unruled = rules[lines, middle] == rules[lines[uppers], middle]
        lowers = np.flatnonzero((uppers >= 0) & is_unruled)
        return uppers[lowers], lowers

    def within_ruled_rows(self) -> Bools:
        """Which lines lie in a band of a full grid, where the figures show no more than one row?"""
        has_records = 2 * (self._figures > 1).sum(axis=1) > (self._figures > 0).sum(axis=1)
        has_records |= self._figures.max(axis=1) > 2
        stands_apart = (self._gaps > _BLANK_LINE) & (self.slots[:, 0] >= 0)
        may_begin = has_records[self.bands] | stands_apart | (self.features["walls_differ"] > 0)
        return self._is_grid & ~may_begin

    def drawn_within_cells(self, uppers: Ints, lowers: Ints) -> Bools:
        """Which lines have several phrases, each drawn right after the one above it?"""
        phrases = self._columns.phrases
        follows = phrases.drawn[0][lowers] - phrases.drawn[1][uppers] == 1
        counts = np.bincount(phrases.lines[lowers], follows, self.count)
        # A table may also be drawn one column after another, or have one cell for many records.
        is_by_row = (self.features["drawn_later"].sum() > 2) & (self._gaps < _BLANK_LINE / 2)
        return is_by_row & (counts >= self.features["phrases"].clip(min=2)) & (self._clashes == 0)

    def in_merged_cell(self, uppers: Ints, lowers: Ints) -> Bools:
        """Which pairs are close, and in one cell of a grid because a rule stops short of them?"""
        columns, phrases, pairs = self._columns, self._columns.phrases, np.array([uppers, lowers])
        own, widths = phrases.features, columns.lasts - columns.firsts
        gaps = (phrases.boxes[lowers, 1] - phrases.boxes[uppers, 3]) / phrases.em
        is_stacked = (own["is_cjk"] * (own["length"] == 1))[pairs].all(axis=0)  # vertical writing
        is_one = (is_stacked | (gaps < self._ruled_gap - _TIGHTER)) & np.equal(*widths[pairs])
        passes_rule = np.not_equal(*self.bands[phrases.lines[pairs]])
        return self._is_grid & passes_rule & is_one & ~own["is_value"][pairs].all(axis=0)

    def _features(self) -> Features:
        """For each line: what it and the lines around it hold, and how far apart they are."""
        phrases, count, numbers = self._columns.phrases, self.count, np.arange(self.count)
        filled = self.slots >= 0
        values, gaps = self._values, self._gaps
        steps = _after(np.nan, np.diff(self._middles)) / phrases.em
        earliest, latest = extents(phrases.lines, phrases.drawn[0], phrases.drawn[1], count)
        resumed, ended = np.minimum.accumulate(earliest[::-1])[::-1], np.maximum.accumulate(latest)
        bold = means(phrases.lines, phrases.features["bold"])
        own = {
            "fill": filled.mean(axis=1),
            "phrases": np.bincount(phrases.lines),
            "values": values.sum(axis=1) / filled.sum(axis=1),
            "has_stub": filled[:, 0],
            "only_stub": filled[:, 0] & (np.bincount(phrases.lines) == 1),
            "lower": means(phrases.lines, phrases.features["begins_lower"]),
            "gap": gaps,
            "step": steps,
            "rule": self.rule_shares,
            "drawn_later": _after(True, resumed[1:] > ended[:-1]),
        }
        firsts, band = np.flatnonzero(self.must_begin), self.bands
        fullest, figures = self.in_bands.max(axis=1), self._figures.max(axis=1)
        walls, in_bands = self._columns.ruled_at(self._middles), np.sort(self.in_bands)
        half = len(self._columns) // 2
        of_table = {
            "bands": len(firsts),
            "bands_of_one_line": np.mean(fullest == 1),
            "table_fill": filled.mean(),
            "table_walls": walls.sum() / max(1, walls.size),
            "table_drawn_by_line": own["drawn_later"].mean(),
        }
        own = _with_neighbours(own) | {name: np.full(count, v) for name, v in of_table.items()}
        return (
            own
            | {
                "number": numbers,
                "in_band": numbers - firsts[band],
                "band_fullest": fullest[band],
                "band_typical": (in_bands[band, half] + in_bands[band, ~half]) / 2,  # the median
                "band_stubs": self.in_bands[band, 0],
                "band_figures": figures[band],
                "clashes": self._clashes,
                "shared": _after(0, (filled[1:] & filled[:-1]).sum(axis=1)) / filled.sum(axis=1),
                "walls_differ": _after(0, (walls[1:] != walls[:-1]).sum(axis=1)),
                "bold_change": _after(np.nan, np.abs(bold[1:] - bold[:-1])),
                "gap_over_figures": gaps - self.figure_gap,
                "gap_over_median": gaps - median(gaps[1:]),
                "gap_over_ruled": gaps - self._ruled_gap,
                "gap_over_previous": gaps - at(gaps, numbers - 1),
                "gap_over_next": gaps - at(gaps, numbers + 1),
            }
        )


def _with_neighbours(own: Features) -> Features:
    """Add the features of the line or row before each, and of the one after it."""
    numbers = np.arange(len(next(iter(own.values()))))
    return own | named(own, previous=numbers - 1, next=numbers + 1)


def _after(first: float, rest: np.ndarray) -> np.ndarray:
    """Values for all lines or rows but the first, with one put before them."""
    return np.concatenate(([first], rest))
