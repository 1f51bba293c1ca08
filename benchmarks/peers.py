"""Accuracy against speed, beside other tools, on the first page of a sample of shuffled files."""

from collections import defaultdict
from pathlib import Path
from statistics import median

import pikepdf

from benchmarks import scoring, tools
from benchmarks.corpus import entries, prepared, print_table

_EVERY = 6  # OCR is too slow for all of them
_FEWEST_CHARACTERS = 100


def report(corpus: Path, work: Path, figures: Path) -> None:
    missed, seconds = defaultdict(list), defaultdict(list)
    for entry in entries(corpus, "healthy")[::_EVERY]:
        original = _first_page(entry.path, work / "original.pdf")
        truth, unseen = scoring.pdfium_text(original), scoring.unseen_text(original)
        if len(truth) < _FEWEST_CHARACTERS:
            continue
        page = _first_page(prepared(entry.path, "shuffled", work), work / "page.pdf")
        commands = {
            "detofu": tools.detofu(page),
            "RapidOCR": tools.rapid_ocr(page),
            "Tesseract": tools.tesseract(page, entry.language, [1]),
            "pdftotext": tools.pdftotext(page),
            "PDFium": tools.pdfium(page),
        }
        for name, command in commands.items():
            done = tools.run(command)
            score = scoring.compare(truth, done.output, unseen)
            missed[name].append((score["missed"], score["chars"]))
            seconds[name].append(done.seconds)
    points = {
        name: (
            sum(m for m, _ in pairs) / sum(n for _, n in pairs),
            median(m / n for m, n in pairs),
            median(seconds[name]),
        )
        for name, pairs in missed.items()
    }
    rows = (
        (name, f"{a:.2%}", f"{b:.2%}", f"{time:.2f} s") for name, (a, b, time) in points.items()
    )
    head = ["", "missed", "missed in the median page", "median time"]
    print_table(f"peers, on {len(seconds['detofu'])} pages", head, rows)
    _plot(points, figures / "peers.png")


def _first_page(source: Path, target: Path) -> Path:
    with pikepdf.open(source) as pdf:
        del pdf.pages[1:]
        pdf.save(target)
    return target


def _plot(points: dict[str, tuple[float, float, float]], file: Path) -> None:
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(figsize=(6.4, 3.6), layout="constrained")
    for name, (missed, _, seconds) in points.items():
        spot = seconds, max(missed, 1e-4) * 100
        axes.plot(*spot, "o", markersize=9, color="#2456c9" if name == "detofu" else "0.5")
        axes.annotate(
            f"{name}\n{missed:.2%}", spot, (9, 0), textcoords="offset points", va="center"
        )
    axes.set(xscale="log", yscale="log", ylabel="characters missed")
    axes.set_xlabel("seconds for a one-page file with no Unicode map, start-up included")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_major_formatter("{x:g}%")
    axes.margins(0.15)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(file, dpi=110)
