"""Compare a tool's text with the truth."""

import re
import unicodedata
from collections import Counter
from pathlib import Path

import pypdfium2 as pdfium

# Characters that fonts draw alike and that producers map at will. Applied after NFKC.
ALIKE = str.maketrans(
    "〜∼−‐‑‒–―─━·•∙⋅‧⦁◯〇\\’‘”“∆⋯⻄⻑⻘⻝⻩⻭⻯⻲⺠⻤⻫⻨⻣⺟",
    "~~-----———・・・・・・○○¥''\"\"Δ…西長青食黄歯竜亀民鬼斉麦骨母",
)


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).translate(ALIKE))


def known(char: str) -> bool:
    return char != "\ufffd" and unicodedata.category(char)[0] not in "CZ"


def pdfium_text(path: Path, password: str | None = None) -> str:
    with pdfium.PdfDocument(path, password=password) as pdf:
        return "\n".join(page.get_textpage().get_text_range() for page in pdf)


def compare(truth: str, output: str) -> dict[str, int]:
    """Compare as bags, so that reading order and layout do not count for or against a tool."""
    want, got = (Counter(filter(known, fold(text))) for text in (truth, output))
    unknown_in_truth = sum(not known(c) and not c.isspace() for c in truth)
    missed, extra = want - got, got - want
    words, got_words = (Counter(re.findall(r"[^\W\d_]{2,}", fold(t))) for t in (truth, output))
    return {
        "chars": want.total(),
        "missed": missed.total(),
        "wrong": max(0, extra.total() - unknown_in_truth),
        "digits": sum(want[d] for d in "0123456789"),
        "digits_missed": sum(missed[d] for d in "0123456789"),
        "words": words.total(),
        "words_missed": (words - got_words).total(),
    }


def find_phrases(phrases: list[str], output: str) -> dict[str, int]:
    flat = "".join(fold(output).split())
    lost = [p for p in phrases if "".join(fold(p).split()) not in flat]
    return {"phrases": len(phrases), "phrases_missed": len(lost)}


def looks_the_same(before: Path, after: Path, password: str | None) -> bool:
    def pixels(path: Path) -> list[bytes]:
        with pdfium.PdfDocument(path, password=password) as pdf:
            return [str(len(pdf)).encode()] + [
                bytes(pdf[i].render().buffer) for i in range(min(len(pdf), 5))
            ]

    return pixels(before) == pixels(after)
