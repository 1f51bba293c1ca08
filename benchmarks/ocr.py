"""What --ocr costs, in processor time: on files without scans, and on scans beside OCRmyPDF."""

import os
import sys
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import pypdfium2

import detofu
from benchmarks import tools
from benchmarks.corpus import entries, print_table

_MOST_FILES, _SCANNED_PAGES, _DPI = 10, 3, 200
# Without PDF/A and optimisation, which are work that detofu does not do either.
_OCRMYPDF = [sys.executable, "-m", "ocrmypdf", "-q", "-j1", "-O0", "--output-type", "pdf"]


def report(corpus: Path, work: Path, rounds: int) -> None:
    """Each time is the least of `rounds` runs."""
    if find_spec("ocrmypdf") is None:
        print("\nOCRmyPDF is not installed, so the figures for --ocr are left out.")
        return
    if not (tools.is_installed("time") and tools.has_tesseract("eng")):
        return
    healthy = entries(corpus, "healthy")
    files = list(islice((each.path for each in healthy if not _has_scans(each.path)), _MOST_FILES))
    english = [entry.path for entry in healthy if entry.language == "en"]
    scan = _scanned(english[:_SCANNED_PAGES], work / "scan.pdf")
    repair = [sys.executable, "-m", "detofu", "repair", "--ocr", "--force"]
    without, with_ocr, alone, text, repaired = _least(
        rounds,
        tools.detofu(*files),
        tools.detofu(*files, "--ocr"),
        [*_OCRMYPDF, scan, os.devnull],
        tools.detofu(scan, "--ocr"),
        [*repair, scan, work / "scan.repaired.pdf"],
    )
    rows = [
        (f"`text --ocr` on {len(files)} files without scans", "`text`", with_ocr, without),
        ("`text --ocr` on scanned pages", "OCRmyPDF", text, alone),
        ("`repair --ocr` on scanned pages", "OCRmyPDF", repaired, alone),
    ]
    table = ((a, b, f"{x:.2f} s, {y:.2f} s", f"{x / y:.2f}") for a, b, x, y in rows)
    print_table("ocr", ["this", "against", "processor times", "ratio"], table)


def _has_scans(file: Path) -> bool:
    return any(page.confidence == 0 for page in detofu.open(file, trust_maps=True).pages)


def _scanned(files: list[Path], target: Path) -> Path:
    """A PDF with a picture of each file's first page."""
    pages = (pypdfium2.PdfDocument(file)[0].render(_DPI / 72, grayscale=True) for file in files)
    first, *others = (page.to_pil().copy() for page in pages)
    target.parent.mkdir(parents=True, exist_ok=True)
    first.save(target, resolution=_DPI, save_all=True, append_images=others)
    return target


def _least(rounds: int, *commands: list[object]) -> list[float]:
    """The commands take turns, so that a busy spell slows them all."""
    times = [[tools.run(command).processor_seconds for command in commands] for _ in range(rounds)]
    return list(map(min, zip(*times, strict=True)))
