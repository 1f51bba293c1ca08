"""Compare a tool's text with the truth."""

import re
import unicodedata
from collections import Counter
from pathlib import Path

import pikepdf
import pypdfium2 as pdfium
from pdfminer.high_level import extract_text

from detofu._pipeline import parse
from detofu._report.verdicts import verdict
from detofu.api import Document, analysis_of
from detofu.settings import Limits

# Characters that fonts draw alike and that producers map at will. Applied after NFKC.
ALIKE = str.maketrans(
    "〜∼−‐‑‒–―─━·•∙⋅‧⦁◯〇\\’‘”“∆⋯⻄⻑⻘⻝⻩⻭⻯⻲⺠⻤⻫⻨⻣⺟",
    "~~-----———・・・・・・○○¥''\"\"Δ…西長青食黄歯竜亀民鬼斉麦骨母",
)
_TOKEN = re.compile(r"[0-9]+(?:[.,][0-9]+)*|[A-Za-z\u00c0-\u052f\uac00-\ud7a3]+")
_RUN = 4  # characters


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).translate(ALIKE))


def known(char: str) -> bool:
    return char != "\ufffd" and unicodedata.category(char)[0] not in "CZ"


def pdfium_text(path: Path, password: str | None = None) -> str:
    with pdfium.PdfDocument(path, password=password) as pdf:
        return "\n".join(page.get_textpage().get_text_range() for page in pdf)


def unseen_text(path: Path) -> str:
    """What PDFium gives although no viewer shows it, since it is clipped away or switched off."""
    with pikepdf.open(path) as pdf:
        found = parse(pdf, range(1, len(pdf.pages) + 1), Limits())
    claims = (found.glyphs[glyph].given for marks in found.hidden for glyph in marks.glyphs)
    return "".join(claim.text for claim in claims if claim)


def compare(truth: str, output: str, unseen: str = "") -> dict[str, int]:
    """Compare as bags, so that reading order and layout do not count for or against a tool."""
    want, got = (Counter(filter(known, fold(text))) for text in (truth, output))
    unknown_in_truth = sum(not known(c) and not c.isspace() for c in truth)
    missed, extra = want - got - Counter(fold(unseen)), got - want
    words, got_words = (Counter(re.findall(r"[^\W\d_]{2,}", fold(t))) for t in (truth, output))
    return {
        "chars": want.total(),
        "missed": missed.total(),
        "unseen": (want - got).total() - missed.total(),
        "wrong": max(0, extra.total() - unknown_in_truth),
        "digits": sum(want[d] for d in "0123456789"),
        "digits_missed": sum(missed[d] for d in "0123456789"),
        "words": words.total(),
        "words_missed": (words - got_words).total(),
    }


def compare_flow(source: Path, output: str) -> dict[str, int]:
    """Spaces and order, judged only where PDFium and pdfminer agree about the original."""
    first, second = pdfium_text(source), extract_text(source)
    tokens = _tokens(first) & _tokens(second)
    runs = _runs(first.splitlines()) & _runs(second.splitlines())
    return {
        "tokens": tokens.total(),
        "tokens_missed": (tokens - _tokens(output)).total(),
        "runs": runs.total(),
        "runs_missed": (runs - _runs([output])).total(),
    }


def _tokens(text: str) -> Counter[str]:
    """Numbers, and the words of scripts that are written with spaces."""
    return Counter(_TOKEN.findall(fold(text)))


def _runs(lines: list[str]) -> Counter[str]:
    flat = ("".join(filter(known, fold(line))) for line in lines)
    return Counter(line[at : at + _RUN] for line in flat for at in range(len(line) - _RUN + 1))


def find_phrases(phrases: list[str], output: str) -> dict[str, int]:
    flat, wanted = bare(output), list(map(bare, phrases))
    lost = [phrase for phrase in wanted if phrase not in flat]
    return {
        "phrases": len(phrases),
        "phrases_missed": len(lost),
        "letters": sum(map(len, wanted)),
        "letters_missed": sum(_edits(phrase, flat) for phrase in lost),
    }


def bare(text: str) -> str:
    """Without white space, joiners, direction marks and kashida."""
    solid = "".join(fold(text).replace("\u0640", "").split())
    return "".join(char for char in solid if unicodedata.category(char) != "Cf")


def _edits(phrase: str, text: str) -> int:
    """The fewest that turn some stretch of the text into the phrase."""
    row = [0] * (len(text) + 1)
    for count, wanted in enumerate(phrase, 1):
        above, row = row, [count]
        for at, char in enumerate(text):
            row.append(min(above[at] + (char != wanted), above[at + 1] + 1, row[at] + 1))
    return min(row)


def looks_the_same(before: Path, after: Path, password: str | None) -> bool:
    def pixels(path: Path) -> list[bytes]:
        with pdfium.PdfDocument(path, password=password) as pdf:
            return [str(len(pdf)).encode()] + [
                bytes(pdf[i].render().buffer) for i in range(min(len(pdf), 5))
            ]

    return pixels(before) == pixels(after)


def is_flagged(document: Document) -> int:
    """1 if `detofu check` exits with 6 on the document, and otherwise 0."""
    return int(verdict(analysis_of(document), document.findings)["broken"])
