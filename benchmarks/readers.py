"""What five other readers copy from each broken file, before and after its repair."""

import hashlib
import json
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import pymupdf
from pdfminer.high_level import extract_text

import detofu
from benchmarks import scoring
from benchmarks.corpus import Entry, entries, print_table

_PDFJS = "pdfjs-dist@5.6.205"
_BETWEEN_WORDS = re.compile(r"[\s!-@\[-`{-~،؛؟।॥“”‘’«»\u200e\u200f\u202a-\u202e]+")
_FILLERS = "\u2060\u00ad"  # invisible characters that may stand for a glyph without text

Reader = Callable[[list[Path]], list[str]]


def report(corpus: Path, work: Path) -> None:
    files = entries(corpus, "broken")
    repairs = [_repair(entry, work / "repaired") for entry in files]
    compare(files, [path for path, _, _ in repairs], [text for _, text, _ in repairs], work)
    changed = [path.name for path, _, changes_again in repairs if changes_again]
    print(f"\nA second repair changes {len(changed)} of {len(files)} files.", *changed)


def compare(files: list[Entry], repaired: list[Path], truths: list[str], work: Path) -> None:
    """Phrases are those of the corpus. Words are those that detofu reads in the broken file."""
    rows, worse = [], []
    for name, reader in _readers(work).items():
        cache = work / "readings" / name
        before = _cached(reader, [entry.path for entry in files], cache)
        after = _cached(reader, repaired, cache)
        sums: dict[str, Counter] = defaultdict(Counter)
        for entry, truth, *texts in zip(files, truths, before, after, strict=True):
            old, new = (_score(entry, truth, text) for text in texts)
            sums["before"].update(old)
            sums["after"].update(new)
            if new["found"] < old["found"]:
                worse.append(f"{name} on {entry.path.name}: {old['found']} to {new['found']}")
        phrases = (f"{t['found']} of {t['phrases']}" for t in sums.values())
        words = (f"{t['whole'] / t['words']:.1%}" for t in sums.values())
        rows.append([name, *phrases, *words, sums["after"]["joiners"]])
    head = ["", "phrases before", "after", "whole words before", "after", "fillers after"]
    print_table(f"other readers, on {len(files)} broken files", head, rows)
    print(f"\nFewer phrases than before: {len(worse)} readings.", *worse, sep="\n")


def _repair(entry: Entry, folder: Path) -> tuple[Path, str, bool]:
    """The repaired file, the true text, and whether a second repair changes the file."""
    folder.mkdir(parents=True, exist_ok=True)
    document = detofu.open(entry.path)
    data = document.to_bytes(invalidate_signatures=True)
    (path := folder / entry.path.name).write_bytes(data)
    return path, document.extract_text(), detofu.open(data).to_bytes() != data


def _score(entry: Entry, truth: str, text: str) -> dict[str, int]:
    words = _words(truth)
    return {
        "phrases": len(entry.phrases),
        "found": sum(scoring.bare(phrase) in scoring.bare(text) for phrase in entry.phrases),
        "words": words.total(),
        "whole": (words & _words(text)).total(),
        "joiners": max(sum(text.count(each) - truth.count(each) for each in _FILLERS), 0),
    }


def _words(text: str) -> Counter[str]:
    """As a search would find them. Ideographs have no spaces to go by, and are left out."""
    words = _BETWEEN_WORDS.split(scoring.fold(text).replace("\u0640", ""))
    return Counter(word for word in words if len(word) > 1 and max(word) < "\u2e80")


def _cached(reader: Reader, files: list[Path], folder: Path) -> list[str]:
    """A file is read only once for each content that it has had."""
    folder.mkdir(parents=True, exist_ok=True)
    stores = [folder / hashlib.sha256(file.read_bytes()).hexdigest() for file in files]
    if new := {at: file for at, file in zip(stores, files, strict=True) if not at.exists()}:
        for store, text in zip(new, reader(list(new.values())), strict=True):
            store.write_text(text, "utf-8", "replace")
    return [store.read_text("utf-8") for store in stores]


def _readers(work: Path) -> dict[str, Reader]:
    return {
        "PDFium": lambda files: list(map(scoring.pdfium_text, files)),
        "Poppler": lambda files: [_output(["pdftotext", file, "-"]) for file in files],
        "MuPDF": lambda files: list(map(_mupdf, files)),
        "pdf.js": lambda files: _pdfjs(files, work / "js"),
        "pdfminer": lambda files: list(map(extract_text, files)),
    }


def _mupdf(file: Path) -> str:
    with pymupdf.open(file) as pdf:
        return "\n".join(page.get_text() for page in pdf)


def _pdfjs(files: list[Path], folder: Path) -> list[str]:
    if not (folder / "node_modules").exists():
        _output(["npm", "install", "--omit=optional", "--prefix", folder, _PDFJS])
    script = Path(__file__).with_name("pdfjs.mjs")
    return json.loads(_output(["node", script, *(file.resolve() for file in files)], folder))


def _output(command: list[object], folder: Path | None = None) -> str:
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, check=True)
    return done.stdout.decode(errors="replace")
