"""Set pages of any text, in fonts that are not embedded, so their maps are believed."""

import unicodedata

from pikepdf import Dictionary, Name

import detofu
from detofu._pdf.to_unicode import cmap
from tests.builders import Builder

FIRST_CODE = 33
FACES = {"plain": "Courier", "bold": "Courier-Bold", "sans": "Helvetica"}

SURVEY = [
    "The survey of the harbour began in the spring",
    "and went on until the autumn storms made more",
    "work at sea impossible.",
]
CHARTS = [
    "Charts were drawn during the following winter",
    "and were sent to the printer before the thaw,",
    "as had been agreed.",
]
HARBOUR = [
    "港の測量は春に始まり秋の嵐が来るまで毎日続",
    "けられたが冬の間は海に出られず作業場で地図",
    "を描いた。",
]


def advance(char):
    return 1000 if unicodedata.east_asian_width(char) in "WF" else 600


def width(text, size=10):
    return sum(map(advance, text)) * size / 1000


def one_line(lines):
    return " ".join(line.strip() for line in lines)


class Compositor:
    def __init__(self):
        self._codes, self._pages, self.y = {}, [[]], 700

    def put(self, text, x=60, y=700, size=10, face="plain"):
        """A space is only a gap."""
        shown = " ".join("-600" if char == " " else f"<{self._code(char).hex()}>" for char in text)
        self._pages[-1].append(f"BT /{face} {size} Tf {x} {y} Td [{shown}] TJ ET")
        return self

    def draw(self, operators):
        self._pages[-1].append(operators)
        return self

    def lines(self, lines, x=60, y=None, size=10, face="plain", space=0):
        """They follow the last that were set, unless `y` is given."""
        self.y = y or self.y - space
        for line in lines:
            self.put(line, x, self.y, size, face)
            self.y -= 1.3 * size
        return self

    def leftwards(self, lines, right=400):
        for line in lines:
            self.lines([line[::-1]], x=right - width(line))
        return self

    def columns(self, columns, x=500, top=700):
        for number, column in enumerate(columns):
            for place, char in enumerate(column):
                if char != " ":
                    self.put(char, x - 16 * number, top - 10 * place)
        return self

    def new_page(self):
        self._pages.append([])
        self.y = 700
        return self

    def bytes(self):
        builder = Builder()
        texts = {code: char for char, code in self._codes.items()}
        for name, face in FACES.items():
            builder.resources.Font[f"/{name}"] = Dictionary(
                Type=Name.Font,
                Subtype=Name.Type1,
                BaseFont=Name(f"/{face}"),
                FirstChar=FIRST_CODE,
                LastChar=FIRST_CODE + len(texts) - 1,
                # Only "sans" is proportional.
                Widths=[advance(c) - 50 * (name == "sans" and c in "il") for c in self._codes],
                ToUnicode=builder.pdf.make_stream(cmap(texts)),
            )
        for content in self._pages:
            builder.page(*content)
        return builder.bytes()

    def open(self):
        return detofu.open(self.bytes(), trust_maps=True)

    def paragraphs(self):
        return self.open().extract_text(paragraphs=True).replace("\f", "").strip().split("\n\n")

    def markdown(self):
        return self.open().extract_text(markdown=True)

    def blocks(self):
        return [(block.kind, block.text) for page in self.open().pages for block in page.blocks]

    def _code(self, char):
        return self._codes.setdefault(char, bytes([FIRST_CODE + len(self._codes)]))
