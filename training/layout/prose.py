"""Compose documents with few tables and untidy prose, as word processors and manuals have it.

Paragraphs are short or barely set apart, headings are made by hand, and margins vary widely.
"""

from dataclasses import replace
from random import Random
from typing import Any

from training.layout import fonts
from training.layout.compose import Composer, weighted
from training.layout.corpus import Corpus
from training.layout.document import PAGE, Document, Node, Paragraph, Run
from training.layout.figures import formula
from training.layout.furniture import add_furniture
from training.layout.styles import Style
from training.layout.truth import Kind, Role

_MIXES = (
    "paragraph 14 remarks 5 properties 3 items 5 typed_items 4 lead_in 3 notice 1 table 2 figure 1",
    "paragraph 10 articles 8 typed_items 6 clauses 4 remarks 2 notice 1 table .5 lines .3",
    "paragraph 14 lead_in 6 code 4 program 4 definitions 2 items 3 address 3 remarks 2 table 1",
    "paragraph 12 mathematics 8 formula 5 derivation 2 items 1 figure 1.5 program .5 table .5",
    "paragraph 20 dialogue 3 quote 2 address 1 items 1 figure 1 callouts .5 remarks 1 table .3",
    "paragraph 4 items 8 typed_items 4 remarks 5 lead_in 3 figure 2 program 1 table 1",
)
_INLINE_FORMULAS = "x = 0|f(x) < 1|n|k + 1|a, b|(i, j)|t > 0|y = ax + b|A|p(z)|[0, 1]".split("|")


def compose(style: Style, corpus: Corpus, chance: Random, pages: float) -> Document:
    """A document that fills about this many pages."""
    document = Document(style := _varied(style, chance))
    _ProseComposer(document, corpus, chance).fill(pages * style.text_height * style.columns)
    add_furniture(document, corpus, chance)
    _vary_furniture(document, corpus, chance)
    return document


def _varied(style: Style, chance: Random) -> Style:
    if style.genre in ("accounts", "form"):
        style = replace(style, genre=chance.choice(["report", "manual"]))
    if style.columns > 1:
        return style
    # In one column, the gutter only sets the distance of the running heads from the text.
    gutter = chance.randint(2, 60)
    top, bottom = (round(gutter / 2 + chance.uniform(32, 110 - gutter / 2)) for _ in range(2))
    sides = style.margins[1]
    if style.producer == "pdftex":
        if style.page[0] > 590 and not style.note_margin and chance.random() < 0.5:
            top, sides, bottom = (chance.randint(95, most) for most in (135, 135, 170))
        return replace(style, gutter=gutter, margins=(top, sides, bottom))
    size, is_cjk = style.size, style.language in ("ja", "zh", "ko")
    style = replace(
        style,
        gutter=gutter,
        margins=(top, sides, bottom),
        leading=chance.choice([style.leading] * 3 + [1.15, 1.5, 1.75, 2.1 if is_cjk else 2.3]),
        indent=chance.choice([0, 0, 0, style.indent, size * (1 + gutter % 2) if is_cjk else 36]),
        paragraph_gap=chance.choice([0, 0, 3, 6, 6, 8, 10, 12, round(size * style.leading)]),
    )
    if chance.random() < 0.07 and style.language in ("en", "de", "fr", "es", "it"):  # a typescript
        font = chance.choice(fonts.MONOSPACED)
        return replace(style, font=font, heading_font=font, code_font=font)
    if chance.random() < 0.08:  # slides
        looks = {"size": chance.choice([16, 18, 20]), "leading": 1.2, "indent": 0, "gutter": 8}
        return replace(style, page=(720, 540), margins=(36, 44, 40), note_margin=0, **looks)
    return style


def _vary_furniture(document: Document, corpus: Corpus, chance: Random) -> None:
    """Make some running heads large, and give some a further line."""
    for edge, margin in (document.headers, 0), (document.footers, 2):
        room = document.style.margins[margin] - document.style.gutter / 2
        size = document.style.size + chance.choice([0, 1, 2]) if chance.random() < 0.2 else 0
        extra = [f"{corpus.phrase(chance, 1, 2)}: {chance.randint(1, 9)}.{n}" for n in range(2)]
        extra = extra[: chance.choice([0, 0, 0, 1, 2]) * (room > 62)]
        for text in {id(text): text for slots in edge for text in slots if text}.values():
            text.size = min(size or text.size, 14)
            words = text.runs[0].text
            if "\n" not in words and words != PAGE and chance.random() < 0.7:
                text.runs = [Run("\n".join([words, *extra]))]


class _ProseComposer(Composer):
    def _weights(self) -> dict[str, float]:
        if self.style.size > 14:
            weights = weighted(_MIXES[-1])
        else:
            favoured = [_MIXES[3]] * 3 if self.style.producer == "pdftex" else [_MIXES[0]] * 2
            weights = weighted(self.chance.choice([*_MIXES, *favoured]))
        if self.style.right_to_left:
            weights.pop("program", None)
        return weights

    def _heading_looks(self) -> list[dict[str, Any]]:
        looks, chance, style = super()._heading_looks(), self.chance, self.style
        if chance.random() < 0.4:  # Headings are spaced as paragraphs are, or by empty lines.
            blank = style.size * style.leading
            before, after = chance.choice([(0, 0), (blank, 0), (blank, blank), (4, 0)])
            for look in looks:
                look |= {"before": before, "after": max(after, style.paragraph_gap)}
                look["leading"] = style.leading
                look["bold"] |= look["size"] <= style.size and not before
        return looks

    def _heading(self, level: int) -> Paragraph:
        heading, chance = super()._heading(level), self.chance
        text = heading.runs[-1].text
        if chance.random() < 0.15:
            text += chance.choice([":", "?", f" ({self._phrase(1, 2)})", f" {self.counters[1]}"])
        elif chance.random() < 0.1:
            text = f"{chance.choice('ABEV§')}{self.counters[0]}{chance.choice(['', ':'])} {text}"
        heading.runs[-1] = Run(text)
        return heading

    def _plain(self, text: str | list[Run], **looks: Any) -> Paragraph:
        usual = {"align": self.align, "after": self.style.paragraph_gap}
        return self.new(Kind.PARAGRAPH, text, **usual | looks)

    def _unfinished(self) -> str:
        return self._prose().rstrip(".。")

    def _remarks(self) -> list[Node]:
        """Paragraphs of one sentence, or of less."""
        chance, indent = self.chance, self.style.indent
        text = chance.choice([self._prose, self._prose, lambda: self._phrase(2, 9)])
        return [self._plain(text(), indent=indent) for _ in range(chance.randint(1, 4))]

    def _properties(self) -> list[Node]:
        """Lines that each hold a name and a value."""
        chance = self.chance
        role, after = chance.choice([Role.TEXT, Role.BOLD]), chance.choice([0, self.gap])
        values = self._phrase, self._prose, lambda: str(chance.randint(1, 9999))
        lines = [
            [Run(f"{self._phrase(1, 2)}: ", role), Run(chance.choice(values)())]
            for _ in range(chance.randint(2, 5))
        ]
        return self._spaced([self._plain(runs, after=after) for runs in lines])

    def _lead_in(self) -> list[Node]:
        """A short line that announces a list or a listing, and is no heading."""
        chance = self.chance
        text = chance.choice([self._phrase(1, 6), self._unfinished()]) + chance.choice("::.")
        follows = [self._items, self._typed_items] + [self._code] * (not self.style.right_to_left)
        return [self._plain(text, indent=self.style.indent), *chance.choice(follows)()]

    def _typed_items(self) -> list[Node]:
        """A list whose markers are typed into the text, or are pictures and so are not text."""
        chance, style = self.chance, self.style
        forms = ["{0}. ", "{0}) ", "({0}) ", "({1}) ", "{1}) ", "- ", "• ", "", ""]
        form = chance.choice(forms + ["（{0}）", "{0}、", "・", "{2} "] * (not self.corpus.space))
        ending, is_lower = chance.choice(["", ";", ",", ".", "."]), chance.random() < 0.4
        is_short = not form or chance.random() < 0.3
        looks = {"inset": style.size * chance.choice([0, 1, 3]), "truth": {"level": 1}}
        looks |= {"after": chance.choice([0, style.paragraph_gap]), "align": self.align}
        looks["indent"] = chance.choice([0, style.indent])
        items = []
        for n in range(chance.randint(2, 6)):
            text = self._phrase(1, 7) if is_short else self._unfinished()
            text = text[0].lower() + text[1:] if is_lower else text
            marker = form.format(n + 1, chr(ord("a") + n), chr(ord("①") + n))
            items.append(self.new(Kind.LIST_ITEM, marker + text + ending, **looks))
        return [*items]

    def _articles(self) -> list[Node]:
        """The numbered paragraphs of a law."""
        chance, first = self.chance, self.chance.randint(1, 30)
        native = {"ja": "第{}条 ", "zh": "第{}条 ", "ko": "제{}조 "}.get(
            self.corpus.language, "§ {} "
        )
        form = chance.choice([native, "({}) ", "{}. ", f"{self.counters[0] + 1}.{{}} "])
        role, indent = chance.choice([Role.TEXT, Role.TEXT, Role.BOLD]), self.style.indent
        return [
            self._plain([Run(form.format(first + n), role), Run(self._prose(1, 3))], indent=indent)
            for n in range(chance.randint(2, 4))
        ]

    def _dialogue(self) -> list[Node]:
        form = self.chance.choice(["“{}”", "— {}"]) if self.corpus.space else "「{}」"
        speeches = (self._phrase(1, 9) + self.chance.choice(".?!") for _ in range(4))
        return [self._plain(form.format(text), indent=self.style.indent) for text in speeches]

    def _address(self) -> list[Node]:
        """A paragraph with a long address or name in it, which leaves the line before it short."""
        chance = self.chance
        path = "_".join(chance.choices(["docs", "release", "v2", "index", "files"], k=3))
        name = chance.choice([f"https://www.example.org/{path}", f"/usr/share/{path}.conf"])
        role, rest = chance.choice([Role.CODE, Role.LINK]), self._prose()
        ending = chance.choice([".", "", f" {rest[0].lower()}{rest[1:]}"])
        runs = [Run(f"{self._unfinished()} "), Run(name, role), Run(ending)]
        return [self._plain(runs, indent=self.style.indent)]

    def _program(self) -> list[Node]:
        """A listing in the size of the text, or a single command."""
        [code] = self._code()
        assert isinstance(code, Paragraph)
        lines = code.runs[0].text.split("\n")[: self.chance.choice([1, 2, 20])]
        fitting = int((self.style.column_width - code.inset - 10) / (self.style.size * 0.61))
        code.runs = [Run("\n".join(line[:fitting] for line in lines).rstrip() or "exit")]
        code.size, code.leading = self.style.size, self.style.leading
        code.before = code.after = self.style.paragraph_gap
        return [code]

    def _mathematics(self) -> list[Node]:
        """A paragraph with formulas in its lines, perhaps as the statement of a theorem."""
        chance, runs = self.chance, []
        if is_theorem := chance.random() < 0.3:
            runs.append(Run(f"{self._phrase(1, 1)} {chance.randint(1, 9)}. ", Role.BOLD))
        for _ in range(chance.randint(1, 8)):
            words = self._phrase(1, 8)
            runs.append(Run(f" {words.lower()} " if runs else f"{words} "))
            runs.append(Run(chance.choice(_INLINE_FORMULAS), Role.ITALIC))
            if chance.random() < 0.3:
                runs.append(Run(chance.choice("2nT"), Role.NOTE_MARK))
        indent = 0 if is_theorem else self.style.indent
        return [self._plain([*runs, Run(".")], italic=is_theorem, indent=indent)]

    def _derivation(self) -> list[Node]:
        """Formulas with only a word or two between them."""
        nodes: list[Node] = []
        for _ in range(self.chance.randint(2, 3)):
            if self.chance.random() < 0.6:
                nodes.append(self._plain(self._phrase(1, 3).lower()))
            nodes.append(formula(self.document, self.chance, ""))
        return nodes
