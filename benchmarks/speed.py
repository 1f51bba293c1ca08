"""Speed and memory, as ratios to a peer in the same run."""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import pikepdf

from benchmarks import tools
from benchmarks.corpus import entries, prepared, print_table

_LEDGER = Path(__file__).parent.parent / "examples" / "ledger.pdf"
_OCR_PAGES = 6


def report(corpus: Path, long: Path, work: Path) -> None:
    stripped, tenfold = prepared(long, "stripped", work / "long"), work / "long" / "tenfold.pdf"
    with pikepdf.open(stripped) as pdf:
        pages = len(pdf.pages)
        pdf.pages.extend(list(pdf.pages) * 9)
        pdf.save(tenfold)
    imports = [sys.executable, "-c", "import numpy, onnxruntime, pikepdf, pypdfium2"]
    plain, broken, healthy, trusting, start, ledger = _medians(
        [tools.pdfium(long), tools.detofu(stripped), tools.detofu(long),
         tools.detofu(long, "--trust-maps"), imports, tools.detofu(_LEDGER)]
    )  # fmt: skip
    sample = [1 + pages * (2 * n + 1) // (2 * _OCR_PAGES) for n in range(_OCR_PAGES)]
    ocr = tools.run(tools.tesseract(stripped, "ja", sample)).seconds / _OCR_PAGES * pages
    large = tools.run(tools.detofu(tenfold))
    one, two, folder_pages = _jobs(corpus, work)
    rows = [
        ("Tesseract at 300 dpi on the long file, stripped", "detofu", ocr, broken),
        ("detofu on the long file, stripped", "pypdfium2 on the original", broken, plain),
        ("detofu on the original", "pypdfium2", healthy, plain),
        ("the same with `--trust-maps`", "pypdfium2", trusting, plain),
        ("detofu on the ledger", "importing its four main libraries", ledger, start),
        (
            f"ten times the pages (peak memory {large.peak_mb:.0f} MB)",
            "the long file",
            large.seconds,
            broken,
        ),
        (f"the stripped corpus ({folder_pages} pages), `--jobs 1`", "`--jobs 2`", one, two),
    ]
    table = ((a, b, f"{x:.2f} s", f"{y:.2f} s", f"{x / y:.2f}") for a, b, x, y in rows)
    print_table("speed", ["this", "against", "its time", "that one's", "ratio"], table)


def _medians(commands: Sequence[Sequence[object]]) -> list[float]:
    """Taken in turn, so that a busy spell slows them all."""
    rounds = [[tools.run(command).seconds for command in commands] for _ in range(7)]
    return [median(times) for times in zip(*rounds, strict=True)]


def _jobs(corpus: Path, work: Path) -> tuple[float, float, int]:
    [folder] = {prepared(each.path, "stripped", work).parent for each in entries(corpus, "healthy")}
    seconds, results = [], []
    for jobs in (1, 2):
        with tempfile.TemporaryDirectory() as out:
            command = tools.detofu(folder, "--output-dir", out, "--jobs", jobs)
            seconds.append(tools.run(command, cores=jobs).seconds)
            results.append({file.name: file.read_bytes() for file in Path(out).iterdir()})
    if results[0] != results[1]:
        raise RuntimeError("the output depends on the number of jobs")
    return *seconds, sum(text.count(b"\f") for text in results[0].values())
