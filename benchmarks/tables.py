"""Time `detofu tables` on a folder of PDFs, against pdfplumber's `extract_tables`."""

import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from benchmarks import tools
from benchmarks.corpus import print_table

_PDFPLUMBER = """import sys, pdfplumber
for file in sys.argv[1:]:
    with pdfplumber.open(file) as pdf:
        for page in pdf.pages:
            print(page.extract_tables())"""


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rounds", default=3, help="The medians of so many runs are given.")
def main(folder: Path, rounds: int) -> None:
    files = sorted(folder.rglob("*.pdf"))
    peer = [sys.executable, "-c", _PDFPLUMBER, *files]
    times = []
    for _ in range(rounds):  # in turn, so that a busy spell slows both
        with tempfile.TemporaryDirectory() as out:
            ours = [sys.executable, "-m", "detofu", "tables", folder, "--output-dir", out]
            times.append([_seconds([*ours, "--jobs", 1]), _seconds(peer)])
    medians = zip(("elapsed", "CPU"), np.median(times, axis=0).T, strict=True)
    rows = ((kind, f"{x:.1f} s", f"{y:.1f} s", f"{x / y:.2f}") for kind, (x, y) in medians)
    print_table(f"tables of {len(files)} files", ["time", "detofu", "pdfplumber", "ratio"], rows)


def _seconds(command: Sequence[object]) -> tuple[float, float]:
    """On the clock, and of CPU in all its processes."""
    before = os.times()
    elapsed = tools.run(command).seconds
    after = os.times()
    user = after.children_user - before.children_user
    return elapsed, user + after.children_system - before.children_system


if __name__ == "__main__":
    main()
