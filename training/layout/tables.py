"""How generated tables look: column widths, rules, shading, captions and notes."""

from random import Random

from training.layout.corpus import Corpus
from training.layout.document import Cell, Document, Grid, Node, Paragraph, Run
from training.layout.fonts import text_width
from training.layout.styles import pick
from training.layout.table_content import Entry, Row, TableContent
from training.layout.truth import Kind, Role, Table

_GENRES = {"statement": 2, "statistics": 4, "results": 2, "text": 3, "ledger": 1, "properties": 1}
_FAVOURED = {"paper": {"results": 16}, "accounts": {"statement": 9, "ledger": 3}}
_FAVOURED |= {"manual": {"text": 12}, "form": {"properties": 5}}
_BOLD_WIDTH = 1.14  # times the regular width


class TableSetter:
    """Sets one table no wider than `width`."""

    def __init__(
        self, document: Document, corpus: Corpus, chance: Random, width: float, length: int
    ) -> None:
        self.document, self.corpus, self.chance = document, corpus, chance
        self.style = style = document.style
        self.id = len(document.tables)
        self.rules = (
            style.rules if chance.random() < 0.8 else chance.choice(["grid", "none", "rows"])
        )
        self.font = chance.choice([style.font, style.font, style.heading_font])
        self.size = max(6.5, style.size - chance.choice([0, 0, 1, 1, 2, 3]))
        self.padding = round(chance.uniform(2, 7), 1), chance.choice([0.5, 1, 1, 1.5, 2, 3, 5])
        self.leading = chance.choice([1.15, 1.2, 1.2, 1.35])
        self.turned = False
        self._choose_looks()
        self.content, self.widths = self._fit(width, length)
        self.rows = self.content.rows
        self.heading_rows = sum(row.kind == "heading" for row in self.rows)
        shape = len(self.rows), len(self.widths), self.heading_rows
        document.tables.append(Table(self.id, *shape, self.content.genre, self.rules))

    def nodes(self, annotated: bool = True) -> list[Node]:
        chance, cues = self.chance, self.corpus.cues
        place = pick(chance, {"above": 5, "below": 1.5, "": 4}) if annotated else ""
        nodes: list[Node] = [self._caption(keep_with_next=True)] if place == "above" else []
        has_amounts = self.content.genre in ("statement", "statistics")
        if annotated and has_amounts and chance.random() < 0.4:
            form = chance.choice(["({})" if self.corpus.space else "（{}）"] * 2 + ["{}"])
            align = chance.choice(["right", "right", "left", "center"])
            looks = {"align": align, "before": 3, "keep_with_next": True}
            nodes.append(self._note(Kind.UNIT_NOTE, form.format(cues.unit), **looks))
        nodes.append(grid := self._grid())
        grid.before = chance.uniform(1, 6) if len(nodes) > 1 else chance.uniform(4, 14)
        if place == "below":
            nodes.append(self._caption())
        for _ in range(pick(chance, {0: 6, 1: 3, 2: 1}) if annotated else 0):
            opening = chance.choice([f"{cues.source}:", "*", "(1)", "a"])
            nodes.append(self._note(Kind.TABLE_NOTE, f"{opening} {self.corpus.prose(chance, 1)}"))
        grid.after = chance.uniform(1, 6)
        nodes[-1].after = chance.uniform(7, 18)
        return nodes

    def _choose_looks(self) -> None:
        """A subclass may change the rules, padding and size here, before the content is fitted."""

    def _content(self, genre: str, rows: int, room: int) -> TableContent:
        return TableContent(self.chance, self.corpus, genre, rows, room)

    def _fit(self, width: float, length: int) -> tuple[TableContent, list[float]]:
        """Draw content until some fits, with fewer columns at each try."""
        chance = self.chance
        genre = pick(chance, _GENRES | _FAVOURED.get(self.style.genre, {}))
        room = int(width / (self.size * 4.2))
        while True:
            rows = min(length, 14) if genre == "properties" else length
            rows = max(2, rows // 2) if genre == "text" else rows
            content = self._content(genre, rows, max(1, room))
            self.turned = len(content.columns) > 5 and chance.random() < 0.06
            least, most = self._extents(content)
            if sum(least) <= width:
                break
            room -= 1
            if room < 0:
                genre, self.size = "properties", max(5, self.size - 0.5)
        if sum(most) > width:
            # As in CSS, spare room goes to each column in proportion to what it lacks.
            share = (width - sum(least)) / (sum(most) - sum(least))
            return content, [a + (b - a) * share for a, b in zip(least, most, strict=True)]
        spare = (width - sum(most)) * chance.choice([0, 0, 0.3, 1, 1])
        if genre == "statement" and chance.random() < 0.6:
            return content, [most[0] + spare, *most[1:]]
        return content, [extent + spare / len(most) for extent in most]

    def _extents(self, content: TableContent) -> tuple[list[float], list[float]]:
        """The least width that each column needs, and the width at which its body never wraps."""
        least, most = ([self.size * 1.6] * len(content.columns) for _ in range(2))
        headings_wrap = self.chance.random() < 0.6
        for row in content.rows:
            size = self.size * (
                1.04 if row.kind == "data" and content.genre != "results" else _BOLD_WIDTH
            )
            for column, entry in row.entries.items():
                if self._is_turned(row, entry, column):
                    continue
                text = entry.currency * 2 + entry.text + entry.mark
                whole = max(text_width(line, self.font, size) for line in text.split("\n"))
                pieces = text.split() if self.corpus.space or text.isascii() else [text[:4]]
                longest = max((text_width(p, self.font, size) for p in pieces), default=0)
                longest = max(longest, min(whole / 5, 9 * size)) if entry.wraps else whole
                if (row.kind == "heading" and headings_wrap) or entry.colspan > 1:
                    whole = max(longest, whole / 2)
                for index in range(column, column + entry.colspan):
                    inset = entry.depth * size
                    least[index] = max(least[index], longest / entry.colspan + inset)
                    most[index] = max(most[index], whole / entry.colspan + inset)
        sides = 2 * self.padding[0] + 1
        return [extent + sides for extent in least], [extent + sides for extent in most]

    def _is_turned(self, row: Row, entry: Entry, column: int) -> bool:
        is_short_line = len(entry.text) < 22 and "\n" not in entry.text
        is_leaf = row.kind == "heading" and column > 0 and entry.colspan == 1
        return self.turned and is_leaf and is_short_line

    def _grid(self) -> Grid:
        chance, style, rules = self.chance, self.style, self.rules
        bold = {"heading": 0.7, "total": 0.6, "section": 0.6, "data": 0}
        bold = {kind: chance.random() < share for kind, share in bold.items()}
        is_plain = rules in ("booktabs", "none", "accounting")
        fills = {
            "heading": pick(chance, {"": 30 if is_plain else 4, style.tint: 3, style.accent: 2})
        }
        fills["section"] = style.tint * (not is_plain and chance.random() < 0.4)
        valign = pick(chance, {"top": 4, "middle": 4, "bottom": 2})
        if self.content.genre == "statement" and chance.random() < 0.6:
            valign = "bottom"
        heading_valign = chance.choice(["middle", "bottom", valign])
        self.leaders = is_plain and self.content.genre == "statement" and chance.random() < 0.3
        self.marks_lead = chance.random() < 0.25
        banded = rules == "zebra" or (rules != "booktabs" and chance.random() < 0.08)
        cells = []
        for index, row in enumerate(self.rows):
            fill = fills.get(row.kind) or style.tint * (banded and index % 2 == 1)
            for column, entry in sorted(row.entries.items()):
                colour = "ffffff" if fill == style.accent else ""
                text = self._cell_text(index, column, entry, colour, bold[row.kind] or entry.bold)
                place = heading_valign if row.kind == "heading" else valign
                borders = self._borders(index, column, entry)
                content: list[Node] = [text] if entry.text else []
                spans = entry.rowspan, entry.colspan
                cells.append(Cell(index, column, content, *spans, place, fill, borders))
        return Grid(
            self.widths,
            cells,
            self.padding,
            rule=chance.choice([0.25, 0.5, 0.5, 0.75, 1]),
            rule_colour=chance.choice(["000000"] * 4 + ["999999", "bfbfbf", style.accent]),
            repeated_rows=self.heading_rows * (chance.random() < 0.55),
            centred=style.genre == "paper" or chance.random() < 0.4,
            booktabs=rules == "booktabs",
        )

    def _cell_text(
        self, index: int, column: int, entry: Entry, colour: str, bold: bool
    ) -> Paragraph:
        row = self.rows[index]
        runs = [Run(entry.text), Run(entry.mark, Role.NOTE_MARK)]
        if self.marks_lead and entry.mark and entry.value is not None:
            runs = [runs[1], Run("\xa0"), runs[0]]
        looks = {"align": entry.align, "inset": entry.depth * self.size}
        if self.style.right_to_left and entry.align == "right":
            looks["align"] = "left"  # digits line up on the right in any script
        if entry.currency:
            runs, looks = [Run(entry.currency)], {"tail": entry.text}
        elif self.leaders and column == 0 and row.kind in ("data", "total"):
            looks["leader"] = True
        truth = {"table": self.id, "row": index, "column": column, "row_kind": row.kind}
        truth |= {"rowspan": entry.rowspan, "colspan": entry.colspan, "value": entry.value}
        looks |= {"font": self.font, "size": self.size, "leading": self.leading, "bold": bold}
        looks |= {"turned": self._is_turned(row, entry, column)}
        looks |= {"italic": row.kind == "section" and not bold and self.id % 2 == 0}
        return self.document.paragraph(Kind.CELL, runs, colour, truth, **looks)

    def _borders(self, index: int, column: int, entry: Entry) -> str:
        kind, end = self.rows[index].kind, index + entry.rowspan
        first, last = index == 0, end == len(self.rows)
        ends_headings = end == self.heading_rows
        is_group = kind == "heading" and entry.colspan > 1 and bool(entry.text)
        before_break = not last and self.rows[end].kind in ("total", "section")
        inner_right = column + entry.colspan < len(self.widths)
        match self.rules:
            case "grid":
                return "tblr"
            case "inner":
                return "b" * (not last) + "r" * inner_right
            case "rows":
                return "t" * (first and self.id % 2 == 0) + "b"
            case "booktabs":
                return "t" * first + "b" * (last or ends_headings or is_group or before_break)
            case "columns":
                sides = "lr" if self.id % 2 else "r" * inner_right
                return sides + "t" * first + "b" * (last or kind == "heading" or before_break)
            case "heading":
                return "b" * (ends_headings or is_group)
            case "accounting":
                before_total = not last and self.rows[end].kind == "total"
                ruled = ends_headings or is_group or before_total or kind == "total"
                return "b" * (ruled and column > 0)
        return ""

    def _caption(self, **looks: bool) -> Paragraph:
        label = f"{self.corpus.cues.table} {self.id + 1}"
        return caption(self.document, self.corpus, self.chance, label, self.id, **looks)

    def _note(self, kind: Kind, text: str, **looks: object) -> Paragraph:
        size = max(6, self.size - self.chance.choice([0, 1, 1.5]))
        truth = {"table": self.id}
        return self.document.paragraph(kind, text, "", truth, size=size, leading=1.2, **looks)


def caption(
    document: Document,
    corpus: Corpus,
    chance: Random,
    label: str,
    table: int | None = None,
    keep_with_next: bool = False,
) -> Paragraph:
    style = document.style
    house = Random(repr(style))  # so that a document's captions look alike
    label += house.choice([": ", ". ", " ", " – "])
    is_sentence = chance.random() < (0.6 if style.genre == "paper" else 0.15)
    text = (
        corpus.prose(chance, chance.randint(1, 2)) if is_sentence else corpus.phrase(chance, 3, 10)
    )
    runs = [Run(label * (house.random() < 0.88), house.choice([Role.MARKER, Role.BOLD])), Run(text)]
    return document.paragraph(
        Kind.CAPTION,
        runs,
        house.choice(["", "", "", style.accent]),
        {"table": table},
        size=style.size - house.choice([0, 1, 1, 2]),
        leading=1.2,
        bold=house.random() < 0.35 and not is_sentence,
        italic=house.random() < 0.2,
        align=house.choice(["left", "center"]),
        before=10 if keep_with_next else 3,
        after=2 if keep_with_next else 10,
        keep_with_next=keep_with_next,
    )
