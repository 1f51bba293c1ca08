"""Score tables against labels, and time them against pdfplumber's `extract_tables`."""

import json
import sys
import tempfile
from collections import Counter
from itertools import pairwise, zip_longest
from pathlib import Path

import click
import numpy as np

import detofu
from benchmarks import tools
from benchmarks.corpus import prepared, print_table
from benchmarks.scoring import fold

_WORK = Path("build")
_PDFPLUMBER = """import sys, pdfplumber
for file in sys.argv[1:]:
    with pdfplumber.open(file) as pdf:
        for page in pdf.pages:
            print(page.extract_tables())"""


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("manifest", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--shuffled", is_flag=True, help="Rebuild the fonts first.")
def score(manifest: Path, shuffled: bool) -> None:
    """Each line gives a `file`, perhaps a `page`, and its `tables` as rows of strings."""
    scores = []
    for entry in map(json.loads, manifest.read_text("utf-8").splitlines()):
        file = prepared(manifest.parent / entry["file"], "shuffled" if shuffled else "", _WORK)
        pages = detofu.open(file, pages=[entry["page"]] if "page" in entry else None).pages
        found = _neighbours([table.rows for page in pages for table in page.tables])
        true = _neighbours(entry["tables"])
        scores.append(2 * (found & true).total() / (found + true).total() if found or true else 1)
    print(f"{len(scores)} files, mean {np.mean(scores):.3f}")


def _neighbours(tables: list[list[list[str]]]) -> Counter[tuple[str, str, str]]:
    """Each filled cell with the next to its right, and with the next below it."""
    return Counter(
        (direction, *pair)
        for rows in tables
        for direction, lines in (("right", rows), ("below", zip_longest(*rows, fillvalue="")))
        for line in lines
        for pair in pairwise(filter(None, ("".join(fold(cell).split()) for cell in line)))
    )


@main.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rounds", default=3, help="The medians of so many runs are given.")
def speed(folder: Path, rounds: int) -> None:
    files = sorted(folder.rglob("*.pdf"))
    peer = [sys.executable, "-c", _PDFPLUMBER, *files]
    times = []
    for _ in range(rounds):  # in turn, so that a busy spell slows both
        with tempfile.TemporaryDirectory() as out:
            ours = [sys.executable, "-m", "detofu", "tables", folder, "--output-dir", out]
            runs = tools.run([*ours, "--jobs", 1]), tools.run(peer)
            times.append([(run.seconds, run.processor_seconds) for run in runs])
    medians = zip(("elapsed", "CPU"), np.median(times, axis=0).T, strict=True)
    rows = ((kind, f"{x:.1f} s", f"{y:.1f} s", f"{x / y:.2f}") for kind, (x, y) in medians)
    print_table(f"tables of {len(files)} files", ["time", "detofu", "pdfplumber", "ratio"], rows)


if __name__ == "__main__":
    main()
