"""Compose a document crowded with irregular tables, and with text that only looks like one."""

import math
from dataclasses import replace
from random import Random

from training.layout.compose import Composer, weighted
from training.layout.corpus import Corpus
from training.layout.document import Cell, Document, Grid, Node
from training.layout.furniture import add_furniture
from training.layout.irregular_tables import IrregularSetter, WordySetter
from training.layout.styles import Style
from training.layout.truth import Kind

_ELEMENTS = (
    "paragraph 14 table 30 stacked 6 beside 2 index 1.2 choices 1 equations 1 formula 2 "
    "figure 1.5 items 1.5 code 1.5 fields .7 contents .4 short_lists 1 notice 1"
)
_WORDY_ELEMENTS = "paragraph 6 table 30 items 8 clauses 4 definitions 1 notice 2 code 2"


def compose(style: Style, corpus: Corpus, chance: Random, pages: float, wordy: bool) -> Document:
    """A wordy document has tables of sentences, among lists that look much like them."""
    document = Document(replace(style, genre="accounts"))
    composer = _WordyComposer if wordy else _DenseComposer
    composer(document, corpus, chance).fill(pages * style.text_height * style.columns)
    add_furniture(document, corpus, chance)
    return document


class _DenseComposer(Composer):
    setter = IrregularSetter

    def _weights(self) -> dict[str, float]:
        return weighted(_ELEMENTS)

    def _irregular(self, width: float, length: int, annotated: bool) -> list[Node]:
        setter = self.setter(self.document, self.corpus, self.chance, width, length)
        return setter.nodes(annotated)

    def _table(self) -> list[Node]:
        length = math.ceil(self.chance.triangular(0, 18, 3))
        return self._irregular(self.style.column_width - 2, length, self.chance.random() < 0.5)

    def _bare_table(self, width: float) -> list[Node]:
        return self._irregular(width, self.chance.randint(2, 7), annotated=False)

    def _stacked(self) -> list[Node]:
        upper, lower = super()._stacked()
        if upper.after > 6 and "none" not in (table.rules for table in self.document.tables[-2:]):
            upper.after = lower.before = self.chance.uniform(5, 16)
        return [upper, lower]

    def _in_columns(self, kind: Kind, columns: list[list[str]], **looks: object) -> list[Node]:
        contents: list[list[Node]] = [
            [self.new(kind, text, **looks) for text in texts] for texts in columns
        ]
        return [self._side_by_side(contents, self.style.column_width)]

    def _column_count(self) -> int:
        return self.chance.randint(2, max(2, int(self.style.column_width / 130)))

    def _index(self) -> list[Node]:
        chance, length = self.chance, self.chance.randint(8, 24)

        def entry() -> str:
            pages = sorted(chance.sample(range(1, 300), chance.choice([1, 1, 2, 3])))
            return ", ".join([self._phrase(1, 2).lower(), *map(str, pages)])

        columns = [[entry() for _ in range(length)] for _ in range(self._column_count())]
        return self._in_columns(Kind.CONTENTS, columns, size=self.style.size - 1, leading=1.2)

    def _short_lists(self) -> list[Node]:
        length, marker = self.chance.randint(3, 7), self.chance.choice("•–")
        columns = [[self._phrase(1, 4) for _ in range(length)] for _ in range(self._column_count())]
        hang = self.style.size * self.chance.uniform(1, 2.5)
        looks = {"marker": marker, "inset": hang, "indent": -hang, "truth": {"level": 1}}
        return self._in_columns(Kind.LIST_ITEM, columns, **looks)

    def _choices(self) -> list[Node]:
        """Questions, each with its possible answers side by side."""
        chance, nodes = self.chance, []
        form, count = chance.choice(["{})", "({})", "{}."]), self._column_count()
        letters, rows = chance.choice(["abcdefghijklmnopqrstuvwx", "ABCDEFGHIJKLMNOPQRSTUVWX"]), 3
        for _ in range(chance.randint(1, 3)):
            nodes += self._notice()
            answers = [
                f"{form.format(x)} {chance.choice([self._phrase(1, 1), chance.randint(1, 99)])}"
                for x in letters[: count * chance.randint(1, rows)]
            ]
            nodes += self._in_columns(Kind.FORM, [answers[n::count] for n in range(count)])
        return nodes

    def _equations(self) -> list[Node]:
        """Assignments or numbered equations, aligned at their equals signs."""
        chance, width, cells = self.chance, self.style.column_width - 2, []
        for row in range(chance.randint(2, 5)):
            terms = " + ".join(
                chance.choices(["a", "2b", "f(x)", "kn", "1"], k=chance.randint(1, 5))
            )
            parts = chance.choice(["x", "y(t)", "E", "p + q"]), "=", terms, f"({row + 1})"
            for column, part in enumerate(parts):
                align = ("right", "center", "left", "right")[column]
                text = self.new(Kind.FORMULA, part, align=align, italic=column % 2 == 0)
                cells.append(Cell(row, column, [text]))
        return [Grid([width * 0.35, 24, width * 0.65 - 64, 40], cells, (2, 1.5))]


class _WordyComposer(_DenseComposer):
    setter = WordySetter

    def _weights(self) -> dict[str, float]:
        return weighted(_WORDY_ELEMENTS)
