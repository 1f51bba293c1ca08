"""Tables that are harder to cut: tight, of mixed content, with merged cells and partial rules."""

from dataclasses import replace
from functools import partial

from training.layout.document import Grid, Paragraph, Run
from training.layout.styles import pick
from training.layout.table_content import Column, Entry, Row, TableContent
from training.layout.tables import TableSetter
from training.layout.truth import Role

# Each # becomes some digits, each @ a letter, and each W a word.
_FORMS = (
    "#-#", "#/#", "#:#@", "#.#E+#", "# × #", "# W", "# W #", "W #", "@#.#", "#.#.#", "@(@#)",
    "@ = #", "(#, #, #)", "#.# (@ = #)", "#.# ± #.#", "#.# / #.#", "# – #", "< #.#", "#%  (#)",
    "@-#@", "W-#", "W (@@)", "+ W", "@ + @", "#.#@", "$ #", "# @@", "W et al. [#]", "#.#(#)", "@",
    "#,# @@\n(# @@)", "#.#\n(#.#)", "W\n#", "#\nW", "#.# %", "@@@", "#", "W_W", "--W", "#. W",
)  # fmt: skip
_RULES = {"booktabs": 26, "grid": 24, "rows": 12, "none": 9, "zebra": 6, "heading": 5}
_RULES |= {"columns": 7, "accounting": 3, "stub": 5, "box": 3}
_ITEM = "\n• "


class IrregularContent(TableContent):
    def __post_init__(self) -> None:
        super().__post_init__()
        chance, width = self.chance, len(self.columns)
        align = chance.choice(["center", "center", "left", "right", "", "", ""])
        centres_sections = chance.random() < 0.4
        for row in self.rows:
            for column, entry in row.entries.items():
                if row.kind == "section" and entry.colspan > 1 and centres_sections:
                    entry.align = "center"
                elif align and entry.colspan == 1 and (column or align == "center"):
                    entry.align = align
        if width > 2 and chance.random() < 0.15:
            self._merge_across()
        if chance.random() < 0.15:
            self._merge_down(chance.randrange(width))
        if self.rows[0].kind == "heading" and chance.random() < 0.08:
            align = chance.choice(["left", "center"])
            title = Entry(self.corpus.phrase(chance, 1, 6), align, colspan=width)
            self.rows.insert(0, Row("heading", {0: title}))

    def _formed(self) -> Column:
        """A column of short codes, measures or expressions, in one form or in several."""
        chance, most = self.chance, self.chance.choice([9, 99, 99, 999])
        forms = chance.choices(_FORMS, k=chance.choice([1, 1, 1, 2, 5]))
        blanks = {
            "#": lambda: str(chance.randint(0, most)),
            "@": lambda: chance.choice("ABCDKLMNPRTXakmnpstx"),
            "W": lambda: self.corpus.phrase(chance, 1, 1),
        }

        def draw() -> str:
            return "".join(blanks[c]() if c in blanks else c for c in chance.choice(forms))

        heading = self.corpus.phrase(chance, 1, 3) if chance.random() < 0.7 else f"L{most % 7}"
        return Column(heading, chance.choice(["left", "center"]), draw)

    def _items(self) -> Column:
        def draw() -> str:
            count = self.chance.randint(1, 4)
            items = (self.corpus.phrase(self.chance, 2, 12) for _ in range(count + 1))
            return (opening + _ITEM.join(items)) if count > 1 else next(items)

        opening = self.chance.choice(["", _ITEM])
        return Column(self.corpus.phrase(self.chance, 1, 2), "left", draw, wraps=True)

    def _mixed(self) -> list[Column]:
        chance = self.chance
        makers = {
            self._formed: 6,
            lambda: replace(self._words(1, chance.choice([1, 2, 3])), wraps=False): 4,
            lambda: self._words(1, chance.choice([3, 6, 12]), 0.1): 1.5,
            lambda: self._codes("tick", "tick", "serial", "date", "percent"): 2,
            lambda: self._amounts(chance.randint(1, 4), chance.randint(0, 3), "right"): 4,
        }
        columns = [pick(chance, makers)() for _ in range(self._count(1, 7))]
        for column in columns[1:]:
            column.blank = pick(chance, {0: 16, 0.2: 2, 0.6: 1, 1: 0.6})
        stubs = [self._words(1, 3) for _ in range(chance.choice([1, 1, 2]))]
        if chance.random() < 0.5:
            stubs[-1] = replace(chance.choice([stubs[-1], self._formed()]), wraps=len(stubs) > 1)
        return [*stubs, *columns]

    def _prose(self) -> list[Column]:
        """Requirements or definitions, whose cells are whole paragraphs and lists."""
        chance = self.chance
        sentences = replace(
            self._words(1, 2), draw=lambda: self.corpus.prose(chance, chance.randint(1, 2))
        )
        columns = [chance.choice([self._words(1, 4), self._formed()])]
        columns += [chance.choice([sentences, sentences, self._items()])]
        columns += [chance.choice([sentences, self._words(1, 5)])] * (chance.random() < 0.3)
        for _ in range(min(chance.choice([0, 0, 1, 4]), self.room // 2)):
            blank = chance.choice([0, 0.3, 1])
            columns.append(replace(self._codes("tick", "serial"), heading="L1", blank=blank))
        return columns

    def _requirements(self) -> list[Column]:
        """Numbered sentences with ticks beside them, which are easily taken for a list."""
        chance, serial = self.chance, iter(range(1, 1000))
        form = chance.choice(["4.2.{}", "7.{}", "R{}", "{}", "A-{:02}"])
        numbers = Column(
            chance.choice(["#", "ID", "No."]), "left", lambda: form.format(next(serial))
        )
        sentence = Column(
            self.corpus.phrase(chance, 1, 1),
            "left",
            partial(self.corpus.prose, chance, 1),
            wraps=True,
        )
        tick = chance.choice("x+•")
        ticks = [
            Column(f"L{n + 1}", "center", lambda: tick, blank=chance.choice([0, 0, 0.4, 1]))
            for n in range(min(chance.randint(0, 3), self.room // 3))
        ]
        codes = replace(self._codes("serial", "code"), heading="Ref", blank=chance.choice([0, 0.2]))
        return [numbers, sentence, *ticks, codes]

    def _merge_across(self) -> None:
        for row in self.rows:
            first = self.chance.randrange(len(self.columns) - 1)
            end = self.chance.choice([first + 2, len(self.columns)])
            entries = [row.entries.get(column) for column in range(first, end)]
            if row.kind == "data" and self.chance.random() < 0.35 and _are_single(entries):
                row.entries[first].colspan = end - first
                row.entries[first].align = self.chance.choice(["center", "center", "left"])
                for column in range(first + 1, end):
                    del row.entries[column]

    def _merge_down(self, column: int) -> None:
        first = 0
        while first < len(self.rows):
            rows = self.rows[first : first + self.chance.randint(1, 4)]
            first += len(rows)
            entries = [row.entries.get(column) if row.kind == "data" else None for row in rows]
            if _are_single(entries):
                rows[0].entries[column].rowspan = len(rows)
                for row in rows[1:]:
                    del row.entries[column]


def _are_single(entries: list[Entry | None]) -> bool:
    return all(entry and entry.rowspan == entry.colspan == 1 for entry in entries)


class IrregularSetter(TableSetter):
    rules_groups = False

    def _choose_looks(self) -> None:
        chance = self.chance
        if chance.random() < 0.7:
            self.rules = pick(chance, _RULES)
        across = chance.choice([1.5, 2, 3, 4, 5.4, 6, 6, 10])
        self.padding = across, chance.choice([0, 0.5, 0.5, 0.5, 1, 2, 3, 6])
        self.size = chance.choice([self.size, self.size, 7, 8])
        self.leading = chance.choice([1.05, 1.2, 1.2, 1.2, 1.4, 1.6])
        self.rules_groups = chance.random() < 0.6

    def _content(self, genre: str, rows: int, room: int) -> TableContent:
        if room > 1:
            genre = pick(self.chance, {genre: 4, "mixed": 5, "prose": 1.3})
        rows = max(2, rows // 2) if genre == "prose" else rows
        return IrregularContent(self.chance, self.corpus, genre, rows, room)

    def _grid(self) -> Grid:
        grid, chance = super()._grid(), self.chance
        shades_cells, places = chance.random() < 0.06, ["top", "middle", "middle", "bottom"]
        valigns = chance.choices(places, k=len(self.widths)) if chance.random() < 0.12 else None
        centres_spans, gap = chance.random() < 0.6, chance.choice([0, 0, 3, 6])
        for cell in grid.cells:
            if cell.row >= self.heading_rows:
                cell.valign = valigns[cell.column] if valigns else cell.valign
                cell.fill = self.style.tint * (chance.random() < 0.3) if shades_cells else cell.fill
            if cell.rowspan > 1 and centres_spans:
                cell.valign = "middle"
            if cell.content and isinstance(text := cell.content[0], Paragraph):
                cell.content = [*_listed(text, gap)]
        return grid

    def _cell_text(
        self, index: int, column: int, entry: Entry, colour: str, bold: bool
    ) -> Paragraph:
        text = super()._cell_text(index, column, entry, colour, bold)
        if self.marks_lead and entry.mark and entry.value is not None and not entry.currency:
            # The mark stands at the far side of the cell, as in Japanese accounts.
            return replace(text, runs=text.runs[:1], tail=entry.text, align="left")
        return text

    def _borders(self, index: int, column: int, entry: Entry) -> str:
        end = index + entry.rowspan
        first, last = "t" * (index == 0), "b" * (end in (len(self.rows), self.heading_rows))
        sides = super()._borders(index, column, entry)
        if self.rules == "stub":
            sides = first + last + "r" * (column % 3 == 0 and column + 1 < len(self.widths))
        elif self.rules == "box":
            is_last = column + entry.colspan == len(self.widths)
            sides = first + last + "l" * (column == 0) + "r" * is_last
        if self.rules_groups and self.rules in ("booktabs", "columns", "stub"):
            sides += "b" * (self._begins_group(end) or self.rows[index].kind == "section")
        return "".join(dict.fromkeys(sides))

    def _begins_group(self, index: int) -> bool:
        stubs = [row.entries.get(0) for row in self.rows[self.heading_rows :]]
        is_grouped = not all(stub and stub.text for stub in stubs)
        stub = self.rows[index].entries.get(0) if index < len(self.rows) else None
        return is_grouped and bool(stub and stub.text)


class WordySetter(IrregularSetter):
    """Sets wide tables of sentences, in the type of the prose around them and with few rules."""

    def _choose_looks(self) -> None:
        self.rules = pick(
            self.chance, {"heading": 5, "none": 2, "rows": 2, "zebra": 1, "booktabs": 1}
        )
        self.padding = self.chance.uniform(4, 8), self.chance.choice([1, 2, 3, 4, 6])
        self.font, self.size, self.leading = self.style.font, self.style.size, self.style.leading

    def _content(self, genre: str, rows: int, room: int) -> TableContent:
        if room > 1:
            genre = pick(self.chance, {"requirements": 3, "prose": 1, "text": 1})
        return IrregularContent(self.chance, self.corpus, genre, max(2, rows // 2), room)


def _listed(text: Paragraph, gap: float) -> list[Paragraph]:
    """A cell's text as an opening paragraph and the items of a list, if it has any."""
    if not text.runs or _ITEM not in text.runs[0].text:
        return [text]
    opening, *items = text.runs[0].text.split(_ITEM)
    hang = text.size * 1.4
    looks = {"marker": "•", "inset": hang, "indent": -hang, "before": gap, "align": "left"}
    listed = [replace(text, runs=[Run(item, Role.TEXT)], **looks) for item in items]
    return [replace(text, runs=[Run(opening)])] * bool(opening) + listed
