"""Compose a seeded document of some genre from headings, prose, tables and side material."""

import math
import textwrap
from random import Random
from typing import Any

from training.layout.corpus import Corpus
from training.layout.document import Cell, Document, Figure, Grid, Node, Paragraph, Run
from training.layout.figures import FigureDrawer, formula
from training.layout.fonts import text_width
from training.layout.furniture import add_furniture
from training.layout.styles import Style, pick
from training.layout.tables import TableSetter, caption
from training.layout.truth import Kind, Role

# How often each genre has each element, beside twenty paragraphs. The names are `Composer`'s.
_ELEMENTS = {
    "paper": "table 6 figure 2 formula 4 items 1.2 code .5 quote .3 notice .3",
    "book": "table .6 figure 1 formula 1 items 1 quote 2 code .7 lines .7 notice .3",
    "manual": "table 4 figure 1 items 6 code 8 definitions 2 box 2 notice 1.5",
    "report": "table 8 figure 3 items 5 callouts 1 box 1 beside 1 clauses 2 notice 1 lines .5",
    "magazine": "table 1 figure 2 items 1 quote 1 callouts 1 box 1.5 pull_quote 1.5",
    "accounts": "table 55 stacked 4 beside 2 items 2 figure 2 clauses 1 notice 1",
    "form": "fields 16 clauses 8 table 7 items 4 lines 5 notice 3 box 1",
}
_NUMBERINGS = (
    ("{0}", "{0}.{1}", "{0}.{1}.{2}"),
    ("{0}.", "{0}.{1}.", "{0}.{1}.{2}."),
    ("{roman}.", "{letter}.", "{2})"),
    ("{chapter}", "{0}.{1}", ""),
    ("{0}.", "({1})", ""),
)
_ROMAN = "I II III IV V VI VII VIII IX X".split()


def compose(style: Style, corpus: Corpus, chance: Random, pages: float) -> Document:
    """A document that fills about this many pages."""
    document = Document(style)
    Composer(document, corpus, chance).fill(pages * style.text_height * style.columns)
    add_furniture(document, corpus, chance)
    return document


def weighted(text: str) -> dict[str, float]:
    """Read names that alternate with their weights."""
    words = text.split()
    return dict(zip(words[::2], map(float, words[1::2]), strict=True))


def _height(node: Node, width: float) -> float:
    """A rough estimate, which only decides when a document is long enough."""
    match node:
        case Paragraph():
            lines = "".join(run.text for run in node.runs).split("\n")
            count = sum(1 + text_width(line, node.font, node.size) // width for line in lines)
            return count * node.size * node.leading + node.before + node.after
        case Grid():
            return sum(
                2 * node.padding[1]
                + max(sum(_height(n, node.inner_width(c)) for n in c.content) for c in row)
                for row in node.rows()
            )
        case Figure():
            return node.height
    return 36


class Composer:
    def __init__(self, document: Document, corpus: Corpus, chance: Random) -> None:
        self.document, self.corpus, self.chance = document, corpus, chance
        self.style = style = document.style
        self.new = document.paragraph
        self.align = "justify" if style.justified else "left"
        self.gap = max(style.paragraph_gap, style.size * 0.5)
        is_numbered = style.headings == "number" or chance.random() < 0.5
        self.numbering = chance.choice(_NUMBERINGS[: 2 if style.headings == "number" else None])
        self.numbering = self.numbering if is_numbered else ("", "", "")
        self.counters = [chance.choice([0, 0, chance.randint(1, 6)]), 0, 0]
        self.heading_looks = self._heading_looks()
        self.footnote_share = chance.choice([0, 0, 0.1, 0.25]) * (style.producer != "chromium")
        self.emphasis_share = chance.choice([0, 0.1, 0.3, 0.5])
        self.drop_caps = style.genre in ("book", "magazine") and chance.random() < 0.5
        self.drop_caps &= corpus.language not in ("ja", "zh", "ko", "ar", "fa")
        self.footnotes = self.figures = self.formulas = 0

    def fill(self, room: float) -> None:
        chance, style, body = self.chance, self.style, self.document.body
        weights = self._weights()
        if chance.random() < 0.6:
            self.document.front = self._front()
        elif style.columns > 1 and chance.random() < 0.7:
            length = chance.randint(3, 10)
            wide = TableSetter(self.document, self.corpus, chance, style.text_width - 2, length)
            self.document.front = wide.nodes()
        if style.right_to_left:
            weights.pop("code", None)  # a paragraph has no direction of its own
        weights["table"] *= chance.choice([0.5, 1, 1, 4])
        if style.genre in ("manual", "report", "book") and chance.random() < 0.2:
            body += self._contents()
        level, deepest, measured = 0, chance.choice([1, 2, 2, 3, 3, 3]), 0
        opens_mid_section = not self.document.blocks or bool(self.document.tables)
        opens_mid_section &= chance.random() < 0.6
        while room > 0:
            if not opens_mid_section:
                level = chance.randint(1, min(level + 1, deepest))
                body.append(self._heading(level))
                if level < deepest and chance.random() < 0.3:
                    level += 1
                    body.append(self._heading(level))
            if style.genre != "accounts" or chance.random() < 0.5:
                body += self._paragraph(opens_section=not opens_mid_section)
            opens_mid_section = False
            most = {"book": 10, "accounts": 2}.get(style.genre, 5)
            for _ in range(chance.randint(style.genre == "accounts", most)):
                body += getattr(self, f"_{pick(chance, weights)}")()
            room -= sum(_height(node, style.column_width) for node in body[measured:])
            measured = len(body)
        if chance.random() < (0.6 if style.genre == "paper" else 0.08):
            body += self._references()

    def _weights(self) -> dict[str, float]:
        return {"paragraph": 20, **weighted(_ELEMENTS[self.style.genre])}

    def _phrase(self, fewest: int = 1, most: int = 3) -> str:
        return self.corpus.phrase(self.chance, fewest, most)

    def _prose(self, fewest: int = 1, most: int = 1) -> str:
        return self.corpus.prose(self.chance, self.chance.randint(fewest, most))

    def _front(self) -> list[Node]:
        chance, style = self.chance, self.style
        align = "center" if style.genre == "paper" or chance.random() < 0.4 else "left"
        size = max(self.heading_looks[0]["size"] + 2, style.size * chance.uniform(1.4, 2.8))
        looks = {"font": style.heading_font, "align": align, "leading": 1.2, "after": 10}
        colour, bold = chance.choice(["", "", style.accent]), chance.random() < 0.7
        title = self.new(
            Kind.TITLE, self._phrase(2, 11), colour, size=round(size), bold=bold, **looks
        )
        nodes: list[Node] = [title]
        if chance.random() < 0.5:
            size = style.size + chance.choice([0, 1, 2, 4])
            nodes.append(self.new(Kind.BYLINE, self._phrase(2, 9).title(), size=size, **looks))
        if style.genre == "paper" and chance.random() < 0.7:
            authors = [
                [
                    self.new(Kind.BYLINE, self._phrase(2, 2).title(), align="center", bold=bold),
                    self.new(Kind.BYLINE, f"{self._phrase()}\n{self._phrase()}", align="center"),
                    self.new(Kind.BYLINE, f"author{n}@example.org", align="center", size=9),
                ]
                for n in range(chance.randint(2, 3))
            ]
            nodes.append(self._side_by_side(authors, style.text_width))
        if style.genre in ("paper", "magazine") and chance.random() < 0.7:
            looks = {"size": style.size + (-1 if style.genre == "paper" else 2), "after": 12}
            looks |= {"bold": chance.random() < 0.25, "inset": chance.choice([0, 24])}
            nodes.append(self.new(Kind.PARAGRAPH, self._prose(2, 4), align=self.align, **looks))
        return nodes

    def _heading_looks(self) -> list[dict[str, Any]]:
        chance, style, scheme = self.chance, self.style, self.style.headings
        steps = chance.choice([(6, 3, 1), (4, 2, 0), (8, 4, 2), (3, 1, 0), (12, 6, 2), (2, 1, 0)])
        if scheme == "size":
            steps = tuple(step + 1 for step in steps)
        elif scheme in ("weight", "capitals", "colour", "number"):
            steps = (chance.choice([0, 0, 1]), 0, 0)
        coloured = scheme == "colour" or (scheme != "class" and chance.random() < 0.3)
        bold = {"size": "", "colour": "", "number": "", "weight": "12"}.get(scheme, "123")
        bold = chance.choice(["12", "2"]) if scheme == "capitals" else bold
        italic = {"weight": "23", "capitals": "3", "colour": "3"}.get(scheme, chance.choice("003"))
        before, after = chance.uniform(0.8, 1.8), chance.choice([0, 0.2, 0.4, 0.6, 1])
        looks = [
            {
                "font": style.heading_font,
                "size": style.size + step,
                "leading": min(style.leading, 1.3),
                "bold": str(level) in bold,
                "italic": str(level) in italic,
                "colour": style.accent * coloured,
                "before": style.paragraph_gap / 2 + style.size * before * (1.15 - 0.15 * level),
                "after": style.size * after,
            }
            for level, step in enumerate(steps, 1)
        ]
        band = chance.choice([{"fill": style.tint}, {"fill": style.accent, "colour": "ffffff"}])
        top = {"band": band, "centred": {"align": "center"}, "underlined": {"underlined": True}}
        looks[0] |= top.get(scheme, {})
        return looks

    def _heading(self, level: int) -> Paragraph:
        chance, scheme = self.chance, self.style.headings
        self.counters[level - 1 :] = [self.counters[level - 1] + 1] + [0] * (3 - level)
        first, second, _ = self.counters
        number = self.numbering[level - 1].format(
            *self.counters,
            roman=_ROMAN[(first - 1) % 10],
            letter=chr(ord("A") + (second - 1) % 26),
            chapter=self.corpus.cues.chapter.replace("#", str(first)),
        )
        titles = chance.choice(self.corpus.titles), self._phrase(1, 4), self._phrase(5, 14)
        text = chance.choices(titles, [6, 3, 1])[0]
        if level == 1 and scheme in ("capitals", "colour"):
            text = text.upper()
        looks = self.heading_looks[level - 1] | {"keep_with_next": True, "level": level}
        runs = [Run(text)]
        if number and scheme not in ("class", "centred", "band") and self.style.gutter % 2:
            hang = text_width(number, looks["font"], looks["size"] * 1.1) + looks["size"]
            looks |= {"marker": number, "inset": hang, "indent": -hang}
        elif number:
            runs.insert(0, Run(f"{number} ", Role.MARKER))
        return self.new(Kind.HEADING, runs, truth={"level": level}, **looks)

    def _emphasised(self, text: str) -> list[Run]:
        chance, space = self.chance, self.corpus.space
        words = text.split() if space else list(text)
        if len(words) < 8 or chance.random() > self.emphasis_share:
            return [Run(text)]
        role = chance.choice([Role.BOLD, Role.BOLD, Role.ITALIC, Role.CODE, Role.LINK])
        start = chance.randrange(1, len(words) - 4)
        if role is Role.BOLD and chance.random() < 0.6:  # a run-in heading
            return [Run(self._phrase(1, 5) + chance.choice(".:") + " ", role), Run(text)]
        end = start + chance.randint(1, 4)
        marked = space.join(words[start:end])
        if role is Role.CODE:
            marked = chance.choice(chance.choice(self.corpus.listings).split())[:20]
        before, after = space.join(words[:start]) + space, space + space.join(words[end:])
        return [Run(before), Run(marked, role), Run(after)]

    def _paragraph(self, opens_section: bool = False) -> list[Node]:
        chance, style = self.chance, self.style
        text = self._prose(1, 2 if style.genre in ("accounts", "form", "manual") else 6)
        runs = self._emphasised(text)
        indent = 0 if opens_section and self.corpus.space and style.margins[0] % 3 else style.indent
        if opens_section and self.drop_caps and len(text) > 260 and text[0].isalpha():
            runs, indent = [Run(text[0], Role.DROP_CAP), Run(text[1:])], 0
        has_footnote = chance.random() < self.footnote_share
        if has_footnote:
            self.footnotes += 1
            runs.append(Run(str(self.footnotes), Role.NOTE_MARK))
        looks = {"align": self.align, "indent": indent, "after": style.paragraph_gap}
        paragraph = self.new(Kind.PARAGRAPH, runs, **looks)
        small = {"size": style.size - 2, "leading": 1.2}
        if has_footnote:
            note = [Run(str(self.footnotes), Role.NOTE_MARK), Run(" " + self._prose(1, 2))]
            paragraph.footnote = self.new(Kind.FOOTNOTE, note, **small)
        if style.note_margin and len(text) > 250 and chance.random() < 0.6:
            colour, italic = style.accent * (style.gutter % 2), style.margins[2] % 2 == 1
            note = self._phrase(2, 12)
            paragraph.margin_note = self.new(Kind.MARGIN_NOTE, note, colour, italic=italic, **small)
        return [paragraph]

    def _hanging(self, kind: Kind, marker: str, text: str, hang: float, **looks: Any) -> Paragraph:
        looks["inset"] = looks.get("inset", 0) + hang
        return self.new(kind, self._emphasised(text), marker=marker, indent=-hang, **looks)

    def _spaced(self, paragraphs: list[Paragraph]) -> list[Node]:
        paragraphs[0].before = max(paragraphs[0].before, self.gap / 2)
        paragraphs[-1].after = self.gap
        return [*paragraphs]

    def _items(self) -> list[Node]:
        chance, size = self.chance, self.style.size
        forms = [chance.choice(["•", "•", "•", "–", "-", "*", "{0}.", "{0})", "({1})", "{1}."])]
        forms.append(chance.choice(["–", "o", "•", "{1})"]))
        inset, after = size * chance.choice([0, 0, 1, 2]), chance.choice([0, 0, 2, self.gap])
        is_short, nests = chance.random() < 0.45, chance.random() < 0.3
        hang = size * chance.uniform(1 if len(forms[0]) == 1 else 1.8, 2.4)
        items, counts = [], [0, 0]
        for index in range(chance.randint(2, 8)):
            depth = int(nests and index > 0 and chance.random() < 0.45)
            counts = [counts[0], counts[1] + 1] if depth else [counts[0] + 1, 0]
            marker = forms[depth].format(counts[depth], chr(ord("a") + counts[depth] - 1))
            text = self._phrase(1, 7) if is_short else self._prose(1, 2)
            looks = {"inset": inset + depth * hang, "after": after, "truth": {"level": depth + 1}}
            items.append(
                self._hanging(Kind.LIST_ITEM, marker, text, max(hang, depth * 18), **looks)
            )
        return self._spaced(items)

    def _clauses(self) -> list[Node]:
        """Numbered paragraphs, which begin as numbered headings do."""
        form = self.chance.choice([f"{max(1, self.counters[0])}.{{}}", "{}.", "({})"])
        looks = {"after": self.gap, "align": self.align, "truth": {"level": 1}}
        return [
            self._hanging(
                Kind.LIST_ITEM, form.format(n), self._prose(1, 3), self.style.size * 3, **looks
            )
            for n in range(1, self.chance.randint(3, 6))
        ]

    def _definitions(self) -> list[Node]:
        nodes: list[Node] = []
        for _ in range(self.chance.randint(2, 4)):
            option = self.chance.choice(self.chance.choice(self.corpus.listings).split())[:24]
            nodes.append(self.new(Kind.PARAGRAPH, [Run(option, Role.CODE)], keep_with_next=True))
            nodes.append(self.new(Kind.PARAGRAPH, self._prose(1, 2), inset=24, after=self.gap))
        return nodes

    def _notice(self) -> list[Node]:
        """A short or emphasised paragraph, which is easily taken for a heading."""
        role = self.chance.choice([Role.BOLD, Role.ITALIC, Role.TEXT])
        text = self._phrase(2, 7) + ":" if role is Role.TEXT else self._prose()
        return self._spaced([self.new(Kind.PARAGRAPH, [Run(text, role)])])

    def _lines(self) -> list[Node]:
        """An address, a signature or verse."""
        text = "\n".join(self._phrase(1, 5) for _ in range(self.chance.randint(2, 5)))
        align = self.chance.choice(["left", "left", "right", "center"])
        return self._spaced([self.new(Kind.PARAGRAPH, text, align=align)])

    def _quote(self) -> list[Node]:
        looks = {"size": self.style.size - self.chance.choice([0, 1]), "align": self.align}
        looks |= {"inset": 2 * self.style.size, "italic": self.chance.random() < 0.4}
        return self._spaced([self.new(Kind.QUOTE, self._prose(1, 3), **looks)])

    def _pull_quote(self) -> list[Node]:
        looks = {"size": self.style.size + self.chance.randint(3, 7), "leading": 1.2, "before": 10}
        looks |= {"italic": self.chance.random() < 0.6, "align": "center"}
        text = f"“{self._phrase(6, 16)}.”"
        return self._spaced([self.new(Kind.CALLOUT, text, self.style.accent, **looks)])

    def _code(self) -> list[Node]:
        chance, style = self.chance, self.style
        size, inset = style.size - 1 - style.gutter % 2, style.margins[0] % 2 * 14
        fitting = int((style.column_width - inset - 10) / (size * 0.61))
        lines = chance.choice(self.corpus.listings).strip("\n").split("\n")[: chance.randint(1, 16)]
        text = textwrap.dedent("\n".join(line.rstrip() for line in lines)).strip("\n")
        text = "\n".join(line[:fitting].rstrip() for line in text.split("\n")).strip("\n") or "exit"
        looks = {"font": style.code_font, "size": size, "leading": 1.2, "inset": inset}
        looks |= {"fill": style.tint * (style.margins[2] % 2), "before": self.gap}
        return self._spaced([self.new(Kind.CODE, text, **looks)])

    def _formula(self) -> list[Node]:
        self.formulas += 1
        number = f"({self.formulas})" * (self.chance.random() < 0.65)
        nodes: list[Node] = [formula(self.document, self.chance, number)]
        if self.chance.random() < 0.5:
            text, after = self._prose(1, 2), self.style.paragraph_gap
            text = text[0].lower() + text[1:]
            nodes.append(self.new(Kind.PARAGRAPH, text, align=self.align, after=after))
        return nodes

    def _figure(self) -> list[Node]:
        self.figures += 1
        figure = FigureDrawer(self.document, self.corpus, self.chance).draw()
        label = f"{self.corpus.cues.figure} {self.figures}"
        return [figure, caption(self.document, self.corpus, self.chance, label)]

    def _table(self) -> list[Node]:
        chance, style = self.chance, self.style
        is_long = style.columns == 1 and chance.random() < (
            0.16 if style.genre == "accounts" else 0.06
        )
        length = chance.randint(22, 70) if is_long else math.ceil(chance.triangular(1, 15, 4))
        return TableSetter(
            self.document, self.corpus, chance, style.column_width - 2, length
        ).nodes()

    def _bare_table(self, width: float) -> list[Node]:
        length = self.chance.randint(2, 7)
        return TableSetter(self.document, self.corpus, self.chance, width, length).nodes(False)

    def _stacked(self) -> list[Node]:
        """Two tables that nearly touch."""
        [upper], [lower] = (self._bare_table(self.style.column_width - 2) for _ in range(2))
        is_ruled = all(table.rules == "grid" for table in self.document.tables[-2:])
        upper.after = lower.before = self.chance.uniform(2, 6) if is_ruled else 14
        return [upper, lower]

    def _beside(self) -> list[Node]:
        """A table beside prose or another table."""
        width = self.style.column_width
        if width < 400:
            return self._table()
        sides = [
            self._bare_table(width / 2 - 20)
            if is_table
            else [self.new(Kind.PARAGRAPH, self._prose(2, 5), align=self.align)]
            for is_table in self.chance.choice([(True, False), (False, True), (True, True)])
        ]
        return [self._side_by_side(sides, width)]

    def _side_by_side(self, contents: list[list[Node]], width: float, fill: str = "") -> Grid:
        cells = [Cell(0, index, content, fill=fill) for index, content in enumerate(contents)]
        return Grid([(width - 2) / len(cells)] * len(cells), cells, (8, 5), before=8, after=10)

    def _callouts(self) -> list[Node]:
        chance, style = self.chance, self.style
        count = min(chance.randint(2, 4), int(style.column_width / 100))
        looks = {"align": chance.choice(["left", "center"]), "leading": 1.2}
        large = looks | {"size": chance.randint(16, 28), "bold": True, "font": style.heading_font}
        forms = "{}%", "{}", "${}m", "{}.5", "+{}"
        contents: list[list[Node]] = [
            [
                self.new(Kind.CALLOUT, form.format(chance.randint(2, 99)), style.accent, **large),
                self.new(Kind.CALLOUT, self._phrase(2, 10), size=style.size - 1, **looks),
            ]
            for form in chance.choices(forms, k=count)
        ]
        return [self._side_by_side(contents, style.column_width, chance.choice(["", style.tint]))]

    def _box(self) -> list[Node]:
        content: list[Node] = []
        if self.chance.random() < 0.6:
            content.append(self.new(Kind.CALLOUT, self._phrase(1, 4), bold=True, after=3))
        content.append(self.new(Kind.CALLOUT, self._prose(1, 3), size=self.style.size - 0.5))
        box = self._side_by_side(
            [content], self.style.column_width, self.chance.choice(["", self.style.tint])
        )
        box.cells[0].borders = self.chance.choice(["tblr", "tblr", "l", "tb"])
        return [box]

    def _fields(self) -> list[Node]:
        chance, width = self.chance, self.style.column_width
        blank = chance.choice(["_", "."])

        def field() -> Paragraph:
            answer = chance.choice([blank * chance.randint(8, 18), self._phrase(), "[ ] A  [ ] B"])
            return self.new(Kind.FORM, f"{self._phrase(1, 2)}: {answer}", after=self.gap)

        count = chance.randint(2, 5)
        if chance.random() < 0.6:
            return [field() for _ in range(count)]
        return [self._side_by_side([[field() for _ in range(count)] for _ in range(2)], width)]

    def _contents(self) -> list[Node]:
        chance, size = self.chance, self.style.size
        nodes = [
            self.new(
                Kind.HEADING,
                self._phrase(1, 1),
                truth={"level": 1},
                level=1,
                **self.heading_looks[0],
            )
        ]
        leader, numbered, bold = (chance.random() < 0.7 for _ in range(3))
        page, chapter, section = 1, 0, 0
        for index in range(chance.randint(6, 26)):
            is_top = index == 0 or chance.random() < 0.3
            chapter, section = (chapter + 1, 0) if is_top else (chapter, section + 1)
            page += chance.randint(0, 6)
            number = (f"{chapter} " if is_top else f"{chapter}.{section} ") * numbered
            runs = [Run(number, Role.MARKER), Run(self._phrase(1, 5))]
            looks = {"tail": str(page), "leader": leader, "inset": 0 if is_top else 1.5 * size}
            looks |= {"bold": bold and is_top, "before": 4 * is_top}
            nodes.append(self.new(Kind.CONTENTS, runs, truth={"level": 2 - is_top}, **looks))
        return self._spaced(nodes)

    def _references(self) -> list[Node]:
        chance, style = self.chance, self.style
        nodes = [
            self.new(
                Kind.HEADING,
                self._phrase(1, 1),
                truth={"level": 1},
                level=1,
                **self.heading_looks[0],
            )
        ]
        form, size = (
            chance.choice(["[{}]", "[{}]", "{}.", ""]),
            style.size - chance.choice([0, 1, 2]),
        )
        looks = {"size": size, "inset": 2.4 * size, "indent": -2.4 * size, "align": self.align}
        looks |= {"after": chance.choice([0, 2, 5]), "leading": 1.2}
        for number in range(1, chance.randint(5, 16)):
            names = [
                f"{self._phrase(1, 1)}, {chance.choice('ABJMRS')}."
                for _ in range(chance.randint(1, 4))
            ]
            page = chance.randint(1, 900)
            runs = [
                Run(f"{', '.join(names)} ({chance.randint(1970, 2024)}). {self._phrase(4, 12)}. "),
                Run(self._phrase(2, 4).title(), Role.ITALIC),
                Run(f", {chance.randint(1, 80)}, {page}–{page + chance.randint(2, 30)}."),
            ]
            nodes.append(self.new(Kind.REFERENCE, runs, marker=form.format(number), **looks))
        return [*nodes]
