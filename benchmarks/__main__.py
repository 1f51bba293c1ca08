"""Measure accuracy and speed, and print the tables.

Without CORPUS, the accuracy, evidence and speed parts run on small files that are built here. With
CORPUS, every part runs, and the charts in docs/images are redrawn. LONG is a long, healthy Japanese
PDF for the speed part; one is built if it is not given.
"""

import importlib
import logging
from pathlib import Path

import click

from benchmarks import sample

_PARTS = ("accuracy", "evidence", "calibration", "ocr", "peers", "readers", "speed", "words")
_QUICK_PARTS = ("accuracy", "evidence", "speed")  # these download nothing
_TIMINGS = ("long", "start", "small", "markdown", "long-markdown", "map", "jobs", "memory")
_ROUNDS, _SAMPLE_ROUNDS = 7, 2  # how often the speed part runs a command
_PUBLISHED_CHARTS = Path(__file__).parent.parent / "docs" / "images"


@click.command(help=__doc__)
@click.argument(
    "corpus", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.argument(
    "long", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--only", type=click.Choice(_PARTS), multiple=True, help="Run this part. Repeatable.")
@click.option("--work", default="build", type=Path, help="The folder for downloads and copies.")
@click.option(
    "--timing", type=click.Choice(_TIMINGS), multiple=True, help="Time only this. Repeatable."
)
@click.option("--rounds", type=click.IntRange(1), help="How often each command is timed.")
@click.option(
    "--tagged",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of PDFs to time Markdown on.",
)
def main(
    corpus: Path | None,
    long: Path | None,
    only: tuple[str, ...],
    work: Path,
    timing: tuple[str, ...],
    rounds: int | None,
    tagged: Path | None,
) -> None:
    logging.disable()
    work, charts, parts = work.resolve(), _PUBLISHED_CHARTS, only or _PARTS
    rounds = rounds or (_ROUNDS if corpus else _SAMPLE_ROUNDS)
    if corpus is None:
        work = charts = work / "sample"
        corpus, parts = sample.build_corpus(work / "corpus"), only or _QUICK_PARTS
    elif not (corpus / "manifest.jsonl").is_file():
        raise click.UsageError(f"{corpus} has no manifest.jsonl; docs/accuracy.md describes it")
    long = long or sample.build_long_file(work / "long.pdf")
    arguments = {
        "calibration": (work, charts),
        "ocr": (corpus, work, rounds),
        "peers": (corpus, work, charts),
        "speed": (corpus, long, tagged, work, rounds, timing),
    }
    for part in parts:
        # A part is imported only if it runs, since some need large libraries.
        module = importlib.import_module(f"benchmarks.{part}")
        module.report(*arguments.get(part, (corpus, work)))


if __name__ == "__main__":
    main()
