"""Speed and memory, as ratios to a peer in the same run."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import pikepdf

from benchmarks import sample, tools
from benchmarks.corpus import entries, prepared, print_table
from benchmarks.tools import Run

_LEDGER = Path(__file__).parent.parent / "examples" / "ledger.pdf"
_OCR_PAGES = 6
_FEW_LABELS, _MANY_LABELS = 300, 3000

_Row = tuple[str, str, Run, Run]  # what is timed, against what, and their runs


def report(
    corpus: Path, long: Path, tagged: Path | None, work: Path, rounds: int, only: Sequence[str]
) -> None:
    """Each time is the best of `rounds` runs, or of a third as many for the slowest commands.

    `only` names the timings to take, or is empty for all. Markdown is timed on the PDFs in
    `tagged`, or else on the corpus's healthy files.
    """
    if not tools.is_installed("time"):
        return
    fewer = max(1, rounds // 3)
    healthy = [entry.path for entry in entries(corpus, "healthy")]
    documents = sorted(tagged.glob("*.pdf")) if tagged else healthy
    timings: dict[str, Callable[[], list[_Row]]] = {
        "long": lambda: _long_file(long, work, rounds),
        "start": lambda: _start_up(rounds),
        "small": lambda: _small_files(healthy, work, fewer),
        "markdown": lambda: _markdown(f"{len(documents)} files", documents, fewer),
        "long-markdown": lambda: _markdown("the long file", [long], fewer),
        "map": lambda: _maps(work, rounds),
        "jobs": lambda: _jobs(long, healthy, work, fewer),
    }
    rows = [row for name, take in timings.items() if name in only or not only for row in take()]
    table = (
        (a, b, f"{x.seconds:.2f} s, {y.seconds:.2f} s", f"{x.seconds / y.seconds:.2f}")
        for a, b, x, y in rows
    )
    if rows:
        print_table("speed", ["this", "against", "times", "ratio"], table)
    if "memory" in only or not only:
        print_table("memory", ["this", "peak", "time"], _memory(work))


def _long_file(long: Path, work: Path, rounds: int) -> list[_Row]:
    stripped = prepared(long, "stripped", work / "long")
    plain, broken, healthy, trusting = _quickest(
        rounds,
        (tools.pdfium(long), 1),
        (_one_job(stripped), 1),
        (tools.detofu(long), 1),
        (tools.detofu(long, "--trust-maps"), 1),
    )
    return [
        *([_ocr(stripped, broken)] if tools.has_tesseract("jpn") else []),
        ("detofu on the long file, stripped", "pypdfium2 on the original", broken, plain),
        ("detofu on the original", "pypdfium2", healthy, plain),
        ("the same with `--trust-maps`", "pypdfium2", trusting, plain),
    ]


def _ocr(stripped: Path, broken: Run) -> _Row:
    """Tesseract reads a few pages, and its time is scaled up to the whole file."""
    pages = broken.output.count("\f")
    sample = [1 + pages * (2 * n + 1) // (2 * _OCR_PAGES) for n in range(_OCR_PAGES)]
    ocr = tools.run(tools.tesseract(stripped, "ja", sample))
    ocr = replace(ocr, seconds=ocr.seconds / _OCR_PAGES * pages)
    return "Tesseract at 300 dpi on the long file, stripped", "detofu", ocr, broken


def _start_up(rounds: int) -> list[_Row]:
    imports = [sys.executable, "-c", "import numpy, onnxruntime, pikepdf, pypdfium2"]
    ledger, bare = _quickest(rounds, (tools.detofu(_LEDGER), 1), (imports, 1))
    return [("detofu on the ledger", "importing its four main libraries", ledger, bare)]


def _small_files(files: list[Path], work: Path, rounds: int) -> list[_Row]:
    plain, healthy, broken = _quickest(
        rounds,
        (tools.pdfium(*files), 1),
        (tools.detofu(*files), 1),
        (_one_job(_stripped_folder(files, work)), 1),
    )
    pages = healthy.output.count("\f")
    return [
        (f"detofu on {len(files)} healthy files ({pages} pages)", "pypdfium2", healthy, plain),
        ("the same files, stripped", "pypdfium2 on the originals", broken, plain),
    ]


def _markdown(what: str, files: list[Path], rounds: int) -> list[_Row]:
    if not find_spec("liteparse"):
        print("\nliteparse is not installed, so the figures that need it are left out.")
        return []
    own, peer = _quickest(
        rounds, (tools.detofu(*files, "--markdown"), 1), (tools.liteparse(*files), 1)
    )
    return [(f"`--markdown` on {what}", "liteparse without OCR", own, peer)]


def _maps(work: Path, rounds: int) -> list[_Row]:
    maps = (sample.street_map(work, labels) for labels in (_MANY_LABELS, _FEW_LABELS))
    many, few = _quickest(rounds, *((tools.detofu(file, "--markdown"), 1) for file in maps))
    return [(f"`--markdown` on a map of {_MANY_LABELS} labels", f"one of {_FEW_LABELS}", many, few)]


def _memory(work: Path) -> Iterator[tuple[str, str, str]]:
    book = sample.book(work)
    for what, command in (
        ("`--json` on a book of 500 pages", tools.detofu(book, "--json")),
        ("plain text of that book five times over", tools.detofu(_repeated(book, 5, work))),
    ):
        run = tools.run(command)
        yield what, f"{run.peak_mb:.0f} MB", f"{run.seconds:.2f} s"


def _jobs(long: Path, files: list[Path], work: Path, rounds: int) -> list[_Row]:
    """The gain from a second core, and the cost of ten times the pages."""
    stripped = prepared(long, "stripped", work / "long")
    inputs = {
        f"{len(files)} stripped files": _stripped_folder(files, work),
        "the long file, stripped": stripped,
        "ten times its pages": _repeated(stripped, 10, work),
    }
    rows: list[_Row] = []
    for what, path in inputs.items():
        one, two = _quickest(rounds, (_one_job(path), 1), (tools.detofu(path, "--jobs", 2), 2))
        if one.output != two.output:
            raise RuntimeError(f"the output for {what} depends on the number of jobs")
        rows.append((f"{what}, `--jobs 1`", "`--jobs 2`, on two cores", one, two))
    _, once, large = (one for _, _, one, _ in rows)
    growth = f"ten times the pages (peak memory {large.peak_mb:.0f} MB)"
    return [(growth, "the long file", large, once), *rows]


def _stripped_folder(files: list[Path], work: Path) -> Path:
    [folder] = {prepared(file, "stripped", work).parent for file in files}
    return folder


def _repeated(file: Path, times: int, work: Path) -> Path:
    target = work / f"{file.stem}-times-{times}.pdf"
    with pikepdf.open(file) as pdf:
        pdf.pages.extend(list(pdf.pages) * (times - 1))
        pdf.save(target)
    return target


def _one_job(path: Path) -> list[object]:
    return tools.detofu(path, "--jobs", 1)


def _quickest(rounds: int, *commands: tuple[list[object], int]) -> list[Run]:
    """Each command comes with its cores. They take turns, so that a busy spell slows them all."""
    runs = [[tools.run(command, cores) for command, cores in commands] for _ in range(rounds)]
    return [min(own, key=lambda run: run.seconds) for own in zip(*runs, strict=True)]
