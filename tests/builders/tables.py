"""Set tables, and things that look like them."""

import string

import detofu
from tests.builders.documents import Builder
from tests.builders.fonts import face

SIZE = 10
STOCK = [
    ["Item", "Orders", "Firms", "Value"],
    ["Machine tools", "86", "62", "352,160"],
    ["Cable", "140", "71", "1,098,475"],
    ["Nickel alloy", "9", "8", "-27,013"],
    ["Tyres", "53", "40", "610,904"],
]
_CHARACTERS = {
    "serif": string.ascii_letters + string.digits + string.punctuation + " ",
    "mincho": string.digits + ",() 合計電力機械工場出荷年月市人口船一二十、。はのにでた",
}


class Sheet:
    """Pages, one after the other. Rules and shading follow the table that was set last."""

    def __init__(self, typeface="serif", texts=None):
        """`texts` gives some characters another text in the font's map."""
        self.builder, self._face, self._content = Builder(), face(typeface), []
        self._font = self.builder.font(typeface, _CHARACTERS[typeface]).map(self.builder.pdf, texts)

    def draw(self, content):
        self._content.append(content)
        return self

    def width(self, text):
        return sum(self._face[char].advance for char in text) * SIZE / 1000

    def put(self, text, x, y, align=0, matrix="1 0 0 1"):
        """`align` is 0 to begin at x, 0.5 to be centred on it, and 1 to end there."""
        for number, line in enumerate(text.split("\n")):
            place = f"{x - align * self.width(line)} {y - 1.2 * SIZE * number}"
            shown = f"{self._font.string(line)} Tj"
            self.draw(f"BT {self._font.resource} {SIZE} Tf {matrix} {place} Tm {shown} ET")
        return self

    def table(self, rows, left=50, top=700, widths=(100, 70), pitch=20, align=1):
        """The last width is that of all further columns, which have the alignment given."""
        self.xs, self.ys = [left], [top]
        for column in range(len(rows[0])):
            self.xs.append(self.xs[-1] + widths[min(column, len(widths) - 1)])
        for row in rows:
            for column, text in enumerate(row):
                share, start, end = align * (column > 0), *self.xs[column : column + 2]
                self.put(text, start + 4 + share * (end - start - 8), self.ys[-1] - 14, share)
            self.ys.append(self.ys[-1] - pitch - 12 * max(text.count("\n") for text in row))
        return self

    def across(self, *rows, first=0, last=-1):
        for row in rows:
            self.draw(f"{self.xs[first]} {self.ys[row]} m {self.xs[last]} {self.ys[row]} l S")
        return self

    def down(self, *columns, first=0, last=-1):
        for x in (self.xs[column] for column in columns):
            self.draw(f"{x} {self.ys[first]} m {x} {self.ys[last]} l S")
        return self

    def grid(self):
        return self.across(*range(len(self.ys))).down(*range(len(self.xs)))

    def shade(self, *rows, colour="0.9 g"):
        """Behind all that is there."""
        for row in rows:
            size = f"{self.xs[-1] - self.xs[0]} {self.ys[row + 1] - self.ys[row]}"
            self._content.insert(0, f"q {colour} {self.xs[0]} {self.ys[row]} {size} re f Q")
        return self

    def next_page(self):
        self.builder.page(*self._content)
        self._content = []
        return self

    def bytes(self, matrix="1 0 0 1 0 0", rotate=0):
        self.builder.page(f"{matrix} cm", *self._content).Rotate = rotate
        return self.builder.bytes()

    def tables(self, **options):
        return detofu.open(self.bytes(**options), trust_maps=True).pages[0].tables

    def rows(self, **options):
        return [table.rows for table in self.tables(**options)]
