"""What generated tables say: their columns, headings, sections and totals, which add up."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from training.layout.corpus import Corpus
from training.layout.styles import pick

_MARKS = ("*", "**", "a", "b", "1", "2)", "(1)", "†")
_METRICS = "Acc.,F1,Mean,SD,n,p,Time (s),AUC,Min,Max,%,95% CI,Error,Rate (%),No.,R,Size".split(",")


@dataclass
class Entry:
    text: str = ""
    align: str = "left"
    wraps: bool = True
    value: float | None = None
    rowspan: int = 1
    colspan: int = 1
    bold: bool = False
    depth: int = 0  # of indentation
    mark: str = ""
    currency: str = ""  # set apart, at the far side of the cell


@dataclass
class Row:
    kind: str
    entries: dict[int, Entry]  # by column, less the slots that a span covers


@dataclass
class Column:
    heading: str
    align: str
    draw: Callable[[], str | float]
    wraps: bool = False
    decimals: int | None = None  # set in a column of amounts
    blank: float = 0  # the share of its cells that are empty


@dataclass
class TableContent:
    """One table's rows. `room` is about how many columns of figures fit on the line."""

    chance: Random
    corpus: Corpus
    genre: str
    length: int
    room: int
    rows: list[Row] = field(default_factory=list)

    def __post_init__(self) -> None:
        chance, language = self.chance, self.corpus.language
        continental = language not in ("en", "ja", "zh", "ko", "ar", "fa")
        self.point = "," if continental and self.genre != "results" else "."
        self.group = chance.choice([".", "\xa0", ""] if self.point == "," else [",", ",", ",", ""])
        negatives = ["△{}", "△\xa0{}", "▲{}"] if language == "ja" else ["({})", "({})", "−{}"]
        self.negative = chance.choice([*negatives, "-{}"])
        self.nil = chance.choice(["-", "–", "—", "-", "n/a", "..", ""])
        self.nil_share = chance.choice([0, 0, 0.05, 0.15, 0.35])
        self.mark_share = chance.choice([0, 0, 0, 0.03, 0.1])
        self.columns: list[Column] = getattr(self, f"_{self.genre}")()
        if self.genre != "properties" and chance.random() < 0.95:
            self._add_headings()
        self._add_body()

    def _words(self, fewest: int, most: int, long_share: float = 0) -> Column:
        def draw() -> str:
            is_long = self.chance.random() < long_share
            return self.corpus.phrase(self.chance, fewest, most * 3 if is_long else most)

        return Column(self.corpus.phrase(self.chance, 1, 2), "left", draw, wraps=True)

    def _amounts(self, digits: int, decimals: int, align: str, blank: float = 0) -> Column:
        chance = self.chance
        negative_share, spread = chance.choice([0, 0, 0.1, 0.3]), chance.choice([0.5, 1, 3])

        def draw() -> float:
            amount = round(10 ** chance.uniform(max(digits - spread, -1), digits), decimals)
            return -amount if chance.random() < negative_share else amount

        heading = self.corpus.phrase(chance, 1, chance.choice([1, 2, 2, 5]))
        return Column(heading, align, draw, decimals=decimals, blank=blank)

    def _codes(self, *kinds: str) -> Column:
        chance, number = self.chance, self.chance.randint
        serial = iter(range(1, 1000))
        date = chance.choice(["{0:02}/{1:02}/{2}", "{2}-{1:02}-{0:02}", "{0:02}.{1:02}."])
        ticks = chance.choice([("Yes", "No"), ("x", ""), ("•", ""), ("+", "–")])
        draws = {
            "serial": lambda: str(next(serial)),
            "date": lambda: date.format(number(1, 28), number(1, 12), number(2019, 2024)),
            "code": lambda: f"{chance.choice('ABKMT')}{number(1, 99):02}-{number(1, 999):03}",
            "tick": lambda: chance.choice(ticks),
            "percent": lambda: f"{chance.uniform(0, 100):.1f}%".replace(".", self.point),
            "error": lambda: f"{chance.uniform(1, 99):.1f} ± {chance.uniform(0, 4):.1f}",
            "count": lambda: f"{number(1, 400)} ({chance.uniform(0, 99):.1f})",
            "range": lambda: f"[{chance.random():.2f}, {1 + chance.random():.2f}]",
            "measure": lambda: f"{number(1, 500)} {chance.choice(['mm', 'kg', 'V', 'MB', 'ms'])}",
        }
        heading, align = self.corpus.phrase(chance, 1, 2), chance.choice(["center", "left"])
        return Column(heading, align, draws[chance.choice(kinds)])

    def _count(self, fewest: int, most: int) -> int:
        return self.chance.randint(min(fewest, self.room), min(most, self.room))

    def _statement(self) -> list[Column]:
        chance = self.chance
        digits, decimals = chance.randint(3, 9), chance.choice([0, 0, 0, 1, 2])
        figures = [self._amounts(digits, decimals, "right") for _ in range(self._count(1, 6))]
        year = chance.randint(2005, 2025)
        form = chance.choice(["{0}", "{0}", "31.12.{0}", "{1}\n{0}", "{0}\n€000", "{1}\n{0}\n($)"])
        for index, column in enumerate(figures if chance.random() < 0.75 else []):
            column.heading = form.format(year - index, figures[-1].heading)
        notes = self._codes("serial")
        notes.blank = 0.6
        return [self._words(1, 5, 0.12), *[notes] * (chance.random() < 0.3), *figures]

    def _statistics(self) -> list[Column]:
        chance = self.chance
        align, blank = pick(chance, {"right": 7, "center": 2, "left": 1}), chance.random() < 0.25
        figures = [
            self._codes("percent")
            if chance.random() < 0.12
            else self._amounts(chance.randint(1, 6), chance.choice([0, 0, 1, 2]), align)
            for _ in range(self._count(2, 12))
        ]
        year = chance.randint(1990, 2015) if chance.random() < 0.3 else 0
        for index, column in enumerate(figures):
            column.heading = str(year + index) if year else column.heading
            column.blank = chance.choice([0, 0.1, 0.5, 0.8, 1]) if blank and index else 0
        stubs = [self._words(1, 3, 0.06) for _ in range(chance.choice([1, 1, 2]))]
        return [*[self._codes("serial", "code")] * (chance.random() < 0.2), *stubs, *figures]

    def _results(self) -> list[Column]:
        chance = self.chance
        digits, decimals = chance.choice([(0, 2), (0, 3), (2, 1), (2, 2), (1, 2)])
        figures = [
            self._codes("error", "count", "range", "tick", "measure")
            if chance.random() < 0.25
            else self._amounts(digits, decimals, "center")
            for _ in range(self._count(2, 9))
        ]
        for column in figures:
            column.heading = chance.choice([self.corpus.phrase(chance, 1, 2), *_METRICS[::2]])
            column.heading = chance.choice([column.heading, chance.choice(_METRICS)])
        return [*(self._words(1, 2) for _ in range(chance.choice([1, 1, 2]))), *figures]

    def _text(self) -> list[Column]:
        chance = self.chance
        others = [
            self._codes("tick", "code", "date", "measure")
            if chance.random() < 0.25
            else self._words(1, chance.choice([2, 4, 10, 22]), 0.05)
            for _ in range(self._count(1, 4))
        ]
        others[-1].blank = chance.choice([0, 0, 0.3])
        return [chance.choice([self._words(1, 3), self._codes("serial", "code")]), *others]

    def _ledger(self) -> list[Column]:
        blanks = self.chance.choice([(0.4, 0.6, 0), (0, 0, 0), (0,), (0.3, 0.7)])
        figures = [self._amounts(self.chance.randint(2, 5), 2, "right", b) for b in blanks]
        return [self._codes("date", "date", "code"), self._words(2, 6, 0.3), *figures[: self.room]]

    def _properties(self) -> list[Column]:
        values = [self._words(1, 6, 0.2), self._codes("measure"), self._amounts(5, 0, "right")]
        return [self._words(1, 3), self.chance.choice(values)]

    def _add_headings(self) -> None:
        chance, columns = self.chance, self.columns
        centred = chance.random() < 0.45
        leaves = {
            index: Entry(column.heading, "center" if centred else column.align)
            for index, column in enumerate(columns)
        }
        if chance.random() < (0.65 if self.genre == "statement" else 0.2):
            leaves[0].text = ""
        self.rows.append(Row("heading", leaves))
        first = next((i for i, c in enumerate(columns) if i and not c.wraps), len(columns))
        span = chance.choice([2, 2, 3, 4])
        while len(self.rows) < 3 and len(columns) - first >= span and chance.random() < 0.4:
            self._add_group_headings(len(columns) - (len(columns) - first) // span * span, span)
            span *= 2
        if len(self.rows) == 1 and first < len(columns) and chance.random() < 0.1:
            units = ["%", "(kg)", "€ m", "(n)", "$’000", "(a)"]
            entries = {
                i: Entry(chance.choice(units) * (i >= first), e.align) for i, e in leaves.items()
            }
            self.rows.append(Row("heading", entries))

    def _add_group_headings(self, first: int, span: int) -> None:
        below, above = self.rows[0].entries, {}
        merged = self.chance.random() < 0.6
        for index in [index for index in below if index < first]:
            if merged:
                above[index] = below.pop(index)
                above[index].rowspan += 1
            else:
                above[index] = Entry(colspan=below[index].colspan)
        for index in range(first, len(self.columns), span):
            above[index] = Entry(self.corpus.phrase(self.chance, 1, 4), "center", colspan=span)
        self.rows.insert(0, Row("heading", above))

    def _add_body(self) -> None:
        chance, columns = self.chance, self.columns
        sectioned = self.length > 5 and chance.random() < (
            0.6 if self.genre == "statement" else 0.2
        )
        grouped = not sectioned and len(columns) > 2 and columns[0].wraps and columns[1].wraps
        has_sums = self.genre in ("statement", "statistics", "ledger") and chance.random() < 0.65
        subtotals, spanning = has_sums and chance.random() < 0.6, chance.random() < 0.5
        depth = int(sectioned and columns[0].wraps and chance.random() < 0.6)
        data: list[Row] = []
        while len(data) < self.length:
            count = chance.randint(2, 6) if sectioned or grouped else self.length
            group = [self._data_row(depth) for _ in range(count)]
            if sectioned:
                self.rows.append(self._section_row(spanning))
            if grouped:
                group[0].entries[0].rowspan = count if spanning else 1
                for row in group[1:]:
                    row.entries[0] = Entry()
                    if spanning:
                        del row.entries[0]
            self.rows += group
            data += group
            if sectioned and subtotals:
                self.rows.append(self._total_row(group))
        if has_sums:
            self.rows.append(self._total_row(data))
        if self.genre == "statement" and chance.random() < 0.35:
            sign = "$" if self.corpus.language == "en" else "€"
            for row in [data[0], *(row for row in self.rows if row.kind == "total")]:
                for entry in row.entries.values():
                    entry.currency = sign * (entry.value is not None and not entry.mark)

    def _data_row(self, depth: int) -> Row:
        chance, entries = self.chance, {}
        nil_share = 1 if self.nil_share and chance.random() < 0.05 else self.nil_share
        for index, column in enumerate(self.columns):
            content = column.draw()
            if chance.random() < column.blank:
                entry = Entry()
            elif isinstance(content, str):
                entry = Entry(content, column.align, column.wraps, depth=depth * (index == 0))
            elif chance.random() < nil_share:
                entry = Entry(self.nil, column.align)
            else:
                entry = self._figure(content, column)
                entry.bold = self.genre == "results" and chance.random() < 0.1
            if entry.text and chance.random() < self.mark_share:
                entry.mark = chance.choice(_MARKS)
            entries[index] = entry
        return Row("data", entries)

    def _section_row(self, spanning: bool) -> Row:
        label = Entry(self.corpus.phrase(self.chance, 1, 5))
        if spanning or not self.columns[0].wraps:
            label.colspan = len(self.columns)
            return Row("section", {0: label})
        return Row("section", {i: Entry() if i else label for i in range(len(self.columns))})

    def _total_row(self, rows: list[Row]) -> Row:
        entries = {index: Entry() for index in range(len(self.columns))}
        for index, column in enumerate(self.columns):
            if column.decimals is not None and column.blank < 1:
                total = sum(row.entries[index].value or 0 for row in rows)
                entries[index] = self._figure(total, column)
        label = self.corpus.cues.total
        if self.chance.random() < 0.4:
            label += self.corpus.space + self.corpus.phrase(self.chance).lower()
        entries[next(i for i, column in enumerate(self.columns) if column.wraps)] = Entry(label)
        return Row("total", entries)

    def _figure(self, amount: float, column: Column) -> Entry:
        amount = round(amount, column.decimals)
        marks = str.maketrans({",": self.group, ".": self.point})
        text = f"{abs(amount):,.{column.decimals}f}".translate(marks)
        return Entry(
            self.negative.format(text) if amount < 0 else text, column.align, False, amount
        )
