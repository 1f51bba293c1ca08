"""The scripts that are read by whole words: on real files, beside OCR, and in held-out families."""

import random
import re
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

import pikepdf

import detofu
from benchmarks import scoring, tools
from benchmarks.corpus import Entry, entries, print_table
from detofu.values import DOUBTFUL
from tests.builders.shaping import ShapingFace, typeset
from training.words.faces import faces
from training.words.vocabulary import LANGUAGES, Language, frequencies, listed_words

_BY_TAG = {language.tag: language for language in LANGUAGES if language.tag != "en"}
_EVERY = 4  # OCR is too slow for all of them
_HELD_OUT = "ar fa he hi bn ta te th bo gu pa or kn ml si km my lo am hy ka".split()
_LINES, _WORDS_PER_LINE = 50, 8


def report(corpus: Path, work: Path) -> None:
    for suite in ("broken", "structure"):
        phrases(corpus, suite)
    speed(corpus)
    held_out(work)


def phrases(corpus: Path, suite: str) -> None:
    sums: dict[str, Counter] = defaultdict(Counter)
    for entry in _entries(corpus, suite):
        document = detofu.open(entry.path)
        row = scoring.find_phrases(list(map(_bare, entry.phrases)), _bare(document.extract_text()))
        script = "Nastaliq" if entry.language == "ur" else _language(entry).script.name
        for group in (script, "all"):
            sums[group].update(row | {"files": 1, "flagged": scoring.is_flagged(document)})
    rows = (
        (name, t["files"], f"{t['phrases'] - t['phrases_missed']} of {t['phrases']}", t["flagged"])
        for name, t in sorted(sums.items())
    )
    print_table(f"words, {suite}", ["", "files", "phrases found", "`check` exits 6"], rows)


def speed(corpus: Path) -> None:
    ours = theirs = 0.0
    sample = _entries(corpus, "broken")[::_EVERY]
    for entry in sample:
        with pikepdf.open(entry.path) as pdf:
            pages = range(1, len(pdf.pages) + 1)
        ours += tools.run(tools.detofu(entry.path)).processor_seconds
        ocr = tools.ocr(entry.path, _language(entry).pack, pages)
        theirs += tools.run(ocr).processor_seconds
    row = len(sample), f"{theirs:.1f} s", f"{ours:.1f} s", f"{theirs / ours:.1f}"
    print_table("words, processor time", ["files", "Tesseract", "detofu", "ratio"], [row])


def held_out(work: Path) -> None:
    """A page of random words in each script's held-out family, with no map."""
    paths = {
        face.style: face.path for face in faces(work) if face.held_out and _is_plain(face.path)
    }
    rows = []
    for language in map(_BY_TAG.__getitem__, _HELD_OUT):
        face = ShapingFace(paths[language.script.code])
        words = _words(language, face, work)
        lines = (words[at : at + _WORDS_PER_LINE] for at in range(0, len(words), _WORDS_PER_LINE))
        [page] = detofu.open(typeset(face, "\n".join(map(" ".join, lines)), size=4)).pages
        wrong = [word for word in page.words if word.text not in words]
        missed = (Counter(words) - Counter(word.text for word in page.words)).total()
        doubted = sum(word.confidence < DOUBTFUL for word in wrong)
        rows.append((language.tag, f"{1 - missed / len(words):.1%}", len(wrong), doubted))
    print_table("words, held out", ["", "words right", "wrong words", "of them doubtful"], rows)


def _is_plain(path: Path) -> bool:
    return not re.search("Bold|Oblique|Italic|Thin|[37]00", path.name)


def _words(language: Language, face: ShapingFace, work: Path) -> list[str]:
    shares = frequencies(language, work) or dict.fromkeys(listed_words(language, work), 1.0)
    usable = [word for word in shares if face.characters.issuperset(word)]
    drawn = random.Random(0).choices(
        usable, [shares[w] for w in usable], k=_LINES * _WORDS_PER_LINE
    )
    return [unicodedata.normalize("NFC", word) for word in drawn]


def _entries(corpus: Path, suite: str) -> list[Entry]:
    return [e for e in entries(corpus, suite) if e.language.partition("-")[0] in _BY_TAG]


def _language(entry: Entry) -> Language:
    return _BY_TAG[entry.language.partition("-")[0]]


def _bare(text: str) -> str:
    """Without joiners, direction marks and kashida."""
    return "".join(c for c in text if c != "\u0640" and unicodedata.category(c) != "Cf")
