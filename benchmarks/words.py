"""The scripts that are read by whole words: on real files, beside OCR, and in held-out families."""

from collections import Counter, defaultdict
from pathlib import Path

import pikepdf

import detofu
from benchmarks import scoring, tools
from benchmarks.corpus import Entry, entries, print_table
from benchmarks.word_pages import word_pages
from detofu._values.words import NASTALIQ
from detofu.values import DOUBTFUL
from training.words.vocabulary import LANGUAGES, Language

_BY_TAG = {language.tag: language for language in LANGUAGES if language.tag != "en"}
_EVERY = 4  # of the files are timed
_HELD_OUT_WORDS = 400


def report(corpus: Path, work: Path) -> None:
    has_ocr = all(tools.has_tesseract(_language(e).pack) for e in _entries(corpus, "broken"))
    phrases(corpus, "broken", has_ocr)
    phrases(corpus, "structure", with_ocr=False)
    if has_ocr:
        speed(corpus)
    held_out(work)


def phrases(corpus: Path, suite: str, with_ocr: bool) -> None:
    sums: dict[str, Counter] = defaultdict(Counter)
    for entry in _entries(corpus, suite):
        document = detofu.open(entry.path)
        row = {"files": 1, "flagged": scoring.is_flagged(document), "phrases": len(entry.phrases)}
        row["found"] = _found(entry, document.extract_text())
        row["by OCR"] = _found(entry, tools.run(_ocr(entry)).output) if with_ocr else 0
        words = document._analysis.words
        is_nastaliq = entry.language == "ur" and words and words.evidence.nastaliq
        for group in (NASTALIQ if is_nastaliq else _language(entry).script.name, "all"):
            sums[group].update(row)
    columns = ["files", "phrases", "found", *["by OCR"] * with_ocr, "flagged"]
    rows = ((name, *(total[column] for column in columns)) for name, total in sorted(sums.items()))
    print_table(f"words, {suite}", ["", *columns], rows)


def speed(corpus: Path) -> None:
    ours = theirs = 0.0
    sample = _entries(corpus, "broken")[::_EVERY]
    for entry in sample:
        ours += tools.run(tools.detofu(entry.path)).processor_seconds
        theirs += tools.run(_ocr(entry)).processor_seconds
    row = len(sample), f"{theirs:.1f} s", f"{ours:.1f} s", f"{theirs / ours:.1f}"
    print_table("words, processor time", ["files", "Tesseract", "detofu", "ratio"], [row])


def held_out(work: Path) -> None:
    """A page of random words in each script's held-out family, with no map."""
    rows = []
    for page in word_pages(work, _HELD_OUT_WORDS):
        if page.is_plain:
            truth = Counter(map(page.respelt, page.words))
            words = detofu.open(page.pdf).pages[0].words
            missed = (truth - Counter(page.respelt(word.text) for word in words)).total()
            kinds = Counter((page.respelt(w.text) in truth, w.confidence < DOUBTFUL) for w in words)
            counts = (kinds[is_right, doubtful] for is_right in (0, 1) for doubtful in (0, 1))
            rows.append((page.name, f"{1 - missed / truth.total():.1%}", *counts))
    kinds = ["wrong and sure", "wrong and doubtful", "right and sure", "right and doubtful"]
    print_table("words, held out", ["", "words right", *kinds], rows)


def _found(entry: Entry, text: str) -> int:
    return len(entry.phrases) - scoring.find_phrases(entry.phrases, text)["phrases_missed"]


def _ocr(entry: Entry) -> list[object]:
    with pikepdf.open(entry.path) as pdf:
        return tools.ocr(entry.path, _language(entry).pack, range(1, len(pdf.pages) + 1))


def _entries(corpus: Path, suite: str) -> list[Entry]:
    return [e for e in entries(corpus, suite) if e.language.partition("-")[0] in _BY_TAG]


def _language(entry: Entry) -> Language:
    return _BY_TAG[entry.language.partition("-")[0]]
