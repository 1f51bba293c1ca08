"""Speed and memory, as ratios to a peer in the same run."""

import sys
from dataclasses import replace
from pathlib import Path

import pikepdf

from benchmarks import tools
from benchmarks.corpus import entries, prepared, print_table
from benchmarks.tools import Run

_LEDGER = Path(__file__).parent.parent / "examples" / "ledger.pdf"
_OCR_PAGES = 6

_Row = tuple[str, str, Run, Run]  # what is timed, against what, and their runs


def report(corpus: Path, long: Path, work: Path, rounds: int) -> None:
    """Each time is the best of `rounds` runs, or of a third as many for the slowest commands."""
    if not tools.is_installed("time"):
        return
    stripped = prepared(long, "stripped", work / "long")
    rows, fewer = [*_long_file(long, stripped, rounds), _start_up(rounds)], max(1, rounds // 3)
    rows += [*_small_files(corpus, work, fewer), *_longer_file(stripped, fewer)]
    table = (
        (a, b, f"{x.seconds:.2f} s, {y.seconds:.2f} s", f"{x.seconds / y.seconds:.2f}")
        for a, b, x, y in rows
    )
    print_table("speed", ["this", "against", "times", "ratio"], table)


def _long_file(long: Path, stripped: Path, rounds: int) -> list[_Row]:
    plain, broken, shared, healthy, trusting = _quickest(
        rounds,
        (tools.pdfium(long), 1),
        *_one_job_and_two(stripped),
        (tools.detofu(long), 1),
        (tools.detofu(long, "--trust-maps"), 1),
    )
    return [
        *([_ocr(stripped, broken)] if tools.has_tesseract("jpn") else []),
        ("detofu on the long file, stripped", "pypdfium2 on the original", broken, plain),
        ("detofu on the original", "pypdfium2", healthy, plain),
        ("the same with `--trust-maps`", "pypdfium2", trusting, plain),
        _jobs("the long file, stripped", broken, shared),
    ]


def _ocr(stripped: Path, broken: Run) -> _Row:
    """Tesseract reads a few pages, and its time is scaled up to the whole file."""
    pages = broken.output.count("\f")
    sample = [1 + pages * (2 * n + 1) // (2 * _OCR_PAGES) for n in range(_OCR_PAGES)]
    ocr = tools.run(tools.tesseract(stripped, "ja", sample))
    ocr = replace(ocr, seconds=ocr.seconds / _OCR_PAGES * pages)
    return "Tesseract at 300 dpi on the long file, stripped", "detofu", ocr, broken


def _start_up(rounds: int) -> _Row:
    imports = [sys.executable, "-c", "import numpy, onnxruntime, pikepdf, pypdfium2"]
    ledger, bare = _quickest(rounds, (tools.detofu(_LEDGER), 1), (imports, 1))
    return "detofu on the ledger", "importing its four main libraries", ledger, bare


def _small_files(corpus: Path, work: Path, rounds: int) -> list[_Row]:
    files = [entry.path for entry in entries(corpus, "healthy")]
    [stripped] = {prepared(file, "stripped", work).parent for file in files}
    plain, healthy, broken, shared = _quickest(
        rounds,
        (tools.pdfium(*files), 1),
        (tools.detofu(*files), 1),
        *_one_job_and_two(stripped),
    )
    pages = healthy.output.count("\f")
    return [
        (f"detofu on {len(files)} healthy files ({pages} pages)", "pypdfium2", healthy, plain),
        ("the same files, stripped", "pypdfium2 on the originals", broken, plain),
        _jobs("those files", broken, shared),
    ]


def _longer_file(stripped: Path, rounds: int) -> list[_Row]:
    tenfold = stripped.parent.with_name("tenfold.pdf")
    with pikepdf.open(stripped) as pdf:
        pdf.pages.extend(list(pdf.pages) * 9)
        pdf.save(tenfold)
    once, large, shared = _quickest(rounds, (tools.detofu(stripped), 1), *_one_job_and_two(tenfold))
    return [
        (f"ten times the pages (peak memory {large.peak_mb:.0f} MB)", "the long file", large, once),
        _jobs("ten times the pages", large, shared),
    ]


def _one_job_and_two(path: Path) -> list[tuple[list[object], int]]:
    return [(tools.detofu(path, "--jobs", jobs), jobs) for jobs in (1, 2)]


def _jobs(what: str, one: Run, two: Run) -> _Row:
    if one.output != two.output:
        raise RuntimeError(f"the output for {what} depends on the number of jobs")
    return f"{what}, `--jobs 1`", "`--jobs 2`, on two cores", one, two


def _quickest(rounds: int, *commands: tuple[list[object], int]) -> list[Run]:
    """Each command comes with its cores. They take turns, so that a busy spell slows them all."""
    runs = [[tools.run(command, cores) for command, cores in commands] for _ in range(rounds)]
    return [min(own, key=lambda run: run.seconds) for own in zip(*runs, strict=True)]
