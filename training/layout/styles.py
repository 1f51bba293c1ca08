"""Seeded choices that hold through one document. Some are kept for the held-out split alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from training.layout import fonts
from training.layout.corpus import RIGHT_TO_LEFT, SHARES

T = TypeVar("T")

_GENRES = {"paper": 18, "book": 9, "manual": 15, "report": 20, "magazine": 10, "accounts": 23}
_GENRES |= {"form": 5}
_COLUMNS = {"paper": {1: 4, 2: 6}, "magazine": {2: 5, 3: 5}, "report": {1: 8, 2: 2}}
_COLUMNS |= {"manual": {1: 8, 2: 2}, "accounts": {1: 12, 2: 1}}
_RULES = {"grid": 22, "booktabs": 20, "none": 12, "zebra": 9, "rows": 12, "heading": 8}
_RULES |= {"columns": 7, "accounting": 10}
_HEADINGS = {"size": 4, "size-weight": 9, "weight": 4, "capitals": 3, "colour": 2, "number": 1}
_HEADINGS |= {"band": 1, "centred": 2}
_TEX_CLASSES = ("article", "article", "scrartcl", "IEEEtran", "amsart")
_TEX_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nb", "id")
_ACCENTS = "1f3864 2e74b5 0b5394 990000 b45f06 38761d 006b6b 674ea7 e0301e 555555".split()
_TINTS = "eeeeee dddddd f5f5f5 dbe5f1 e2efda fff2cc fde9d9 d9eeff".split()

HELD_OUT_RULES = "inner"
HELD_OUT_HEADINGS = "underlined"
HELD_OUT_TEX_CLASSES = ("llncs", "elsarticle")


def pick(chance: Random, weights: Mapping[T, float]) -> T:
    return chance.choices(list(weights), list(weights.values()))[0]


@dataclass(frozen=True)
class Style:
    producer: str
    language: str
    genre: str
    page: tuple[float, float]
    margins: tuple[float, float, float]  # top, sides, bottom
    note_margin: float  # room for margin notes, beside the text
    columns: int
    gutter: float
    font: str
    heading_font: str
    code_font: str
    size: float
    leading: float
    justified: bool
    indent: float
    paragraph_gap: float
    ink: str
    accent: str
    tint: str
    headings: str
    rules: str
    tex_class: str
    bare_first_page: bool
    header_rule: bool
    first_page_number: int

    @property
    def right_to_left(self) -> bool:
        return self.language in RIGHT_TO_LEFT

    @property
    def text_width(self) -> float:
        return self.page[0] - 2 * self.margins[1] - self.note_margin

    @property
    def column_width(self) -> float:
        return (self.text_width - self.gutter * (self.columns - 1)) / self.columns

    @property
    def text_height(self) -> float:
        return self.page[1] - self.margins[0] - self.margins[2]


def draw_language(chance: Random, producer: str) -> str:
    shares = SHARES
    if producer == "pdftex":
        shares = {language: SHARES[language] for language in _TEX_LANGUAGES}
    elif producer == "libreoffice":
        shares = {tag: share for tag, share in SHARES.items() if tag not in RIGHT_TO_LEFT}
    return pick(chance, shares)


def draw_style(chance: Random, producer: str, language: str, held_out: bool = False) -> Style:
    is_tex = producer == "pdftex"
    genre = pick(chance, _GENRES | ({"paper": 80, "accounts": 12} if is_tex else {}))
    columns = min(pick(chance, _COLUMNS.get(genre, {1: 1})), 2 if is_tex else 3)
    page = chance.choice([(595, 842), (595, 842), (612, 792)])
    if genre == "book":
        page = chance.choice([(432, 648), (420, 595), (499, 709), page])
    elif genre in ("accounts", "report") and not is_tex and chance.random() < 0.12:
        page = page[1], page[0]
    sides = chance.uniform(36, 60 if columns > 1 or page[0] < 500 else 92)
    has_notes = columns == 1 and page[0] > 490 and genre in ("book", "manual", "paper")
    has_notes = has_notes and language not in RIGHT_TO_LEFT and chance.random() < 0.3
    size = chance.choice([8.5, 9, 9.5, 10, 10] if columns > 1 else [9, 10, 10, 10.5, 11, 11, 12])
    families = fonts.families(language, held_out)
    font = chance.choice(families)
    indented = chance.random() < (0.75 if genre in ("paper", "book", "magazine") else 0.25)
    spaced = not indented or chance.random() < 0.25
    leading = chance.choice([1.15, 1.2, 1.2, 1.25, 1.3, 1.4, 1.5, 1.5 if columns > 1 else 1.9])
    headings, rules = pick(chance, _HEADINGS), pick(chance, _RULES)
    if is_tex and chance.random() < 0.6:
        headings = "class"
    if producer == "typst" and language in ("ja", "zh"):
        headings = "size"  # these fonts have no bold, and Typst makes none up
    if genre == "paper" and chance.random() < 0.4:
        rules = "booktabs"
    if held_out:
        headings = chance.choice([headings, headings, HELD_OUT_HEADINGS])
        rules = chance.choice([rules, rules, HELD_OUT_RULES])
    return Style(
        producer=producer,
        language=language,
        genre=genre,
        page=page,
        margins=(round(chance.uniform(44, 92)), round(sides), round(chance.uniform(46, 90))),
        note_margin=round(chance.uniform(85, 125)) if has_notes else 0,
        columns=columns,
        gutter=round(chance.uniform(10, 26)),
        font=font,
        heading_font=chance.choice([font, chance.choice(families)]),
        code_font=chance.choice(fonts.MONOSPACED),
        size=chance.choice([10, 10, 11]) if is_tex else size,
        leading=1.2 if is_tex else leading + 0.2 * (language in ("ja", "zh", "ko", "ar", "fa")),
        justified=chance.random() < (0.85 if is_tex or columns > 1 else 0.4),
        indent=round(size * chance.choice([1, 1, 1.5, 2, 3])) if indented else 0,
        paragraph_gap=round(size * chance.uniform(0.35, 1.2)) if spaced else 0,
        ink=chance.choice(["000000"] * 5 + ["231f20", "333333"]),
        accent=chance.choice(_ACCENTS),
        tint=chance.choice(_TINTS),
        headings=headings,
        rules=rules,
        tex_class=chance.choice(HELD_OUT_TEX_CLASSES if held_out else _TEX_CLASSES) * is_tex,
        bare_first_page=chance.random() < 0.35,
        header_rule=chance.random() < 0.3,
        first_page_number=chance.choice([1, 1, chance.randint(2, 40), chance.randint(40, 900)]),
    )
