"""Score Markdown against the blocks that a PDF's tags give. Each score is from 0 to 1."""

import re
import unicodedata
from collections import Counter
from html.parser import HTMLParser
from itertools import pairwise, zip_longest
from typing import Any

from markdown_it import MarkdownIt
from rapidfuzz.distance import Levenshtein

Entry = dict[str, Any]
Table = list[list[str]]
ALIKE = str.maketrans(
    "〜∼−‐‑‒–―─━·•∙⋅‧⦁◯〇’‘”“∆⻄⻑⻘⻝⻩⻭⻯⻲⺠⻤⻫⻨⻣⺟",
    "~~-----———・・・・・・○○''\"\"Δ西長青食黄歯竜亀民鬼斉麦骨母",
)
BULLETS = "・○●◦■□▪▫◆◇❖➢➤►▶▸‣✓✔*\ue000-\uf8ff"
LABEL = (
    r"\(?(?:\d{1,3}(?:\.\d{1,2})*|[a-zA-Zа-яα-ω]|[ivxIVX]{1,4})(?:[.)](?!\d)|、)"
    r"|\d{1,2}(?:\.\d{1,2})*(?=\s)"
)
MARKER = re.compile(rf"^(?:\s*(?:[{BULLETS}]|[-+o§](?=\s)|{LABEL}))+")
BLOCKS = set("p li ul ol div pre blockquote caption figcaption dt dd hr h1 h2 h3 h4 h5 h6".split())
MARKUP = BLOCKS | set("table thead tbody tfoot tr td th br a img span".split())
MARKUP |= set("b i u s em strong code sub sup mark del".split())


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).translate(ALIKE))


def bare(text: str) -> str:
    """Without white space, stray markup, bullets, and hyphens that may have ended a line."""
    plain = re.sub(rf"(?<!\S)-(?=\s+[^\W\d])|[{BULLETS}_^~`\\]", "", fold(text))
    plain = "".join(c for c in plain if not c.isspace() and unicodedata.category(c) != "Cf")
    return re.sub(r"(?<=[^\W\d])-(?=[^\W\d])", "", plain) or "•" * bool(
        re.search(f"[{BULLETS}]", fold(text))
    )  # a tick fills a cell


def unlisted(text: str) -> str:
    """Bare, and without a list's marker or a section's number."""
    return re.sub(r"^[\d.]+(?=\D)", "", bare(MARKER.sub("", fold(text))))


class Output(HTMLParser):
    """Markdown as blocks of text and grids. A merged cell's text stands in its first place."""

    def __init__(self, markdown: str) -> None:
        super().__init__()
        self.blocks: list[list[str]] = [["p", ""]]  # tag and text
        self.tables: list[Table] = []
        self.depth, self.column, self.taken = 0, -1, set[tuple[int, int]]()
        self.feed(
            MarkdownIt("commonmark")
            .enable(["table", "strikethrough"])
            .render(markdown.replace("\f", "\n\n"))
        )
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.depth += tag == "table"
        if tag == "table" and self.depth == 1:
            self.tables.append([])
            self.column, self.taken = -1, set()
        elif tag == "tr" and self.depth == 1:
            self.tables[-1].append([])
            self.column = -1
        elif tag in ("td", "th") and self.depth == 1 and self.tables[-1]:
            y, row = len(self.tables[-1]), self.tables[-1][-1]
            self.column += 1
            while (y, self.column) in self.taken:
                self.column += 1
            row += [""] * (self.column + 1 - len(row))
            down, across = (
                int(n) if (n := dict(attrs).get(key) or "").isdecimal() else 1
                for key in ("rowspan", "colspan")
            )
            self.taken |= {(y + i, self.column + j) for i in range(down) for j in range(across)}
        elif tag in BLOCKS and not self.depth:
            self.blocks.append([tag, ""])
        elif tag in BLOCKS or tag == "br":
            self.handle_data("\n")
        elif tag not in MARKUP:  # the page's own <words>
            self.handle_data(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        self.depth -= tag == "table" and self.depth > 0
        if not self.depth and (tag in BLOCKS or tag == "table"):
            self.blocks.append(["p", ""])
        elif tag not in MARKUP:
            self.handle_data(f"</{tag}>")

    def handle_data(self, data: str) -> None:
        if self.depth and self.column >= 0:
            self.tables[-1][-1][-1] += data
        else:
            self.blocks[-1][1] += data


def match(wanted: list[str], given: list[str]) -> tuple[list[str], list[str]]:
    """Pair off texts that differ in at most a tenth, and ten characters. Returns the others."""
    lost, spare = (
        list((Counter(wanted) - Counter(given)).elements()),
        list((Counter(given) - Counter(wanted)).elements()),
    )
    for text in list(lost):
        limit = min(len(text) // 10, 10)
        edits, nearest = min(
            ((Levenshtein.distance(text, other, score_cutoff=limit), other) for other in spare),
            default=(limit + 1, ""),
        )
        if edits <= limit:
            lost.remove(text)
            spare.remove(nearest)
    return lost, spare


def f1(wanted: int, lost: list[Any], spare: list[Any]) -> float:
    found = wanted - len(lost)
    return 2 * found / (2 * found + len(lost) + len(spare))


def texts(entry: Entry, *kinds: str) -> list[str]:
    return [block["text"] for block in entry["blocks"] if block["kind"] in kinds]


def grids(entry: Entry) -> list[Table]:
    return [block["grid"] for block in entry["blocks"] if block["kind"] == "table"]


def cells(tables: list[Table]) -> list[str]:
    return [cell for table in tables for row in table for cell in row]


def score_paragraphs(entry: Entry, output: Output) -> float:
    """A spare block that belongs to a heading, a table or the furniture counts only there."""
    kinds = ["paragraph", "item", "caption", "note"] + ["heading"] * (
        "headings" not in entry["scored"]
    )
    wanted = list(filter(None, map(unlisted, texts(entry, *kinds))))
    lost, spare = match(wanted, [text for _, block in output.blocks if (text := unlisted(block))])
    prose = "".join(wanted)
    other = "".join(
        map(
            bare,
            texts(entry, "heading", "figure")
            + cells(grids(entry))
            + entry["furniture"]
            + entry["untagged"],
        )
    )

    def elsewhere(text: str) -> bool:
        runs = [text[i : i + 4] for i in range(max(1, len(text) - 3))]
        return sum(run in other for run in runs) >= max(1, sum(run in prose for run in runs))

    return f1(len(wanted), lost, [text for text in spare if not elsewhere(text)])


def neighbours(tables: list[Table]) -> Counter[tuple[str, str, str]]:
    """Each filled cell with the next filled cell to its right, and with the next below it."""
    pairs: Counter[tuple[str, str, str]] = Counter()
    for table in tables:
        for direction, lines in (("right", table), ("below", zip_longest(*table, fillvalue=""))):
            for line in lines:
                pairs.update((direction, *pair) for pair in pairwise(filter(None, map(bare, line))))
    return pairs


def score_tables(entry: Entry, output: Output) -> float:
    want, got = neighbours(grids(entry)), neighbours(output.tables)
    return f1(want.total(), list((want - got).elements()), list((got - want).elements()))


def score_headings(entry: Entry, output: Output) -> float:
    wanted = list(filter(None, map(unlisted, texts(entry, "heading"))))
    return f1(
        len(wanted),
        *match(
            wanted,
            [
                text
                for tag, block in output.blocks
                if re.fullmatch(r"h\d", tag) and (text := unlisted(block))
            ],
        ),
    )


def score_furniture(entry: Entry, output: Output) -> float:
    """A piece was left in if the output has it more often than the body, in new surroundings."""
    true = [
        fold(text)
        for block in entry["blocks"]
        for text in (cells([block["grid"]]) if "grid" in block else [block["text"]])
    ]
    written = [fold(text) for _, text in output.blocks] + [
        fold(text) for text in cells(output.tables)
    ]
    body, kept = "".join(map(bare, true)), list[str]()
    wanted = Counter(filter(None, map(bare, entry["furniture"])))
    for piece, count in wanted.items():
        pattern = re.compile(
            r"(?<![\d.,])" * piece[0].isdigit()
            + r"[\W_]*?".join(map(re.escape, piece))
            + r"(?![.,]?\d)" * piece[-1].isdigit()
        )
        found = [
            (bare(text[: m.start()])[-4:], bare(text[m.end() :])[:4])
            for text in written
            for m in pattern.finditer(text)
        ]
        if len(piece) > 8:
            extra = len(found) - sum(len(pattern.findall(text)) for text in true)
        else:  # a page number is also a cell, or a part of a sentence
            strange = sum(
                bool(a or b) and not (a and a + piece in body) and not (b and piece + b in body)
                for a, b in found
            )
            alone = found.count(("", "")) - sum(bare(text) == piece for text in true)
            surplus = len(found) - sum(len(pattern.findall(text)) for text in true)
            apart = sum(bare(text) == piece for _, text in output.blocks)
            extra = max(min(alone, apart), min(strange + max(alone, 0), surplus))
        kept += [piece] * min(count, extra)
    return 1 - len(kept) / wanted.total()


SCORERS = {
    "paragraphs": score_paragraphs,
    "headings": score_headings,
    "furniture": score_furniture,
    "tables": score_tables,
}
