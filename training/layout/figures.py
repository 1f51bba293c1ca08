"""Charts, diagrams and formulas: text that lies in rows and columns, and is no table."""

from random import Random

from training.layout.corpus import Corpus
from training.layout.document import Document, Figure, Formula, Label, Rectangle, Term
from training.layout.truth import Kind

_VARIABLES = "abcfgknptuvxyzAEFLNRTαβγλμσθ"


def formula(document: Document, chance: Random, number: str) -> Formula:
    def letter() -> str:
        return chance.choice(_VARIABLES)

    def operand() -> list[Term]:
        return chance.choice([
            [Term(letter(), below=chance.choice("ijk0t"))],
            [Term(letter(), above=chance.choice("2nT")), Term(letter())],
            [Term(f"{letter()}({letter()})")],
            [Term(chance.choice(["1", f"{letter()}+{letter()}"]), denominator=f"2{letter()}")],
            [Term(chance.choice("∑∫∏"), "i=1", "n"), Term(letter(), below="i")],
        ])  # fmt: skip

    terms = [*operand(), Term(chance.choice("===≤")), *operand()]
    for _ in range(chance.randint(0, int(document.style.column_width / 110))):
        terms += [Term(chance.choice("+−")), *operand()]
    source = " ".join([*("".join(term) for term in terms), number]).strip()
    return Formula(document.add_block(Kind.FORMULA, source), terms, number)


class FigureDrawer:
    def __init__(self, document: Document, corpus: Corpus, chance: Random) -> None:
        self.document, self.corpus, self.chance = document, corpus, chance
        self.style = style = document.style
        self.width = min(style.column_width - 4, chance.uniform(220, 460))
        self.height = min(self.width * chance.uniform(0.45, 0.7), style.text_height / 3)
        self.size = chance.choice([6, 7, 8, 9])
        self.figure = Figure(self.width, self.height, [], [])

    def draw(self) -> Figure:
        self.chance.choice(
            [self._columns, self._columns, self._bars, self._diagram, self._picture]
        )()
        return self.figure

    def _label(self, x: float, y: float, width: float, text: str, align="center", **looks) -> None:
        looks = {"font": self.style.heading_font, "size": self.size, "leading": 1.1} | looks
        paragraph = self.document.paragraph(Kind.FIGURE_LABEL, text, align=align, **looks)
        self.figure.labels.append(Label(x, y, width, paragraph))

    def _word(self, width: float) -> str:
        letters = width / self.size / (0.68 if self.corpus.language not in "ja zh ko" else 1.1)
        return self.corpus.phrase(self.chance, 1, 2)[: max(2, int(letters))].strip()

    def _fill(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self.figure.rectangles.append(Rectangle(x, y, width, height, colour))

    def _frame(self, x: float, y: float, width: float, height: float) -> None:
        for side in (0, 1):
            self._fill(x, y + side * height, width, 0.6, "000000")
            self._fill(x + side * width, y, 0.6, height, "000000")

    def _columns(self) -> None:
        chance = self.chance
        left, top, bottom = 34, 24, self.height - 28
        width, height = self.width - left - 6, bottom - top
        if chance.random() < 0.6:
            size = self.size + chance.choice([1, 2, 4])
            self._label(0, 2, self.width, self._word(self.width / 2), bold=True, size=size)
        if chance.random() < 0.5:
            self._frame(left, top, width, height)
        steps, unit = min(chance.randint(3, 7), int(height / 12)), chance.choice([0.2, 5, 10, 250])
        has_gridlines, has_values = chance.random() < 0.6, chance.random() < 0.5
        for step in range(steps + 1):
            y = top + height * step / steps
            self._label(0, y - self.size / 2, left - 4, f"{(steps - step) * unit:g}", "right")
            self._fill(left, y, width if has_gridlines or step == steps else 3, 0.5, "999999")
        count, year = chance.randint(3, max(3, int(width / 34))), chance.choice([0, 1998, 2012])
        pitch = width / count
        for index in range(count):
            x, share = left + index * pitch, chance.uniform(0.1, 0.85)
            y = bottom - height * share
            self._fill(x + pitch * 0.2, y, pitch * 0.6, height * share, self.style.accent)
            if has_values:
                self._label(x, y - self.size - 3, pitch, f"{share * steps * unit:.4g}"[:4])
            self._label(x, bottom + 3, pitch, str(year + index) if year else self._word(pitch))
        for index in range(chance.choice([0, 2, 3])):
            x = left + index * width / 3
            self._fill(x, bottom + 18, 6, 6, (self.style.accent, "999999", self.style.tint)[index])
            self._label(x + 9, bottom + 16, width / 3 - 10, self._word(width / 3 - 10), "left")

    def _bars(self) -> None:
        count = self.chance.randint(3, max(3, min(9, int(self.height / 15))))
        left, pitch = self.width * 0.3, self.height / count
        self._fill(left, 0, 0.6, self.height, "000000")
        for index in range(count):
            share, y = self.chance.uniform(0.05, 1), (index + 0.5) * pitch - self.size / 2
            length = share * (self.width - left - 34)
            self._label(0, y, left - 4, self._word(left - 4), "right")
            self._fill(left, (index + 0.2) * pitch, length, pitch * 0.6, self.style.accent)
            self._label(left + length + 3, y, 30, f"{share:.0%}", "left")

    def _diagram(self) -> None:
        rows, columns = self.chance.randint(2, 3), self.chance.randint(2, 4)
        across, down = self.width / columns, self.height / rows
        for row in range(rows):
            for column in range(columns):
                if self.chance.random() < 0.8:
                    x, y = (column + 0.1) * across, (row + 0.2) * down
                    self._frame(x, y, across * 0.8, down * 0.6)
                    self._label(x, y + down * 0.3 - 4, across * 0.8, self._word(across * 0.75))
                    if column:
                        self._fill(x - across * 0.2, y + down * 0.3, across * 0.2, 0.6, "000000")

    def _picture(self) -> None:
        self._fill(0, 0, self.width, self.height, "8a9099")
